"""The whole site, rendered away from the project's own files."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
import yaml

from quizstats.core import cache, toolchain
from quizstats.core.files import PathLike
from quizstats.core.progress import step
from quizstats.core.project import ROOT
from quizstats.core.wording import listed
from quizstats.exhibits import records
from quizstats.site import chapters, quarto
from quizstats.site.chapters import Page
from quizstats.site.install import install

_STORED_NOTICE = (
    '<p class="stored-notice" role="note">This chapter shows stored results from an earlier '
    "build, because its data could not be had for this one.</p>"
)


def build(out: PathLike = "_site", **inputs: Any) -> list[str]:
    """Build the report in `out`, and return notes on it. A failure leaves `out` as it was.

    `inputs` are the chapters' parameters, with each file as a `Path`. Only the chapters whose
    code, data or inputs have changed are computed.
    """
    pages = list(chapters.find({name: _absolute(value) for name, value in inputs.items()}))
    shared = chapters.shared_key()
    frame = [ROOT / "_quarto.yml", ROOT / "assets", ROOT / "posts", *sorted(ROOT.glob("*.qmd"))]
    parts = [*(page.key(shared) for page in pages), *map(cache.path_digest, frame)]
    key = cache.digest(shared, toolchain.quarto(), *parts)
    site = cache.entry("sites", key, lambda folder: _render(compute(pages, shared), folder))
    install(site / "_site", Path(out))
    stored = [page for page in pages if page.lacks]
    names = listed(page.name for page in stored)
    return [f"Shown from stored results: {names}. {stored[0].lacks}"] if stored else []


def compute(pages: list[Page], shared: str) -> list[tuple[Page, Path]]:
    """Each chapter with the folder of its results."""
    toolchain.cmdstan()  # If it is missing, say so in a line, and not from inside a chapter.
    # The longest chapters start first. One more than the cores, since some wait for a compile.
    pages = sorted(pages, key=lambda page: -page.source.stat().st_size)
    workers = (os.cpu_count() or 1) + 1
    with step("Computing the chapters"), ThreadPoolExecutor(workers) as pool:
        return list(
            zip(pages, pool.map(lambda page: chapters.results(page, shared), pages), strict=True)
        )


def _render(computed: list[tuple[Page, Path]], folder: Path) -> None:
    with TemporaryDirectory() as scratch, step("Rendering the pages"):
        project = Path(scratch)
        for name in ("assets", "posts"):
            _copy(ROOT / name, project / name)
        for path in ROOT.glob("*.qmd"):
            shutil.copyfile(path, project / path.name)
        settings = yaml.safe_load((ROOT / "_quarto.yml").read_bytes())
        settings["execute"]["freeze"] = True
        (project / "_quarto.yml").write_text(yaml.safe_dump(settings, sort_keys=False))
        for page, results in computed:
            _stage(page, results, project)
        quarto.render(project, "the pages")
        shutil.move(project / "_site", folder / "_site")


def _stage(page: Page, results: Path, project: Path) -> None:
    post, frozen = project / "posts" / page.name, chapters.frozen_path(project, page.name)
    shutil.copyfile(page.source, post / "index.qmd")
    frozen.parent.mkdir(parents=True)
    shutil.copyfile(results / chapters.RESULT, frozen)
    _copy(results / records.FOLDER, project / records.FOLDER)
    if page.lacks:
        (post / "_metadata.yml").write_text(
            yaml.safe_dump({"include-before-body": {"text": _STORED_NOTICE}})
        )
        record = msgspec.structs.replace(records.read_record(project, page.name), is_stored=True)
        records.record_path(project, page.name).write_bytes(msgspec.json.encode(record))


def _copy(source: Path, target: Path) -> None:
    """Content only: an installed package may be read-only."""
    for path in source.rglob("[!.]*"):
        if path.is_file():
            copy = target / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def _absolute(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_absolute(item) for item in value] or None
    return value.absolute() if isinstance(value, Path) else value
