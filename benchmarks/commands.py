"""Every feature as a function and as a command, and BPA against a bare scan of its file."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.timing import QUIZSTATS, median, median_run, run

BARE_SCAN = """
import sys, polars as pl
buzzes = pl.scan_csv(sys.argv[1], separator="\\t")
buzzes.group_by("team", "player").agg(pl.col("buzz_location_pct").sum()).collect()
"""


@dataclass(frozen=True)
class Case:
    title: str
    function: str
    argument: str
    command: list[str]
    new_fit: bool = False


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
    path = str(folder / "qbj1")
    solo = ["bpa", path, "--method", "solo"]
    yield Case("`bpa --method solo`, new fit, 100 qbj games", "solo", path, solo, True)


def report(folder: Path) -> Iterator[str]:
    yield "| Feature | Function | Command | Peak memory |\n|---|--:|--:|--:|"
    seconds, peak, _ = median_run([*QUIZSTATS, "--help"])
    yield f"| `--help` | | {seconds:.2f} s | {peak:,.0f} MB |"
    for case in cases(folder):
        function = [sys.executable, "-m", "benchmarks.functions", case.function, case.argument]
        _, peak, inside = median_run(function, new_fit=case.new_fit)
        whole = ""
        if case.command:
            seconds, peak, _ = median_run([*QUIZSTATS, *case.command], new_fit=case.new_fit)
            whole = f"{seconds:.2f} s"
        yield f"| {case.title} | {float(inside):.2f} s | {whole} | {peak:,.0f} MB |"
    yield from against_a_bare_scan(str(folder / "buzzes60.tsv"))


def against_a_bare_scan(path: str) -> Iterator[str]:
    # In turns, so that a slow spell of the machine falls on both.
    pair = [*QUIZSTATS, "bpa", path], [sys.executable, "-c", BARE_SCAN, path]
    turns = [[run(command) for command in pair] for _ in range(5)]
    ours, bare = (median(runs).seconds for runs in zip(*turns, strict=True))
    yield "\n| Command | Time | A bare scan | Ratio |\n|---|--:|--:|--:|"
    yield f"| `bpa`, a million buzzes | {ours:.2f} s | {bare:.2f} s | {ours / bare:.1f} |"
