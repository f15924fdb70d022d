"""Episodes in the table that a fan types: a row for each contestant."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from quizstats.core.names import name_key
from quizstats.core.tables import Limit, Table, read_table
from quizstats.umactually.data import MAX_QUESTIONS, OWN_NUMBER, Game, episode_code
from quizstats.umactually.read import slips
from quizstats.umactually.read.roster import EpisodeFile, Roster
from quizstats.umactually.read.typed_rows import Row, agreed, first_filled

LIMIT = Limit(megabytes=5, cells=10_000_000)

# `notes` is read only to see whether `won` has spilt into it.
_OPTIONAL = ("host", "team", "score", "title", "date", "confirmed", "notes")
_OWN_TEAM = "If they are not team mates, give each their own `team`."


def read_typed(
    path: Path, roster: Roster, worksheet: str | None, earlier: Sequence[Game]
) -> EpisodeFile:
    """`earlier` holds the games that this file goes on top of, which show what is usual.

    Newcomers are not enrolled, so a game is spelt alike whatever else its file holds.
    """
    table = read_table(
        path,
        required=("season", "episode", "questions", "player", "won"),
        optional=_OPTIONAL,
        aliases={f"{column} (optional)": column for column in _OPTIONAL},
        limit=LIMIT,
        worksheet=worksheet,
    )
    file = EpisodeFile(path, table.sha256)
    line_ups = []
    for number, rows in _episodes(table).items():
        code = episode_code(*number)
        if any(row.won or row["score"].strip("0.,") for row in rows):
            slips.check_spills(rows)
            names = Roster(roster)
            line_ups.append(_sides(rows, names))
            file.games[code] = _game(number, rows, line_ups[-1], names)
            file.confirmed.update(code for row in rows if row.confirms)
        else:
            file.unplayed.append(code)
    usual = slips.usual_sides(list(file.games.values()), earlier)
    for game, sides in zip(file.games.values(), line_ups, strict=True):
        slips.check_scores(game, sides)
        slips.check_two_games(game, sides, usual)
        file.doubts[game.code] = list(slips.doubts(game, sides, usual))
    return file


def _episodes(table: Table) -> dict[tuple[int, int], list[Row]]:
    episodes: dict[tuple[int, int], list[Row]] = {}
    # People write the season and episode once, or merge their cells.
    filled = table.cells.with_columns(pl.col("season", "episode").forward_fill())
    # `to_csv` puts an apostrophe before what a spreadsheet would run.
    unguarded = pl.col(pl.String).str.replace(r"^'([=+\-@])", "$1")
    for cells in filled.with_columns(unguarded.str.normalize("NFC")).iter_rows(named=True):
        row = Row(table.name, cells.pop("row"), cells)
        number = row.whole("season"), row.whole("episode")
        episodes.setdefault(number, []).append(replace(row, code=episode_code(*number)))
    return episodes


def _sides(rows: list[Row], roster: Roster) -> list[list[Row]]:
    sides: dict[str | int, list[Row]] = {}
    first_rows: dict[str, int] = {}
    for row in rows:
        if not name_key(row["player"]):
            raise row.error("the player is missing. Write their name under `player`.")
        player = roster.enrol(row["player"])
        if first_rows.setdefault(player, row.number) != row.number:
            raise row.error(
                f"{player} is already in row {first_rows[player]}. {OWN_NUMBER} In one game, a "
                "player has one row for all their questions, and namesakes need different names."
            )
        sides.setdefault(row.team or row.number, []).append(row)
    return list(sides.values())


def _game(number: tuple[int, int], rows: list[Row], sides: list[list[Row]], roster: Roster) -> Game:
    questions = _question_count(rows) if any(row.won for row in rows) else 0
    slips.check_scores_under_won(sides, questions)
    won = [{q for row in side for q in _questions_won(row, questions)} for side in sides]
    scored = [agreed(side, "score", _OWN_TEAM) for side in sides]
    hosted = agreed(rows, "host")
    game = Game(
        *number,
        host=roster.enrol(hosted["host"]) if hosted else "",
        sides=tuple(tuple(roster.enrol(row["player"]) for row in side) for side in sides),
        scores=tuple(
            row.whole("score", signed=True) if row else len(numbers)
            for row, numbers in zip(scored, won, strict=True)
        ),
        winners=tuple(
            frozenset(side for side, numbers in enumerate(won) if question in numbers)
            for question in range(1, questions + 1)
        ),
        states_scores=any(scored),
        title=" ".join(first_filled(rows, "title").split()),
        # A workbook's dates come with a time of day.
        date=re.sub(r"[ T]00:00:00$", "", " ".join(first_filled(rows, "date").split())),
    )
    if problem := game.problem():
        raise rows[0].error(
            f"{problem} Check that each game has its own season and episode, on all of its rows, "
            "and that only team mates share a `team`."
        )
    return game


def _question_count(rows: list[Row]) -> int:
    row = agreed(rows, "questions") or rows[0]
    questions = row.whole("questions")
    if questions > MAX_QUESTIONS:
        raise row.error(f"{questions} questions is past the limit of {MAX_QUESTIONS}.")
    return questions


def _questions_won(row: Row, questions: int) -> list[int]:
    for word in row.won:
        if not re.fullmatch(r"\d{1,9}", word):
            raise row.error(
                f"`won` has {word!r}, which is not a question number. List the questions won with "
                "spaces, as in 2 9: a spreadsheet turns 2,9 into a decimal and 2-9 into a date."
            )
        if not 1 <= int(word) <= questions:
            raise row.error(
                f"question {word} is out of range: they run from 1 to {questions}. Correct `won` "
                "or `questions`. For someone who won no question, leave `won` empty."
            )
    return [int(word) for word in row.won]
