"""A chapter as a notebook to download, made from the one that Quarto has just run."""

import ast
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from quizstats.core.results import NOTEBOOK_FORM, TYPED_ROWS
from quizstats.site import freeze
from quizstats.site.pages import Page

type Cell = dict[str, Any]

_INLINE = re.compile(r"`\{python\} (.+?)`", re.DOTALL)
_PAGE_MARKUP = re.compile(r"\A---\n(?s:.*?)\n---$| \{#[\w-]+\}$|<!--.*?-->", re.MULTILINE)
_LOCAL_LINK = re.compile(r"\[([^\]]+)\]\((?!https?:)[^)]*\)")
_PAGE_ONLY = "{.page-only}"
_HIDDEN = {"jupyter": {"source_hidden": True}}
_SET_UP = """\
**To run this notebook,** go to a copy of the quizstats project and run `make lab`, which installs \
everything and starts JupyterLab. Any Python with the `quizstats` package will do too, given \
CmdStan for the models. Change the inputs in the first cell, then run all cells: paragraphs that \
hold numbers are recomputed as well."""
_KEPT = f"""

Its page includes episodes that the report's keeper typed. Outside their report folder, download \
`{TYPED_ROWS}` from the page's edition, and give it as `add`, with `replace = True`."""


def collect(page: Page) -> None:
    """If Quarto has run the page, turn the notebook that it kept into the download."""
    kept = sorted(page.source.parent.glob("*.quarto_ipynb*"), key=lambda p: p.stat().st_mtime_ns)
    books = [json.loads(path.read_bytes()) for path in kept]
    ran = [book for book in books if any(cell.get("execution_count") for cell in book["cells"])]
    for path in kept:
        path.unlink()
    if not ran or freeze.notebook_path(page).exists() or not page.results.exists():
        return
    # An optional part of nbformat's validator, which takes most of a second to import.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import nbformat

    given = ran[-1]["metadata"].get("papermill", {}).get("parameters", {})
    if given != json.loads(json.dumps(page.inputs, default=str)) and given:  # as with `-P`
        freeze.disown(page)
    title = f"# {page.front_matter.get('title', page.name)}"
    opening = "\n\n".join([title, page.front_matter.get("subtitle", ""), _SET_UP])
    if page.has_kept_episodes and not page.is_own:
        opening += _KEPT
    cells = [_markdown(opening), *_cells(ran[-1]["cells"], page.parameters or given)]
    book = nbformat.v4.new_notebook(
        cells=[nbformat.from_dict(cell | {"id": f"cell-{n}"}) for n, cell in enumerate(cells)],
        metadata={"kernelspec": {"name": "python3", "display_name": "Python 3"}},
    )
    nbformat.write(book, freeze.notebook_path(page))


def _cells(executed: list[Cell], parameters: dict[str, Any]) -> Iterator[Cell]:
    blocks: list[str] = []  # the classes of those that are open
    for cell in executed:
        source, tags = "".join(cell["source"]), cell["metadata"].get("tags", [])
        if cell["cell_type"] == "markdown":
            values = {
                found["expression"].strip(): found["result"]["data"]
                for found in cell["metadata"].get("user_expressions", [])
            }
            for part in re.split(r"(?m)^(:::.*)$", source):
                if part.startswith(":::"):
                    opened = _computed(part, values).strip(": ")
                    blocks = [*blocks, opened] if opened else blocks[:-1]
                elif not {_PAGE_ONLY, "{.content-hidden}"} & set(blocks):
                    yield from _paragraphs(part, values)
        elif cell["cell_type"] == "code" and not {_PAGE_ONLY, "injected-parameters"} & {
            *blocks,
            *tags,
        }:
            code = re.sub(r"(?m)^#\|.*\n", "", source).strip()
            bundles = (output["data"] for output in cell["outputs"] if "data" in output)
            outputs = [_shown(bundle.get(NOTEBOOK_FORM, bundle)) for bundle in bundles]
            if "parameters" in tags:
                yield _code(_with_inputs(code, parameters), outputs, {"tags": ["parameters"]})
            else:
                yield _code(code, outputs, _HIDDEN if "#| echo: false" in source else {})


def _paragraphs(markdown: str, values: dict[str, dict[str, str]]) -> Iterator[Cell]:
    """Plain paragraphs are Markdown cells. The others are `%%prose`, to follow the inputs."""
    plain: list[str] = []
    text = _LOCAL_LINK.sub(r"\1", _PAGE_MARKUP.sub("", markdown))
    for paragraph in [*filter(None, map(str.strip, text.split("\n\n"))), None]:
        if paragraph and not _INLINE.search(paragraph):
            plain.append(paragraph)
            continue
        if plain:
            yield _markdown("\n\n".join(plain))
            plain = []
        if paragraph:
            shown = _computed(paragraph, values)
            source = _INLINE.sub(lambda field: f"{{{{ {' '.join(field[1].split())} }}}}", paragraph)
            yield _code(f"%%prose\n{source}", [_shown({"text/markdown": shown})], _HIDDEN)


def _computed(markdown: str, values: dict[str, dict[str, str]]) -> str:
    return _INLINE.sub(lambda field: _written(values[field[1].strip()]), markdown)


def _written(value: dict[str, str]) -> str:
    plain = value.get("text/plain", "")
    return value.get("text/markdown") or (ast.literal_eval(plain) if plain[0] in "'\"" else plain)


def _with_inputs(code: str, parameters: dict[str, Any]) -> str:
    """The parameters' cell, set as the page was. A file is known by its name alone."""

    def portable(value: Any) -> Any:
        if isinstance(value, list):
            return [portable(item) for item in value]
        return value.name if isinstance(value, Path) else value

    def assign(line: re.Match[str]) -> str:
        if line[1] not in parameters:
            return line[0]
        return f"{line[1]} = {portable(parameters[line[1]])!r}{line[2] or ''}"

    return re.sub(r"(?m)^(\w+) = .*?(  #.*)?$", assign, code)


def _shown(data: dict[str, Any]) -> Cell:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _markdown(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, outputs: list[Cell], metadata: dict[str, Any]) -> Cell:
    cell = {"cell_type": "code", "metadata": metadata, "source": source}
    return cell | {"outputs": outputs, "execution_count": None}
