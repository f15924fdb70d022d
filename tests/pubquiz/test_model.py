from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from scipy.integrate import quad

from benchmarks import calibration
from quizstats.core import stan
from quizstats.pubquiz import latent_skill, model, read_quiz
from support import INPUTS, rows


def test_a_tie_is_the_sum_over_its_orders():
    program = stan.compiled(stan.program("ranks"))
    data = model.stan_input(np.array([[9.0], [5], [5], [1], [np.nan]]))
    ratios = []
    for eta in np.random.default_rng(1).normal(size=(2, 5)):
        eta -= eta.mean()

        def density(deadline, eta=eta):
            point = {"sigma": 1, "eta": eta, "deadline": [deadline]}
            return np.exp(program.log_prob(point, data, jacobian=False, sig_figs=12)["lp__"].item())

        w = np.exp(eta[:4])
        orders = sum(w[a] / w[1:].sum() * w[b] / (w[b] + w[3]) for a, b in permutations([1, 2]))
        expected = w[0] / w.sum() * orders * np.exp(-eta @ eta / 2)
        ratios.append(quad(density, 0, 30, epsrel=1e-4)[0] / expected)
    assert ratios[0] == pytest.approx(ratios[1], rel=1e-3)


def test_simulation_based_calibration():
    result = calibration.calibrate(calibration.quiz_ranks, runs=60)
    assert result["p_value"].min() > 0.05 / result.height
    assert result["inside_66"].mean() == pytest.approx(0.66, abs=0.1)


def test_known_skills_are_recovered_from_whole_number_scores():
    rng = np.random.default_rng(1)
    skill = np.linspace(-1.5, 1.5, 20)
    points = np.round(skill[:, None] + rng.gumbel(size=(20, 30)))
    draws = model.skills(
        stan.fit(stan.program("ranks"), model.stan_input(points), model.EFFORT).draws
    )
    low, high = np.quantile(draws, [0.025, 0.975], axis=0)
    assert np.corrcoef(draws.mean(axis=0), skill)[0, 1] > 0.95
    assert ((low < skill) & (skill < high)).sum() >= 17


def test_one_round_does_not_outrank_a_consistent_winner(write, quizstats):
    sheet = "team,a,b,c,d,e\nSteady,8,9,9,9,9\nB,5,6,4,7,5\nC,6,2,5,3,6\nVisitor,10\nAbsent\n"
    table = {
        r["player"]: r
        for r in rows(quizstats("pubquiz", write(sheet), "--bayes", "--format", "json"))
    }
    for measure in ("skill", "probability_best"):
        assert table["Steady"][measure] > table["Visitor"][measure]
    assert table["Absent"]["skill"] is None


def test_no_scale_of_points_can_game_it():
    quiz = read_quiz(INPUTS / "pubquiz" / "clean.csv")
    assert latent_skill(replace(quiz, scores=quiz.scores**3)).equals(latent_skill(quiz))
