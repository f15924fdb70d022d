"""The kinds of chart that every game uses: bars, ranges and lines, all labelled directly.

Each takes a frame and names of its columns. The frame is the chart's CSV.
"""

from collections.abc import Callable, Sequence
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np
import plotnine as p9
import polars as pl
from matplotlib.ticker import MaxNLocator

from quizstats.core.wording import percent
from quizstats.exhibits.theme import BLUE, GRID, INK, LABEL_SIZE, MUTED, ORANGE, SERIES, theme_quiz

_ROW_INCHES = 0.27
_LABEL_CHARACTERS = 26
_LINES_INCHES = 3.8
_LINE_TYPES = ("solid", "dashed", "dashdot", "dotted")
_PLAIN = pl.lit(BLUE)


def bars(
    frame: pl.DataFrame,
    label: str,
    value: str,
    *,
    axis: str,
    side: str = "",
    number: str = "g",
    colour: pl.Expr = _PLAIN,
) -> p9.ggplot:
    """A bar for each row, from the top down, with its value written in the format `number`."""
    plot, rows = _row_chart(frame, label, None, colour, axis)
    rows = rows.with_columns(_value=value, _text=_formatted(frame[value], number))
    corners = p9.aes(xmin=0, xmax="_value", ymin="_y - 0.36", ymax="_y + 0.36", fill="_colour")
    return (
        plot
        + p9.geom_rect(corners, rows)
        + direct_labels(rows, "_value", "_y", "_text")
        + p9.scale_fill_identity()
        + p9.labs(y=side)
        + p9.scale_x_continuous(breaks=[], expand=(0, 0, 0.02, 0))
    )


def ranges(
    frame: pl.DataFrame,
    label: str,
    centre: str,
    *,
    axis: str,
    number: str = "g",
    text: tuple[str, str] | None = None,
    group: str | None = None,
    mark: str | None = None,
    reference: float | None = None,
    prefix: str = "",
    colour: pl.Expr = _PLAIN,
) -> p9.ggplot:
    """A dot for each row, on `lower_95` to `upper_95` and, if there is one, the 66% interval.

    `text` is a column and a format, written beside each row. `mark` is a column to draw as an
    orange diamond. Rows of one `group` stand under its name. `prefix` starts the intervals' names.
    """
    plot, rows = _row_chart(frame, label, group, colour, axis)
    ends = [column for column in (centre, mark, f"{prefix}lower_95", f"{prefix}upper_95") if column]
    left = rows.select(pl.min_horizontal(ends).min()).item()
    right = rows.select(pl.max_horizontal(ends).max()).item()
    if reference is not None:
        left, right = min(left, reference), max(right, reference)
        plot += p9.geom_vline(xintercept=reference, color=MUTED, linetype="dotted")
    guide = p9.aes(y="_y", yend="_y")
    plot += p9.geom_segment(guide, rows, x=left, xend=right, color=GRID, size=0.3)
    for level, size in ((95, 0.6), (66, 1.7)):
        lower, upper = f"{prefix}lower_{level}", f"{prefix}upper_{level}"
        if lower in frame.columns:
            line = p9.aes(lower, "_y", xend=upper, yend="_y", color="_colour")
            plot += p9.geom_segment(line, rows, size=size, na_rm=True)
    plot += p9.geom_point(p9.aes(centre, "_y", color="_colour"), rows, size=2.4, fill="white")
    if mark:
        plot += p9.geom_point(p9.aes(mark, "_y"), rows, shape="D", size=2.6, color=ORANGE)
    if text:
        written = rows.with_columns(
            _x=right + (right - left) / 30, _text=_formatted(frame[text[0]], text[1])
        )
        plot += direct_labels(written, "_x", "_y", "_text")
    if group:
        heads = rows.group_by(group, maintain_order=True).agg(pl.col("_y").max() + 0.9)
        style: dict[str, Any] = {
            "size": 9,
            "ha": "left",
            "fontweight": "bold",
            "label_size": 0,
            "label_padding": 0.1,
        }
        plot += p9.geom_label(p9.aes(y="_y", label=group), heads, x=left, color=INK, **style)
    whole = frame[centre].dtype.is_integer() or number == "d"
    scale = p9.scale_x_continuous(breaks=breaks(left, right, whole), labels=tick_labels(number))
    return plot + scale + p9.scale_color_identity()


def lines(
    frame: pl.DataFrame,
    x: str,
    y: str,
    series: str,
    *,
    axes: tuple[str, str],
    number: tuple[str, str] = ("g", "g"),
    steps: bool = False,
    downwards: bool = False,
) -> p9.ggplot:
    """A line for each series, named at its end. `downwards` puts low values of `y` on top."""
    names = frame[series].unique(maintain_order=True)
    ends = frame.group_by(series, maintain_order=True).last()
    low, high = frame.select(low=pl.col(y).min(), high=pl.col(y).max()).row(0)
    first, last = frame.select(first=pl.col(x).min(), last=pl.col(x).max()).row(0)
    labels = [wrapped(name, 16) for name in names]
    rows_of_text = max(label.count("\n") + 1 for label in labels)
    ends = ends.with_columns(
        _x=last + ((last - first) or 1) / 25,
        _y=_spread(ends[y].to_numpy(), ((high - low) or 1) * 0.05 * rows_of_text),
        _text=pl.Series(labels),
    )
    line = p9.geom_step if steps else p9.geom_line
    dashes = [kind for kind in _LINE_TYPES for _ in SERIES]
    vertical = p9.scale_y_reverse if downwards else p9.scale_y_continuous
    return (
        p9.ggplot(frame, p9.aes(x, y, color=series))
        + (line(p9.aes(linetype=series), size=0.9) if first < last else p9.geom_point())
        + p9.geom_segment(p9.aes(xend="_x", yend="_y"), ends, size=0.3)
        + direct_labels(ends, "_x", "_y", "_text", colour=series)
        + p9.scale_color_manual(dict(zip(names, cycle(SERIES))))
        + p9.scale_linetype_manual(dict(zip(names, cycle(dashes))))
        + p9.scale_x_continuous(
            breaks=breaks(first, last, frame[x].dtype.is_integer()), labels=tick_labels(number[0])
        )
        + vertical(labels=tick_labels(number[1]))
        + p9.labs(x=axes[0], y=axes[1])
        + theme_quiz(_LINES_INCHES, grid="")
        + p9.theme(axis_line=p9.element_line(color=MUTED, size=0.5))
    )


def grid(
    frame: pl.DataFrame,
    row: str,
    column: str,
    value: str,
    *,
    number: str,
    shade: p9.scale_fill_gradient | p9.scale_fill_gradient2,
    columns: Sequence[str],
) -> p9.ggplot:
    """A shaded cell for each row of the frame, with its value written in it."""
    rows = frame[row].unique(maintain_order=True).to_list()[::-1]
    cells = frame.drop_nulls(value)
    cells = cells.with_columns(_text=_formatted(cells[value], number))
    headings = [name if len(name) < 24 else f"{name[:22]}…" for name in columns]
    slant = p9.element_text(rotation=45, ha="right")
    return (
        p9.ggplot(frame, p9.aes(column, row))
        + p9.geom_tile(p9.aes(fill=value), cells, color="white", size=1)
        + p9.geom_text(p9.aes(label="_text"), cells, size=LABEL_SIZE - 0.5, color=INK)
        + shade
        + p9.scale_x_discrete(limits=list(columns), labels=headings)
        + p9.scale_y_discrete(limits=rows, labels=[wrapped(name, 14) for name in rows])
        + p9.labs(x="", y="")
        + theme_quiz(0.5 + 0.05 * max(map(len, headings)) + 0.38 * len(rows), grid="")
        + p9.theme(axis_text_x=slant)
    )


def direct_labels(
    frame: pl.DataFrame, x: str, y: str, text: str, colour: str | None = None
) -> p9.geom_text:
    """Text just to the right of points. Drawing widens the axis until it fits."""
    spaced = frame.with_columns(pl.col(text).str.replace_all("(?m)^", "\u00a0"))
    mapping = p9.aes(x, y, label=text, **({"color": colour} if colour else {}))
    ink: dict[str, Any] = {} if colour else {"color": INK}
    return p9.geom_text(mapping, spaced, inherit_aes=False, ha="left", size=LABEL_SIZE, **ink)


def wrapped(name: object, characters: int = _LABEL_CHARACTERS) -> str:
    """A name on up to two lines, broken before a team in brackets where that fits."""
    written = str(name)
    first, bracket, rest = written.rpartition(" (")
    if bracket and len(written) > characters and max(len(first), len(rest)) < characters + 4:
        return f"{first}\n({rest}"
    return fill(written, characters, max_lines=2, placeholder="…", break_on_hyphens=False)


def breaks(low: float, high: float, whole: bool = False) -> list[float]:
    """Few enough ticks for a phone."""
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10], integer=whole).tick_values(low, high)
    inside = [float(tick) for tick in ticks if low - 1e-9 <= tick <= high + 1e-9]
    return [tick for tick in inside if not whole or tick.is_integer()]


def tick_labels(number: str) -> Callable[[Sequence[Any]], list[str]]:
    """Write ticks in a format such as `.0%`, or `chance`, which never rounds to certainty."""
    if number == "chance":
        return lambda chances: list(map(percent, chances))
    number = "g" if number == "d" else number
    return lambda ticks: [format(tick + 0.0, number).replace("-", "−") for tick in ticks]


def _formatted(values: pl.Series, number: str) -> pl.Series:
    return pl.Series(tick_labels(number)(values.to_list()), dtype=pl.String)


def _row_chart(
    frame: pl.DataFrame, label: str, group: str | None, colour: pl.Expr, axis: str
) -> tuple[p9.ggplot, pl.DataFrame]:
    """An empty chart with a named line for each row, and the frame with `_y` and `_colour`."""
    headings = (pl.col(group).rle_id() + 1) * 1.4 if group else pl.lit(0)
    rows = frame.with_columns(_y=-(pl.int_range(pl.len()) + headings), _colour=colour)
    labels = [wrapped(name) for name in frame[label]]
    depth = 1 - min(rows["_y"], default=0)
    row_inches = _ROW_INCHES * (1.25 if any("\n" in name for name in labels) else 1)
    plot = (
        p9.ggplot(frame)
        + p9.scale_y_continuous(
            breaks=rows["_y"].to_list(), labels=labels, limits=(0.4 - depth, 0.6), expand=(0, 0)
        )
        + p9.labs(x=axis, y="")
        + theme_quiz(0.55 + row_inches * depth)
    )
    return plot, rows


def _spread(positions: np.ndarray, gap: float) -> np.ndarray:
    """The nearest positions that keep their order and are at least `gap` apart."""
    from scipy.optimize import isotonic_regression

    order = np.argsort(positions, kind="stable")
    offsets = gap * np.arange(len(positions))
    spread = np.empty(len(positions))
    spread[order] = isotonic_regression(positions[order] - offsets).x + offsets
    return spread
