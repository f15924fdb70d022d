"""A folder of MODAQ games as a tournament."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, unify
from quizstats.core.wording import counted, listed
from quizstats.quizbowl import packets
from quizstats.quizbowl.packets import Packet
from quizstats.quizbowl.qbj_files import GameFile, MatchTeam, read_folder
from quizstats.quizbowl.tournament import Tournament

_TURNS = 1001  # more than a game may have, so that game * _TURNS + turn names one tossup


@dataclass
class _Game:
    file: GameFile
    named: list[Packet]
    of_round: list[Packet]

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


@dataclass
class _Rows:
    sides: list[tuple[Any, ...]] = field(default_factory=list)
    seats: list[tuple[Any, ...]] = field(default_factory=list)
    asked: list[tuple[Any, ...]] = field(default_factory=list)
    buzzes: list[tuple[Any, ...]] = field(default_factory=list)


def read_qbj(folder: Path, regulation: int) -> Tournament:
    files, found, sha256 = read_folder(folder)
    shelf = packets.Shelf(found)
    played = [file for file in files if any(q.buzzes for q in file.match.match_questions)]
    if not played:
        raise InputError(f"There is no .qbj game with buzzes in {folder}.")
    notes = []
    if empty := sorted({file.name for file in files} - {file.name for file in played}):
        notes.append(f"Left out, with no buzzes: {listed(empty)}.")
    games = [_Game(file, *shelf.candidates(file.match.packets, file.round)) for file in played]
    guides = _guides(games)
    notes.append(f"Pronunciation guides are taken to be {guides}.")
    chosen = _once(_with_packets(games, guides, notes), notes)
    rows = _Rows()
    for number, (game, packet) in enumerate(chosen):
        _add_game(rows, number, game.file, packet, guides)
    name = folder.resolve().name
    rounds = [game.file.round for game, _ in chosen]
    frames = _frames(rows, notes)
    return Tournament(
        games=pl.DataFrame(
            {"round": [None if r is None else str(r) for r in rounds]}, {"round": pl.String}
        )
        .with_row_index("game")
        .with_columns(tournament=pl.lit(None, pl.String), room=pl.lit(None, pl.String)),
        **frames,
        regulation=regulation,
        edition=Edition.of_own_file(name, sha256, name),
        notes=tuple(notes),
    )


def _guides(games: list[_Game]) -> str:
    """The rule for pronunciation guides that fits the whole set best; the newer in a tie."""

    def misfit(guides: str) -> tuple[int, int]:
        fits = [
            min(
                (
                    p.misfit(game.placed, guides)
                    for p in {id(p): p for p in game.named + game.of_round}.values()
                ),
                default=(0, 0),
            )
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
        candidates = list({id(p): p for p in game.named + game.of_round}.values())
        try:
            packet = (
                packets.choose(candidates, game.placed, guides)
                if len(candidates) > 1
                else next(iter(candidates), None)
            )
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


def _add_game(rows: _Rows, game: int, file: GameFile, packet: Packet, guides: str) -> None:
    match = file.match
    questions = {question.question_number: question for question in match.match_questions}
    if len(questions) < len(match.match_questions) or 0 in questions:
        raise InputError(f"{file.name}: match_questions must be numbered from 1, each once.")
    last_buzz = max(turn for turn, question in questions.items() if question.buzzes)
    turns = max(match.tossups_read or max(questions), last_buzz)
    changes = {lineup.first_question for side in match.match_teams for lineup in side.lineups or []}
    starts = sorted({1} | {turn for turn in changes if 1 < turn <= turns})
    base = game * _TURNS
    teams = {side.team.name for side in match.match_teams}
    for side in match.match_teams:
        rows.sides.append((game, side.team.name))
        for start in starts:
            seated = _seated(side, start, turns).items()
            rows.seats += [(game, base + start, side.team.name, *seat) for seat in seated]
    number = 0
    for turn in range(1, turns + 1):
        question = questions.get(turn)
        number = question.number if question else number + 1
        stint, category = base + starts[bisect_right(starts, turn) - 1], packet.category(number)
        rows.asked.append((game, stint, category))
        words = packet.length(number, guides)
        for buzz in question.buzzes if question else []:
            team = buzz.team.name
            if team not in teams and name_key(team) not in map(name_key, teams):
                raise InputError(f"{file.name}, question {turn}: {team} is not in match_teams.")
            rows.buzzes.append(
                (
                    game,
                    stint,
                    packet.name,
                    base + turn,
                    category,
                    team,
                    buzz.player.name,
                    buzz.result.value,
                    buzz.index,
                    words,
                )
            )


def _seated(side: MatchTeam, turn: int, turns: int) -> dict[str, float]:
    """Who hears a turn. With no line-ups, each player hears their share of every turn."""
    begun = [
        lineup for lineup in side.lineups or [] if lineup.players and lineup.first_question <= turn
    ]
    if begun:
        current = max(reversed(begun), key=lambda lineup: lineup.first_question)
        return {player.name: 1.0 for player in current.players}
    heard: dict[str, float] = {}
    for entry in side.match_players or []:
        share = 1.0 if entry.tossups_heard is None else min(entry.tossups_heard / turns, 1.0)
        heard[entry.player.name] = max(share, heard.get(entry.player.name, 0))
    return {name: share for name, share in heard.items() if share}


def _frames(rows: _Rows, notes: list[str]) -> dict[str, Any]:
    kinds = {"game": pl.UInt32, "stint": pl.Int64, "tossup": pl.Int64} | dict.fromkeys(
        ["share", "value", "index", "words"], pl.Float64
    )

    def frame(values: list[tuple[Any, ...]], columns: str) -> pl.DataFrame:
        return pl.DataFrame(
            values, {c: kinds.get(c, pl.String) for c in columns.split()}, orient="row"
        )

    frames = {
        "sides": frame(rows.sides, "game team"),
        "seats": frame(rows.seats, "game stint team player share"),
        "asked": frame(rows.asked, "game stint category"),
        "buzzes": frame(
            rows.buzzes, "game stint packet tossup category team player value index words"
        ),
    }
    for column in ("team", "player", "category"):
        having = [name for name in frames if column in frames[name]]
        unified = unify(pl.concat(frames[name][column] for name in having))
        for name in having:
            height = frames[name].height
            frames[name], unified = frames[name].with_columns(unified[:height]), unified[height:]
    buzzes, seat = frames["buzzes"], ["game", "stint", "team", "player"]
    if late := buzzes.filter(pl.col("index") > pl.col("words")).height:
        notes.append(
            f"Counted as at the end: {counted(late, 'buzz', 'buzzes')} past the last word."
        )
    # Whoever buzzed was playing, whatever the roster says.
    seats = pl.concat([frames["seats"], buzzes.select(*seat, share=1.0)])
    position = (pl.col("index") / pl.col("words")).clip(0, 1)
    return {
        "sides": frames["sides"].unique(),
        "roster": seats.select("team", "player").unique(),
        "seats": seats.unique(seat, keep="first"),
        "asked": frames["asked"].with_columns(tossups=1.0),
        "buzzes": buzzes.with_columns(position=position).drop("index", "words"),
    }
