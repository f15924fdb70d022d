"""Telling a total or a place from a round by its numbers, whatever its header says."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quizstats.pubquiz.quiz import Array
from quizstats.pubquiz.scoring import ranks

_ROWS_PER_SLIP = 4


def is_sum(column: Array, sums: Array, *, lenient: bool = False) -> bool:
    """Whether a column is these sums, but for a slip in every four rows (in half, if lenient)."""
    telling = (np.nan_to_num(column) != 0) | (sums != 0)
    rows = int(telling.sum())
    matches = int((np.abs(column - sums) < 1e-6)[telling].sum())
    slips = rows // (2 if lenient else _ROWS_PER_SLIP)
    return matches >= max(rows - slips, 1 if lenient else 2)


def totals(scores: Array, columns: Sequence[int], lenient: NDArray[np.bool_]) -> list[int]:
    """The columns that add up two or more others: those before, since the last total, or all."""
    values = np.nan_to_num(scores)
    found: list[int] = []
    before, since = np.zeros((2, len(values)))
    count_before = count_since = 0
    for column in columns:
        runs = [(before, count_before), (since, count_since)]
        if any(n > 1 and is_sum(scores[:, column], s, lenient=lenient[column]) for s, n in runs):
            found.append(column)
            since, count_since = np.zeros(len(values)), 0
        else:
            before, since = before + values[:, column], since + values[:, column]
            count_before, count_since = count_before + 1, count_since + 1
    rest = [column for column in columns if column not in found]
    leading = (c for c in rest if is_sum(scores[:, c], before - values[:, c], lenient=lenient[c]))
    return found + (list(leading)[:1] if len(rest) > 2 else [])


def is_ranking(column: Array) -> bool:
    """Whether a column could be places: 1, 2, 2, 4 or 1, 2, 2, 3, in any order."""
    places = column[~np.isnan(column)]
    distinct = np.unique(places)
    if len(distinct) < 2 or 2 * len(distinct) < len(places) or distinct[0] != 1:
        return False
    is_dense = np.array_equal(distinct, np.arange(1, len(distinct) + 1))
    return is_dense or np.array_equal(places, ranks(-places[:, None])[:, 0])


def follows(places: Array, sums: Array) -> bool:
    """Whether nobody has a worse place than someone with a lower sum."""
    given = ~np.isnan(places)
    order = np.lexsort((-sums[given], places[given]))
    return bool((np.diff(sums[given][order]) <= 1e-6).all())
