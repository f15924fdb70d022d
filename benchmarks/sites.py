"""Builds of the site, each against the floor: Quarto rendering one page with one chart."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import QUIZSTATS, Run, run
from quizstats.core import toolchain
from quizstats.core.project import ORIGINAL

FLOOR_PAGE = """---
title: One chart
execute: {daemon: false}
---

```{python}
import polars as pl
from plotnine import aes, geom_point, ggplot

ggplot(pl.DataFrame({"x": [1, 2, 3], "y": [1, 4, 9]}), aes("x", "y")) + geom_point()
```
"""
TONIGHT = ORIGINAL / "data" / "samples" / "tonight.csv"
NEXT_WEEK = """season,episode,questions,player,won
12,2,13,Ify Nwadiwe,2 5 6 12
12,2,13,Emma Fyffe,1 7 9
12,2,13,Sam Sample,3 4 10 13
"""

# A title, the command's options, and whether to forget earlier fits first.
type Build = tuple[str, list[str], bool]


def report(folder: Path) -> Iterator[str]:
    (folder / "next-week.csv").write_text(NEXT_WEEK)
    first, second = ["--add", str(TONIGHT)], ["--add", str(folder / "next-week.csv")]
    builds: list[Build] = [
        ("Real data, everything recomputed", [], True),
        ("Real data, nothing changed", [], False),
        ("A new episode, the first of its season", first, False),
        ("A second episode of that season", first + second, False),
    ]
    return _table(folder / "site", builds)


def large_report(folder: Path) -> Iterator[str]:
    files = {"episodes": "episodes10.csv", "quiz": "sheet10.csv", "buzzes": "buzzes10.tsv"}
    builds: list[Build] = [("Real data, everything recomputed", [], True)]
    builds += [
        (f"`--{option}`, ten times the usual size", [f"--{option}", str(folder / name)], False)
        for option, name in files.items()
    ]
    return _table(folder / "large-site", builds)


def _table(folder: Path, builds: list[Build]) -> Iterator[str]:
    """The builds in turn, in one new report folder. The floor is timed before and after each."""
    folder.mkdir()
    run([*QUIZSTATS, "new", str(folder / "report")])
    yield "| Site build | Time | Floor | Ratio | Peak memory |\n|---|--:|--:|--:|--:|"
    _floor(folder)  # Quarto's first run also fills its own caches.
    before = _floor(folder)
    for title, options, new_fit in builds:
        command = [*QUIZSTATS, "site", "--out", str(folder / "out"), *options]
        build = run(command, new_fit=new_fit, cwd=folder / "report")
        after = _floor(folder)
        floor = (before.seconds + after.seconds) / 2
        yield (
            f"| {title} | {build.seconds:.1f} s | {floor:.1f} s | {build.seconds / floor:.1f} "
            f"| {build.megabytes:,.0f} MB |"
        )
        before = after


def _floor(folder: Path) -> Run:
    (folder / "floor.qmd").write_text(FLOOR_PAGE)
    os.environ["QUARTO_PYTHON"] = sys.executable
    return run([toolchain.quarto(), "render", "floor.qmd"], cwd=folder)
