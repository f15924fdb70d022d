"""Putting a site in a folder that may hold other people's files."""

import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from quizstats.core import cache
from quizstats.core.errors import InputError
from quizstats.core.files import replacing
from quizstats.core.wording import listed

# The checksum and name of each file that the site wrote, one to a line.
MANIFEST = ".quizstats-files"
_USUAL_PLACES = [
    "exhibits.json",
    "exhibits/*",
    "editions/**/*",
    "posts/*/index.html",
    "site_libs/**/*",
]

type _Files = set[tuple[str, str]]


def install(site: Path, out: Path) -> None:
    """Copy a site into `out`, replacing or removing only what an earlier one wrote there."""
    from filelock import FileLock

    cache.cache_folder().mkdir(parents=True, exist_ok=True)
    with FileLock(cache.cache_folder() / "install.lock"):
        old, new = _read(out), _read(site)
        names = {name for _, name in new}
        present = _checksums(out, names | {name for _, name in old})
        foreign = {name for _, name in present - old - new if name in names}
        foreign |= {name for name in names if _is_blocked(out, name)}
        if foreign:
            raise InputError(
                f"{out} holds {listed(sorted(foreign), most=3)}, which the site did not write and "
                "would overwrite. Move them, or choose another folder."
            )
        # Every file is copied before any takes its place, so a full disk changes nothing.
        with ExitStack() as waiting:
            for _, name in sorted(new - present):
                shutil.copyfile(site / name, waiting.enter_context(replacing(out / name)))
            # Both lists, so that the next run can finish an interrupted swap.
            _write(out, old | new)
        for _, name in present & old:
            if name not in names:
                (out / name).unlink()
        _write(out, new)


def record(site: Path, *, whole: bool) -> None:
    """List what Quarto has just written: the `whole` folder, or else its usual places."""
    earlier = {name for _, name in _read(site)}
    patterns = ["**/[!.]*"] if whole else _USUAL_PLACES
    found = {path.relative_to(site).as_posix() for part in patterns for path in site.glob(part)}
    _write(site, _checksums(site, found if whole else found | earlier))


def _is_blocked(out: Path, name: str) -> bool:
    path = out / name
    folders = [out / parent for parent in Path(name).parents]
    return path.is_symlink() or path.is_dir() or any(folder.is_file() for folder in folders)


def _checksums(folder: Path, names: Iterable[str]) -> _Files:
    inside = (
        name for name in names if not Path(name).is_absolute() and ".." not in Path(name).parts
    )
    return {
        (cache.path_digest(folder / name), name) for name in inside if (folder / name).is_file()
    }


def _read(folder: Path) -> _Files:
    manifest = folder / MANIFEST
    lines = manifest.read_text("utf-8", "replace").splitlines() if manifest.is_file() else []
    return {line.partition("  ")[::2] for line in lines}


def _write(folder: Path, files: _Files) -> None:
    lines = (
        f"{checksum}  {name}\n" for checksum, name in sorted(files, key=lambda file: file[::-1])
    )
    with replacing(folder / MANIFEST) as scratch:
        scratch.write_text("".join(lines), "utf-8")
