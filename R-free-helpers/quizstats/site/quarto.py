"""Running Quarto, with this Python as its kernel."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from quizstats.core import toolchain
from quizstats.core.errors import ToolError
from quizstats.core.progress import step
from quizstats.site.hooks import INPUTS

_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_LINES_SHOWN = 25


def render(project: Path, inputs: Mapping[str, Any], *arguments: str) -> None:
    """`quarto render`, with these parameters for the chapters."""
    with TemporaryDirectory() as scratch:
        command = ["render", *arguments]
        if inputs:
            parameters = Path(scratch, "inputs.yml")
            parameters.write_text(json.dumps(inputs, default=str, ensure_ascii=False), "utf-8")
            command += ["--execute-params", str(parameters)]
        tagged = json.dumps(inputs, default=lambda path: {"path": str(path)})
        variables = _environment(Path(scratch)) | {INPUTS: tagged}
        run(project, command, "Could not build the report; the site is unchanged.", variables)


def run(
    project: Path, arguments: list[str], failure: str, variables: Mapping[str, str] | None = None
) -> None:
    """Raises `ToolError`, which starts with `failure` and goes on to the end of Quarto's output."""
    with step(f"quarto {arguments[0]}"):
        done = subprocess.run(
            [toolchain.quarto(), *arguments],
            cwd=project,
            env=os.environ | dict(variables or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    if done.returncode:
        ending = _COLOUR.sub("", done.stdout).strip().splitlines()[-_LINES_SHOWN:]
        raise ToolError("\n".join([failure, *ending]))


def _environment(scratch: Path) -> dict[str, str]:
    # The first kernel named python3 is the one that runs, and the user may have another.
    kernel = scratch / "kernels" / "python3"
    kernel.mkdir(parents=True)
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    specification = {"argv": launch, "display_name": "Python 3", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(specification))
    # Quarto and the kernel run in other folders.
    folders = {
        name: str(Path(os.environ[name]).absolute())
        for name in ("QUIZSTATS_DATA", "QUIZSTATS_CACHE")
        if os.environ.get(name)
    }
    python = {"QUARTO_PYTHON": sys.executable, "JUPYTER_PATH": str(scratch)}
    # Whatever can be downloaded has been, and a second try would only wait again.
    return folders | python | {"QUIZSTATS_OFFLINE": "1"}
