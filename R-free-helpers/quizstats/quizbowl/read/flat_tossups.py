"""The tossups behind a flat table, which has no row for one on which nobody buzzed."""

import polars as pl

from quizstats.core.options import option
from quizstats.core.tables import Table
from quizstats.core.wording import counted
from quizstats.quizbowl.data import IS_CORRECT, UNKNOWN_CATEGORY

_FEWEST_TO_SHOW_A_REPEAT = 3


def identify(table: Table, notes: list[str]) -> pl.DataFrame:
    """Each row once, with its `question` in the set, its `tossup` in a game and one category."""
    is_numbered = "tossup" in table.cells
    rows = table.cells.rename({"tossup": "number"}, strict=False)
    if not is_numbered:
        rows = _numbered(_whole_games_once(rows))
    key = ["packet", "number"]
    questions = rows.select(key).unique(maintain_order=True).with_row_index("question")
    rows = rows.join(questions, on=key, nulls_equal=True, maintain_order="left").with_columns(
        tossup=pl.col("game").cast(pl.Int64) * questions.height + pl.col("question")
    )
    if is_numbered:
        rows = _each_buzz_once(table, rows, notes)
    if repeats := table.cells.height - rows.height:
        notes.append(f"Counted once: {counted(repeats, 'repeated row')}.")
    labelled = rows.select("question", "category").unique()
    if labelled["category"].has_nulls() or labelled.height > questions.height:
        named = pl.col("category").drop_nulls()
        known = named.first().over("tossup"), named.mode().sort().first().over("question")
        is_placed = pl.col("number").is_not_null()
        sources = pl.when(is_placed).then(pl.coalesce(known)).otherwise("category")
        rows = rows.with_columns(category=sources.fill_null(UNKNOWN_CATEGORY))
    return rows


def asked(rows: pl.DataFrame, regulation: int, notes: list[str]) -> pl.DataFrame:
    """Each game's tossups by category: those that appear in it, and its packet's others."""
    tossups = (
        rows.lazy()
        .select("tossup", "game", "question", "packet", "number", "category")
        .filter(pl.col("number").is_not_null(), pl.col("tossup").is_first_distinct())
        .collect()
    )
    numbers = tossups["number"].unique().to_frame()
    extra = numbers.filter(_is_extra(regulation))["number"]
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
            f"{regulation} long. If games are longer, {option('tossups')} sets their length."
        )
    if rows["number"].has_nulls():
        # Without tossup numbers, a game of wrong buzzes reveals no tossup, yet heard them all.
        blank = rows.select("game", "packet").join(games, on="game", how="anti")
        blank = blank.group_by("game").agg(pl.col("packet").min(), dead=regulation)
        games = pl.concat([games, blank], how="diagonal_relaxed")
    unseen = (pl.col("in_packet").fill_null(regulation) - pl.col("regular").fill_null(0)).clip(0)
    dead = (
        games.filter(pl.col("dead") > 0)
        .join(_packets(tossups, regulation), on="packet", how="left")
        .with_columns(pl.col("category").fill_null(UNKNOWN_CATEGORY))
        .join(seen, on=["game", "packet", "category"], how="left")
        .select("game", "category", tossups=pl.col("dead") * unseen / unseen.sum().over("game"))
    )
    appeared = seen.select("game", "category", tossups=pl.col("seen").cast(pl.Float64))
    return pl.concat([appeared, dead.filter(pl.col("tossups") > 0)])


def readings(rows: pl.DataFrame, regulation: int) -> pl.DataFrame:
    """Each game's tossups that appear, and its packet's others for those that went dead."""
    seen = rows.drop_nulls("number").unique("tossup").with_columns(weight=1.0)
    games = seen.group_by("game").agg(
        pl.col("packet").mode().sort().first(), dead=regulation - pl.len().cast(pl.Int64)
    )
    known = (
        seen.group_by("packet", "question")
        .agg(pl.len(), is_extra=_is_extra(regulation).first())
        .sort("is_extra", "len", "question", descending=[False, True, False])
        .with_columns(slot=pl.int_range(pl.len()).over("packet"))
    )
    slots = games.select(pl.col("packet").unique().sort()).join(
        pl.select(slot=pl.int_range(regulation)), how="cross", maintain_order="left_right"
    )
    # A question on which no room ever buzzed gets a new number.
    unseen = pl.col("question").max() + 1 + pl.int_range(pl.len(), dtype=pl.UInt32)
    packets = slots.join(known, on=["packet", "slot"], how="left", maintain_order="left")
    packets = packets.select("packet", pl.col("question").fill_null(unseen))
    dead = (
        games.filter(pl.col("dead") > 0)
        .join(packets, on="packet")
        .join(seen, on=["game", "question"], how="anti")
        .select("game", "question", weight=pl.col("dead") / pl.len().over("game"))
    )
    every = pl.concat([seen["game", "tossup", "question", "weight"], dead], how="diagonal")
    return every.with_columns(stint="game")


def _is_extra(regulation: int) -> pl.Expr:
    """Whether a tossup is numbered past a game's usual length."""
    number = pl.col("number").cast(pl.String).cast(pl.Int64, strict=False)
    return (number > regulation).fill_null(False)


def _each_buzz_once(table: Table, rows: pl.DataFrame, notes: list[str]) -> pl.DataFrame:
    # Few tossups have two right buzzes or two wrong ones, and only those can hold a repeat.
    contested = rows.lazy().filter(pl.len().over(2 * pl.col("tossup") + IS_CORRECT) > 1).collect()
    buzz = ["tossup", "team", "player", "value", "position"]
    kept = contested.unique(buzz, keep="first", maintain_order=True)
    correct = kept.filter(IS_CORRECT).filter(pl.col("tossup").is_duplicated())
    twice = correct.filter(~pl.struct("tossup", "team").is_first_distinct())
    for again in twice.head(1).iter_rows(named=True):
        first = correct.filter(tossup=again["tossup"], team=again["team"])["row"][0]
        raise table.error(
            again["row"],
            f"{again['team']} already has this tossup right, in row {first}. "
            "Correct the round, tossup, team or buzz_value in one of the two.",
        )
    if both := correct["tossup"].n_unique():
        notes.append(f"Both teams are correct on {counted(both, 'tossup')}, and both get credit.")
    if kept.height == contested.height:
        return rows
    return rows.unique(buzz, keep="first", maintain_order=True)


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


def _packets(tossups: pl.DataFrame, regulation: int) -> pl.DataFrame:
    """Each packet's tossups by category, the unrevealed ones shared out among the rest."""
    readings = tossups.group_by("question", "packet", "category", "is_regular").len()
    questions = readings.sort("len", "category").group_by("question").last()
    counted_here = pl.col("is_regular") | ~pl.col("is_regular").any().over("packet")
    known = questions.filter(counted_here).group_by("packet", "category").len()
    scale = (regulation / pl.col("len").sum().over("packet")).clip(1)
    return known.select("packet", "category", in_packet=pl.col("len") * scale)
