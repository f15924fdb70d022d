"""Priors, short runs, exports and small leagues: the fit as a statistician uses it."""

from dataclasses import replace

import arviz
import numpy as np
import polars as pl
import pytest
from matplotlib import pyplot
from scipy import stats

from benchmarks import small_leagues
from quizstats import umactually
from quizstats.core import stan
from quizstats.core.errors import FitError, InputError
from quizstats.umactually import model
from quizstats.umactually.model import forecast, questions, rankings
from support import INPUTS, SAMPLES

PRIORS = {
    "average_location": 2,
    "average_scale": 0.5,
    "spread_scale": 0.25,
    "skill_degrees_of_freedom": 3,
    "host_scale": 0.2,
}


@pytest.fixture(scope="module")
def league():
    sample = umactually.read_league(SAMPLES / "league.csv")
    return replace(sample, games=(replace(sample.games[0], host="Guest"), *sample.games[1:]))


@pytest.fixture(scope="module")
def prior(league):
    return umactually.fit(league, priors=PRIORS, prior_only=True)


def follows(draws, distribution):
    """Whether the draws' distribution is right, to within their Monte Carlo error."""
    return stats.kstest(draws, distribution.cdf).statistic < 0.03


def test_a_prior_only_fit_recovers_its_priors(prior):
    assert follows(prior.average, stats.norm(2, 0.5))
    assert follows(prior.spread, stats.halfnorm(0, 0.25))
    assert follows((prior.skill[:, 0] - prior.average) / prior.spread, stats.t(3))
    assert follows(prior.effects["host Guest"], stats.norm(0, 0.2))
    assert "log_likelihood" not in prior.to_arviz().children


def test_unseen_players_and_hosts_follow_the_priors_in_force(prior):
    def strength(player, host):
        rng = np.random.default_rng(1)
        return questions.odds(prior, [[player]], host, [0], rng).strength[:, 0]

    newcomer = strength("Newcomer", prior.design.hosts[0])
    assert follows((newcomer - prior.average) / prior.spread, stats.t(3))
    assert follows(strength(prior.players[0], "New host") - prior.skill[:, 0], stats.norm(0, 0.2))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"priors": {"spread": 1}}, r"no prior 'spread'.*spread_scale \(1\)"),
        ({"priors": 0.25}, "must be a dict"),
        ({"priors": {"spread_scale": 0}}, "spread_scale must be a number from"),
        ({"priors": {"cut_location": np.nan}}, "from -100 to 100"),
        ({"priors": {"skill_degrees_of_freedom": "4"}}, "from 1 to inf"),
        ({"draws": 0}, "`draws` must be a whole number from 10"),
        ({"draws": 500.5}, "`draws` must be a whole number"),
        ({"seed": -1}, "`seed` must be a whole number from 0"),
        ({"seed": None}, "`seed` must be a whole number"),
    ],
)
def test_a_bad_setting_is_told_what_is_allowed(league, options, message):
    with pytest.raises(InputError, match=message):
        umactually.fit(league, **options)


def test_a_failed_fit_can_be_inspected_and_gives_no_result(league):
    short = umactually.fit(league, draws=20, check=False)
    assert not short.diagnostics.passed
    assert short.to_arviz().posterior["skill"].shape == (4, 20, len(short.players))
    other = umactually.fit(league, draws=20, seed=np.int64(2), check=False)
    assert not np.array_equal(short.skill, other.skill)
    two, game = short.players[:2], league.games[0]
    for result, *arguments in [
        (umactually.power_rankings, league),
        (umactually.head_to_head, two),
        (umactually.matchup, two),
        (umactually.replay, game),
        (rankings.mean_ranks, two),
        (rankings.chance_better, two),
        (forecast.simulated_scores, game, np.random.default_rng(1)),
    ]:
        with pytest.raises(FitError, match="more `draws`"):
            result(short, *arguments)


@pytest.mark.filterwarnings("ignore:Estimated shape parameter")
def test_arviz_reads_the_fit(league):
    posterior = umactually.fit(league, draws=500)
    tree = posterior.to_arviz()
    summary = arviz.summary(tree, round_to="none")
    means = [summary.loc[f"skill[{player}]", "mean"] for player in posterior.players]
    assert means == pytest.approx(posterior.skill.mean(axis=0), abs=1e-4)
    assert "level[Guest]" in summary.index
    # A chain has one step size, so these would differ if chains were mixed up.
    assert not np.ptp(tree.sample_stats["step_size"].values, axis=1).any()
    scored = arviz.loo(tree, pointwise=True).elpd_i
    assert list(scored["game"].values) == [game.code for game in league.games if game.winners]
    arviz.plot_trace(tree, var_names=["spread"], backend="matplotlib")
    pyplot.close()
    with pytest.raises(InputError, match="thinned"):
        model.thinned(posterior, 100).to_arviz()


@pytest.mark.parametrize("name", ["family-league.csv", "six-friends.csv"])
def test_a_small_league_passes_at_the_first_attempt(name):
    league = umactually.read_league(INPUTS / "episodes" / name)
    assert umactually.fit(league, check=False).diagnostics.passed


@pytest.mark.parametrize(("players", "gap"), [(2, 0), (4, 2)])
def test_equal_and_unequal_friends_pass_at_the_first_attempt(players, gap):
    league = small_leagues.league(players, 100, gap, "like the show", seed=1)
    posterior = umactually.fit(league, check=False)
    assert posterior.diagnostics.passed
    assert np.ptp(posterior.skill.mean(axis=0)) == pytest.approx(gap, abs=0.3)


def test_rescaling_leaves_the_posterior_as_it_was(league):
    plan = model.design(league, "current")
    plain = replace(plan, data=plan.data | {"rescaled": 0, "information": []})
    first, second = (model.fit_design(p, stan.Effort()) for p in (plan, plain))
    assert first.skill.mean(axis=0) == pytest.approx(second.skill.mean(axis=0), abs=0.03)
    assert first.spread.mean() == pytest.approx(second.spread.mean(), abs=0.03)


def test_the_tidy_table_has_each_side_of_each_question(write):
    typed = """season,episode,questions,player,won,team,score
1,1,2,Al,1,Red,
1,1,2,Bo,1,Red,
1,1,2,Cy,1 2,,
1,2,,Al,,,3
1,2,,Cy,,,4
"""
    frame = umactually.read_league(write(typed)).to_frame()
    assert frame["question", "seat", "player", "won"].rows() == [
        (1, 1, "Al+Bo", True),
        (1, 2, "Cy", True),
        (2, 1, "Al+Bo", False),
        (2, 2, "Cy", True),
    ]
    same = frame["season", "episode", "shiny", "team_game", "sides"].unique()
    assert same.rows() == [(1, "s01e01", None, True, 2)]
    assert frame.schema["shiny"] == pl.Boolean
