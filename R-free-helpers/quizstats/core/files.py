"""Reading a user's file within a size limit, and writing one all at once."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from quizstats.core.errors import InputError

type PathLike = str | os.PathLike[str]

MEGABYTE = 1_000_000
MAX_COLUMNS = 10_000
_BLANK = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*+")


@dataclass(frozen=True)
class Limit:
    """The most that a reader takes: the file's size, and its rows times its columns."""

    megabytes: int
    cells: int

    def check(self, name: str, rows: int, columns: int) -> None:
        if columns > MAX_COLUMNS or rows * columns > self.cells:
            raise InputError(
                f"{name} spans {rows:,} rows by {columns:,} columns, past the limit of "
                f"{MAX_COLUMNS:,} columns and {self.cells:,} cells."
            )


def read_bytes(path: PathLike, limit_mb: int) -> bytes:
    """The file's content, or an `InputError` if it is unreadable, empty or past the limit."""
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
    if _BLANK.fullmatch(data):
        raise InputError(f"{path.name} is empty.")
    return data


def to_utf8(data: bytes) -> bytes:
    """Text as plain UTF-8: by its byte-order mark, else as UTF-8, else as Windows-1252."""
    from bs4.dammit import UnicodeDammit

    # In that fixed order, since guessing garbles short files.
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    is_ready = text.original_encoding == "utf-8"  # which saves copying a large file
    return text.markup if is_ready else (text.unicode_markup or "").encode()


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
