"""What a MODAQ game needs from its packet: each tossup's length and category, never its text."""

import html
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from quizstats.core.errors import InputError
from quizstats.core.tables import header_key
from quizstats.core.wording import listed
from quizstats.quizbowl.tournament import UNKNOWN_CATEGORY

# For each buzz with a position: the tossup's number in the packet, and the word's index.
type Buzzes = Sequence[tuple[int, int]]

_TAGS = re.compile(r"</?(?:em|req|b|u|sub|sup)>", re.IGNORECASE)
_UNREAD = r"(?:\([*+]\)|[(\[](?:emphasize|pause|read slowly)[)\]])[^\s\w]*"
# MODAQ took any round brackets for a pronunciation guide until April 2024.
GUIDES = {
    'in ("...")': re.compile(rf"""{_UNREAD}|\(["“][^()]*["”]\)\S*""", re.IGNORECASE),
    "in any round brackets": re.compile(rf"{_UNREAD}|\([^()]*\)\S*", re.IGNORECASE),
}
_INITIALS = re.compile(r"[A-Z]{2,3}")


@dataclass(frozen=True)
class Packet:
    name: str
    words: dict[str, tuple[int, ...]]  # for each kind of guide
    categories: tuple[str, ...]

    def length(self, number: int, guides: str) -> int | None:
        """The words in a tossup, counted from 1. None for one past the packet's end."""
        words = self.words[guides]
        return words[number - 1] or None if 1 <= number <= len(words) else None

    def category(self, number: int) -> str:
        is_known = 1 <= number <= len(self.categories)
        return self.categories[number - 1] if is_known else UNKNOWN_CATEGORY

    def misfit(self, buzzes: Buzzes, guides: str) -> tuple[int, int]:
        """Buzzes past the end, then less those exactly at the end. Lower fits better."""
        gaps = [index - length for n, index in buzzes if (length := self.length(n, guides))]
        return sum(gap > 0 for gap in gaps), -gaps.count(0)


def word_counts(questions: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """The words that a player can buzz on, under each rule for pronunciation guides."""
    plain = [_TAGS.sub("", question).replace("&nbsp;", " ") for question in questions]
    return {
        guides: tuple(len(unread.sub("", question).split()) for question in plain)
        for guides, unread in GUIDES.items()
    }


def is_author_last(metadata: Sequence[str]) -> bool:
    """Whether a set writes `Science, AK` in place of the usual `AK, Science`."""
    parts = [split for text in metadata if len(split := _parts(text)) > 1]
    first, last = (sum(bool(_INITIALS.fullmatch(p[end])) for p in parts) for end in (0, -1))
    return last > max(first, len(parts) / 2)


def category_of(metadata: str, author_last: bool) -> str:
    """`Science`, from free text such as `<AK, Science - Biology>`."""
    parts = _parts(metadata)
    named = parts[:-1] if author_last else parts[1:]
    # A comma after the dash is inside the category: there is no author.
    text = ", ".join(named if named and " - " not in parts[0] else parts)
    return re.split(r"\s[-–—]\s|:", text)[0].strip() or UNKNOWN_CATEGORY


def _parts(metadata: str) -> list[str]:
    first_tag = re.split(r">|~", html.unescape(metadata).strip().lstrip("<"))[0]
    return [part.strip() for part in first_tag.split(",")]


@cache
def number_in(name: str) -> int | None:
    """3, from `2025 Open Round 03`, `Packet 3 (1)` or `packet3`."""
    name = re.sub(r"\s?\(\d+\)$", "", name)
    labelled = re.findall(r"(?:packet|round)[\s_#.-]{0,3}(\d{1,3})(?!\d)", name, re.IGNORECASE)
    numbers = labelled or re.findall(r"(?<!\d)\d{1,3}(?!\d)", name)
    return int(numbers[-1]) if numbers else None


class Shelf:
    """A set's packets, found by name or by number."""

    def __init__(self, packets: Iterable[Packet]) -> None:
        self._found: dict[str | int | None, list[Packet]] = {}
        for packet in packets:
            for key in (header_key(packet.name), number_in(packet.name)):
                self._found.setdefault(key, []).append(packet)
        self._found.pop(None, None)

    def candidates(
        self, name: str | None, round_number: int | None
    ) -> tuple[list[Packet], list[Packet]]:
        """The packets that a game names, and those that have its round's number."""
        name = re.sub(r"\.(json|docx)$", "", name or "")
        named = self._found.get(header_key(name)) or self._found.get(number_in(name), [])
        return named, self._found.get(round_number, [])


def choose(candidates: Sequence[Packet], buzzes: Buzzes, guides: str) -> Packet | None:
    """The packet that fits a game's buzzes best. Copies of one packet are no tie."""
    if len(candidates) < 2:
        return next(iter(candidates), None)
    best = min(candidates, key=lambda packet: packet.misfit(buzzes, guides))
    rivals = {
        packet.name
        for packet in candidates
        if (packet.words, packet.categories) != (best.words, best.categories)
        and packet.misfit(buzzes, guides) == best.misfit(buzzes, guides)
    }
    if rivals and buzzes:
        raise InputError(
            f"{listed([best.name, *sorted(rivals)])} fit its buzzes equally well. "
            "Make its `packets` and its round name the same packet."
        )
    return best
