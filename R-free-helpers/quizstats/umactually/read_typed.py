"""Episodes in the table that a fan types: a row for each contestant."""

import re
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core.names import name_key
from quizstats.core.tables import Limit, Table, read_table
from quizstats.umactually.league import MAX_QUESTIONS, Game, episode_code
from quizstats.umactually.roster import EpisodeFile, Roster

LIMIT = Limit(megabytes=5, cells=10_000_000)

type _Row = dict[str, Any]

_OPTIONAL = ("host", "team", "score")
_NO_QUESTIONS = {"-", "–", "none"}


def read_typed(path: Path, roster: Roster, worksheet: str | None) -> EpisodeFile:
    table = read_table(
        path,
        required=("season", "episode", "questions", "player", "won"),
        optional=_OPTIONAL,
        aliases={f"{column} (optional)": column for column in _OPTIONAL},
        limit=LIMIT,
        worksheet=worksheet,
    )
    episodes: dict[tuple[int, int], list[_Row]] = {}
    # People write the season and episode once, or merge their cells.
    cells = table.cells.with_columns(pl.col("season", "episode").forward_fill())
    for row in cells.iter_rows(named=True):
        number = _whole(table, row, "season"), _whole(table, row, "episode")
        episodes.setdefault(number, []).append(row | {"code": episode_code(*number)})
    file = EpisodeFile(table.sha256)
    for number, rows in episodes.items():
        if any(_won(row) or row.get("score") not in (None, "0") for row in rows):
            file.games.append(_game(table, number, rows, roster))
        else:
            file.unplayed.append(episode_code(*number))
    return file


def _game(table: Table, number: tuple[int, int], rows: list[_Row], roster: Roster) -> Game:
    sides = _sides(table, rows, roster)
    questions = _question_count(table, rows) if any(map(_won, rows)) else 0
    won = [{q for row in side for q in _questions_won(table, row, questions)} for side in sides]
    scored = [_agreed(table, side, "score") for side in sides]
    hosted = _agreed(table, rows, "host")
    if hosted and hosted["host"].isdecimal():
        raise _error(table, hosted, "the host is a number. Separate `won` with spaces.")
    game = Game(
        *number,
        host=roster.enrol(hosted["host"]) if hosted else "",
        sides=tuple(tuple(row["player"] for row in side) for side in sides),
        scores=tuple(
            _whole(table, row, "score", signed=True) if row else len(numbers)
            for row, numbers in zip(scored, won, strict=True)
        ),
        winners=tuple(
            frozenset(side for side, numbers in enumerate(won) if question in numbers)
            for question in range(1, questions + 1)
        ),
    )
    if problem := game.problem():
        raise _error(table, rows[0], problem)
    return game


def _sides(table: Table, rows: list[_Row], roster: Roster) -> list[list[_Row]]:
    sides: dict[str | int, list[_Row]] = {}
    first_rows: dict[str, int] = {}
    for row in rows:
        if not name_key(row["player"] or ""):
            raise _error(table, row, "the player is missing.")
        player = roster.enrol(row["player"])
        if first_rows.setdefault(player, row["row"]) != row["row"]:
            raise _error(table, row, f"{player} is already in row {first_rows[player]}.")
        side = name_key(row.get("team") or "").strip("-–") or row["row"]
        sides.setdefault(side, []).append(row | {"player": player})
    return list(sides.values())


def _question_count(table: Table, rows: list[_Row]) -> int:
    row = _agreed(table, rows, "questions") or rows[0]
    questions = _whole(table, row, "questions")
    if questions > MAX_QUESTIONS:
        raise _error(table, row, f"{questions} questions is past the limit of {MAX_QUESTIONS}.")
    return questions


def _won(row: _Row) -> list[str]:
    words = re.findall(r"[^\s,;]+", row["won"] or "")
    return [word for word in words if word.casefold() not in _NO_QUESTIONS]


def _questions_won(table: Table, row: _Row, questions: int) -> list[int]:
    for word in _won(row):
        if not re.fullmatch(r"\d{1,9}", word):
            raise _error(
                table,
                row,
                f"`won` has {word!r}, which is not a question number. Separate numbers with "
                "spaces: a spreadsheet turns 2,9 into a decimal and 2-9 into a date.",
            )
        if not 1 <= int(word) <= questions:
            raise _error(table, row, f"question {word} is out of range: there are {questions}.")
    return [int(word) for word in _won(row)]


def _agreed(table: Table, rows: list[_Row], column: str) -> _Row | None:
    """The first of the rows to fill in a column on which they must all agree."""
    filled = [row for row in rows if row.get(column)]
    for row in filled:
        if name_key(row[column]) != name_key(filled[0][column]):
            other = f"{filled[0][column]} in row {filled[0]['row']}"
            raise _error(table, row, f"{column} is {row[column]} here, but {other}.")
    return filled[0] if filled else None


def _whole(table: Table, row: _Row, column: str, *, signed: bool = False) -> int:
    sign = "[-+]?" if signed else ""
    if match := re.fullmatch(rf"({sign}\d{{1,4}})([.,]0{{1,2}})?", row[column] or ""):
        return int(match[1])
    raise _error(table, row, f"{column} must be a whole number, not {row[column] or 'empty'}.")


def _error(table: Table, row: _Row, problem: str) -> Exception:
    return table.error(row["row"], f"in {row['code']}, {problem}" if "code" in row else problem)
