"""What the tricks are worth: worked out exactly, and by a plain loop that shares no code."""

from fractions import Fraction
from math import sqrt
from statistics import mean, stdev

import numpy as np
import pytest

from quizstats.pubquiz import evaluate

SYSTEMS = ["rank", "total", "imputed", "percentage", "z-score"]


def merit(system, own, field):
    """A score's worth in a round out of ten. Higher is better."""
    if system == "rank":
        return Fraction(-1 - sum(other > own for other in field))
    if system == "z-score":
        return (own - mean(field)) / stdev(field) if len(set(field)) > 1 else 0
    return Fraction(own)


def first_players_share(system, sheet, needed):
    """A sheet is a list of rounds, each a dict of the scores of those who played."""
    finals = {}
    for player in range(8):
        own = [merit(system, r[player], list(r.values())) for r in sheet if player in r]
        if len(own) >= needed:
            finals[player] = round(sum(own) / (1 if system == "total" else len(own)), 9)
    winners = [player for player, final in finals.items() if final == max(finals.values())]
    return (0 in winners) / len(winners)


def without_first_player(sheet, rounds):
    return [
        {player: score for player, score in scores.items() if player or number not in rounds}
        for number, scores in enumerate(sheet)
    ]


def gains_by_loop(system, sheet, form):
    def after_leaving(needed):
        # They set the first round, so after n rounds they have played n - 1.
        ahead = (n for n in range(needed + 1, 8) if first_players_share(system, sheet[:n], 1))
        gone = range(next(ahead, 8), 8)
        return first_players_share(system, without_first_player(sheet, gone), needed)

    impossible = [dict.fromkeys(sheet[0], 0), *sheet[1:]]
    weakest = sorted(range(1, 8), key=lambda number: form[number])[:2]
    shares = {
        "impossible_round": first_players_share(system, impossible, 4),
        "skipping": first_players_share(system, without_first_player(sheet, weakest), 4),
        "leaving": after_leaving(1),
        "leaving_after_half": after_leaving(4),
    }
    fair = first_players_share(system, sheet, 4)
    return {trick: share - fair for trick, share in shares.items()}


@pytest.mark.parametrize("system", SYSTEMS)
def test_exploits_agree_with_a_plain_loop(system):
    games = evaluate.simulate(150, alike=True)
    nights = []
    for points, form in zip(games.points, games.form, strict=True):
        sheet = [{p: int(points[p, r]) for p in range(8) if p != r} for r in range(8)]
        nights.append(gains_by_loop(system, sheet, form[0]))
    table = evaluate.exploits(games).filter(system=system)
    for trick in nights[0]:
        gains = [night[trick] for night in nights]
        assert any(gains)
        assert table.filter(trick=trick)["gain", "error"].row(0) == pytest.approx(
            (mean(gains), stdev(gains) / sqrt(len(gains)))
        )


def test_exploits_among_players_who_always_tie():
    points = np.tile(np.where(np.eye(8), np.nan, 5), (20, 1, 1))
    games = evaluate.Quizzes(np.zeros((20, 8)), np.zeros((20, 8, 8)), points, np.full((20, 8), 10))
    # Playing fair, each has an eighth of first place.
    alone, same, out = 1 - 1 / 8, 0, -1 / 8
    # Under ranks the accomplice only ties with the setter, who also came first in every round.
    with_setter = 1 / 2 - 1 / 8
    expected = {
        "impossible_round": [same, alone, alone, alone, same],
        "accomplice": [with_setter, alone, alone, alone, alone],
        "skipping": [same, out, same, same, same],
        "leaving": [same] * 5,
        "leaving_after_half": [same] * 5,
    }
    assert {
        (trick, system): gain for trick, system, gain, _ in evaluate.exploits(games).rows()
    } == {
        (trick, system): gain
        for trick, gains in expected.items()
        for system, gain in zip(SYSTEMS, gains, strict=True)
    }


def test_the_simulation_is_seeded():
    first, again, other = (evaluate.simulate(5, alike=False, seed=s).points for s in (1, 1, 2))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other, equal_nan=True)
