from dataclasses import replace
from itertools import permutations

import arviz
import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import betaln

from benchmarks import calibration
from quizstats.core import stan
from quizstats.pubquiz import fit, latent_skill, model, read_quiz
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


def test_the_rounds_log_likelihoods_sum_to_the_programs_own():
    program = stan.compiled(stan.program("ranks"))
    points = np.array([[9.0, 1, 3], [5, 2, np.nan], [5, 4, 1], [1, 3, 1], [2, np.nan, 2]])
    data = model.stan_input(points)
    deadlines, weights = np.polynomial.laguerre.laggauss(14)
    gaps = []
    for eta in np.random.default_rng(2).normal(size=(3, 5)):
        eta -= eta.mean()
        at = [{"sigma": 0.7, "eta": eta, "deadline": [deadline]} for deadline in deadlines]
        density = [
            program.log_prob(p, data, jacobian=False, sig_figs=12)["lp__"].item() for p in at
        ]
        ours = sum(model.log_likelihood(0.7 * eta[None], scores)[0] for scores in points.T)
        gaps.append(np.log(weights @ np.exp(density + deadlines)) + eta @ eta / 2 - ours)
    assert np.ptp(gaps) < 1e-4


def test_a_rounds_likelihood_sums_over_every_order_that_fits_its_ties():
    scores = np.array([7.0, 7, 7, 4, 4, 1, 1])
    skill = np.random.default_rng(1).normal(0, 2, (5, 7))
    orders = [o for o in map(list, permutations(range(7))) if (scores[o] == scores).all()]
    rates = np.exp(skill)[:, orders][..., ::-1]
    by_hand = (rates / rates.cumsum(axis=-1)).prod(axis=-1).sum(axis=1)
    assert model.log_likelihood(skill, scores) == pytest.approx(np.log(by_hand), abs=1e-6)


@pytest.mark.parametrize(("tied", "below"), [(2, 500), (300, 1), (200, 300)])
def test_a_large_tie_among_equals_is_one_choice_of_that_many(tied, below):
    scores = np.repeat([1.0, 0], [tied, below])
    assert model.log_likelihood(np.zeros((1, tied + below)), scores)[0] == pytest.approx(
        betaln(tied + 1, below) + np.log(below), abs=1e-6
    )


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_arviz_reads_the_fit():
    quiz = read_quiz(INPUTS / "pubquiz" / "clean.csv")
    tree = fit(quiz).to_arviz()
    medians = tree.posterior["skill"].median(["chain", "draw"])
    for player, skill in latent_skill(quiz)["player", "skill"].rows():
        assert medians.sel(player=player) == pytest.approx(skill)
    assert tuple(arviz.loo(tree, pointwise=True).elpd_i["round"].values) == quiz.rounds
    assert not fit(quiz, draws=20, check=False).diagnostics.passed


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
