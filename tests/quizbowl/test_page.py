"""The chapter's account of why the slower team wins."""

from unittest.mock import MagicMock

import polars as pl

from quizstats import quizbowl
from quizstats.core.wording import counted
from quizstats.exhibits import charts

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
        charts=charts,
        counted=counted,
        quizbowl=quizbowl,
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
