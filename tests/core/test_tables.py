import csv
import io
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quizstats.core.delimited import scan_delimited
from quizstats.core.errors import InputError
from quizstats.core.names import distinct, near_misses, unify
from quizstats.core.spreadsheet import to_csv
from quizstats.core.tables import ERROR_VALUE, Limit, read_grid, read_table, to_number
from support import INPUTS, resaved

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


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ['12" Singles', '"Hi" there', 'Jon "G" Smith', 'Al 6"', 'a""b'])
def test_a_typed_quotation_mark_beside_a_quoted_cell(write, name, line_end):
    text = f'player,buzz value\n{name},1\n "Bo, Jr" ,2\n{name},3\n'.replace("\n", line_end)
    assert read(write(text)).rows() == [(2, name, "1"), (3, "Bo, Jr", "2"), (4, name, "3")]


def test_inches_and_quotes():
    cells = read_grid(INPUTS / "pubquiz/inches-and-quotes.csv", limit=Limit(1, 100)).cells
    assert cells["0"].to_list() == ["Team", '12" Singles', "Bruno, Jr", "Chen", '7" Singles']


@given(st.lists(st.text('a ,"', min_size=1), min_size=1, max_size=5), st.sampled_from(["", "\nb"]))
def test_strict_csv_reads_as_it_was_written(names, second_line):
    rows = [("1", name + second_line, "2") for name in names]
    file = io.StringIO()
    csv.writer(file, delimiter=";").writerows(rows)
    cells = scan_delimited("a.csv", file.getvalue().encode(), Limit(1, 100))
    assert cells.select("0", "1", "2").collect().rows() == rows


def test_a_cell_that_spills_far_down_names_its_row(write):
    rows = "note,player,buzz value\n" + ",Al,1\n" * 200
    for reader in (read, lambda path: read_grid(path, limit=Limit(1, 1000)).cells):
        with pytest.raises(InputError, match="row 202: there are more cells than headers"):
            reader(write(rows + ",Bo,7,5\n"))
        assert reader(write(rows + ',Bo,"7,5",,\n')).row(-1)[-2:] == ("Bo", "7,5")


@pytest.mark.parametrize(
    "text",
    [
        *("#REF!", "#N/A", "#DIV/0!", "#NAME?", "#ERROR!", "####", "Err:502"),
        *("#BEZUG!", "#WERT!", "#NV", "#¡VALOR!", "#ДЕЛ/0!", "#ref!"),
    ],
)
def test_an_error_value_is_refused_in_a_wanted_column(write, text):
    assert re.match(ERROR_VALUE, text)
    path = write(f"player,note,buzz value\nAl,{text},1\nBo,,{text}\n")
    with pytest.raises(InputError, match=r"row 3: buzz_value holds a spreadsheet's error value"):
        read(path)
    assert read_grid(path, limit=Limit(1, 100)).cells["2"][-1] == text


@pytest.mark.parametrize("name", ["#1 Fans", "#", "#winning", "#winning!", "Errol"])
def test_a_name_is_not_an_error_value(write, name):
    assert not re.match(ERROR_VALUE, name)
    assert read(write(f"player,buzz value\n{name},1\n"))["player"].item() == name


def test_rows_are_numbered_as_a_spreadsheet_shows_them(write):
    assert read(write("Title\n\nplayer,buzz value\n\nZoë,1\n"))["row"].to_list() == [5]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("player\nZoë\n", "row 1: the header has no column buzz_value"),
        ("player,player,buzz value\na,b,1\n", "has player twice"),
        ("player,buzz value\nZoë,7,5\n", "row 2: there are more cells than headers"),
        ('player,buzz value\n"Al",1\n"Zoë,1\nBram,2\n', "row 3: a cell has an unclosed quot"),
        ('player,buzz value\n"A\nl",1\n"Zoë,1\n"Bo",2\n', "row 3: a cell has an unclosed quot"),
        ('player,buzz value\n"Zoë,1\nAl,2\nBo 12",3\n', "row 2: a cell has an unclosed quot"),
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


@pytest.mark.parametrize("slip", ["Saha", "Ahsa", "Asah", "Ashaa", "Ashá"])
def test_a_slip_in_a_short_name_is_a_near_miss(slip):
    assert near_misses(["Asha", "Bo", slip]) == [("Asha", slip)]


def test_short_names_that_differ_are_different_people():
    assert near_misses(["Mira", "Mika", "Amir", "Dara", "Sara", "Ann", "Anna", "Amy", "May"]) == []


def test_distinct_names_never_collide():
    assert distinct(["a", "a (2)", "a", "a"]) == ["a", "a (2)", "a (3)", "a (4)"]


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    frame = pl.DataFrame({"=name": ["=SUM(A1)", "@team", "-x", "Al"], "n": [-1, 2, 3, 4]})
    assert to_csv(frame) == "'=name,n\n'=SUM(A1),-1\n'@team,2\n'-x,3\nAl,4\n"
