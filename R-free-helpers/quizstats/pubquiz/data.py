"""A quiz: who scored what in each round."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from quizstats.core.editions import Edition
from quizstats.core.wording import counted, listed

type Array = NDArray[np.float64]


@dataclass(frozen=True)
class Quiz:
    """Scores as typed, players by rounds, with NaN for a missed round."""

    players: tuple[str, ...]
    rounds: tuple[str, ...]
    scores: Array
    maximum: Array  # for each round; NaN where the sheet does not say
    lower_wins: NDArray[np.bool_]
    edition: Edition
    notes: tuple[str, ...] = ()

    @property
    def order(self) -> Array:
        """The scores with higher always better: a lower-wins round changes sign."""
        return np.where(self.lower_wins, -self.scores, self.scores)

    def to_frame(self) -> pl.DataFrame:
        """A row for each player in each round. A missed round's `score` is null."""
        rounds = {"round": self.rounds, "maximum": self.maximum, "lower_wins": self.lower_wins}
        return (
            pl.DataFrame({"player": self.players})
            .join(pl.DataFrame(rounds), how="cross", maintain_order="left_right")
            .insert_column(2, pl.Series("score", self.scores.ravel()))
            .fill_nan(None)
        )

    def reading(self) -> list[str]:
        """How the sheet was read."""
        lower = listed(self.rounds[column] for column in np.flatnonzero(self.lower_wins))
        direction = (
            f"The lowest score wins in {lower}, which the systems that add points (total, "
            "imputed and percentage) leave out."
        )
        return [
            f"{counted(len(self.players), 'player')}: {listed(self.players)}.",
            f"{counted(len(self.rounds), 'round')}: {listed(self.rounds)}.",
            *([direction] if lower else []),
            *self.notes,
        ]
