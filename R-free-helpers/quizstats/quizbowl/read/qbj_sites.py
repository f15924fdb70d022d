"""The tournaments in a folder, and their packets, as the buzzpoints layout names them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from quizstats.core.errors import InputError
from quizstats.core.names import distinct, name_key
from quizstats.core.wording import listed
from quizstats.quizbowl.read.packet_names import Shelf
from quizstats.quizbowl.read.packets import Packet
from quizstats.quizbowl.read.qbj_files import Folder, GameFile, Index


@dataclass(frozen=True)
class Site:
    """One tournament. Outside the layout, a folder is one with no name."""

    name: str | None
    question_set: str
    files: list[GameFile]
    shelf: Shelf


def sites_in(folder: Folder) -> Iterator[Site]:
    homes: dict[PurePosixPath | None, list[GameFile]] = {}
    for file in folder.games:
        homes.setdefault(_home(file.path, folder.indexes), []).append(file)
    if loose := homes.pop(None, None):
        yield Site(None, "", loose, Shelf(folder.packets))
    indexes = {home: folder.indexes.get(home, Index()) for home in homes if home}
    names = distinct(str(index.name or home.name) for home, index in indexes.items())
    for name, (home, index) in zip(names, indexes.items(), strict=True):
        packets = _packets(home, index, folder, others=indexes.keys() - {home})
        yield Site(name, str(index.set), homes[home], Shelf(packets))


def _home(file: PurePosixPath, indexes: Mapping[PurePosixPath, Index]) -> PurePosixPath | None:
    homes = (p for p in file.parents if p in indexes or p.parent.name == "tournaments")
    return next(homes, None)


def _packets(
    home: PurePosixPath, index: Index, folder: Folder, others: Collection[object]
) -> Sequence[Packet]:
    """Those of the set and edition that a tournament names, and not another tournament's."""
    packets = folder.packets
    for field, wanted, parent in (
        ("set", index.set, "question_sets"),
        ("edition", index.edition, "editions"),
    ):
        names = {
            path: str(other.name)
            for path, other in folder.indexes.items()
            if path.parent.name == parent and _below(packets, path)
        }
        if wanted is None or not names:
            continue
        matching = [path for path in names if name_key(names[path]) == name_key(str(wanted))]
        if not matching:
            raise InputError(
                f"{home / 'index.json'} names the {field} {wanted}, but there are packets only for "
                f"{listed(names.values())}. Correct `{field}`, or add its packets and index.json."
            )
        packets = [packet for path in matching for packet in _below(packets, path)]
    return [p for p in packets if _home(p.path, folder.indexes) not in others] or packets


def _below(packets: Sequence[Packet], folder: PurePosixPath) -> list[Packet]:
    return [packet for packet in packets if packet.path.is_relative_to(folder)]
