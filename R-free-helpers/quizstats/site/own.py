"""A report of the user's own: a copy of the project, cut down to their chapters."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.project import root
from quizstats.site import pages

_NOT_ABOUT_THEM = ("rerun.qmd", "docs/methods.md")
_LINK_TO_THOSE = re.compile(r"\[([^\]]+)\]\([./\w]*(?:rerun\.qmd|methods\.md)[^)]*\)")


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
    for name in _NOT_ABOUT_THEM:
        (project / name).unlink(missing_ok=True)
    for path in [*project.glob("docs/*.md"), *project.glob("posts/*/*.qmd")]:
        path.write_text(_LINK_TO_THOSE.sub(r"\1", path.read_text("utf-8")), "utf-8")

    settings = pages.settings(project)
    heading = {"title": _literal(title or "Who is best?"), "toc": False}
    if credit:
        settings["author"] = {"name": {"literal": _literal(credit)}}
        heading["subtitle"] = f"By {_literal(credit)}"
    found = pages.find(project, {})
    links = [
        {"text": page.needs.get("label", page.label), "href": f"posts/{page.name}/index.qmd"}
        for page in found
    ]
    settings["website"] |= {
        "title": heading["title"],
        "navbar": {"left": links, "right": [{"text": "All figures", "href": "figures.qmd"}]},
        "page-footer": "[How to cite](/docs/citing.md) · [Editions](/editions.qmd) · "
        "Made with quizstats",
    }
    settings["website"].pop("repo-url", None)  # Its pages are not those of the repository.
    settings["project"]["resources"] = ["assets/*.js"]
    settings.pop("home", None)
    (project / "_quarto.yml").write_text(yaml.safe_dump(settings), "utf-8")
    findings = "```{=html}\n<!--fill findings--><!--end-->\n```\n"
    (project / "index.qmd").write_text(f"---\n{yaml.safe_dump(heading)}---\n\n{findings}", "utf-8")


def _literal(words: str) -> str:
    from quizstats.exhibits import text

    # Quarto expands a shortcode in metadata even if it is escaped, unless its braces are parted.
    return str(text(words.replace("{<", "{\N{WORD JOINER}<")))


def _own_form(page: pages.Page) -> pages.Page:
    own = page.source.with_name("own.qmd")
    return replace(page, source=own) if own.exists() else page


def _is_theirs(page: pages.Page) -> bool:
    """A copy of the show's own episodes is still the show."""
    if episodes := page.parameters.get("episodes"):
        from quizstats.umactually import read_league

        return not read_league(episodes, worksheet=page.inputs.get("worksheet")).is_official
    return page.is_own
