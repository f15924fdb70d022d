import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from quizstats.core import cache
from quizstats.core.files import replacing

pytestmark = pytest.mark.usefixtures("empty_cache")


def fill(folder):
    (folder / "result").write_text("whole")


def test_an_entry_is_built_once():
    cache.entry("things", "key", fill)
    folder = cache.entry("things", "key", lambda _: pytest.fail("built again"))
    assert (folder / "result").read_text() == "whole"


@pytest.mark.parametrize("damage", [lambda p: p.write_text("whale"), lambda p: p.unlink()])
def test_a_damaged_entry_is_rebuilt(damage):
    damage(cache.entry("things", "key", fill) / "result")
    assert (cache.entry("things", "key", fill) / "result").read_text() == "whole"


def test_a_killed_build_is_not_trusted():
    script = """
import os
from quizstats.core import cache
cache.entry("things", "key", lambda f: ((f / "result").write_text("half"), os.kill(os.getpid(), 9)))
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert (cache.entry("things", "key", fill) / "result").read_text() == "whole"


def test_runs_at_once_build_an_entry_once():
    builds = []

    def slowly(folder):
        builds.append(folder)
        time.sleep(0.2)
        fill(folder)

    with ThreadPoolExecutor(4) as pool:
        folders = list(pool.map(lambda _: cache.entry("things", "key", slowly), range(4)))
    assert len(builds) == 1
    assert {(folder / "result").read_text() for folder in folders} == {"whole"}


def test_an_interrupted_write_keeps_the_old_file(write):
    path = write("old")

    def interrupted():
        with replacing(path) as scratch:
            scratch.write_text("ne")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
