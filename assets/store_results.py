"""`make freeze`: keep the results of the pinned data in `data/stored/`, for machines without it."""

import lzma
import shutil
import sys

from quizstats.core import sources
from quizstats.core.cache import path_digest
from quizstats.core.errors import QuizstatsError, SourceError
from quizstats.site import builder, folders, freeze, pages


def refresh() -> None:
    """Replace the stored results of every chapter that needs other people's data."""
    with folders.workplace() as project:
        needy = [page for page in pages.find(project, {}) if page.source_names]
        pinned = {source.sha256 for source in sources.catalogue().values()}
        for page in needy:
            if page.has_kept_episodes:
                raise SourceError(
                    "Stored results hold the pinned data alone. Run this in a copy of the project "
                    "that has nothing in data/episodes/."
                )
            if not pinned.issuperset(map(path_digest, page.data())):
                raise SourceError(
                    f"The {page.name} chapter would read data that is not the pinned edition. "
                    "Pin it in data/sources.toml, or run with an empty QUIZSTATS_CACHE."
                )
        builder.draft(project, {})
        shutil.rmtree(project / "data" / "stored", ignore_errors=True)
        for page in needy:
            stored = shutil.copytree(page.results, page.stored)
            packed = lzma.compress(freeze.frozen_page(page).read_bytes())
            (stored / freeze.STORED_PAGE).write_bytes(packed)
            (stored / "text.sha256").write_text(page.text_key())


if __name__ == "__main__":
    try:
        refresh()
    except QuizstatsError as error:
        sys.exit(str(error))
