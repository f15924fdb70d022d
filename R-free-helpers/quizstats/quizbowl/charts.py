"""Charts of quizbowl results. Each takes a frame from this package and returns a ggplot."""

from collections.abc import Sequence

import plotnine as p9
import polars as pl

from quizstats.core.files import PathLike
from quizstats.exhibits import charts, images
from quizstats.exhibits.theme import BLUE
from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.rank.curves import buzz_curves


def curves(frame: pl.DataFrame) -> p9.ggplot:
    """The result of `buzz_curves`. A single curve has its area shaded."""
    axes = ("Share of the question read", "Share of tossups answered")
    plot = charts.lines(
        frame, "read", "answered", "name", axes=axes, number=(".0%", ".0%"), steps=True
    )
    if frame["name"].n_unique() > 1:
        return plot
    steps = frame.with_columns(until=pl.col("read").shift(-1)).drop_nulls()
    outline = steps.select(pl.concat_list("read", "until"), "answered").explode("read")
    area = p9.aes("read", ymax="answered")
    return plot + p9.geom_ribbon(area, outline, ymin=0, fill=BLUE, alpha=0.2, inherit_aes=False)


def save_curves(tournament: Tournament, names: Sequence[str], path: PathLike) -> None:
    """Write the curves of some players or teams as SVG or PNG."""
    caption = images.Caption(
        "How early the tossups were answered",
        "The area under each curve is its BPA.",
        tournament.edition.source_line,
    )
    images.save(curves(buzz_curves(tournament, names)), caption, path)
