"""The games and packets in a folder, as MODAQ writes them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import msgspec

from quizstats.core.cache import digest
from quizstats.core.errors import InputError
from quizstats.core.files import MEGABYTE, read_bytes, to_utf8
from quizstats.quizbowl import packets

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

    @property
    def index(self) -> int | None:
        return self.buzz_position.word_index if self.buzz_position else None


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
    tossups: list[_PacketTossup] | None = None
    match_teams: list[msgspec.Raw] | None = None


@dataclass(frozen=True)
class GameFile:
    name: str  # from the top of the folder
    round: int | None
    match: Match


def read_folder(folder: Path) -> tuple[list[GameFile], list[packets.Packet], str]:
    """The games, the packets, and a checksum of both. Any other JSON is passed over."""
    games, texts, digests = [], [], []
    for path in files_in(folder):
        name = str(path.relative_to(folder))
        data = to_utf8(read_bytes(path, FILE_LIMIT_MB))
        document = (
            None
            if path.suffix.lower() == ".qbj"
            else _decode(name, data, _Document | list[msgspec.Raw])
        )
        if document is None or (isinstance(document, _Document) and document.match_teams):
            match = _decode(name, data, Match)
            games.append(GameFile(name, _round(path.stem, match), match))
        elif isinstance(document, _Document) and document.tossups:
            texts.append((path.stem, document.tossups))
        else:
            continue
        digests.append(digest(path.name.encode(errors="replace"), data))
    author_last = packets.is_author_last(
        [t.metadata or "" for _, tossups in texts for t in tossups]
    )
    found = [
        packets.Packet(
            name,
            packets.word_counts(tossup.question for tossup in tossups),
            tuple(
                (t.category or "").strip() or packets.category_of(t.metadata or "", author_last)
                for t in tossups
            ),
        )
        for name, tossups in texts
    ]
    return games, found, digest(*sorted(digests))


def files_in(folder: Path) -> list[Path]:
    """The .qbj and .json files below a folder, without what macOS and other programs hide."""
    paths, size = [], 0
    for count, path in enumerate(_visible(folder), 1):
        if path.suffix.lower() in (".qbj", ".json") and path.is_file():
            paths.append(path)
            size += path.stat().st_size
        if count > MAX_FILES or size > FOLDER_LIMIT_MB * MEGABYTE:
            raise InputError(
                f"{folder} is past the limit of {MAX_FILES:,} files and {FOLDER_LIMIT_MB} MB."
            )
    return sorted(paths, key=lambda path: (path.stem, path))


def _visible(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if name != "__MACOSX" and name[0] != "."]
        yield from (Path(parent, name) for name in files if name[0] != ".")


def _decode(name: str, data: bytes, kind: Any) -> Any:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"{name} is not a MODAQ game or a packet: {error}.") from error


def _round(stem: str, match: Match) -> int | None:
    named = re.match(r"round[\s_-]?(\d{1,6})(?!\d)", stem, re.IGNORECASE)
    if named:
        return int(named[1])
    return match.round if isinstance(match.round, int) else packets.number_in(match.round or "")
