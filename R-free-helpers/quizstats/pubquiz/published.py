"""The figures and examples quoted from Andrew Lawrence's PubQuizScoreR."""

from quizstats.core.project import published_figures

FIGURES = published_figures("pubquiz")
