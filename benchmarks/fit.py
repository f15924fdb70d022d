"""The sampler against its baseline, and new fits' time in and around the sampler."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import median, run

# The command, and then the processor time of its chains, as if they had kept every core busy.
# Any waiting therefore counts as time around the sampler.
COMMAND = """
import atexit, os
from quizstats.cli import main

@atexit.register
def print_sampler_seconds():
    from quizstats.core.stan import CHAINS
    times = os.times()
    print((times.children_user + times.children_system) / min(CHAINS, os.cpu_count()))

main()
"""


def report(folder: Path) -> Iterator[str]:
    yield run([sys.executable, "-m", "benchmarks.baseline"]).output
    solo = ["bpa", "--method", "solo"]
    commands = {
        "`skill`, real data": (["skill"], 5),
        "`bpa --method solo`, Regionals": (solo, 3),
        "`bpa --method solo`, 168,000 buzzes": ([*solo, str(folder / "buzzes10.tsv")], 1),
    }
    yield "| New fit | Time | In the sampler | Around it | Ratio | Peak memory |"
    yield "|---|--:|--:|--:|--:|--:|"
    for title, (arguments, repeats) in commands.items():
        command = [sys.executable, "-c", COMMAND, *arguments]
        whole = median(run(command, new_fit=True) for _ in range(repeats))
        inside = float(whole.output.split()[-1])
        around = whole.seconds - inside
        yield (
            f"| {title} | {whole.seconds:.2f} s | {inside:.2f} s | {around:.2f} s "
            f"| {around / inside:.2f} | {whole.megabytes:,.0f} MB |"
        )
