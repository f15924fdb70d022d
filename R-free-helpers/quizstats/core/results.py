"""What a chapter leaves beside Quarto's frozen page, for the rest of the site to list and cite."""

from pathlib import Path

import msgspec

from quizstats.core.editions import Edition

DOWNLOADS = "exhibits"
TYPED_ROWS = "typed-episodes.csv"
# A cell's output for the downloaded notebook, beside the one for the page. Quarto passes it over.
NOTEBOOK_FORM = "application/vnd.quizstats.notebook+json"


class Exhibit(msgspec.Struct):
    """A figure or a table. Its files are in `DOWNLOADS`, named by its id."""

    id: str
    kind: str
    title: str
    note: str
    alt: str
    edition: Edition
    heights: list[int] = []  # a figure's, in pixels: wide and narrow
    table: str = ""  # a table's HTML
    rows: int = 0

    @property
    def formats(self) -> tuple[str, ...]:
        return ("svg", "png", "csv", "html") if self.kind == "figure" else ("csv", "html")


class Results(msgspec.Struct):
    """A chapter's finding (Markdown), its verdicts on the article, and its exhibits."""

    edition: Edition
    finding: str = ""
    verdicts: dict[str, int] = {}
    corrections: list[str] = []
    exhibits: list[Exhibit] = []
    episodes: dict[str, str] = {}
    checksums: dict[str, str] = {}

    def write(self, folder: Path) -> None:
        (folder / "results.json").write_bytes(msgspec.json.format(msgspec.json.encode(self)))

    @classmethod
    def read(cls, folder: Path) -> "Results":
        return msgspec.json.decode((folder / "results.json").read_bytes(), type=cls)


def results_folder(project: Path, chapter: str) -> Path:
    return project / "_freeze" / "posts" / chapter / "results"
