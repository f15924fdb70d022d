"""When two spellings are one name, and when they only look like it."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

import polars as pl

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")
_SHORTEST_NEAR_MISS = 5
_LONGEST_NEAR_MISS = 60


def name_key(name: str) -> str:
    """What is left of a name without its case, spacing and Unicode form."""
    return "".join(unicodedata.normalize("NFKC", _INVISIBLE.sub("", name)).casefold().split())


def unify(names: pl.Series, tidy: Callable[[pl.Series], pl.Series] = pl.Series.clone) -> pl.Series:
    """The names as categories, each in its first spelling. `tidy` respells them beforehand."""
    names = names.cast(pl.Categorical)
    spellings = names.unique(maintain_order=True).drop_nulls()
    first: dict[str, str] = {}
    kept = [
        first.setdefault(name_key(name), " ".join(name.split()))
        for name in tidy(spellings.cast(pl.String))
    ]
    if kept == spellings.to_list():
        return names
    return names.replace_strict(spellings, pl.Series(kept, dtype=pl.Categorical), default=None)


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with (2), (3) and so on after any that came before."""
    uses: Counter[str] = Counter()
    result = []
    for name in names:
        label = name
        while uses[label]:
            uses[name] += 1
            label = f"{name} ({uses[name]})"
        uses[label] = 1
        result.append(label)
    return result


def near_misses(names: Iterable[str]) -> list[tuple[str, str]]:
    """Pairs of different names that are one slip or some accents apart, in linear time.

    Names that differ in a number or a lone letter (Team 1, Penn B) are meant to differ.
    """
    seen: dict[tuple[str, ...], str] = {}
    pairs: dict[tuple[str, str], None] = {}
    for name in dict.fromkeys(names):
        plain = unicodedata.normalize("NFKD", name_key(name))
        plain = "".join(letter for letter in plain if not unicodedata.combining(letter))
        labels = re.findall(r"\d+|\b\w\b", name.casefold())
        slips = range(len(plain) if _SHORTEST_NEAR_MISS <= len(plain) <= _LONGEST_NEAR_MISS else 0)
        for form in [plain, *(plain[:index] + plain[index + 1 :] for index in slips)]:
            if (other := seen.setdefault((form, *labels), name)) != name:
                pairs[other, name] = None
    return list(pairs)


def suggestions(name: str, known: Iterable[str]) -> list[str]:
    """Up to three known names that `name` may have been meant as."""
    by_key = {name_key(other): other for other in known}
    key = name_key(name)
    containing = [other for other in by_key if key and key in other]
    close = difflib.get_close_matches(key, by_key, cutoff=0.7)
    return [by_key[other] for other in dict.fromkeys(close + containing)][:3]
