"""Finding the columns that add up others, and which others they add up."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from quizstats.pubquiz.data import Array
from quizstats.pubquiz.read import evidence
from quizstats.pubquiz.read.evidence import DOUBT, HEADER, SURE, equal

_ROWS_SEARCHED = 40
_SUBSETS_SEARCHED = 2_000
_NARROW = 40  # in a wider sheet, a total is named, near an edge, or a plain running sum
_NEAR_EDGE = 5
_MID_SHEET = 3.0  # the bits that a total loses by standing among the rounds


@dataclass(frozen=True)
class Total:
    """A column that may add up `parts`. It skips `suspects`, which looked like rounds."""

    column: int
    parts: tuple[int, ...]
    bits: float
    suspects: tuple[int, ...] = ()

    @property
    def is_sure(self) -> bool:
        return self.bits >= SURE


def find(
    scores: Array,
    columns: list[int],
    *,
    named: Collection[int] = (),
    never: Collection[int] = (),
    extras: Collection[int] = (),
) -> list[Total]:
    """The sure and the doubtful totals among some columns, from left to right.

    `named` are headed like totals, and `never` are not totals. No total is expected to include
    the `extras`.
    """
    columns = [column for column in columns if np.nan_to_num(scores[:, column]).any()]
    few = scores[evidence.sample(len(scores), _ROWS_SEARCHED)]
    search = _Search(few, columns, set(named), set(extras))
    for place, column in enumerate(columns):
        if column not in never:
            search.test(place)
        search.step_over(column)
    found = [_without_rare_columns(scores, total) for total in search.found.values()]
    # A sum that a later total counts beside its own parts was a coincidence.
    sure = [set(total.parts) for total in found if total.is_sure]
    return [t for t in found if not any({t.column, *t.parts} <= parts for parts in sure)]


class _Search:
    def __init__(
        self, scores: Array, columns: list[int], named: set[int], extras: set[int]
    ) -> None:
        self.scores, self.values = scores, np.nan_to_num(scores)
        self.columns, self.named, self.extras = columns, named, extras
        self.plain = [column for column in columns if column not in extras] or columns
        self.found: dict[int, Total] = {}
        self.before: list[int] = []  # without sure totals
        self.since: list[int] = []  # since the last of those
        self.running = np.zeros((len(scores), 2))  # the sums of both, without extras

    def step_over(self, column: int) -> None:
        if column in self.found and self.found[column].is_sure:
            self.since, self.running[:, 1] = [], 0
        else:
            self.before.append(column)
            self.since.append(column)
            self.running += self.values[:, [column]] * (column not in self.extras)

    def test(self, place: int) -> None:
        column = self.columns[place]
        if self._starts_running(place):
            self.found[column] = Total(column, (self.columns[place - 1],), SURE)
        elif self._is_worth_searching(place):
            pools = (pool for pool in self._pools(place) if pool)
            readings = [self._best_subset(column, list(pool)) for pool in dict.fromkeys(pools)]
            best = max(readings, key=lambda total: total.bits, default=None)
            if best and best.bits >= DOUBT:
                self.found[column] = best

    def _starts_running(self, place: int) -> bool:
        """The first running total only repeats the first round, so the second vouches for it."""
        if not (place and place + 2 < len(self.columns) and len(self.values) > 1):
            return False
        first, so_far, second, both = self.values[:, self.columns[place - 1 : place + 3]].T
        return bool(equal(first, so_far).all() and equal(first + second, both).all())

    def _is_worth_searching(self, place: int) -> bool:
        column, width = self.columns[place], len(self.columns)
        if width <= _NARROW or min(place, width - 1 - place) < _NEAR_EDGE or column in self.named:
            return True
        return bool(equal(self.running, self.values[:, [column]]).mean(axis=0).max() > 0.7)

    def _pools(self, place: int) -> Iterator[tuple[int, ...]]:
        after = self.columns[place + 1 :]
        for pool in (self.before, self.since, self.before + after, after, self.columns[:place]):
            yield tuple(pool)
            if len(pool) > _NEAR_EDGE:  # Too many to try every subset.
                yield tuple(column for column in pool if column not in self.extras)

    def _best_subset(self, column: int, pool: list[int]) -> Total:
        line, is_named = self.scores[:, column], column in self.named
        skipped = _subsets(len(pool), fewest_left=1 if is_named else 2)
        if not len(skipped):
            return Total(column, (), -np.inf)
        padded = np.column_stack([self.values[:, pool], np.zeros(len(line))])
        sums = padded.sum(axis=1, keepdims=True) - padded[:, skipped].sum(axis=2)
        is_suspect = np.array([*(other not in self.extras for other in pool), False])
        suspects = is_suspect[skipped].sum(axis=1)
        largest = np.median(padded[:, :-1].max(axis=0))
        bits = evidence.of_sums(line, sums, largest) - suspects * (1 + np.log2(len(pool)))
        if is_named:
            lenient = evidence.of_sums(line, sums, largest, lenient=True)
            bits = np.where(suspects, bits + HEADER / 2, lenient + HEADER)
        elif self.plain[0] < column < self.plain[-1] and len(self.since) == len(self.before):
            bits -= _MID_SHEET
        # Where it makes no difference, a column that is skipped for free stays in.
        choice = int(np.argmax(bits))
        left_out = {pool[index] for index in skipped[choice] if index < len(pool)}
        parts = tuple(other for other in pool if other not in left_out)
        return Total(column, parts, bits[choice], tuple(sorted(left_out - self.extras)))


@cache
def _subsets(size: int, fewest_left: int) -> NDArray[np.int64]:
    """The smallest sets of indices to skip, a row each, padded with `size`.

    An index twice stands for a column that is subtracted, such as penalties.
    """
    most = min(1, size - fewest_left)
    while most < size - fewest_left and comb(size, most + 1) <= _SUBSETS_SEARCHED // 2:
        most += 1
    sets = [some for count in range(most + 1) for some in combinations(range(size), count)]
    sets += [(index, index) for index in range(size) if size > 2]
    width = max(most, 2)
    padded = [(*some, *[size] * (width - len(some))) for some in sets]
    return np.array(padded, dtype=np.int64).reshape(len(sets), width)


def _without_rare_columns(scores: Array, total: Total) -> Total:
    """A column with few entries can pass for a few slips, or be missed by the rows searched."""
    parts = list(total.parts)
    while len(parts) > 2:
        values = np.nan_to_num(scores[:, parts])
        excess = values.sum(axis=1) - scores[:, total.column]
        agreed, without = equal(excess, 0), equal(values, excess[:, None])
        mended = np.where((without | ~agreed[:, None]).all(axis=0), without.sum(axis=0), 0)
        if not len(agreed) <= 2 * agreed.sum() < 2 * mended.max():
            break
        del parts[int(mended.argmax())]
    return replace(total, parts=tuple(parts))
