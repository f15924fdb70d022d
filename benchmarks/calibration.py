"""Simulation-based calibration (Talts and others, 2018) of the three games' models. Takes minutes.

Draw parameters from the prior, simulate data and fit it. The truth's rank among the posterior
draws is then uniform, unless the simulator and the program disagree.
"""

import sys
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from scipy.stats import kstest

from benchmarks import races
from quizstats.core import stan
from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.pubquiz import model as quiz_model
from quizstats.quizbowl import model as race_model
from quizstats.umactually import model
from quizstats.umactually.data import Game, League
from quizstats.umactually.model.forecast import game_odds
from quizstats.umactually.model.questions import simulate

RUNS = 500
EFFORT = stan.Effort(warmup=300, draws=250, acceptance=0.95)
# Players on each side: trios, a duel, four and five players, two and three teams, uneven teams.
FORMATS = [(1, 1, 1)] * 4 + [(1, 1), (1, 1, 1, 1), (1,) * 5, (2, 2), (2, 2, 2), (1, 2, 3)]
PLAYERS = tuple("ABCDEFGH")

type Ranks = dict[str, float]


def skill_ranks(rng: np.random.Generator) -> Ranks:
    """One league with every format, two hosts, shiny questions and an unlabelled game."""
    blank = _blank_league(rng)
    plan = model.design(blank, "current", prior_only=True)
    prior = {
        "alpha": rng.normal(size=1),
        "sigma": abs(rng.normal(size=1)),
        "eta": rng.normal(size=len(plan.players)),
        "effect": rng.normal(0, plan.priors.host_scale, 1),
        "kappa": np.sort(rng.normal(0, 1.5, 2)),
        "shiny_logit": rng.normal(0, 1.5, 1),
    }
    unchecked = stan.Diagnostics(1, 0, 0)
    truth = model.posterior(plan, {name: value[None] for name, value in prior.items()}, unchecked)
    games = []
    for game in blank.games:
        won = simulate(game_odds(truth, game, rng), rng)[0]
        games.append(
            replace(game, winners=tuple(frozenset(np.flatnonzero(q).tolist()) for q in won))
        )
    played = model.design(replace(blank, games=tuple(games)), "current")
    draws = stan.sample(stan.compiled(stan.program("skill")), played.data, EFFORT).draws

    def quantities(posterior: model.Posterior) -> dict[str, np.ndarray]:
        return {
            "average skill": posterior.average,
            "spread of skill": posterior.spread,
            "a player's skill": posterior.skill[:, 0],
            "a gap in skill": posterior.skill[:, 1] - posterior.skill[:, 2],
            "a host's level": posterior.effects[plan.effects[0]],
            "sharing": posterior.shared,
            "shiny sharing": posterior.shiny_shared,
            "a further winner": posterior.further,
        }

    fitted = quantities(model.posterior(played, draws, unchecked))
    return {name: (fitted[name] < true).mean() for name, true in quantities(truth).items()}


def quiz_ranks(rng: np.random.Generator, players: int = 7, rounds: int = 6) -> Ranks:
    """One quiz, in which neighbouring places are tied at random and rounds are missed."""
    spread = abs(rng.normal())
    skill = rng.normal(0, spread, players)
    skill -= skill.mean()
    places = (skill[:, None] + rng.gumbel(size=(players, rounds))).argsort(axis=0).argsort(axis=0)
    steps = np.cumsum(rng.random((players, rounds)) < 0.6, axis=0).astype(float)
    points = np.take_along_axis(steps, places, axis=0)
    points[rng.random(points.shape) < 0.15] = np.nan
    draws = stan.sample(
        stan.compiled(stan.program("ranks")), quiz_model.stan_input(points), EFFORT
    ).draws
    skills = quiz_model.skills(draws)
    return {
        "spread of skill": (draws["sigma"] < spread).mean(),
        "a player's skill": (skills[:, 0] < skill[0]).mean(),
        "a gap in skill": (skills[:, 1] - skills[:, 2] < skill[1] - skill[2]).mean(),
    }


def race_ranks(rng: np.random.Generator) -> Ranks:
    """Two sites that never meet, with negs and dead tossups, read from a table as a user's is."""
    skill_spread, ease_spread = rng.lognormal([0, -0.5], 0.5)
    pace = rng.normal(-2, 1.5) - np.append(rng.normal(0.5, 0.75, 10).cumsum()[::-1], 0)
    teams = dict(zip("ABCDEFGH", rng.normal(0, skill_spread, (8, 2)), strict=True))
    ease = rng.normal(0, ease_spread, (3, 10))
    ease -= ease.mean()
    fixtures = races.round_robin("ABCD", 3) + races.round_robin("EFGH", 3)
    tournament = races.as_read(races.play(teams, fixtures, ease, rng, pace), tossups=10)
    try:
        found = race_model.races(tournament)
    except InputError:  # Nobody won a race. Choosing by the data alone leaves the ranks uniform.
        return race_ranks(rng)
    data, start = race_model.prepared(race_model.stan_input(found))
    draws = stan.sample(
        stan.compiled(stan.program("race")), data, EFFORT, stan.TUNING | start
    ).draws
    race = race_model.posterior(found, data, draws).thinned(250)
    first, last = teams["A"][0], teams["H"][1]
    pairs = {
        "spread of skill": (draws["skill_spread"], skill_spread),
        "spread of ease": (draws["ease_spread"], ease_spread),
        "pace at halfway": (race.pace[:, 5], pace[5]),
        "pace in the pause": (race.pace[:, -1], pace[-1]),
        "a gap in skill across sites": (race.skill[:, 0] - race.skill[:, -1], first - last),
        "a player's solo BPA": (race.solo(race.skill[:, :1]), races.true_solo(first, ease, pace)),
    }
    return {name: (fitted < true).mean() for name, (fitted, true) in pairs.items()}


def calibrate(one_run: Callable[[np.random.Generator], Ranks], runs: int) -> pl.DataFrame:
    """For each quantity: its intervals' coverage, and a test that its ranks are uniform."""
    ranks = pl.DataFrame([one_run(np.random.default_rng([1, run])) for run in range(runs)])
    rows = [
        (
            c.name,
            c.is_between(0.17, 0.83).mean(),
            c.is_between(0.025, 0.975).mean(),
            kstest(c, "uniform").pvalue,
        )
        for c in ranks
    ]
    return pl.DataFrame(rows, ["quantity", "inside_66", "inside_95", "p_value"], orient="row")


def _blank_league(rng: np.random.Generator) -> League:
    games = []
    for number, sizes in enumerate(FORMATS):
        seated = iter(rng.permutation(PLAYERS).tolist())
        sides = tuple(tuple(next(seated) for _ in range(size)) for size in sizes)
        shiny = tuple(question % 4 == 0 for question in range(12)) if number else None
        host = "Guest" if number % 3 == 2 else "Regular"
        games.append(Game(1, number, host, sides, (0,) * len(sides), (frozenset(),) * 12, shiny))
    return League(tuple(games), PLAYERS, Edition.of_simulation("calibration", ""))


if __name__ == "__main__":
    models = {"skill": skill_ranks, "ranks": quiz_ranks, "race": race_ranks}
    for name in sys.argv[1:] or models:
        print(calibrate(models[name], RUNS).write_csv(float_precision=3))
