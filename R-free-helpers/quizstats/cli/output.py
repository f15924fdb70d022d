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
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")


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
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for name in shown:
        justify: Literal["left", "right"] = "right" if frame[name].dtype.is_numeric() else "left"
        table.add_column(Text(_cell(name, "")), justify=justify)
    for row in frame.head(_ROWS_SHOWN)[list(shown)].iter_rows():
        table.add_row(*map(Text, map(_cell, row, shown.values())))
    # Told the terminal's true size, rich would cut names and numbers short to fit it.
    Console(width=sys.maxsize, height=sys.maxsize).print(table)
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
