"""The figures quoted from the thread "Introducing BPA", and the names that it uses."""

from quizstats.core.project import published_figures

FIGURES = published_figures("quizbowl")
ALIASES = {p["alias"]: p["name"] for p in FIGURES["players"] if "alias" in p}
