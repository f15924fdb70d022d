"""Games that the team with the lower BPA won, and why."""

import polars as pl

from quizstats.quizbowl.data import IS_CORRECT, IS_NEG, IS_PLACED, Tournament
from quizstats.quizbowl.rank import ledger

CAUSES = ("Waiting out negs", "Bonuses", "Category strength", "Something else")
STRONG_CATEGORY = 2  # times the opponent's BPA, in other games


def results(tournament: Tournament, bonuses: pl.DataFrame) -> pl.DataFrame:
    """Each game of two teams, with its rebuilt score and its `published` BPA, the winner first.

    `bonuses` has `tournament, round, room, team, bonus_points, bonuses`.
    """
    earned = bonuses.join(tournament.games, on=["tournament", "round", "room"])
    book = ledger.published(tournament, per_category=False, per_game=True)
    sides = (
        tournament.buzzes.group_by("game", "team")
        .agg(tossup_points=pl.col("value").sum(), is_placed=IS_PLACED.all())
        .join(
            earned.select("game", "team", "bonus_points", "bonuses"),
            on=["game", "team"],
            how="left",
        )
        .join(
            book.totals(["game", "team"]).select("game", "team", "bpa").collect(),
            on=["game", "team"],
            how="left",
        )
        .with_columns(pl.col("bonus_points", "bonuses").fill_null(0), pl.col("bpa").round(9))
        .with_columns(score=(pl.col("tossup_points") + pl.col("bonus_points")).cast(pl.Int64))
    )
    is_ahead = (pl.col("score") > pl.col("score_loser")) | (
        (pl.col("score") == pl.col("score_loser")) & (pl.col("team") < pl.col("team_loser"))
    )
    return (
        sides.join(sides, on="game", suffix="_loser")
        .filter(is_ahead)
        .with_columns(
            total_bpa=pl.col("bpa") + pl.col("bpa_loser"),
            is_decisive=pl.col("is_placed")
            & pl.col("is_placed_loser")
            & (pl.col("score") > pl.col("score_loser")),
        )
        .sort("game")
    )


def upsets(tournament: Tournament, games: pl.DataFrame) -> pl.DataFrame:
    """The upsets among `results`, with a column for each cause: would it alone undo the upset?"""
    upset = games.filter("is_decisive", pl.col("bpa") < pl.col("bpa_loser"))
    gap = (pl.col("bpa_loser") - pl.col("bpa")) * tournament.regulation / 100
    rate = (pl.col("bonus_points") + pl.col("bonus_points_loser")) / (
        pl.col("bonuses") + pl.col("bonuses_loser")
    )
    margin_at_one_rate = (pl.col("tossup_points") - pl.col("tossup_points_loser")) + rate * (
        pl.col("bonuses") - pl.col("bonuses_loser")
    )
    waiting, bonuses, categories, other = CAUSES
    flagged = upset.join(_unhurried(tournament, upset), on="game").with_columns(
        (pl.col("waited") >= gap).alias(waiting),
        (margin_at_one_rate <= 0).alias(bonuses),
        (pl.col("sat") >= gap).alias(categories),
    )
    flagged = flagged.with_columns((~pl.any_horizontal(CAUSES[:-1])).alias(other))
    return flagged.with_columns(cause=pl.coalesce(pl.when(c).then(pl.lit(c)) for c in CAUSES))


def causes(explained: pl.DataFrame) -> pl.DataFrame:
    """For each cause: the upsets where it is the first to apply, and all where it applies."""
    rows = [(c, explained.filter(cause=c).height, explained[c].sum()) for c in CAUSES]
    return pl.DataFrame(rows, ["cause", "games", "applies_in"], orient="row")


def _unhurried(tournament: Tournament, upset: pl.DataFrame) -> pl.DataFrame:
    """The area that each winner gave up after negs (`waited`) and in strong categories (`sat`)."""
    pairs = upset.select("game", "team", "team_loser")
    negs = (
        tournament.buzzes.filter(IS_NEG)
        .group_by("tossup", team_loser="team")
        .agg(neg=pl.col("position").min())
    )
    elsewhere = _bpa_elsewhere(tournament)
    gets = (
        tournament.buzzes.filter(IS_CORRECT)
        .join(pairs, on=["game", "team"])
        .join(negs, on=["tossup", "team_loser"], how="left")
        .join(elsewhere, on=["game", "team", "category"], how="left")
        .join(
            elsewhere.rename({"team": "team_loser"}),
            on=["game", "team_loser", "category"],
            how="left",
        )
    )
    position, is_live = pl.col("position"), pl.col("neg").is_null()
    is_strong = (pl.col("elsewhere") > STRONG_CATEGORY * pl.col("elsewhere_right")).fill_null(False)
    usual = position.filter(is_live & ~is_strong).mean()
    return gets.group_by("game").agg(
        waited=(position - pl.col("neg")).clip(0).sum(),
        sat=(position.filter(is_live & is_strong) - usual).clip(0).sum(),
    )


def _bpa_elsewhere(tournament: Tournament) -> pl.DataFrame:
    """Each team's BPA in each category, in all of its games but one."""
    totals = ledger.exact(tournament).totals(["game", "team", "category"]).collect()
    area, heard = (
        pl.col(c).sum().over("team", "category") - pl.col(c) for c in ("area", "tossups_heard")
    )
    return totals.select("game", "team", "category", elsewhere=(area / heard).fill_nan(None))
