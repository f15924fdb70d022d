"""The one tidy form of a tournament, whichever files it came from."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.names import name_key, near_misses, near_misses_within
from quizstats.core.wording import counted

USUAL_TOSSUPS = 20
UNKNOWN_CATEGORY = "Unknown"
IS_CORRECT = pl.col("value") > 0
IS_NEG = pl.col("value") < 0
IS_PLACED = pl.col("position").is_not_null()

_MOST_HINTS = 10
_MOST_CATEGORIES_COMPARED = 200


def past_the_end(buzzes: int) -> str:
    """The note on buzzes that were moved back to the end of their tossups."""
    return f"Counted as at the end: {counted(buzzes, 'buzz', 'buzzes')} past the last word."


@dataclass(frozen=True)
class Tournament:
    """A stint is a part of a game with no substitution. A `tossup` is one reading, in one game.

    A wrong buzz that may have been on a thrown-out question has no `tossup`.
    Names are categorical, and games, stints and tossups are numbers. There is no question text.
    """

    games: pl.DataFrame  # game, tournament, round, room
    sides: pl.DataFrame  # game, team
    roster: pl.DataFrame  # team, player
    asked: pl.DataFrame  # game, stint, category, tossups
    buzzes: pl.DataFrame  # game, stint, packet, tossup, category, team, player, value, position
    regulation: int  # tossups in a game without overtime
    edition: Edition
    # game, stint, tossup, question (in the set), weight (the chance that it was the one read)
    readings: Callable[[], pl.DataFrame]
    notes: tuple[str, ...] = ()
    # game, stint, team, player, share (of the stint heard); None if everyone hears everything
    seats: pl.DataFrame | None = None
    knows_opponents: bool = True
    knows_tossups: bool = True  # whether a neg can be matched to its tossup
    known_names: dict[str, str] = field(default_factory=dict)  # of players, by alias

    @cached_property
    def placed_games(self) -> pl.DataFrame:
        """The games in which any buzz has a position."""
        return self.buzzes.lazy().filter(IS_PLACED).select("game").unique().collect()

    def coverage(self) -> list[str]:
        """What was read, and what is left out of BPA."""
        unplaced = self.buzzes.lazy().filter(IS_CORRECT, ~IS_PLACED).select("game", "tossup")
        tossups = unplaced.join(self.placed_games.lazy(), on="game").unique().collect().height
        games = self.games.height - self.placed_games.height
        placed = self.buzzes["position"].count()
        teams = self.sides["team"].n_unique()
        game = "game" if self.knows_opponents else "team game"
        read = (
            f"{counted(self.buzzes.height, 'buzz', 'buzzes')}, {placed:,} with a position, in "
            f"{counted(self.games.height, game)} "
            f"{'among' if teams > 1 else 'by'} {counted(teams, 'team')}."
        )
        left_out = [f"{counted(games, game)} with no positions"] if games else []
        if tossups:
            left_out.append(f"{counted(tossups, 'tossup')} whose correct buzz has no position")
        omitted = [f"Left out of exact BPA: {', and '.join(left_out)}."] if left_out else []
        return [read, *omitted, *self.notes, *self._lookalikes()]

    def _lookalikes(self) -> Iterator[str]:
        categories = sorted(self.asked["category"].unique())[:_MOST_CATEGORIES_COMPARED]
        words = {name: set(map(name_key, name.split())) for name in categories}
        pairs = [(a, b) for a in categories for b in categories if words[a] < words[b]]
        for a, b in (pairs + near_misses(categories))[:_MOST_HINTS]:
            yield f"{a} and {b} are counted as two categories."
        for a, b in near_misses(sorted(self.sides["team"].unique()))[:_MOST_HINTS]:
            yield f"{a} and {b} are counted as two teams."
        roster = self.roster.cast(pl.String).sort("team", "player")
        for team, a, b in near_misses_within(roster, "player").head(_MOST_HINTS).iter_rows():
            yield f"{a} and {b} are counted as two players of {team}."
