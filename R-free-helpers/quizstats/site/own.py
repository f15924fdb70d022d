"""A report of the user's own: a copy of the project, cut down to their chapters."""

import html
import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from quizstats.core.cache import digest
from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.project import root
from quizstats.site import pages

_LINK_OUT_OF_CHAPTER = re.compile(r"\[([^\]]+)\]\(\.\./[^)]*\.q?md[^)]*\)")


def chapters(inputs: Mapping[str, Any]) -> dict[str, bool]:
    """Each chapter of the user's report, and whether its data is theirs. Empty for the show's."""
    found = map(_own_form, pages.find(root(), inputs))
    given = {page.name: _is_theirs(page) for page in found if page.own_files}
    is_named = bool(inputs.get("title") or inputs.get("credit"))
    if is_named and not given:
        raise InputError(
            f"{option('title')} and {option('credit')} name a report on your own files. To rename "
            "the whole report, set `title` and `author` in _quarto.yml."
        )
    return given if is_named or any(given.values()) else {}


def tailor(project: Path, kept: Mapping[str, bool], title: str | None, credit: str | None) -> None:
    """Leave only these chapters in a copy of the project, under the user's title and credit."""
    for folder in project.glob("posts/*/"):
        if folder.name not in kept:
            shutil.rmtree(folder)
        elif kept[folder.name] and (folder / "own.qmd").exists():
            (folder / "own.qmd").replace(folder / "index.qmd")
    shutil.rmtree(project / "docs", ignore_errors=True)
    for path in project.glob("*.qmd"):
        path.unlink()
    for path in project.glob("posts/*/*.qmd"):
        path.write_text(_LINK_OUT_OF_CHAPTER.sub(r"\1", path.read_text("utf-8")), "utf-8")

    name = _stand_in(title) if title else "Who is best?"
    byline = {"subtitle": f"By {_stand_in(credit)}"} if credit else {}
    _write_list(project / "index.qmd", "findings", {"title": name, **byline})
    _write_list(project / "figures.qmd", "gallery", {"title": "All figures and tables"})

    settings = pages.settings(project)
    links = [
        {"text": page.needs.get("label", page.label), "href": f"posts/{page.name}/index.qmd"}
        for page in pages.find(project, {})
    ]
    settings["website"] |= {
        "title": name,
        "navbar": {"left": links, "right": [{"text": "All figures", "href": "figures.qmd"}]},
        "page-footer": "Made with quizstats",
    }
    settings["website"].pop("repo-url", None)  # Its pages are not those of the repository.
    settings["project"] |= {"render": ["posts/*/index.qmd", "/*.qmd"], "resources": ["assets/*.js"]}
    settings |= {"home": {}} | ({"author": _stand_in(credit)} if credit else {})
    (project / "_quarto.yml").write_text(yaml.safe_dump(settings), "utf-8")


def put_names(site: Path, inputs: Mapping[str, Any]) -> None:
    """Replace the stand-ins for the title and the credit in what Quarto has rendered."""
    named = [inputs[key] for key in ("title", "credit") if inputs.get(key)]
    for path in [*site.glob("*.html"), *site.glob("posts/*/*.html")] if named else ():
        page = path.read_text("utf-8")
        for words in named:
            page = page.replace(_stand_in(words), html.escape(words))
        path.write_text(page, "utf-8")


def _write_list(path: Path, place: str, front_matter: dict[str, str]) -> None:
    body = f"```{{=html}}\n<!--fill {place}--><!--end-->\n```\n"
    path.write_text(f"---\n{yaml.safe_dump(front_matter)}toc: false\n---\n\n{body}", "utf-8")


def _stand_in(words: str) -> str:
    """Quarto reads metadata as Markdown more than once, so no escaping keeps it literal."""
    return f"Words{digest(words)[:16]}"


def _own_form(page: pages.Page) -> pages.Page:
    """The chapter's `own.qmd`, if its first input is given: `add` alone is still the show."""
    own = replace(page, source=page.source.with_name("own.qmd"))
    return own if own.source.exists() and own.needs["inputs"][0] in page.inputs else page


def _is_theirs(page: pages.Page) -> bool:
    """A copy of the show's own episodes is still the show."""
    if episodes := page.parameters.get("episodes"):
        from quizstats.umactually import read_league

        return not read_league(episodes, worksheet=page.inputs.get("worksheet")).is_official
    return page.is_own
