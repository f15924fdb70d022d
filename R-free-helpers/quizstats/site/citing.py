"""How to cite an exhibit."""

import re
from importlib.metadata import version

from quizstats.core.editions import Edition

AUTHOR = "The quizstats project"
_TEX = {
    **{character: "\\" + character for character in "#$%&_"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r"\textquotedbl{}",
}


def plain(exhibit_id: str, title: str, edition: Edition, url: str) -> str:
    """A citation to paste into prose. `url` is empty while the site has no address."""
    return f"{AUTHOR}. “{title}”. {_container(exhibit_id)}. {_provenance(edition)}. {url}".strip()


def bibtex(exhibit_id: str, title: str, edition: Edition, url: str) -> str:
    """The same citation as a BibTeX entry."""
    fields = {
        "author": f"{{{AUTHOR}}}",
        "title": f"{{{_tex(title)}}}",
        "howpublished": _tex(_container(exhibit_id)),
        "note": _tex(_provenance(edition)),
        "url": url,
    }
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    return f"@misc{{quizstats-{exhibit_id}-{edition.sha256[:8]},\n{body}\n}}"


def _container(exhibit_id: str) -> str:
    return f"quizstats {version('quizstats')}, exhibit {exhibit_id}"


def _provenance(edition: Edition) -> str:
    return f"Edition: {edition}. Data: {edition.credit} ({edition.licence})"


def _tex(words: str) -> str:
    return re.sub(r"\s+", " ", words).translate(str.maketrans(_TEX))
