"""What a MODAQ game needs from its packet: each tossup's length and category, never its text."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from quizstats.quizbowl.data import UNKNOWN_CATEGORY

# For each buzz with a position: the tossup's number in the packet, and the word's index.
type Buzzes = Sequence[tuple[int, int]]

_TAGS = re.compile(r"</?(?:em|req|b|u|sub|sup)>", re.IGNORECASE)
_UNREAD = r"\([*+]\)|[(\[](?:emphasi[sz]e|pause|read slowly)[)\]]"
# MODAQ took any round brackets for a pronunciation guide until April 2024.
GUIDES = {
    'in ("...")': re.compile(rf"""{_UNREAD}|\(["“”](?:[^()]|\([^()]*\))*["“”]\)""", re.IGNORECASE),
    "in any round brackets": re.compile(rf"{_UNREAD}|\([^)]{{0,999}}\)", re.IGNORECASE),
}
_SILENT = "\0"


class Fit(NamedTuple):
    """How many of a game's buzzes fall past the end of their tossups, and exactly at it."""

    past_end: int
    at_end: int

    @property
    def misfit(self) -> tuple[int, int]:
        """Lower fits better."""
        return self.past_end, -self.at_end

    @property
    def support(self) -> int:
        """Mostly positive on the right packet, where a quarter of all buzzes are at the end."""
        return self.at_end - self.past_end


@dataclass(frozen=True)
class Packet:
    path: PurePosixPath  # from the top of the folder
    words: dict[str, tuple[int, ...]]  # for each kind of guide
    categories: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.path.stem

    def length(self, number: int, guides: str) -> int | None:
        """The words in a tossup, counted from 1. None for one past the packet's end."""
        words = self.words[guides]
        return words[number - 1] or None if 1 <= number <= len(words) else None

    def category(self, number: int) -> str:
        is_known = 1 <= number <= len(self.categories)
        return self.categories[number - 1] if is_known else UNKNOWN_CATEGORY

    def fit(self, buzzes: Buzzes, guides: str) -> Fit:
        gaps = [index - length for n, index in buzzes if (length := self.length(n, guides))]
        return Fit(sum(gap > 0 for gap in gaps), gaps.count(0))

    def is_copy_of(self, other: "Packet") -> bool:
        return (self.words, self.categories) == (other.words, other.categories)


def word_counts(questions: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """The words that a player can buzz on, under each rule for pronunciation guides."""
    plain = [_TAGS.sub("", html.unescape(question)) for question in questions]
    return {
        guides: tuple(_words_read(question, unread) for question in plain)
        for guides, unread in GUIDES.items()
    }


def _words_read(question: str, unread: re.Pattern[str]) -> int:
    """MODAQ judges a word by how it starts: `(*)this` is not counted, and `this(*)` is."""
    return sum(not word.startswith(_SILENT) for word in unread.sub(_SILENT, question).split())
