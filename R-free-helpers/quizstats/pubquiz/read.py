"""A quiz from the sheet that someone kept. docs/inputs.md has the rules."""

from collections.abc import Iterator, Sequence

import numpy as np

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.core.names import distinct, name_key, near_misses
from quizstats.core.tables import read_grid
from quizstats.core.wording import listed
from quizstats.pubquiz import roles
from quizstats.pubquiz.layout import DESCRIPTIONS, LIMIT, Layout, Lines, arrange
from quizstats.pubquiz.quiz import Quiz
from quizstats.pubquiz.sheet import Kind, Sheet

type Names = str | Sequence[str]


def read_quiz(
    path: PathLike,
    *,
    lower_wins: Names = (),
    layout: Layout | None = None,
    keep: Names = (),
    ignore: Names = (),
    worksheet: str | None = None,
) -> Quiz:
    """Read a score sheet. `Quiz.reading()` says how it was read.

    `lower_wins` names rounds such as times. `layout` says whether players are in `rows`, in
    `columns`, or `long`. `keep` and `ignore` name lines that are, or are not, players or rounds.
    """
    table = read_grid(path, limit=LIMIT, worksheet=worksheet)
    lines = arrange(Sheet.of(table), layout)
    every_name = [*lines.rounds, *lines.players]
    found = roles.assign(lines, _keys(keep, every_name), _keys(ignore, every_name))
    rows, columns = found.remaining(lines)
    body = lines.body[np.ix_(rows, columns)]
    players = [" ".join(lines.players[row].split()) for row in rows]
    rounds = [" ".join(lines.rounds[column].split()) for column in columns]
    _check_names(body, players, rounds)
    _check_scores(body, players, rounds)
    maxima = [row for row, role in found.not_players.items() if role == roles.MAXIMUM]
    maximum = lines.body[maxima[0], columns].numbers if maxima else np.full(len(rounds), np.nan)
    rounds = distinct(rounds)
    lower = _keys(lower_wins, rounds)
    notes = [
        f"Read as {DESCRIPTIONS[lines.layout]}.",
        *_set_aside(lines, found),
        *found.notes,
        *(f"{a} and {b} are counted as two players." for a, b in near_misses(players)),
        *(f"{a} and {b} are counted as two rounds." for a, b in near_misses(rounds)),
        *_cautions(body, rounds, maximum, lower),
    ]
    return Quiz(
        tuple(players),
        tuple(rounds),
        body.numbers,
        maximum,
        np.array([name_key(name) in lower for name in rounds]),
        Edition.of_own_file(table.name, table.sha256, table.name),
        tuple(notes),
    )


def _keys(asked: Names, known: Sequence[str]) -> set[str]:
    keys = {name_key(name): name for name in ([asked] if isinstance(asked, str) else asked)}
    for key in keys.keys() - (set(map(name_key, known)) if keys else set()):
        choices = listed(filter(None, known), most=30)
        raise InputError(f"The sheet has no {keys[key]!r} to choose. It has {choices}.")
    return set(keys)


def _check_names(body: Sheet, players: list[str], rounds: list[str]) -> None:
    if not (body.kinds >= Kind.NUMBER).any():
        raise InputError(f"{body.name} has no scores, once totals and descriptions are set aside.")
    if "" in rounds:
        column = rounds.index("")
        row = int(np.argmax(body[:, column].kinds >= Kind.NUMBER))
        raise body.error(
            (row, column),
            f"{body[row].text[column]} is under no header, and is not a total or a place. "
            "Give its round a name.",
        )
    seen = set()
    for row, name in enumerate(players):
        if not name_key(name):
            raise body.error((row, 0), "there are scores with no player's name.")
        if name_key(name) in seen:
            raise body.error(
                (row, 0),
                f"{name} appears twice. Keep one, or, for a sheet with a score a row, "
                "use the headers player, round and score.",
            )
        seen.add(name_key(name))


def _check_scores(body: Sheet, players: list[str], rounds: list[str]) -> None:
    kinds = body.kinds
    for row, column in np.argwhere(kinds >= Kind.WORD)[:1]:
        raise body.error(
            (row, column),
            f"{players[row]}'s score in {rounds[column]} is {body[row].text[column]!r}. Write a "
            "number, or leave a missed round empty. Pass --ignore for a line that holds no scores.",
        )
    ambiguous = body.text_is_ambiguous[body.cells]
    # If a whole round is written that way, both readings give it the same order.
    mixed = ((kinds == Kind.NUMBER) & ~ambiguous).any(axis=0)
    for row, column in np.argwhere(ambiguous & mixed)[:1]:
        cell = body[row].text[column]
        raise body.error(
            (row, column),
            f"{players[row]}'s {cell} in {rounds[column]} could be thousands or a decimal. "
            f"Write {cell[:-4]}{cell[-3:]} or {cell}0.",
        )


def _set_aside(lines: Lines, found: roles.Roles) -> Iterator[str]:
    aside = [f"{name} (a description)" for name in lines.unused]
    for names, reasons, axis in (
        (lines.rounds, found.not_rounds, 0),
        (lines.players, found.not_players, 1),
    ):
        is_filled = lines.body.cells.any(axis=axis)
        aside += [
            f"{names[index] or 'a line with no name'} ({reasons[index]})"
            for index in sorted(reasons)
            if names[index] or is_filled[index]
        ]
    if aside:
        yield f"Set aside: {listed(aside, most=50)}. --keep NAME counts one after all."


def _cautions(
    body: Sheet, rounds: list[str], maximum: np.ndarray, lower: set[str]
) -> Iterator[str]:
    if over := [rounds[c] for c in np.flatnonzero((body.numbers > maximum).any(axis=0))]:
        yield f"Some scores are above the maximum in {listed(over)}."
    is_time = np.array([":" in text for text in body.texts])[body.cells].any(axis=0)
    if timed := [rounds[c] for c in np.flatnonzero(is_time) if name_key(rounds[c]) not in lower]:
        yield f"The longest time wins in {listed(timed)}. For the shortest, pass --lower-wins."
