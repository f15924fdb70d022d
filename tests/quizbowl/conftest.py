import re
from unittest.mock import MagicMock

import pytest

from page_code import execute
from quizstats import exhibits
from quizstats.core.project import root

INCLUDE = re.compile(r"\{\{< include (\S+) >\}\}")


@pytest.fixture(scope="session")
def page_source():
    """Some files of the chapter, with their includes."""

    def read(*files):
        source = "\n".join((root() / "posts" / "bpa" / name).read_text("utf-8") for name in files)
        return INCLUDE.sub(lambda match: read(match[1]), source)

    return read


@pytest.fixture(scope="session")
def run_page(page_source):
    """Run the files' cells without drawing, from the `given` values. Gives what they defined."""

    def run(*files, **given):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(exhibits, "Chapter", MagicMock(MOST_ROWS=exhibits.Chapter.MOST_ROWS))
            return execute(page_source(*files), given)[0]

    return run
