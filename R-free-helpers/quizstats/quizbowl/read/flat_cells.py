"""The cells of a flat table of buzzes, checked and typed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.names import unify
from quizstats.core.tables import Limit, Table, read_table, to_number
from quizstats.quizbowl.data import past_the_end

LIMIT = Limit(megabytes=500, cells=100_000_000)

_LABELS = ("tournament", "room", "round", "packet", "tossup", "category", "team", "player")
_NUMBERS = ("buzz_location_pct", "buzz_location", "words")
_LATEST_POSITION = 1.1  # Two counts of a question's words differ by a few.
_MISSING = ("NA", "na", "N/A", "n/a", "NaN", "nan", "NULL", "null", "-", "–", "?")


def read_cells(path: Path, worksheet: str | None, notes: list[str]) -> Table:
    """Whichever labels the file has, with `value`, `position` and any `confirmed`."""
    required = ("team", "player", "buzz_value")
    optional = [column for column in (*_LABELS, *_NUMBERS, "confirmed") if column not in required]
    table = read_table(path, required=required, optional=optional, limit=LIMIT, worksheet=worksheet)
    table = replace(table, cells=_buzzes_only(table.cells, required))
    if table.cells.is_empty():
        raise InputError(f"{table.name} has no buzzes under its header.")
    # An empty column is a missing one, except that positions may all be missing.
    labels = [c for c in _LABELS if c in table.cells and (c in required or table.cells[c].count())]
    if not {"round", "packet"} & set(labels):
        raise table.error(
            table.header_row, "there is no column round, or packet. Add one, to tell games apart."
        )
    may_be_empty = {"category", "packet"} if "round" in labels else {"category"}
    for column in (label for label in [*labels, "buzz_value"] if label not in may_be_empty):
        _refuse(table, table.cells[column].is_null(), f"{column} is empty. Fill it in.")
    columns = {
        "row": table.cells["row"],
        **{label: _label(table.cells[label]) for label in labels},
        "value": _numbers(table, "buzz_value"),
        "position": _positions(table, notes),
    }
    if "confirmed" in table.cells:
        columns["confirmed"] = table.cells["confirmed"]
    return replace(table, cells=pl.DataFrame(columns))


def _buzzes_only(cells: pl.DataFrame, required: Sequence[str]) -> pl.DataFrame:
    """Without NA and its like, or the row that some tables give a tossup with no buzz."""
    # As categories, so that each distinct text is checked and parsed once.
    rows = cells.lazy().cast({pl.String: pl.Categorical})
    is_dead = pl.all_horizontal(pl.col(required).is_in(_MISSING).fill_null(True))
    # A name may be anything.
    coded = pl.exclude("row", "team", "player", "packet")
    return rows.filter(~is_dead).with_columns(pl.when(~coded.is_in(_MISSING)).then(coded)).collect()


def _label(texts: pl.Series) -> pl.Series:
    if texts.name in ("round", "room", "tossup", "packet"):
        # 3, 03 and 3.0 are one round.
        return unify(texts, lambda names: names.str.replace(r"^0*(\d+)(?:[.,]0+)?$", "$1"))
    return unify(texts)


def _numbers(table: Table, column: str) -> pl.Series:
    """A column as numbers. `45%` is 0.45."""
    texts = table.cells[column]
    text = pl.col(column).cast(pl.String)
    number = to_number(text.str.strip_chars_end("% \u00a0\u202f"))
    share = pl.when(text.str.ends_with("%")).then(number / 100).otherwise(number)
    parsed = texts.unique().drop_nulls().to_frame().with_columns(number=share)
    if len(bad := parsed.filter(pl.col("number").is_null())[column]):
        _refuse(
            table, texts.is_in(bad.implode()), f"{column} is not a number. Write just the number."
        )
    codes = parsed[column].to_physical()
    return texts.to_physical().replace_strict(codes, parsed["number"], default=None)


def _positions(table: Table, notes: list[str]) -> pl.Series:
    has_share = "buzz_location_pct" in table.cells
    has_words = "buzz_location" in table.cells and "words" in table.cells
    if not (has_share or has_words):
        raise table.error(
            table.header_row,
            "there is no column buzz_location_pct, or buzz_location with words. "
            "Add either: BPA needs to know how far each question had been read.",
        )
    position = pl.repeat(None, table.cells.height, dtype=pl.Float64, eager=True)
    if has_share:
        position = _numbers(table, "buzz_location_pct")
        _refuse(
            table,
            ~position.is_between(0, _LATEST_POSITION),
            "buzz_location_pct is outside 0 to 1. Write the share of the question read, "
            "as 0.45 or 45%, or leave it empty if it is unknown.",
        )
        if (position <= _LATEST_POSITION / 100).all() and position.sum():
            _refuse(
                table,
                table.cells["buzz_location_pct"].cast(pl.String).str.ends_with("%"),
                "no buzz_location_pct is much over 1%, so they look like shares with a percent "
                "sign. Write a buzz at 45% of the question as 0.45 or 45%, not 0.45%.",
            )
    if has_words and position.has_nulls():
        position = position.fill_null(_numbers(table, "buzz_location") / _numbers(table, "words"))
        _refuse(
            table,
            ~position.is_between(0, _LATEST_POSITION),
            "buzz_location is not between 0 and words, the length of the question. "
            "Correct either, or leave buzz_location empty if it is unknown.",
        )
    if late := (position > 1).sum():
        notes.append(past_the_end(int(late)))
    return position.clip(0, 1)


def _refuse(table: Table, is_wrong: pl.Series, problem: str) -> None:
    if is_wrong.any():
        raise table.error(table.cells["row"].filter(is_wrong)[0], problem)
