"""What Quarto runs before and after a render."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quizstats.core.errors import QuizstatsError, SourceError
from quizstats.core.wording import listed
from quizstats.site import freeze, install, pages

# `quizstats site` puts the chapters' parameters here, with each file as {"path": ...}.
INPUTS = "QUIZSTATS_INPUTS"


def before_render() -> None:
    try:
        lacks = {page.name: freeze.refresh(page) for page in _pages()}
    except QuizstatsError as error:
        sys.exit(f"Error: {error}")
    for note in stored_notes(lacks):
        print(note, file=sys.stderr)
    if "QUARTO_PROJECT_RENDER_ALL" not in os.environ:
        for source in os.environ.get("QUARTO_PROJECT_INPUT_FILES", "").splitlines():
            if lacks.get(Path(source).parent.name):
                print(
                    f"Without its data, this page cannot be run. To render it from stored "
                    f"results: quarto render {source} --use-freezer",
                    file=sys.stderr,
                )


def after_render() -> None:
    from quizstats.site import assembly, notebook

    found = _pages()
    for page in found:
        notebook.collect(page)
    site = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).absolute()
    written = os.environ.get("QUARTO_PROJECT_OUTPUT_FILES", "").splitlines()
    assembly.assemble(Path.cwd(), site, found, {Path(name).resolve() for name in written})
    install.record(site, whole="QUARTO_PROJECT_RENDER_ALL" in os.environ)
    print(citation_note(found), file=sys.stderr)


def citation_note(found: list[pages.Page]) -> str:
    if any(page.is_own for page in found):
        return "To make this report's citations last, keep its folder as it is."
    return "This build is not a publication. To make its citations last, run `quizstats publish`."


def stored_notes(lacks: Mapping[str, SourceError | None]) -> list[str]:
    stored = {name: error for name, error in sorted(lacks.items()) if error}
    reasons = list(stored.values())
    return [f"Shown from stored results: {listed(stored)}. {reasons[0]}"] if stored else []


def _pages() -> list[pages.Page]:
    def decode(value: dict[str, Any]) -> Any:
        return Path(value["path"]) if list(value) == ["path"] else value

    return pages.find(Path.cwd(), json.loads(os.environ.get(INPUTS, "{}"), object_hook=decode))
