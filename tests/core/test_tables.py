import io
import zipfile

import polars as pl
import pytest
import xlsxwriter
from polars.testing import assert_frame_equal

from quizstats.core.errors import InputError
from quizstats.core.names import distinct, near_misses, unify
from quizstats.core.spreadsheet import to_csv
from quizstats.core.tables import Limit, read_table, to_number
from support import resaved

CLEAN = "player,buzz value\nZoë,7.5\nBram,10\n"


def read(path, **options):
    return read_table(
        path, required=["player", "buzz_value"], limit=Limit(1, 1000), **options
    ).cells


@pytest.mark.parametrize(("name", "content"), resaved(CLEAN).items(), ids=resaved(CLEAN))
def test_a_resaved_table_reads_the_same(write, name, content):
    cells = read(write(content, name)).select("player", to_number(pl.col("buzz_value")))
    assert cells.rows() == [("Zoë", 7.5), ("Bram", 10)]


@pytest.mark.parametrize("name", ["7½", "é", "Zoë", "Åsa Żółć", "李", "Ã"])
def test_short_utf8_is_never_taken_for_another_encoding(write, name):
    assert read(write(f"player,buzz value\n{name},−2\n"))["player"].item() == name


@pytest.mark.parametrize("name", ['6" Subs', '"Hi" there', 'Jon "G" Smith', '"Al'])
def test_a_typed_quotation_mark_is_a_character(write, name):
    assert read(write(f"player,buzz value\n{name},1\nBo,2\n"))["player"].to_list() == [name, "Bo"]


def test_an_ods_workbook(write):
    def row(*texts):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        return f"<table:table-row>{''.join(map(cell.format, texts))}</table:table-row>"

    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        table = row("player", "buzz value") + row("Zoë", "10")
        book.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="A">{table}</table:table>'
            "</office:spreadsheet>",
        )
    assert read(write(file.getvalue(), "book.ods"))["player"].to_list() == ["Zoë"]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(write):
    assert read(write("Title\n\nplayer,buzz value\n\nZoë,1\n"))["row"].to_list() == [5]


def test_several_worksheets_need_a_choice(tmp_path, write):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path) as book:
        for name in ("Spring", "Autumn"):
            pl.DataFrame({"player": [name], "buzz value": [1]}).write_excel(book, name)
    with pytest.raises(InputError, match=r"Spring, Autumn.*--worksheet"):
        read(path)
    assert_frame_equal(read(path, worksheet="autumn"), read(write("player,buzz value\nAutumn,1")))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("player\nZoë\n", "row 1: the header has no column buzz_value"),
        ("player,player,buzz value\na,b,1\n", "has player twice"),
        ("player,buzz value\nZoë,7,5\n", "row 2: there are more cells than headers"),
        ('player,buzz value\n"Al",1\n"Zoë,1\nBram,2\n', "unclosed quotation mark"),
        (b"PK\x03\x04 torn", "not a workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "is not"),
    ],
)
def test_a_bad_table_names_its_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write(content))


def test_names_differing_in_case_spacing_or_form_are_one():
    names = pl.Series(["Zoë  Li", "zoe\u0308 li", "ZOË LI", "Zoe Li", None])
    assert unify(names).to_list() == ["Zoë Li"] * 3 + ["Zoe Li", None]
    assert unify(pl.Series(["O'Brien", "O’Brien"])).n_unique() == 1
    assert near_misses(["Zoë Li", "Zoe Li", "Team 1", "Team 2"]) == [("Zoë Li", "Zoe Li")]


def test_distinct_names_never_collide():
    assert distinct(["a", "a (2)", "a", "a"]) == ["a", "a (2)", "a (3)", "a (4)"]


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    frame = pl.DataFrame({"=name": ["=SUM(A1)", "@team", "-x", "Al"], "n": [-1, 2, 3, 4]})
    assert to_csv(frame) == "'=name,n\n'=SUM(A1),-1\n'@team,2\n'-x,3\nAl,4\n"
