"""A posterior for ArviZ, with the log likelihood of each game."""

from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from quizstats.core import stan
from quizstats.core.arviz_export import data_tree
from quizstats.core.errors import InputError
from quizstats.umactually.model import Array, Posterior, host_effect
from quizstats.umactually.model.questions import Odds, drawn_first, odds, probability
from quizstats.umactually.model.stan_input import Group

if TYPE_CHECKING:
    from xarray import DataTree


def to_arviz(posterior: Posterior) -> "DataTree":
    if not posterior.statistics:
        raise InputError("A thinned posterior has lost its chains. Export the whole one.")
    plan = posterior.design
    variables = {
        "skill": posterior.skill,
        "average": posterior.average,
        "spread": posterior.spread,
        "shared": posterior.shared,
        "further": posterior.further,
    }
    coords = {"player": plan.players, "game": [group.game.code for group in plan.groups]}
    if hosts := [host for host in plan.hosts if host_effect(host) in posterior.effects]:
        variables["level"] = np.column_stack([posterior.effects[host_effect(h)] for h in hosts])
        coords["host"] = hosts
    if plan.data["shiny_rule"]:
        variables["shiny_shared"] = posterior.shiny_shared
    if posterior.two_teams_shared is not None:
        variables["two_teams_shared"] = posterior.two_teams_shared
    # Leaving a game out means nothing to draws that never saw it.
    pointwise = {} if plan.data["prior_only"] else {"winners": log_likelihood(posterior)}
    dims = {"skill": ["player"], "level": ["host"], "winners": ["game"]}
    return data_tree(stan.CHAINS, variables, posterior.statistics, pointwise, coords, dims)


def log_likelihood(posterior: Posterior) -> Array:
    """Draws by games: the log probability of who won each question that the model uses."""
    return np.column_stack([_game(posterior, group) for group in posterior.design.groups])


def _game(posterior: Posterior, group: Group) -> Array:
    shininess = [shiny for shiny, _ in group.questions]
    unused = np.random.default_rng(1)  # Only players and hosts new to the fit are drawn.
    game = odds(posterior, group.game.sides, group.game.host, shininess, unused)
    chance = _article_probability if posterior.design.model == "published" else probability
    total = np.zeros(len(posterior.average))
    for question, (_, winners) in enumerate(group.questions):
        total += np.log(chance(game, question, winners))
    return total


def _article_probability(game: Odds, question: int, winners: frozenset[int]) -> Array:
    """The article has no sharing among four, and also counts each pair that did not win."""
    sides = game.strength.shape[1]
    if sides == 4:
        return game.alone[:, min(winners, default=-1)]
    chance = probability(game, question, winners)
    if len(winners) == 2:
        for pair in map(frozenset, combinations(range(sides), 2)):
            if pair != winners:
                chance = chance * (1 - drawn_first(game.strength, pair))
    return chance
