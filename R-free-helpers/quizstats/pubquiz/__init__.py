"""Bring-your-own pub quizzes: reading a score sheet and ranking it. Figures are in `charts`."""

from quizstats.pubquiz.bayes import latent_skill
from quizstats.pubquiz.quiz import Quiz
from quizstats.pubquiz.read import read_quiz
from quizstats.pubquiz.results import compare_systems, path_to_victory, standings, verdict

__all__ = [
    "Quiz",
    "compare_systems",
    "latent_skill",
    "path_to_victory",
    "read_quiz",
    "standings",
    "verdict",
]
