"""The worksheets of an xlsx file."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache, partial
from xml.etree.ElementTree import Element

import polars as pl

from quizstats.core.workbooks import shown
from quizstats.core.workbooks.parts import (
    NO_RESULT,
    Archive,
    Worksheet,
    cell_texts,
    column_letters,
    element_pattern,
    find_all,
    parse,
)

WORKBOOK = "xl/workbook.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_ROW_START = r"<(?:\w+:)?row[\s/>][^<]*"
_LAST_COLUMN = 16_384
_TRUE = ("1", "true")
# The formats that a file names by number alone (ECMA-376, 18.8.30), where they change the text.
_BUILT_IN = {
    **dict.fromkeys((5, 6, 7, 8), "$0"),
    **dict.fromkeys((9, 10), "0%"),
    **dict.fromkeys((14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 36, *range(50, 59)), "yyyy-mm-dd"),
    **{18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm", 21: "h:mm:ss"},
    **{45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0"},
}


def worksheets(archive: Archive) -> list[Worksheet]:
    book = _Book(archive)
    return [
        Worksheet(
            sheet.attrib["name"],
            sheet.get("state", "visible") != "visible",
            partial(book.blocks, book.paths[link]),
        )
        for sheet in book.elements(WORKBOOK, "sheet")
        for attribute, link in sheet.items()
        if attribute.endswith(":id") and link in book.paths
    ]


class _Book:
    """What a cell's text depends on, outside its own sheet."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.paths: dict[str, str] = {}
        self.strings: list[str] = []
        self.formats: dict[str, str] = {}
        for link in self.elements(_LINKS, "Relationship"):
            path = posixpath.normpath(posixpath.join("/xl", link.attrib["Target"])).lstrip("/")
            match posixpath.basename(link.attrib["Type"]):
                case "worksheet":
                    self.paths[link.attrib["Id"]] = path
                case "sharedStrings" if path in archive:
                    self.strings = [_string(item) for item in self.elements(path, "si")]
                case "styles" if path in archive:
                    self.formats = self._formats(path)
        self.counts_from_1904 = self._is_set("workbookPr", "date1904")
        self.awaits_calculation = self._is_set("calcPr", "fullCalcOnLoad")

    def elements(self, part: str, tag: str) -> Iterator[Element]:
        for xml in self.archive.blocks(part, tag):
            yield from parse(find_all(element_pattern(tag), xml))

    def blocks(self, part: str) -> Iterator[pl.DataFrame]:
        rows_before = 0
        for xml in self.archive.blocks(part, "row"):
            pieces = find_all(f"{_ROW_START}|{element_pattern('c')}", xml)
            cells = _located(pieces, rows_before)
            rows_before = cells.select(pl.max("row")).item() or rows_before
            cells = cells.with_columns(text=cell_texts(cells["xml"], self._text)).drop("xml")
            yield cells.drop_nulls("text").with_columns(last_row="row", last_column="column")

    def _is_set(self, tag: str, attribute: str) -> bool:
        return any(found.get(attribute) in _TRUE for found in self.elements(WORKBOOK, tag))

    def _formats(self, part: str) -> dict[str, str]:
        """The number format of each style."""
        codes = _BUILT_IN | {
            int(own.attrib["numFmtId"]): own.attrib["formatCode"]
            for listed in self.elements(part, "numFmts")
            for own in listed
        }
        return {
            str(number): codes.get(int(style.get("numFmtId", 0)), "")
            for listed in self.elements(part, "cellXfs")
            for number, style in enumerate(listed)
        }

    def _text(self, cell: Element) -> str:
        kind, value = cell.get("t", "n"), cell.findtext("v")
        if (inline := cell.find("is")) is not None:
            return _string(inline)
        if cell.find("f") is not None and not self._is_result(kind, value):
            return NO_RESULT
        if not value:
            return ""
        match kind:
            case "n":
                code = self.formats.get(cell.get("s", "0"), "")
                return shown.formatted(float(value), code, self.counts_from_1904)
            case "s":
                return self.strings[int(value)]
            case "b":
                return str(value in _TRUE).upper()
            case "d":
                return shown.iso_date(value)
        return value

    def _is_result(self, kind: str, value: str | None) -> bool:
        if not value:
            return value == "" and kind == "str"
        # A program that cannot calculate stores 0, and asks for a calculation on loading.
        return not (value == "0" and kind == "n" and self.awaits_calculation)


def _located(pieces: pl.Series, rows_before: int) -> pl.DataFrame:
    """The `row` and `column` of each row's start and each cell, and a cell's `xml` without them."""
    xml, is_row, address = pl.col("xml"), pl.col("is_row"), pl.col("address")
    letters = address.str.strip_chars_end("0123456789")
    column = letters.replace_strict(*_column_numbers(), default=None)
    return (
        pieces.to_frame()
        .lazy()
        .with_columns(
            is_row=xml.str.contains(r"^<(?:\w+:)?row"),
            address=xml.str.extract(r"""\sr=["'](\w+)"""),
        )
        .select(
            row=_counted(is_row, pl.when(is_row).then(address).cast(pl.Int64), rows_before),
            column=_counted(~is_row, pl.when(is_row).then(0).otherwise(column), 0),
            xml=pl.when(~is_row).then(xml.str.replace(r"""\sr=["']\w+["']""", "")),
        )
        .collect()
    )


def _counted(is_next: pl.Expr, stated: pl.Expr, start: int) -> pl.Expr:
    """A row or cell need not state its place: it then follows the one before."""
    count = is_next.cum_sum().cast(pl.Int64)
    return count + (stated - count).forward_fill().fill_null(start)


@cache
def _column_numbers() -> tuple[pl.Series, pl.Series]:
    numbers = range(1, _LAST_COLUMN + 1)
    return pl.Series([column_letters(number) for number in numbers]), pl.Series(numbers)


def _string(item: Element) -> str:
    """Plain or rich text, without its phonetic guides."""
    text = "".join(run.findtext("t", "") for run in (item, *item.findall("r")))
    return re.sub(r"_x(00(?!00)[0-9A-F]{2})_", lambda escape: chr(int(escape[1], 16)), text)
