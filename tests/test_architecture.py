import ast
import re
import subprocess
import sys

import pytest

from page_code import CELL
from quizstats.core.project import PACKAGE
from support import ROOT

LAYERS = {"core": 0, "exhibits": 1, "site": 3, "cli": 4}
GAME = 2
CHAPTERS = sorted(ROOT.glob("posts/*/"))


@pytest.mark.parametrize(
    "folder",
    [p for p in sorted(PACKAGE.iterdir()) if (p / "__init__.py").exists()],
    ids=lambda p: p.name,
)
def test_imports_run_one_way(folder):
    nodes = [
        node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_text()))
    ]
    imported = {
        f"{node.module}.{alias.name}".split(".")[1]
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("quizstats")
        for alias in node.names
    }
    own = LAYERS.get(folder.name, GAME)
    assert {name for name in imported - {folder.name} if LAYERS.get(name, GAME) >= own} == set()


def test_help_loads_no_heavy_library():
    script = "import sys, quizstats.cli; print(*{'polars', 'numpy', 'rich'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def cells(chapter):
    text = "".join(page.read_text() for page in sorted(chapter.glob("*.qmd")))
    return CELL.findall(text)


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.name)
def test_a_chapter_uses_only_what_the_manual_documents(chapter):
    nodes = [node for cell in cells(chapter) for node in ast.walk(ast.parse(cell))]
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and "quizstats" in n.module]
    local = {alias.asname or alias.name for node in imports for alias in node.names}
    used = {alias.name for node in imports for alias in node.names} | {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in local
    }
    manual = (ROOT / "docs" / "api.md").read_text()
    assert used - set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", manual)))) == set()
    assert [node.module for node in imports if f"`{node.module}" not in manual] == []


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.name)
def test_a_chapter_shows_its_analysis_and_folds_no_bare_caption(chapter):
    def is_caption(cell):
        calls = {ast.unparse(n.func) for n in ast.walk(ast.parse(cell)) if isinstance(n, ast.Call)}
        return calls and calls <= {"chapter.figure", "chapter.table", "chapter.finding", "text"}

    shown = [cell for cell in cells(chapter) if "#| echo: false" not in cell]
    assert [cell for cell in shown if is_caption(cell)] == []
    assert any("#| code-fold: false" in cell and "assert_" in cell for cell in shown)


@pytest.mark.parametrize("game", ["umactually", "pubquiz", "quizbowl"])
def test_the_games_have_the_same_files(game):
    names = {path.stem for path in (PACKAGE / game).glob("[!_]*")}
    assert names - {"model"} == {"data", "read", "rank", "evaluate", "published", "charts"}


def test_the_newest_chapter_names_no_player_season_or_count():
    source = "".join(path.read_text() for path in ROOT.glob("posts/season/*.qmd"))
    assert not re.search(r"(?i)seasons? \d|s\d\de\d\d|\d (games|players)|Brennan|Ify|Trapp", source)
