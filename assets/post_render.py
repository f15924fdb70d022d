"""Quarto runs this after a render, so that `quizstats site` knows which files are the site's."""

import os
from pathlib import Path

from quizstats.site.install import record

record(
    Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]),
    whole="QUARTO_PROJECT_RENDER_ALL" in os.environ,
)
