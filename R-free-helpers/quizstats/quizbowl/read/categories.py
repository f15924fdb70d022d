"""Each tossup's category, from metadata in which the author may come first, last or not at all."""

import html
import re
from collections.abc import Collection

from quizstats.quizbowl.data import UNKNOWN_CATEGORY

_EDITORS_MARKS = re.compile(r"~.*|<editor.*", re.IGNORECASE | re.DOTALL)
_SEPARATOR = re.compile(r"[,;:|<>()\[\]–—]|\s[-/]|[-/]\s")
# Only its meaning tells `Fine Arts` from `Jane Doe`. A subject ends in one of these words.
_SUBJECT = re.compile(
    r"\b(sci(ences?)?|bio(logy)?|chem(istry)?|physics|math(s|ematics)?|astronomy|hist(ory)?"
    r"|lit(erature)?|poetry|drama|fiction|arts?|music|painting|sculpture|opera|film|architecture"
    r"|religion|myth(s|ology)?|philosophy|rmp\w{0,2}|beliefs?|thought|humanities|studies"
    r"|econ(omics)?|psych(ology)?|geo(graphy)?|events|world|politics|culture|trash|sports?|games"
    r"|tv|other|academic|knowledge|misc(ellaneous)?)\.?$",
    re.IGNORECASE,
)
_SUBJECT_INITIALS = ("CE", "FA", "SS")
_AUTHOR = re.compile(r"[A-Z]\.?[A-Z]\.?|[Ee]d(\.|itor|ited)?( .*)?")


def categories_of(metadata: Collection[str]) -> dict[str, str]:
    """The category for each text of a set, such as `<AK, Science - Biology>`."""
    parts = {text: _parts(text) for text in metadata}
    subjects = {text: subject for text in parts if (subject := _subject(parts[text]))}
    # Tossups on familiar subjects show who the authors are, and where they stand.
    authors = {part for text in subjects for part in parts[text] if part != subjects[text]}
    leading = sum(parts[text][0] == subject for text, subject in subjects.items())
    author_first = 2 * leading <= len(subjects)
    return {
        text: subjects.get(text) or _unfamiliar(parts[text], authors, author_first)
        for text in parts
    }


def _parts(text: str) -> list[str]:
    parts = _SEPARATOR.split(_EDITORS_MARKS.sub("", html.unescape(text)))
    return [part.strip() for part in parts if part.strip()]


def _subject(parts: list[str]) -> str | None:
    spelled_out = [part for part in parts if _SUBJECT.search(part)]
    initials = [part for part in parts if part in _SUBJECT_INITIALS]
    return next(iter(spelled_out or initials), None)


def _unfamiliar(parts: list[str], authors: set[str], author_first: bool) -> str:
    """The part that is not a person. In doubt, the category is unknown."""
    rest = [part for part in parts if part not in authors and not _AUTHOR.fullmatch(part)]
    plain = [part for part in rest if not _may_be_person(part)]
    if len(rest) < len(parts):
        choices = plain or rest
    elif len(plain) == len(parts) > 1 and author_first:
        choices = plain[1:]
    else:
        choices = plain
    return next(iter(choices), UNKNOWN_CATEGORY)


def _may_be_person(part: str) -> bool:
    return " " in part or part.isupper()
