"""Small pieces of English, for computed sentences and notes."""

from collections.abc import Iterable


def listed(items: Iterable[object], most: int = 12) -> str:
    """`A, B and C`; a long list ends with how many more there are."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 game`, `2 games`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def ordinal(number: int) -> str:
    """`1st`, `12th`, `23rd`."""
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"


def by_evidence(effect: float, error: float | None, above: str, unclear: str, below: str) -> str:
    """Choose words by whether an effect is two standard errors above zero, below it, or neither."""
    if error is None or abs(effect) <= 2 * error:
        return unclear
    return above if effect > 0 else below
