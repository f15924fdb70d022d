"""Which packet each MODAQ game was played on, and which files are the same game."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.core.wording import listed
from quizstats.quizbowl import packets
from quizstats.quizbowl.packets import Packet
from quizstats.quizbowl.qbj_files import GameFile


def pair(
    files: list[GameFile], found: list[Packet], notes: list[str]
) -> tuple[list[tuple[GameFile, Packet]], str]:
    """Each game once, with its packet; and the set's rule for pronunciation guides."""
    shelf = packets.Shelf(found)
    games = [_Game(file, *shelf.candidates(file.match.packets, file.round)) for file in files]
    if empty := [game.file.name for game in games if not game.record]:
        notes.append(f"Left out, with no buzzes: {listed(empty)}.")
    games = [game for game in games if game.record]
    guides = _guides(games)
    notes.append(f"Pronunciation guides are taken to be {guides}.")
    chosen = _once(_with_packets(games, guides, notes), notes)
    return [(game.file, packet) for game, packet in chosen], guides


@dataclass
class _Game:
    file: GameFile
    named: list[Packet]
    of_round: list[Packet]

    @cached_property
    def candidates(self) -> list[Packet]:
        return self.named + [packet for packet in self.of_round if packet not in self.named]

    @cached_property
    def placed(self) -> list[tuple[int, int]]:
        questions = self.file.match.match_questions
        return [(q.number, i) for q in questions for b in q.buzzes if (i := b.index) is not None]

    @cached_property
    def record(self) -> list[tuple[int, str, float, int | None]]:
        """What happened, to compare two exports."""
        questions = self.file.match.match_questions
        return [
            (q.number, b.player.name, b.result.value, b.index) for q in questions for b in q.buzzes
        ]

    @cached_property
    def teams(self) -> frozenset[str]:
        return frozenset(name_key(side.team.name) for side in self.file.match.match_teams)


def _guides(games: list[_Game]) -> str:
    """The rule for pronunciation guides that fits the whole set best; the newer in a tie."""

    def misfit(guides: str) -> tuple[int, int]:
        fits = [
            min((packet.misfit(game.placed, guides) for packet in game.candidates), default=(0, 0))
            for game in games
        ]
        return sum(past for past, _ in fits), sum(at_end for _, at_end in fits)

    return min(packets.GUIDES, key=misfit)


def _with_packets(
    games: list[_Game], guides: str, notes: list[str]
) -> Iterator[tuple[_Game, Packet]]:
    disputed = []
    for game in games:
        file = game.file
        try:
            packet = packets.choose(game.candidates, game.placed, guides)
        except InputError as error:
            raise InputError(f"{file.name}: {error}") from error
        # One clue leads nowhere: the other is trusted only if the buzzes bear it out.
        is_lost = (file.match.packets and not game.named) or (file.round and not game.of_round)
        if packet is None or (is_lost and sum(packet.misfit(game.placed, guides)) > 0):
            raise InputError(
                f"{file.name}: its packet cannot be found "
                f"(packets: {file.match.packets or 'not given'}; "
                f"round: {file.round or 'not given'}). Put the packet's JSON in the folder."
            )
        if file.match.packets and (
            packet not in game.named or (game.of_round and packet not in game.of_round)
        ):
            disputed.append(f"{packet.name} for {file.name}")
        yield game, packet
    if disputed:
        notes.append(
            f"Where packets and the round disagree, the buzzes fit {listed(disputed, most=30)}."
        )


def _once(games: Iterator[tuple[_Game, Packet]], notes: list[str]) -> list[tuple[_Game, Packet]]:
    """Two teams on one packet are one game if the round, or every buzz, is the same."""
    kept: dict[tuple[Any, ...], tuple[_Game, Packet]] = {}
    records, repeats = set(), []
    for game, packet in sorted(games, key=lambda pair: -len(pair[0].record)):
        meeting = game.teams, *packet.words.values()
        first, _ = kept.get((*meeting, game.file.round), (None, None))
        if first and first.record[: len(game.record)] != game.record:
            raise InputError(
                f"{first.file.name} and {game.file.name} are one game with different buzzes. "
                "Remove the one that is wrong."
            )
        if first or (*meeting, *game.record) in records:
            repeats.append(game.file.name)
        else:
            kept[(*meeting, game.file.round)] = game, packet
            records.add((*meeting, *game.record))
    if repeats:
        notes.append(f"Counted once, as exported twice: {listed(sorted(repeats))}.")
    return sorted(kept.values(), key=lambda pair: pair[0].file.name)
