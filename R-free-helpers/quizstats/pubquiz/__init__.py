"""Bring-your-own pub quizzes: reading a score sheet and ranking it. Figures are in `charts`."""

from quizstats.pubquiz.data import Quiz
from quizstats.pubquiz.model import Posterior, fit, latent_skill
from quizstats.pubquiz.rank import compare_systems, path_to_victory, standings, unplaced, verdict
from quizstats.pubquiz.rank.systems import SYSTEMS
from quizstats.pubquiz.read import read_quiz

__all__ = [
    "SYSTEMS",
    "Posterior",
    "Quiz",
    "compare_systems",
    "fit",
    "latent_skill",
    "path_to_victory",
    "read_quiz",
    "standings",
    "unplaced",
    "verdict",
]
