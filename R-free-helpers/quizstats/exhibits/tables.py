"""A frame as an HTML table."""

import re
from collections.abc import Mapping
from functools import partial
from html import escape

import polars as pl
from great_tables import GT

# For each column to show: its heading, or its heading and a format such as ".2f" or ".0%".
type Columns = Mapping[str, str | tuple[str, str]]

MAX_ROWS_SHOWN = 600
# Ids, indents and classes are most of a long table's weight. Users' text is escaped.
_PADDING = re.compile(
    r' (id|headers)="table[^"]*"| class="gt_row gt_right"|(?<=class=")gt_row |\s+(?=<t[dr])'
)


def to_html(frame: pl.DataFrame, columns: Columns) -> str:
    """The first rows of the chosen columns. The page's style sheet gives the table its look."""
    specs = {name: (spec, "") if isinstance(spec, str) else spec for name, spec in columns.items()}
    shown = frame.head(MAX_ROWS_SHOWN)[list(specs)]
    # Neutral column names, since great-tables puts them in ids, and users name some of them.
    shown.columns = [f"c{index}" for index in range(shown.width)]
    table = GT(shown, id="table").tab_options(quarto_disable_processing=True)
    for column, (heading, number_format) in zip(shown.columns, specs.values(), strict=True):
        table = (
            table.cols_label({column: heading})
            .fmt(partial(_cell, number_format=number_format), columns=column)
            .cols_align("right" if shown[column].dtype.is_numeric() else "left", column)
        )
    html = table.as_raw_html()
    html = html[html.index("<table") : html.rindex("</table>") + len("</table>")]
    return _PADDING.sub("", html)


def _cell(value: object, number_format: str) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        default = "g" if isinstance(value, float) else ""
        written = format(value, number_format or default)
        is_zero = not any(digit in written for digit in "123456789")
        return written.lstrip("+-") if is_zero else written.replace("-", "−")
    return escape(str(value))
