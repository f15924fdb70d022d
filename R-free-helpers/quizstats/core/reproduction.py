"""Setting our figures beside an article's."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import polars as pl

from quizstats.core.wording import listed

REPRODUCED = "reproduced"
CORRECTED = "corrected"
DIFFERS = "differs"
NO_DATA = "no data"
_FLOAT_SLACK = 1e-9


@dataclass(frozen=True)
class Check:
    """One published figure. `ours` is None when there is no data to recompute it from.

    `corrected` is the right value of a figure that the article got wrong: ours must meet that.
    """

    quantity: str
    published: float
    ours: float | None
    tolerance: float = 0.0
    corrected: float | None = None

    @property
    def verdict(self) -> str:
        if self.ours is None:
            return NO_DATA
        for target, verdict in ((self.published, REPRODUCED), (self.corrected, CORRECTED)):
            if target is not None and abs(self.ours - target) <= self.tolerance + _FLOAT_SLACK:
                return verdict
        return DIFFERS


def compare(checks: Iterable[Check]) -> pl.DataFrame:
    """Columns `quantity, published, ours, difference, tolerance, verdict`."""
    numbers = dict.fromkeys(["published", "ours", "tolerance"], pl.Float64)
    frame = pl.DataFrame(
        [(c.quantity, c.published, c.ours, c.tolerance, c.verdict) for c in checks],
        schema={"quantity": pl.String, **numbers, "verdict": pl.String},
        orient="row",
    )
    return frame.insert_column(3, (pl.col("ours") - pl.col("published")).alias("difference"))


def summary(verdicts: Mapping[str, int]) -> str:
    """A count of each verdict, in a sentence."""
    endings = {
        REPRODUCED: "reproduce {}",
        CORRECTED: "correct {}",
        DIFFERS: "fail to match {}",
        NO_DATA: "have no data for {}",
    }
    parts = (
        words.format(verdicts[verdict])
        for verdict, words in endings.items()
        if verdicts.get(verdict)
    )
    return f"Of the {sum(verdicts.values())} published figures that we check, we {listed(parts)}."
