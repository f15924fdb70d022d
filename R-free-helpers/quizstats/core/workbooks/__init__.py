"""One worksheet of a workbook, as the texts that it would have as CSV."""

import io
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from xml.parsers.expat import ExpatError

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.files import Limit
from quizstats.core.names import name_key
from quizstats.core.options import option
from quizstats.core.workbooks import ods, xlsx
from quizstats.core.workbooks.parts import NO_RESULT, Archive, Worksheet, column_letters

_ZIP = b"PK\x03\x04"
SIGNATURES = (_ZIP, b"\xd0\xcf\x11\xe0")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ExpatError),
    *(LookupError, ValueError, ArithmeticError, pl.exceptions.PolarsError),
)


def read_worksheet(name: str, data: bytes, limit: Limit, title: str | None) -> pl.DataFrame:
    """The cells from A1 on, in columns `0`, `1`, ... With no `title`, of the only filled sheet."""
    try:
        sheet = _choose(name, _worksheets(name, data, limit), title)
        cells = _filled_cells(name, sheet.blocks(), limit)
    except _DAMAGE as error:
        raise InputError(
            f"{name} is not a workbook that can be read. Save it as xlsx or ods, with no password."
        ) from error
    for row, column, *_ in cells.filter(pl.col("text") == NO_RESULT).head(1).iter_rows():
        raise InputError(
            f"{name}, cell {column_letters(column)}{row}: the formula has no stored result. Open "
            "the file in a spreadsheet, recalculate it (Ctrl+Alt+F9 in Excel, Ctrl+Shift+F9 in "
            "LibreOffice) and save it."
        )
    return _grid(cells)


def _worksheets(name: str, data: bytes, limit: Limit) -> list[Worksheet]:
    if data.startswith(_ZIP):
        archive = Archive(name, zipfile.ZipFile(io.BytesIO(data)), limit)
        if xlsx.WORKBOOK in archive:
            return xlsx.worksheets(archive)
        if ods.CONTENT in archive:
            return ods.worksheets(archive)
    # No library reads Excel's binary formats with their percentages and error values.
    raise ValueError("neither xlsx nor ods")


def _choose(name: str, sheets: Sequence[Worksheet], title: str | None) -> Worksheet:
    if title is not None:
        # `Week1` and `Week 1` may both be there, so the exact title comes first.
        for sheet in sorted(sheets, key=lambda sheet: sheet.title != title):
            if name_key(sheet.title) == name_key(title):
                if sheet.is_filled():
                    return sheet
                raise InputError(f"{name}: the worksheet {sheet.title} is empty.")
        problem, offered = f"has no worksheet named {title}", _filled(sheets)
    elif offered := _filled(sheet for sheet in sheets if not sheet.is_hidden):
        if len(offered) == 1:
            return offered[0]
        problem = "has several worksheets"
    else:
        problem, offered = "has cells only in hidden worksheets", _filled(sheets)
    if not offered:
        raise InputError(f"{name} is empty.")
    choices = " or ".join(option("worksheet", sheet.title) for sheet in offered)
    raise InputError(f"{name} {problem}. Choose with {choices}.")


def _filled(sheets: Iterable[Worksheet]) -> list[Worksheet]:
    return [sheet for sheet in sheets if sheet.is_filled()]


def _filled_cells(name: str, blocks: Iterable[pl.DataFrame], limit: Limit) -> pl.DataFrame:
    """Each cell's `row`, `column` and `text`. Stops at the block that passes the limit."""
    kept, height, width = [], 0, 0
    for block in blocks:
        height = max(height, block.select(pl.max("last_row")).item() or 0)
        width = max(width, block.select(pl.max("last_column")).item() or 0)
        limit.check(name, height, width)
        for axis in ("row", "column"):
            if (block[f"last_{axis}"] > block[axis]).any():
                places = pl.int_ranges(axis, pl.col(f"last_{axis}") + 1)
                block = block.with_columns(places).explode(axis)
        kept.append(block.select("row", "column", "text"))
    return pl.concat(kept)


def _grid(cells: pl.DataFrame) -> pl.DataFrame:
    height, width = cells.select(pl.max("row", "column")).row(0)
    places = (cells["column"] - 1) * height + cells["row"] - 1
    nowhere = pl.repeat(None, height * width, dtype=pl.UInt32, eager=True)
    texts = cells["text"].gather(nowhere.scatter(places, pl.int_range(len(cells), eager=True)))
    return pl.DataFrame({str(n): texts.slice(n * height, height) for n in range(width)})
