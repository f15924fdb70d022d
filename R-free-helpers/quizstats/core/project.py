"""Where the report's own files are: pages, Stan programs and quoted figures."""

import tomllib
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them at its top.
ROOT = PACKAGE / "_project" if (PACKAGE / "_project").is_dir() else PACKAGE.parents[1]


def published_figures(game: str) -> dict[str, Any]:
    """The figures quoted from a game's article, from `data/published/`."""
    return tomllib.loads((ROOT / "data" / "published" / f"{game}.toml").read_text("utf-8"))
