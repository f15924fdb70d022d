"""The stored trial is too slow to repeat here. If stale: `python -m benchmarks.bayes_trial`."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from benchmarks import bayes_trial
from quizstats.core import stan
from quizstats.pubquiz import evaluate, model
from quizstats.pubquiz.rank.systems import SYSTEMS

PROGRAM = stan.program("ranks").read_text("utf-8")


@pytest.fixture(scope="module")
def nights():
    return bayes_trial.simulated()


def test_the_stored_mean_rank_column_is_what_we_get_today(nights):
    today = [
        (
            rounds,
            len(games.skill),
            round(games.wins(SYSTEMS["rank"], games.skill.argmax(1)).mean(), 6),
        )
        for rounds, games in nights.items()
    ]
    stored = pl.read_csv(bayes_trial.TABLE)
    assert stored["rounds", "quizzes", "rank"].rows() == today
    np.testing.assert_allclose(stored["bayes"] - stored["rank"], stored["difference"], atol=1e-6)


def test_the_stored_fits_had_todays_inputs(nights):
    stored = json.loads(bayes_trial.FINGERPRINT.read_text())
    assert bayes_trial.fingerprint(nights, PROGRAM) == stored


def test_the_fingerprint_follows_the_fits_inputs_and_nothing_else(monkeypatch):
    games = evaluate.simulate(3, alike=True)
    before = bayes_trial.fingerprint({"": games}, PROGRAM)

    def changed(games=games, program=PROGRAM):
        after = bayes_trial.fingerprint({"": games}, program)
        return [part for part in before if after[part] != before[part]]

    assert changed(program="/* A\nnote */" + PROGRAM.replace(";", " ; // why\n")) == []
    assert changed(replace(games, points=2 * games.points)) == []
    assert changed(program=PROGRAM.replace("std_normal()", "normal(0, 2)")) == ["program"]
    assert changed(replace(games, points=-games.points)) == ["stan_input"]
    assert changed(replace(games, skill=-games.skill)) == ["best_players"]
    monkeypatch.setattr(model, "EFFORT", replace(model.EFFORT, draws=10))
    assert changed() == ["effort"]


def test_the_trial_finds_a_player_who_wins_every_round():
    games = evaluate.simulate(2, alike=True)
    points, skill = games.points.copy(), np.zeros_like(games.skill)
    points[:, 3] += 100
    skill[0, 3] = skill[1, 5] = 1
    table = bayes_trial.trial({"Planted": replace(games, points=points, skill=skill)})
    assert table.drop("program_sha256").rows() == [("Planted", 2, 0.5, 0.5, 0, 0)]
