"""Typed tables that would name the wrong winner. Each message's advice is followed."""

from random import Random

import polars as pl
import pytest

from quizstats.core.errors import InputError
from quizstats.umactually import read_league, wins
from support import INPUTS, NEWEST, SAMPLES

EPISODES = INPUTS / "episodes"
HOME = SAMPLES / "league.csv"
HEADER = "season,episode,questions,player,won"


@pytest.fixture
def game(write):
    """A file of one game of 13 questions, from each row's cells from `player` on."""

    def game(*rows, columns=""):
        return write("\n".join([HEADER + columns, *(f"12,1,13,{row}" for row in rows)]))

    return game


@pytest.fixture
def confirmed(write):
    def confirmed(path, mark="yes"):
        *lines, last = path.read_text().splitlines()
        lines[0] += ",confirmed"
        return write("\n".join([*lines, f"{last},{mark}"]), "confirmed.csv")

    return confirmed


def records(league):
    return {row[0]: row[1:] for row in wins(league)["player", "wins", "games"].rows()}


def test_a_new_season_on_the_shows_data(real_data):
    league = read_league(real_data(NEWEST), EPISODES / "new-season.csv")
    record = records(league)
    assert (record["Brennan Lee Mulligan"][0], record["Erika Ishii"][0]) == (10, 6)
    assert record["Nova Example"] == (1, 2)
    assert "New players: Nova Example and Otto Sample." in league.notes
    assert [len(game.sides) for game in league.games[-3:]] == [3, 4, 3]


def test_a_question_out_of_range_is_named(write):
    path = EPISODES / "question-out-of-range.csv"
    with pytest.raises(InputError, match=r"row 2: .* question 14 .* or `questions`"):
        read_league(HOME, path)
    assert read_league(write(path.read_text().replace(",13,", ",14,"))).games[0].scores == (2, 1, 1)


def test_scores_under_won(write, confirmed):
    path = EPISODES / "scores-under-won.csv"
    with pytest.raises(InputError, match=r"row 2: .* column `score` and leave `won` empty"):
        read_league(HOME, path)
    moved = pl.read_csv(path).with_columns(score="won", won=None).write_csv()
    assert read_league(write(moved)).games[0].scores == (6, 4, 2)
    assert read_league(confirmed(path)).games[0].scores == (1, 1, 1)


@pytest.mark.parametrize(
    "rows", [("A,6,", "B,0,", "C,14,"), ("A,6,Red", "B,,Red", "C,4,Blue", "D,4,Blue")]
)
def test_scores_under_won_may_be_zero_or_a_teams(game, rows):
    with pytest.raises(InputError, match="column `score`"):
        read_league(game(*rows, columns=",team"))


@pytest.mark.parametrize("mark", ["no", "FALSE", "0", "-"])
def test_an_unticked_box_confirms_nothing(confirmed, mark):
    with pytest.raises(InputError, match="column `score`"):
        read_league(confirmed(EPISODES / "scores-under-won.csv", mark))


@pytest.mark.parametrize("base", [[], [HOME]], ids=["alone", "added"])
def test_two_games_under_one_number(write, confirmed, base):
    path = EPISODES / "episode-number-repeated.csv"
    with pytest.raises(InputError, match=r"row 14: .* Is episode 4 two games\?"):
        read_league(*base, path)
    lines = path.read_text().splitlines()
    lines[13:] = [line.replace("1,4,", "1,5,") for line in lines[13:]]
    renumbered = read_league(*base, write("\n".join(lines)), replace=True)
    assert [renumbered.game(code).scores for code in ("s01e04", "s01e05")] == [(4, 2, 3), (5, 2, 2)]
    assert len(read_league(*base, confirmed(path), replace=True).game("s01e04").sides) == 6


@pytest.mark.parametrize("games", [2, 3])
def test_a_single_added_episode_is_held_against_the_league(game, games):
    won = ["1 2 6 8", "4 9", "3 7 10"] * games
    with pytest.raises(InputError, match=r"row 5: .* two games"):
        read_league(HOME, game(*(f"P{seat},{numbers}" for seat, numbers in enumerate(won))))


def test_six_players_who_seldom_share_a_question_are_one_game(game):
    path = game("A,1 2 3", "B,4 5", "C,6 13", "D,7 8 13", "E,9 10", "F,11")
    assert read_league(HOME, path).games[-1].scores == (3, 2, 2, 3, 2, 1)


@pytest.mark.parametrize("base", [[], [HOME]], ids=["alone", "added"])
def test_a_league_of_six_who_all_answer_raises_no_alarm(write, base):
    random = Random(1)
    rows = [
        f"9,{episode},20,{player},{' '.join(map(str, random.sample(range(1, 21), 7)))}"
        for episode in range(1, 6)
        for player in "ABCDEF"
    ]
    league = read_league(*base, write("\n".join([HEADER, *rows])))
    assert [game.scores for game in league.games[-5:]] == [(7,) * 6] * 5


def test_the_show_typed_out_raises_no_alarm(real_data, write):
    show = read_league(real_data(NEWEST))
    rows = []
    for game in show.games:
        for seat, side in enumerate(game.sides):
            won = " ".join(str(q) for q, sides in enumerate(game.winners, 1) if seat in sides)
            start = game.season, game.episode, len(game.winners)
            rows += [(*start, player, won, seat + 1, game.scores[seat]) for player in side]
    table = pl.DataFrame(rows, [*HEADER.split(","), "team", "score"], orient="row")
    typed = read_league(write(table.write_csv()))
    assert wins(typed).equals(wins(show))
    assert [note for note in typed.notes if "row" in note] == []


def test_unquoted_commas(write, confirmed):
    path = EPISODES / "unquoted-commas.csv"
    with pytest.raises(InputError, match=r"row 2: .* score of 9.* as in 1 9\."):
        read_league(path)
    assert read_league(write(path.read_text().replace("1,9", "1 9"))).games[0].scores == (2, 3, 2)
    assert read_league(confirmed(path)).games[0].scores == (9, 3, 2)


@pytest.mark.parametrize("column", ["host", "team", "confirmed", "title", "date", "notes"])
def test_commas_spill_into_any_column(game, column):
    with pytest.raises(InputError, match=rf"row 3: .*`{column}` holds 9.* as in 1 9\."):
        read_league(game("A,2 3,", "B,1,9", columns=f",{column}"))
    assert read_league(game("A,2 3,", "B,1 9,", columns=f",{column}")).games[0].scores == (2, 2)


def test_a_score_may_be_three_from_its_questions(game):
    assert read_league(game("A,1 2,5", "B,3 4 5,0", columns=",score")).games[0].scores == (5, 0)
    with pytest.raises(InputError, match=r"row 3: .* B has a score of 0"):
        read_league(game("A,1 2,5", "B,3 4 5 6,0", columns=",score"))


@pytest.mark.parametrize(
    ("teams", "sides"),
    [("1 1 2 2", 2), ("Red red. B B", 2), ("7 7 8 8", 2), ("1 2 3 4", 4), ("n/a N/A - none", 4)],
)
def test_teams_may_be_numbered_or_marked_as_absent(game, teams, sides):
    rows = zip(["A,1", "B,1", "C,2 3", "D,2 3"], teams.split(), strict=True)
    assert len(read_league(game(*map(",".join, rows), columns=",team")).games[0].sides) == sides


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        (("A,6,", "B,4,", "C,,"), "If they are scores"),
        (("A,2,4", "B,1 3 5,"), "as in 2 4."),
        ([f"{name},,{score}" for score, name in enumerate("ABCDEF")], "two games"),
    ],
)
def test_a_possible_slip_gets_a_note_until_confirmed(game, confirmed, rows, note):
    path = game(*rows, columns=",score")
    assert note in " ".join(read_league(HOME, path).notes)
    assert note not in " ".join(read_league(HOME, confirmed(path)).notes)
