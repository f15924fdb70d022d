"""A cache of folders named by what went into them: safe to interrupt, share and damage."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from platformdirs import user_cache_path

_SEAL = ".sha256"


def cache_folder() -> Path:
    """`QUIZSTATS_CACHE`, or the user's cache folder."""
    return Path(os.environ.get("QUIZSTATS_CACHE") or user_cache_path("quizstats")).absolute()


def digest(*parts: str | bytes) -> str:
    """The SHA-256 of a sequence of values."""
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return total.hexdigest()


def path_digest(path: Path) -> str:
    """The SHA-256 of a file, or of the names and content of a folder's visible files."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = sorted(
        file.relative_to(path)
        for file in path.rglob("[!.]*")
        if file.is_file() and file.suffix != ".pyc"
    )
    return digest(*(os.fsencode(file) + path_digest(path / file).encode() for file in files))


def entry(kind: str, key: str, build: Callable[[Path], object]) -> Path:
    """The cached folder for `key`, which `build` fills if it is missing or damaged."""
    folder = cache_folder() / kind / key[:32]
    if _is_whole(folder):
        return folder
    from filelock import FileLock

    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder)
            # Sealed last: whatever stops the build leaves an entry that nobody trusts.
            (folder / _SEAL).write_text(path_digest(folder))
    return folder


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _SEAL).read_bytes() == path_digest(folder).encode()
    except OSError:
        return False
