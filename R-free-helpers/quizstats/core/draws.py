"""Summaries of draws, which are on the first axis, with a column for each player."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

INTERVALS = {"lower_95": 0.025, "lower_66": 0.17, "upper_66": 0.83, "upper_95": 0.975}


def intervals(draws: NDArray[Any], centre: str) -> dict[str, NDArray[np.float64]]:
    """The median, named `centre`, and the ends of the central 66% and 95% intervals."""
    levels = {centre: 0.5} | INTERVALS
    method = "inverted_cdf" if draws.dtype.kind == "i" else "linear"
    ordered = np.sort(draws, axis=0)  # Three times as fast as leaving it to `quantile`.
    values = np.quantile(ordered, list(levels.values()), axis=0, method=method)  # type: ignore[call-overload]
    return dict(zip(levels, values.astype(float), strict=True))


def win_shares(scores: NDArray[Any]) -> NDArray[np.float64]:
    """1 for the highest score along the last axis, split evenly in a tie, and 0 for the rest."""
    top = scores == scores.max(axis=-1, keepdims=True)
    return np.asarray(top / top.sum(axis=-1, keepdims=True))
