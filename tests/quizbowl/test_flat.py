import pytest

from quizstats.core.errors import InputError
from quizstats.quizbowl import bpa, buzz_curves, read_tournament
from support import INPUTS, refusal, resaved, rows

FLAT = INPUTS / "buzzes" / "flat.csv"
TEXT = FLAT.read_text()
HEADER = "round,room,tossup,team,player,buzz_value,buzz_location_pct\n"
RESULT = {
    ("Ada", "North"): 100 / 39,
    ("Ada", "South"): 90 / 39,
    ("Cy", "South"): 50 / 39,
    ("Bo", "North"): 0,
}


def values(path, **options):
    table = bpa(read_tournament(path), **options)
    return {
        (player, team): value for player, team, value in table["player", "team", "bpa"].iter_rows()
    }


def without(text, *columns):
    lines = [line.split(",") for line in text.splitlines()]
    kept = [n for n, name in enumerate(lines[0]) if name not in columns]
    return "".join(",".join(line[n] for n in kept) + "\n" for line in lines)


def test_the_sample(quizstats):
    run = quizstats("bpa", FLAT, "--format", "json")
    assert {(r["player"], r["team"]): r["bpa"] for r in rows(run)} == pytest.approx(RESULT)
    assert {r["tossups_heard"] for r in rows(run)} == {39}
    assert "Arts and Fine Arts" in run.stderr
    science = bpa(read_tournament(FLAT), per_category=True).filter(
        player="Ada", team="North", category="Science"
    )
    assert science["bpa"].item() == pytest.approx(75 / 19)


@pytest.mark.parametrize(("name", "content"), resaved(TEXT).items(), ids=resaved(TEXT))
def test_a_resaved_table(write, name, content):
    assert values(write(content, name)) == pytest.approx(RESULT)


@pytest.mark.parametrize(
    "text",
    [
        TEXT + TEXT,
        without(TEXT + TEXT, "Tossup").replace(
            "2,1,T,Science,South,Ada,20,10%\n2,1,T,Fine Arts,North,Ada,10,0.75\n", "", 1
        ),
        without(TEXT, "Tossup"),
        without(TEXT, "Round"),
        without(TEXT, "Packet", "Category"),
        TEXT.replace("North,Bo", "north ,Bo").replace("\n2,1,T,2", "\n02,1.0,T,2"),
        TEXT.replace(",\n", ",NA\n") + "1,1,S,9,Science,,,,\n1,1,S,8,NA,NA,NA,NA,NA\n",
    ],
    ids=[
        "twice",
        "twice, unnumbered",
        "no tossup",
        "no round",
        "no packet",
        "spellings",
        "NA and a dead tossup",
    ],
)
def test_other_shapes_of_the_sample(write, text):
    assert values(write(text)) == pytest.approx(RESULT)


def test_without_rooms_players_work_and_games_do_not(write):
    tournament = read_tournament(write(without(TEXT, "Room")))
    assert bpa(tournament).filter(player="Ada", team="North")["bpa"].item() == pytest.approx(
        100 / 39
    )
    for options in ({"by": "game"}, {"live": True}):
        with pytest.raises(InputError, match="room"):
            bpa(tournament, **options)


def test_positions_from_words_and_overtime(write):
    lines = [f"1,A,Al,10,{n},25,100" for n in range(1, 23)]
    path = write("round,team,player,buzz_value,tossup,buzz_location,words\n" + "\n".join(lines))
    assert bpa(read_tournament(path))["bpa", "tossups_heard"].row(0) == (75, 22)
    assert bpa(read_tournament(path, tossups=24))["tossups_heard"].item() == 24


def test_live_and_neg_adjusted_by_hand(write):
    buzzes = ["1,A,Al,10,0.5", "2,A,Al,-5,0.3", "2,B,Bo,10,0.9", "3,A,Al,-5,0.6", "4,B,Bo,0,1"]
    path = write(HEADER + "".join(f"1,1,{buzz}\n" for buzz in buzzes))
    assert values(path, live=True) == pytest.approx({("Al", "A"): 50 / 18, ("Bo", "B"): 0})
    adjusted = {("Al", "A"): (50 - 60 - 40) / 20, ("Bo", "B"): 10 / 20}
    assert values(path, neg_adjusted=True) == pytest.approx(adjusted)


def test_the_familiar_figures():
    ada = bpa(read_tournament(FLAT)).row(0, named=True)
    figures = ("games", "powers", "gets", "negs", "points_per_game", "mean_position")
    assert [ada[name] for name in figures] == [3, 1, 3, 0, 15, 0.5]


def test_an_interval_spans_the_resampled_games(write):
    path = write(HEADER + "1,1,1,A,Al,10,0.2\n2,1,1,A,Al,10,0.8\n1,2,1,B,Bo,10,0.5\n")
    table = bpa(read_tournament(path), intervals=True)["lower_95", "bpa", "upper_95"]
    assert table.rows() == [(1, 2.5, 4), (None, 2.5, None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (without(TEXT, "Team"), "row 1: the header has no column team"),
        (without(TEXT, "Round", "Packet"), "row 1: there is no column round"),
        (without(TEXT, "Buzz Location Pct"), "row 1: there is no column buzz_location_pct"),
        (TEXT.replace("0.4", "40"), "row 3: the position is outside 0 to 1"),
        (TEXT.replace("0.4", "early"), "row 3: buzz_location_pct is not a number"),
        (TEXT.replace("Bo", ""), "row 4: player is empty"),
        (TEXT + "1,2,S,9,Arts,North,Ada,10,1", "row 11: North is in a second room"),
        (TEXT + "1,1,S,9,Arts,Nrth,Ada,10,1", "row 11: Nrth is a third team"),
        (TEXT + "1,1,S,1,Science,North,Bo,10,1", "row 11: North already has this tossup"),
    ],
)
def test_a_bad_table_names_the_file_and_row(write, text, message):
    with pytest.raises(InputError, match=f"file.csv, {message}"):
        read_tournament(write(text))


def test_curves_need_one_of_each_name(quizstats, tmp_path):
    chart = tmp_path / "curves.svg"
    assert "Ada (North) or Ada (South)" in refusal(
        quizstats("bpa", FLAT, "--chart", chart, "--curve", "Ada")
    )
    assert (
        quizstats(
            "bpa", FLAT, "--chart", chart, "--curve", "ada (north)", "--curve", "South"
        ).returncode
        == 0
    )
    assert "Ada (North)" in chart.read_text()
    assert buzz_curves(read_tournament(FLAT), ["Bo"])["answered"][-2:].to_list() == [0, 1 / 39]
