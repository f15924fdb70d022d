"""Reading a user's file within a size limit, and writing one all at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from bs4.dammit import UnicodeDammit

from quizstats.core.errors import InputError

type PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000


def read_bytes(path: PathLike, limit_mb: int) -> bytes:
    """The file's content, or an `InputError` if it is unreadable or past the limit."""
    path = Path(path)
    limit = limit_mb * MEGABYTE
    try:
        with path.open("rb") as file:
            # A pipe has no size, so the read is bounded too.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > limit else file.read(size or limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if max(size, len(data)) > limit:
        raise InputError(f"{path.name} is larger than the limit of {limit_mb} MB.")
    return data


def to_utf8(data: bytes) -> bytes:
    """Text as plain UTF-8: by its byte-order mark, else as UTF-8, else as Windows-1252."""
    # In that fixed order, since guessing garbles short files.
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    return (
        text.markup if text.original_encoding == "utf-8" else (text.unicode_markup or "").encode()
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
