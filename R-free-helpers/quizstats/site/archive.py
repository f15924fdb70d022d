"""`editions/`: frozen copies of chapters' exhibits, and a log of each publication.

docs/publishing.md has the format. A report folder and a site lay it out alike.
"""

from collections.abc import Iterator
from pathlib import Path

import msgspec

from quizstats.core.cache import path_digest
from quizstats.core.errors import InputError

FOLDER = "editions"
MANIFEST = "edition.json"
FORMAT = 1


class Manifest(msgspec.Struct, kw_only=True):
    """What a frozen edition holds, and how it was made."""

    format: int = FORMAT
    chapter: str
    id: str
    date: str
    title: str
    version: str
    data: str  # the data's edition, in words
    checksums: dict[str, str]
    options: dict[str, str]
    episodes: dict[str, str]  # a checksum of each one's results
    exhibits: dict[str, str]  # a checksum of what each one shows
    files: dict[str, str] = {}

    @property
    def path(self) -> str:
        """From the root of a site or a report folder."""
        return f"{FOLDER}/{self.chapter}/{self.id}"


class Publication(msgspec.Struct, kw_only=True):
    """The edition of each chapter that a site showed, and a checksum of its code and data."""

    format: int = FORMAT
    date: str
    sources: str
    editions: dict[str, str]


class _Versioned(msgspec.Struct):
    format: int


def manifests(root: Path) -> dict[str, Manifest]:
    """Every edition below a root, by its path."""
    found = (read(path, Manifest) for path in sorted(root.glob(f"{FOLDER}/*/*/{MANIFEST}")))
    return {manifest.path: manifest for manifest in found}


def publications(root: Path) -> list[Publication]:
    """The oldest first."""
    return [read(path, Publication) for path in _log(root)]


def next_log_entry(root: Path) -> str:
    last = max((int(path.stem) for path in _log(root)), default=0)
    return f"{FOLDER}/{last + 1:04}.json"


def damaged(root: Path) -> Iterator[str]:
    """The files of editions that are no longer as they were published."""
    for manifest in manifests(root).values():
        for name, checksum in manifest.files.items():
            path = root / manifest.path / name
            if not path.is_file() or path_digest(path) != checksum:
                yield f"{manifest.path}/{name}"


def read[T](path: Path, kind: type[T]) -> T:
    content = path.read_bytes()
    try:
        if msgspec.json.decode(content, type=_Versioned).format > FORMAT:
            raise InputError(f"{path} was written by a newer quizstats. Upgrade, to build on it.")
        return msgspec.json.decode(content, type=kind)
    except msgspec.MsgspecError as error:
        raise InputError(f"{path} is damaged ({error}). Restore it from git.") from error


def write(record: Manifest | Publication, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def _log(root: Path) -> list[Path]:
    entries = (path for path in root.glob(f"{FOLDER}/*.json") if path.stem.isdecimal())
    return sorted(entries, key=lambda path: int(path.stem))
