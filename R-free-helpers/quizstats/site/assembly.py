"""Finishing a rendered site with what is known only once every chapter has run.

A page marks each place to fill with `<!--fill NAME-->` and `<!--end-->`.
"""

import json
import re
import shutil
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from quizstats.core import sources
from quizstats.core.reproduction import summary
from quizstats.core.results import DOWNLOADS, Exhibit, Results
from quizstats.core.templates import fill
from quizstats.site import archive, embeds, freeze, history, own, snapshot
from quizstats.site.archive import Manifest
from quizstats.site.citing import WHEREVER, Citer, permalink
from quizstats.site.pages import Page, settings

_PLACE = re.compile(r"<!--fill ([\w-]+)-->.*?<!--end-->", re.DOTALL)
# Most of a listing's weight: a link on each line, which nothing uses, and a colour for operators.
_CODE_PADDING = re.compile(
    rb'(<span) id="cb[\d-]+"(>)<a href="#cb[^>]*></a>|<span class="op">([^<]*)</span>'
)
_STORED_NOTICE = (
    '<p class="stored-notice" role="note">This chapter shows stored results from an earlier '
    "build, because its data could not be had for this one.</p>"
)


def assemble(project: Path, site: Path, pages: list[Page], rendered: set[Path]) -> None:
    """Add downloads, editions, citations and lists. `rendered` are the pages just written."""
    for page in pages:
        path = site / page.address
        if path.resolve() in rendered:
            path.write_bytes(_CODE_PADDING.sub(rb"\1\2\3", path.read_bytes()) + _stamp(page))
        elif path.exists() and not is_current(site, page):
            path.write_text(fill("out-of-date.html", page=page), "utf-8")
    chapters = [(p, Results.read(p.results) if freeze.key_of(p) else None) for p in pages]
    computed = [(page, results) for page, results in chapters if results]
    configured, inputs = settings(project), pages[0].inputs if pages else {}
    own.put_names(site, inputs)
    configured["author"] = inputs.get("credit") or configured.get("author")
    citer, repository = Citer.of(configured), configured["website"].get("repo-url", "").rstrip("/")
    current, every = _add_editions(project, site, computed, citer)
    shutil.rmtree(site / DOWNLOADS, ignore_errors=True)
    entries = []
    for page, results in computed:
        _finish_chapter(site, page, results, current[page.name], citer, repository)
        entries += [
            _entry(page, exhibit, current[page.name], citer) for exhibit in results.exhibits
        ]
    (site / "exhibits.json").write_text(json.dumps(entries, indent=2, ensure_ascii=False), "utf-8")
    verdicts = sum((Counter(results.verdicts) for _, results in computed), Counter[str]())
    rows = history.changes(every, archive.publications(project))
    home = {"answer": None, "brief": []} | configured.get("home", {})
    lists = {
        "answer": fill("findings.html", chapters=chapters, home=home, leading=True),
        "findings": fill("findings.html", chapters=chapters, home=home, leading=False),
        "corrections": fill("corrections.html", chapters=computed),
        "gallery": fill("gallery.html", chapters=computed),
        "verdicts": summary(verdicts) if verdicts and chapters == computed else "",
        "editions": fill("editions.html", rows=rows, current=list(current.values())),
        "project": fill("project.html", repository=repository),
    }
    for path in site.glob("*.html"):
        _fill_in(path, lists)


def is_current(site: Path, page: Page) -> bool:
    """Whether a chapter's HTML was rendered from its present frozen result."""
    path = site / page.address
    return bool(freeze.key_of(page)) and path.exists() and path.read_bytes().endswith(_stamp(page))


def _stamp(page: Page) -> bytes:
    return f"\n<!--computed from {freeze.key_of(page)}-->\n".encode()


def _add_editions(
    project: Path, site: Path, computed: list[tuple[Page, Results]], citer: Citer
) -> tuple[dict[str, Manifest], dict[str, Manifest]]:
    """Each chapter's present edition by its name, and all that the site holds by their paths."""
    published = archive.manifests(project)
    described = {page.name: snapshot.describe(page, results) for page, results in computed}
    current = {name: published.get(new.path, new) for name, new in described.items()}
    every = {manifest.path: manifest for manifest in current.values()}
    shutil.rmtree(site / archive.FOLDER, ignore_errors=True)
    if not any(page.is_own for page, _ in computed):
        every |= published
        (site / archive.FOLDER).mkdir()
        for entry in project.glob(f"{archive.FOLDER}/*.json"):
            shutil.copyfile(entry, site / archive.FOLDER / entry.name)
    for path in every.keys() & published.keys():
        shutil.copytree(project / path, site / path, copy_function=shutil.copyfile)
    for page, results in computed:
        if current[page.name].path not in published:
            snapshot.write(page, results, current[page.name], site, citer)
    return current, every


def _finish_chapter(
    site: Path, page: Page, results: Results, manifest: Manifest, citer: Citer, repository: str
) -> None:
    shutil.copytree(page.results / DOWNLOADS, site / DOWNLOADS, dirs_exist_ok=True)
    shared = {"page": page, "manifest": manifest, "citer": citer}
    data = [sources.catalogue()[name] for name in page.source_names]
    contents = {
        "notice": _STORED_NOTICE * page.is_stored,
        "links": fill("links.html", data=data, repository=repository, results=results, **shared),
    }
    for exhibit in results.exhibits:
        embeds.write(exhibit, site / DOWNLOADS, back=f"../{page.address}")
        height = embeds.height(exhibit)
        contents[exhibit.id] = fill("tools.html", exhibit=exhibit, height=height, **shared)
    _fill_in(site / page.address, contents)


def _entry(page: Page, exhibit: Exhibit, manifest: Manifest, citer: Citer) -> dict[str, Any]:
    """An item of `exhibits.json`. Paths start from the site's root."""
    if citer.address == WHEREVER:  # No script runs on this file, to put the address in.
        citer = replace(citer, address="")
    return {
        "id": exhibit.id,
        "kind": exhibit.kind,
        "title": exhibit.title,
        "page": page.address,
        "edition": str(exhibit.edition),
        "date": manifest.date,
        "permalink": permalink(manifest, exhibit),
        "citation": citer.plain(manifest, exhibit),
        "bibtex": citer.bibtex(manifest, exhibit),
        "files": {kind: f"{DOWNLOADS}/{exhibit.id}.{kind}" for kind in exhibit.formats},
        "frozen": {kind: f"{manifest.path}/{exhibit.id}.{kind}" for kind in exhibit.formats},
        "stored": page.is_stored,
    }


def _fill_in(path: Path, contents: Mapping[str, str]) -> None:
    def filled(place: re.Match[str]) -> str:
        return f"<!--fill {place[1]}-->{contents.get(place[1], '')}<!--end-->"

    if path.exists():
        path.write_text(_PLACE.sub(filled, path.read_text("utf-8")), "utf-8")
