"""A chart as image files: for a wide page, for a phone, and standing alone."""

import io
import re
import sys
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image
from plotnine import ggplot, theme

from quizstats.core.errors import InputError
from quizstats.core.files import PathLike, replacing
from quizstats.exhibits.fonts import add_fonts, font_note
from quizstats.exhibits.theme import INK, MUTED, NARROW_INCHES, ORANGE, WIDE_INCHES

PRINT_DPI = 300
_RASTER_DPI = 200
_MARGIN_INCHES = 0.15
_THUMBNAIL_PIXELS = (480, 480)
_OUTLINE = re.compile(rb'<path d="[^"]*"')
_SPARE_DIGITS = re.compile(rb"(?<=\.\d\d)\d+")
_NOT_IN_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")


@dataclass(frozen=True)
class Caption:
    """What a chart needs to stand alone."""

    title: str
    note: str
    source: str


def render(plot: ggplot, narrow: ggplot, caption: Caption) -> dict[str, bytes]:
    """File endings and their content: two SVGs for pages, two downloads and a thumbnail."""
    with drawn(narrow, NARROW_INCHES) as figure:
        files = {".narrow.svg": _svg(figure)}
    with drawn(plot, WIDE_INCHES) as figure:
        files[".wide.svg"] = _svg(figure)
        bounds = _add_caption(figure, caption)
        files[".svg"] = _svg(figure, bounds)
        png = _png(figure, bounds)
        return files | {".png": png, ".small.png": _thumbnail(png)}


def save(plot: ggplot, caption: Caption, path: PathLike) -> None:
    """Write a chart that stands alone, as SVG or PNG according to the path's ending."""
    path = Path(path)
    encode = {".svg": _svg, ".png": _png}.get(path.suffix.lower())
    if encode is None:
        raise InputError(f"Cannot save a chart as {path.name}: end the name in .svg or .png.")
    with drawn(plot, WIDE_INCHES) as figure, replacing(path) as scratch:
        scratch.write_bytes(encode(figure, _add_caption(figure, caption)))
        if encode is _png and (note := font_note(figure)):
            print(f"{path.name}: {note}", file=sys.stderr)


@contextmanager
def drawn(plot: ggplot, width: float) -> Iterator[Figure]:
    """The chart laid out at a width in inches."""
    _, height = plot.theme.getp("figure_size")
    with warnings.catch_warnings():
        # An SVG leaves such characters to the reader's fonts, and a PNG gets `font_note`.
        warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from")
        figure = (plot + theme(figure_size=(width, height))).draw()
        FigureCanvasAgg(figure)
        for label in figure.findobj(Text):
            add_fonts(label)
        if engine := figure.get_layout_engine():
            engine.execute(figure)  # Once, not again for each file.
        figure.set_layout_engine(None)
        for axes in figure.axes:
            _widen_for_labels(axes)
        yield figure


def _widen_for_labels(axes: Axes) -> None:
    """Extend the horizontal axis until text that runs to the right of a point is inside it."""
    left, right = axes.get_xlim()
    width = axes.bbox.width
    for label in axes.texts:
        if label.get_horizontalalignment() == "left":
            room = max(width - label.get_window_extent().width - 2, width / 3)
            right = max(right, left + (label.get_position()[0] - left) * width / room)
    axes.set_xlim(left, right)


def _add_caption(figure: Figure, caption: Caption) -> Bbox:
    """Write above and below the figure, and return the bounds that take it all in."""
    width, height = figure.get_size_inches()
    top = height
    if caption.note:
        top = _write(figure, caption.note, top + 0.05, 9, MUTED, "normal", "bottom").y1
    top = _write(figure, caption.title, top + 0.08, 12.5, INK, "bold", "bottom").y1
    bottom = _write(figure, caption.source, -0.08, 7.5, MUTED, "normal", "top").y0
    return Bbox.from_extents(0, bottom, width, top).padded(_MARGIN_INCHES)


def _write(
    figure: Figure, words: str, y: float, size: float, color: str, weight: str, align: str
) -> Bbox:
    """Wrap words to the figure's width, `y` inches up, and return their bounds."""
    width, height = figure.get_size_inches()
    is_wide = any(unicodedata.east_asian_width(character) == "W" for character in words)
    ems = 1 if is_wide else 0.64 if weight == "bold" else 0.55
    style = {"size": size, "color": color, "weight": weight, "va": align, "linespacing": 1.3}
    lines = fill(words, int(width * 72 / size / ems))
    label = figure.text(0.07 / width, y / height, lines, fontdict=style)
    add_fonts(label)
    return label.get_window_extent().transformed(figure.dpi_scale_trans.inverted())


def _svg(figure: Figure, bounds: Bbox | None = None) -> bytes:
    file = io.BytesIO()
    metadata = {"Date": None, "Creator": None}
    figure.savefig(
        file,
        format="svg",
        dpi=_RASTER_DPI,
        bbox_inches=bounds,
        facecolor="white",
        metadata=metadata,
    )
    svg = _OUTLINE.sub(lambda outline: _SPARE_DIGITS.sub(b"", outline[0]), file.getvalue())
    return _NOT_IN_XML.sub(b"", svg)


def _png(figure: Figure, bounds: Bbox) -> bytes:
    if note := font_note(figure):
        below = _write(figure, note, bounds.y0 + 0.08, 7.5, ORANGE, "normal", "top")
        bounds = Bbox.from_extents(bounds.x0, below.y0 - _MARGIN_INCHES, bounds.x1, bounds.y1)
    raw, file = io.BytesIO(), io.BytesIO()
    figure.savefig(raw, format="tiff", dpi=PRINT_DPI, bbox_inches=bounds, facecolor="white")
    # Charts have few colours: a palette makes the file a third of the size.
    image = Image.open(raw).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    image.save(file, "png", dpi=(PRINT_DPI, PRINT_DPI))
    return file.getvalue()


def _thumbnail(png: bytes) -> bytes:
    image, file = Image.open(io.BytesIO(png)).convert("RGB"), io.BytesIO()
    image.thumbnail(_THUMBNAIL_PIXELS)
    image.quantize(32, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()
