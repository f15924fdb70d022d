"""A chapter's finding, figures and tables."""

import re
import shutil
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl
from plotnine import ggplot

from quizstats.core.editions import Edition
from quizstats.core.results import DOWNLOADS, TYPED_ROWS, Exhibit, Results, results_folder
from quizstats.core.spreadsheet import to_csv
from quizstats.core.templates import fill
from quizstats.exhibits import images, prose
from quizstats.exhibits.output import Output, project_being_rendered, raw
from quizstats.exhibits.table_html import frame_of, positions, to_html

if TYPE_CHECKING:
    from great_tables import GT

_SEARCHABLE_ROWS = 16
_NOISE = 1e-13
_PLACES = ("rank", "place", "mean_rank")


class Chapter:
    """Shows the exhibits of `posts/<name>/`. Under Quarto, it also writes their downloads."""

    MOST_ROWS = 600  # that a page should show of a table

    def __init__(self, name: str, edition: Edition) -> None:
        self.name = name
        self.edition = edition
        self._results = Results(edition)
        project = project_being_rendered()
        self._folder = project and results_folder(project, name)
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            (self._folder / DOWNLOADS).mkdir(parents=True)
        self._save({})
        prose.register_magic()

    def finding(self, words: str) -> Output:
        """The opening finding, as plain text. The home page repeats it."""
        self._results.finding = finding = str(prose.text(words))
        self._save({})
        notice = raw("<!--fill notice--><!--end-->")
        link = raw("<!--fill links--><!--end-->")
        page = f"{notice}\n\n::: {{.finding}}\n{finding}\n:::\n\n{link}"
        return Output(page, {"text/markdown": f"**{finding}**"})

    def attach(self, name: str, content: bytes) -> None:
        """Put a file in the site's `exhibits/` folder, for the page's own scripts."""
        self._save({f"{self.name}-{name}": content})

    def made_from(
        self, *, episodes: Mapping[str, str], checksums: Mapping[str, str], typed: pl.DataFrame
    ) -> None:
        """For its editions: a checksum of each episode and source, and any rows that were typed."""
        self._results.episodes, self._results.checksums = dict(episodes), dict(checksums)
        self._save({})
        if self._folder and typed.height:
            (self._folder / TYPED_ROWS).write_bytes(to_csv(typed).encode("utf-8-sig"))

    def peek(self, frame: pl.DataFrame, rows: int = 5) -> Output:
        """Show the first rows of a frame, as a step in the analysis. It cannot be cited."""
        from great_tables import GT

        head = frame.head(rows).with_columns(pl.selectors.float().cast(float).round_sig_figs(3))
        values = {"table": to_html(GT(head)), "shown": head.height, "rows": frame.height}
        html = fill("peek.html", columns=frame.columns, **values)
        return Output(raw(html), {"text/html": html})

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
    ) -> Output:
        """Show a chart. Its CSV is the polars frame that was given to `ggplot`.

        `narrow` is a layout for phones, when shrinking `plot` to half its width will not do.
        """
        if not isinstance(plot.data, pl.DataFrame):
            raise TypeError(f"{exhibit_id}: give ggplot the polars frame that the figure draws")
        exhibit = Exhibit(exhibit_id, "figure", title, note, alt, edition or self.edition)
        caption = images.Caption(title, note, exhibit.edition.source_line)
        files = images.render(plot, narrow or plot, caption)
        exhibit.heights = [
            round(100 * p.theme.getp("figure_size")[1]) for p in (plot, narrow or plot)
        ]
        page = self._publish(exhibit, plot.data, files)
        return Output(page, {"image/svg+xml": files[".svg"].decode(), "text/plain": alt})

    def table(
        self,
        exhibit_id: str,
        table: "GT",
        *,
        title: str,
        note: str = "",
        data: pl.DataFrame | None = None,
        lower_is_better: Sequence[str] = (),
        edition: Edition | None = None,
    ) -> Output:
        """Show a table. Its CSV is the polars frame that was given to `GT`, unrounded.

        When that is only the head of a long frame, pass all of it as `data`. Columns sort
        highest first, except for places and those that are `lower_is_better`.
        """
        shown = frame_of(table)
        data = shown if data is None else data[shown.columns]
        if data.height > shown.height:
            note += f" The first {shown.height} of {data.height:,} rows: the CSV has all."
        exhibit = Exhibit(exhibit_id, "table", title, note.strip(), "", edition or self.edition)
        exhibit.table, exhibit.rows = to_html(table), shown.height
        lowest_first = positions(table, [*_PLACES, *lower_is_better])
        page = self._publish(exhibit, data, {}, lowest_first)
        return Output(page, {"text/html": fill("table.html", exhibit=exhibit)})

    def reproduction(
        self,
        checks: pl.DataFrame,
        *,
        title: str,
        note: str = "",
        corrections: Sequence[str] = (),
        edition: Edition | None = None,
    ) -> Output:
        """Show an article's figures beside ours. The home page lists the `corrections`."""
        from great_tables import GT

        self._results.verdicts = dict(Counter(checks["verdict"]))
        self._results.corrections = list(corrections)
        table = (
            GT(checks)
            .cols_move_to_start(["quantity", "ours", "published", "verdict"])
            .cols_label_with(fn=str.capitalize)
            .fmt_number(["published", "ours", "tolerance"], decimals=4, drop_trailing_zeros=True)
            .fmt_number("difference", decimals=3, force_sign=True)
        )
        return self.table(
            f"{self.name}-reproduction", table, title=title, note=note, edition=edition
        )

    def _publish(
        self,
        exhibit: Exhibit,
        data: pl.DataFrame,
        files: dict[str, bytes],
        lowest_first: Sequence[int] = (),
    ) -> str:
        # The chapter's name as a prefix keeps ids unique across the site.
        if not re.fullmatch(rf"{self.name}(-[a-z0-9]+)+", exhibit.id):
            raise ValueError(f"The id {exhibit.id} must look like {self.name}-some-words")
        # In a notebook, a cell may well be run twice.
        if self._folder and any(other.id == exhibit.id for other in self._results.exhibits):
            raise ValueError(f"The id {exhibit.id} is used twice")
        self._results.exhibits.append(exhibit)
        files = files | {".csv": _credited_csv(data, exhibit.edition)}
        self._save({exhibit.id + ending: content for ending, content in files.items()})
        stem, is_long = f"../../{DOWNLOADS}/{exhibit.id}", exhibit.rows >= _SEARCHABLE_ROWS
        shown = {"stem": stem, "long": is_long, "lowest_first": lowest_first}
        return raw(fill("exhibit.html", exhibit=exhibit, **shown))

    def _save(self, files: dict[str, bytes]) -> None:
        if self._folder:
            for name, content in files.items():
                (self._folder / DOWNLOADS / name).write_bytes(content)
            self._results.write(self._folder)


def _credited_csv(frame: pl.DataFrame, edition: Edition) -> bytes:
    credit = {
        "data_edition": str(edition),
        "data_credit": edition.credit,
        "data_licence": edition.licence,
    }
    credited = frame.with_columns(**{name: pl.lit(value) for name, value in credit.items()})
    # Sums taken in parallel can differ in their last bits from one build to the next, and
    # those bits are all that there is of a difference that should be 0.
    number = pl.col(pl.Float64)
    steady = pl.when(number.abs() < _NOISE).then(0.0).otherwise(number.round_sig_figs(12))
    steady_frame = credited.with_columns(steady.name.keep())
    # Without a byte-order mark, Excel garbles every accent.
    return to_csv(steady_frame).encode("utf-8-sig")
