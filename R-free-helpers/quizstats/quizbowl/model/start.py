"""Rough estimates from the counts, which suit the sampler to the data and change no result."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[np.floating[Any]]

# Beyond this, more centring helps nothing, and few buzzes can overstate a variance badly.
_MOST_VARIANCE = 1 / 3
# The first draws travel from the starting point, and must not set the sampler's scales.
_WINDOWS = {"adapt_init_phase": 45, "adapt_metric_window": 35}


def prepared(counts: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Stan's data with its centring, and the sampler's starting point and scales.

    From its usual start, the sampler never finds its scales in a large tournament.
    """
    players, questions = counts["player_wins"], counts["question_wins"]
    stretches = counts["stretch_wins"]
    pace, players_due, questions_due = _if_all_were_equal(counts)
    skill_variance = _excess_variance(players, players_due)
    skill_centring = 1 - 1 / (1 + players * skill_variance)
    ease_centring = 1 - 1 / (1 + questions.mean() * _excess_variance(questions, questions_due))
    level = np.average(pace, weights=stretches + 1)
    variances = [
        [0.5 / len(players), 0.5 / len(questions)],
        1 - skill_centring,
        np.full(len(questions) - 1, 1 - ease_centring),
        [skill_variance / len(players) + 1 / (players.sum() + 1)],
        1 / (stretches[:-1] + 1),
    ]
    skill = level + np.log((players + 1) / (players_due + 1))
    inits = {
        "skill_spread": 1,
        "ease_spread": 0.5,
        "skill_raw": (skill_centring * skill).tolist(),
        "ease_raw": [0] * len(questions),
        "level": level,
        "earlier": (pace[:-1] - pace[-1]).tolist(),
    }
    data = counts | {"skill_centring": skill_centring, "ease_centring": ease_centring}
    return data, _WINDOWS | {"inits": inits, "inv_metric": np.concatenate(variances)}


def _if_all_were_equal(counts: dict[str, Any]) -> tuple[Array, Array, Array]:
    """Each stretch's pace, and the wins that would be due to each player and each question."""
    rooms, wins = np.arange(counts["rooms"]), counts["stretch_wins"]
    seat_room, stop_room = (
        np.repeat(rooms, np.diff(counts[f"{k}_start"])) for k in ("seat", "stop")
    )
    seated = np.bincount(seat_room, counts["seat_weight"], len(rooms))
    stretch, question = np.divmod(counts["stop_column"] - 1, counts["questions"])
    waiting = counts["stop_weight"] * seated[stop_room]
    exposure = np.bincount(stretch, waiting, len(wins))[::-1].cumsum()[::-1]
    rate = (wins + 0.5) / (exposure + np.append(np.zeros(len(wins) - 1), wins[-1]) + 1)
    due = counts["stop_weight"] * rate.cumsum()[stretch]
    by_seat = counts["seat_weight"] * np.bincount(stop_room, due, len(rooms))[seat_room]
    return (
        np.log(rate),
        np.bincount(counts["seat_column"] - 1, by_seat, counts["players"]),
        np.bincount(question, due * seated[stop_room], counts["questions"]),
    )


def _excess_variance(wins: Array, due: Array) -> float:
    """The variance of the effects, from how much more than Poisson counts the wins scatter."""
    due = due * wins.sum() / (due.sum() or 1)
    excess = ((wins - due) ** 2 - due).sum() / ((due**2).sum() + 1)
    return float(np.clip(excess, 0, _MOST_VARIANCE))
