"""Quizbowl's buzz point AUC (BPA). Figures are in `charts`."""

from quizstats.quizbowl.curves import buzz_curves, leading_names
from quizstats.quizbowl.rankings import bpa
from quizstats.quizbowl.read import read_tournament
from quizstats.quizbowl.tournament import Tournament

__all__ = ["Tournament", "bpa", "buzz_curves", "leading_names", "read_tournament"]
