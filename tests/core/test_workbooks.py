import io
import re
import zipfile
from datetime import date, datetime

import pytest
import xlsxwriter

from quizstats.core.errors import InputError
from quizstats.core.tables import Limit, read_grid
from support import INPUTS, advised_arguments

LIMIT = Limit(1, 100_000)
SECOND = 1 / 86_400
SHEET = "xl/worksheets/sheet1.xml"


def texts(path, limit=LIMIT, **options):
    return read_grid(path, limit=limit, **options).cells.drop("row").rows()


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in parts.items():
            book.writestr(name, content)
    return file.getvalue()


def xlsx_parts(hidden=(), **sheets):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for title, cells in sheets.items():
            sheet = book.add_worksheet(title)
            for address, value in cells.items():
                sheet.write(address, value, book.add_format({"bold": True}))
            if title in hidden:
                sheet.hide()
            else:
                sheet.activate()
    with zipfile.ZipFile(file) as book:
        return {name: book.read(name).decode() for name in book.namelist()}


def xlsx(rows):
    """A calculated workbook with this XML for its rows."""
    parts = xlsx_parts(Scores={})
    parts[SHEET] = parts[SHEET].replace("<sheetData/>", f"<sheetData>{rows}</sheetData>")
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace('fullCalcOnLoad="1"', "")
    return zipped(parts)


def ods(hidden=(), **sheets):
    tables = "".join(
        f'<table:table table:name="{title}" table:style-name="{title in hidden}">{rows}'
        "</table:table>"
        for title, rows in sheets.items()
    )
    style = '<style:table-properties table:display="false"/>'
    content = f'<style:style style:name="True">{style}</style:style>{tables}'
    return zipped({"content.xml": f"<office:spreadsheet>{content}</office:spreadsheet>"})


def ods_row(*cells, times=1):
    repeats = f'table:number-rows-repeated="{times}"'
    return f"<table:table-row {repeats}>{''.join(cells)}</table:table-row>"


def ods_cell(text=None, attributes="", times=1):
    start = f'<table:table-cell table:number-columns-repeated="{times}" {attributes}'
    return f"{start}/>" if text is None else f"{start}><text:p>{text}</text:p></table:table-cell>"


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (0.8, 9, "80%"),
        (0.07, "0.00%", "7%"),
        (0.875, "0%", "87.5%"),
        (80, '0"%"', "80"),
        (3900 * SECOND, 20, "1:05"),
        (65 * SECOND, 21, "0:01:05"),
        (65 * SECOND, 45, "01:05"),
        (65.5 * SECOND, "m:ss.0", "1:05.5"),
        (59.99 * SECOND, "m:ss.0", "1:00.0"),
        (3900 * SECOND, "mm:ss", "65:00"),
        (91_800 * SECOND, 46, "25:30:00"),
        (46_000.5, "hh:mm", "12:00"),
        (0.8125, "[$-409]h:mm\\ AM/PM;@", "7:30 PM"),
        (date(2026, 3, 4), 14, "2026-03-04"),
        (date(2026, 3, 4), "mmmm", "2026-03-04"),
        (datetime(2026, 3, 4, 19, 30), "d/m/yy h:mm", "2026-03-04 19:30:00"),
        (True, 0, "TRUE"),
        (0.1 + 0.2, 0, "0.3"),
        (100.1 - 100, 0, "0.1"),
        (0.3 - 0.1 - 0.2, 0, "0"),
        (7.0, "0.00", "7"),
        (-1.234, 0, "-1.2340"),
        (1234, "#,##0", "1234"),
        (3, '[Red]0" days"', "3"),
        (5, "[$£-809]#,##0.00", "£5"),
        ("a <b> & c\rd", 0, "a <b> & c\rd"),
    ],
)
def test_an_xlsx_cell_reads_as_its_text(tmp_path, value, number_format, text):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write("A1", value, book.add_format({"num_format": number_format}))
    assert texts(tmp_path / "a.xlsx") == [(text,)]


def test_dates_may_count_from_1904(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"date_1904": True}) as book:
        book.add_worksheet().write("A1", date(2026, 3, 4), book.add_format({"num_format": 14}))
    assert texts(tmp_path / "a.xlsx") == [("2026-03-04",)]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<c t="e"><f>1/0</f><v>#DIV/0!</v></c>', "#DIV/0!"),
        ('<c t="e"><v>#SPILL!</v></c>', "#SPILL!"),
        ('<c t="str"><f>""</f><v></v></c>', None),
        ("<c><f>1-1</f><v>0</v></c>", "0"),
        ('<c t="d"><v>2026-03-04T00:00:00</v></c>', "2026-03-04"),
        ("<c><is><r><t>Zo</t></r><r><t>ë</t></r><rPh><t>zo</t></rPh></is></c>", "Zoë"),
        ("<x:c>\n<x:v>7</x:v>\n</x:c>", "7"),
        ("<c/>", None),
    ],
)
def test_xlsx_cells_as_other_programs_write_them(write, cell, text):
    assert texts(write(xlsx(f"<row>{cell}<c><v>1</v></c></row>"))) == [(text, "1")]


@pytest.mark.parametrize(
    ("shown", "attributes", "text"),
    [
        ("80 %", 'office:value-type="percentage" office:value="0.8"', "80%"),
        ("1,234", 'office:value-type="float" office:value="1.234"', "1.2340"),
        ("###", 'office:value-type="float" office:value="0.30000000000000004"', "0.3"),
        ("5,00 €", 'office:value-type="currency" office:value="5"', "€5"),
        ("1:05", 'office:value-type="time" office:time-value="PT01H05M00S"', "1:05"),
        (None, 'office:value-type="time" office:time-value="PT00H01M05S"', "00:01:05"),
        ("4.3.26", 'office:value-type="date" office:date-value="2026-03-04"', "2026-03-04"),
        ("WAHR", 'office:value-type="boolean" office:boolean-value="true"', "TRUE"),
        ("Err:502", 'office:value-type="float" office:value="0" table:formula="of:=X"', "Err:502"),
        ("", 'table:formula="of:=&quot;&quot;"', None),
        ("Al<text:s/><text:span>Bo</text:span>b", 'office:value-type="string"', "Al Bob"),
    ],
)
def test_an_ods_cell_reads_as_its_text(write, shown, attributes, text):
    book = ods(A=ods_row(ods_cell(shown, attributes), ods_cell("1")))
    assert texts(write(book)) == [(text, "1")]


def test_ods_cells_and_rows_repeat(write):
    rows = ods_row(ods_cell(), times=2) + ods_row(ods_cell(), ods_cell("7", times=2), times=2)
    unused = ods_row(ods_cell(times=16_384), times=1_000_000)
    cells = read_grid(write(ods(A=rows + unused)), limit=LIMIT).cells
    assert cells.rows() == [(3, None, "7", "7"), (4, None, "7", "7")]


@pytest.mark.parametrize(
    "book",
    [
        xlsx("".join(f"<row><c/><c><v>{n}</v></c></row>" for n in range(1, 3001))),
        ods(A="".join(ods_row(ods_cell(), ods_cell(n)) for n in range(1, 3001))),
    ],
    ids=["xlsx", "ods"],
)
def test_a_long_sheet_keeps_its_row_numbers(write, book):
    cells = read_grid(write(book), limit=LIMIT).cells
    assert cells.rows() == [(n, None, str(n)) for n in range(1, 3001)]


@pytest.mark.parametrize(
    "book",
    [
        xlsx('<row r="3"><c r="AC3"><f>1+1</f><v /></c></row>'),
        xlsx('<row r="3"><c r="AC3" t="str"><f>A1</f></c></row>'),
        zipped(xlsx_parts(Scores={"AC3": "=1+1"})),
        ods(
            A=ods_row(ods_cell(), times=2)
            + ods_row(ods_cell(times=28), ods_cell(None, 'table:formula="of:=1+1"'))
        ),
    ],
    ids=["empty result", "no result", "placeholder 0", "ods"],
)
def test_a_formula_with_no_stored_result_names_its_cell(write, book):
    with pytest.raises(InputError, match=r"cell AC3: the formula has no stored result.*recalc"):
        texts(write(book))


@pytest.mark.parametrize(
    "book",
    [
        zipped(xlsx_parts(["Lists"], Lists={"A1": "x", "ZZ900000": "=A1"}, Scores={"A1": "Al"})),
        zipped(xlsx_parts(Scores={"A1": "Al", "XFD1048576": None}, Spare={"B2": None, "C3": " "})),
        ods(["Lists"], Lists=ods_row(ods_cell("x"), times=10**6), Scores=ods_row(ods_cell("Al"))),
    ],
    ids=["hidden xlsx", "formatted", "hidden ods"],
)
def test_hidden_worksheets_and_empty_cells_do_not_count(write, book):
    assert texts(write(book)) == [("Al",)]


@pytest.mark.parametrize(
    ("hidden", "worksheet", "cause"),
    [
        ([], None, "has several worksheets"),
        ([], "Winter", "has no worksheet named Winter"),
        (["Week1", "Week 1"], None, "has cells only in hidden worksheets"),
    ],
)
def test_each_worksheet_on_offer_can_be_chosen(write, hidden, worksheet, cause):
    sheets = {"Week1": {"A1": 1}, "Week 1": {"A1": 2}, "Spare": {}}
    path = write(zipped(xlsx_parts(hidden, **sheets)))
    with pytest.raises(InputError, match=cause) as refusal:
        texts(path, worksheet=worksheet)
    chosen = [texts(path, **advice) for advice in advised_arguments(refusal.value)]
    assert chosen == [[("1",)], [("2",)]]
    assert texts(path, worksheet="WEEK1") == [("1",)]


@pytest.mark.parametrize(
    ("book", "message"),
    [
        (xlsx(""), "is empty"),
        (ods(A=""), "is empty"),
        (xlsx('<row r="900000"><c r="ZZ900000"><v>1</v></c></row>'), "900,000 rows by 702 col"),
        (ods(A=ods_row(ods_cell("1", times=9000), times=10**6)), "1,000,000 rows by 9,000 col"),
        (xlsx(" " * 6_000_000), "unpacks to more than the limit of 5 MB"),
        (xlsx("<row><c><v>one</v></c></row>"), "not a workbook"),
        (xlsx("<row><c><v>1</c></row>"), "not a workbook"),
        (zipped({"letter.txt": "Dear Al"}), "not a workbook"),
        (b"\xd0\xcf\x11\xe0 torn", "not a workbook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_workbook_names_its_cause(write, book, message):
    with pytest.raises(InputError, match=re.escape(message)):
        texts(write(book))


def test_the_sample_workbooks():
    samples = INPUTS / "pubquiz"
    assert texts(samples / "percent.xlsx") == texts(samples / "percent.csv")
    assert "#REF!" in {row[0]: row for row in texts(samples / "error-cell.xlsx")}["Bob"]
