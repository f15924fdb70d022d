"""CSV that a spreadsheet opens as data."""

import polars as pl

_FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def to_csv(frame: pl.DataFrame) -> str:
    """The frame as CSV, with an apostrophe before any text that would run as a formula."""
    headers = pl.Series(frame.columns).str.replace(_FORMULA_START, "'$1")
    text = pl.col(pl.String, pl.Categorical, pl.Enum).cast(pl.String)
    guarded = frame.with_columns(text.str.replace(_FORMULA_START, "'$1"))
    return guarded.rename(dict(zip(frame.columns, headers, strict=True))).write_csv()
