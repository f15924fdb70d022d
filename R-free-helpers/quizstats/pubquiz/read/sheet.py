"""A sheet's cells, and what kind of thing each one holds."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.core.errors import InputError
from quizstats.core.tables import ERROR_VALUE, Limit, Table, to_number
from quizstats.pubquiz.data import Array
from quizstats.pubquiz.read.vocabulary import MISSED

LIMIT = Limit(megabytes=50, cells=10_000_000)
MAX_SCORE = 1e15

_GROUPED = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
_TIME = r"^(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)$"
_OUT_OF = r"\s*(?:/|out of)\s*(\d{1,6})$"
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = rf"^\d+[-./]\d\d?[-./]\d+\b|^\d\d?[ .-]+({_MONTH})|^({_MONTH})[a-z]*[ .-]+\d"
_ORDINAL = r"^[=t]?\d+(st|nd|rd|th|er|e|º)?=?$"


class Kind(IntEnum):
    """From `WORD` on, a cell cannot be a score."""

    EMPTY = 0
    MISSED = 1
    NUMBER = 2
    WORD = 3
    DATE = 4
    MISTYPED = 5  # starts like a number, and is neither that, nor a date, nor a place
    BROKEN = 6  # a spreadsheet's error value


@dataclass(frozen=True)
class Sheet:
    """A rectangle of cells. `cells` indexes `texts` and `parsed`, which hold each distinct text."""

    name: str
    cells: NDArray[np.int64]
    rows: NDArray[np.int64]  # each cell's row in the file
    texts: NDArray[np.object_]
    parsed: dict[str, NDArray[Any]]

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        grid = table.cells.drop("row")
        flat = pl.concat(grid.get_columns()).fill_null("")
        texts = pl.concat([pl.Series([""]), flat]).unique(maintain_order=True)
        codes = flat.cast(pl.Enum(texts)).to_physical().to_numpy().astype(np.int64)
        cells = codes.reshape(grid.width, grid.height).T
        rows = np.broadcast_to(table.cells["row"].to_numpy()[:, None], cells.shape)
        parsed = {column.name: column.to_numpy() for column in _parse(texts)}
        return cls(table.name, cells, rows, texts.to_numpy(), parsed)[:, cells.any(axis=0)]

    def __getitem__(self, where: Any) -> "Sheet":
        return replace(self, cells=self.cells[where], rows=self.rows[where])

    def transposed(self) -> "Sheet":
        return replace(self, cells=self.cells.T, rows=self.rows.T)

    @property
    def text(self) -> NDArray[np.object_]:
        return np.asarray(self.texts[self.cells])

    @property
    def kinds(self) -> NDArray[np.int8]:
        return self._each("kind")

    @property
    def numbers(self) -> Array:
        """NaN where a cell is not a number. A time is in seconds, and 7/10 is 7."""
        return self._each("number")

    @property
    def out_of(self) -> Array:
        """The 10 of 7/10, and NaN elsewhere."""
        return self._each("out_of")

    @property
    def is_time(self) -> NDArray[np.bool_]:
        return self._each("is_time")

    @property
    def is_ambiguous(self) -> NDArray[np.bool_]:
        """Whether a cell such as 1,200 could be either 1.2 or 1200."""
        return self._each("is_ambiguous")

    def _each(self, fact: str) -> NDArray[Any]:
        return np.asarray(self.parsed[fact][self.cells])

    def error(self, where: Any, problem: str) -> InputError:
        """An error that names the file and the row of a cell."""
        return InputError(f"{self.name}, row {self.rows[where]}: {problem}")


def _parse(texts: pl.Series) -> pl.DataFrame:
    text, score = pl.col("text"), pl.col("score")
    frame = pl.DataFrame({"text": texts.str.to_lowercase()})
    frame = frame.with_columns(score=text.str.replace(_OUT_OF, ""))
    grouped = score.str.contains(_GROUPED)
    # A decimal mark that the sheet uses elsewhere settles what the other mark means.
    plain = frame.filter(~grouped)["score"]
    marks = [mark for mark in ".," if plain.str.contains(rf"^-?\d+[{mark}]\d+$").any()]
    other = {".": ",", ",": r"\."}[marks[0]] if len(marks) == 1 else "$^"
    thousands = r"^-?[1-9]\d{0,2}(,\d{3}){2,}$|^-?[1-9]\d{0,2}(\.\d{3}){2,}$|^-?\d{1,3}(\s\d{3})+$"
    digits = (
        pl.when(grouped).then(score.str.replace(other, ""))
        .when(score.str.contains(thousands)).then(score.str.replace_all(r"[.,\s]", ""))
        .otherwise(score.str.replace(r"\s?½$", ".5").str.replace(r"\s?%$", ""))
    )  # fmt: skip
    hours, minutes, seconds = (to_number(text.str.extract(_TIME, part)) for part in (1, 2, 3))
    number = pl.coalesce(to_number(digits), 3600 * hours.fill_null(0) + 60 * minutes + seconds)
    frame = frame.with_columns(number=pl.when(number.abs() < MAX_SCORE).then(number))
    is_number = pl.col("number").is_not_null()
    kind = (
        pl.when(text == "").then(Kind.EMPTY.value)
        .when(is_number).then(Kind.NUMBER.value)
        .when(text.is_in(MISSED)).then(Kind.MISSED.value)
        .when(text.str.contains(ERROR_VALUE)).then(Kind.BROKEN.value)
        .when(text.str.contains(_DATE)).then(Kind.DATE.value)
        .when(text.str.contains(r"^-?\d") & ~text.str.contains(_ORDINAL)).then(Kind.MISTYPED.value)
        .otherwise(Kind.WORD.value)
    )  # fmt: skip
    return frame.select(
        "number",
        kind=kind.cast(pl.Int8),
        out_of=pl.when(is_number).then(to_number(text.str.extract(_OUT_OF))),
        is_time=text.str.contains(_TIME),
        is_ambiguous=grouped & (len(marks) != 1),
    )
