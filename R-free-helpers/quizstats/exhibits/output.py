"""A cell's output, in one form for a Quarto page and another for a notebook."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from quizstats.core.results import NOTEBOOK_FORM


def project_being_rendered() -> Path | None:
    """None in a notebook."""
    folder = os.environ.get("QUARTO_PROJECT_ROOT")
    return Path(folder) if folder else None


@dataclass(frozen=True, repr=False)
class Output:
    page: str  # Markdown, since any HTML output makes Quarto add scripts from a CDN
    notebook: dict[str, str]  # by MIME type

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        if project_being_rendered():
            return {"text/markdown": self.page, NOTEBOOK_FORM: self.notebook}
        return self.notebook


def raw(html: str) -> str:
    """HTML as Markdown."""
    # Quarto expands shortcodes even in raw HTML, and a backtick could end the block.
    inert = html.replace("{", "&#123;").replace("`", "&#96;")
    return f"```{{=html}}\n{inert}\n```"
