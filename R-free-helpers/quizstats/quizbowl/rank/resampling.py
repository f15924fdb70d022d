"""Intervals for BPA, from resampling each competitor's games."""

import numpy as np
import polars as pl

from quizstats.quizbowl.rank.ledger import Ledger

RESAMPLES = 2000
SEED = 1
_ROWS_AT_ONCE = 2000


def bpa_intervals(book: Ledger, keys: list[str]) -> pl.DataFrame:
    """Percentile intervals, `lower_95` and `upper_95`, for those with two games or more."""
    games = (
        book.totals([*keys, "game"])
        .filter(pl.col("tossups_heard") > 0)
        .with_columns(pl.col("area").round(9))
        # In order of size, so that the order of the file does not touch the result.
        .sort("area", "tossups_heard")
        .group_by(keys)
        .agg("area", "tossups_heard", games=pl.len())
        .filter(pl.col("games") > 1)
        .collect()
    )
    empty = games.select(*keys, lower_95=0.0, upper_95=0.0).clear()
    parts = [empty]
    for (count,), alike in games.group_by("games"):
        rng = np.random.default_rng([SEED, count])
        weights = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES).T.astype(float)
        for rows in alike.iter_slices(_ROWS_AT_ONCE):
            area, heard = (
                rows[c].list.to_array(count).to_numpy() for c in ("area", "tossups_heard")
            )
            resampled = np.sort(100 * (area @ weights) / (heard @ weights), axis=1)
            tail = RESAMPLES // 40
            ends = {"lower_95": resampled[:, tail], "upper_95": resampled[:, -1 - tail]}
            parts.append(rows.select(*keys, **ends))
    return pl.concat(parts)
