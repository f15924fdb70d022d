"""Finding a sheet's header and names, and turning it so that players are in rows."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.core.tables import Limit
from quizstats.pubquiz import vocabulary as words
from quizstats.pubquiz.quiz import Array
from quizstats.pubquiz.scoring import ranks
from quizstats.pubquiz.sheet import Kind, Sheet

type Layout = Literal["rows", "columns", "long"]

LIMIT = Limit(megabytes=50, cells=10_000_000)
DESCRIPTIONS = {"rows": "a player a row", "columns": "a player a column", "long": "a score a row"}


@dataclass(frozen=True)
class Lines:
    """A row for each line that may be a player, and a column for each that may be a round."""

    body: Sheet
    players: list[str]
    rounds: list[str]
    layout: Layout
    rounds_before_names: int = 0
    unused: tuple[str, ...] = ()


def arrange(sheet: Sheet, layout: Layout | None) -> Lines:
    """`layout` says where the players are, when the sheet does not."""
    top, body = _split(sheet)
    header = top.text.tolist()
    long = [
        [column for column, name in enumerate(header) if name in vocabulary]
        for vocabulary in (words.PLAYER, words.ROUND, words.SCORE)
    ]
    columns = [_wordiest(body, candidates) for candidates in long] if all(long) else []
    if columns and (layout == "long" if layout else _is_long(body, *columns)):
        return _pivot(header, body, *columns)
    if layout == "long":
        raise top.error(0, "a score a row needs the headers player, round and score.")
    names = _name_column(header, body, long[0], long[1])
    others = [column for column in range(len(header)) if column != names]
    down, across, body = body[:, names].text.tolist(), [header[c] for c in others], body[:, others]
    if (layout or _layout(header[names], down, across, body)) == "rows":
        return Lines(body, down, across, "rows", names)
    return Lines(body.transposed(), across, down, "columns")


def _split(sheet: Sheet) -> tuple[Sheet, Sheet]:
    """The header and the body. Titles are dropped, and numbers above the header join the body."""
    kinds = sheet.kinds
    filled, numbers = (kinds != Kind.EMPTY).sum(axis=1), (kinds == Kind.NUMBER).sum(axis=1)
    if not numbers.any() or filled.max() < 2 or len(filled) < 2:
        raise InputError(f"{sheet.name} has no scores under a header.")
    spans = (2 * filled > filled.max()) | (filled + 1 == filled.max()) & (kinds[:, 0] == Kind.EMPTY)
    first = top = int(np.argmax(spans))
    while top + 2 < len(filled) and _is_header(below := sheet[top + 1], numbered=False):
        is_better = _is_labelled(below) or not _is_header(sheet[top], numbered=True)
        if not (filled[top + 1] > filled[top] or (numbers[top] > 1 and is_better)):
            break
        top += 1
    if not _is_header(sheet[top], numbered=True) or top + 1 == len(filled):
        raise sheet.error(
            (top, 0), "the header is missing. Add a row above the scores that names each column."
        )
    above = [row for row in range(first, top) if numbers[row] > 1]
    return sheet[top], sheet[[*above, *range(top + 1, len(filled))]]


def _is_labelled(row: Sheet) -> bool:
    return any(name in words.PLAYER or name in words.ROUND for name in row.text)


def _is_long(body: Sheet, player: int, round_: int, score: int) -> bool:
    """A sheet with a column for each round may have a Category and a Points column too."""
    others = np.delete(body.kinds == Kind.NUMBER, [player, round_, score], axis=1).any(axis=0)
    return bool(others.sum() < 2 or len(set(body.cells[:, player])) < len(body.cells))


def _is_header(row: Sheet, *, numbered: bool) -> bool:
    """Mostly words; or, if rounds may be `numbered`, numbers that count up."""
    numbers = row.numbers[row.kinds == Kind.NUMBER]
    named = (row.kinds >= Kind.WORD).sum()
    if not numbered:
        return bool(named > 1 and not len(numbers) and Kind.MISSED not in row.kinds)
    counts_up = np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    return bool(counts_up or _is_labelled(row) or named > len(numbers))


def _wordiest(body: Sheet, columns: list[int]) -> int:
    """The first of the columns that has the most distinct words."""
    return max(columns, key=lambda c: len(set(body.cells[body[:, c].kinds >= Kind.WORD, c])))


def _name_column(header: list[str], body: Sheet, players: list[int], rounds: list[int]) -> int:
    if players or rounds:
        return _wordiest(body, players or rounds)
    candidates = [c for c, name in enumerate(header) if name not in words.DESCRIPTION] or [0]
    return _wordiest(body, candidates)


def _layout(corner: str, down: list[str], across: list[str], body: Sheet) -> Layout:
    """The first clue that points one way: rounds' names, the corner, other lines, the scores."""

    def count(names: list[str], *vocabularies: words.Words) -> int:
        return sum(any(name in vocabulary for vocabulary in vocabularies) for name in set(names))

    named_across, named_down = (count(names, words.ROUND_NAME) for names in (across, down))
    clues = [
        (named_across > 1 and not named_down, named_down > 1 and not named_across),
        (corner in words.PLAYER, False),
        (across[:2] == ["1", "2"], down[:2] == ["1", "2"]),
        (False, corner in words.ROUND),
        (count(down, words.MAXIMUM), count(across, words.MAXIMUM)),
        (count(across, words.TOTAL, words.PLACE), count(down, words.TOTAL, words.PLACE)),
    ]
    for in_rows, in_columns in clues:
        if bool(in_rows) != bool(in_columns):
            return "rows" if in_rows else "columns"
    # Players in rows is the custom, and rounds usually differ more than players do.
    order = ranks(body.numbers.reshape(-1, 1)).reshape(body.cells.shape)
    if _spread_of_means(order, axis=0) >= _spread_of_means(order, axis=1):
        return "rows"
    raise InputError(
        f"{body.name} does not say whether its rows are players or rounds. Head the column of "
        "names `player` or `round`, or pass --layout rows (a player a row) or --layout columns."
    )


def _spread_of_means(values: Array, axis: int) -> float:
    counts = (~np.isnan(values)).sum(axis=axis)
    sums = np.nansum(values, axis=axis)
    return float((sums**2 / np.maximum(counts, 1)).sum())


def _pivot(header: list[str], body: Sheet, player: int, round_: int, score: int) -> Lines:
    """A score a row, as a player a row. A column of maximum points becomes a row."""
    body = body[body.cells[:, player] != body.texts.tolist().index(header[player])]
    body = body[(body.cells[:, player] > 0) | (body.cells[:, score] > 0)]
    players, row_of = _numbered(body[:, player], "player")
    rounds, column_of = _numbered(body[:, round_], "round")
    LIMIT.check(body.name, len(players), len(rounds))
    cells, rows = np.zeros((2, len(players) + 1, len(rounds)), dtype=np.int64)
    cells[row_of, column_of], rows[row_of, column_of] = body.cells[:, score], body.rows[:, score]
    for index in np.flatnonzero(cells[row_of, column_of] != body.cells[:, score]):
        where = row_of[index], column_of[index]
        raise body.error(
            (index, 0),
            f"{players[where[0]]} has another score for {rounds[where[1]]} in row {rows[where]}.",
        )
    maximum = next((c for c, name in enumerate(header) if name in words.MAXIMUM), None)
    if maximum is not None:
        given = body.cells[:, maximum] > 0
        cells[-1, column_of[given]] = body.cells[given, maximum]
    unused = tuple(
        n for c, n in enumerate(header) if n and c not in (player, round_, score, maximum)
    )
    names = [*players, "" if maximum is None else header[maximum]]
    return Lines(replace(body, cells=cells, rows=rows), names, rounds, "long", unused=unused)


def _numbered(column: Sheet, what: str) -> tuple[list[str], np.ndarray]:
    """The distinct names in a column, and each cell's index among them."""
    # People write a name once and leave the cells below it empty.
    filled = np.maximum.accumulate(np.arange(len(column.cells)) * (column.cells > 0))
    codes = column.cells[filled]
    if not codes.all():
        raise column.error(0, f"the {what} is missing.")
    found: dict[str, tuple[int, str]] = {}
    index = np.zeros(len(column.texts), dtype=np.int64)
    for code in dict.fromkeys(codes.tolist()):
        name = column.texts[code]
        index[code], _ = found.setdefault(name_key(name), (len(found), name))
    return [name for _, name in found.values()], index[codes]
