"""The games and packets in a folder, as MODAQ writes them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Annotated, Any

import msgspec

from quizstats.core.cache import digest
from quizstats.core.errors import InputError
from quizstats.core.files import MEGABYTE, read_bytes, to_utf8
from quizstats.quizbowl.read.categories import categories_of
from quizstats.quizbowl.read.packet_names import is_special, label_of
from quizstats.quizbowl.read.packets import Packet, word_counts

FILE_LIMIT_MB = 5
FOLDER_LIMIT_MB = 500
MAX_FILES = 50_000

_Turn = Annotated[int, msgspec.Meta(ge=0, le=1000)]


class Named(msgspec.Struct, gc=False):
    name: Annotated[str, msgspec.Meta(pattern=r"\S")]


class _Position(msgspec.Struct, gc=False):
    word_index: Annotated[int, msgspec.Meta(ge=0, le=100_000)] | None = None


class _Result(msgspec.Struct, gc=False):
    value: Annotated[float, msgspec.Meta(ge=-1000, le=1000)]


class Buzz(msgspec.Struct, gc=False):
    team: Named
    player: Named
    result: _Result
    buzz_position: _Position | None = None


class _Tossup(msgspec.Struct, gc=False):
    question_number: _Turn


class Question(msgspec.Struct, gc=False):
    question_number: _Turn  # the turn in the game
    buzzes: list[Buzz] = []
    tossup_question: _Tossup | None = None
    replacement_tossup_question: _Tossup | None = None

    @property
    def number(self) -> int:
        """The tossup's number in the packet."""
        return (self.replacement_tossup_question or self.tossup_question or self).question_number

    def may_be_thrown_out(self, buzz: Buzz) -> bool:
        """MODAQ keeps a wrong buzz on a thrown-out tossup among those on its replacement."""
        return self.replacement_tossup_question is not None and buzz.result.value <= 0

    def index_of(self, buzz: Buzz) -> int | None:
        if buzz.buzz_position is None or self.may_be_thrown_out(buzz):
            return None
        return buzz.buzz_position.word_index


class _Lineup(msgspec.Struct):
    first_question: _Turn
    players: list[Named] = []


class _MatchPlayer(msgspec.Struct):
    player: Named
    tossups_heard: _Turn | None = None


class MatchTeam(msgspec.Struct):
    team: Named
    lineups: list[_Lineup] | None = None
    match_players: list[_MatchPlayer] | None = None


class Match(msgspec.Struct, rename={"round": "_round"}):
    match_teams: Annotated[list[MatchTeam], msgspec.Meta(min_length=1, max_length=20)]
    match_questions: list[Question] = []
    tossups_read: _Turn | None = None
    packets: str | None = None
    round: int | str | None = None


class _PacketTossup(msgspec.Struct):
    question: str
    category: str | None = None
    metadata: str | None = None


class _Document(msgspec.Struct):
    """Enough of any file to tell what it is."""

    tossups: list[_PacketTossup] | None = None
    match_teams: list[msgspec.Raw] | None = None
    objects: Any = None
    registrations: Any = None


class Index(msgspec.Struct):
    """An index.json of the buzzpoints layout: of a tournament, a set or an edition."""

    name: Any = None
    set: Any = None
    edition: Any = None


@dataclass(frozen=True)
class GameFile:
    path: PurePosixPath
    round: int | None
    match: Match


@dataclass
class Folder:
    """Paths are from the top of the folder."""

    games: list[GameFile] = field(default_factory=list)
    packets: list[Packet] = field(default_factory=list)
    indexes: dict[PurePosixPath, Index] = field(default_factory=dict)  # by the folder of each
    rosters: list[PurePosixPath] = field(default_factory=list)  # and whole-tournament exports
    sha256: str = ""


def read_folder(top: Path) -> Folder:
    """Everything in a folder that bears on BPA. Any other JSON is passed over."""
    folder, texts, digests = Folder(), {}, []
    for file in files_in(top):
        path = PurePosixPath(file.relative_to(top).as_posix())
        is_qbj = path.suffix.lower() == ".qbj"
        data = to_utf8(read_bytes(file, FILE_LIMIT_MB))
        document = _decode(path, data, _Document | list[msgspec.Raw])
        if isinstance(document, list):
            folder.rosters += [path] if is_qbj else []
            continue
        if document.objects is not None or document.registrations is not None:
            folder.rosters.append(path)
            continue
        if document.match_teams or is_qbj:
            match = _decode(path, data, Match)
            folder.games.append(GameFile(path, _round(path.stem, match), match))
        elif document.tossups:
            texts[path] = document.tossups
        elif path.name == "index.json":
            folder.indexes[path.parent] = _decode(path, data, Index)
        else:
            continue
        digests.append(digest(path.name.encode(errors="replace"), data))
    folder.packets, folder.sha256 = _packets(texts), digest(*sorted(digests))
    return folder


def _packets(texts: dict[PurePosixPath, list[_PacketTossup]]) -> list[Packet]:
    categories = categories_of({t.metadata or "" for tossups in texts.values() for t in tossups})
    return [
        Packet(
            path,
            word_counts(tossup.question for tossup in tossups),
            tuple((t.category or "").strip() or categories[t.metadata or ""] for t in tossups),
        )
        for path, tossups in texts.items()
    ]


def files_in(folder: Path) -> list[Path]:
    """The .qbj and .json files below a folder, without what macOS and other programs hide."""
    paths, size = [], 0
    for count, path in enumerate(_visible(folder), 1):
        if path.suffix.lower() in (".qbj", ".json") and path.is_file():
            paths.append(path)
            size += path.stat().st_size
        if count > MAX_FILES or size > FOLDER_LIMIT_MB * MEGABYTE:
            raise InputError(
                f"{folder} is past the limit of {MAX_FILES:,} files and {FOLDER_LIMIT_MB} MB. "
                "Give a folder that holds only the games and their packets."
            )
    return sorted(paths, key=lambda path: (path.stem, path))


def _visible(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != "__MACOSX" and name[0] != "."]
        yield from (Path(parent, name) for name in files if name[0] != ".")


def _decode(path: PurePosixPath, data: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"{path} cannot be read as a MODAQ game or a packet: {error}. "
            "Export it again or, if it is neither, add .old to the end of its name."
        ) from error


def _round(stem: str, match: Match) -> int | None:
    named = re.match(r"round[\s_-]?(\d{1,6})(?!\d)", stem, re.IGNORECASE)
    if named:
        return int(named[1])
    given = str(match.round or "")
    place = None if is_special(given) else label_of(given).place
    return place if isinstance(place, int) else None
