"""The list of editions, newest first, with what changed in each."""

from collections.abc import Iterator, Mapping, Sequence

from quizstats.core.wording import counted, listed
from quizstats.site.archive import Manifest, Publication


def changes(
    editions: Mapping[str, Manifest], log: Sequence[Publication]
) -> list[tuple[Manifest, str]]:
    """Each edition, beside how it differs from its chapter's previous one."""

    def age(edition: Manifest) -> tuple[str, int]:
        shown = [entry.editions.get(edition.chapter) for entry in log]
        return edition.date, [*shown, edition.id].index(edition.id)

    latest: dict[str, Manifest] = {}
    rows = []
    for edition in sorted(editions.values(), key=age):
        before, latest[edition.chapter] = latest.get(edition.chapter), edition
        rows.append((edition, " ".join(_differences(before, edition))))
    return sorted(rows, key=lambda row: age(row[0]), reverse=True)


def _differences(old: Manifest | None, new: Manifest) -> Iterator[str]:
    if old is None:
        yield "The first edition."
        return
    both = old.episodes.keys() & new.episodes.keys()
    episodes = {
        "Added": new.episodes.keys() - both,
        "Corrected": {code for code in both if old.episodes[code] != new.episodes[code]},
        "Removed": old.episodes.keys() - both,
    }
    yield from (f"{verb} {listed(sorted(codes))}." for verb, codes in episodes.items() if codes)
    if old.version != new.version:
        yield f"Made with quizstats {new.version}, after {old.version}."
    if not any(episodes.values()):
        yield "The same data." if old.data == new.data else "Other data."
    differing = {name for name, _ in old.exhibits.items() ^ new.exhibits.items()}
    yield f"{counted(len(differing), 'exhibit')} changed."
