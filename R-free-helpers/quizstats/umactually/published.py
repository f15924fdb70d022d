"""Mark Rieke's "Um, Factually": its figures, its games and its line-ups."""

import polars as pl

from quizstats.core import sources
from quizstats.core.project import published_figures
from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior
from quizstats.umactually.model.forecast import matchup
from quizstats.umactually.read import read_league

SOURCE = "umactually-2024-08-04.json"
RANKS_SOURCE = "um-factually-avg-rank.csv"
FIGURES = published_figures("umactually")
LAST_SEASON: int = FIGURES["last_season"]


def league() -> League:
    """The games that the article used, whatever has been added since."""
    return read_league(sources.locate(SOURCE), seasons=f"1-{LAST_SEASON}")


def matchups(posterior: Posterior) -> pl.DataFrame:
    """Our forecasts of the article's four line-ups."""
    return pl.concat(
        matchup(posterior, list(game["chances"])).with_columns(game=pl.lit(game["name"]))
        for game in FIGURES["matchups"]["games"]
    )
