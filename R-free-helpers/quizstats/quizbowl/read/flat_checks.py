"""Slips in a flat table that would quietly change the games, or their length.

A schedule has a row for each team in each game, with its first `row` and its number of `buzzes`.
"""

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.tables import Table
from quizstats.quizbowl.data import USUAL_TOSSUPS

_FEWEST_GAMES = 5
_ROUND = ("tournament", "round")


def check_schedule(table: Table, schedule: pl.DataFrame) -> None:
    """A team is in one room in a round, with at most one other."""
    again = schedule.filter(~pl.struct(*_ROUND, "team").is_first_distinct())
    for side in again.head(1).iter_rows(named=True):
        is_same = (pl.col(column).eq_missing(side[column]) for column in (*_ROUND, "team"))
        first = schedule.filter(*is_same).row(0, named=True)
        raise table.error(
            side["row"],
            f"{side['team']} is in a second room in round {side['round']}: {side['room']} here, "
            f"and {first['room']} in row {first['row']}. Correct the room or the round, "
            "or tell sites apart with a column tournament.",
        )
    third = schedule.filter(pl.col("row").cum_count().over("game") > 2)
    for side in third.head(1).iter_rows(named=True):
        one, other = schedule.filter(game=side["game"]).head(2).iter_rows(named=True)
        raise table.error(
            side["row"],
            f"{side['team']} is a third team in room {side['room']} in round {side['round']}, "
            f"after {one['team']} (row {one['row']}) and {other['team']} (row {other['row']}). "
            "Correct the team, room or round, or tell sites apart with a column tournament.",
        )


def shows_what_is_usual(schedule: pl.DataFrame) -> bool:
    """Whether there are enough games for an odd one to stand out. Rooms may be unknown."""
    teams = schedule.group_by(_ROUND).len()["len"]
    return ((teams + 1) // 2).sum() >= _FEWEST_GAMES


def check_stray_rounds(table: Table, schedule: pl.DataFrame) -> None:
    """A mistyped round is a whole game more for its team."""
    rounds = schedule.group_by(_ROUND).agg(pl.col("row", "team").first(), pl.col("buzzes").sum())
    buzzes = pl.col("buzzes")
    strays = rounds.filter(buzzes == 1, buzzes.median() > 1).sort("row")
    if "confirmed" in table.cells:
        strays = strays.join(table.cells.drop_nulls("confirmed"), on="row", how="anti")
    for stray in strays.head(1).iter_rows(named=True):
        where = f" at {stray['tournament']}" if stray["tournament"] else ""
        raise table.error(
            stray["row"],
            f"this is the only buzz in round {stray['round']}{where}, and would give "
            f"{stray['team']} a whole game more. Correct its round or, if that game really had "
            "one buzz, add a column confirmed and write yes in this row.",
        )


def check_length(table: Table, rows: pl.DataFrame, *, is_numbered: bool) -> None:
    """Games of 10 tossups, taken for games of 20, would halve every BPA."""
    half = USUAL_TOSSUPS // 2
    numbers = rows["number"].unique().cast(pl.String).str.extract(r"(\d+)$")
    last = max(numbers.cast(pl.Int64, strict=False).drop_nulls(), default=0) if is_numbered else 0
    if last > half:
        return
    tossups = rows.drop_nulls("number").group_by("game").agg(pl.col("tossup").n_unique())
    longest = max(1, last, *tossups["tossup"])
    if longest <= half:
        raise InputError(
            f"{table.name}: no game gets past tossup {longest}, but BPA would be divided by "
            f"{USUAL_TOSSUPS} a game. Give the length of a game, such as "
            f"{option('tossups', longest)}, or {option('tossups', USUAL_TOSSUPS)} if that is right."
        )
