"""Finding the first and last rows that are the other rows' sum, best or mean."""

from collections.abc import Collection
from itertools import product
from typing import NamedTuple

import numpy as np

from quizstats.pubquiz.data import Array
from quizstats.pubquiz.read import evidence
from quizstats.pubquiz.read.evidence import DOUBT, equal

SUM, BEST, MEAN = "a total", "the best scores", "an average"

_COLUMNS_SEARCHED = 24
_MOST_ABOVE, _MOST_BELOW = 2, 3
_MOST_BITS_FOR_A_TIE = 2.4  # a strong player ties for the best score quite often


class Summary(NamedTuple):
    bits: float
    kind: str


def find(scores: Array, rows: list[int], named: Collection[int] = ()) -> dict[int, Summary]:
    """The edge rows that match a summary. `named` rows are headed like one, wherever they are."""
    scores = scores[:, evidence.sample(scores.shape[1], _COLUMNS_SEARCHED)]
    found: dict[int, Summary] = {}
    for top, bottom in product(range(_MOST_ABOVE + 1), range(_MOST_BELOW + 1)):
        end = max(top, len(rows) - bottom)
        middle, edges = rows[top:end], rows[:top] + rows[end:]
        for core in {tuple(middle), tuple(row for row in middle if row not in named)}:
            if len(core) < 2:
                continue
            others = scores[list(core)]
            matches = {row: match(scores[row], others) for row in edges}
            # Leaving real players out of the comparison would invite coincidences.
            if all(
                matches[row].bits >= DOUBT or row in named or is_limit(scores[row], others)
                for row in edges
            ):
                found |= {row: max(new, found.get(row, new)) for row, new in matches.items()}
    return {row: summary for row, summary in found.items() if summary.bits > 0}


def match(line: Array, others: Array) -> Summary:
    """The summary of `others` that a line matches best."""
    shared = ~np.isnan(line) & ~np.isnan(others).all(axis=0)
    if 2 * shared.sum() < len(line) or not shared.any():
        return Summary(-np.inf, SUM)
    line, others = line[shared], others[:, shared]
    best = np.nanmax(others, axis=0)
    sums = np.nansum(others, axis=0)[:, None]
    return max(
        Summary(float(evidence.of_sums(line, sums, np.median(best))[0]), SUM),
        Summary(_of_best(line, others), BEST),
        Summary(_of_mean(line, others), MEAN),
    )


def tops(line: Array, others: Array) -> bool:
    """Whether nobody beats a line in any round."""
    return not (others > line).any()


def is_round(line: Array, others: Array) -> bool:
    """Whether a line looks like maximum points: all alike, or multiples of five unlike the rest."""
    given = line[~np.isnan(line)]
    if len(given) < 2 or given.min() <= 0:
        return False
    in_fives = not (given % 5).any() and (others % 5 > 0).any()
    return bool(in_fives or (len(given) > 2 and given.min() == given.max()))


def is_limit(line: Array, others: Array) -> bool:
    """Whether a line could be the maximum points, by its numbers alone."""
    # A short line with a gap is a player who set a round.
    is_complete = len(line) > 4 or not np.isnan(line).any()
    is_ahead = tops(line, others) and bool((others < line).any())
    return is_complete and is_ahead and is_round(line, others)


def _of_best(line: Array, others: Array) -> float:
    if not equal(line, np.nanmax(others, axis=0)).all():
        return -np.inf
    tied = equal(others, line).mean(axis=0)
    bits = float(np.minimum(-np.log2(tied), _MOST_BITS_FOR_A_TIE).sum())
    # Such a row would win the quiz, so a modest coincidence is still worth a question.
    return max(bits, DOUBT) if min(others.shape) > 2 and bits > 2 else bits


def _of_mean(line: Array, others: Array) -> float:
    decimals = next((d for d in range(2) if equal(line, line.round(d)).all()), 2)
    if (np.abs(line - np.nanmean(others, axis=0)) > 0.5 / 10**decimals + 1e-6).any():
        return -np.inf
    if decimals:
        return len(line) * (5.0 if len(others) > 2 else 3.0)
    # Middling players often score the rounded mean, the more so where scores are close.
    return min(float((~equal(others, line)).mean(axis=0).sum()) * 1.5, DOUBT)
