"""Finding Quarto and CmdStan, whether or not the environment was activated."""

import os
import shutil
import subprocess
import sys
import warnings
from functools import cache
from pathlib import Path

from quizstats.core.errors import ToolError

_ACTIVATE = """
export CONDA_PREFIX="$1" PATH="$1/bin:$PATH"
for script in "$1"/etc/conda/activate.d/*.sh; do . "$script" >/dev/null; done
env -0
"""


@cache
def activate() -> None:
    """Run this conda environment's activation scripts, which set `CMDSTAN` and the compiler."""
    prefix = Path(sys.prefix).resolve()
    active = os.environ.get("CONDA_PREFIX")
    if (active and Path(active).resolve() == prefix) or not (prefix / "conda-meta").is_dir():
        return
    listing = subprocess.check_output(["bash", "-c", _ACTIVATE, "activate", prefix])
    os.environb.update(line.partition(b"=")[::2] for line in listing.split(b"\0") if line)


def quarto() -> str:
    """The path of the Quarto command."""
    activate()
    if path := shutil.which("quarto"):
        return path
    raise ToolError("This needs Quarto: install it with `conda install -c conda-forge quarto`.")


def cmdstan() -> str:
    """The path of the CmdStan installation."""
    activate()
    with warnings.catch_warnings():
        # In a notebook, its progress bars ask for widgets. We never show them.
        warnings.filterwarnings("ignore", "IProgress not found")
        import cmdstanpy

    try:
        return cmdstanpy.cmdstan_path()
    except ValueError as error:
        raise ToolError(
            "This needs CmdStan: install it with `conda install -c conda-forge cmdstan`."
        ) from error
