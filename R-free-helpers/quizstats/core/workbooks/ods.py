"""The worksheets of an ods file."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element

import polars as pl

from quizstats.core.workbooks import shown
from quizstats.core.workbooks.parts import (
    NO_RESULT,
    Archive,
    Worksheet,
    cell_texts,
    element_pattern,
    find_all,
    parse,
)

CONTENT = "content.xml"
_SHEET_START = re.compile(r"(<table:table\s[^>]*?)/?>")
_ROW_START = "<table:table-row"
_PIECE = rf"{_ROW_START}[\s/>][^<]*|" + element_pattern("(?:covered-)?table-cell")
_REPEATS = r"""table:number-(?:rows|columns)-repeated=["'](\d+)"""


def worksheets(archive: Archive) -> list[Worksheet]:
    """All of the sheets are in one part, after their styles."""
    sections: list[list[str]] = [[]]
    starts: list[str] = []
    for xml in archive.blocks(CONTENT, "table-row"):
        continued, *begun = _SHEET_START.split(xml)
        sections[-1].append(continued)
        starts += (f"{start}/>" for start in begun[::2])
        sections += ([rest] for rest in begun[1::2])
    styles, *bodies = sections
    hidden = {
        style.get("style:name")
        for style in parse(find_all(element_pattern("style"), "".join(styles)))
        if any(properties.get("table:display") == "false" for properties in style)
    }
    return [
        Worksheet(
            sheet.attrib["table:name"],
            sheet.get("table:style-name") in hidden,
            partial(_blocks, body),
        )
        for sheet, body in zip(parse(pl.Series(starts, dtype=pl.String)), bodies, strict=True)
    ]


def _blocks(body: list[str]) -> Iterator[pl.DataFrame]:
    rows_before = 0
    for xml in body:
        cells = _located(_pieces(xml), rows_before)
        rows_before = cells.select(pl.max("last_row")).item() or rows_before
        yield cells.with_columns(text=cell_texts(cells["xml"], _text)).drop_nulls("text")


def _pieces(xml: str) -> pl.Series:
    """Each row's start and each cell. Most are alike, so the regex sees each kind once."""
    runs = pl.Series("xml", [xml]).str.split("</table:table-cell>", inclusive=True).explode()
    distinct = runs.unique()
    places = runs.replace_strict(distinct, pl.int_range(len(distinct), eager=True))
    return distinct.str.extract_all(_PIECE).gather(places).explode().drop_nulls()


def _located(pieces: pl.Series, rows_before: int) -> pl.DataFrame:
    """The rectangle that each cell fills: equal cells, and equal rows, are written once."""
    xml, repeats = pl.col("xml"), pl.col("repeats")
    is_row = xml.str.starts_with(_ROW_START)
    last_row = rows_before + (repeats * is_row).cum_sum()
    last_column = repeats.cum_sum() - pl.when(is_row).then(repeats.cum_sum()).forward_fill()
    counted = pieces.to_frame().with_columns(
        repeats=xml.str.extract(_REPEATS).cast(pl.Int64).fill_null(1)
    )
    return counted.select(
        row=last_row + 1 - pl.when(is_row).then(repeats).forward_fill(),
        column=last_column + 1 - repeats,
        last_row=last_row,
        last_column=last_column,
        xml=pl.when(~is_row).then(xml),
    )


def _text(cell: Element) -> str:
    kind, paragraphs = cell.get("office:value-type"), cell.findall("p")
    text = "\n".join(map(_paragraph, paragraphs))
    if kind is None and not paragraphs and "table:formula" in cell.attrib:
        return NO_RESULT
    if re.match(shown.ERROR_VALUE, text) and not text.startswith("##"):
        return text
    match kind:
        case "float" | "currency":
            return shown.amount(float(cell.attrib["office:value"]), text)
        case "percentage":
            return shown.percentage(float(cell.attrib["office:value"]))
        case "boolean":
            return cell.attrib["office:boolean-value"].upper()
        case "date":
            return shown.iso_date(cell.attrib["office:date-value"])
        case "time":
            return text or ":".join(re.findall(r"-?[\d.]+", cell.attrib["office:time-value"]))
    return text or cell.get("office:string-value", "")


def _paragraph(element: Element) -> str:
    """A run of spaces, which is an element of its own, becomes one space."""
    own = {"s": " ", "tab": "\t", "line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_paragraph(child) + (child.tail or "") for child in element)
