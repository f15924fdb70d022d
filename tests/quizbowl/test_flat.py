import pytest

from quizstats.core.errors import InputError
from quizstats.quizbowl import bpa, buzz_curves, read_tournament
from support import INPUTS, advised_arguments, advised_flags, refusal, resaved, rows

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
        (TEXT.replace("0.4", "40"), "row 3: buzz_location_pct is outside 0 to 1"),
        (TEXT.replace("0.4", "early"), "row 3: buzz_location_pct is not a number"),
        (TEXT.replace("Bo", ""), "row 4: player is empty"),
        (
            TEXT + "1,2,S,9,Arts,North,Ada,10,1",
            "row 11: North is in a second room in round 1: 2 here, and 1 in row 2",
        ),
        (
            TEXT + "1,1,S,9,Arts,Nrth,Ada,10,1",
            "row 11: Nrth is a third team .* North \\(row 2\\) and South \\(row 3\\)",
        ),
        (
            TEXT + "1,1,S,1,Science,North,Bo,10,1",
            "row 11: North already has this tossup right, in row 2",
        ),
    ],
)
def test_a_bad_table_names_the_file_and_row(write, text, message):
    with pytest.raises(InputError, match=f"file.csv, {message}"):
        read_tournament(write(text))


def five_games(length=20):
    """Al answers every other tossup half way through, for a BPA of 25."""
    buzzes = ("B,Bo,10,1", "A,Al,10,0.5")
    return HEADER + "".join(
        f"{game},1,{n},{buzzes[n % 2]}\n" for game in range(1, 6) for n in range(1, length + 1)
    )


def question(path, **options):
    with pytest.raises(InputError) as raised:
        read_tournament(path, **options)
    return str(raised.value)


def test_a_buzz_a_little_past_the_end_is_at_the_end(write):
    sample = INPUTS / "buzzes" / "past-the-end.csv"
    shares = write(HEADER + "1,1,1,Otters,Ana,10,0\n1,1,2,Herons,Bo,10,102%\n")
    for path in (sample, shares):
        assert values(path) == {("Ana", "Otters"): 5, ("Bo", "Herons"): 0}
        assert "1 buzz past the last word" in " ".join(read_tournament(path).notes)


@pytest.mark.parametrize("location", ["180,100", "-1,100", "5,0", "0,0"])
def test_a_buzz_far_outside_its_question_is_refused(write, location):
    text = (INPUTS / "buzzes" / "past-the-end.csv").read_text()
    assert "row 3: buzz_location is not" in question(write(text.replace("103,100", location)))
    assert values(write(text.replace("103,100", ",100")))["Ana", "Otters"] == pytest.approx(
        100 / 19
    )


@pytest.mark.parametrize("absent", ["", "room", "tossup"])
def test_a_round_of_one_row_asks_and_either_answer_works(write, absent):
    text = without(five_games().replace("\n3,1,1,", "\n33,1,1,"), absent)
    for options in ({}, {"tossups": 20}):
        assert "row 42: this is the only buzz in round 33" in question(write(text), **options)
    assert values(write(text.replace("\n33,", "\n3,")))["Al", "A"] == 25
    lines = text.splitlines()
    lines[0] += ",confirmed"
    lines[41] += ",yes"
    assert values(write("\n".join(lines)))["Al", "A"] == pytest.approx(2500 / 120)


@pytest.mark.parametrize("absent", ["", "room", "tossup"])
def test_short_games_ask_for_their_length_and_either_answer_works(write, absent):
    path = write(without(five_games(10), absent))
    answers = advised_arguments(question(path))
    assert answers == [{"tossups": 10}, {"tossups": 20}]
    assert [bpa(read_tournament(path, **answer))["bpa"][0] for answer in answers] == [25, 12.5]


def test_the_command_asks_with_a_flag_that_works(write, quizstats):
    path = write(five_games(10))
    really_twenty = advised_flags(refusal(quizstats("bpa", path)))[1]
    assert rows(quizstats("bpa", path, *really_twenty, "--format", "json"))[0]["bpa"] == 12.5


def test_few_games_or_one_later_tossup_raise_no_question(write):
    assert values(write(five_games(10) + "5,1,11,B,Bo,10,1"))["Al", "A"] == 12.5
    four_games = five_games(10).partition("\n4,1,2,")[0]
    assert values(write(four_games))["Al", "A"] == 10


def test_two_sites_work_once_told_apart_as_advised(write):
    sites = {"East": "1,1,1,A,Al,10,0.5\n1,1,2,B,Bo,10,1\n", "West": "1,1,1,C,Cy,10,0.2\n"}
    assert "a column tournament" in question(write(HEADER + "".join(sites.values())))
    lines = [f"{site},{line}\n" for site, text in sites.items() for line in text.split()]
    assert values(write("tournament," + HEADER + "".join(lines)))["Cy", "C"] == 4


@pytest.mark.parametrize("options", [{"by": "game"}, {"method": "published", "live": True}])
def test_a_refused_ranking_advises_an_argument_that_works(write, options):
    tournament = read_tournament(write(TEXT if "live" in options else without(TEXT, "Room")))
    with pytest.raises(InputError) as raised:
        bpa(tournament, **options)
    (advice,) = advised_arguments(raised.value)
    assert bpa(tournament, **options | advice)["rank"][0] == 1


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


@pytest.mark.parametrize("round_of_other_game", [1, 3])
def test_a_game_of_negs_alone_is_heard_without_tossup_numbers(write, round_of_other_game):
    rows = ["1,North,Ada,-5,0.4", "2,North,Ada,10,0.5", f"{round_of_other_game},South,Bo,10,0.4"]
    path = write("\n".join(["round,team,player,buzz_value,buzz_location_pct", *rows]))
    ada = bpa(read_tournament(path)).filter(player="Ada")
    assert ada["bpa", "tossups_heard"].row(0) == (1.25, 40)


def test_shares_typed_with_a_percent_sign_are_not_taken_for_instant_buzzes(write):
    table = "round,team,player,buzz_value,buzz_location_pct\n1,N,Ada,10,0.45%\n1,N,Bo,10,{}\n"
    with pytest.raises(InputError, match="row 2: no buzz_location_pct is much over 1%"):
        read_tournament(write(table.format("1%")))
    positions = read_tournament(write(table.format("80%"))).buzzes["position"]
    assert positions.to_list() == pytest.approx([0.0045, 0.8])
