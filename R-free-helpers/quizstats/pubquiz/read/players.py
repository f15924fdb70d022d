"""Which rows are players: by the sheet's arithmetic, then by well-known names, else by asking."""

import numpy as np

from quizstats.pubquiz.data import Array
from quizstats.pubquiz.read import evidence, summaries
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.evidence import DOUBT, HEADER, SURE
from quizstats.pubquiz.read.lines import Lines

MAXIMUM = "maximum points"

_HEADERS = {summaries.SUM: words.TOTAL, summaries.BEST: words.MAXIMUM, summaries.MEAN: words.MEAN}
_DESCRIBING = (words.DESCRIPTION, words.ROUND, words.NIGHT, words.PLACE, words.PLAYER_NUMBER)
_NO_TOTAL = 6.0  # the bits that a row gains by lacking the total that every player has
_RIGHT_SIZE = 0.75  # the least share of the true sum that a mistyped total holds


def likely(lines: Lines) -> list[int]:
    """The rows that are players for all that is known before the rounds are."""
    axis = lines.players
    for row in axis.undecided():
        name = axis.names[row]
        if name not in words.ALSO_A_NAME and any(name in known for known in _DESCRIBING):
            axis.set_aside(row, "by its header")
    scores, named = _points(lines, lines.rounds.remaining()), _named(lines)
    rows = _scored(lines, scores)
    matched = {
        row for row, found in summaries.find(scores, rows, named).items() if found.bits >= DOUBT
    }
    unlikely = matched | {row for row in named if axis.names[row] not in words.ALSO_A_NAME}
    return [row for row in rows if row in axis.kept or row not in unlikely] or rows


def judge(lines: Lines, total: int | None) -> None:
    """Set aside the rows that are not players. `total` is the column of players' totals."""
    axis, named = lines.players, _named(lines)
    scores = _points(lines, lines.rounds.remaining())
    rows = _scored(lines, scores)
    given = np.full(len(scores), True) if total is None else lines.body.cells[:, total] > 0
    lacks_total = ~given & (2 * given[rows].sum() > len(rows))
    found = summaries.find(scores, rows, named)
    for row, (bits, kind) in found.items():
        name = axis.names[row]
        is_headed = not name or (name in _HEADERS[kind] and name not in words.ALSO_A_NAME)
        if bits + HEADER * is_headed + _NO_TOTAL * lacks_total[row] >= SURE:
            axis.set_aside(row, kind)
    others = scores[[row for row in rows if row not in axis.aside and row not in named]]
    for row in named.intersection(rows, axis.undecided()):
        if len(others) and (reason := _by_header(lines, row, scores[row], others)):
            axis.set_aside(row, reason)
    for row in set(found).intersection(axis.undecided()):
        if found[row].bits >= DOUBT:
            raise lines.question(axis, row, found[row].kind)
    if MAXIMUM not in axis.aside.values() and np.isnan(lines.body[rows[:1]].out_of).all():
        _doubt_maximum(lines, scores, lacks_total)


def _points(lines: Lines, columns: list[int]) -> Array:
    """The columns' scores, without times, whose best is not their highest."""
    body = lines.body[:, columns]
    timed = body.is_time.any(axis=0)
    return body.numbers[:, ~timed | timed.all()]


def _scored(lines: Lines, scores: Array) -> list[int]:
    """Those who are ignored still count towards the sheet's own sums."""
    axis, has_score = lines.players, ~np.isnan(scores).all(axis=1)
    return [
        r for r in np.flatnonzero(has_score).tolist() if r not in axis.aside or r in axis.ignored
    ]


def _named(lines: Lines) -> set[int]:
    """The rows that are headed like a summary, or not headed at all."""
    return lines.players.ignored | {
        row
        for row, name in enumerate(lines.players.names)
        if not name or any(name in known for known in _HEADERS.values())
    }


def _by_header(lines: Lines, row: int, line: Array, others: Array) -> str | None:
    """What a well-known header makes a row, where its numbers allow it."""
    name = lines.players.names[row]
    if not name:
        return _unnamed(lines, row, line, others)
    if name in words.MAXIMUM:
        return _headed_maximum(lines, row, line, others)
    if name in words.TOTAL:
        return _headed_total(lines, row, line, others)
    if (line % 1 > 0).any() or summaries.match(line, others).kind == summaries.MEAN:
        return summaries.MEAN
    raise lines.question(lines.players, row, "an average that does not work out")


def _headed_maximum(lines: Lines, row: int, line: Array, others: Array) -> str | None:
    is_top, is_round = summaries.tops(line, others), summaries.is_round(line, others)
    if lines.players.names[row] in words.ALSO_A_NAME:
        if not is_top:
            return None
        is_settled = is_round
    else:
        # A joker, or a slip, can take a score past the maximum.
        is_settled = is_top or (is_round and int((others > line).sum(axis=1).max()) <= 1)
    if not is_settled:
        raise _ask_maximum(lines, row, is_top=is_top)
    return MAXIMUM


def _headed_total(lines: Lines, row: int, line: Array, others: Array) -> str | None:
    added = np.nansum(others[:, ~np.isnan(line)]) / len(set(lines.nights or [""]))
    is_right_size = summaries.tops(line, others) and np.nansum(line) >= _RIGHT_SIZE * added
    is_personal = lines.players.names[row] in words.ALSO_A_NAME
    if is_right_size == is_personal:  # The name and the numbers disagree.
        raise lines.question(lines.players, row, "a total that does not add up")
    return summaries.SUM if is_right_size else None


def _unnamed(lines: Lines, row: int, line: Array, others: Array) -> str | None:
    labels = set(lines.body[row].text)
    if summaries.is_limit(line, others) and any(label in words.MAXIMUM for label in labels):
        return MAXIMUM
    for kind, known in _HEADERS.items():
        if any(label in known and label not in words.ALSO_A_NAME for label in labels):
            return kind
    counts_up = np.array_equal(line, np.arange(1, len(line) + 1))
    if counts_up or (row < lines.players.before_names and evidence.are_labels(line)):
        return "row numbers"
    bits, kind = summaries.match(line, others)
    return kind if bits >= DOUBT else None


def _doubt_maximum(lines: Lines, scores: Array, lacks_total: np.ndarray) -> None:
    """A first or last row of round numbers that nobody beats may be the maximum, by any name."""
    axis = lines.players
    rows = [row for row in _scored(lines, scores) if row not in axis.aside]
    for row in set(rows[:1] + rows[-1:]) - axis.kept if len(rows) > 2 else ():
        line, others = scores[row], scores[[other for other in rows if other != row]]
        is_limit = summaries.is_limit(line, others)
        if is_limit and lacks_total[row]:
            axis.set_aside(row, MAXIMUM)
        elif is_limit or (lacks_total[row] and summaries.tops(line, others)):
            raise _ask_maximum(lines, row, is_top=True)
        elif lacks_total[row] and summaries.is_round(line, others):
            raise lines.question(axis, row, "a count")
    for row in set(range(axis.before_names)).intersection(axis.undecided()):
        if rows and rows[-1] >= axis.before_names:
            raise lines.question(axis, row, "a label such as an id")


def _ask_maximum(lines: Lines, row: int, *, is_top: bool) -> Exception:
    advice = " To have percentages use it, head it Maximum." * is_top
    return lines.question(lines.players, row, "the maximum points", advice=advice)
