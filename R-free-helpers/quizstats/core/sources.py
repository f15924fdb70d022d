"""Other people's data: found in `QUIZSTATS_DATA`, else in the cache, else downloaded."""

import os
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from quizstats.core.cache import cache_folder, path_digest
from quizstats.core.errors import InputError, SourceError
from quizstats.core.files import replacing
from quizstats.core.progress import step
from quizstats.core.project import ROOT

_HOST = "https://raw.githubusercontent.com"
_TIMEOUT_SECONDS = 20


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
    branch: str = ""


@cache
def catalogue() -> dict[str, Source]:
    """Every pinned source, by file name."""
    entries = tomllib.loads((ROOT / "data" / "sources.toml").read_text("utf-8"))
    return {name: Source(name, **fields) for name, fields in entries.items()}


def locate(name: str) -> Path:
    """The path of a pinned source. Raises `SourceError` when it cannot be had."""
    source = catalogue()[name]
    if (folder := os.environ.get("QUIZSTATS_DATA")) and (Path(folder) / name).is_file():
        return Path(folder).absolute() / name
    path = cache_folder() / "downloads" / name
    if not (path.is_file() and path_digest(path) == source.sha256):
        with replacing(path) as scratch:
            _download(source, source.commit, scratch, source.sha256)
    return path


def locate_newest(name: str) -> Path:
    """The copy that `fetch_latest` last downloaded, if it is whole, or else the pinned one."""
    whole = [path for path in _latest_folder(name).glob("[!.]*") if path.stem == path_digest(path)]
    return max(whole, key=lambda path: path.stat().st_mtime_ns) if whole else locate(name)


def fetch_latest(name: str, check: Callable[[Path], object]) -> Path:
    """Download the source as it is today, and keep it only if `check` can read it.

    Earlier downloads stay, named by checksum, so that a cited edition can be rebuilt.
    """
    from tempfile import TemporaryDirectory

    source = catalogue()[name]
    folder = _latest_folder(name)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".") as scratch:
        download = Path(scratch) / Path(source.path).name
        _download(source, source.branch, download, None)
        try:
            check(download)
        except InputError as error:
            raise SourceError(f"The download is unusable; nothing was changed. {error}") from error
        return download.replace(folder / f"{path_digest(download)}{download.suffix}")


def _latest_folder(name: str) -> Path:
    # Filed under the pinned name, so that a release with a newer pin outranks old downloads.
    return cache_folder() / "latest" / Path(name).stem


def _download(source: Source, revision: str, target: Path, sha256: str | None) -> None:
    if os.environ.get("QUIZSTATS_OFFLINE", "0") not in {"", "0"}:
        raise SourceError(
            f"{source.name} needs a download, which QUIZSTATS_OFFLINE forbids. "
            "Unset it, or point QUIZSTATS_DATA at a folder that holds the file."
        )
    import pooch

    pooch.get_logger().setLevel("WARNING")
    host = os.environ.get("QUIZSTATS_MIRROR", _HOST).rstrip("/")
    url = f"{host}/{source.repository}/{revision}/{source.path}"
    downloader = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    try:
        with step(f"Downloading {source.name}"):
            pooch.retrieve(url, sha256, target.name, target.parent, downloader=downloader)
    except OSError as error:
        raise SourceError(f"Could not download {url}; nothing was changed. {error}") from error
    except ValueError as error:
        raise SourceError(f"{url} does not match its pinned checksum.") from error
