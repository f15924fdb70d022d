"""The analysis that is written on the chapter's pages."""

from unittest.mock import MagicMock

import plotnine as p9
import polars as pl
import pytest

from quizstats import quizbowl
from quizstats.exhibits import theme
from support import INPUTS

# Each game: W's bonus points, L's, and buzzes of (tossup, category, team, value, position).
GAMES = {
    # W trails by an area of 0.3, and waited for 0.8.
    "patient": (
        40,
        20,
        [
            (1, "Art", "L", -5, 0.2),
            (1, "Art", "W", 10, 1),
            (2, "Art", "W", 10, 0.7),
            (3, "Art", "L", 10, 0.4),
        ],
    ),
    # The same, but W waited for only 0.2.
    "hasty": (
        40,
        20,
        [
            (1, "Art", "L", -5, 0.8),
            (1, "Art", "W", 10, 1),
            (2, "Art", "W", 10, 0.7),
            (3, "Art", "L", 10, 0.4),
        ],
    ),
    # L has more tossups, and wins at any common rate.
    "converts": (
        30,
        0,
        [(1, "Art", "W", 10, 0.5), (2, "Art", "L", 10, 0.5), (3, "Art", "L", 10, 0.5)],
    ),
    # As that, and W also waited for 0.9 and trails by 0.5.
    "both": (
        30,
        0,
        [
            (1, "Art", "L", -5, 0.1),
            (1, "Art", "W", 10, 1),
            (2, "Art", "L", 10, 0.75),
            (3, "Art", "L", 10, 0.75),
        ],
    ),
    # W trails by 0.2, and was 0.4 later than usual in Science, its strength in the rematch.
    "strong": (
        40,
        20,
        [(1, "Science", "W", 10, 0.9), (2, "Art", "W", 10, 0.5), (3, "Art", "L", 10, 0.2)],
    ),
    # The same, but in the rematch W's Science is less than twice L's.
    "level": (
        40,
        20,
        [(1, "Science", "W", 10, 0.9), (2, "Art", "W", 10, 0.5), (3, "Art", "L", 10, 0.2)],
    ),
    "favourite": (20, 0, [(1, "Art", "W", 10, 0.2), (2, "Art", "L", 10, 0.9)]),
    "tied": (0, 0, [(1, "Art", "W", 10, 0.9), (2, "Art", "L", 10, 0.2)]),
    "untimed": (20, 0, [(1, "Art", "W", 10, ""), (2, "Art", "L", 10, 0.2)]),
}
REMATCHES = {
    "strong": (20, 0, [(1, "Science", "W", 10, 0.3), (2, "Science", "L", 10, 0.7)]),
    "level": (20, 0, [(1, "Science", "W", 10, 0.45), (2, "Science", "L", 10, 0.7)]),
}


def test_each_upset_gets_its_cause(write, run_page):
    rows, earned = (
        ["round,room,packet,tossup,category,team,player,buzz_value,buzz_location_pct"],
        [],
    )
    for round_, games in (("1", GAMES), ("2", REMATCHES)):
        for room, (*points, buzzes) in games.items():
            rows += [
                f"{round_},{room},{room}{round_},{n},{category},{room} {team},Al,{value},{position}"
                for n, category, team, value, position in buzzes
            ]
            for team, total in zip("WL", points, strict=True):
                gets = sum(buzz[2:4] == (team, 10) for buzz in buzzes)
                earned.append((round_, f"{room} {team}", total, gets))
    tournament = quizbowl.read_tournament(write("\n".join(rows)), tossups=20)
    columns = {"round": pl.Categorical, "team": pl.Categorical, "bonus_points": int, "bonuses": int}
    sides = tournament.sides.join(tournament.games, on="game")
    bonuses = pl.DataFrame(earned, columns, orient="row").join(sides, on=["round", "team"])
    page = run_page(
        "_scores.qmd",
        "_upsets.qmd",
        regionals=tournament,
        bonuses=bonuses["game", "team", "bonus_points", "bonuses"],
        chapter=MagicMock(),
        pl=pl,
        p9=p9,
        quizbowl=quizbowl,
        theme=theme,
    )
    assert dict(page["explained"]["team", "cause"].rows()) == {
        "patient W": "negs",
        "hasty W": "other",
        "converts W": "conversion",
        "both W": "negs",
        "strong W": "categories",
        "level W": "other",
    }
    assert page["causes"]["games", "applies_in"].rows() == [(2, 2), (1, 2), (1, 1), (2, 2)]


def exhibit_ids(page):
    calls = page["chapter"].method_calls
    return {args[0] for name, args, _ in calls if name in ("figure", "table")}


def test_the_derivation_holds_on_a_folder_of_games(run_page):
    page = run_page("own.qmd", buzzes=INPUTS / "buzzes" / "modaq")
    assert page["derived"].height == 2
    figures = ["curve", "top-players", "top-teams"]
    tables = ["players", "teams", "categories", "highest-games", "variations"]
    assert exhibit_ids(page) == {f"bpa-{name}" for name in figures + tables}


def test_one_buzz_with_no_room_or_tossup_makes_a_page(write, run_page):
    path = write("round,team,player,buzz_value,buzz_location_pct\n1,North,Ada,10,0.4\n")
    page = run_page("own.qmd", buzzes=path)
    assert page["derived"].rows() == [("North", pytest.approx(3))]
    assert not exhibit_ids(page) & {"bpa-highest-games", "bpa-variations"}


def test_a_table_with_no_positions_gets_no_charts(write, run_page):
    path = write("round,team,player,buzz_value,buzz_location_pct\n1,North,Ada,10,\n")
    assert exhibit_ids(run_page("own.qmd", buzzes=path)) == {
        "bpa-players",
        "bpa-teams",
        "bpa-categories",
    }


def test_the_page_of_another_tournament_never_names_the_threads(page_source):
    assert "regionals" not in page_source("own.qmd").lower()
