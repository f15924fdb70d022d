"""The tables of docs/speed.md, on inputs simulated from a seed. Run nothing else meanwhile."""

import argparse
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import commands, fit, sites
from benchmarks.timing import run
from quizstats.core.cache import cache_folder

SECTIONS = {
    "fit": fit.report,
    "commands": commands.report,
    "site": sites.report,
    "large-site": sites.large_report,
}


def use_own_cache(folder: Path) -> None:
    """Start with no fits, but with the user's downloads and compiled programs."""
    folder.mkdir()
    for kind in ("downloads", "models"):
        (cache_folder() / kind).mkdir(parents=True, exist_ok=True)
        (folder / kind).symlink_to(cache_folder() / kind)
    os.environ["QUIZSTATS_CACHE"] = str(folder)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", choices=SECTIONS, help="by default, all")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        use_own_cache(Path(scratch, "cache"))
        # In another process, since a child's peak memory starts from its parent's.
        run([sys.executable, "-m", "benchmarks.generate", scratch, str(options.seed)])
        for section in options.sections or SECTIONS:
            for line in SECTIONS[section](Path(scratch)):
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main()
