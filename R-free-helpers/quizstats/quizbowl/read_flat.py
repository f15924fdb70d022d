"""A flat table of buzzes as a tournament. It has no row for a tossup on which nobody buzzed."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.tables import Table
from quizstats.core.wording import counted
from quizstats.quizbowl.flat_cells import read_cells
from quizstats.quizbowl.tournament import IS_CORRECT, UNKNOWN_CATEGORY, Tournament

_GAME = ("tournament", "round", "room")
_FEWEST_TO_SHOW_A_REPEAT = 3


def read_flat(path: Path, regulation: int, worksheet: str | None, edition_name: str) -> Tournament:
    table = read_cells(path, worksheet)
    given = set(table.cells.columns)
    table = replace(table, cells=_identified(table.cells))
    notes: list[str] = []
    rows, tossups = _without_repeats(table, "tossup" in given, notes)
    sides = rows.group_by("game", "team").agg(pl.col("row").min())
    games = rows.group_by("game").agg(pl.col(_GAME).first())
    _check_schedule(table, sides.join(games, on="game"))
    if "room" not in given:
        notes.append("With no room column, opponents are unknown.")
    elif alone := sides.filter(pl.len().over("game") == 1).height:
        notes.append(
            f"Only one team is named in {counted(alone, 'game')}, and gets every buzz there."
        )
    if tossups["category"].has_nulls() or tossups["is_mixed"].any():
        tossups = _categorised(tossups)
        rows = rows.drop("category").join(tossups["tossup", "category"], on="tossup")
    stint = pl.col("game").alias("stint")
    return Tournament(
        games=games,
        sides=sides.drop("row"),
        roster=rows.select("team", "player").unique(),
        asked=_asked(tossups, regulation, notes).with_columns(stint),
        buzzes=rows.select(
            "game", stint, "packet", "tossup", "category", "team", "player", "value", "position"
        ),
        regulation=regulation,
        edition=Edition.of_own_file(edition_name, table.sha256, table.name),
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


def _without_repeats(
    table: Table, is_numbered: bool, notes: list[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows with each game once, and a row for each tossup on which anyone buzzed."""
    rows = table.cells
    if is_numbered:
        rows = rows.rename({"tossup": "number"})
    else:
        rows = _numbered(_whole_games_once(rows))
    questions = (
        rows.select("packet", "number").unique(maintain_order=True).with_row_index("question")
    )
    rows = rows.join(questions, on=["packet", "number"], nulls_equal=True, maintain_order="left")
    rows = rows.with_columns(
        tossup=pl.col("game").cast(pl.Int64) * questions.height + pl.col("question")
    )
    tossups = _tossups(rows)
    if is_numbered and tossups["may_repeat"].any():
        doubtful = pl.col("tossup").is_in(tossups.filter("may_repeat")["tossup"].implode())
        kept = rows.filter(doubtful).unique(
            ["tossup", "team", "player", "value", "position"], keep="first", maintain_order=True
        )
        correct = kept.filter(IS_CORRECT)
        if (twice := correct.filter(~pl.struct("tossup", "team").is_first_distinct())).height:
            raise table.error(
                twice["row"][0],
                f"{twice['team'][0]} already has this tossup right. Remove one row.",
            )
        if both := correct.height - correct["tossup"].n_unique():
            notes.append(
                f"Both teams are correct on {counted(both, 'tossup')}, and both get credit."
            )
        if kept.height < tossups.filter("may_repeat")["buzzes"].sum():
            rows = pl.concat([rows.filter(~doubtful), kept])
    if repeats := table.cells.height - rows.height:
        notes.append(f"Counted once: {counted(repeats, 'repeated row')}.")
    return rows, tossups.filter(pl.col("number").is_not_null()).join(
        questions["question", "packet"], on="question"
    )


def _tossups(rows: pl.DataFrame) -> pl.DataFrame:
    category = pl.col("category").to_physical()
    return (
        rows.lazy()
        .with_columns(
            correct=IS_CORRECT.cast(pl.UInt32), code=category, who=pl.col("player").to_physical()
        )
        .group_by("tossup")
        .agg(
            pl.col("game", "question", "number", "category").first(),
            buzzes=pl.len(),
            correct=pl.col("correct").sum(),
            known=pl.col("code").count(),
            low=pl.col("code").min(),
            high=pl.col("code").max(),
            first_who=pl.col("who").min(),
            last_who=pl.col("who").max(),
        )
        .with_columns(
            is_mixed=(pl.col("low") != pl.col("high")) | (pl.col("known") < pl.col("buzzes")),
            may_repeat=(pl.col("correct") > 1)
            | (pl.col("buzzes") > 2)
            | ((pl.col("buzzes") > 1) & (pl.col("first_who") == pl.col("last_who"))),
        )
        .select(
            "tossup", "game", "question", "number", "category", "buzzes", "is_mixed", "may_repeat"
        )
        .collect()
    )


def _whole_games_once(rows: pl.DataFrame) -> pl.DataFrame:
    """Without tossup numbers two rows may be alike by chance, but not every row of a game."""
    buzz = ["game", "category", "team", "player", "value", "position"]
    copies = pl.col("alike").min().over("game")
    is_repeated = (pl.col("alike") % copies == 0).all().over("game") & (
        (pl.col("copy") == 0).sum().over("game") >= _FEWEST_TO_SHOW_A_REPEAT
    )
    marked = rows.with_columns(
        alike=pl.len().over(buzz), copy=pl.col("row").cum_count().over(buzz) - 1
    )
    return marked.filter(~is_repeated | (pl.col("copy") * copies < pl.col("alike")))[rows.columns]


def _numbered(rows: pl.DataFrame) -> pl.DataFrame:
    """Each correct buzz is a tossup of its own: a game's first in Science, its second..."""
    count = IS_CORRECT.cum_sum().over("game", "packet", "category")
    label = pl.format("{} #{}", pl.col("category").cast(pl.String).fill_null(""), count)
    return rows.with_columns(number=pl.when(IS_CORRECT).then(label).cast(pl.Categorical))


def _categorised(tossups: pl.DataFrame) -> pl.DataFrame:
    known = pl.col("category").drop_nulls().mode().sort().first().over("question")
    unknown = pl.lit(UNKNOWN_CATEGORY, pl.Categorical)
    return tossups.with_columns(category=pl.coalesce("category", known, unknown))


def _check_schedule(table: Table, sides: pl.DataFrame) -> None:
    sides = sides.sort("row")
    again = sides.filter(~pl.struct("tournament", "round", "team").is_first_distinct())
    for side in again.head(1).iter_rows(named=True):
        raise table.error(
            side["row"], f"{side['team']} is in a second room in round {side['round']}."
        )
    third = sides.filter(pl.col("row").cum_count().over("game") > 2)
    for side in third.head(1).iter_rows(named=True):
        raise table.error(
            side["row"],
            f"{side['team']} is a third team in room {side['room']} in round {side['round']}. "
            "Check the spelling, or tell sites apart with a tournament column.",
        )


def _asked(tossups: pl.DataFrame, regulation: int, notes: list[str]) -> pl.DataFrame:
    """Each game's tossups by category: those that appear in it, and its packet's others."""
    numbers = tossups["number"].unique().to_frame()
    number = pl.col("number").cast(pl.String).cast(pl.Int64, strict=False)
    extra = numbers.filter(number > regulation)["number"]
    tossups = tossups.with_columns(is_regular=~pl.col("number").is_in(extra.implode()))
    seen = tossups.group_by("game", "packet", "category").agg(
        seen=pl.len(), regular=pl.col("is_regular").sum()
    )
    games = (
        seen.group_by("game", "packet")
        .agg(pl.col("seen").sum(), pl.col("regular").sum())
        .sort("seen", "packet")
        .group_by("game")
        .agg(
            pl.col("packet").last(),
            dead=regulation - pl.col("seen").sum().cast(pl.Int64),
            extra=pl.col("seen").sum() > pl.col("regular").sum(),
        )
    )
    if short := games.filter("extra", pl.col("dead") >= 0).height:
        notes.append(
            f"Tossups are numbered past {regulation} in {counted(short, 'game')} counted as "
            f"{regulation} long. For longer games, pass --tossups."
        )
    unseen = (pl.col("in_packet") - pl.col("regular").fill_null(0)).clip(0)
    dead = (
        games.filter(pl.col("dead") > 0)
        .join(_packets(tossups, regulation), on="packet")
        .join(seen, on=["game", "packet", "category"], how="left")
        .select("game", "category", tossups=pl.col("dead") * unseen / unseen.sum().over("game"))
    )
    appeared = seen.select("game", "category", tossups=pl.col("seen").cast(pl.Float64))
    return pl.concat([appeared, dead.filter(pl.col("tossups") > 0)])


def _packets(tossups: pl.DataFrame, regulation: int) -> pl.DataFrame:
    """Each packet's tossups by category, the unrevealed ones shared out among the rest."""
    readings = tossups.group_by("question", "packet", "category", "is_regular").len()
    questions = readings.sort("len", "category").group_by("question").last()
    counted_here = pl.col("is_regular") | ~pl.col("is_regular").any().over("packet")
    known = questions.filter(counted_here).group_by("packet", "category").len()
    scale = (regulation / pl.col("len").sum().over("packet")).clip(1)
    return known.select("packet", "category", in_packet=pl.col("len") * scale)
