"""Installed fonts for the names that the chart's own font cannot draw."""

import logging
import re
import unicodedata
from contextlib import suppress
from functools import cache
from pathlib import Path

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from quizstats.core.wording import listed

# Colour fonts come out blank, and a last resort has only a box for each character.
_UNUSABLE_FONT = re.compile("Color|Last ?Resort")


def add_fonts(label: Text) -> set[str]:
    """Let a label fall back on installed fonts, and return the characters that none has."""
    if label.get_text().isascii():
        return set()
    face = label.get_fontproperties().copy()
    printed = {c for c in label.get_text() if unicodedata.category(c) not in ("Cc", "Cf")}
    if missing := printed - _characters(font_manager.findfont(face)):
        fonts, families = _installed_fonts(), label.get_fontfamily()[:1]
        for family in sorted(fonts, key=lambda family: -len(missing & fonts[family])):
            if missing & fonts[family]:
                families.append(family)
                face.set_family(family)  # Its bold may have fewer characters than its regular.
                missing -= _characters(font_manager.findfont(face))
        label.set_fontfamily(families)
    return missing


@cache
def _installed_fonts() -> dict[str, set[str]]:
    """The characters of each family, with the sans-serifs first."""
    manager = font_manager.fontManager
    # matplotlib saves its list once, and so misses any font that has been installed since.
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with suppress(OSError, RuntimeError):
            manager.addfont(path)
    # A fallback with no bold face is better than none.
    logging.getLogger(font_manager.__name__).addFilter(lambda log: "font weight" not in log.msg)
    fonts: dict[str, set[str]] = {}
    for font in sorted(manager.ttflist, key=lambda font: ("Sans" not in font.name, font.name)):
        is_usable = not _UNUSABLE_FONT.search(font.name) and Path(font.fname).exists()
        if is_usable and (font.name not in fonts or (font.weight, font.style) == (400, "normal")):
            fonts[font.name] = _characters(font_manager.FontPath(font.fname, font.index))
    return fonts


@cache
def _characters(face: str) -> set[str]:
    return {chr(code) for code in font_manager.get_font(face).get_charmap()}


def font_note(figure: Figure) -> str:
    """Which of a figure's characters cannot be drawn, if any, and what to install."""
    missing = sorted({c for label in figure.findobj(Text) for c in add_fonts(label)})
    if not missing:
        return ""
    characters = listed((f"{c} (U+{ord(c):04X})" for c in missing), most=3)
    fonts = listed(dict.fromkeys(map(_noto_font, missing)))
    return f"No installed font has {characters}. To replace the boxes, try installing {fonts}."


def _noto_font(character: str) -> str:
    if unicodedata.category(character) in ("So", "Sk"):
        return "Noto Emoji (monochrome)"
    if unicodedata.east_asian_width(character) in ("W", "F", "H"):
        return "Noto Sans CJK"
    return f"Noto Sans {unicodedata.name(character, '').partition(' ')[0].title()}".strip()
