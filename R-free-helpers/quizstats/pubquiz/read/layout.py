"""Finding a sheet's names, and turning it so that players are in rows."""

import numpy as np

from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.pubquiz.data import Array
from quizstats.pubquiz.rank.systems import ranks
from quizstats.pubquiz.read import reshape, summaries, totals
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.evidence import DOUBT
from quizstats.pubquiz.read.header import split
from quizstats.pubquiz.read.lines import Axis, Layout, Lines
from quizstats.pubquiz.read.sheet import Kind, Sheet


def arrange(sheet: Sheet, layout: Layout | None) -> Lines:
    """`layout` says where the players are, when the sheet does not."""
    top, body = split(sheet)
    header = top.text.tolist()
    long = [
        [column for column, name in enumerate(header) if name in vocabulary]
        for vocabulary in (words.PLAYER, words.ROUND, words.SCORE)
    ]
    columns = [_wordiest(body, candidates) for candidates in long] if all(long) else []
    if columns and (layout == "long" if layout else _is_long(header, body, *columns)):
        return reshape.pivot(header, body, *columns)
    if layout == "long":
        raise top.error(0, "a score a row needs the headers player, round and score.")
    names = _wordiest(body, long[0] or long[1] or _may_hold_names(header, body))
    others = [column for column in range(len(header)) if column != names]
    down, across = body[:, names].text.tolist(), [header[column] for column in others]
    if (layout or _layout(header[names], down, across, body[:, others])) == "columns":
        players = Axis("player", across, before_names=names)
        return Lines(body[:, others].transposed(), players, Axis("round", down), "columns")
    night, nights = reshape.find_nights(header, body, [names]) or (None, None)
    lines = Lines(
        body[:, others], Axis("player", down), Axis("round", across, names), "rows", nights
    )
    if night is not None:
        lines.rounds.set_aside(others.index(night), "the night")
    return lines


def _is_long(header: list[str], body: Sheet, player: int, round_: int, score: int) -> bool:
    """A sheet with a column for each round may have a Category and a Points column too."""
    others = np.delete(body.kinds == Kind.NUMBER, [player, round_, score], axis=1).any(axis=0)
    if others.sum() < 2:
        return True
    dated = [column for column, name in enumerate(header) if name in words.NIGHT]
    entries = body.cells[:, [player, *dated]]
    return len(np.unique(entries, axis=0)) < len(entries)


def _wordiest(body: Sheet, columns: list[int]) -> int:
    """The first of the columns that has the most distinct words."""
    return max(columns, key=lambda c: len(set(body.cells[body[:, c].kinds >= Kind.WORD, c])))


def _may_hold_names(header: list[str], body: Sheet) -> list[int]:
    """Columns of words; else the teams' numbers; else the first column."""
    has_words = 2 * np.isin(body.kinds, [Kind.WORD, Kind.MISTYPED]).sum(axis=0) >= len(body.cells)
    worded = [
        column
        for column in np.flatnonzero(has_words).tolist()
        if header[column] not in words.DESCRIPTION and header[column] not in words.NIGHT
    ]
    return worded or [c for c, name in enumerate(header) if name in words.PLAYER_NUMBER] or [0]


def _count(names: list[str], *vocabularies: words.Words) -> int:
    return sum(
        any(name in vocabulary for vocabulary in vocabularies) and name not in words.ALSO_A_NAME
        for name in set(names)
    )


def _layout(corner: str, down: list[str], across: list[str], body: Sheet) -> Layout:
    """Headers that say so outright, then the sheet's totals, then weaker clues."""
    topics_across, topics_down = (_count(names, words.ROUND_NAME) for names in (across, down))
    by_topic = (topics_across > 0, topics_down > 0)
    by_number = (across[:2] == ["1", "2"], down[:2] == ["1", "2"])
    by_extras = (
        _count(down, words.MAXIMUM) + _count(across, words.PLACE, words.PLAYER_NUMBER) > 0,
        _count(across, words.MAXIMUM) + _count(down, words.PLACE, words.PLAYER_NUMBER) > 0,
    )
    # A team or two may be called History.
    mostly_topics = topics_down > 1 and 2 * topics_down > len(set(down))
    outright = (topics_across > 1 and not topics_down, mostly_topics and not topics_across)
    if settled := _first_clue(outright):
        return settled
    if corner in words.ROUND:
        return _first_clue((by_number[0] and not by_number[1], False), by_topic) or "columns"
    scores = body.numbers
    if _has_total_column(across, scores):
        return "rows"
    if _has_total_row(down, scores):
        settled = _first_clue(by_topic, by_extras, (corner in words.PLAYER_NUMBER, False))
    elif topics_down > 1 and not topics_across:
        settled = None if corner in words.PLAYER else "columns"
    else:
        is_labelled = corner in words.PLAYER or corner in words.PLAYER_NUMBER
        clues = (is_labelled, False), by_number, by_topic, by_extras
        settled = _first_clue(*clues) or _first_clue((_rounds_differ_more(scores), False))
    if settled:
        return settled
    raise InputError(
        f"{body.name} does not say whether its rows are players or rounds. Pass "
        f"{option('layout', 'rows')} if {down[0] or 'each row'} is a player, or "
        f"{option('layout', 'columns')} if it is a round."
    )


def _first_clue(*clues: tuple[bool, bool]) -> Layout | None:
    """Each clue says whether it points to players in rows, and whether to players in columns."""
    for in_rows, in_columns in clues:
        if in_rows != in_columns:
            return "rows" if in_rows else "columns"
    return None


def _has_total_column(across: list[str], scores: Array) -> bool:
    if _count(across, words.TOTAL):
        return True
    return any(total.is_sure for total in totals.find(scores, list(range(len(across)))))


def _has_total_row(down: list[str], scores: Array) -> bool:
    if _count(down, words.TOTAL):
        return True
    found = totals.find(scores.T, list(range(len(down))))
    edges = summaries.find(scores, list(range(len(down)))).values()
    is_sum = (edge.kind == summaries.SUM and edge.bits >= DOUBT for edge in edges)
    return any(total.is_sure for total in found) or any(is_sum)


def _rounds_differ_more(scores: Array) -> bool:
    """Players in rows is the custom, and rounds usually differ more than players do."""
    order = ranks(scores.reshape(-1, 1)).reshape(scores.shape)

    def spread_of_means(axis: int) -> float:
        counts = (~np.isnan(order)).sum(axis=axis)
        return float((np.nansum(order, axis=axis) ** 2 / np.maximum(counts, 1)).sum())

    return spread_of_means(0) >= spread_of_means(1)
