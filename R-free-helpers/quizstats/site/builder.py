"""`quizstats site`: Quarto renders out of sight, and only a whole site is put in place."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quizstats.core import toolchain
from quizstats.core.cache import digest, path_digest
from quizstats.core.files import PathLike
from quizstats.core.project import PACKAGE
from quizstats.site import archive, assembly, folders, freeze, hooks, own, pages, quarto
from quizstats.site.install import install, record

DRAFT = ".quarto/quizstats/site"
_FRAME = ("_quarto*.yml", "*.qmd", "assets", "docs", "stan")


def build(out: PathLike = "_site", **inputs: Any) -> list[str]:
    """Build the report in `out`, and return notes on it. A failure leaves `out` as it was.

    `inputs` are the chapters' parameters, with each file as a `Path`. Only the chapters whose
    code, data or inputs have changed are computed. Given the user's own data, the report holds
    its chapters alone, under `title` and `credit`.
    """
    given = {
        name: _absolute(value) for name, value in inputs.items() if value not in (None, [], ())
    }
    chapters = own.chapters(given)
    with folders.workplace(apart=bool(chapters)) as project:
        if chapters:
            own.tailor(project, chapters, given.get("title"), given.get("credit"))
        notes = draft(project, given)
        install(project / DRAFT, Path(out))
    return notes


def draft(project: Path, inputs: Mapping[str, Any]) -> list[str]:
    """Bring the site in `DRAFT` up to date, rendering no more than need be."""
    toolchain.quarto()
    archive.manifests(project)  # A damaged one gets a line here, and a traceback under Quarto.
    found = pages.find(project, inputs)
    lacks = {page.name: freeze.refresh(page) for page in found}
    if not all(map(freeze.key_of, found)):
        toolchain.cmdstan()  # If it is missing, say so in a line, and not from inside a chapter.
    stale = [page for page in found if not assembly.is_current(project / DRAFT, page)]
    frame, framed = _frame(project, found), (project / DRAFT).with_name("frame")
    is_framed = framed.is_file() and framed.read_text() == frame
    framed.unlink(missing_ok=True)
    if stale or not is_framed:
        arguments = ["--output-dir", DRAFT]
        if is_framed and len(stale) == 1:
            arguments = [str(stale[0].source.relative_to(project)), "--use-freezer", *arguments]
        quarto.render(project, inputs, *arguments)
    else:
        # The date, or editions/, may have changed.
        assembly.assemble(project, project / DRAFT, found, set())
        record(project / DRAFT, whole=True)
    framed.write_text(frame)
    return [*hooks.stored_notes(lacks), hooks.citation_note(found)]


def _frame(project: Path, found: list[pages.Page]) -> str:
    """Everything besides the chapters' results that the rendered site depends on."""
    files = [PACKAGE / "site", *(path for part in _FRAME for path in sorted(project.glob(part)))]
    named = (str(path) for path in [*files, *(page.source for page in found)])
    return digest(toolchain.quarto(), *named, *map(path_digest, files))


def _absolute(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_absolute(item) for item in value]
    return value.absolute() if isinstance(value, Path) else value
