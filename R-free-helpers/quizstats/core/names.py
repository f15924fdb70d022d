"""When two spellings are one name, and when they only look like it."""

import difflib
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

import polars as pl

# Phones curl quotation marks, and pasted text brings invisible characters.
_AS_TYPED = str.maketrans("‘’“”", "''\"\"", "\u00ad\u200b\u2060\ufeff")
# One letter makes another short name (Mira, Mika), so in those only a swap is a slip.
_SHORT_NAME = 4
_LONGEST_NEAR_MISS = 60


def name_key(name: str) -> str:
    """What is left of a name without its case, spacing and Unicode form."""
    return "".join(unicodedata.normalize("NFKC", name.translate(_AS_TYPED)).casefold().split())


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
    """Pairs of different names that are one slip or some accents apart."""
    frame = pl.DataFrame({"name": pl.Series(list(names), dtype=pl.String)})
    return near_misses_within(frame, "name").rows()


def near_misses_within(frame: pl.DataFrame, column: str) -> pl.DataFrame:
    """The same, in linear time, among rows that agree in every other column. Adds `other`.

    Names that differ in a number or a lone letter (Team 1, Penn B) are meant to differ.
    """
    scope = [name for name in frame.columns if name != column]
    name, plain, cut = pl.col(column), pl.col("plain"), pl.col("cut")
    lower = name.str.normalize("NFKD").str.to_lowercase()
    length = plain.str.len_chars()
    is_short = length == _SHORT_NAME
    slips = pl.when(length.is_between(_SHORT_NAME, _LONGEST_NEAR_MISS)).then(0)
    # A slip spares one end of a longer name, which rules most of them out cheaply.
    ends = plain.str.head(2), plain.str.tail(2)
    shares_an_end = pl.any_horizontal(pl.len().over(*scope, "labels", end) > 1 for end in ends)
    # Two names are a slip apart if dropping at most a letter from each makes them equal.
    dropped = plain.str.head(cut) + plain.str.slice(cut + 1)
    # Two short names are, if putting the same two neighbouring letters in order does.
    pair = plain.str.slice(cut, 2)
    ordered = pl.min_horizontal(pair, pair.str.reverse())
    unswapped = pl.concat_str(plain.str.head(cut), ordered, plain.str.slice(cut + 2), separator=" ")
    form = pl.when(is_short & (cut < length)).then(unswapped).otherwise(dropped)
    return (
        frame.lazy()
        .unique(maintain_order=True)
        .with_columns(
            plain=lower.str.replace_all(r"[\s\d\p{M}]", ""),
            labels=lower.str.extract_all(r"\d+|\b\w\b").list.join(" "),
        )
        .filter(is_short | shares_an_end)
        .with_columns(cut=pl.int_ranges(slips.otherwise(length), length + 1))
        .explode("cut")
        .select(*scope, name.first().over(*scope, "labels", form), other=name)
        .filter(name != pl.col("other"))
        .unique(maintain_order=True)
        .collect()
    )


def suggestions(name: str, known: Iterable[str]) -> list[str]:
    """Up to three known names that `name` may have been meant as."""
    by_key = {name_key(other): other for other in known}
    key = name_key(name)
    containing = [other for other in by_key if key and key in other]
    close = difflib.get_close_matches(key, by_key, cutoff=0.7)
    return [by_key[other] for other in dict.fromkeys(close + containing)][:3]
