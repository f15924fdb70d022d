"""What the home page and the index of figures show of every chapter."""

from collections import Counter
from pathlib import Path

import msgspec

from quizstats.exhibits import records
from quizstats.exhibits.markup import PageHtml, fill


def findings() -> PageHtml:
    """Each chapter's finding and first figure."""
    return PageHtml(fill("findings.html", chapters=records.chapters(_root())))


def verdicts() -> Counter[str]:
    """How many published figures got each verdict."""
    return sum((Counter(c.verdicts) for c in records.chapters(_root()).values()), Counter())


def gallery() -> PageHtml:
    """Every exhibit. Also writes them to `exhibits.json`."""
    chapters = records.chapters(_root())
    listing = [exhibit for chapter in chapters.values() for exhibit in chapter.exhibits]
    (_root() / "exhibits.json").write_bytes(msgspec.json.format(msgspec.json.encode(listing)))
    return PageHtml(fill("gallery.html", chapters=chapters))


def _root() -> Path:
    return records.site_root() or Path.cwd()
