"""The power rankings as they stood after each season, from the back-test's own fits."""

from pathlib import Path

import polars as pl

from quizstats.core import cache, stan
from quizstats.core.project import PACKAGE
from quizstats.umactually.data import League
from quizstats.umactually.evaluate import MAX_SEASONS
from quizstats.umactually.model import quick_fit
from quizstats.umactually.model.rankings import power_rankings


def past_ranks(league: League) -> dict[int, dict[str, int]]:
    """For each recent season but the newest, the ranks of those who had played by its end."""
    code = [cache.path_digest(path) for path in (stan.program("skill"), PACKAGE / "umactually")]

    def ranks(past: League) -> dict[str, int]:
        def build(folder: Path) -> None:
            fit = quick_fit(past, reuse_full=past.seasons == league.seasons[:-1])
            table = power_rankings(fit, past).drop_nulls("rank")
            table["player", "rank"].write_parquet(folder / "ranks")

        # Kept, since a fit that is reused in one season would be sampled again in the next.
        games = repr([(game.host, game.sides, game.winners, game.shiny) for game in past.games])
        folder = cache.entry("ranks", cache.digest(*code, games), build)
        return dict(pl.read_parquet(folder / "ranks", glob=False).rows())

    pasts = map(league.before, league.seasons[1:][-MAX_SEASONS - 1 :])
    return {
        past.seasons[-1]: ranks(past) for past in pasts if any(game.winners for game in past.games)
    }
