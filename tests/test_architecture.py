import ast
import re
import subprocess
import sys

import pytest

from quizstats.core.project import PACKAGE, ROOT
from quizstats.exhibits import notebook

LAYERS = {"core": 0, "exhibits": 1, "site": 3, "cli": 4}
GAME = 2


@pytest.mark.parametrize(
    "folder",
    [p for p in sorted(PACKAGE.iterdir()) if (p / "__init__.py").exists()],
    ids=lambda p: p.name,
)
def test_imports_run_one_way(folder):
    nodes = [node for path in folder.glob("*.py") for node in ast.walk(ast.parse(path.read_text()))]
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


@pytest.mark.parametrize("page", sorted(ROOT.glob("posts/*/*.qmd")), ids=lambda p: p.parent.name)
def test_a_chapters_code_passes_ruff(page):
    # A notebook ends its cells on bare values, and its prose is in long lines.
    lint = ["ruff", "check", "--ignore", "B018,E501,F811,I001", "--stdin-filename", "page.ipynb"]
    book = notebook.from_page(page.read_text())
    run = subprocess.run([sys.executable, "-m", *lint], input=book, capture_output=True, cwd=ROOT)
    assert run.returncode == 0, run.stdout.decode()


def test_the_newest_chapter_names_no_player_season_or_count():
    source = (ROOT / "posts/season/index.qmd").read_text()
    assert not re.search(r"(?i)seasons? \d|s\d\de\d\d|\d (games|players)|Brennan|Ify|Trapp", source)
