import json
from datetime import date

import polars as pl
import pytest

from quizstats.core.errors import InputError
from quizstats.umactually import read_league, wins
from support import SAMPLES, advised_arguments, resaved

HEADER = "season,episode,questions,player,won,host,team,score\n"
CLEAN = (SAMPLES / "league.csv").read_text().replace("Asha", "Zoë")


def document(**changes):
    people = [{"id": name.lower(), "name": f"{name} Lee"} for name in ("Ann", "Bob", "Cy")]
    episode = {
        "season_number": "10",
        "number": "2",
        "players": [{"id": "ann", "score": 1}, {"id": "bob", "score": 3}],
        "questions": [{"winners": ["ann", "ann"]}, {"winners": ["ann", "bob"]}, {}],
        "unheard_of": True,
    }
    earlier = episode | {"season_number": "8"}
    return json.dumps({"people": people, "episodes": [episode | changes, earlier]})


@pytest.mark.parametrize(("name", "content"), resaved(CLEAN).items(), ids=resaved(CLEAN))
def test_a_resaved_table_gives_the_same_games(write, name, content):
    assert read_league(write(content, name)).games == read_league(write(CLEAN)).games


def test_wins_follow_the_score_and_seasons_sort_as_numbers(write):
    league = read_league(write(document(), "data.json"))
    assert [game.code for game in league.games] == ["s08e02", "s10e02"]
    assert league.games[0].tally == (2, 1)
    assert wins(league)["player", "wins"].rows() == [("Bob Lee", 2), ("Ann Lee", 0)]


def test_a_tie_is_a_win_for_both_and_team_games_never_count(write):
    solo = '1,1,5,A,1;2,,,\n1,1,5,B,"3, 4",,,\n'
    teams = "1,2,5,A,1 2,,Red,\n1,2,5,B,,,red,\n1,2,5,C,3,,Blue,\n"
    table = wins(read_league(write(HEADER + solo + teams)))
    assert table["rank", "player", "wins", "games"].rows() == [(1, "A", 1, 1), (1, "B", 1, 1)]


def test_adding_matches_replaces_skips_and_says_so(write):
    added = "10,2,3,ANN,1,Cy Lee,,\n10,2,3,Bobb Lee,2 3,,,\n11,1,3,ann,1,,,\n11,1,3,cy lee,,,,\n"
    league = read_league(write(document(), "data.json"), write(HEADER + added + "11,2,3,ann,,,,\n"))
    assert league.game("s10e02").players == ["Ann Lee", "Bobb Lee"]
    assert league.game("s11e01").host == "Cy Lee"
    notes = " ".join(league.notes)
    for note in (
        "already known: s10e02",
        "New players: Bobb Lee.",
        "not as Bob Lee",
        "yet: s11e02",
    ):
        assert note in notes


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("1,1,5,A,1,,Red,\n1,1,5,a,2,,Blue,", "row 3: in s01e01, A is already in row 2"),
        ("1,1,5,A,0,,,\n1,1,5,B,2,,,", "row 2: in s01e01, question 0 is out of range"),
        ("1,1,5,A,1,,,\n1,1,6,B,2,,,", "row 3: in s01e01, questions is 6 here, but 5"),
        ("1,1,5,A,2.9,,,\n1,1,5,B,3,,,", "not a question number"),
        ("1,1,5,A,1,,,", "needs 2 to"),
        ("one,1,5,A,1,,,", "season must be a whole number"),
    ],
)
def test_a_bad_row_is_named(write, rows, message):
    with pytest.raises(InputError, match=message):
        read_league(write(HEADER + rows))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"questions": [{"winners": ["cy"]}]}, "question 1 was won by cy"),
        ({"players": [{"id": "ann"}, {"id": "ann"}]}, "Ann Lee is on two sides"),
    ],
)
def test_a_bad_episode_is_named(write, changes, message):
    with pytest.raises(InputError, match=rf"s10e02 \(row 1 of episodes\): {message}"):
        read_league(write(document(**changes), "data.json"))


def test_choosing_seasons(write):
    path = write(document(), "data.json")
    assert read_league(path, seasons="1-8").edition.name == "episodes through s08e02"
    for seasons in ("3", "one"):
        with pytest.raises(InputError, match="seasons") as error:
            read_league(path, seasons=seasons)
        assert read_league(path, **advised_arguments(error.value)[0]).seasons == [8, 10]


@pytest.mark.parametrize("written", ["2026-05-01", "01/05/2026", "1 May", "46143", "TBC"])
def test_a_title_and_date_are_kept_as_written(write, written):
    rows = f"1,1,5,A,1 2,,{written}\n1,1,5,B,3,1984,the day after\n"
    (game,) = read_league(write("season,episode,questions,player,won,Title,Date\n" + rows)).games
    assert (game.title, game.date) == ("1984", written)


def test_a_workbooks_date_has_no_time(tmp_path):
    table = pl.read_csv(CLEAN.encode()).with_columns(date=date(2026, 5, 1))
    table.write_excel(tmp_path / "dated.xlsx")
    assert read_league(tmp_path / "dated.xlsx").games[0].date == "2026-05-01"


@pytest.mark.parametrize(
    ("url", "link"), [("https://example.org/2", "https://example.org/2"), ("javascript:x", "")]
)
def test_the_json_gives_a_title_date_and_link(write, url, link):
    path = write(document(title="Finale", release_date="2026-", url=url), "data.json")
    game = read_league(path).games[-1]
    assert (game.title, game.date, game.link) == ("Finale", "2026", link)


def test_a_repeated_player_or_number_may_be_two_games(write):
    rows = "1,1,5,A,1 2,,,\n1,1,5,B,3,,,\n1,{0},5,A,1,,,\n1,{0},5,C,2 3,,,\n"
    for path in (write(HEADER + rows.format(1)), write(document(season_number=8), "data.json")):
        with pytest.raises(InputError, match="give each its own episode number"):
            read_league(path)
    assert [g.scores for g in read_league(write(HEADER + rows.format(2))).games] == [(2, 1), (1, 2)]
