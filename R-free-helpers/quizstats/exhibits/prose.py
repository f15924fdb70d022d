"""Computed text for a page, in which names stay exactly as they were typed."""

import re
from collections.abc import Iterable
from typing import Any

from quizstats.core.project import root
from quizstats.core.wording import listed

# Everything that Markdown, maths, citations or Quarto's shortcodes could act on.
_ACTIVE = re.compile(r"""[\\`*_{}\[\]<>#$@~^|&!"'\r\n]|-(?=-)|(?<=-)-|\.(?=\.)|^[-+:]|:(?=\S)""")
_FIELD = re.compile(r"\{\{ (.+?) \}\}")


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


def only_if(applies: object) -> Markdown:
    """Inline, after a block's opening `:::`, it leaves the block off the page unless `applies`."""
    return Markdown("{.content-visible}" if applies else "{.content-hidden}")


def program(name: str, *, folded: bool = False) -> Markdown:
    """The Stan program `stan/<name>.stan`."""
    code = f"```stan\n{(root() / 'stan' / f'{name}.stan').read_text('utf-8')}```"
    fold = f"<details><summary>stan/{name}.stan</summary>\n\n{code}\n\n</details>"
    return Markdown(fold if folded else code)


def bullets(lines: Iterable[object]) -> Markdown:
    """A list of literal lines, such as a reader's notes."""
    return Markdown("".join(f"- {text(line)}\n" for line in lines) or text(""))


def register_magic() -> None:
    """In a notebook, a `%%prose` cell is Markdown in which each `{{ expression }}` is computed."""
    from IPython.core.getipython import get_ipython

    def prose(_: str, paragraph: str) -> Markdown:
        return Markdown(_FIELD.sub(lambda field: str(shell.ev(field[1])), paragraph))

    shell: Any = get_ipython()
    if shell:
        shell.register_magic_function(prose, "cell")
