"""An exhibit alone on a small page, for a frame on someone else's site."""

import math
from pathlib import Path

from quizstats.core.results import Exhibit
from quizstats.core.templates import fill

_TOP_ROWS = 10
# Estimates for a column 360 pixels wide. If they fall short, the middle of the frame scrolls.
_LINE_PIXELS = 19
_ROW_PIXELS = 38
_MARGIN_PIXELS = 30


def write(exhibit: Exhibit, folder: Path, *, back: str, date: str = "") -> None:
    """Write `ID.html` beside the exhibit's downloads. `back` is its own page, from there."""
    top, *rows = exhibit.table.split("</tr>")
    table = exhibit.table
    if exhibit.rows > _TOP_ROWS:
        table = "</tr>".join([top, *rows[:_TOP_ROWS], rows[-1]])
    values = {"table": table, "is_cut": exhibit.rows > _TOP_ROWS, "back": back, "date": date}
    (folder / f"{exhibit.id}.html").write_text(
        fill("frame.html", exhibit=exhibit, **values), "utf-8"
    )


def height(exhibit: Exhibit) -> int:
    """The height that its frame should have."""
    texts = ((exhibit.title, 34), (exhibit.note, 48), (exhibit.edition.source_line, 52))
    lines = sum(math.ceil(len(text) / per_line) for text, per_line in texts)
    body = max(exhibit.heights, default=_ROW_PIXELS * (min(exhibit.rows, _TOP_ROWS) + 2))
    return body + _LINE_PIXELS * lines + _MARGIN_PIXELS
