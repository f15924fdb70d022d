"""Which lines of a sheet are players and rounds, and why each of the others is not."""

from dataclasses import dataclass, field

import numpy as np

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.pubquiz import derived
from quizstats.pubquiz import vocabulary as words
from quizstats.pubquiz.layout import Lines
from quizstats.pubquiz.quiz import Array
from quizstats.pubquiz.sheet import Kind

MAXIMUM = "maximum points"
_TOTAL, _PLACE, _DESCRIPTION = "a total", "a place or a count", "a description"
_FEWEST_TELLING = 4


@dataclass
class Roles:
    """For each line that is set aside, what it is. `keep` and `ignore` hold keys of names."""

    keep: set[str]
    ignore: set[str]
    not_players: dict[int, str] = field(default_factory=dict)
    not_rounds: dict[int, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def remaining(self, lines: Lines) -> tuple[list[int], list[int]]:
        """The players' rows and the rounds' columns."""
        return (
            [row for row in range(len(lines.players)) if row not in self.not_players],
            [column for column in range(len(lines.rounds)) if column not in self.not_rounds],
        )


def assign(lines: Lines, keep: set[str], ignore: set[str]) -> Roles:
    """Judge each line by its name, then by its words, and last by its numbers."""
    roles = Roles(keep, ignore)
    _by_name(lines, roles)
    _by_words(lines, roles)
    _rounds_by_numbers(lines, roles)
    _players_by_numbers(lines, roles)
    return roles


def _by_name(lines: Lines, roles: Roles) -> None:
    shared = [(words.TOTAL, _TOTAL), (words.PLACE, _PLACE), (words.DESCRIPTION, _DESCRIPTION)]
    for_players = [(words.MAXIMUM, MAXIMUM), (words.ROUND, _DESCRIPTION), *shared]
    for_rounds = [(words.PLAYER, _DESCRIPTION), (words.MAXIMUM, _DESCRIPTION), *shared]
    for names, aside, rules in (
        (lines.players, roles.not_players, for_players),
        (lines.rounds, roles.not_rounds, for_rounds),
    ):
        for index, name in enumerate(names):
            key = name_key(name)
            role = next((role for vocabulary, role in rules if name in vocabulary), None)
            if key in roles.ignore:
                aside[index] = "ignored, as asked"
            elif role and key not in roles.keep and not (role == MAXIMUM and key == "max"):
                aside[index] = role
    for row, name in enumerate(lines.players):
        if not name and any(text in words.TOTAL for text in set(lines.body[row].text)):
            roles.not_players[row] = _TOTAL
    # "Points" is the total, unless there is nothing else.
    _, rounds = roles.remaining(lines)
    for column in rounds[: len(rounds) * (len(rounds) > 2)]:
        if lines.rounds[column] in words.SCORE and name_key(lines.rounds[column]) not in roles.keep:
            roles.not_rounds[column] = _TOTAL


def _by_words(lines: Lines, roles: Roles) -> None:
    """A line with words and no number describes the others."""
    players, rounds = roles.remaining(lines)
    kinds = lines.body.kinds[np.ix_(players, rounds)]
    scored = (kinds == Kind.NUMBER) | (kinds == Kind.MISTYPED)
    worded = kinds == Kind.WORD
    # Rounds named like "80s" make a repeated header look scored.
    repeated = np.array(
        [
            lines.body[row, rounds[:3]].text.tolist() == [lines.rounds[c] for c in rounds[:3]]
            for row in players
        ],
        dtype=bool,
    ) & worded.any(axis=1)
    real_players = scored.any(axis=1) & ~repeated
    real_rounds = scored[real_players].any(axis=0)
    for index in np.flatnonzero(
        ~real_players & (worded[:, real_rounds].sum(axis=1) > 1) | repeated
    ):
        roles.not_players[players[index]] = _DESCRIPTION
    for index in np.flatnonzero(~real_rounds):
        has_words = worded[real_players, index].any()
        roles.not_rounds[rounds[index]] = _DESCRIPTION if has_words else "a round with no scores"
    for index in np.flatnonzero(~real_players):
        if not lines.players[players[index]]:
            roles.not_players[players[index]] = _DESCRIPTION


def _rounds_by_numbers(lines: Lines, roles: Roles) -> None:
    players, rounds = roles.remaining(lines)
    scores = lines.body.numbers[[row for row in players if lines.players[row]]]
    unnamed = np.array([not name for name in lines.rounds])
    certain = {
        c
        for c in rounds
        if name_key(lines.rounds[c]) in roles.keep or lines.rounds[c] in words.ROUND_NAME
    }
    rankings = [c for c in rounds if c not in certain and derived.is_ranking(scores[:, c])]
    # A total that adds up without a column shows that the column is not a round.
    named_totals = [column for column, role in roles.not_rounds.items() if role == _TOTAL]
    edges = [
        c for c in rankings if c <= min(rounds, default=0) + 1 or c >= max(rounds, default=0) - 1
    ]
    found: list[int] = []
    places: list[int] | None = None
    for left_out in [[], *([c] for c in edges), *([edges] if len(edges) > 1 else [])]:
        counted = [c for c in rounds if c not in left_out]
        sums = [c for c in derived.totals(scores, counted, unnamed) if c not in certain]
        added = np.nansum(scores[:, [c for c in counted if c not in sums]], axis=1)
        if any(derived.is_sum(scores[:, c], added, lenient=True) for c in sums + named_totals):
            found, places = sums, left_out
            break
        found = found or sums
    roles.not_rounds |= dict.fromkeys(found, _TOTAL) | dict.fromkeys(places or [], _PLACE)
    for column in rankings:
        if unnamed[column] or column < lines.rounds_before_names:
            roles.not_rounds.setdefault(column, _PLACE)
        elif places is None and column in edges and column not in roles.not_rounds:
            _doubt_place(lines, roles, scores, column)


def _doubt_place(lines: Lines, roles: Roles, scores: Array, column: int) -> None:
    name = lines.rounds[column]
    others = [other for other in roles.remaining(lines)[1] if other != column]
    if len(scores) < _FEWEST_TELLING or not others:
        return
    if derived.follows(scores[:, column], np.nansum(scores[:, others], axis=1)):
        raise InputError(
            f"{lines.body.name}: {name} could be a round, or the players' places. "
            f"Pass --keep or --ignore with its name."
        )
    roles.notes.append(f"{name} resembles a list of places, but is counted as a round.")


def _players_by_numbers(lines: Lines, roles: Roles) -> None:
    players, rounds = roles.remaining(lines)
    scores = lines.body.numbers[np.ix_(players, rounds)]
    counter = np.arange(1, len(rounds) + 1)
    for index, row in enumerate(players):
        if not lines.players[row] and np.array_equal(scores[index], counter):
            roles.not_players[row], scores[index] = _PLACE, np.nan
    values = np.nan_to_num(scores)
    sums, best = values.sum(axis=0), np.fmax.reduce(scores, axis=0, initial=-np.inf)
    for index, row in enumerate(players):
        key = name_key(lines.players[row])
        at_edge = index in (0, len(players) - 1)
        if key in roles.keep or row in roles.not_players or not (at_edge or not key):
            continue
        is_telling = not key or (len(players) > 2 and len(rounds) > 2)
        if is_telling and derived.is_sum(scores[index], sums - values[index], lenient=not key):
            roles.not_players[row] = _TOTAL
        elif (scores[index] == best).all():
            _doubt_maximum(lines, roles, row, scores[index], np.delete(scores, index, axis=0))


def _doubt_maximum(lines: Lines, roles: Roles, row: int, top: Array, others: Array) -> None:
    """A first or last row that tops every round may be a player, even if it is called Max."""
    name = lines.players[row]
    is_round = not (top % 5).any()
    is_even = len(set(top)) == 1
    # Nobody scores a round number of every size, or is alone in setting no round.
    stands_out = (others % 5 > 0).any() and (not is_even or np.isnan(others).any(axis=1).all())
    if name_key(name) == "max" and (is_round or is_even):
        roles.not_players[row] = MAXIMUM
    elif name_key(name) == "max" or (is_round and stands_out and min(others.shape) > 2):
        raise InputError(
            f"{lines.body.name}: {name} could be a player, or the maximum points. "
            "Pass --keep with that name for a player, or write Maximum in the sheet."
        )
