"""Keeping Quarto's freeze true, finishing what it renders, and putting the site in place."""

from quizstats.site.builder import build
from quizstats.site.folders import new
from quizstats.site.publishing import publish

__all__ = ["build", "new", "publish"]
