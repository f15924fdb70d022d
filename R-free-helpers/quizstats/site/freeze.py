"""Keeping Quarto's freeze true. By itself, it notices a change to a page's source alone."""

import hashlib
import json
import lzma
import shutil
from pathlib import Path

from quizstats.core.cache import digest, path_digest
from quizstats.core.errors import SourceError
from quizstats.core.results import DOWNLOADS
from quizstats.site.pages import Page

STORED_PAGE = "page.json.xz"


def refresh(page: Page) -> SourceError | None:
    """Drop a frozen result that is out of date. If data is lacking, supply the stored one."""
    lack = None
    try:
        key = page.key()
    except SourceError as error:
        if page.own_files or page.has_kept_episodes or not (page.stored / STORED_PAGE).is_file():
            raise
        key, lack = digest(page.text_key(), path_digest(page.stored)), error
    if key_of(page) != key:
        drop(page)
        if lack:
            _supply(page)
        page.results.parent.mkdir(parents=True, exist_ok=True)
        _key_path(page).write_text(key)
    return lack


def key_of(page: Page) -> str | None:
    """What the frozen result was computed from. None unless it is complete."""
    parts = (_key_path(page), frozen_page(page), notebook_path(page))
    return parts[0].read_text() if all(path.is_file() for path in parts) else None


def drop(page: Page) -> None:
    for freezer in ("_freeze", ".quarto/_freeze"):
        shutil.rmtree(page.project / freezer / "posts" / page.name, ignore_errors=True)


def disown(page: Page) -> None:
    """Let a result be shown once, and never be taken for the usual one."""
    _key_path(page).write_text("other parameters")


def frozen_page(page: Page) -> Path:
    return page.results.parent / page.source.stem / "execute-results" / "html.json"


def notebook_path(page: Page) -> Path:
    """It is written last, so a chapter that has one ran to its end."""
    return page.results / DOWNLOADS / f"{page.name}.ipynb"


def _key_path(page: Page) -> Path:
    return page.results.parent / "key"


def _supply(page: Page) -> None:
    shutil.copytree(page.stored, page.results, ignore=shutil.ignore_patterns(STORED_PAGE))
    frozen = json.loads(lzma.decompress((page.stored / STORED_PAGE).read_bytes()))
    # Quarto must accept it even if the page has been edited, since it cannot be run.
    frozen["hash"] = hashlib.md5(page.source.read_text("utf-8").encode()).hexdigest()
    frozen_page(page).parent.mkdir(parents=True)
    frozen_page(page).write_text(json.dumps(frozen))
    (page.results.parent / "stored").touch()
