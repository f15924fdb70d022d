"""The trust chapter's own functions, on made-up leagues whose truth is known."""

import ast
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from page_code import CELL
from quizstats import umactually
from quizstats.core.project import root

PLAYERS, GAMES, QUESTIONS = 12, 48, 12
PLANTED = 0.7


@pytest.fixture(scope="module")
def page():
    """The page's imports and definitions, without the statements that need the show's data."""
    source = (root() / "posts/trust/index.qmd").read_text("utf-8")
    code = ast.parse("".join(CELL.findall(source)))
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef | ast.TypeAlias
    code.body = [node for node in code.body if isinstance(node, kinds)]
    variables = {}
    exec(compile(code, "trust", "exec"), variables)
    return SimpleNamespace(**variables)


@pytest.fixture
def read(page, write):
    def read(rows):
        header = "season,episode,questions,player,team,won"
        league = umactually.read_league(write("\n".join([header, *rows])))
        return page.count_points(league.to_frame())

    return read


@pytest.fixture
def simulate(read):
    """Four seasons of trios, with these spreads of skill and form, and a bonus for seat 2."""

    def simulate(skill=0.0, form=0.0, seat=0.0):
        rng = np.random.default_rng(1)
        skills = skill * np.linspace(-1.6, 1.6, PLAYERS)
        rows = []
        for game in range(GAMES):
            trio = rng.choice(PLAYERS, 3, replace=False)
            strength = skills[trio] + rng.normal(0, form, 3) + [0, seat, 0]
            winners = (strength + rng.gumbel(size=(QUESTIONS, 3))).argmax(axis=1)
            for place, player in enumerate(trio):
                won = " ".join(map(str, np.flatnonzero(winners == place) + 1))
                name = chr(ord("A") + player)
                rows.append(f"{1 + 4 * game // GAMES},{game + 1},{QUESTIONS},{name},,{won}")
        return read(rows)

    return simulate


def held_out(page, seats):
    rng = np.random.default_rng(1)
    splits = {"folds": page.random_folds(seats, 2, rng), "seasons": page.later_seasons(seats)}
    return pl.concat(
        page.hold_out(seats, each, rng).with_columns(test=pl.lit(test))
        for test, each in splits.items()
    )


def test_only_questions_won_alone_in_games_of_three_are_counted(read):
    trio = ["1,1,5,A,,1 2 3", "1,1,5,B,,3 4", "1,1,5,C,,"]
    pair = ["1,2,2,A,,1", "1,2,2,B,,2"]
    teams = [f"1,3,3,{name},T{n // 2},{n // 2 + 1}" for n, name in enumerate("ABCDEF")]
    seats = read(trio + pair + teams)
    assert seats["player", "points", "asked"].rows() == [("A", 2, 3), ("B", 1, 3), ("C", 0, 3)]


def test_no_game_is_forecast_by_a_fit_that_saw_it_or_its_future(page, simulate):
    seats = simulate()
    folds = page.random_folds(seats, 5, np.random.default_rng(1))
    assert (sum(hidden.astype(int) for _, hidden in folds) == 1).all()
    assert not any((seen & hidden).any() for seen, hidden in folds)
    season = seats.filter(seat=1)["season"].to_numpy()
    splits = page.later_seasons(seats)
    assert [(set(season[seen]), set(season[hidden])) for seen, hidden in splits] == [
        ({1, 2}, {3}),
        ({1, 2, 3}, {4}),
    ]


@pytest.mark.parametrize(
    ("skill", "form"), [(PLANTED, 0), (0, 0), (0, PLANTED)], ids=["skill", "luck", "form"]
)
def test_held_out_games_show_skill_only_when_it_is_there(page, simulate, skill, form):
    games = held_out(page, simulate(skill, form))
    totals = page.totals(games, "test").rows(named=True)
    assert [page.verdict(total) == "beats" for total in totals] == [bool(skill)] * 2
    # The held-out fits know nothing of form, so it alone makes their intervals too narrow.
    cover = page.coverage(games).filter(test="folds", level=0.8).row(0, named=True)
    assert (cover["upper_95"] < 0.8) == bool(form)
    assert cover["lower_95"] < 0.8


@pytest.mark.parametrize(("skill", "form"), [(0, 0), (PLANTED, 0), (0, PLANTED)])
def test_form_is_told_from_skill(page, simulate, skill, form):
    draws = page.fit(simulate(skill, form), has_form=1).draws
    for spread, planted in ((draws["sigma"], skill), (draws["tau"], form)):
        assert page.is_clear(spread) == bool(planted)
        assert not planted or np.quantile(spread, 0.025) < planted < np.quantile(spread, 0.975)


def test_a_planted_seat_effect_is_recovered_without_skill(page, simulate):
    covariates = [pl.col("seat") == 2, pl.col("seat") == 3]
    gamma = page.fit(simulate(seat=PLANTED), covariates=covariates, has_skill=0).draws["gamma"]
    assert gamma.mean(axis=0) == pytest.approx([PLANTED, 0], abs=0.25)


def test_with_every_game_held_out_the_draws_are_the_prior(page, simulate):
    draws = page.fit(simulate(PLANTED), seen=False, spread_scale=0.1, heavy_tails=1).draws
    assert np.median(draws["sigma"]) == pytest.approx(0.1 * 0.674, rel=0.1)
    assert (abs(draws["eta"]) > 2.776).mean() == pytest.approx(0.05, abs=0.01)
