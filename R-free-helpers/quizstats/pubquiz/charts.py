"""The path to victory, which the chapter shows and the command saves."""

import plotnine as p9
import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.exhibits import charts, images
from quizstats.pubquiz.data import Quiz
from quizstats.pubquiz.rank import path_to_victory, unplaced

PATH_NOTE = "The leaders' mean rank after each round."


def path(frame: pl.DataFrame) -> p9.ggplot:
    """The result of `path_to_victory`."""
    axes = ("After round", "Mean rank so far")
    lines = charts.lines(
        frame, "round_number", "running_mean_rank", "player", axes=axes, downwards=True
    )
    # Someone who played only the last round has no line.
    return lines + p9.geom_point(size=1)


def path_note(quiz: Quiz, frame: pl.DataFrame, min_rounds: int | None = None) -> str:
    """What a chart of this path shows, and whom it leaves out."""
    missed = quiz.to_frame().filter(pl.col("score").is_null())
    is_held = frame.join(missed, on=["player", "round"]).height
    held = "A missed round leaves it as it was." if is_held else ""
    return " ".join(filter(None, [PATH_NOTE, held, unplaced(quiz, min_rounds)]))


def save_path(quiz: Quiz, target: PathLike, min_rounds: int | None = None) -> None:
    """Write the path to victory as SVG or PNG."""
    frame = path_to_victory(quiz, min_rounds)
    if frame.is_empty():
        raise InputError(f"There is no path to victory to draw. {unplaced(quiz, min_rounds)}")
    note = path_note(quiz, frame, min_rounds)
    caption = images.Caption("The path to victory", note, quiz.edition.source_line)
    images.save(path(frame), caption, target)
