"""A chapter's page as a Jupyter notebook. `quarto convert` would leave its inline numbers raw."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

_CELL = re.compile(r"^```\{python\}\n(.*?)^```$", re.DOTALL | re.MULTILINE)
_INLINE = re.compile(r"`\{python\} (.+?)`")
_PAGE_ONLY = re.compile(r"^::: \{\.page-only\}$.*?^:::$| \{#[\w-]+\}$", re.DOTALL | re.MULTILINE)
_PAGE_LINK = re.compile(r"\[([^\]]+)\]\([^)]*\.qmd[^)]*\)")
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def split_page(source: str) -> tuple[dict[str, Any], str]:
    """A page's front matter and its body."""
    _, front, body = source.split("---\n", 2)
    return yaml.safe_load(front), body


def from_page(source: str) -> bytes:
    """The notebook, in which prose with computed values is a cell whose code is hidden."""
    front, body = split_page(source)
    cells = [_markdown(f"# {front['title']}\n\n{front['subtitle']}"), *_cells(body)]
    numbered = [cell | {"id": f"cell-{number}"} for number, cell in enumerate(cells)]
    book = {
        "cells": numbered,
        "metadata": {"kernelspec": _KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(book, indent=1, ensure_ascii=False).encode()


def _cells(body: str) -> Iterator[dict[str, Any]]:
    for index, part in enumerate(_CELL.split(_PAGE_ONLY.sub("", body))):
        if index % 2:
            tags = {"tags": ["parameters"]} if "#| tags: [parameters]" in part else {}
            yield _code(re.sub(r"(?m)^#\|.*\n", "", part).strip(), tags)
            continue
        for paragraph in filter(None, map(str.strip, _PAGE_LINK.sub(r"\1", part).split("\n\n"))):
            pieces = _INLINE.split(paragraph)
            if len(pieces) == 1:
                yield _markdown(paragraph)
                continue
            terms = (f"str({piece})" if n % 2 else repr(piece) for n, piece in enumerate(pieces))
            code = f"from IPython.display import Markdown\n\nMarkdown({' + '.join(terms)})"
            yield _code(code, {"jupyter": {"source_hidden": True}})


def _markdown(source: str) -> dict[str, Any]:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _code(source: str, metadata: dict[str, Any]) -> dict[str, Any]:
    cell = {"cell_type": "code", "metadata": metadata, "source": source}
    return cell | {"execution_count": None, "outputs": []}
