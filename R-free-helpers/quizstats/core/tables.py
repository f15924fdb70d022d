"""The one reader of tables: CSV, TSV, Excel's text export, xlsx and ods, as people leave them."""

import csv
import hashlib
import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.files import MEGABYTE, PathLike, read_bytes, to_utf8
from quizstats.core.names import name_key

# What a spreadsheet shows in place of a value. `#1 Fans` and `#winning!` are names.
ERROR_VALUE = (
    r"(?i)^(?:"
    r"#(?:REF|VALUE|NAME|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR"
    r"|BEZUG|WERT|ZAHL|ÜBERLAUF|KALK|FEHLER|VALEUR|NOM|NOMBRE|NUL|RIF|VALORE|NOME|NULLO"
    r"|VERW|WAARDE|NAAM|GETAL|LEEG|NÚM|NULO|VALOR|ADR|ARG|NAZWA|LICZBA|REFERENS|REFERENCE"
    r"|VÄRDEFEL|VÆRDI|VERDI|NAMN|NAVN|ССЫЛКА|ЗНАЧ|ИМЯ|ЧИСЛО)[!?]"
    r"|#[¡¿][^ ]+[!?]"
    r"|#[^ ]+/0!"
    r"|#(?:N/[ABD]|NV|N\.D\.?|I/T|Н/Д|SAKNAS!|GETTING_DATA)"
    r"|(?:Err|Fehler) ?: ?[57][0-9][0-9]"
    r"|###+"
    r")$"
)
MAX_COLUMNS = 10_000
_HEAD_ROWS = 100
_HEAD_BYTES = 2_000_000
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_UNPACKED_RATIO = 5


@dataclass(frozen=True)
class Limit:
    """The most that a reader takes: the file's size, and its rows times its columns."""

    megabytes: int
    cells: int

    def check(self, name: str, rows: int, columns: int) -> None:
        if columns > MAX_COLUMNS or rows * columns > self.cells:
            raise InputError(
                f"{name} spans {rows:,} rows by {columns:,} columns, past the limit of "
                f"{MAX_COLUMNS:,} columns and {self.cells:,} cells."
            )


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
    with _parsing(name):
        return Table(name, _tidy(sheet).collect(), sha256)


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
    column names. An optional column that the file lacks is absent from the result.
    """
    name, sheet, sha256 = _open(Path(path), limit, worksheet)
    headers = {column: column for column in (*required, *optional)} | dict(aliases or {})
    wanted = {header_key(header): column for header, column in headers.items()}
    with _parsing(name):
        head = _tidy(sheet.head(_HEAD_ROWS)).collect()
        header, places = _find_header(name, head, wanted, required)
        unheaded = list(takewhile(lambda place: header[place] is None, reversed(header)))
        body = _tidy(sheet.select("row", *unheaded, **places)).filter(pl.col("row") > header["row"])
        # Files pasted together repeat their header.
        repeats = (pl.col(column).eq_missing(header[places[column]]) for column in required)
        cells = body.filter(~pl.all_horizontal(repeats)).collect()
    table = Table(name, cells.drop(unheaded), sha256, header["row"])
    if unheaded and (spilt := cells.filter(pl.coalesce(unheaded).is_not_null())).height:
        raise table.error(
            spilt["row"][0],
            "there are more cells than headers. Put quotation marks around a cell that holds "
            "the separator, or give the last column a header.",
        )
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
    with _parsing(path.name), ThreadPoolExecutor(1) as beside:
        digest = beside.submit(hashlib.sha256, data)
        if data.startswith(_WORKBOOK_SIGNATURES):
            sheet = _worksheet(path.name, data, limit, worksheet)
        else:
            sheet = _delimited(path.name, to_utf8(data), limit)
    return path.name, sheet.with_row_index("row", offset=1), digest.result().hexdigest()


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, csv.Error) as error:
        # The parser's own message quotes cells, which may hold a question still in play.
        raise InputError(
            f"{name} is not a table that can be read. "
            "Look for an unclosed quotation mark or a row with extra cells."
        ) from error


def _delimited(name: str, content: bytes, limit: Limit) -> pl.LazyFrame:
    head = content[:_HEAD_BYTES].decode(errors="ignore")
    if not head.strip():
        raise InputError(f"{name} is empty.")
    if "\0" in head:
        raise InputError(f"{name} is not a table. Save it as CSV or xlsx.")
    separator = max("\t;,", key=lambda separator: _regularity(_row_widths(head, separator, '"')))
    # Where no cell is quoted whole, a quotation mark is just a character: 6" Subs.
    inner = f"[^\r\n{separator}]"
    is_quoted = re.search(f'"(?<!{inner}")[^"]*+(?:""[^"]*+)*+"(?!{inner})'.encode(), content)
    quote = '"' if is_quoted else None
    line_end = "\n" if "\n" in head else "\r"
    width = max(_row_widths(head, separator, quote))
    limit.check(name, content.count(line_end.encode()), width)
    return pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        quote_char=quote,
        eol_char=line_end,
        schema={str(place): pl.String for place in range(width)},
        missing_columns="insert",  # after a short title row
    )


def _row_widths(head: str, separator: str, quote: str | None) -> list[int]:
    rows = csv.reader(io.StringIO(head, newline=""), delimiter=separator, quotechar=quote)
    try:
        return [len(row) for row in islice(rows, _HEAD_ROWS)]
    except csv.Error:  # With the wrong separator, a whole long line is one oversized cell.
        return [1]


def _regularity(widths: list[int]) -> int:
    """How many rows a separator splits, plus how many it splits alike."""
    split = Counter(width for width in widths if width > 1)
    return split.total() + max(split.values(), default=0)


def _worksheet(name: str, data: bytes, limit: Limit, worksheet: str | None) -> pl.LazyFrame:
    import fastexcel

    try:
        _check_workbook_size(name, data, limit)
        book = fastexcel.read_excel(data)
        titles = [
            title
            for title in book.sheet_names
            if worksheet is None or name_key(title) == name_key(worksheet)
        ]
        sheets = {
            title: book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in titles
        }
        filled = {title: sheet.to_polars() for title, sheet in sheets.items() if sheet.width}
    except (fastexcel.FastExcelError, zipfile.BadZipFile) as error:
        raise InputError(f"{name} is not a workbook that can be read. Save it again.") from error
    if not titles:
        listed = ", ".join(book.sheet_names)
        raise InputError(f"{name} has no worksheet named {worksheet}. It has: {listed}.")
    if not filled:
        raise InputError(f"{name} is empty.")
    if len(filled) > 1:
        listed = ", ".join(filled)
        raise InputError(f"{name} has several worksheets ({listed}). Choose with --worksheet.")
    (cells,) = filled.values()
    limit.check(name, *cells.shape)
    return cells.rename({old: str(index) for index, old in enumerate(cells.columns)}).lazy()


def _check_workbook_size(name: str, data: bytes, limit: Limit) -> None:
    """Refuse a small file that unpacks, or spreads, into a huge one."""
    if not data.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        unpacked_mb = _UNPACKED_RATIO * limit.megabytes
        if sum(part.file_size for part in archive.infolist()) > unpacked_mb * MEGABYTE:
            raise InputError(f"{name} unpacks to more than the limit of {unpacked_mb} MB.")
        for part in archive.namelist():
            with archive.open(part) as file:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', file.read(2000))
            if corner:
                width = sum((c - 64) * 26**place for place, c in enumerate(corner[1][::-1]))
                limit.check(name, int(corner[2]), width)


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
        raise InputError(f"{name} has no header in its first {_HEAD_ROWS} rows.")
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
