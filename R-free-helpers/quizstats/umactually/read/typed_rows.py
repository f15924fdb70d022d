"""A row of a typed table of episodes: its cells as values, and errors that name it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.umactually.data import OWN_NUMBER

_NOTHING = {"-", "–", "—", "none"}
_UNTICKED = {"", "no", "n", "false", "0", *_NOTHING}


@dataclass(frozen=True)
class Row:
    """`code` is the row's episode, once that is known."""

    file: str
    number: int
    cells: dict[str, str | None]
    code: str = ""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column) or ""

    @cached_property
    def won(self) -> list[str]:
        words = re.findall(r"[^\s,;]+", self["won"])
        return [word for word in words if word.casefold() not in _NOTHING]

    @property
    def team(self) -> str:
        """Empty for someone who plays alone, however that is marked."""
        key = name_key(self["team"]).strip("-–.")
        return "" if key in {"n/a", *_NOTHING} else key

    @property
    def confirms(self) -> bool:
        return self["confirmed"].casefold() not in _UNTICKED

    def whole(self, column: str, *, signed: bool = False) -> int:
        sign = "[-+]?" if signed else ""
        text = self[column].replace("−", "-")
        if match := re.fullmatch(rf"({sign}\d{{1,4}})([.,]0{{1,2}})?", text):
            return int(match[1])
        raise self.error(
            f"{column} must be a whole number of up to four digits, not {self[column] or 'empty'}."
        )

    def placed(self, problem: str) -> str:
        episode = f"in {self.code}, " if self.code else ""
        return f"{self.file}, row {self.number}: {episode}{problem}"

    def error(self, problem: str) -> InputError:
        return InputError(self.placed(problem))


def first_filled(rows: Sequence[Row], column: str) -> str:
    return next((row[column] for row in rows if row[column]), "")


def agreed(rows: Sequence[Row], column: str, otherwise: str = OWN_NUMBER) -> Row | None:
    """The first of the rows to fill in a column on which they must all agree."""
    filled = [row for row in rows if row[column]]
    for row in filled:
        if name_key(row[column]) != name_key(filled[0][column]):
            raise row.error(
                f"{column} is {row[column]} here, but {filled[0][column]} in row "
                f"{filled[0].number}. Make them agree. {otherwise}"
            )
    return filled[0] if filled else None
