"""Adds the downloads, the citations and the lists of chapters to what Quarto has rendered."""

from quizstats.site.hooks import after_render

after_render()
