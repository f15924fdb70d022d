"""A quiz: who scored what in each round."""

from dataclasses import dataclass

import numpy as np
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
    def points(self) -> Array:
        """The scores with higher always better: a lower-wins round swaps its best and worst."""
        mirrored = np.nanmax(self.scores, axis=0) + np.nanmin(self.scores, axis=0) - self.scores
        return np.where(self.lower_wins, mirrored, self.scores)

    @property
    def order(self) -> Array:
        """Like `points`, for uses that need the order alone: no rounding can make a tie."""
        return np.where(self.lower_wins, -self.scores, self.scores)

    def reading(self) -> list[str]:
        """How the sheet was read."""
        lower = [
            name for name, is_lower in zip(self.rounds, self.lower_wins, strict=True) if is_lower
        ]
        return [
            f"{counted(len(self.players), 'player')}: {listed(self.players)}.",
            f"{counted(len(self.rounds), 'round')}: {listed(self.rounds)}.",
            *([f"The lowest score wins in {listed(lower)}."] if lower else []),
            *self.notes,
        ]
