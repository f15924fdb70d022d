"""A forecast as a chart that stands alone."""

import polars as pl

from quizstats.core.files import PathLike
from quizstats.core.wording import counted, listed
from quizstats.exhibits import charts, images
from quizstats.umactually.data import League


def save_matchup(
    forecast: pl.DataFrame,
    league: League,
    target: PathLike,
    *,
    questions: int = 13,
    host: str | None = None,
) -> None:
    """Write the chances from `matchup` as SVG or PNG. The options are those that it was given."""
    sides = forecast.sort("win_probability", descending=True, maintain_order=True)
    plot = charts.bars(
        sides, "player", "win_probability", axis="Chance of winning", number="chance"
    )
    title = "Who would win at Um, Actually?" if league.is_official else "Who would win?"
    games = sum(bool(game.winners) for game in league.games)
    scores = listed(f"{score:.1f}" for score in sides["expected_score"])
    note = (
        f"A forecast of a game of {counted(questions, 'question')}"
        f"{f' under {host}' if host else ''}, from {counted(games, 'past game')}. "
        f"A tie is split evenly. The expected scores are {scores}, from the top."
    )
    images.save(plot, images.Caption(title, note, league.edition.source_line), target)
