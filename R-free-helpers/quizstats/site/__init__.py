"""Building the report: compute each chapter, render the pages, and put the site in place."""

from quizstats.site.builder import build

__all__ = ["build"]
