"""The worksheets of Excel's binary files, xls and xlsb: values only, without their formats."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from quizstats.core.workbooks.parts import Worksheet

if TYPE_CHECKING:
    from fastexcel import ExcelSheet


def worksheets(data: bytes) -> list[Worksheet]:
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        sheets = [
            book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            for title in book.sheet_names
        ]
    except fastexcel.FastExcelError as error:
        raise ValueError("not a binary workbook") from error
    return [
        Worksheet(sheet.name, sheet.visible != "visible", partial(_blocks, sheet))
        for sheet in sheets
    ]


def _blocks(sheet: "ExcelSheet") -> Iterator[pl.DataFrame]:
    for number, texts in enumerate(sheet.to_polars(), start=1):
        cells = texts.to_frame("text").with_row_index("row", offset=1).drop_nulls()
        yield cells.with_columns(column=number, last_row="row", last_column=number)
