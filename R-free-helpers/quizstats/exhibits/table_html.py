"""A great-tables table as plain HTML. The page's style sheet gives it its look."""

import re
from collections.abc import Collection
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from great_tables import GT

# Ids, indents and classes are most of a long table's weight. Users' text is escaped.
_PADDING = re.compile(
    r' (id|headers)="table[^"]*"| class="gt_row gt_right"|(?<=class=")gt_row |\s+(?=<t[dr]|</tr)'
)


def frame_of(table: "GT") -> pl.DataFrame:
    frame = table._tbl_data  # great-tables has no public way to ask.
    if not isinstance(frame, pl.DataFrame):
        raise TypeError("Give GT a polars frame")
    return frame


def positions(table: "GT", columns: Collection[str]) -> list[int]:
    """Where these columns stand among those that are shown, counted from 0."""
    shown = (column.var for column in table._boxhead if column.visible)
    return [position for position, name in enumerate(shown) if name in columns]


def to_html(table: "GT") -> str:
    plain = table.sub_missing(missing_text="–").with_id("table")
    html = plain.tab_options(quarto_disable_processing=True).as_raw_html()
    html = html[html.index("<table") : html.rindex("</table>") + len("</table>")]
    return _PADDING.sub("", html)
