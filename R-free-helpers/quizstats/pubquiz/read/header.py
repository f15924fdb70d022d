"""Finding a sheet's header, below any titles."""

import numpy as np

from quizstats.core.errors import InputError
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.sheet import Kind, Sheet


def split(sheet: Sheet) -> tuple[Sheet, Sheet]:
    """The header and the body. Titles are dropped, and numbers above the header join the body."""
    kinds = sheet.kinds
    filled, numbers = (kinds != Kind.EMPTY).sum(axis=1), (kinds == Kind.NUMBER).sum(axis=1)
    has_scores = numbers.any() or (kinds >= Kind.MISTYPED).any()
    if not has_scores or filled.max() < 2 or len(filled) < 2:
        raise InputError(f"{sheet.name} has no scores under a header.")
    spans = (2 * filled > filled.max()) | (filled + 1 == filled.max()) & (kinds[:, 0] == Kind.EMPTY)
    first = top = int(np.argmax(spans))
    while top + 2 < len(filled) and _is_worded(below := sheet[top + 1]):
        is_better = _is_labelled(below) or not _may_be_header(sheet[top])
        if not (filled[top + 1] > filled[top] or (numbers[top] > 1 and is_better)):
            break
        top += 1
    if not _may_be_header(sheet[top]) or top + 1 == len(filled):
        raise sheet.error(
            (top, 0), "the header is missing. Add a row above the scores that names each column."
        )
    above = [row for row in range(first, top) if numbers[row] > 1]
    return sheet[top], sheet[[*above, *range(top + 1, len(filled))]]


def _is_labelled(row: Sheet) -> bool:
    return any(name in words.PLAYER or name in words.ROUND for name in row.text)


def _is_worded(row: Sheet) -> bool:
    kinds = row.kinds
    is_scored = np.isin(kinds, [Kind.NUMBER, Kind.MISSED, Kind.BROKEN]).any()
    return bool((kinds >= Kind.WORD).sum() > 1 and not is_scored)


def _may_be_header(row: Sheet) -> bool:
    """Mostly words, or rounds that are numbered from 1."""
    numbers = row.numbers[row.kinds == Kind.NUMBER]
    counts_up = np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    return bool(counts_up or _is_labelled(row) or (row.kinds >= Kind.WORD).sum() > len(numbers))
