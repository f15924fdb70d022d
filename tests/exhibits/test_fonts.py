"""Names in other scripts, with only matplotlib's own fonts and one that the test makes."""

import io

import matplotlib as mpl
import numpy as np
import polars as pl
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

from quizstats.exhibits import charts, images
from quizstats.exhibits.fonts import _installed_fonts
from quizstats.exhibits.theme import ORANGE, WIDE_INCHES

CAPTION = images.Caption("Title", "", "Source")


@pytest.fixture(autouse=True)
def install(monkeypatch, tmp_path):
    """Install a font, unknown to matplotlib's saved list, whose characters are solid squares."""
    manager, paths = font_manager.fontManager, []
    shipped = [font for font in manager.ttflist if font.fname.startswith(mpl.get_data_path())]
    monkeypatch.setattr(manager, "ttflist", shipped)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    _installed_fonts.cache_clear()

    def install(family, characters):
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        for corner in (0, 900), (900, 900), (900, 0):
            pen.lineTo(corner)
        pen.closePath()
        glyphs = {".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()}
        font = FontBuilder(1000)
        font.setupGlyphOrder(list(glyphs))
        font.setupCharacterMap({ord(character): "square" for character in characters})
        font.setupGlyf(glyphs)
        font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
        font.setupHorizontalHeader(ascent=900, descent=-100)
        font.setupNameTable({"familyName": family, "styleName": "Regular"})
        font.setupOS2()
        font.setupPost()
        paths.append(str(tmp_path / f"{family}.ttf"))
        font.save(paths[-1])

    yield install
    _installed_fonts.cache_clear()
    manager._findfont_cached.cache_clear()


def chart(name):
    return charts.bars(pl.DataFrame({"name": [name], "value": [1]}), "name", "value", axis="x")


def has_a_note(png):
    colour = [int(ORANGE[at : at + 2], 16) for at in (1, 3, 5)]
    pixels = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=np.int16)
    return bool((abs(pixels - colour).max(axis=-1) < 20).any())


def test_a_name_is_drawn_with_an_installed_font_that_has_it(install):
    install("Squares", "李")
    with images.drawn(chart("李"), WIDE_INCHES) as figure:
        figure.canvas.draw()
        (label,) = figure.axes[0].get_yticklabels()
        x, y = label.get_window_extent().get_points().mean(axis=0).astype(int)
        middle = np.asarray(figure.canvas.buffer_rgba())[::-1][y - 2 : y + 3, x - 3 : x + 4, :3]
    assert middle.max() < 60


def test_a_drawn_name_needs_no_note_even_in_bold(install, tmp_path, capsys, caplog):
    install("Squares", "李")
    images.save(chart("李"), images.Caption("李 wins", "", "Source"), tmp_path / "chart.png")
    assert (capsys.readouterr().err, caplog.text) == ("", "")
    assert not has_a_note((tmp_path / "chart.png").read_bytes())


def test_a_saved_png_says_what_is_missing_and_what_to_install(install, tmp_path, capsys):
    install("Squares", "李")
    install("Color Squares", "🦊")
    plot = chart("李明 ก\u200d🦊")
    images.save(plot, CAPTION, tmp_path / "chart.svg")
    assert capsys.readouterr().err == ""
    images.save(plot, CAPTION, tmp_path / "chart.png")
    assert capsys.readouterr().err == (
        "chart.png: No installed font has ก (U+0E01), 明 (U+660E) and 🦊 (U+1F98A). To replace "
        "the boxes, try installing Noto Sans Thai, Noto Sans CJK and Noto Emoji (monochrome).\n"
    )


def test_a_pages_png_carries_the_note_and_its_svg_does_not(capsys):
    files = images.render(chart("李"), chart("李"), CAPTION)
    assert has_a_note(files[".png"])
    assert "李" in files[".svg"].decode()
    assert b"installed" not in files[".svg"]
    assert capsys.readouterr().err == ""


def test_latin_names_search_no_fonts(tmp_path):
    images.save(chart("Zoë “Łukasz”"), CAPTION, tmp_path / "chart.png")
    assert _installed_fonts.cache_info().misses == 0
