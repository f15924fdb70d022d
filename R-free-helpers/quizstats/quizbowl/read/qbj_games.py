"""What happened in each MODAQ game, and which files are the same game."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from quizstats.core.names import name_key
from quizstats.quizbowl.read.packet_names import Shelf, is_special, label_of
from quizstats.quizbowl.read.packets import Packet
from quizstats.quizbowl.read.qbj_files import GameFile

# The tossup's number in the packet, the player, the value and the word's index.
type _Buzz = tuple[int, str, float, int | None]


@dataclass
class Game:
    """A file, with the packets that its two clues point to."""

    file: GameFile
    shelf: Shelf

    @cached_property
    def record(self) -> list[_Buzz]:
        return [
            (question.number, buzz.player.name, buzz.result.value, question.index_of(buzz))
            for question in self.file.match.match_questions
            for buzz in question.buzzes
        ]

    @cached_property
    def placed(self) -> list[tuple[int, int]]:
        return [(number, index) for number, _, _, index in self.record if index is not None]

    @cached_property
    def teams(self) -> dict[str, str]:
        return {name_key(side.team.name): side.team.name for side in self.file.match.match_teams}

    @cached_property
    def named(self) -> list[Packet]:
        return self.shelf.named(self.file.match.packets)

    @cached_property
    def of_round(self) -> list[Packet]:
        return self.shelf.of_round(self.file.round)

    @cached_property
    def agreed(self) -> list[Packet]:
        """The packet that the name and the round both point to, with any other versions of it."""
        name = self.file.match.packets
        if typed := self.shelf.at_path(name):
            return typed
        if self.named:
            return [packet for packet in self.named if packet in self.of_round]
        has_number = name and not is_special(name) and label_of(name).place == self.file.round
        return self.of_round if has_number else []

    @cached_property
    def candidates(self) -> list[Packet]:
        return self.agreed or self.named + self.of_round


def each_once(games: list[Game]) -> tuple[list[Game], list[Game]]:
    """The best export of each game, and the other exports."""
    uses = Counter(team for game in games for team in game.teams)

    def merit(game: Game) -> tuple[int, ...]:
        # Of a renamed team's names, the one in its other games keeps it whole.
        usual_names = sum(uses[team] for team in game.teams)
        return len(game.record), usual_names, bool(game.agreed), game.file.round is not None

    by_first_buzz: dict[_Buzz, list[Game]] = {}
    kept, repeats = [], []
    for game in sorted(games, key=merit, reverse=True):
        alike = by_first_buzz.setdefault(game.record[0], [])
        if any(_is_export_of(game, other) for other in alike):
            repeats.append(game)
        else:
            alike.append(game)
            kept.append(game)
    return kept, repeats


def _is_export_of(game: Game, fuller: Game) -> bool:
    """A second export may correct one clue. One from half time must contradict neither."""
    clues = (
        (game.file.round, fuller.file.round),
        (game.file.match.packets, fuller.file.match.packets),
    )
    conflicts = sum(bool(ours and theirs and ours != theirs) for ours, theirs in clues)
    if game.record == fuller.record:
        return conflicts < len(clues)
    return not conflicts and game.record == fuller.record[: len(game.record)]
