"""Who is who, across the files of a league."""

from collections import ChainMap
from collections.abc import MutableMapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from quizstats.core.names import name_key
from quizstats.umactually.data import Game


class Roster:
    """Matches a name or an id, however it is typed, to one spelling."""

    def __init__(self, base: "Roster | None" = None) -> None:
        """A roster that starts from `base` leaves it unchanged."""
        self._names: MutableMapping[str, str] = ChainMap({}, base._names) if base else {}

    def enrol(self, name: str, alias: str | None = None) -> str:
        """The spelling on record, which this one becomes if the person is new."""
        known = self._names.get(name_key(alias or name)) or self._names.get(name_key(name))
        spelling = known or " ".join(name.split())
        self._names.setdefault(name_key(name), spelling)
        self._names.setdefault(name_key(alias or name), spelling)
        return spelling

    def respelled(self, game: Game) -> Game:
        """The game with everyone in it enrolled."""
        sides = tuple(tuple(map(self.enrol, side)) for side in game.sides)
        return replace(game, sides=sides, host=game.host and self.enrol(game.host))

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._names.values())))


@dataclass
class EpisodeFile:
    """What one file holds. A game's host is empty when the file does not give one."""

    path: Path
    sha256: str
    games: dict[str, Game] = field(default_factory=dict)
    unplayed: list[str] = field(default_factory=list)
    doubts: dict[str, list[str]] = field(default_factory=dict)  # each game's possible slips
    confirmed: set[str] = field(default_factory=set)
    is_official: bool = False  # from umactually.info, whose credit it then carries
