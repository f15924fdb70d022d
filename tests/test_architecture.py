import ast
import subprocess
import sys

import pytest

from quizstats.core.project import PACKAGE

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
