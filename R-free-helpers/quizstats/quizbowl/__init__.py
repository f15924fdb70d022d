"""Quizbowl's buzz point AUC (BPA). Figures are in `charts`."""

from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.rank import bpa
from quizstats.quizbowl.rank.curves import buzz_curves, leading_names
from quizstats.quizbowl.read import read_tournament

__all__ = ["Tournament", "bpa", "buzz_curves", "leading_names", "read_tournament"]
