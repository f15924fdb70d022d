"""Keeping Quarto's freeze true, finishing what it renders, and putting the site in place."""

from quizstats.site.builder import build
from quizstats.site.folders import new

__all__ = ["build", "new"]
