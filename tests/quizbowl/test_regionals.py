"""The thread's figures, and the reference values for 2018 ACF Regionals."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from quizstats.core.errors import InputError
from quizstats.quizbowl import bpa, published, read_tournament
from quizstats.quizbowl.read import REGIONALS
from support import SAMPLES


@pytest.fixture(scope="module")
def regionals(real_data):
    real_data(REGIONALS)
    return read_tournament()


@pytest.fixture(scope="module")
def page(regionals, real_data, run_page):
    real_data("acf-regionals-2018-bonuses.tsv")
    return run_page("index.qmd")


def test_coverage(regionals):
    read, left_out, *_ = regionals.coverage()
    assert read.startswith("16,854 buzzes")
    assert read.endswith("737 games among 143 teams.")
    assert "53 games with no positions, and 154 tossups" in left_out


def test_every_published_figure(regionals, page):
    assert dict(page["checks"]["verdict"].value_counts().iter_rows()) == {
        "reproduced": 73,
        "corrected": 6,
        "no data": 16,
    }
    assert round(page["miscounted"], 2) == 25.03
    teams = bpa(regionals, "team", method="published")[4:7]
    expected = [("Cambridge A", 23.84), ("McGill A", 23.57), ("Maryland A", 23.11)]
    assert list(zip(teams["team"], teams["bpa"].round(2), strict=True)) == expected


def test_both_game_tables_are_the_threads(page):
    ours = pl.concat([page["highest"], page["closest"]])
    theirs = [set(game["teams"]) for game in published.FIGURES["games"]]
    assert [set(teams) for teams in ours["team", "team_loser"].iter_rows()] == theirs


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


def test_upsets(page):
    assert (page["upsets"].height, page["decisive"].height) == (85, 592)
    # The thread puts this one down to bonuses.
    assert page["explained"].filter(team="McGill A", team_loser="Toronto A")["conversion"].item()


def test_the_crossing_pair_really_crosses(page):
    first, second = page["crossing"].partition_by("name")
    gap = first["answered"] - second["answered"]
    assert gap.min() < -0.03 < 0.03 < gap.max()


def test_another_tournament_is_ranked_and_the_threads_parts_stay(page, run_page):
    own = run_page("index.qmd", buzzes=SAMPLES / "buzzes.csv", curve="South")
    assert own["players"].equals(bpa(read_tournament(SAMPLES / "buzzes.csv"), intervals=True))
    assert set(own["drawn"]["name"]) == {"South"}
    for name in ("causes", "methods", "checks"):
        assert_frame_equal(own[name], page[name])


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"tossups": 0}, "must be from 1"),
        ({"curve": "Chris Rey"}, "Did you mean Chris Ray"),
    ],
)
def test_a_parameter_says_why_it_cannot_work(page, run_page, given, reason):
    with pytest.raises(InputError, match=reason):
        run_page("index.qmd", **given)
