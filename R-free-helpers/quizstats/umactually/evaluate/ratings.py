"""Simple rivals to the skill model. Each learns from past games and gives chances of winning."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np
import trueskill
from openskill.models import PlackettLuce
from scipy.special import ndtr

from quizstats.umactually.data import Game
from quizstats.umactually.model import Array

type Forecaster = Callable[[Sequence[str]], Array]

_QUADRATURE_POINTS = 60


def guessing(past: Sequence[Game]) -> Forecaster:
    return lambda players: _normalised([1.0] * len(players))


def win_counts(past: Sequence[Game]) -> Forecaster:
    """Chances in proportion to wins plus one."""
    wins = Counter(
        player
        for game in past
        for player, score in zip(game.players, game.scores, strict=True)
        if score == max(game.scores)
    )
    return lambda players: _normalised([wins[player] + 1 for player in players])


def open_skill(past: Sequence[Game]) -> Forecaster:
    """OpenSkill's Plackett-Luce model, with its defaults."""
    model = PlackettLuce()
    ratings = defaultdict(model.rating)  # type: ignore[var-annotated]
    for game in past:
        rated = model.rate([[ratings[p]] for p in game.players], scores=list(game.scores))
        ratings.update(zip(game.players, (side[0] for side in rated), strict=True))
    return lambda players: _normalised(model.predict_win([[ratings[p]] for p in players]))


def true_skill(past: Sequence[Game]) -> Forecaster:
    """TrueSkill, with its defaults: the chance of the highest performance."""
    model = trueskill.TrueSkill()
    ratings = defaultdict(model.create_rating)  # type: ignore[var-annotated]
    for game in past:
        rated = model.rate([[ratings[p]] for p in game.players], [-s for s in game.scores])
        ratings.update(zip(game.players, (side[0] for side in rated), strict=True))
    nodes, weights = np.polynomial.hermite_e.hermegauss(_QUADRATURE_POINTS)

    def forecast(players: Sequence[str]) -> Array:
        mean = np.array([ratings[player].mu for player in players])
        scale = np.hypot([ratings[player].sigma for player in players], model.beta)
        performance = mean[:, None] + scale[:, None] * nodes
        beaten = ndtr((performance[..., None] - mean) / scale).prod(axis=-1) / ndtr(nodes)
        return _normalised(beaten @ weights)

    return forecast


RIVALS: dict[str, Callable[[Sequence[Game]], Forecaster]] = {
    "guessing": guessing,
    "win_counts": win_counts,
    "open_skill": open_skill,
    "true_skill": true_skill,
}


def _normalised(weights: Sequence[float] | Array) -> Array:
    return np.asarray(np.divide(weights, np.sum(weights)))
