"""A flat table of buzzes as a tournament."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.wording import counted
from quizstats.quizbowl.data import USUAL_TOSSUPS, Tournament
from quizstats.quizbowl.read import flat_checks, flat_tossups
from quizstats.quizbowl.read.flat_cells import read_cells

_GAME = ("tournament", "round", "room")


def read_flat(
    path: Path, tossups: int | None, worksheet: str | None, edition_name: str
) -> Tournament:
    notes: list[str] = []
    table = read_cells(path, worksheet, notes)
    given = set(table.cells.columns)
    table = replace(table, cells=_identified(table.cells))
    rows = flat_tossups.identify(table, notes)
    sides = rows.group_by("game", "team").agg(pl.col("row").min(), buzzes=pl.len())
    games = rows.group_by("game").agg(pl.col(_GAME).first())
    schedule = sides.join(games, on="game").sort("row")
    flat_checks.check_schedule(table, schedule)
    if flat_checks.shows_what_is_usual(schedule):
        flat_checks.check_stray_rounds(table, schedule)
        if tossups is None and given & {"tossup", "room"}:
            flat_checks.check_length(table, rows, is_numbered="tossup" in given)
    regulation = tossups or USUAL_TOSSUPS
    if "room" not in given:
        notes.append("With no room column, opponents are unknown.")
    elif alone := sides.filter(pl.len().over("game") == 1).height:
        notes.append(
            f"Only one team is named in {counted(alone, 'game')}, and gets every buzz there."
        )
    stint = pl.col("game").alias("stint")
    return Tournament(
        games=games,
        sides=sides.select("game", "team"),
        roster=rows.select("team", "player").unique(),
        asked=flat_tossups.asked(rows, regulation, notes).with_columns(stint),
        buzzes=rows.select(
            "game", stint, "packet", "tossup", "category", "team", "player", "value", "position"
        ),
        regulation=regulation,
        edition=Edition.of_own_file(edition_name, table.sha256, table.name),
        readings=partial(flat_tossups.readings, rows, regulation),
        notes=tuple(notes),
        knows_opponents="room" in given,
        knows_tossups="tossup" in given,
    )


def _identified(cells: pl.DataFrame) -> pl.DataFrame:
    """Fill in the columns that a table may lack, and number its games."""
    absent = {
        c: pl.lit(None, pl.Categorical) for c in (*_GAME, "category", "packet") if c not in cells
    }
    side = "room" if "room" in cells else "team"
    cells = cells.with_columns(**absent).with_columns(
        round=pl.coalesce("round", "packet"), packet=pl.coalesce("packet", "round")
    )
    key = ["tournament", "round", side]
    games = cells.select(key).unique(maintain_order=True).with_row_index("game")
    return cells.join(games, on=key, nulls_equal=True, maintain_order="left")
