"""Does BPA see skill that points per game misses? Both are scored on the same tossups."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.rank import ledger

FEWEST_GAMES = 6
RESAMPLES = 1000
SEED = 1
_SUMS = ("area", "points", "tossups_heard")
_COLUMNS = ["test", "count", "bpa", "points", "difference", "error"]


def tests(tournament: Tournament, wins: pl.DataFrame) -> pl.DataFrame:
    """Each measure's result on each test, their difference and its standard error.

    `reliability`, `predicts_points` and `predicts_bpa` are correlations between players' odd and
    even games. `picks_winner` is scored on `wins`: `game`, its winning `team` and `team_loser`.
    """
    halves = _halves(tournament)
    bpa_a, points_a, bpa_b, points_b = range(4)

    def compared(
        name: str, ours: list[tuple[int, int]], theirs: list[tuple[int, int]]
    ) -> tuple[object, ...]:
        pair = [np.mean([matrices[:, i, j] for i, j in cells], axis=0) for cells in (ours, theirs)]
        gap = pair[0] - pair[1]
        return name, len(halves), pair[0][0], pair[1][0], gap[0], gap[1:].std(ddof=1)

    matrices = _correlations(halves)
    across = [(bpa_a, points_b), (bpa_b, points_a)]
    rows = [
        compared("reliability", [(bpa_a, bpa_b)], [(points_a, points_b)]),
        compared("predicts_points", across, [(points_a, points_b)]),
        compared("predicts_bpa", [(bpa_a, bpa_b)], across),
        _winners(tournament, wins),
    ]
    return pl.DataFrame(rows, _COLUMNS, orient="row")


def hidden_skill(tournament: Tournament) -> tuple[float, float]:
    """The correlation between halves of the BPA that points do not explain, and its error."""
    halves = _halves(tournament)

    def residual(sample: NDArray[np.float64], column: int) -> NDArray[np.float64]:
        # A curve, since BPA rises faster than points do, and that alone is no hidden skill.
        points = sample[:, column + 1]
        return np.asarray(
            sample[:, column] - np.polynomial.Polynomial.fit(points, sample[:, column], 2)(points)
        )

    agreement = [np.corrcoef(residual(s, 0), residual(s, 2))[0, 1] for s in _samples(halves)]
    return float(agreement[0]), float(np.std(agreement[1:], ddof=1))


def _by_game(tournament: Tournament, who: list[str]) -> pl.DataFrame:
    book, keys = ledger.exact(tournament), [*who, "game"]
    points = book.buzzes.group_by(keys).agg(points=pl.col("value").sum())
    totals = book.totals(keys).join(points, on=keys, how="left")
    return totals.with_columns(pl.col("points").fill_null(0)).sort(keys).collect()


def _halves(tournament: Tournament) -> NDArray[np.float64]:
    """Players by (BPA, points) in their odd games and (BPA, points) in their even ones."""
    who = ["team", "player"]
    area, points, heard = map(pl.col, _SUMS)
    half = pl.int_range(pl.len()) % 2
    rates = [
        (measure.filter(half == side).sum() / heard.filter(half == side).sum()).alias(
            f"{side}{name}"
        )
        for side in (0, 1)
        for name, measure in (("bpa", area), ("points", points))
    ]
    regulars = _by_game(tournament, who).filter(pl.len().over(who) >= FEWEST_GAMES)
    return regulars.group_by(who, maintain_order=True).agg(rates).drop(who).to_numpy()


def _samples(rows: NDArray[np.float64]) -> list[NDArray[np.float64]]:
    """The rows themselves, then resamples of them."""
    picks = np.random.default_rng(SEED).integers(len(rows), size=(RESAMPLES, len(rows)))
    return [rows, *rows[picks]]


def _correlations(halves: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([np.corrcoef(sample.T) for sample in _samples(halves)])


def _winners(tournament: Tournament, wins: pl.DataFrame) -> tuple[object, ...]:
    """How often the team that is ahead on its other games wins."""
    area, points, heard = (pl.col(c).sum().over("team") - pl.col(c) for c in _SUMS)
    form = _by_game(tournament, ["team"]).filter(heard > 0, pl.len().over("team") > 1)
    form = form.select("game", "team", bpa=area / heard, points=points / heard)
    pairs = (
        wins.select("game", "team", "team_loser")
        .join(form, on=["game", "team"])
        .join(form.rename({"team": "team_loser"}), on=["game", "team_loser"])
    )
    ours, theirs = (
        (np.sign((pairs[c] - pairs[f"{c}_right"]).to_numpy()) + 1) / 2 for c in ("bpa", "points")
    )
    gap = ours - theirs
    error = gap.std(ddof=1) / np.sqrt(len(gap))
    return "picks_winner", len(gap), ours.mean(), theirs.mean(), gap.mean(), error
