from dataclasses import replace
from itertools import batched, chain, combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm, t

from benchmarks import calibration, transcription
from quizstats import umactually
from quizstats.core import stan
from quizstats.core.editions import Edition
from quizstats.umactually import model
from quizstats.umactually.data import MAX_SIDES, MAX_TEAM_SIZE, Game, League
from quizstats.umactually.model import export, questions, rescaling
from quizstats.umactually.model.forecast import game_odds
from quizstats.umactually.model.rankings import chance_better
from support import SAMPLES, refusal, rows

HOME = ("--episodes", SAMPLES / "league.csv")


def subsets(sides):
    return [frozenset(s) for s in chain(*(combinations(range(sides), n) for n in range(sides + 1)))]


@pytest.fixture(scope="module")
def every_case():
    """Every format, each with every possible set of winners, some more than once."""
    rng = np.random.default_rng(1)
    games = []
    for number, line_up in enumerate(
        ["A B C", "C D E", "A D B E", "AB CD", "AB CD EF", "A B C D E"]
    ):
        sides = tuple(map(tuple, line_up.split()))
        winners = tuple(won for won in subsets(len(sides)) for _ in range(rng.integers(1, 4)))
        shiny = tuple((rng.random(len(winners)) < 0.3).tolist()) if number else None
        host = "Guest" if number % 3 == 1 else "Regular"
        games.append(Game(1, number, host, sides, (0,) * len(sides), winners, shiny))
    return League(tuple(games), tuple("ABCDEFG"), Edition.of_simulation("every case", ""))


def random_point(rng, players):
    return {
        "alpha": rng.normal(),
        "sigma": rng.uniform(0.1, 1.5),
        "eta": rng.normal(size=players),
        "kappa": np.sort(rng.normal(1, 1.5, 2)),
    }


def log_density(program, point, data):
    return program.log_prob(point, data, jacobian=False, sig_figs=15)["lp__"].item()


def own_variables(plan):
    """The data with which Stan's parameters are the model's own, as they are for the show."""
    return plan.data | {"rescaled": 0, "information": []}


def test_published_is_the_articles_equations_up_to_a_constant(every_case):
    ours = stan.compiled(stan.program("skill"))
    plain = stan.compiled(transcription.PROGRAM, optimise=False)
    plan = model.design(every_case, "published")
    rng = np.random.default_rng(2)
    gaps = []
    for _ in range(8):
        point, delta = random_point(rng, 7), rng.normal(-2, 1)
        gaps.append(
            log_density(
                ours,
                point | {"delta": [delta], "effect": [], "shiny_logit": []},
                own_variables(plan),
            )
            - log_density(
                plain, point | {"delta": delta}, transcription.transcription_data(every_case)
            )
        )
    assert np.ptp(gaps) < 1e-7
    assert "s01e02 question" in plan.notes[0]


def test_current_is_the_set_probability_up_to_a_constant(every_case):
    program, plan = stan.compiled(stan.program("skill")), model.design(every_case, "current")
    plan = replace(plan, data=own_variables(plan))
    rng = np.random.default_rng(3)
    gaps = []
    for _ in range(6):
        point = random_point(rng, 6) | {
            "effect": rng.normal(size=1),
            "shiny_logit": rng.normal(size=1),
        }
        one_draw = model.posterior(plan, {k: np.atleast_2d(v) for k, v in point.items()}, None)
        scale = dict.fromkeys(["kappa", "effect", "shiny_logit"], 1.5)
        total = sum(
            norm.logpdf(value, 0, scale.get(name, 1)).sum() for name, value in point.items()
        )
        for game in every_case.games:
            odds = game_odds(one_draw, game, rng)
            total += sum(
                np.log(questions.probability(odds, *q)[0]) for q in enumerate(game.winners)
            )
        gaps.append(log_density(program, point | {"delta": []}, plan.data) - total)
    assert np.ptp(gaps) < 1e-7


CHANGED = {
    "average_location": 0.4,
    "average_scale": 0.7,
    "spread_scale": 0.3,
    "skill_degrees_of_freedom": 4,
    "host_scale": 0.6,
    "cut_location": 1,
    "cut_scale": 2,
    "shiny_location": -1,
    "shiny_scale": 0.8,
    "team_location": -0.5,
    "team_scale": 1.2,
}


@pytest.mark.parametrize("rescaled", [False, True])
@pytest.mark.parametrize("name", ["current", "published"])
def test_the_program_is_the_priors_and_the_games_log_likelihoods(every_case, name, rescaled):
    program = stan.compiled(stan.program("skill"))
    plan = model.design(every_case, name, priors=CHANGED)
    assert plan.data["rescaled"]
    plan = plan if rescaled else replace(plan, data=own_variables(plan))
    current, rng = int(name == "current"), np.random.default_rng(4)

    def log_jacobian(sigma):
        """Given sigma the map is affine, so unit steps from the origin give its derivatives."""
        free = np.eye(len(plan.players) + 2)[:, 1:]
        draws = {"alpha": free[:, :1], "sigma": sigma, "eta": free[:, 1:]}
        mapped = np.hstack(rescaling.average_and_distance(draws, plan.data))
        return np.linalg.slogdet(mapped[1:] - mapped[0]).logabsdet

    gaps = []
    for _ in range(5):
        sizes = {"effect": current, "shiny_logit": current, "delta": 1 - current}
        point = random_point(rng, len(plan.players)) | {
            k: rng.normal(size=n) for k, n in sizes.items()
        }
        draws = {k: np.atleast_2d(v) for k, v in point.items() if np.size(v)}
        one_draw = model.posterior(plan, draws, None)
        distance = (one_draw.skill - one_draw.average) / one_draw.spread
        densities = [
            norm.logpdf(one_draw.average, 0.4, 0.7),
            norm.logpdf(one_draw.spread, 0, 0.3),
            t.logpdf(distance, 4),
            norm.logpdf(point["effect"], 0, 0.6),
            norm.logpdf(point["kappa"], 1, 2),
            norm.logpdf(point["shiny_logit"], -1, 0.8),
            norm.logpdf(point["delta"], -0.5, 1.2),
            export.log_likelihood(one_draw),
            log_jacobian(point["sigma"]),
        ]
        gaps.append(log_density(program, point, plan.data) - sum(map(np.sum, densities)))
    assert np.ptp(gaps) < 1e-7


def test_the_largest_game_fits():
    """Inclusion and exclusion cancels most where many of many sides share a question."""
    names = [f"Player {n}" for n in range(MAX_SIDES * MAX_TEAM_SIZE)]
    full = batched(names, MAX_TEAM_SIZE)
    teams = tuple(team[: 1 if n < 3 else None] for n, team in enumerate(full))
    winners = (*(frozenset(range(n, n + 6)) for n in range(4)), frozenset([3]), frozenset())
    game = Game(1, 1, "Host", teams, (0,) * MAX_SIDES, winners)
    posterior = umactually.fit(League((game,), tuple(names), Edition.of_simulation("large", "")))
    skill = dict(zip(posterior.players, posterior.skill.mean(axis=0), strict=True))
    assert sum(skill[name] for name in teams[3]) > sum(skill[name] for name in teams[-1])


def odds_of(strengths, shared, further, draws=1):
    return questions.Odds(
        np.tile(strengths, (draws, 1)), np.full((draws, 1), shared), np.full(draws, further)
    )


@given(st.lists(st.floats(-6, 6), min_size=2, max_size=6), st.floats(0, 1), st.floats(0, 1))
def test_set_probabilities_sum_to_one(strengths, shared, further):
    odds = odds_of(strengths, shared, further)
    total = sum(questions.probability(odds, 0, won)[0] for won in subsets(len(strengths)))
    assert total == pytest.approx(1)


def test_a_set_is_the_sum_over_its_orders():
    weight = np.array([1.0, 2, 3, 4])
    by_hand = sum(
        weight[a] / 10 * weight[b] / (10 - weight[a]) * weight[c] / (10 - weight[a] - weight[b])
        for a, b, c in permutations([0, 1, 3])
    )
    assert questions.drawn_first(np.log(weight)[None], frozenset([0, 1, 3]))[0] == pytest.approx(
        by_hand
    )


def test_the_simulator_follows_the_probabilities():
    odds = odds_of([0.9, -0.4, 0.2, 0.0], 0.5, 0.4, draws=100_000)
    won = questions.simulate(odds, np.random.default_rng(1))[:, 0]
    for winners in subsets(4):
        seen = (won == [side in winners for side in range(4)]).all(axis=1).mean()
        assert seen == pytest.approx(questions.probability(odds, 0, winners)[0], abs=0.004)


def test_simulation_based_calibration():
    result = calibration.calibrate(calibration.skill_ranks, runs=40)
    assert result["p_value"].min() > 0.05 / result.height
    assert result["inside_66"].mean() == pytest.approx(0.66, abs=0.08)


def test_reordering_players_and_episodes_changes_nothing():
    league = umactually.read_league(SAMPLES / "league.csv")

    def mirrored(game):
        last = len(game.sides) - 1
        winners = tuple(frozenset(last - side for side in won) for won in game.winners)
        return replace(game, sides=game.sides[::-1], scores=game.scores[::-1], winners=winners)

    reordered = replace(league, games=tuple(map(mirrored, league.games[::-1])))
    first, second = (umactually.fit(games).skill.mean(axis=0) for games in (league, reordered))
    assert first == pytest.approx(second, abs=0.03)


def test_an_easy_host_is_not_mistaken_for_skill():
    def games(season, host, names, unanswered):
        winners = (
            *(frozenset([n % 3]) for n in range(12 - unanswered)),
            *[frozenset()] * unanswered,
        )
        return [Game(season, n, host, tuple(zip(names)), (0, 0, 0), winners) for n in range(12)]

    played = (*games(1, "Hard", "ABC", 6), *games(2, "Easy", "DEF", 0))
    league = League(played, tuple("ABCDEF"), Edition.of_simulation("two hosts", ""))
    current, published = (umactually.fit(league, name) for name in ("current", "published"))
    assert np.ptp(current.skill.mean(axis=0)) < 0.3 < 1 < np.ptp(published.skill.mean(axis=0))
    newest, hard = (umactually.matchup(current, "ABC", host=host) for host in (None, "hard"))
    assert newest["expected_score"].sum() > 12 > 8 > hard["expected_score"].sum()


def test_the_chance_of_being_better_counts_draws():
    posterior = umactually.fit(umactually.read_league(SAMPLES / "league.csv"))
    few = replace(posterior, skill=np.array([[3.0, 1, 2], [1, 2, 3], [3, 2, 1]]))
    better = chance_better(few, posterior.players[:3])
    assert (3 * better).tolist() == [[0, 2, 2], [1, 0, 1], [1, 2, 0]]


def test_a_typo_never_passes_as_a_newcomer(quizstats):
    assert "Did you mean Bruno?" in refusal(quizstats("matchup", "Asha", "Brunno", *HOME))
    sides = rows(quizstats("matchup", "Asha", "Zed", "--new", "Zed", *HOME, "--format", "json"))
    assert sum(side["win_probability"] for side in sides) == pytest.approx(1)
    assert "twice" in refusal(quizstats("matchup", "Asha", "asha+Chen", *HOME))
