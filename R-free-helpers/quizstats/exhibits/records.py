"""What a chapter leaves in `exhibits/` for the home page and the index to read."""

import os
from pathlib import Path

import msgspec
import yaml

FOLDER = "exhibits"


class Exhibit(msgspec.Struct):
    """One entry of `exhibits.json`. Paths start from the site's root."""

    id: str
    kind: str
    title: str
    page: str
    edition: str
    citation: str
    bibtex: str
    files: dict[str, str]


class ChapterRecord(msgspec.Struct):
    """A chapter's finding (Markdown), its count of each verdict, and its exhibits."""

    page: str
    finding: str = ""
    verdicts: dict[str, int] = {}
    exhibits: list[Exhibit] = []
    is_stored: bool = False


def site_root() -> Path | None:
    """The Quarto project being rendered, or None in a notebook."""
    root = os.environ.get("QUARTO_PROJECT_ROOT")
    return Path(root) if root else None


def site_address(root: Path) -> str:
    """`website.site-url` from `_quarto.yml`, with a final slash; empty if it is not set."""
    address = yaml.safe_load((root / "_quarto.yml").read_bytes())["website"].get("site-url")
    return f"{address.rstrip('/')}/" if address else ""


def chapters(root: Path) -> dict[str, ChapterRecord]:
    """Each chapter's record by its title, in the order of the navigation bar."""
    links = yaml.safe_load((root / "_quarto.yml").read_bytes())["website"]["navbar"]["left"]
    return {link["text"]: read_record(root, Path(link["href"]).parent.name) for link in links}


def record_path(root: Path, chapter: str) -> Path:
    return root / FOLDER / f"{chapter}.chapter.json"


def read_record(root: Path, chapter: str) -> ChapterRecord:
    return msgspec.json.decode(record_path(root, chapter).read_bytes(), type=ChapterRecord)
