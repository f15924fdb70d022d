"""A sheet's cells, and what kind of thing each one holds."""

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.core.errors import InputError
from quizstats.core.tables import Table, to_number
from quizstats.pubquiz.quiz import Array
from quizstats.pubquiz.vocabulary import MISSED

MAX_SCORE = 1e15

_GROUPED = r"^-?[1-9]\d{0,2}[.,]\d{3}$"
# Workbooks hold a time as a moment on their first day.
_TIME = r"^(?:1899-12-3\d |1900-01-00 )?(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)$"
_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_DATE = rf"^\d+[-./]\d\d?[-./]\d+\b|^\d\d?[ .-]+({_MONTH})"
_ORDINAL = r"^[=t]?\d+(st|nd|rd|th|er|e|º)?=?$"


class Kind(IntEnum):
    EMPTY = 0
    MISSED = 1
    NUMBER = 2
    WORD = 3
    MISTYPED = 4  # starts like a number, and is neither that, nor a date, nor a place


@dataclass(frozen=True)
class Sheet:
    """A rectangle of cells. `cells` indexes the other arrays, which hold each distinct text."""

    name: str
    cells: NDArray[np.int64]
    rows: NDArray[np.int64]  # each cell's row in the file
    texts: NDArray[np.object_]
    text_kinds: NDArray[np.int8]
    text_numbers: Array
    text_is_ambiguous: NDArray[np.bool_]

    @classmethod
    def of(cls, table: Table) -> "Sheet":
        grid = table.cells.drop("row")
        flat = pl.concat(grid.get_columns()).fill_null("")
        texts = pl.concat([pl.Series([""]), flat]).unique(maintain_order=True)
        codes = flat.cast(pl.Enum(texts)).to_physical().to_numpy().astype(np.int64)
        cells = codes.reshape(grid.width, grid.height).T
        rows = np.broadcast_to(table.cells["row"].to_numpy()[:, None], cells.shape)
        parsed = _parse(texts)
        sheet = cls(table.name, cells, rows, texts.to_numpy(), *(c.to_numpy() for c in parsed))
        return sheet[:, cells.any(axis=0)]

    def __getitem__(self, where: Any) -> "Sheet":
        return replace(self, cells=self.cells[where], rows=self.rows[where])

    def transposed(self) -> "Sheet":
        return replace(self, cells=self.cells.T, rows=self.rows.T)

    @property
    def text(self) -> NDArray[np.object_]:
        return np.asarray(self.texts[self.cells])

    @property
    def kinds(self) -> NDArray[np.int8]:
        return self.text_kinds[self.cells]

    @property
    def numbers(self) -> Array:
        """NaN where a cell is not a number."""
        return self.text_numbers[self.cells]

    def error(self, where: Any, problem: str) -> InputError:
        """An error that names the file and the row of a cell."""
        return InputError(f"{self.name}, row {self.rows[where]}: {problem}")


def _parse(texts: pl.Series) -> pl.DataFrame:
    """Each text's kind, its number, and whether 1,200 could be either 1.2 or 1200."""
    text = pl.col("text")
    frame = pl.DataFrame({"text": texts.str.to_lowercase()})
    grouped = text.str.contains(_GROUPED)
    # A decimal mark that the sheet uses elsewhere settles what the other mark means.
    plain = frame.filter(~grouped)["text"]
    marks = [mark for mark in ".," if plain.str.contains(rf"^-?\d+[{mark}]\d+$").any()]
    other = {".": ",", ",": r"\."}[marks[0]] if len(marks) == 1 else "$^"
    thousands = r"^-?[1-9]\d{0,2}(,\d{3}){2,}$|^-?[1-9]\d{0,2}(\.\d{3}){2,}$|^-?\d{1,3}(\s\d{3})+$"
    digits = (
        pl.when(grouped).then(text.str.replace(other, ""))
        .when(text.str.contains(thousands)).then(text.str.replace_all(r"[.,\s]", ""))
        .otherwise(text.str.replace(r"\s?½$", ".5").str.replace(r"\s?%$", ""))
    )  # fmt: skip
    hours, minutes, seconds = (to_number(text.str.extract(_TIME, part)) for part in (1, 2, 3))
    number = pl.coalesce(to_number(digits), 3600 * hours.fill_null(0) + 60 * minutes + seconds)
    frame = frame.with_columns(number=pl.when(number.abs() < MAX_SCORE).then(number))
    mistyped = text.str.contains(r"^-?\d") & ~text.str.contains(f"{_DATE}|{_ORDINAL}")
    kind = (
        pl.when(text == "").then(Kind.EMPTY.value)
        .when(pl.col("number").is_not_null()).then(Kind.NUMBER.value)
        .when(text.is_in(MISSED)).then(Kind.MISSED.value)
        .when(mistyped).then(Kind.MISTYPED.value)
        .otherwise(Kind.WORD.value)
    )  # fmt: skip
    return frame.select(kind.cast(pl.Int8), "number", ambiguous=grouped & (len(marks) != 1))
