"""Running Quarto in a scratch project, with this Python as its kernel."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

from quizstats.core import toolchain
from quizstats.core.errors import ToolError

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LINES_SHOWN = 25


def render(project: Path, what: str, *arguments: str) -> None:
    """`quarto render`. Raises `ToolError` with the end of its output, naming `what` failed."""
    command = [toolchain.quarto(), "render", *arguments]
    # The first kernel named python3 is the one that runs, and the user may have another.
    kernel = project / ".jupyter" / "kernels" / "python3"
    kernel.mkdir(parents=True, exist_ok=True)
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    specification = {"argv": launch, "display_name": "Python 3", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(specification))
    # The kernel runs in another folder.
    folders = {
        name: str(Path(os.environ[name]).absolute())
        for name in ("QUIZSTATS_DATA", "QUIZSTATS_CACHE")
        if os.environ.get(name)
    }
    python = {"QUARTO_PYTHON": sys.executable, "JUPYTER_PATH": str(project / ".jupyter")}
    run = subprocess.run(
        command,
        cwd=project,
        env=os.environ | folders | python,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    if run.returncode:
        ending = _COLOUR.sub("", run.stdout).strip().splitlines()[-_LINES_SHOWN:]
        raise ToolError("\n".join([f"Could not build {what}; the site is unchanged.", *ending]))
