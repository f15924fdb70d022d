"""Computed text for a page, in which names stay exactly as they were typed."""

import re
from collections.abc import Iterable
from pathlib import Path

from quizstats.core.wording import listed

# Everything that Markdown, maths, citations or Quarto's shortcodes could act on.
_ACTIVE = re.compile(r"""[\\`*_{}\[\]<>#$@~^|&!"'\r\n]|-(?=-)|(?<=-)-|\.(?=\.)|^[-+:]|:(?=\S)""")


class Markdown(str):
    """Text that a notebook or a page shows as Markdown."""

    def _repr_markdown_(self) -> str:
        return str(self)


def text(value: object) -> Markdown:
    """Any value as literal text. Use it for every inline string that data can reach."""
    # Quarto leaves the raw expression on the page when its value is empty.
    return Markdown(_ACTIVE.sub(lambda match: f"&#{ord(match[0])};", str(value)) or "&#8203;")


def names(items: Iterable[object], most: int = 12) -> Markdown:
    """`A, B and C`, as literal text."""
    return text(listed(items, most))


def program(path: Path) -> Markdown:
    """A Stan program, folded."""
    code = f"```stan\n{path.read_text('utf-8')}```"
    return Markdown(f"<details><summary>stan/{path.name}</summary>\n\n{code}\n\n</details>")


def bullets(lines: Iterable[object]) -> Markdown:
    """A list of literal lines, such as a reader's notes."""
    return Markdown("".join(f"- {text(line)}\n" for line in lines) or text(""))
