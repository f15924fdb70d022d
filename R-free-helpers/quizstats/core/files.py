"""Reading a user's file within a size limit, and writing one all at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from charset_normalizer import from_bytes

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


def to_utf8(data: bytes, name: str) -> bytes:
    """Text in any encoding that spreadsheets and editors save, as plain UTF-8."""
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10).best()
    if match is None:
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return data if match.encoding == "utf_8" and not match.bom else str(match).encode()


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
