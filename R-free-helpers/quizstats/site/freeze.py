"""`make freeze`: store the results of the pinned data in `_freeze/`. It takes no user's files."""

import shutil
import sys

from quizstats.core import cache, sources
from quizstats.core.errors import QuizstatsError, SourceError
from quizstats.site import chapters
from quizstats.site.builder import compute


def refresh() -> None:
    """Replace the stored results of every chapter that needs other people's data."""
    pages = [page for page in chapters.find({}) if page.data or page.lacks]
    pinned = {source.sha256 for source in sources.catalogue().values()}
    for page in pages:
        if page.lacks:
            raise page.lacks
        if not pinned.issuperset(map(cache.path_digest, page.data)):
            raise SourceError(
                f"The {page.name} chapter would read data that is not the pinned edition. "
                "Pin it in data/sources.toml, or run with an empty QUIZSTATS_CACHE."
            )
    computed = compute(pages, chapters.shared_key())
    shutil.rmtree(chapters.STORED)
    for page, results in computed:
        shutil.copytree(results, chapters.STORED / page.name, ignore=shutil.ignore_patterns(".*"))


if __name__ == "__main__":
    try:
        refresh()
    except QuizstatsError as error:
        sys.exit(str(error))
