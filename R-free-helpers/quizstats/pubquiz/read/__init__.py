"""A quiz from the sheet that someone kept. docs/inputs.md has the order of evidence."""

from collections.abc import Iterator, Sequence

import numpy as np

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.core.names import distinct, name_key, near_misses
from quizstats.core.options import option
from quizstats.core.tables import read_grid
from quizstats.core.wording import listed
from quizstats.pubquiz.data import Array, Quiz
from quizstats.pubquiz.read import checks, descriptions, players, reshape, rounds
from quizstats.pubquiz.read.layout import arrange
from quizstats.pubquiz.read.lines import Layout, Lines
from quizstats.pubquiz.read.sheet import LIMIT, Sheet

type Names = str | Sequence[str]

_LAYOUTS = {"rows": "a player a row", "columns": "a player a column", "long": "a score a row"}


def read_quiz(
    path: PathLike,
    *,
    lower_wins: Names = (),
    higher_wins: Names = (),
    layout: Layout | None = None,
    keep: Names = (),
    ignore: Names = (),
    worksheet: str | None = None,
) -> Quiz:
    """Read a score sheet. `Quiz.reading()` says how it was read.

    The highest score and the shortest time win, except in the rounds that `lower_wins` and
    `higher_wins` name. `layout` says whether players are in `rows`, in `columns`, or `long`.
    `keep` and `ignore` name lines that are, or are not, players or rounds.
    """
    if layout and layout not in _LAYOUTS:
        raise InputError(f"{option('layout')} must be rows, columns or long, not {layout!r}.")
    table = read_grid(path, limit=LIMIT, worksheet=worksheet)
    lines = arrange(Sheet.of(table), layout)
    # A second round of one name is known by its number, as in "Music (2)".
    lines.rounds.names = _numbered_if_asked(lines.rounds.names, lower_wins, higher_wins)
    lower, higher = _obey(lines, lower_wins, higher_wins, keep, ignore)
    checks.no_error_values(lines)
    descriptions.set_aside(lines)
    players.judge(lines, rounds.judge(lines, players.likely(lines)))
    checks.names(lines)

    rows, columns = lines.players.remaining(), lines.rounds.remaining()
    body = lines.body[np.ix_(rows, columns)]
    names = [" ".join(lines.players.names[row].split()) for row in rows]
    titles = [" ".join(lines.rounds.names[column].split()) for column in columns]
    sources = [("", index) for index in range(len(columns))]
    if lines.nights:
        body, names, sources = reshape.side_by_side(body, names, [lines.nights[r] for r in rows])
    checks.scores(body, names, [titles[index] for _, index in sources])
    labels = distinct(f"{titles[i]} ({night})" if night else titles[i] for night, i in sources)
    origins = [(night, columns[index]) for night, index in sources]
    is_lower = [
        column in lower or (is_time and column not in higher)
        for (_, column), is_time in zip(origins, body.is_time.any(axis=0), strict=True)
    ]
    maximum = _maximum(lines, body, origins)
    notes = [
        f"Read as {_LAYOUTS[lines.layout]}.",
        *_set_aside(lines),
        *lines.notes,
        *(f"{a} and {b} are counted as two players." for a, b in near_misses(names)),
        *(f"{a} and {b} are counted as two rounds." for a, b in near_misses(titles)),
    ]
    if timed := [labels[c] for c in np.flatnonzero(body.is_time.any(axis=0))]:
        notes.append(f"Times in {listed(timed)} are counted in seconds.")
    if over := [labels[c] for c in np.flatnonzero((body.numbers > maximum).any(axis=0))]:
        notes.append(f"Some scores are above the maximum in {listed(over)}.")
    edition = Edition.of_own_file(table.name, table.sha256, table.name)
    scores = body.numbers
    return Quiz(
        tuple(names), tuple(labels), scores, maximum, np.array(is_lower), edition, tuple(notes)
    )


def _listed(asked: Names) -> list[str]:
    return [asked] if isinstance(asked, str) else list(asked)


def _numbered_if_asked(names: list[str], *asked: Names) -> list[str]:
    keys = {name_key(name) for some in asked for name in _listed(some)}
    pairs = zip(names, distinct(names), strict=True)
    return [numbered if name_key(numbered) in keys else name for name, numbered in pairs]


def _obey(
    lines: Lines, lower_wins: Names, higher_wins: Names, keep: Names, ignore: Names
) -> tuple[set[int], set[int]]:
    """Apply the options, which outrank all else. Gives the lower- and the higher-wins columns."""

    def keys(argument: str, asked: Names, known: list[str]) -> set[str]:
        found = {name_key(name): name for name in _listed(asked)}
        for key in found.keys() - (set(map(name_key, known)) if found else set()):
            raise InputError(
                f"{option(argument)} names {found[key]!r}, which {lines.body.name} does not have. "
                f"It has {listed(dict.fromkeys(filter(None, known)), most=30)}."
            )
        return set(found)

    every = [*lines.rounds.names, *lines.players.names]
    lower = keys("lower_wins", lower_wins, lines.rounds.names)
    higher = keys("higher_wins", higher_wins, lines.rounds.names)
    kept, ignored = keys("keep", keep, every), keys("ignore", ignore, [*every, *lines.unused])
    for clash in (lower & higher) | (ignored & (kept | lower | higher)):
        name = next(name for name in every if name_key(name) == clash)
        raise InputError(f"Two options contradict each other about {name}. Name it in only one.")
    for axis, counted in ((lines.players, kept), (lines.rounds, kept | lower | higher)):
        axis.kept, axis.ignored = axis.named(counted), axis.named(ignored)
        axis.aside |= dict.fromkeys(axis.ignored, "ignored, as asked")
    return lines.rounds.named(lower), lines.rounds.named(higher)


def _maximum(lines: Lines, body: Sheet, origins: list[tuple[str, int]]) -> Array:
    """Each round's maximum points: from its scores, as in 7/10, or from a row of them."""
    rows = {
        lines.nights[row] if lines.nights else "": row
        for row, reason in sorted(lines.players.aside.items(), reverse=True)
        if reason == players.MAXIMUM
    }
    written = np.fmax.reduce(body.out_of, axis=0)
    if not rows:
        return np.asarray(written)
    where = [rows.get(night, min(rows.values())) for night, _ in origins]
    given = lines.body[where, [column for _, column in origins]].numbers
    return np.where(np.isnan(written), given, written)


def _set_aside(lines: Lines) -> Iterator[str]:
    aside = [f"{name} (a description)" for name in lines.unused]
    for axis, direction in ((lines.rounds, 0), (lines.players, 1)):
        is_filled = lines.body.cells.any(axis=direction)
        aside += [
            f"{axis.names[line] or 'a line with no name'} ({reason})"
            for line, reason in sorted(axis.aside.items())
            if axis.names[line] or is_filled[line]
        ]
    if aside:
        yield f"Set aside: {listed(dict.fromkeys(aside), most=50)}."
