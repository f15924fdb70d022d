"""Plain Quarto, in a copy of the checkout whose chapters are small, and log each time they run."""

import lzma
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from quizstats.core import toolchain
from support import copy_checkout, keep_only_chapters, quarto, quarto_environment

PAGE = """---
title: {name}
quizstats: {needs}
---

```{{python}}
#| tags: [parameters]
prefix = "is"
```

```{{python}}
import os

from quizstats.core import editions, project, sources
from quizstats.exhibits import Chapter
{imports}

with open(os.environ["RUNS"], "a") as runs:
    print("{name}", file=runs)
Chapter("{name}", editions.Edition.of_examples(0)).finding(f"{name} {{prefix}} {{{value}}}.")
```
"""
CHAPTERS = {
    "data": {
        "needs": "{sources: [pubquiz-reindeer.csv], files: []}",
        "imports": "",
        "value": "int(sources.locate('pubquiz-reindeer.csv').read_text())",
    },
    "game": {
        "needs": "{files: [stan/ranks.stan]}",
        "imports": "from quizstats import pubquiz\nstan = project.root() / 'stan/ranks.stan'",
        "value": "getattr(pubquiz, 'MARK', 0) + stan.read_text().count('¶')",
    },
}


@dataclass
class Project:
    folder: Path
    data: Path
    variables: dict

    def ran(self):
        log = self.variables["RUNS"]
        names = sorted(log.read_text().split())
        log.write_text("")
        return names

    def render(self, *arguments, **variables):
        run = quarto(self.folder, "render", *arguments, **self.variables | variables)
        assert run.returncode == 0, run.stderr
        return self.ran()

    def page(self, path="index.html"):
        return (self.folder / "_site" / path).read_text()

    def append(self, name, text):
        with (self.folder / name).open("a") as file:
            file.write(text)


@pytest.fixture(scope="module")
def small_project(tmp_path_factory):
    folder = copy_checkout(tmp_path_factory.mktemp("plain") / "a copy")
    keep_only_chapters(folder, {n: PAGE.format(name=n, **p) for n, p in CHAPTERS.items()})
    for page in set(folder.glob("*.qmd")) - {folder / "index.qmd"}:
        page.unlink()
    (folder.parent / "pubquiz-reindeer.csv").write_text("1")
    (folder.parent / "runs").touch()
    first = project_at(folder)
    assert first.render() == ["data", "game"]
    return folder.parent


def project_at(folder):
    variables = {
        "PYTHONPATH": folder / "R-free-helpers",
        "QUIZSTATS_DATA": folder.parent,
        "RUNS": folder.parent / "runs",
    }
    return Project(folder, folder.parent / "pubquiz-reindeer.csv", variables)


@pytest.fixture
def project(small_project, tmp_path):
    """Rendered once, with both chapters frozen."""
    return project_at(shutil.copytree(small_project, tmp_path / "plain") / "a copy")


def test_just_the_right_chapters_run_again(project):
    project.data.write_text("2")
    project.append("R-free-helpers/quizstats/quizbowl/__init__.py", "\nMARK = 1\n")
    project.append("stan/skill.stan", "// ¶\n")
    assert project.render() == ["data"]
    assert "data is 2." in project.page()
    project.append("R-free-helpers/quizstats/pubquiz/__init__.py", "\nMARK = 10\n")
    assert project.render() == ["game"]
    assert "game is 10." in project.page()
    project.append("stan/ranks.stan", "// ¶\n")
    assert project.render() == ["game"]
    assert "game is 11." in project.page()


def test_rendering_one_page_leaves_no_stale_number_anywhere(project):
    project.data.write_text("2")
    assert project.render("index.qmd") == []
    assert "game is 0." in project.page()
    assert "data is" not in project.page() + project.page("posts/data/index.html")
    assert project.render("posts/data/index.qmd", "-P", "prefix:was") == ["data"]
    assert "data was 2." in project.page()
    # Other parameters are good for that render alone.
    project.render("index.qmd")
    assert "data was" not in project.page()


def test_a_failed_build_keeps_the_site_that_plain_quarto_made(project, quizstats):
    project.data.write_text("not a number")
    run = quizstats("site", cwd=project.folder, **project.variables)
    assert (run.returncode, "invalid literal" in run.stderr) == (2, True)
    assert "data is 1." in project.page()
    project.data.write_text("3")
    (project.folder / "_site" / "notes.txt").write_text("mine")
    assert quizstats("site", cwd=project.folder, **project.variables).returncode == 0
    assert ("data is 3." in project.page(), project.page("notes.txt")) == (True, "mine")
    assert "game" not in project.ran()


def test_without_its_data_a_page_says_how_to_use_stored_results(project):
    frozen, stored = project.folder / "_freeze/posts/data", project.folder / "data/stored/data"
    shutil.copytree(frozen / "results", stored)
    executed = (frozen / "index/execute-results/html.json").read_bytes()
    (stored / "page.json.xz").write_bytes(lzma.compress(executed))
    project.data.unlink()
    run = quarto(project.folder, "render", "posts/data/index.qmd", **project.variables)
    assert run.returncode
    advice = run.stderr.partition("results: quarto render ")[2].splitlines()[0].split()
    project.ran()
    assert project.render(*advice) == []
    assert "stored-notice" in project.page("posts/data/index.html")
    assert "data is 1." in project.page()


def test_a_preview_follows_the_data_and_the_code(project):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    makefile = (project.folder / "Makefile").read_text()
    arguments = makefile.partition("$(RUN) quarto ")[2].splitlines()[0].split()
    command = [toolchain.quarto(), *arguments, "--no-browser", "--port", str(port)]

    def eventually(path, words):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline:
            with suppress(OSError):
                answer = build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{path}")
                if words in answer.read().decode():
                    return True
            time.sleep(0.3)
        return False

    project.data.write_text("2")
    environment = quarto_environment(**project.variables)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=project.folder, env=environment, start_new_session=True, **quiet
    ) as preview:
        try:
            assert eventually("index.html", "data is 2.")
            project.append("R-free-helpers/quizstats/pubquiz/__init__.py", "\nMARK = 10\n")
            assert eventually("posts/game/index.html", "game is 10.")
            assert eventually("index.html", "game is 10.")
        finally:
            os.killpg(preview.pid, signal.SIGKILL)
