"""`make benchmark`: every feature through every interface, as the tables of docs/speed.md.

Inputs are simulated from a seed, which may be given as an argument. Run nothing else meanwhile.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

QUIZSTATS = [sys.executable, "-m", "quizstats"]
RSS_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Case:
    title: str
    function: str
    argument: str
    command: list[str]
    fresh_fit: bool = False


def cases(folder: Path) -> Iterator[Case]:
    for times in (1, 10):
        path, size = str(folder / f"episodes{times}.csv"), f"{165 * times:,} games"
        yield Case(f"`wins`, {size}", "wins", path, ["wins", "--episodes", path])
        yield Case(f"`skill`, new fit, {size}", "skill", path, ["skill", "--episodes", path], True)
        line_up = ["matchup", "A", "B", "C", "--new=A", "--new=B", "--new=C", "--episodes", path]
        yield Case(f"`matchup`, cached fit, {size}", "matchup", path, line_up)
    for name, size in (("1", "10 by 8"), ("10", "100 by 8"), ("-huge", "5,000 by 300")):
        path = str(folder / f"sheet{name}.csv")
        yield Case(f"`pubquiz`, {size}", "pubquiz", path, ["pubquiz", path])
        if name != "-huge":
            yield Case(
                f"`pubquiz --bayes`, {size}", "bayes", path, ["pubquiz", path, "--bayes"], True
            )
    for quizzes in (10_000, 100_000):
        yield Case(f"Five systems, {quizzes:,} quizzes", "simulation", str(quizzes), [])
    for times in (1, 10, 60):
        path, size = str(folder / f"buzzes{times}.tsv"), f"{16.8 * times:,.0f},000 buzzes"
        yield Case(f"`bpa --per-category`, {size}", "bpa", path, ["bpa", path, "--per-category"])
        yield Case(f"`bpa --intervals`, {size}", "intervals", path, ["bpa", path, "--intervals"])
    for times in (1, 10):
        path = str(folder / f"qbj{times}")
        yield Case(
            f"`bpa --per-category`, {100 * times:,} qbj games",
            "bpa",
            path,
            ["bpa", path, "--per-category"],
        )


def builds(folder: Path) -> Iterator[tuple[str, list[str], bool]]:
    """A title, the options, and whether to forget earlier fits first."""
    yield "Real data, everything recomputed", [], True
    yield "Real data, nothing changed", [], False
    yield "Real data, one episode added", ["--add", "data/samples/tonight.csv"], False
    for times, size in ((1, "usual size"), (10, "ten times that")):
        for option, name in (
            ("episodes", "episodes{}.csv"),
            ("quiz", "sheet{}.csv"),
            ("buzzes", "buzzes{}.tsv"),
        ):
            yield f"`--{option}`, {size}", [f"--{option}", str(folder / name.format(times))], True


def run(command: list[str], forget: tuple[str, ...] = ()) -> tuple[float, float, str]:
    """Seconds, the largest process's peak megabytes, and standard output."""
    for kind in forget:
        shutil.rmtree(Path(os.environ["QUIZSTATS_CACHE"], kind), ignore_errors=True)
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return time.perf_counter() - start, usage.ru_maxrss * RSS_UNIT / 1e6, output


def median_run(command: list[str], forget: tuple[str, ...] = ()) -> tuple[float, float, str]:
    """The median of three runs, unless the first is slow."""
    first = run(command, forget)
    return first if first[0] > 5 else sorted([first, run(command, forget), run(command, forget)])[1]


def main(folder: Path, seed: int) -> None:
    # In another process, since a child's peak memory starts from its parent's.
    run([sys.executable, "-m", "benchmarks.generate", str(folder), str(seed)])
    print(run([sys.executable, "-m", "benchmarks.baseline"])[2])
    print("| Feature | Function | Command | Peak memory |\n|---|--:|--:|--:|")
    seconds, peak, _ = median_run([*QUIZSTATS, "--help"])
    print(f"| `--help` | | {seconds:.2f} s | {peak:,.0f} MB |")
    for case in cases(folder):
        forget = ("fits",) * case.fresh_fit
        function = [sys.executable, "-m", "benchmarks.functions", case.function, case.argument]
        _, peak, inside = median_run(function, forget)
        whole = ""
        if case.command:
            seconds, peak, _ = median_run([*QUIZSTATS, *case.command], forget)
            whole = f"{seconds:.2f} s"
        print(f"| {case.title} | {float(inside):.2f} s | {whole} | {peak:,.0f} MB |", flush=True)
    print("\n| Site build | Time | Peak memory |\n|---|--:|--:|")
    for title, options, afresh in builds(folder):
        command = [*QUIZSTATS, "site", "--out", str(folder / "site"), *options]
        seconds, peak, _ = run(command, ("fits",) * afresh)
        print(f"| {title} | {seconds:.1f} s | {peak:,.0f} MB |", flush=True)


if __name__ == "__main__":
    from quizstats.core.cache import cache_folder

    with TemporaryDirectory() as scratch:
        # A cache of its own, which starts with the user's downloads of the pinned data.
        os.environ.setdefault("QUIZSTATS_DATA", str(cache_folder() / "downloads"))
        os.environ["QUIZSTATS_CACHE"] = str(Path(scratch, "cache"))
        main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 1)
