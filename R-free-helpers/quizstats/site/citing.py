"""How to cite an edition of a chapter, or one of its exhibits."""

import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from quizstats.core.editions import Edition
from quizstats.core.results import Exhibit
from quizstats.core.wording import listed
from quizstats.site.archive import Manifest

# Stands for the site's address until a page's script puts in the one at which it was opened.
WHEREVER = "https://SITE-ADDRESS/"
_AUTHOR = "The quizstats project"
_TEX = {
    **{character: "\\" + character for character in "#$%&_"},
    "\\": r"\textbackslash{}",
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}


@dataclass(frozen=True)
class Citer:
    """Cites for a site. Each author is a name as written and as BibTeX takes it."""

    authors: list[tuple[str, str]]
    address: str

    @classmethod
    def of(cls, settings: dict[str, Any]) -> "Citer":
        """From Quarto's `author` and `website.site-url`."""
        given = settings.get("author") or _AUTHOR
        address = settings["website"].get("site-url")
        authors = [_author(one) for one in (given if isinstance(given, list) else [given])]
        return cls(authors, f"{address.rstrip('/')}/" if address else WHEREVER)

    def plain(self, manifest: Manifest, cited: Exhibit | Edition) -> str:
        """A citation to paste into prose. An `Edition` of data stands for the whole chapter."""
        title, data = _title_and_data(manifest, cited)
        day = date.fromisoformat(manifest.date)
        return (
            f"{listed(name for name, _ in self.authors)} ({day.day} {day:%B %Y}). “{title}”. "
            f"{_container(manifest)}. {data}. {self._url(manifest, cited)}"
        ).strip()

    def bibtex(self, manifest: Manifest, cited: Exhibit | Edition) -> str:
        title, data = _title_and_data(manifest, cited)
        fields = {
            "author": " and ".join(name for _, name in self.authors),
            "title": f"{{{_tex(title)}}}",
            "year": manifest.date[:4],
            "date": manifest.date,
            "howpublished": _tex(_container(manifest)),
            "note": _tex(data),
            "url": self._url(manifest, cited),
        }
        body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
        name = cited.id if isinstance(cited, Exhibit) else manifest.chapter
        return f"@misc{{quizstats-{name}-{manifest.id},\n{body}\n}}"

    def _url(self, manifest: Manifest, cited: Exhibit | Edition) -> str:
        return self.address and self.address + permalink(manifest, cited)


def permalink(manifest: Manifest, cited: Exhibit | Edition) -> str:
    """From the site's root."""
    return f"{manifest.path}/index.html" + (f"#{cited.id}" if isinstance(cited, Exhibit) else "")


def _title_and_data(manifest: Manifest, cited: Exhibit | Edition) -> tuple[str, str]:
    data = cited.edition if isinstance(cited, Exhibit) else cited
    title = cited.title if isinstance(cited, Exhibit) else manifest.title
    return title, f"Data: {data.credit} ({data.licence}), {data}"


def _container(manifest: Manifest) -> str:
    return f"quizstats {manifest.version}, edition {manifest.id}"


def _author(given: Any) -> tuple[str, str]:
    """Quarto's forms: a name, or `name:` with a name, `literal:` or `given:` and `family:`."""
    name = given.get("name", given) if isinstance(given, dict) else given
    if isinstance(name, dict) and "family" in name:
        first, family = name.get("given", ""), name["family"]
        return f"{first} {family}".strip(), f"{_tex(family)}, {_tex(first)}".strip(", ")
    literal = str(name.get("literal", _AUTHOR) if isinstance(name, dict) else name)
    return literal, f"{{{_tex(literal)}}}"


def _tex(words: str) -> str:
    escaped = re.sub(r"\s+", " ", words).translate(str.maketrans(_TEX))
    # pandoc knows only \{ and \}, which BibTeX takes only in pairs.
    return re.sub(r"\\textbraceleft\{\}(.*?)\\textbraceright\{\}", r"\\{\1\\}", escaped)
