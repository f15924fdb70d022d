"""What a chapter shows: citable figures and tables, and computed prose. See docs/chapters.md."""

from quizstats.exhibits import charts, theme
from quizstats.exhibits.chapter import Chapter
from quizstats.exhibits.prose import bullets, names, only_if, program, text

__all__ = ["Chapter", "bullets", "charts", "names", "only_if", "program", "text", "theme"]
