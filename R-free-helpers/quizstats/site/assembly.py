"""Finishing a rendered site with what is known only once every chapter has run.

A page marks each place to fill with `<!--fill NAME-->` and `<!--end-->`.
"""

import json
import re
import shutil
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quizstats.core.reproduction import summary
from quizstats.core.results import DOWNLOADS, Exhibit, Results
from quizstats.core.templates import fill
from quizstats.site import citing, freeze
from quizstats.site.pages import Page, settings

_PLACE = re.compile(r"<!--fill ([\w-]+)-->.*?<!--end-->", re.DOTALL)
_STORED_NOTICE = (
    '<p class="stored-notice" role="note">This chapter shows stored results from an earlier '
    "build, because its data could not be had for this one.</p>"
)


def assemble(project: Path, site: Path, pages: list[Page], rendered: set[Path]) -> None:
    """Add the downloads, citations and lists. `rendered` are the pages that Quarto just wrote."""
    address = settings(project)["website"].get("site-url", "")
    address = address and f"{address.rstrip('/')}/"
    chapters = [(p, Results.read(p.results) if freeze.key_of(p) else None) for p in pages]
    shutil.rmtree(site / DOWNLOADS, ignore_errors=True)
    entries: list[dict[str, Any]] = []
    for page, results in chapters:
        path = site / page.address
        if path.resolve() in rendered:
            path.write_bytes(path.read_bytes() + _stamp(page))
        elif path.exists() and not is_current(site, page):
            path.write_text(fill("out-of-date.html", page=page), "utf-8")
        if results:
            shutil.copytree(page.results / DOWNLOADS, site / DOWNLOADS, dirs_exist_ok=True)
            listed = [_entry(page, exhibit, address) for exhibit in results.exhibits]
            tools = {
                exhibit.id: _tools(page, exhibit, entry, address)
                for exhibit, entry in zip(results.exhibits, listed, strict=True)
            }
            links = fill("links.html", page=page)
            _fill_in(path, tools | {"notice": _STORED_NOTICE * page.is_stored, "links": links})
            entries += listed
    (site / "exhibits.json").write_text(json.dumps(entries, indent=2, ensure_ascii=False), "utf-8")
    verdicts = sum(
        (Counter(results.verdicts) for _, results in chapters if results), Counter[str]()
    )
    is_whole = verdicts and all(results for _, results in chapters)
    lists = {name: fill(f"{name}.html", chapters=chapters) for name in ("findings", "gallery")}
    for path in site.glob("*.html"):
        _fill_in(path, lists | {"verdicts": summary(verdicts) if is_whole else ""})


def is_current(site: Path, page: Page) -> bool:
    """Whether a chapter's HTML was rendered from its present frozen result."""
    path = site / page.address
    return bool(freeze.key_of(page)) and path.exists() and path.read_bytes().endswith(_stamp(page))


def _stamp(page: Page) -> bytes:
    return f"\n<!--computed from {freeze.key_of(page)}-->\n".encode()


def _entry(page: Page, exhibit: Exhibit, address: str) -> dict[str, Any]:
    """An item of `exhibits.json`. Paths start from the site's root."""
    url = address and f"{address}{page.address}#{exhibit.id}"
    return {
        "id": exhibit.id,
        "kind": exhibit.kind,
        "title": exhibit.title,
        "page": page.address,
        "edition": str(exhibit.edition),
        "citation": citing.plain(exhibit.id, exhibit.title, exhibit.edition, url),
        "bibtex": citing.bibtex(exhibit.id, exhibit.title, exhibit.edition, url),
        "files": {kind: f"{DOWNLOADS}/{exhibit.id}.{kind}" for kind in exhibit.formats},
    }


def _tools(page: Page, exhibit: Exhibit, entry: dict[str, Any], address: str) -> str:
    values = {"exhibit": exhibit, "entry": entry}
    embed = fill("embed.html", address=address or "SITE-ADDRESS/", **values).strip()
    return fill("tools.html", embed=embed, is_stored=page.is_stored, **values)


def _fill_in(path: Path, contents: Mapping[str, str]) -> None:
    def filled(place: re.Match[str]) -> str:
        return f"<!--fill {place[1]}-->{contents.get(place[1], '')}<!--end-->"

    if path.exists():
        path.write_text(_PLACE.sub(filled, path.read_text("utf-8")), "utf-8")
