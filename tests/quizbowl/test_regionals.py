"""The thread's figures, and the reference values for 2018 ACF Regionals."""

import polars as pl
import pytest

from quizstats.quizbowl import bpa, evaluate, published, read_tournament, upsets
from quizstats.quizbowl.read import REGIONALS


@pytest.fixture(scope="module")
def regionals(real_data):
    real_data(REGIONALS)
    return read_tournament()


@pytest.fixture(scope="module")
def games(regionals, real_data):
    real_data(published.BONUSES)
    return upsets.results(regionals, published.bonuses())


def test_coverage(regionals):
    read, left_out, *_ = regionals.coverage()
    assert read.startswith("16,854 buzzes")
    assert read.endswith("737 games among 143 teams.")
    assert "53 games with no positions, and 154 tossups" in left_out


def test_every_published_figure(regionals, games):
    checks = published.checks(regionals, games)
    assert dict(checks["verdict"].value_counts().iter_rows()) == {
        "reproduced": 73,
        "corrected": 6,
        "no data": 16,
    }
    assert published.dropped_packet(regionals)["bpa"].round(2).to_list() == [23.11, 25.03]
    teams = bpa(regionals, "team", method="published")[4:7]
    expected = [("Cambridge A", 23.84), ("McGill A", 23.57), ("Maryland A", 23.11)]
    assert list(zip(teams["team"], teams["bpa"].round(2), strict=True)) == expected


def test_both_game_tables_are_the_threads(games):
    ours = pl.concat([published.highest_games(games), published.closest_games(games)])
    theirs = [set(game["teams"]) for game in published.FIGURES["games"]]
    assert [set(teams) for teams in ours["winner", "loser"].iter_rows()] == theirs


def test_players_with_few_positions_have_no_place(regionals):
    table = bpa(regionals, method="published").filter(pl.col("rank").is_null()).head(2)
    assert table.select(
        "player", pl.col("bpa").round(2), "games_with_positions", "games"
    ).rows() == [
        ("Itamar Naveh-Benjamin", 15.47, 3, 11),
        ("Caleb Kendrick", 14.80, 2, 11),
    ]


@pytest.mark.parametrize(
    ("by", "name", "value", "heard"),
    [
        ("team", "Penn A", 27.626, 220),
        ("team", "Berkeley A", 26.916, 220),
        ("team", "Columbia A", 24.553, 218),
        ("player", "Wang Anshi", 16.720, 220),
        ("player", "Adam Silverman", 13.020, 225),
    ],
)
def test_exact_values(regionals, by, name, value, heard):
    found = bpa(regionals, by).filter(pl.col(by) == name)["bpa", "tossups_heard"].row(0)
    assert found == (pytest.approx(value, abs=0.0005), heard)


def test_exact_puts_a_game_of_18_first(regionals):
    first = bpa(regionals, "game")["team", "opponent", "tossups_heard"].row(0)
    assert first == ("Northwestern A", "Ohio State A", 18)


def test_upsets_and_their_causes(regionals, games):
    upset = upsets.upsets(regionals, games)
    assert (upset.height, games["is_decisive"].sum()) == (85, 592)
    assert upsets.causes(upset)["games"].sum() == 85
    # The thread puts this one down to bonuses.
    assert upset.filter(team="McGill A", team_loser="Toronto A")["Bonuses"].item()


def test_the_crossing_pair_really_crosses(regionals):
    first, second = evaluate.crossing_pair(regionals).partition_by("name")
    gap = first["answered"] - second["answered"]
    assert gap.min() < -0.03 < 0.03 < gap.max()
