"""How a question is won: the rule as a probability, and as the one simulator."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from quizstats.umactually.model import Array, Posterior, host_effect


@dataclass(frozen=True)
class Odds:
    """Everything that decides a game's questions, for each draw."""

    strength: Array  # draws by sides, against a strength of 0 for "nobody"
    shared: Array  # draws by questions: the chance of several winners
    further: Array  # draws

    @cached_property
    def alone(self) -> Array:
        """Who wins a question that is not shared: draws by sides, and then "nobody"."""
        return softmax(np.column_stack([self.strength, np.zeros(len(self.strength))]))


def softmax(strength: Sequence[float] | Array) -> Array:
    """Strengths along the last axis, as probabilities."""
    weight = np.exp(strength - np.max(strength, axis=-1, keepdims=True))
    return np.asarray(weight / weight.sum(axis=-1, keepdims=True))


def odds(
    posterior: Posterior,
    sides: Sequence[Sequence[str]],
    host: str,
    shininess: Sequence[float] | Array,
    rng: np.random.Generator,
) -> Odds:
    """The odds of a line-up. Players and hosts that the fit never saw come from its priors."""
    draws, priors = len(posterior.average), posterior.design.priors

    def skill(player: str) -> Array:
        if player in posterior.players:
            return posterior.skill[:, posterior.players.index(player)]
        distance = (
            rng.standard_t(priors.skill_degrees_of_freedom, draws)
            if priors.heavy_tails
            else rng.standard_normal(draws)
        )
        return posterior.average + posterior.spread * distance

    level = posterior.effects.get(host_effect(host), np.zeros(draws))
    if posterior.design.model == "current" and host not in posterior.design.hosts:
        level = rng.normal(0, priors.host_scale, draws)
    shiny = np.asarray(shininess)
    shared = posterior.shared[:, None] * (1 - shiny) + posterior.shiny_shared[:, None] * shiny
    if posterior.two_teams_shared is not None and len(sides) == 2:
        shared = np.broadcast_to(posterior.two_teams_shared[:, None], shared.shape)
    strength = np.column_stack([np.sum([skill(p) for p in side], axis=0) for side in sides])
    return Odds(strength.astype(float) + level[:, None], shared, posterior.further)


def simulate(game: Odds, rng: np.random.Generator) -> NDArray[np.bool_]:
    """Who wins each question: draws by questions by sides."""
    draws, questions = game.shared.shape
    sides = game.strength.shape[1]
    # Each side's time to buzz is exponential, so the order of times is a series of
    # softmax draws without replacement.
    time = rng.standard_exponential((sides, draws, questions)) * np.exp(-game.strength.T)[..., None]
    give_up = rng.standard_exponential((draws, questions))
    chance = rng.random((draws, questions))
    count = np.sum([chance < _at_least(game, size) for size in range(2, sides + 1)], axis=0)
    count += (count > 0) | (time.min(axis=0) < give_up)
    # Each side's questions stay together in memory, which makes adding them up far quicker.
    return np.moveaxis(np.array([(time < own).sum(axis=0) < count for own in time]), 0, -1)


def probability(game: Odds, question: int, winners: frozenset[int]) -> Array:
    """For each draw, the chance that exactly these sides win a question, counted from 0."""
    if len(winners) < 2:
        return (1 - game.shared[:, question]) * game.alone[:, min(winners, default=-1)]
    size = _at_least(game, len(winners))[:, question]
    if len(winners) < game.strength.shape[1]:
        size = size * (1 - game.further)
    return size * drawn_first(game.strength, winners)


def drawn_first(strength: Array, winners: frozenset[int]) -> Array:
    """The chance that softmax draws without replacement give these sides first, in any order."""
    weight = softmax(strength)
    reach: dict[frozenset[int], Array] = {frozenset(): np.ones(len(weight))}
    for size in range(1, len(winners) + 1):
        for drawn in map(frozenset, combinations(winners, size)):
            rest = np.delete(weight, list(drawn), axis=1).sum(axis=1)
            paths = [reach[drawn - {s}] * weight[:, s] / (weight[:, s] + rest) for s in drawn]
            reach[drawn] = np.sum(paths, axis=0)
    return reach[winners]


def _at_least(game: Odds, winners: int) -> Array:
    """The chance of two, three or more winners, while there are sides left to join."""
    return game.shared * game.further[:, None] ** (winners - 2)
