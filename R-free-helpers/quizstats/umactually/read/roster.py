"""Who is who, across the files of a league."""

from dataclasses import dataclass, field

from quizstats.core.names import name_key
from quizstats.umactually.data import Game


class Roster:
    """Matches a name or an id, however it is typed, to one spelling."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}

    def enrol(self, name: str, alias: str | None = None) -> str:
        """The spelling on record, which this one becomes if the person is new."""
        known = self._names.get(name_key(alias or name)) or self._names.get(name_key(name))
        spelling = known or " ".join(name.split())
        self._names.setdefault(name_key(name), spelling)
        self._names.setdefault(name_key(alias or name), spelling)
        return spelling

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._names.values())))


@dataclass
class EpisodeFile:
    """What one file holds. A game's host is empty when the file does not give one."""

    sha256: str
    games: list[Game] = field(default_factory=list)
    unplayed: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes on what may be a slip
    is_official: bool = False  # from umactually.info, whose credit it then carries
