"""Small pieces of English, for computed sentences and notes."""

import re
from collections.abc import Iterable

# Scores of single games are skewed, so a handful can agree closely by chance.
FEWEST_GAMES = 10
_VOWEL_SOUND = r"[aeiou]|8|1[18](?!\d)"


def listed(items: Iterable[object], most: int = 12) -> str:
    """`A, B and C`; a long list ends with how many more there are."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """`1 game`, `2 games`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def percent(chance: float) -> str:
    """`18%`. An estimate never rounds to certainty: it is `under 1%` or `over 99%`."""
    rounded = f"{chance:.0%}"
    return {"0%": "under 1%", "100%": "over 99%"}.get(rounded, rounded)


def indefinite(phrase: str) -> str:
    """`a 17% chance`, `an 18% chance`: for a phrase that starts with a number or a `percent`."""
    return f"{'an' if re.match(_VOWEL_SOUND, phrase) else 'a'} {phrase}"


def ordinal(number: int) -> str:
    """`1st`, `12th`, `23rd`."""
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if number % 100 in (11, 12, 13) else suffix}"


def margin(error: float | None, games: int) -> float | None:
    """Half of a 95% interval for a mean over games. None for so few that even Student's t fails."""
    from scipy.special import stdtrit

    is_enough = error is not None and games >= FEWEST_GAMES
    return float(stdtrit(games - 1, 0.975) * error) if is_enough else None


def by_evidence(
    effect: float,
    error: float | None,
    above: str,
    unclear: str,
    below: str,
    *,
    games: int | None = None,
) -> str:
    """Choose words by whether an effect is clearly above zero, below it, or neither.

    It takes two standard errors, or `margin` for an effect that was measured on some `games`.
    """
    needed = margin(error, games) if games else error and 2 * error
    if needed is None or abs(effect) <= needed:
        return unclear
    return above if effect > 0 else below
