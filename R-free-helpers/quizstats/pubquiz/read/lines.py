"""A sheet with its players in rows, and what has been decided about each row and column."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.core.options import option
from quizstats.pubquiz.read.sheet import Kind, Sheet

type Layout = Literal["rows", "columns", "long"]


@dataclass
class Axis:
    """The lines that may be players, or those that may be rounds."""

    noun: str
    names: list[str]
    before_names: int = 0  # how many of them stand before the column of names
    kept: set[int] = field(default_factory=set)  # known to count
    ignored: set[int] = field(default_factory=set)
    aside: dict[int, str] = field(default_factory=dict)  # each with what it is

    def named(self, keys: set[str]) -> set[int]:
        return {line for line, name in enumerate(self.names) if name_key(name) in keys}

    def remaining(self) -> list[int]:
        return [line for line in range(len(self.names)) if line not in self.aside]

    def undecided(self) -> list[int]:
        return [line for line in self.remaining() if line not in self.kept]

    def set_aside(self, line: int, reason: str) -> None:
        """The first decision stands, since the strongest evidence is heard first."""
        if line not in self.kept:
            self.aside.setdefault(line, reason)


@dataclass
class Lines:
    """`body` has a row for each of `players` and a column for each of `rounds`."""

    body: Sheet
    players: Axis
    rounds: Axis
    layout: Layout
    nights: list[str] | None = None  # each row's, where names recur
    unused: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)

    def question(self, axis: Axis, line: int, rival: str, *, advice: str = "") -> InputError:
        """Ask whether a line counts."""
        is_row = axis is self.players
        cells = self.body[line] if is_row else self.body[:, line]
        first = int(np.argmax(cells.kinds >= Kind.NUMBER))
        name = axis.names[line]
        if not name:
            return cells.error(
                first,
                f"{cells.text[first]} belongs to no named {axis.noun}. Give that line a name.",
            )
        problem = (
            f"{name} could be a {axis.noun}, or {rival}. Pass {option('keep', name)} to count it, "
            f"or {option('ignore', name)} to leave it out.{advice}"
        )
        is_one_row = self.layout == ("rows" if is_row else "columns")
        if is_one_row:
            return cells.error(first, problem)
        return InputError(f"{self.body.name}: {problem}")
