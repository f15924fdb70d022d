"""How much a match between numbers proves. Small sheets add up by chance.

Evidence is in bits: 10 bits is a match that chance would give about once in 1,000 tries.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from quizstats.pubquiz.data import Array
from quizstats.pubquiz.rank.systems import ranks

SURE = 14.0  # enough to set a line aside, whatever it is called
DOUBT = 7.0  # enough to ask
HEADER = 10.0  # what a fitting header adds
CELLS_PER_SLIP = 4

_OUTSIZED = 4.0  # what a sum adds by being larger than any single score
_MOST_PER_CELL = 6.0


def equal(left: Any, right: Any) -> NDArray[np.bool_]:
    return np.asarray(np.abs(left - right) < 1e-6)


def of_sums(line: Array, sums: Array, largest_part: float, *, lenient: bool = False) -> Array:
    """The evidence that a line is each of the `sums`, which are cells by candidates.

    One cell in four may be a slip, or one in two if `lenient`. Zeros and blanks prove nothing.
    """
    given = ~np.isnan(line)
    line, sums = line[given], sums[given]
    if not line.any():
        return np.full(sums.shape[1], -np.inf)
    agrees = equal(sums, line[:, None])
    matches, slips = agrees[line != 0].sum(axis=0), (~agrees).sum(axis=0)
    per_match = min(np.log2(1 + np.abs(line).max()), _MOST_PER_CELL)
    per_slip = 1 + np.log2(len(line) / np.maximum(slips, 1))
    bits = matches * per_match - slips * per_slip + _OUTSIZED * (np.median(line) > largest_part)
    allowed = len(line) // 2 if lenient else (len(line) + 1) // CELLS_PER_SLIP
    return np.asarray(np.where((slips <= allowed) & (matches > 0), bits, -np.inf))


def sample(size: int, most: int) -> NDArray[np.int64]:
    """Evenly spaced indices: more cells than this would prove no more."""
    return np.unique(np.linspace(0, size - 1, min(size, most)).astype(np.int64))


def is_ranking(line: Array) -> bool:
    """Whether a line could be places: 1, 2, 2, 4 or 1, 2, 2, 3, in any order."""
    places = line[~np.isnan(line)]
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


def are_labels(line: Array) -> bool:
    """Whether a line holds whole numbers, no two alike."""
    given = line[~np.isnan(line)]
    return bool(len(np.unique(given)) == len(given) and not (given % 1).any())
