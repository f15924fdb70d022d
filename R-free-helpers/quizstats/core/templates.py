"""HTML from the package's templates."""

from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from quizstats.core.project import PACKAGE

_TEMPLATES = Environment(
    loader=FileSystemLoader(sorted(PACKAGE.glob("*/templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def fill(template: str, **values: Any) -> str:
    """A template with its values escaped."""
    return _TEMPLATES.get_template(template).render(values)
