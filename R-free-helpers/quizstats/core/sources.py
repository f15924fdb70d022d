"""Other people's data: found in `QUIZSTATS_DATA`, else in the cache, else downloaded."""

import io
import os
import tomllib
from collections.abc import Buffer, Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from quizstats.core.cache import cache_folder, path_digest
from quizstats.core.errors import InputError, SourceError
from quizstats.core.files import MEGABYTE, replacing
from quizstats.core.progress import step
from quizstats.core.project import root

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20
_RETRIES = 2
_LIMIT_MB = 20


@dataclass(frozen=True)
class Source:
    """One entry of `data/sources.toml`."""

    name: str
    repository: str
    commit: str
    path: str
    sha256: str
    credit: str
    licence: str


def catalogue() -> dict[str, Source]:
    """Every pinned source, by file name."""
    return _catalogue(root())


@cache
def _catalogue(project: Path) -> dict[str, Source]:
    entries = tomllib.loads((project / "data" / "sources.toml").read_text("utf-8"))
    return {name: Source(name, **fields) for name, fields in entries.items()}


def at_hand(name: str) -> Path | None:
    """The path of a pinned source, if it needs no download."""
    if (folder := os.environ.get("QUIZSTATS_DATA")) and (Path(folder) / name).is_file():
        return Path(folder).absolute() / name
    path = _pinned_path(name)
    return path if path.is_file() and path_digest(path) == catalogue()[name].sha256 else None


def locate(name: str) -> Path:
    """The path of a pinned source. Raises `SourceError` when it cannot be had."""
    if path := at_hand(name):
        return path
    source = catalogue()[name]
    try:
        with replacing(_pinned_path(name)) as scratch:
            _download(source, source.commit, scratch, source.sha256)
    except SourceError as error:
        raise SourceError(
            f"{error} Or point QUIZSTATS_DATA at a folder that holds {name}."
        ) from error
    return _pinned_path(name)


def latest_downloads(name: str) -> list[Path]:
    """The whole copies that `fetch_latest` has kept, newest first."""
    whole = [path for path in _latest_folder(name).glob("[!.]*") if path.stem == path_digest(path)]
    return sorted(whole, key=lambda path: path.stat().st_mtime_ns, reverse=True)


def locate_newest(name: str) -> Path:
    """The copy that `fetch_latest` last downloaded, or else the pinned one."""
    downloads = latest_downloads(name)
    return downloads[0] if downloads else locate(name)


def was_checked(download: Path) -> bool:
    """Whether one of `latest_downloads` is on record as having passed its check."""
    return _check_mark(download).exists()


def fetch_latest(name: str, check: Callable[[Path], object]) -> Path:
    """Download the source as it is today, and keep it only if `check` raises nothing.

    Earlier downloads stay, named by checksum, so that a cited edition can be rebuilt.
    """
    from tempfile import TemporaryDirectory

    source = catalogue()[name]
    folder = _latest_folder(name)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as scratch:
        download = Path(scratch) / Path(source.path).name
        _download(source, "HEAD", download, None)
        try:
            check(download)
        except InputError as error:
            raise SourceError(
                f"The download is unusable; nothing was changed. Try again later. ({error})"
            ) from error
        kept = folder / f"{path_digest(download)}{download.suffix}"
        _check_mark(kept).touch()
        return download.replace(kept)


def _check_mark(download: Path) -> Path:
    return download.with_name(f".{download.stem}.checked")


def _pinned_path(name: str) -> Path:
    return cache_folder() / "downloads" / name


def _latest_folder(name: str) -> Path:
    # Filed under the pinned name, so that a release with a newer pin outranks old downloads.
    return cache_folder() / "latest" / Path(name).stem


def _download(source: Source, revision: str, target: Path, sha256: str | None) -> None:
    if os.environ.get("QUIZSTATS_OFFLINE", "0") not in {"", "0"}:
        raise SourceError(
            f"{source.name} needs a download, which QUIZSTATS_OFFLINE forbids. Unset it."
        )
    import pooch

    pooch.get_logger().setLevel("WARNING")
    host = os.environ.get("QUIZSTATS_MIRROR", _HOST).rstrip("/")
    url = f"{host}/{source.repository}/{revision}/{source.path}"

    def capped(url: str, scratch: str, _: object) -> None:
        with _CappedFile(scratch, "w") as file:
            pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)(url, file, None)

    store = pooch.Pooch(
        target.parent, "", {target.name: sha256}, {target.name: url}, retry_if_failed=_RETRIES
    )
    try:
        with step(f"Downloading {source.name}"):
            store.fetch(target.name, downloader=capped)
    except OSError as error:
        raise SourceError(
            f"Could not download {url} ({error}); nothing was changed. Try again later."
        ) from error
    except ValueError as error:
        raise SourceError(
            f"{url} does not match its pinned checksum; nothing was changed. Try again later."
        ) from error


class _CappedFile(io.FileIO):
    """Counts what arrives, since a server need not say how much it will send."""

    def write(self, chunk: Buffer, /) -> int:
        if self.tell() + memoryview(chunk).nbytes > _LIMIT_MB * MEGABYTE:
            raise OSError(f"it is larger than the limit of {_LIMIT_MB} MB")
        return super().write(chunk)
