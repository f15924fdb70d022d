import os
import subprocess
import sys

import pytest
from hypothesis import settings

from quizstats.core import sources
from quizstats.core.cache import cache_folder
from quizstats.core.errors import SourceError

os.environ["QUIZSTATS_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share built chapters stay in one process."""
    for item in items:
        for shared in {"sites", "small_project", "weeks", "installed"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(shared))


@pytest.fixture(scope="session")
def unavailable():
    """Skip with a reason, except in CI, where everything must be there."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def real_data(unavailable):
    """The path of a pinned source."""

    def locate(name):
        try:
            return sources.locate(name)
        except SourceError:
            unavailable(f"needs {name}: run `quizstats fetch`, or set QUIZSTATS_DATA")

    return locate


@pytest.fixture(scope="session")
def all_data(real_data):
    return [real_data(name) for name in sources.catalogue()]


@pytest.fixture(scope="session")
def quizstats():
    """Run a command as a user would. Keyword arguments are environment variables."""

    def run(*arguments, cwd=None, **variables):
        command = [sys.executable, "-m", "quizstats", *map(str, arguments)]
        environment = os.environ | {name: str(value) for name, value in variables.items()}
        return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file of text or bytes, and give its path."""

    def write(content, name="file.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("QUIZSTATS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Keep the tests out of the user's cache, but for its pinned downloads and compiled models."""
    theirs, ours = cache_folder(), tmp_path_factory.mktemp("cache")
    for kind in ("downloads", "models"):
        (theirs / kind).mkdir(parents=True, exist_ok=True)
        (ours / kind).symlink_to(theirs / kind)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("QUIZSTATS_CACHE", str(ours))
        yield ours
