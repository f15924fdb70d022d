"""Drops each chapter's frozen result if anything that it depends on has changed."""

from quizstats.site.hooks import before_render

before_render()
