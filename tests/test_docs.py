"""The manual's commands and examples run, and its links and signatures are true."""

import importlib
import inspect
import re
import shlex
from importlib.metadata import version

import pytest
import yaml
from typer.testing import CliRunner

from quizstats.cli import app
from quizstats.site import new
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "rerun.qmd", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```$", re.DOTALL | re.MULTILINE)
    return [block for page in PAGES for block in pattern.findall(page.read_text())]


COMMANDS = dict.fromkeys(
    line for block in blocks("sh") for line in block.splitlines() if line.startswith("quizstats ")
)


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A report folder, in which examples may write."""
    monkeypatch.chdir(new(tmp_path))
    return tmp_path


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_runs(command, checkout, request, monkeypatch):
    if "add " in command or "data/samples" not in command:
        request.getfixturevalue("all_data")
    # Builds are slow, and tests/site makes each kind.
    builds = []
    monkeypatch.setattr("quizstats.site.build", lambda out, **inputs: builds.append(inputs) or [])
    monkeypatch.setattr("quizstats.site.publish", lambda to, **_: builds.append(to) or [])
    arguments = shlex.split(command, comments=True)[1:]
    run = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert run.exit_code == 0, run.stderr
    if arguments[0] in ("site", "publish"):
        assert len(builds) == 1
    elif arguments[0] == "add":
        assert (checkout / "data" / "episodes" / "s12e01.csv").exists()
    elif arguments[0] == "new":
        assert (checkout / arguments[1] / "_quarto.yml").exists()
    else:
        assert run.stdout
    if "--chart" in arguments:
        assert (checkout / arguments[arguments.index("--chart") + 1]).stat().st_size


@pytest.mark.parametrize("example", blocks("python"), ids=lambda code: code.split("\n")[0])
def test_an_example_runs(example, checkout):
    before = set(checkout.iterdir())
    exec(example, {})
    saved = re.findall(r'"(\w+\.(?:svg|png))"', example)
    assert {path.name for path in set(checkout.iterdir()) - before} == set(saved)


def test_the_typed_episode_is_the_sample():
    assert blocks("default") == [(ROOT / "data" / "samples" / "tonight.csv").read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("game", ["umactually", "pubquiz", "quizbowl"])
def test_the_api_page_has_every_public_function_and_its_parameters(game):
    module = importlib.import_module(f"quizstats.{game}")
    table = (ROOT / "docs" / "api.md").read_text().split(f"\n`quizstats.{game}`\n\n")[1]
    rows = dict(re.findall(r"(?m)^\| `(\w+)\((.*?)\)`", table.partition("\n\n")[0]))
    for name in filter(str.islower, module.__all__):
        shown = re.findall(r"(?:^|, )(\w+)", rows[name])
        assert shown == list(inspect.signature(getattr(module, name)).parameters)[: len(shown)]


def test_the_command_the_changelog_and_the_citation_file_have_this_version():
    assert CliRunner().invoke(app, ["--version"]).stdout == f"quizstats {version('quizstats')}\n"
    assert f"\n## {version('quizstats')}\n" in (ROOT / "CHANGELOG.md").read_text()
    assert yaml.safe_load((ROOT / "CITATION.cff").read_text())["version"] == version("quizstats")
