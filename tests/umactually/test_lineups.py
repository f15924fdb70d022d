"""What the line-ups and the players' cards are computed from, and `matchup --chart`."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy.interpolate import interpn

from quizstats import umactually
from quizstats.core import stan
from quizstats.umactually import evaluate
from quizstats.umactually.evaluate.history import past_ranks
from quizstats.umactually.model.lookup import line_up_lookup
from support import SAMPLES, refusal

LEAGUE = SAMPLES / "league.csv"


@pytest.fixture(scope="module")
def posterior():
    return umactually.fit(umactually.read_league(LEAGUE))


def looked_up(lookup, seats):
    strength = lookup.strength[:, seats]
    order = np.argsort(-strength, axis=1)
    best, middle, worst = np.take_along_axis(strength, order, axis=1).T
    points = np.minimum(
        np.transpose([best, best - middle, middle - worst]), [axis[-1] for axis in lookup.axes]
    )
    chances = interpn(lookup.axes, lookup.chances, points)
    return np.take_along_axis(chances, order.argsort(axis=1), axis=1).mean(axis=0)


@pytest.mark.parametrize(("questions", "stretch"), [(13, 1), (1, 1), (30, 1), (13, 8)])
def test_the_lookup_agrees_with_matchup(posterior, questions, stretch):
    """Stretched, the players are further apart than the table is wide."""
    posterior = replace(posterior, skill=posterior.skill * stretch)
    lookup = line_up_lookup(posterior, questions)
    for seats in map(list, combinations(range(len(posterior.players)), 3)):
        names = [posterior.players[seat] for seat in seats]
        forecast = umactually.matchup(posterior, names, questions=questions)
        assert looked_up(lookup, seats) == pytest.approx(forecast["win_probability"], abs=0.025)


def test_the_table_is_exact_for_one_question_that_is_never_shared(posterior):
    never = np.zeros_like(posterior.shared)
    lookup = line_up_lookup(replace(posterior, shared=never, shiny_shared=never), questions=1)
    best, gap, further = (axis[at] for axis, at in zip(lookup.axes, (4, 3, 7), strict=True))
    weights = np.exp([best, best - gap, best - gap - further])
    # If nobody gets it, all three tie.
    assert lookup.chances[4, 3, 7] == pytest.approx((weights + 1 / 3) / (weights.sum() + 1))


def seasons_of(*games):
    """A season for each line-up, in which the first named wins most and the last nothing."""
    rows = [
        f"{season},1,12,{player},{won}"
        for season, players in enumerate(games, 1)
        for player, won in zip(players, ["1 2 3 4 5 6 7 8", "9 10 11", ""], strict=True)
    ]
    return "season,episode,questions,player,won\n" + "\n".join(rows)


def test_past_ranks_know_no_later_game_and_a_new_season_samples_nothing(write, monkeypatch):
    whole = umactually.read_league(write(seasons_of("ABC", "DAB", "CEA", "ABC")))
    before = whole.before(4)
    umactually.fit(before), evaluate.backtest(before), past_ranks(before)
    monkeypatch.setattr(stan, "sample", lambda *_: pytest.fail("sampled"))
    ranks = past_ranks(whole)
    assert ranks[1] == {"A": 1, "B": 2, "C": 3}
    assert {season: sorted(players) for season, players in ranks.items()} == {
        1: list("ABC"),
        2: list("ABCD"),
        3: list("ABCDE"),
    }
    assert (ranks[2]["D"], ranks[2]["C"]) == (1, 4)


def test_a_season_of_scores_alone_has_no_ranks(write):
    games = (
        "season,episode,questions,player,won,score\n1,1,,A,,3\n1,1,,B,,1\n2,1,2,A,1,\n2,1,2,B,2,\n"
    )
    assert past_ranks(umactually.read_league(write(games))) == {}


def test_matchup_saves_a_credited_chart_that_does_not_call_a_league_the_show(
    quizstats, posterior, tmp_path
):
    names, chart = ["Chen", "Asha", "Bruno"], tmp_path / "forecast.svg"
    run = quizstats("matchup", *names, "--episodes", LEAGUE, "--questions", 9, "--chart", chart)
    assert run.returncode == 0, run.stderr
    drawn = chart.read_text("utf-8")
    forecast = umactually.matchup(posterior, names, questions=9)
    for name, chance in forecast["player", "win_probability"].rows():
        assert f">{name}<" in drawn
        assert f"{chance:.0%}<" in drawn
    assert "9 questions" in drawn
    assert f"Data: {umactually.read_league(LEAGUE).edition.credit}" in drawn
    assert "Actually" not in drawn


def test_a_chart_of_another_kind_is_refused(quizstats, tmp_path):
    run = quizstats("matchup", "Asha", "Chen", "--episodes", LEAGUE, "--chart", tmp_path / "a.gif")
    assert ".svg or .png" in refusal(run)
