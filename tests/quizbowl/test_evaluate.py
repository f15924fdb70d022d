"""BPA against points, on tournaments whose answers are known."""

import numpy as np
import polars as pl
import pytest

from benchmarks import generate
from quizstats.quizbowl import evaluate, read_tournament

HEADER = "round,room,tossup,team,player,buzz_value,buzz_location_pct\n"


@pytest.fixture
def singles(write):
    """Six games between players 0 and 1, 2 and 3... Arrays are by player, then odd or even game."""

    def read(gets, position):
        rows = [
            f"{game + 1},{p // 2},{2 * n + p % 2 + 1},T{p},P{p},10,{position[p, game % 2]}\n"
            for game in range(6)
            for p in range(len(gets))
            for n in range(gets[p, game % 2])
        ]
        return read_tournament(write(HEADER + "".join(rows)), tossups=20)

    return read


def wins(tournament, winners):
    is_winner = pl.col("team").is_in(winners)
    sides = tournament.sides
    return sides.filter(is_winner).join(sides.filter(~is_winner), on="game", suffix="_loser")


def test_the_correlations_between_halves(singles):
    # Four patterns that are uncorrelated, so that each correlation is a cosine.
    a, b, c, d = np.tile(
        [[1, -1] * 4, [1, 1, -1, -1] * 2, [1] * 4 + [-1] * 4, [1, -1, -1, 1] * 2], 25
    )
    gets = 5 + np.column_stack([a, a + b])
    area = 1 + 0.1 * np.column_stack([a + c, a + b + 2 * c + d])
    tournament = singles(gets, 1 - area / gets)
    table = evaluate.tests(tournament, wins(tournament, ["T0"]))
    points, bpa, across = 1 / np.sqrt(2), 3 / np.sqrt(14), (1 / 2 + 1 / np.sqrt(7)) / 2
    assert table["test", "count", "bpa", "points", "difference"].rows()[:3] == [
        pytest.approx(("reliability", 200, bpa, points, bpa - points)),
        pytest.approx(("predicts_points", 200, across, points, across - points)),
        pytest.approx(("predicts_bpa", 200, bpa, across, bpa - across)),
    ]


def test_the_error_of_a_difference_is_that_of_a_correlation(singles):
    # Points agree perfectly and BPA is noise, whose correlation has an error of 1 / sqrt(players).
    rng = np.random.default_rng(1)
    gets = np.repeat(rng.integers(2, 9, (400, 1)), 2, axis=1)
    tournament = singles(gets, 1 - rng.random((400, 2)) / gets)
    reliability = evaluate.tests(tournament, wins(tournament, ["T0"])).row(0, named=True)
    assert reliability["points"] == pytest.approx(1)
    assert reliability["error"] == pytest.approx(1 / 20, rel=0.1)


def test_winners_are_picked_from_their_other_games(singles):
    # In each pair the first wins. Five kinds of pair, by (gets, position) in odd and even games:
    pairs = [
        ([(6, 0.2), (6, 0.2)], [(3, 0.5), (3, 0.5)]),  # both measures are right
        ([(3, 0.1), (3, 0.1)], [(6, 0.9), (6, 0.9)]),  # only BPA is right
        ([(4, 0.2), (4, 0.2)], [(4, 0.5), (4, 0.5)]),  # BPA is right, and points are level
        ([(2, 0.5), (2, 0.5)], [(7, 0.5), (7, 0.5)]),  # both are wrong
        ([(9, 0.5), (2, 0.5)], [(5, 0.5), (5, 0.5)]),  # both are wrong when a 9 is left out
    ]
    gets, position = np.moveaxis(np.reshape(pairs * 4, (40, 2, 2)), 2, 0)
    tournament = singles(gets.astype(int), position)
    table = evaluate.tests(tournament, wins(tournament, [f"T{p}" for p in range(0, 40, 2)]))
    # BPA's lead is 1 in 24 games, 1/2 in 24 and 0 in 72.
    error = np.sqrt((24 * 0.7**2 + 24 * 0.2**2 + 72 * 0.3**2) / 119 / 120)
    assert table.row(3) == pytest.approx(("picks_winner", 120, 0.7, 0.4, 0.3, error))


@pytest.mark.parametrize("lasting", [0, 0.3, 0.8])
def test_hidden_skill_is_the_share_of_earliness_that_lasts(singles, lasting):
    rng = np.random.default_rng(1)
    gets = np.repeat(rng.integers(4, 9, (600, 1)), 2, axis=1)
    skill, luck = rng.normal(size=(600, 1)), rng.normal(size=(600, 2))
    early = np.sqrt(lasting) * skill + np.sqrt(1 - lasting) * luck
    # Those who answer more are earlier too, which points explain.
    area = 0.08 * gets**2 + 0.2 * early
    agreement, error = evaluate.hidden_skill(singles(gets, 1 - area / gets))
    expected_error = (1 - lasting**2) / np.sqrt(600)
    assert agreement == pytest.approx(lasting, abs=2.5 * expected_error)
    assert error == pytest.approx(expected_error, rel=0.15)


def test_no_hidden_skill_is_found_where_there_is_none(write):
    # Simulated players differ in how often they buzz, and not in how early.
    tournament = read_tournament(write(generate.buzzes(660).write_csv()))
    agreement, error = evaluate.hidden_skill(tournament)
    assert abs(agreement) < 2.5 * error
