"""Rank-normalised split R-hat and bulk ESS (Vehtari and others, 2021), tested against ArviZ.

ArviZ and CmdStan's `stansummary` give the same numbers, but each takes longer than a fit does.
"""

from functools import cache
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Chains = NDArray[np.floating[Any]]


def rhat_and_ess(chains: Chains) -> tuple[float, float]:
    """Of one quantity, as chains by draws. Both are NaN if nothing can be told from the draws."""
    half = chains.shape[1] // 2
    if half < 3 or not 0 < np.ptp(chains) < np.inf:
        return np.nan, np.nan
    halves = np.vstack([chains[:, :half], chains[:, -half:]], dtype=float)
    bulk = _normal_scores(halves)
    tails = _normal_scores(abs(halves - np.median(halves)))
    with np.errstate(divide="ignore", invalid="ignore"):  # Chains that never move have no spread.
        return max(_rhat(bulk), _rhat(tails)), _ess(bulk)


def _normal_scores(values: Chains) -> Chains:
    """Each value's rank, with ties averaged, as a quantile of the normal distribution."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    twice_rank = 2 * counts.cumsum() - counts + 1
    return _quantiles(values.size)[twice_rank - 2][places]


@cache
def _quantiles(size: int) -> Chains:
    """Blom's scores for the ranks 1, 1.5, ... `size`."""
    shares = (np.arange(2, 2 * size + 1) / 2 - 3 / 8) / (size + 1 / 4)
    return np.fromiter(map(NormalDist().inv_cdf, shares), float)


def _variances(chains: Chains) -> tuple[np.floating[Any], np.floating[Any]]:
    """The variance within chains, and the estimate that also counts their disagreement."""
    within = chains.var(axis=1).mean()
    draws = chains.shape[1]
    return within * draws / (draws - 1), within + chains.mean(axis=1).var(ddof=1)


def _rhat(chains: Chains) -> float:
    within, pooled = _variances(chains)
    return float(np.sqrt(pooled / within))


def _ess(chains: Chains) -> float:
    draws = chains.shape[1]
    spectra = np.fft.rfft(chains - chains.mean(axis=1, keepdims=True), 2 * draws)
    covariance = np.fft.irfft((abs(spectra) ** 2).mean(axis=0))[:draws] / draws
    within, pooled = _variances(chains)
    correlation = np.append(1, 1 - (within - covariance[1:]) / pooled)
    # Geyer's rule: add up lags in pairs, never rising, until a pair is not positive.
    pairs = correlation[:-2:2] + correlation[1:-1:2]
    end = np.append(pairs[:-1] <= 0, True).argmax()
    next_lag = correlation[2 * end] if pairs[end] >= 0 else max(correlation[2 * end], 0)
    time = 2 * np.minimum.accumulate(pairs[:end]).sum() - 1 + next_lag
    return float(chains.size / max(time, 1 / np.log10(chains.size)))
