"""The one reader of tables: CSV, TSV, Excel's text export, xlsx and ods, as people leave them."""

import hashlib
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core import workbooks
from quizstats.core.delimited import HEAD_ROWS, OVERFLOW, scan_delimited
from quizstats.core.errors import InputError
from quizstats.core.files import Limit, PathLike, read_bytes, to_utf8
from quizstats.core.names import name_key
from quizstats.core.workbooks.shown import ERROR_VALUE

__all__ = ["ERROR_VALUE", "Limit", "Table", "header_key", "read_grid", "read_table", "to_number"]


@dataclass(frozen=True)
class Table:
    """Text cells, stripped, null where empty, beside `row`: the row number a spreadsheet shows."""

    name: str
    cells: pl.DataFrame
    sha256: str
    header_row: int = 1

    def error(self, row: int, problem: str) -> InputError:
        """An error that names the file and the row."""
        return InputError(f"{self.name}, row {row}: {problem}")


def read_grid(path: PathLike, *, limit: Limit, worksheet: str | None = None) -> Table:
    """Every cell of a file, header or not, in columns `0`, `1`, ... Empty rows are dropped."""
    name, sheet, sha256 = _open(Path(path), limit, worksheet)
    return _without_spare(Table(name, _collect(name, _tidy(sheet)), sha256), [OVERFLOW])


def read_table(
    path: PathLike,
    *,
    required: Sequence[str],
    optional: Sequence[str] = (),
    aliases: Mapping[str, str] | None = None,
    limit: Limit,
    worksheet: str | None = None,
) -> Table:
    """The named columns of a file, under a header that may come after titles and empty rows.

    Headers match whatever their case, spaces and punctuation. `aliases` maps other headers to
    column names. An optional column that the file lacks is absent from the result. An error
    value, such as `#REF!`, in a named column is refused.
    """
    name, sheet, sha256 = _open(Path(path), limit, worksheet)
    headers = {column: column for column in (*required, *optional)} | dict(aliases or {})
    wanted = {header_key(header): column for header, column in headers.items()}
    head = _collect(name, _tidy(sheet.head(HEAD_ROWS)))
    header, places = _find_header(name, head, wanted, required)
    unheaded = list(takewhile(lambda place: header[place] is None, reversed(header)))
    body = _tidy(sheet.select("row", *unheaded, **places)).filter(pl.col("row") > header["row"])
    # Files pasted together repeat their header.
    repeats = (pl.col(column).eq_missing(header[places[column]]) for column in required)
    cells = _collect(name, body.filter(~pl.all_horizontal(repeats)))
    table = _without_spare(Table(name, cells, sha256, header["row"]), unheaded)
    _refuse_error_values(table)
    return table


def header_key(header: str) -> str:
    """A header without case, spaces or punctuation: `Buzz Value` matches `buzz_value`."""
    return re.sub(r"[\W_]", "", name_key(header))


def to_number(text: pl.Expr) -> pl.Expr:
    """Text as a finite number, with a decimal point or comma; null where it is not one."""
    plain = text.str.normalize("NFKC").str.replace_many([",", "−", "–"], [".", "-", "-"])
    number = plain.cast(pl.Float64, strict=False)
    return pl.when(number.is_finite()).then(number)


def _open(path: Path, limit: Limit, worksheet: str | None) -> tuple[str, pl.LazyFrame, str]:
    data = read_bytes(path, limit.megabytes)
    with ThreadPoolExecutor(1) as beside:  # Decoding leaves the other cores idle.
        checksum = beside.submit(hashlib.sha256, data)
        if data.startswith(workbooks.SIGNATURES):
            cells = workbooks.read_worksheet(path.name, data, limit, worksheet)
            sheet = cells.lazy().with_columns(pl.lit(None, pl.String).alias(OVERFLOW))
        else:
            sheet = scan_delimited(path.name, to_utf8(data), limit)
    return path.name, sheet.with_row_index("row", offset=1), checksum.result().hexdigest()


def _collect(name: str, cells: pl.LazyFrame) -> pl.DataFrame:
    try:
        return cells.collect()
    except pl.exceptions.PolarsError as error:
        # The parser's own message quotes cells, which may hold a question still in play.
        raise InputError(
            f"{name} is not a table that can be read. Save it again as CSV or xlsx."
        ) from error


def _without_spare(table: Table, spare: Sequence[str]) -> Table:
    """The table without the columns past its header, which must be empty."""
    if (spilt := table.cells.filter(pl.coalesce(spare).is_not_null())).height:
        raise table.error(
            spilt["row"][0],
            "there are more cells than headers. Put quotation marks around a cell that holds "
            "the separator, or give the last column a header.",
        )
    return replace(table, cells=table.cells.drop(spare))


def _refuse_error_values(table: Table) -> None:
    # The regex is slow, so it sees only the columns in which a cell starts like an error value.
    starts = pl.exclude("row").str.starts_with
    is_suspect = starts("#").any() | starts("Err").any() | starts("Fehl").any()
    suspects = table.cells.lazy().select(is_suspect).collect()
    for column in (found.name for found in suspects if found.item()):
        errors = table.cells.filter(pl.col(column).str.contains(ERROR_VALUE))
        for row, text in errors.select("row", column).head(1).iter_rows():
            raise table.error(
                row,
                f"{column} holds a spreadsheet's error value, {text}. "
                "Mend its formula, or type the value in its place.",
            )


def _tidy(sheet: pl.LazyFrame) -> pl.LazyFrame:
    cells = pl.exclude("row")
    stripped = sheet.with_columns(cells.str.strip_chars())
    blanked = stripped.with_columns(pl.when(cells != "").then(cells))
    return blanked.filter(pl.any_horizontal(cells.is_not_null()))


def _find_header(
    name: str, head: pl.DataFrame, wanted: Mapping[str, str], required: Collection[str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The header's row, and the place of each wanted column."""
    if head.is_empty():
        raise InputError(f"{name} has no header in its first {HEAD_ROWS} rows.")
    candidates = {
        row: [
            (wanted[key], str(place))
            for place, cell in enumerate(cells)
            if cell and (key := header_key(cell)) in wanted
        ]
        for row, *cells in head.iter_rows()
    }
    row = max(candidates, key=lambda row: len(dict(candidates[row])))
    found = Counter(column for column, _ in candidates[row])
    if missing := [column for column in required if column not in found]:
        raise InputError(f"{name}, row {row}: the header has no column {', '.join(missing)}.")
    if repeated := [column for column, count in found.items() if count > 1]:
        raise InputError(f"{name}, row {row}: the header has {repeated[0]} twice. Remove one.")
    return head.row(by_predicate=pl.col("row") == row, named=True), dict(candidates[row])
