"""The five scoring systems, on arrays of players by rounds, or any stack of such arrays.

Higher points are better, and NaN is a missed round. After Andrew Lawrence's PubQuizScoreR.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from quizstats.pubquiz.data import Array

type SystemName = Literal["rank", "total", "imputed", "percentage", "z-score"]

_NOISE = 1e-12


def ranks(points: Array) -> Array:
    """Each round's ranks. Ties share the best: 1, 2, 2, 4."""
    order = np.argsort(-points, axis=-2)
    ordered = np.take_along_axis(points, order, axis=-2)
    position = np.arange(1.0, points.shape[-2] + 1)[:, None]
    is_new = np.diff(ordered, axis=-2, prepend=np.nan) != 0
    ranked = np.empty(points.shape)
    np.put_along_axis(ranked, order, np.maximum.accumulate(is_new * position, axis=-2), axis=-2)
    return np.where(np.isnan(points), np.nan, ranked)


def z_scores(points: Array) -> Array:
    """Standard deviations above each round's mean; 0 in a round where everyone ties."""
    # From the best score first, so that equal scores give exactly 0.
    behind = points - np.fmax.reduce(points, axis=-2, keepdims=True)
    deviation = behind - _mean(behind, axis=-2)[..., None, :]
    count = (~np.isnan(points)).sum(axis=-2, keepdims=True)
    spread = np.sqrt(np.nansum(deviation**2, axis=-2, keepdims=True) / np.maximum(count - 1, 1))
    return np.asarray(deviation / np.where(spread > 0, spread, 1))


def mean_rank(points: Array, maximum: Array) -> Array:
    return _mean(ranks(points))


def simple_total(points: Array, maximum: Array) -> Array:
    return np.asarray(np.nansum(points, axis=-1))


def imputed_total(points: Array, maximum: Array) -> Array:
    """A missed round is worth the player's average."""
    return np.asarray(_mean(points) * points.shape[-1])


def mean_percentage(points: Array, maximum: Array) -> Array:
    """Of each round's maximum, or of its best score where that is NaN."""
    best = np.fmax.reduce(points, axis=-2, keepdims=True)
    limit = np.abs(np.where(np.isnan(maximum[..., None, :]), best, maximum[..., None, :]))
    return 100 * _mean(points / np.where(limit > 0, limit, 1))


def mean_z_score(points: Array, maximum: Array) -> Array:
    return _mean(z_scores(points))


@dataclass(frozen=True)
class System:
    column: str
    score: Callable[[Array, Array], Array]
    lowest_wins: bool = False
    adds_points: bool = False  # so a round that the lowest score wins can have no part in it

    def places(self, points: Array, maximum: Array, min_rounds: int) -> Array:
        """Final places, shared in a tie. NaN for anyone with fewer than `min_rounds` rounds."""
        played = (~np.isnan(points)).sum(axis=-1)
        return self.places_by(np.where(played >= min_rounds, self.score(points, maximum), np.nan))

    def places_by(self, score: Array) -> Array:
        """The places that this system's scores earn."""
        if self.lowest_wins:
            # Equal fractions of whole numbers are equal floats, so this comparison is exact.
            merit = -score
        else:
            # 0.1 + 0.2 must tie with 0.3.
            scale = np.fmax(np.fmax.reduce(np.abs(score), axis=-1, keepdims=True), 1)
            merit = np.round(score / 10 ** np.ceil(np.log10(scale)) / _NOISE)
        return ranks(merit[..., None])[..., 0]


SYSTEMS: dict[SystemName, System] = {
    "rank": System("mean_rank", mean_rank, lowest_wins=True),
    "total": System("total", simple_total, adds_points=True),
    "imputed": System("imputed_total", imputed_total, adds_points=True),
    "percentage": System("percentage", mean_percentage, adds_points=True),
    "z-score": System("z_score", mean_z_score),
}


def half_of(rounds: int) -> int:
    """The fewest rounds that earn a place, by default."""
    return (rounds + 1) // 2


def _mean(values: Array, axis: int = -1) -> Array:
    count = (~np.isnan(values)).sum(axis=axis)
    return np.asarray(np.nansum(values, axis=axis) / np.where(count > 0, count, np.nan))
