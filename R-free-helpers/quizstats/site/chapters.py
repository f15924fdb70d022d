"""Each chapter's results: computed and cached by content, or stored if its data cannot be had.

Results are a folder that holds `page.json`, the executed page, and `exhibits/`.
"""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from sysconfig import get_path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from quizstats.core import cache, sources
from quizstats.core.errors import InputError, SourceError
from quizstats.core.project import PACKAGE, ROOT
from quizstats.exhibits import records
from quizstats.exhibits.notebook import split_page
from quizstats.site import quarto

STORED = ROOT / "_freeze"
RESULT = "page.json"


@dataclass(frozen=True)
class Page:
    """A chapter's source, the inputs that it takes, and the data that it reads."""

    name: str
    source: Path
    parameters: dict[str, Any]
    data: tuple[Path, ...]
    lacks: SourceError | None

    @property
    def own_files(self) -> list[Path]:
        values = self.parameters.values()
        flat = [
            item for value in values for item in (value if isinstance(value, list) else [value])
        ]
        return [value for value in flat if isinstance(value, Path)]

    def key(self, shared: str) -> str:
        """Everything that the results depend on."""
        if self.lacks:
            return cache.digest("stored", cache.path_digest(STORED / self.name))
        files = [self.source, *self.data, *self.own_files]
        return cache.digest(shared, repr(self.parameters), *map(cache.path_digest, files))


def find(inputs: Mapping[str, Any]) -> Iterator[Page]:
    """Each folder of `posts/`, set up by `quizstats:` in its front matter. See docs/chapters.md."""
    for source in sorted(ROOT.glob("posts/*/index.qmd")):
        needs = split_page(source.read_text("utf-8"))[0].get("quizstats", {})
        name, names = source.parent.name, needs.get("sources", [])
        parameters = {
            key: inputs[key] for key in needs.get("inputs", []) if inputs.get(key) is not None
        }
        if needs.get("replaced-by") in parameters:
            own = source.with_name("_own.qmd")
            source, names = own if own.exists() else source, []
        try:
            # A pinned copy counts too: a reader may prefer it to a download that has lost data.
            data = [*map(sources.locate_newest, names), *filter(None, map(sources.at_hand, names))]
            yield Page(name, source, parameters, tuple(dict.fromkeys(data)), None)
        except SourceError as error:
            page = Page(name, source, parameters, (), error)
            if page.own_files or not (STORED / name / RESULT).is_file():
                raise
            yield page


def shared_key() -> str:
    """What every chapter depends on: the code, the programs, the libraries and the address."""
    code = [path for path in sorted(PACKAGE.iterdir()) if path.is_dir() and path.name[0] != "_"]
    folders = [*code, ROOT / "stan", ROOT / "data"]
    # These folders' names hold the version of every library, and of Quarto and CmdStan.
    installed = [
        *Path(get_path("purelib")).glob("*.dist-info"),
        *Path(sys.prefix).glob("conda-meta/*.json"),
    ]
    libraries = sorted(path.name for path in installed)
    return cache.digest(
        sys.version, *libraries, records.site_address(ROOT), *map(cache.path_digest, folders)
    )


def results(page: Page, shared: str) -> Path:
    """The folder of a chapter's results."""
    if page.lacks:
        return STORED / page.name
    key = page.key(shared)

    def build(folder: Path) -> None:
        _execute(page, folder)
        if page.key(shared) != key:
            raise InputError(
                f"A file of the {page.name} chapter changed during the build. Run it again."
            )

    return cache.entry("chapters", key, build)


def frozen_path(project: Path, name: str) -> Path:
    """Where Quarto keeps a chapter's executed page."""
    return project / "_freeze" / "posts" / name / "index" / "execute-results" / "html.json"


def _execute(page: Page, folder: Path) -> None:
    settings = yaml.safe_load((ROOT / "_quarto.yml").read_bytes())
    # Only the execution is kept, so the page is rendered as plainly as can be.
    plain = {"project": {"type": "default"}, "format": {"html": {"minimal": True}}}
    settings |= plain | {"execute": settings["execute"] | {"freeze": "auto"}}
    with TemporaryDirectory() as scratch:
        project = Path(scratch)
        (project / "posts" / page.name).mkdir(parents=True)
        shutil.copyfile(page.source, project / "posts" / page.name / "index.qmd")
        (project / "_quarto.yml").write_text(yaml.safe_dump(settings))
        (project / "_inputs.yml").write_text(json.dumps(page.parameters, default=str))
        arguments = ["--execute-params", "_inputs.yml"] if page.parameters else []
        quarto.render(project, f"the {page.name} chapter", *arguments)
        shutil.move(frozen_path(project, page.name), folder / RESULT)
        shutil.move(project / records.FOLDER, folder / records.FOLDER)
