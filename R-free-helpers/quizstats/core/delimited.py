"""Text as cells, whatever its separator, line ends and use of quotation marks."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.files import Limit

# A column past the widest of the first rows, which catches what spills out of a later one.
OVERFLOW = "overflow"
HEAD_ROWS = 100
_HEAD_BYTES = 2_000_000
_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'


def scan_delimited(name: str, content: bytes, limit: Limit) -> pl.LazyFrame:
    """The cells of UTF-8 text, in columns `0`, `1`, ... and `OVERFLOW`."""
    head = content[:_HEAD_BYTES]
    if b"\0" in head:
        raise InputError(f"{name} is not a table. Save it as CSV or xlsx.")
    separator = max("\t;,", key=lambda separator: _regularity(_row_widths(head, separator)))
    line_end = "\r" if b"\r" in head and b"\n" not in head else "\n"
    has_quotes = b'"' in content
    if has_quotes:
        content = _well_quoted(name, content, separator.encode(), line_end.encode())
    width = max(_row_widths(content[:_HEAD_BYTES], separator))
    limit.check(name, 1, width)
    cells = pl.scan_csv(
        content,
        has_header=False,
        separator=separator,
        quote_char='"' if has_quotes else None,
        eol_char=line_end,
        schema=dict.fromkeys([*map(str, range(width)), OVERFLOW], pl.String),
        missing_columns="insert",
        truncate_ragged_lines=True,
    )
    limit.check(name, cells.select(pl.len()).collect().item(), width)
    return cells


def _row_widths(head: bytes, separator: str) -> list[int]:
    rows = csv.reader(io.StringIO(head.decode(errors="ignore"), newline=""), delimiter=separator)
    try:
        return [len(row) for row in islice(rows, HEAD_ROWS)] or [1]
    except csv.Error:  # With the wrong separator, a whole long line is one oversized cell.
        return [1]


def _regularity(widths: list[int]) -> int:
    """How many rows a separator splits, plus how many it splits alike."""
    split = Counter(width for width in widths if width > 1)
    return split.total() + max(split.values(), default=0)


def _well_quoted(name: str, content: bytes, separator: bytes, line_end: bytes) -> bytes:
    """The text as strict CSV. In a cell that is not quoted whole, a quotation mark is a character.

    polars would take the one in `12" Singles` to open a cell, and merge rows up to the next.
    """
    inner = rb"[^\r\n%b]" % separator
    strict_cell = rb'"(?<!%b")[^"\r\n]*+(?:""[^"\r\n]*+)*+"(?!%b)' % (inner, inner)
    to_odd_mark = re.compile(rb'[^"]*+(?:%b[^"]*+)*+"' % strict_cell)
    any_cell = re.compile(rb" *(%b) *(?!%b)|%b+" % (_QUOTED, inner, inner))
    # Where no cell is quoted, even a mark at the start of one is a character.
    has_quoted_cells = bool(re.search(strict_cell, content))
    pieces: list[bytes] = []
    done = 0
    while odd := to_odd_mark.match(content, done):
        start = max(content.rfind(edge, done, odd.end()) for edge in (separator, b"\r", b"\n")) + 1
        cell = next(any_cell.finditer(content, start))
        pieces.append(content[done:start])
        if cell[1]:
            is_unclosed = _swallows_rows(content, cell, separator, line_end)
        else:
            is_unclosed = has_quoted_cells and bool(re.fullmatch(rb' *"[^"]*', cell[0]))
        if is_unclosed:
            row = re.sub(_QUOTED, b"", b"".join(pieces)).count(line_end) + 1
            raise InputError(
                f"{name}, row {row}: a cell has an unclosed quotation mark. "
                "Close it at the end of the cell, or take it out."
            )
        pieces.append(cell[1] or b'"%b"' % cell[0].replace(b'"', b'""'))
        done = cell.end()
    return b"".join([*pieces, content[done:]])


def _swallows_rows(
    content: bytes, cell: re.Match[bytes], separator: bytes, line_end: bytes
) -> bool:
    """Whether a quoted cell runs over lines that would each be a row, as wide as the others."""
    if line_end not in cell[0]:
        return False
    start, end = content.rfind(line_end, 0, cell.start()) + 1, content.find(line_end, cell.end())
    before, after = content[start : cell.start()], content[cell.end() : end if end >= 0 else None]
    text = re.sub(_QUOTED, b"", before) + cell[0] + re.sub(_QUOTED, b"", after)
    counts = {line.count(separator) for line in text.split(line_end) if line.strip()}
    return len(counts) == 1 and separator in cell[0]
