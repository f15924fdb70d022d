"""The path to victory, which the chapter shows and the command saves."""

import plotnine as p9
import polars as pl

from quizstats.core.files import PathLike
from quizstats.exhibits import charts, images
from quizstats.pubquiz.data import Quiz
from quizstats.pubquiz.rank import path_to_victory

PATH_NOTE = "The leaders' mean rank after each round. A missed round leaves it as it was."


def path(frame: pl.DataFrame) -> p9.ggplot:
    """The result of `path_to_victory`."""
    axes = ("After round", "Mean rank so far")
    return charts.lines(
        frame, "round_number", "running_mean_rank", "player", axes=axes, downwards=True
    )


def save_path(quiz: Quiz, target: PathLike, min_rounds: int | None = None) -> None:
    """Write the path to victory as SVG or PNG."""
    caption = images.Caption("The path to victory", PATH_NOTE, quiz.edition.source_line)
    images.save(path(path_to_victory(quiz, min_rounds)), caption, target)
