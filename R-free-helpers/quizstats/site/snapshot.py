"""Freezing a chapter's exhibits as an edition, whose address follows from what it shows."""

import shutil
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from quizstats.core import sources
from quizstats.core.cache import digest, path_digest
from quizstats.core.results import DOWNLOADS, TYPED_ROWS, Exhibit, Results
from quizstats.core.templates import fill
from quizstats.site import archive, embeds
from quizstats.site.archive import Manifest
from quizstats.site.citing import Citer
from quizstats.site.pages import Page

_ID_DIGITS = 12
_FIGURE_FILES = ("svg", "png", "csv", "wide.svg", "narrow.svg")


def today() -> str:
    return datetime.now(UTC).date().isoformat()


def describe(page: Page, results: Results) -> Manifest:
    """The edition of a chapter's present results, as if first made today."""
    shown = {exhibit.id: _shown(page, exhibit) for exhibit in results.exhibits}
    pinned = {name: sources.catalogue()[name].sha256 for name in page.source_names}
    checksums = pinned | results.checksums
    if results.edition.sha256 not in checksums.values():
        checksums[results.edition.name] = results.edition.sha256
    title = str(page.front_matter.get("title", page.name))
    return Manifest(
        chapter=page.name,
        id=digest(title, results.finding, *shown.values())[:_ID_DIGITS],
        date=today(),
        title=title,
        version=version("quizstats"),
        data=str(results.edition),
        checksums=checksums,
        options={name: repr(value) for name, value in page.options.items()},
        episodes=results.episodes,
        exhibits=shown,
    )


def write(page: Page, results: Results, manifest: Manifest, site: Path, citer: Citer) -> None:
    """Write the edition into a site. Nothing in it refers to a theme or a script outside it."""
    folder = site / manifest.path
    folder.mkdir(parents=True)
    for exhibit in results.exhibits:
        for ending in _FIGURE_FILES if exhibit.kind == "figure" else ("csv",):
            name = f"{exhibit.id}.{ending}"
            shutil.copyfile(page.results / DOWNLOADS / name, folder / name)
        embeds.write(exhibit, folder, back="index.html", date=manifest.date)
    has_typed_rows = (page.results / TYPED_ROWS).exists()
    if has_typed_rows:
        shutil.copyfile(page.results / TYPED_ROWS, folder / TYPED_ROWS)
    html = fill(
        "edition.html",
        manifest=manifest,
        results=results,
        today=f"../../../{page.address}",
        typed_rows=has_typed_rows and TYPED_ROWS,
        citer=citer,
    )
    (folder / "index.html").write_text(html, "utf-8")
    manifest.files = {path.name: path_digest(path) for path in sorted(folder.iterdir())}
    archive.write(manifest, folder / archive.MANIFEST)


def _shown(page: Page, exhibit: Exhibit) -> str:
    """Its words, numbers and drawing. The PNG is that drawing again, in this machine's pixels."""
    endings = ("csv", "svg") if exhibit.kind == "figure" else ("csv",)
    files = (page.results / DOWNLOADS / f"{exhibit.id}.{ending}" for ending in endings)
    words = exhibit.id, exhibit.title, exhibit.note, exhibit.alt, exhibit.table
    return digest(*words, *map(path_digest, files))[:16]
