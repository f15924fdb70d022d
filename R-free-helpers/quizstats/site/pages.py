"""The project's chapters, and what each one's results depend on. See docs/chapters.md."""

import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from sysconfig import get_path
from typing import Any

import yaml

from quizstats.core import sources
from quizstats.core.cache import digest, path_digest
from quizstats.core.project import PACKAGE
from quizstats.core.results import results_folder

_SHARED_CODE = ("core", "exhibits")
_ANY_FILE = ["stan", "data/published", "data/episodes"]
_IMPORT = re.compile(r"^\s*(?:from|import) quizstats\b(.*(?:\([^)]*\))?)", re.MULTILINE)


@dataclass(frozen=True)
class Page:
    """A chapter's source, with the `inputs` that the build was given."""

    project: Path
    source: Path
    label: str
    inputs: Mapping[str, Any]

    @property
    def name(self) -> str:
        return self.source.parent.name

    @property
    def address(self) -> str:
        return f"posts/{self.name}/index.html"

    @property
    def results(self) -> Path:
        return results_folder(self.project, self.name)

    @property
    def stored(self) -> Path:
        return self.project / "data" / "stored" / self.name

    @property
    def is_stored(self) -> bool:
        return (self.results.parent / "stored").exists()

    @cached_property
    def front_matter(self) -> dict[str, Any]:
        return front_matter(self.source)

    @property
    def needs(self) -> dict[str, Any]:
        return dict(self.front_matter.get("quizstats", {}))

    @property
    def parameters(self) -> dict[str, Any]:
        return {key: self.inputs[key] for key in self.needs.get("inputs", []) if key in self.inputs}

    @property
    def own_files(self) -> list[Path]:
        return [path for value in self.parameters.values() for path in _paths(value)]

    @property
    def options(self) -> dict[str, Any]:
        """The parameters that are not files."""
        return {name: value for name, value in self.parameters.items() if not _paths(value)}

    @property
    def is_own(self) -> bool:
        """Whether it shows a user's own data, in place of the report's."""
        return bool(self.own_files) and not self.source_names

    @property
    def has_kept_episodes(self) -> bool:
        folder = "data/episodes"
        return folder in self.needs.get("files", _ANY_FILE) and any(
            (self.project / folder).glob("[!.]*")
        )

    @property
    def source_names(self) -> list[str]:
        is_replaced = self.needs.get("replaced-by") in self.parameters
        return [] if is_replaced else list(self.needs.get("sources", []))

    def data(self) -> list[Path]:
        """Other people's files. Raises `SourceError` when one cannot be had."""
        # A reader may prefer the pinned copy to a download that has lost data.
        found = [
            *map(sources.locate_newest, self.source_names),
            *map(sources.at_hand, self.source_names),
        ]
        return list(dict.fromkeys(filter(None, found)))

    def text_key(self) -> str:
        """The page, and the files beside it that it may include."""
        beside = sorted(self.source.parent.glob("*.qmd"))
        return digest(self.source.name, *map(path_digest, beside))

    def key(self) -> str:
        """Everything that the results depend on. Raises `SourceError` like `data`."""
        text = "".join(path.read_text("utf-8") for path in self.source.parent.glob("*.qmd"))
        imported = set(re.findall(r"\w+", " ".join(_IMPORT.findall(text)))).union(_SHARED_CODE)
        code = [folder for folder in sorted(PACKAGE.iterdir()) if folder.name in imported]
        named = [self.project / name for name in self.needs.get("files", _ANY_FILE)]
        files = [*code, *named, *self.data(), *self.own_files]
        return digest(
            self.text_key(),
            _libraries(),
            repr([self.parameters, *(sources.catalogue()[name] for name in self.source_names)]),
            *(path_digest(path) if path.exists() else "absent" for path in files),
        )


def find(project: Path, inputs: Mapping[str, Any]) -> list[Page]:
    """Each folder of `posts/`, in the order of the navigation bar."""
    links = settings(project)["website"].get("navbar", {}).get("left", [])
    labels = {Path(link["href"]).parent.name: link["text"] for link in links if "href" in link}
    present = {path.parent.name: path for path in sorted(project.glob("posts/*/index.qmd"))}
    pages = []
    for name in dict.fromkeys(name for name in [*labels, *present] if name in present):
        label = labels.get(name) or front_matter(present[name]).get("title", name)
        pages.append(Page(project, present[name], label, inputs))
    return pages


def settings(project: Path) -> dict[str, Any]:
    return dict(yaml.safe_load((project / "_quarto.yml").read_bytes()))


def front_matter(source: Path) -> dict[str, Any]:
    found = re.match(r"---\n(.*?)\n---", source.read_text("utf-8"), re.DOTALL)
    return dict(yaml.safe_load(found[1])) if found else {}


def _paths(value: Any) -> list[Path]:
    return [one for one in (value if isinstance(value, list) else [value]) if isinstance(one, Path)]


@cache
def _libraries() -> str:
    """These files' names hold the version of every library, and of Quarto and CmdStan."""
    installed = [
        *Path(get_path("purelib")).glob("*.dist-info"),
        *Path(sys.prefix).glob("conda-meta/*.json"),
    ]
    return digest(sys.version, *sorted(path.name for path in installed))
