"""BPA tables, with the familiar figures beside them."""

from typing import Literal

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.quizbowl.data import IS_CORRECT, IS_NEG, Tournament
from quizstats.quizbowl.rank import ledger
from quizstats.quizbowl.rank.ledger import Ledger

type Method = Literal["exact", "published", "solo"]
type Unit = Literal["player", "team", "game"]

_GET = 10


def bpa(
    tournament: Tournament,
    by: Unit = "player",
    *,
    per_category: bool = False,
    method: Method = "exact",
    live: bool = False,
    neg_adjusted: bool = False,
    intervals: bool = False,
) -> pl.DataFrame:
    """Rank players, teams or games by BPA. docs/methods.md defines each choice.

    Whoever has positions in fewer than half of their games is listed with no `rank`, and so is
    a player who heard under a quarter as many tossups as the median player.
    `intervals` adds `lower_95` and `upper_95`, from resampling games. The method `solo` fits the
    race model, and always gives its intervals.
    """
    if by not in ("player", "team", "game"):
        raise InputError(f"{option('by')} must be player, team or game, not {by}.")
    _check_method(method, by == "game" or per_category, live or neg_adjusted)
    if method == "published":
        book = ledger.published(tournament, per_category=per_category, per_game=by == "game")
    else:
        book = ledger.exact(tournament, live=live, neg_adjusted=neg_adjusted)
    category = ["category"] if per_category else []
    if by == "game":
        if intervals:
            raise InputError(f"One game has no interval. Leave out {option('intervals')}.")
        if not tournament.knows_opponents:
            raise InputError(
                f"{tournament.edition.name} has no column room, so its games are unknown. "
                f"Add one, or use {option('by', 'team')}."
            )
        return _ranked(_games(tournament, book, category), category, pl.lit(True))
    who = ["player", "team"] if by == "player" else ["team"]
    keys = [*who, *category]
    table = _competitors(tournament, book, who, category)
    if method == "solo":
        from quizstats.quizbowl.model import solo_bpa

        # Someone with no position in any game has only the prior, which is no rating.
        rated = table.drop_nulls("bpa").select(who).join(solo_bpa(tournament, by).lazy(), on=who)
        table = (
            table.join(rated, on=who, how="left").with_columns(bpa="bpa_right").drop("bpa_right")
        )
    elif intervals:
        from quizstats.quizbowl.rank.resampling import bpa_intervals

        table = table.join(bpa_intervals(book, keys).lazy(), on=keys, how="left")
    qualifies = 2 * pl.col("games_with_positions") >= pl.col("games")
    if by == "player":
        qualifies &= _heard_enough(who)
    return _ranked(table, category, qualifies)


def _check_method(method: str, is_split: bool, counts_negs: bool) -> None:
    if method not in ("exact", "published", "solo"):
        raise InputError(f"{option('method')} must be exact, published or solo, not {method}.")
    if counts_negs and method != "exact":
        raise InputError(f"Live and neg-adjusted BPA need {option('method', 'exact')}.")
    if is_split and method == "solo":
        raise InputError(
            "Solo BPA rates players and teams over the whole set. For categories or games, use "
            f"{option('method', 'exact')}."
        )


def _heard_enough(who: list[str]) -> pl.Expr:
    """Over all categories together, so that a player has a place in each or in none."""
    heard = pl.col("tossups_heard").sum().over(who).round(6)
    return 4 * heard >= heard.filter(pl.struct(who).is_first_distinct()).median()


def _competitors(
    tournament: Tournament, book: Ledger, who: list[str], category: list[str]
) -> pl.LazyFrame:
    keys = [*who, *category]
    value = pl.col("value")
    flags = {
        "powers": value > _GET,
        "gets": IS_CORRECT & (value <= _GET),
        "negs": IS_NEG,
        "points": value,
    }
    counts = (
        tournament.buzzes.lazy()
        .with_columns(**flags, mean_position=pl.when(IS_CORRECT).then("position"))
        .group_by(keys)
        .agg(pl.col(*flags).sum(), pl.col("mean_position").mean())
    )
    table = _attendance(tournament, who)
    totals = book.totals(keys)
    if category:
        # Only the categories that each has heard, or buzzed in.
        table = table.join(totals.join(counts, on=keys, how="full", coalesce=True), on=who)
    else:
        table = table.join(totals, on=keys, how="left").join(counts, on=keys, how="left")
    return table.with_columns(pl.col(*flags, "tossups_heard").fill_null(0)).select(
        *keys,
        "bpa",
        "tossups_heard",
        "games",
        "games_with_positions",
        "powers",
        "gets",
        "negs",
        (pl.col("points") / pl.col("games")).alias("points_per_game"),
        "mean_position",
    )


def _attendance(tournament: Tournament, who: list[str]) -> pl.LazyFrame:
    if "player" in who and tournament.seats is None:
        return _attendance(tournament, ["team"]).join(tournament.roster.lazy(), on="team")
    present = (
        tournament.seats if "player" in who and tournament.seats is not None else tournament.sides
    )
    is_placed = pl.col("game").is_in(tournament.placed_games["game"].implode())
    games = present.lazy().select("game", *who).unique()
    return games.group_by(who).agg(games=pl.len(), games_with_positions=is_placed.sum())


def _games(tournament: Tournament, book: Ledger, category: list[str]) -> pl.LazyFrame:
    """Each game's total, with the team that has the higher BPA first."""
    sides = book.totals(["game", "team", *category]).drop_nulls("bpa")
    return (
        sides.sort("bpa", "team", descending=[True, False])
        .group_by("game", *category)
        .agg(
            pl.col("team").first(),
            pl.col("team").get(1, null_on_oob=True).alias("opponent"),
            pl.col("bpa").sum(),
            pl.col("tossups_heard").first(),
            team_bpa=pl.col("bpa").first(),
            opponent_bpa=pl.col("bpa").get(1, null_on_oob=True),
        )
        .join(tournament.games.lazy(), on="game")
        .select(
            "team",
            "opponent",
            *category,
            "bpa",
            "tossups_heard",
            "team_bpa",
            "opponent_bpa",
            "tournament",
            "round",
            "room",
        )
    )


def _ranked(table: pl.LazyFrame, category: list[str], qualifies: pl.Expr) -> pl.DataFrame:
    # Sums in another order must not break a tie.
    table = table.with_columns(pl.col(pl.Float64).round(10), pl.col(pl.Categorical).cast(pl.String))
    rank = pl.col("rank").rank("min", descending=True)
    ranked = table.select(pl.when(qualifies).then("bpa").alias("rank"), pl.all())
    ranked = ranked.with_columns(rank.over(category) if category else rank)
    order = [*category, "rank", -pl.col("bpa"), pl.col(pl.String)]
    return ranked.sort(order, nulls_last=True).collect()
