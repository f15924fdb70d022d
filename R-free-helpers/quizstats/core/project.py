"""Where the report's own files are: pages, Stan programs and quoted figures."""

import tomllib
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them at its top.
ORIGINAL = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]


def report_folder() -> Path | None:
    """The nearest copy of the Quarto project, at or above the working directory."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "_quarto.yml").is_file() and (folder / "data" / "sources.toml").is_file():
            return folder
    return None


def root() -> Path:
    """The report folder, or else the package's own copy, which is only ever read."""
    return report_folder() or ORIGINAL


def published_figures(game: str) -> dict[str, Any]:
    """The figures quoted from a game's article, from `data/published/`."""
    return tomllib.loads((root() / "data" / "published" / f"{game}.toml").read_text("utf-8"))
