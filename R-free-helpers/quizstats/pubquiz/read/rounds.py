"""Which columns are rounds: by the sheet's totals, then by well-known headers, else by asking."""

from itertools import pairwise

import numpy as np

from quizstats.core.wording import listed
from quizstats.pubquiz.data import Array
from quizstats.pubquiz.read import evidence, summaries, totals
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.lines import Lines
from quizstats.pubquiz.read.totals import Total

_PLACE = "a place or a count"
_DESCRIBING = (
    words.DESCRIPTION,
    words.PLAYER,
    words.PLAYER_NUMBER,
    words.NIGHT,
    words.MEAN,
    words.MAXIMUM,
)
_RIGHT_SIZE = (0.6, 2.2)  # of a total that does not add up: a worst round dropped, or jokers
_FAR_OUTSIDE = 5  # times the highest score in any round
_FEWEST_TELLING = 3


def judge(lines: Lines, rows: list[int]) -> int | None:
    """Set aside the columns that are not rounds, going by `rows`. Gives the final total's."""
    scores, axis = lines.body.numbers[rows], lines.rounds
    timed = set(np.flatnonzero(lines.body.is_time[rows].any(axis=0)).tolist())
    every = range(len(axis.names))
    described = {column for column in every if _describes(axis.names[column])}
    placed = {column for column in every if axis.names[column] in words.PLACE}
    found = totals.find(
        scores,
        [column for column in every if column not in axis.aside or column in axis.ignored],
        named={c for c in every if _is_total(axis.names[c]) or not axis.names[c]} | axis.ignored,
        never=axis.kept,
        extras={*axis.kept, *axis.ignored, *timed, *described, *placed, *range(axis.before_names)},
    )
    found = [total for total in found if not _drops_worst_round(scores, total)]
    sure = [total for total in found if total.is_sure]
    if sure:
        _by_totals(lines, scores, sure, timed)
        _report_slips(lines, rows, scores, max(reversed(sure), key=lambda t: len(t.parts)))
    for total in found:
        _ask_if_open(lines, total)
    for column in axis.undecided():
        if column in described:
            axis.set_aside(column, "by its header")
    _by_shape(lines, scores, timed)
    _totals_by_header(lines, scores, timed)
    return sure[-1].column if sure else None


def _describes(name: str) -> bool:
    return any(name in vocabulary for vocabulary in _DESCRIBING) and name not in words.ALSO_A_NAME


def _is_total(name: str) -> bool:
    is_known = name in words.TOTAL or name in words.SUBTOTAL or name in words.SCORE
    return is_known and name not in words.ALSO_A_NAME


def _drops_worst_round(scores: Array, total: Total) -> bool:
    """A total of each player's best rounds can look as if it left out the hardest round."""
    if len(total.suspects) != 1:
        return False
    values, line = (
        np.nan_to_num(scores[:, [*total.parts, *total.suspects]]),
        scores[:, total.column],
    )
    without_worst = evidence.equal(values.sum(axis=1) - values.min(axis=1), line)
    return bool(without_worst.sum() > evidence.equal(values[:, :-1].sum(axis=1), line).sum())


def _by_totals(lines: Lines, scores: Array, sure: list[Total], timed: set[int]) -> None:
    """What the totals add up are rounds, and what they leave out is not."""
    axis, last = lines.rounds, sure[-1]
    for total in sure:
        axis.set_aside(total.column, summaries.SUM)
    _ask_if_carried_over(lines, sure)
    axis.kept |= {part for total in sure for part in total.parts} - set(axis.aside)
    name = axis.names[last.column]
    end = max(last.column, *last.parts)
    # No sum can show whether it includes a round in which nobody scored.
    is_unseen = (np.arange(len(axis.names)) < end) & (np.fmax.reduce(np.abs(scores)) == 0)
    left_out = [c for c in axis.undecided() if c not in timed and not is_unseen[c]]
    later = [c for c in left_out if c > end and not _is_extra(lines, c)]
    topics = sum(axis.names[column] in words.ROUND_NAME for column in later)
    # The last total may be the score at half time.
    if name in words.SUBTOTAL or (not _is_total(name) and topics and len(later) > 1):
        left_out = [column for column in left_out if column <= end]
    elif topics > 1 if _is_total(name) else topics or len(later) > 1:
        raise lines.question(axis, later[0], f"an extra that {name or 'the total'} leaves out")
    for column in left_out:
        axis.set_aside(column, f"left out of {name or 'the total'}")


def _is_extra(lines: Lines, column: int) -> bool:
    name = lines.rounds.names[column]
    is_known = _describes(name) or _is_total(name) or name in words.PLACE
    return is_known or not name or evidence.is_ranking(lines.body[:, column].numbers)


def _ask_if_carried_over(lines: Lines, sure: list[Total]) -> None:
    """Total, Last week, Season: one total leaves a column out, and the next adds it in."""
    names = lines.rounds.names
    for first, second in pairwise(sure):
        added = set(second.parts) - set(first.parts) - lines.rounds.kept - set(lines.rounds.aside)
        is_final = (
            names[first.column] in words.TOTAL and names[first.column] != names[second.column]
        )
        if is_final and len(added) == 1 and names[column := added.pop()] not in words.ROUND_NAME:
            raise lines.question(lines.rounds, column, "points carried over")


def _report_slips(lines: Lines, rows: list[int], scores: Array, total: Total) -> None:
    sums, given = np.nansum(scores[:, total.parts], axis=1), scores[:, total.column]
    name = lines.rounds.names[total.column] or "total"
    lines.notes += [
        f"{lines.players.names[rows[index]]}'s rounds add up to {sums[index]:.12g}, but their "
        f"{name} is {given[index]:.12g}. The rounds are used."
        for index in np.flatnonzero(~evidence.equal(sums, given) & ~np.isnan(given))
    ]


def _ask_if_open(lines: Lines, total: Total) -> None:
    """Ask about a sum that may be a coincidence, unless other evidence has settled it."""
    axis, undecided = lines.rounds, lines.rounds.undecided()
    name = axis.names[total.column]
    if total.column in undecided and name and not _is_total(name):
        parts = listed([axis.names[part] for part in total.parts], most=4)
        raise lines.question(axis, total.column, f"the total of {parts}")
    if total.column in undecided or total.column in axis.ignored:
        for column in set(total.suspects).intersection(undecided):
            raise lines.question(axis, column, f"an extra that {name or 'the total'} leaves out")
    if not name:
        axis.set_aside(total.column, summaries.SUM)


def _by_shape(lines: Lines, scores: Array, timed: set[int]) -> None:
    """Places, ids and averages, where no total speaks for them."""
    axis = lines.rounds
    for column in axis.undecided():
        name, line = axis.names[column], scores[:, column]
        if name in words.PLACE:
            if not (evidence.are_labels(line) or np.fmin.reduce(line, initial=np.inf) == 1):
                raise lines.question(axis, column, "the players' places")
            axis.set_aside(column, _PLACE)
        elif (not name or column < axis.before_names) and evidence.is_ranking(line):
            axis.set_aside(column, _PLACE)
        elif not name and column < axis.before_names and evidence.are_labels(line):
            axis.set_aside(column, "row numbers")
    highest = np.fmax.reduce(np.abs(scores), axis=0, initial=0)
    is_constant = (scores == scores[:1]).all(axis=0) & (len(scores) > 1)
    varying = [column for column in axis.remaining() if not is_constant[column]]
    far = _FAR_OUTSIDE * np.median(highest[varying]) if varying else np.inf
    has_rounds_after = any(column >= axis.before_names for column in axis.remaining())
    for column in axis.undecided():
        is_before = column < axis.before_names and has_rounds_after
        is_far = highest[column] > max(far, highest[varying].max(initial=0)) and column not in timed
        if axis.names[column] in words.ROUND_NAME or _is_total(axis.names[column]):
            continue
        if is_constant[column] and (is_before or (is_far and len(scores) >= _FEWEST_TELLING)):
            axis.set_aside(column, "an id")
        elif is_before or (is_constant[column] and is_far):
            raise lines.question(axis, column, "a label such as an id")
    _by_other_rounds(lines, scores)


def _by_other_rounds(lines: Lines, scores: Array) -> None:
    """A first or last column may be worked out from the rest."""
    axis = lines.rounds
    columns = [column for column in axis.remaining() if not _is_total(axis.names[column])]
    for column in set(columns[:1] + columns[-1:]).intersection(axis.undecided()):
        name, line = axis.names[column], scores[:, column]
        others = scores[:, [other for other in columns if other != column]]
        if name in words.ROUND_NAME or not others.size or len(scores) < _FEWEST_TELLING:
            continue
        bits, kind = summaries.match(line, others.T)
        if kind == summaries.MEAN and bits >= evidence.SURE:
            axis.set_aside(column, kind)
        elif _is_adjusted_sum(line, np.nan_to_num(others)):
            raise lines.question(axis, column, "a total with a round doubled or dropped")
        elif evidence.is_ranking(line):
            if evidence.follows(line, np.nansum(others, axis=1)):
                raise lines.question(axis, column, "the players' places")
            lines.notes.append(f"{name} resembles a list of places, but is counted as a round.")


def _is_adjusted_sum(line: Array, others: Array) -> bool:
    """Whether each player's number is their sum, with a joker or without their worst round."""
    excess = line - others.sum(axis=1)
    has_joker = evidence.equal(others, excess[:, None]).any(axis=1) | evidence.equal(excess, 0)
    drops_worst = evidence.equal(others.min(axis=1), -excess)
    is_outsized = others.shape[1] > 2 and np.median(line) > np.median(others.max(axis=0))
    return bool(is_outsized and (has_joker.all() or drops_worst.all()))


def _totals_by_header(lines: Lines, scores: Array, timed: set[int]) -> None:
    """A Total that does not add up is still the total, if it is of the right size."""
    axis = lines.rounds
    headed = [column for column in axis.undecided() if _is_total(axis.names[column])]
    rounds = [column for column in axis.remaining() if column not in headed]
    if not rounds:
        return  # The sheet has nothing else.
    for column in headed:
        name = axis.names[column]
        pools = (rounds, [other for other in rounds if other < column])
        sums = (
            np.nansum(scores[:, [c for c in pool if (c in timed) == (column in timed)]])
            for pool in pools
        )
        size = np.nansum(scores[:, column])
        if not any(_RIGHT_SIZE[0] * added <= size <= _RIGHT_SIZE[1] * added for added in sums):
            raise lines.question(axis, column, "a total that does not add up")
        axis.set_aside(column, summaries.SUM)
        lines.notes.append(f"{name} does not add up the rounds, but is taken to be a total.")
