"""The change of variables that `stan/skill.stan` samples a small league in.

When a few players meet often, the games fix their mean and their differences. Distances in units
of the spread then lie along a narrow curve, on which the sampler diverges.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quizstats.core.stan import Draws
from quizstats.umactually.model.stan_input import Group

FEW_PLAYERS = 12


def stan_data(groups: Sequence[Group], players: Sequence[str]) -> dict[str, Any]:
    """Roughly how precisely the games measure each player, if there are games and few players.

    A poor guess can only slow the sampler: the posterior does not depend on it.
    """
    precision: dict[str, float] = defaultdict(float)
    for group in groups:
        for player in group.game.players:
            precision[player] += len(group.questions) / (len(group.game.sides) + 1)
    rescaled = 0 < sum(map(bool, precision.values())) <= FEW_PLAYERS
    return {
        "rescaled": int(rescaled),
        "information": [precision[player] for player in players] if rescaled else [],
    }


def average_and_distance(
    draws: Draws, data: Mapping[str, Any]
) -> tuple[NDArray[np.floating[Any]], NDArray[np.floating[Any]]]:
    """The average skill and each player's distance from it in spreads, as the program has them."""
    alpha, sigma, eta = draws["alpha"], draws["sigma"], draws["eta"]
    if not data["rescaled"]:
        return alpha, eta
    information = np.array(data["information"])
    share = information / information.sum()
    centre = (eta * share).sum(axis=1, keepdims=True)
    stretch = np.sqrt(1 + sigma**2 * information)
    pull = share @ share / data["average_scale"] ** 2
    squeeze = 1 + sigma**2 * pull
    common = sigma * pull * (alpha - data["average_location"]) / squeeze + centre / np.sqrt(squeeze)
    return alpha - sigma * common, common + (eta - centre) / stretch
