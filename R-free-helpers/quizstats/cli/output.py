"""What table commands share: their options, and how results and notes are printed."""

import re
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    import polars as pl

Format = Annotated[
    Literal["table", "csv", "json"],
    typer.Option("--format", help="csv and json give every row and column, unrounded."),
]
Worksheet = Annotated[str | None, typer.Option(help="Which worksheet of a workbook to read.")]

_ROWS_SHOWN = 50
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def print_notes(notes: Iterable[str]) -> None:
    """Print notes on standard error."""
    for note in notes:
        print(_printable(note), file=sys.stderr)


def print_frame(
    frame: "pl.DataFrame", output: Format, shown: Mapping[str, str] | None = None
) -> None:
    """Print a result. `shown` maps the columns of the readable table to formats such as `.2f`."""
    from quizstats.core.spreadsheet import to_csv

    if output == "table":
        _print_table(frame, shown or dict.fromkeys(frame.columns, ""))
    else:
        content = to_csv(frame) if output == "csv" else frame.write_json() + "\n"
        sys.stdout.buffer.write(content.encode())


def _print_table(frame: "pl.DataFrame", shown: Mapping[str, str]) -> None:
    from rich.cells import cell_len

    columns = []
    for name, number_format in shown.items():
        values = frame[name].head(_ROWS_SHOWN)
        cells = [_cell(name, ""), *(_cell(value, number_format) for value in values)]
        width = max(map(cell_len, cells))
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        pairs = (gaps, cells) if values.dtype.is_numeric() else (cells, gaps)
        columns.append([left + right for left, right in zip(*pairs, strict=True)])
    for row in zip(*columns, strict=True):
        print("  ".join(row).rstrip())
    if frame.height > _ROWS_SHOWN:
        print_notes([f"The first {_ROWS_SHOWN} of {frame.height:,} rows. --format csv gives all."])


def _cell(value: object, number_format: str) -> str:
    if value is None:
        return "-"
    default = ".4g" if isinstance(value, float) else ""
    return _printable(format(value, number_format or default)).replace("\n", " ")


def _printable(text: str) -> str:
    """Names must not be able to drive the terminal."""
    return _CONTROL.sub(" ", text)
