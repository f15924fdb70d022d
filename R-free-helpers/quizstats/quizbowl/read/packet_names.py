"""Finding a packet from a game's name for it or its round, though files get renamed."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from quizstats.core.names import name_key
from quizstats.core.tables import header_key
from quizstats.quizbowl.read.packets import Packet

_COPY_OR_EXTENSION = re.compile(r"(\s?\(\d+\))?(\.(json|docx|pdf))?$", re.IGNORECASE)
_SERIES = re.compile(
    r"(?<![a-z])((?:semi|quarter)?[ -]?final|tie[ -]?break|tb|play[ -]?off|extra|replacement)"
    r"(?:er)?s?(?![a-z])"
)
_MARKED = re.compile(r"(?:packet|round|^[pr]?)[ #.-]{0,3}(\d{1,3})(?!\d)|packet[ -]+([a-z])\b")
_NUMBER = re.compile(r"(?<!\d)\d{1,3}(?!\d)")


class Label(NamedTuple):
    """What survives renaming: `2025 Open Round 03`, `Packet 3 (1)` and `packet3` share one."""

    series: str  # such as final; empty for the ordinary packets
    place: int | str | None  # its number or letter


@cache
def label_of(name: str) -> Label:
    """A number after unknown words, as in `Editors 1`, is in a series named by those words."""
    name = _COPY_OR_EXTENSION.sub("", name).casefold().replace("_", " ").strip()
    marked = list(_MARKED.finditer(name))
    numbers = _NUMBER.findall(name)
    place: int | str | None = int(numbers[-1]) if numbers else None
    if marked:
        number, letter = marked[-1].groups()
        place = letter or int(number)
    if series := _SERIES.search(name):
        return Label(header_key(series[1]), place)
    return Label("" if marked else header_key(_NUMBER.split(name)[0]), place)


def is_special(name: str) -> bool:
    """Whether a name says finals, tiebreakers or the like, which no round's number names."""
    return bool(_SERIES.fullmatch(label_of(name).series))


class Shelf:
    """The packets that a tournament may have used."""

    def __init__(self, packets: Sequence[Packet]) -> None:
        self.packets = packets
        self._by_name: dict[str, list[Packet]] = {}
        self._by_label: dict[Label, list[Packet]] = {}
        for packet in packets:
            self._by_name.setdefault(name_key(packet.name), []).append(packet)
            self._by_label.setdefault(label_of(packet.name), []).append(packet)
        # Where no packet says Packet or Round, `Open 03` is the ordinary third.
        series = [label_of(p.name).series for p in packets if not is_special(p.name)]
        common = max(series, key=series.count, default="")
        is_usual = "" not in series and 2 * series.count(common) > len(series)
        self._ordinary = common if is_usual else ""

    def at_path(self, name: str | None) -> list[Packet]:
        """MODAQ never writes a path, `./Packet 1.json`: someone typed it to settle a doubt."""
        is_path = name and name.startswith("./")
        return [p for p in self.packets if name == f"./{p.path}"] if is_path else []

    def named(self, name: str | None) -> list[Packet]:
        if not name:
            return []
        series, place = label_of(name)
        renamed = self._by_label.get(Label(series or self._ordinary, place), [])
        return self._by_name.get(name_key(name), renamed)

    def of_round(self, number: int | None) -> list[Packet]:
        return [] if number is None else self._by_label.get(Label(self._ordinary, number), [])
