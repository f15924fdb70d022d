"""The sampler against its baseline, and a new `skill` command's time in and around the sampler."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import median, run

# The command, and then the processor time of its chains, as if they had kept every core busy.
# Any waiting therefore counts as time around the sampler.
SKILL = """
import atexit, os
from quizstats.cli import main

@atexit.register
def print_sampler_seconds():
    from quizstats.core.stan import CHAINS
    times = os.times()
    print((times.children_user + times.children_system) / min(CHAINS, os.cpu_count()))

main()
"""


def report(_: Path) -> Iterator[str]:
    yield run([sys.executable, "-m", "benchmarks.baseline"]).output
    whole = median(run([sys.executable, "-c", SKILL, "skill"], new_fit=True) for _ in range(5))
    inside = float(whole.output.split()[-1])
    around = whole.seconds - inside
    yield "| Command | Time | In the sampler | Around it | Ratio |\n|---|--:|--:|--:|--:|"
    yield (
        f"| `skill`, new fit, real data | {whole.seconds:.2f} s | {inside:.2f} s "
        f"| {around:.2f} s | {around / inside:.2f} |"
    )
