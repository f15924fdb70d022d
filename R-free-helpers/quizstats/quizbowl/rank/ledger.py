"""BPA's two sums, the area and the tossups heard, under each definition. See docs/methods.md."""

from dataclasses import dataclass

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.quizbowl.data import IS_CORRECT, IS_NEG, IS_PLACED, Tournament


@dataclass(frozen=True)
class Ledger:
    """The buzzes that count, each with its `area`, and the tossups that count, for each team."""

    buzzes: pl.LazyFrame
    heard: pl.LazyFrame  # game, stint, team, category, tossups
    roster: pl.DataFrame
    seats: pl.DataFrame | None

    def totals(self, keys: list[str]) -> pl.LazyFrame:
        """`area`, `tossups_heard` and `bpa` for the team and any of player, category and game."""
        heard = self.heard_by(keys)
        area = self.buzzes.group_by(keys).agg(pl.col("area").sum())
        bpa = 100 * pl.col("area") / pl.col("tossups_heard")
        return (
            heard.join(area, on=keys, how="left")
            .with_columns(pl.col("area").fill_null(0), pl.col("tossups_heard").round(9))
            .with_columns(bpa=pl.when(pl.col("tossups_heard") > 0).then(bpa))
        )

    def heard_by(self, keys: list[str]) -> pl.LazyFrame:
        if "player" not in keys:
            return self.heard.group_by(keys).agg(tossups_heard=pl.col("tossups").sum())
        kept = [key for key in keys if key != "player"]
        if self.seats is None:
            return self.heard_by(kept).join(self.roster.lazy(), on="team")
        seats = self.seats.lazy().drop("game")
        tossups = pl.col("tossups") * pl.col("share")
        return (
            self.heard.join(seats, on=["stint", "team"])
            .group_by(keys)
            .agg(tossups_heard=tossups.sum())
        )


def exact(tournament: Tournament, *, live: bool = False, neg_adjusted: bool = False) -> Ledger:
    """`1 - position` for each correct buzz, over the tossups whose outcome is known."""
    if (live or neg_adjusted) and not (tournament.knows_opponents and tournament.knows_tossups):
        raise InputError(
            f"{option('live' if live else 'neg_adjusted')} must match negs to tossups. "
            f"Give {tournament.edition.name} the columns room and tossup, or leave the option out."
        )
    placed = tournament.placed_games.lazy()
    buzzes = tournament.buzzes.lazy()
    spoils = IS_CORRECT & ~IS_PLACED
    if live or neg_adjusted:
        spoils |= IS_NEG if live else IS_NEG & ~IS_PLACED
    left_out = (
        buzzes.filter(spoils, pl.col("tossup").is_not_null())
        .unique("tossup")
        .select("tossup", "game", "stint", "category")
        .collect()
        .lazy()
    )
    counted = buzzes.filter(IS_PLACED).join(left_out, on="tossup", how="anti")
    area = pl.when(IS_CORRECT).then(1 - pl.col("position")).otherwise(0)
    if neg_adjusted:
        ended = pl.when(IS_CORRECT).then("position").min().over("tossup").fill_null(1)
        area = area - pl.when(IS_NEG).then((ended - pl.col("position")).clip(0)).otherwise(0)
    asked = pl.concat(
        [
            tournament.asked.lazy().select("game", "stint", "category", "tossups"),
            left_out.select("game", "stint", "category", tossups=-1.0),
        ]
    )
    heard = asked.join(placed, on="game", how="semi").join(tournament.sides.lazy(), on="game")
    return Ledger(counted.with_columns(area=area), heard, tournament.roster, tournament.seats)


def published(tournament: Tournament, *, per_category: bool, per_game: bool) -> Ledger:
    """The thread's script: whole percents, over a full packet for each that a team buzzed in.

    Its tables of single games use the unrounded area, over one full packet.
    """
    buzzes = tournament.buzzes.lazy().filter(IS_PLACED)
    if per_game:
        credit = 1 - pl.col("position")
        packets = tournament.sides.lazy().join(tournament.placed_games.lazy(), on="game")
    else:
        credit = (101 - (100 * pl.col("position")).round(mode="half_to_even")) / 100
        packets = buzzes.group_by("team", "packet").agg(pl.col("game").min())
    if per_category:
        in_game = tournament.asked.lazy().group_by("game", "category").agg(pl.col("tossups").sum())
        usual = in_game.group_by("category").agg(pl.col("tossups").median())
        heard = packets.join(usual, how="cross")
    else:
        heard = packets.with_columns(tossups=float(tournament.regulation))
    area = pl.when(IS_CORRECT).then(credit).otherwise(0)
    return Ledger(buzzes.with_columns(area=area), heard, tournament.roster, None)
