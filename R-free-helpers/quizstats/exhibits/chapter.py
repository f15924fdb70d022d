"""A chapter's finding, figures and tables."""

import re
from base64 import b64encode
from collections import Counter
from typing import Any

import msgspec
import polars as pl
from plotnine import ggplot

from quizstats.core.editions import Edition
from quizstats.core.spreadsheet import to_csv
from quizstats.exhibits import citation, images, notebook, records, tables
from quizstats.exhibits.markup import NotebookHtml, PageHtml, Shown, fill
from quizstats.exhibits.prose import Markdown, text

_SEARCHABLE_ROWS = 16
_TO_ROOT = "../../"


class Chapter:
    """Shows the exhibits of `posts/<name>/`. On the site, it also writes their downloads."""

    def __init__(self, name: str, edition: Edition) -> None:
        self.name = name
        self.edition = edition
        self._root = records.site_root()
        self._record = records.ChapterRecord(f"posts/{name}/index.html")

    def finding(self, words: str) -> Markdown:
        """The opening finding, as plain text. The home page repeats it; the notebook follows it."""
        self._record.finding = str(text(words))
        if self._root is None:
            return text(words)
        source = (self._root / "posts" / self.name / "index.qmd").read_text("utf-8")
        download = f"{records.FOLDER}/{self.name}.ipynb"
        self._save({download: notebook.from_page(source)})
        link = f"[Download this chapter as a notebook]({_TO_ROOT}{download}){{download=''}}"
        return Markdown(f"::: {{.finding}}\n{text(words)}\n:::\n\n[{link}]{{.notebook-link}}")

    def attach(self, name: str, content: bytes) -> None:
        """Put a file in the site's `exhibits/` folder, for the page's own scripts."""
        self._save({f"{records.FOLDER}/{self.name}-{name}": content})

    def figure(
        self,
        exhibit_id: str,
        plot: ggplot,
        *,
        title: str,
        alt: str,
        note: str = "",
        narrow: ggplot | None = None,
        edition: Edition | None = None,
    ) -> Shown:
        """Show a chart. Its CSV is the polars frame that was given to `ggplot`.

        `narrow` is a layout for phones, when shrinking `plot` to half its width will not do.
        """
        if not isinstance(plot.data, pl.DataFrame):
            raise TypeError(f"{exhibit_id}: give ggplot the polars frame that the figure draws")
        edition = edition or self.edition
        caption = images.Caption(title, note, citation.source_line(edition))
        drawn = images.render(plot, narrow or plot, caption)
        if self._root is None:
            image = b64encode(drawn[".svg"]).decode()
            return NotebookHtml(fill("notebook-figure.html", image=image, alt=alt))
        files = drawn | {".csv": _credited_csv(plot.data, edition)}
        _, height = plot.theme.getp("figure_size")
        _, narrow_height = (narrow or plot).theme.getp("figure_size")
        sizes = {"height": round(100 * height), "narrow_height": round(100 * narrow_height)}
        return self._publish(exhibit_id, "figure", caption, edition, files, alt=alt, **sizes)

    def table(
        self,
        exhibit_id: str,
        frame: pl.DataFrame,
        columns: tables.Columns,
        *,
        title: str,
        note: str = "",
        edition: Edition | None = None,
    ) -> Shown:
        """Show some columns of a frame. Its CSV has those columns, unrounded."""
        edition = edition or self.edition
        if frame.height > tables.MAX_ROWS_SHOWN:
            note += f" The first {tables.MAX_ROWS_SHOWN} of {frame.height:,} rows: the CSV has all."
        caption = images.Caption(title, note.strip(), citation.source_line(edition))
        table = tables.to_html(frame, columns)
        if self._root is None:
            return NotebookHtml(fill("table.html", caption=caption, table=table))
        files = {
            ".csv": _credited_csv(frame[list(columns)], edition),
            ".html": fill("embedded-table.html", caption=caption, table=table).encode(),
        }
        rows = min(frame.height, tables.MAX_ROWS_SHOWN)
        body = {"table": table, "rows": rows, "long": rows >= _SEARCHABLE_ROWS}
        return self._publish(exhibit_id, "table", caption, edition, files, **body)

    def reproduction(
        self, checks: pl.DataFrame, *, title: str, note: str = "", edition: Edition | None = None
    ) -> Shown:
        """Show the result of `core.reproduction.compare`, and count it for the home page."""
        self._record.verdicts = dict(Counter(checks["verdict"]))
        columns: tables.Columns = {
            "quantity": "Quantity",
            "published": "Published",
            "ours": ("Ours", ".5g"),
            "difference": ("Difference", "+.3f"),
            "tolerance": "Tolerance",
            "verdict": "Verdict",
        }
        exhibit_id = f"{self.name}-reproduction"
        return self.table(exhibit_id, checks, columns, title=title, note=note, edition=edition)

    def _publish(
        self,
        exhibit_id: str,
        kind: str,
        caption: images.Caption,
        edition: Edition,
        files: dict[str, bytes],
        **body: Any,
    ) -> PageHtml:
        assert self._root is not None
        # The chapter's name as a prefix keeps ids unique across the site.
        if not re.fullmatch(rf"{self.name}(-[a-z0-9]+)+", exhibit_id):
            raise ValueError(f"The id {exhibit_id} must look like {self.name}-some-words")
        if any(exhibit.id == exhibit_id for exhibit in self._record.exhibits):
            raise ValueError(f"The id {exhibit_id} is used twice")
        address = records.site_address(self._root)
        url = address and f"{address}{self._record.page}#{exhibit_id}"
        stem = f"{records.FOLDER}/{exhibit_id}"
        exhibit = records.Exhibit(
            id=exhibit_id,
            kind=kind,
            title=caption.title,
            page=self._record.page,
            edition=str(edition),
            citation=citation.plain(exhibit_id, caption.title, edition, url),
            bibtex=citation.bibtex(exhibit_id, caption.title, edition, url),
            files={e: f"{stem}.{e}" for e in ("svg", "png", "csv", "html") if f".{e}" in files},
        )
        self._record.exhibits.append(exhibit)
        self._save({stem + ending: content for ending, content in files.items()})
        values = {"exhibit": exhibit, "caption": caption, "stem": stem, **body}
        embed = fill("embed.html", address=address or "SITE-ADDRESS/", **values)
        return PageHtml(fill("exhibit.html", root=_TO_ROOT, embed=embed.strip(), **values))

    def _save(self, files: dict[str, bytes]) -> None:
        if self._root is None:
            return
        (self._root / records.FOLDER).mkdir(exist_ok=True)
        for name, content in files.items():
            (self._root / name).write_bytes(content)
        records.record_path(self._root, self.name).write_bytes(msgspec.json.encode(self._record))


def _credited_csv(frame: pl.DataFrame, edition: Edition) -> bytes:
    credit = {
        "data_edition": str(edition),
        "data_credit": edition.credit,
        "data_licence": edition.licence,
    }
    credited = frame.with_columns(**{name: pl.lit(value) for name, value in credit.items()})
    # Sums taken in parallel can differ in their last bits from one build to the next.
    steady = credited.with_columns(pl.col(pl.Float64).round_sig_figs(12))
    # Without a byte-order mark, Excel garbles every accent.
    return to_csv(steady).encode("utf-8-sig")
