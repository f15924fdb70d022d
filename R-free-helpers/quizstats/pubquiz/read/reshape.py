"""Sheets in which a player has several rows: one for each score, or one for each night."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from quizstats.core.names import name_key
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.lines import Axis, Lines
from quizstats.pubquiz.read.sheet import LIMIT, Kind, Sheet

type Indices = NDArray[np.int64]


def find_nights(header: list[str], body: Sheet, key: list[int]) -> tuple[int, list[str]] | None:
    """The column that tells apart rows with the same `key`, and each row's night."""
    kinds = body.kinds
    is_entry = (kinds == Kind.NUMBER).any(axis=1) & (body.cells[:, key[0]] > 0)
    entries = np.column_stack([_numbered(body[:, column])[1] for column in key])[is_entry]
    if len(np.unique(entries, axis=0)) == len(entries):
        return None
    for column, heading in enumerate(header):
        is_dated = heading in words.NIGHT or (kinds[:, column] == Kind.DATE).any()
        if column in key or not (is_dated or column < min(key)):
            continue
        names, night = _numbered(body[:, column])
        runs = 1 + np.count_nonzero(np.diff(night[is_entry]))
        # Under an unknown header, only blocks of rows show that a column holds the night.
        is_in_blocks = runs == len(set(night[is_entry])) and 2 * runs <= len(entries)
        told_apart = np.unique(np.column_stack([entries, night[is_entry]]), axis=0)
        if len(told_apart) == len(entries) and (is_dated or is_in_blocks):
            labels = [f"{heading} {name}".strip() if name.isdecimal() else name for name in names]
            return column, [labels[index] for index in night]
    return None


def pivot(header: list[str], body: Sheet, player: int, round_: int, score: int) -> Lines:
    """A score a row, as a player a row. A column of maximum points becomes a row."""
    body = body[body.cells[:, player] != body.texts.tolist().index(header[player])]
    body = body[(body.cells[:, player] > 0) | (body.cells[:, score] > 0)]
    for column, what in ((player, "player"), (round_, "round")):
        if not body.cells[:1, column].all():
            raise body.error((0, column), f"the {what} is missing.")
    night, nights = find_nights(header, body, [player, round_]) or (None, [""] * len(body.cells))
    (names, who), (rounds, column_of) = _numbered(body[:, player]), _numbered(body[:, round_])
    row_names = list(zip((names[index] for index in who), nights, strict=True))
    scores = body[:, score]
    maximum = next((c for c, name in enumerate(header) if name in words.MAXIMUM), None)
    if maximum is not None:
        given = np.flatnonzero(body.cells[:, maximum])
        row_names += [(header[maximum], nights[index]) for index in given]
        column_of = np.concatenate([column_of, column_of[given]])
        entries = np.concatenate([np.arange(len(who)), given])
        scores = body[entries, np.repeat([score, maximum], [len(who), len(given)])]
    lines, row_of = _indexed(row_names)
    grid = _scatter(scores, row_of, column_of, (len(lines), len(rounds)))
    for index in np.flatnonzero(grid.cells[row_of, column_of] != scores.cells):
        row, column = row_of[index], column_of[index]
        raise scores.error(
            index,
            f"{lines[row][0]} has another score for {rounds[column]} in row "
            f"{grid.rows[row, column]}. If they are from two nights, add a column headed night.",
        )
    used = (player, round_, score, maximum, night)
    return Lines(
        grid,
        Axis("player", [name for name, _ in lines]),
        Axis("round", rounds),
        "long",
        None if night is None else [label for _, label in lines],
        unused=tuple(name for column, name in enumerate(header) if name and column not in used),
    )


def side_by_side(
    body: Sheet, players: list[str], nights: list[str]
) -> tuple[Sheet, list[str], list[tuple[str, int]]]:
    """A row for each player, their names, and each column's night and former column."""
    spellings = {name_key(name): name for name in reversed(players)}
    keys, row_of = _indexed([name_key(name) for name in players])
    rows, columns = np.nonzero(body.cells)
    labels, night_of = _indexed(nights)
    width = body.cells.shape[1]
    played = np.unique((night_of[rows] * width + columns)[body.kinds[rows, columns] >= Kind.NUMBER])
    is_played = np.isin(night_of[rows] * width + columns, played)
    rows, columns = rows[is_played], columns[is_played]
    column_of = np.searchsorted(played, night_of[rows] * width + columns)
    grid = _scatter(body[rows, columns], row_of[rows], column_of, (len(keys), len(played)))
    sources = [(labels[code // width], code % width) for code in played.tolist()]
    return grid, [spellings[key] for key in keys], sources


def _scatter(cells: Sheet, rows: Indices, columns: Indices, shape: tuple[int, int]) -> Sheet:
    LIMIT.check(cells.name, *shape)
    codes, places = np.zeros((2, *shape), dtype=np.int64)
    codes[rows, columns], places[rows, columns] = cells.cells, cells.rows
    return replace(cells, cells=codes, rows=places)


def _indexed[T](values: list[T]) -> tuple[list[T], Indices]:
    """The distinct values, and each value's index among them."""
    found: dict[T, int] = {}
    indices = [found.setdefault(value, len(found)) for value in values]
    return list(found), np.array(indices, dtype=np.int64)


def _numbered(column: Sheet) -> tuple[list[str], Indices]:
    """The distinct names in a column, and each cell's index among them."""
    # People write a name once and leave the cells below it empty.
    filled = np.maximum.accumulate(np.arange(len(column.cells)) * (column.cells > 0))
    codes = column.cells[filled]
    found: dict[str, tuple[int, str]] = {}
    index = np.zeros(len(column.texts), dtype=np.int64)
    for code in dict.fromkeys(codes.tolist()):
        name = column.texts[code]
        index[code], _ = found.setdefault(name_key(name), (len(found), name))
    return [name for _, name in found.values()], index[codes]
