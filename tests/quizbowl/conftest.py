from unittest.mock import MagicMock

import pytest

from page_code import execute, source_of
from quizstats import exhibits
from quizstats.exhibits.table_html import to_html


class Page(dict):
    """What a page's cells defined, with its prose and what it gave to its chapter."""

    def __init__(self, variables, prose):
        super().__init__(variables)
        self.prose = prose
        calls = self["chapter"].method_calls
        self.finding = next((args[0] for name, args, _ in calls if name == "finding"), None)
        self.exhibits = {
            args[0]: {"shown": args[1], **options}
            for name, args, options in calls
            if name in ("figure", "table")
        }

    def html(self, exhibit):
        return to_html(self.exhibits[exhibit]["shown"])


@pytest.fixture
def without_solo(monkeypatch):
    """Spares a page its fit, by putting every tournament past the model's limit."""
    monkeypatch.setattr("quizstats.quizbowl.model.counts.MAX_BUZZES", 0)


@pytest.fixture(scope="session")
def run_page():
    """Run the chapter's files without drawing, from the `given` values."""

    def run(*files, **given):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(exhibits, "Chapter", MagicMock(MOST_ROWS=exhibits.Chapter.MOST_ROWS))
            return Page(*execute(source_of("bpa", *files), given, inline=True))

    return run
