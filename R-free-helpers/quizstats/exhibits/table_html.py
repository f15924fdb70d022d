"""A great-tables table as plain HTML. The page's style sheet gives it its look."""

import re
from typing import TYPE_CHECKING

import polars as pl

if TYPE_CHECKING:
    from great_tables import GT

# Ids, indents and classes are most of a long table's weight. Users' text is escaped.
_PADDING = re.compile(
    r' (id|headers)="table[^"]*"| class="gt_row gt_right"|(?<=class=")gt_row |\s+(?=<t[dr])'
)


def frame_of(table: "GT") -> pl.DataFrame:
    frame = table._tbl_data  # great-tables has no public way to ask.
    if not isinstance(frame, pl.DataFrame):
        raise TypeError("Give GT a polars frame")
    return frame


def to_html(table: "GT") -> str:
    plain = table.sub_missing(missing_text="–").with_id("table")
    html = plain.tab_options(quarto_disable_processing=True).as_raw_html()
    html = html[html.index("<table") : html.rindex("</table>") + len("</table>")]
    return _PADDING.sub("", html)
