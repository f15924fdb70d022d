"""HTML from templates, shown in a Quarto page or in a notebook."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True)
class NotebookHtml:
    """HTML for JupyterLab."""

    html: str

    def _repr_html_(self) -> str:
        return self.html


@dataclass(frozen=True, repr=False)
class PageHtml:
    """HTML for Quarto, passed as Markdown since any HTML output adds scripts from a CDN."""

    html: str

    def _repr_markdown_(self) -> str:
        # Quarto expands shortcodes even in raw HTML, and a backtick could end the block.
        inert = self.html.replace("{", "&#123;").replace("`", "&#96;")
        return f"```{{=html}}\n{inert}\n```"


type Shown = NotebookHtml | PageHtml


def fill(template: str, **values: Any) -> str:
    """A template with its values escaped."""
    return _TEMPLATES.get_template(template).render(values)
