"""Timing whole processes."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from quizstats.core.cache import cache_folder

QUIZSTATS = [sys.executable, "-m", "quizstats"]
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_SLOW_SECONDS = 5


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the largest process
    output: str


def run(command: Sequence[str], *, new_fit: bool = False, cwd: Path | None = None) -> Run:
    """Run a command, which must succeed. `new_fit` first forgets every earlier fit."""
    if new_fit:
        shutil.rmtree(cache_folder() / "fits", ignore_errors=True)
    with TemporaryFile("w+") as errors:
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=cwd, stdout=subprocess.PIPE, stderr=errors, text=True
        ) as process:
            output = process.stdout.read()
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            raise SystemExit(f"Failed: {' '.join(command)}\n{errors.read()}")
        return Run(time.perf_counter() - start, usage.ru_maxrss * _RSS_UNIT / 1e6, output)


def median(runs: Iterable[Run]) -> Run:
    ordered = sorted(runs)
    return ordered[len(ordered) // 2]


def median_run(command: Sequence[str], *, new_fit: bool = False) -> Run:
    """The median of three runs, unless the first is slow."""
    first = run(command, new_fit=new_fit)
    repeats = 0 if first.seconds > _SLOW_SECONDS else 2
    return median([first, *(run(command, new_fit=new_fit) for _ in range(repeats))])
