"""Report folders: copies of the Quarto project that use the installed package."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from quizstats.core.cache import cache_folder, digest
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.core.project import ORIGINAL, report_folder, root

NEEDED = "This needs a report folder. Go to yours, or make one with `quizstats new DIR`."
_PARTS = ("_quarto*.yml", "*.qmd", "assets", "data", "docs", "posts", "stan")
_KEPT = ("data/episodes", "editions")  # A keeper's, which belong to their own folder.
_LEFTOVERS = ("*.quarto_ipynb*", "*.pyc")
_IGNORED = "/_site/\n/_freeze/\n/.quarto/\n**/*.quarto_ipynb\n**/*.quarto_ipynb_*\n"


def new(folder: PathLike) -> Path:
    """Copy the report into a new or empty folder."""
    folder = Path(folder)
    if folder.is_file() or (folder.exists() and any(p.name != ".git" for p in folder.iterdir())):
        raise InputError(f"{folder} is already in use. Name a new or empty folder.")
    _copy_project(ORIGINAL, folder, without=_KEPT)
    (folder / ".gitignore").write_text(_IGNORED)
    (folder / ".gitattributes").write_text("/editions/** -text\n")
    return folder


@contextmanager
def workplace(*, apart: bool = False) -> Iterator[Path]:
    """The report folder, or else a copy in the cache, for one build at a time.

    `apart` always gives a copy, which may be cut down without touching the report's own results.
    """
    from filelock import FileLock

    here = report_folder()
    copy = cache_folder() / "reports" / digest(str(root()), str(apart))[:16]
    project = here if here and not apart else copy
    (project / ".quarto").mkdir(parents=True, exist_ok=True)
    with FileLock(project / ".quarto" / "quizstats.lock"):
        if project == copy:
            for path in (path for part in _PARTS for path in project.glob(part)):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            _copy_project(here or ORIGINAL, project, without=() if here else _KEPT)
        yield project


def project_files(project: Path) -> Iterator[Path]:
    """The files that the site is built from, without its editions."""
    for part in (path for pattern in _PARTS for path in sorted(project.glob(pattern))):
        for path in [part, *sorted(part.rglob("[!.]*"))]:
            if path.is_file() and not any(map(path.match, _LEFTOVERS)):
                yield path


def _copy_project(source: Path, target: Path, without: tuple[str, ...]) -> None:
    for name in _KEPT:
        (target / name).mkdir(parents=True, exist_ok=True)
        (target / name / ".gitkeep").touch()
    for path in project_files(source):
        copy = target / path.relative_to(source)
        if not any(copy.is_relative_to(target / name) for name in without):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)  # Content only: an installed package may be read-only.
