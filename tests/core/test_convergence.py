import numpy as np
import pytest
from arviz_stats.base import array_stats

from quizstats.core.convergence import rhat_and_ess

FAULTS = {
    "none": lambda chains: chains,
    "ties": lambda chains: chains.round(),
    "single precision": lambda chains: chains.round(3).astype(np.float32),
    "heavy tails": lambda chains: np.sinh(chains),
    "one chain apart": lambda chains: chains + np.array([[0], [0], [0], [2]]),
    "one chain wider": lambda chains: chains * np.array([[1], [1], [1], [5]]),
    "one chain stuck": lambda chains: chains * np.array([[1], [1], [1], [0]]),
    "drift": lambda chains: chains + np.linspace(0, 3, chains.shape[1]),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("draws", [6, 7, 10, 11, 51, 1000])
def test_the_numbers_are_those_of_arviz(fault, draws):
    rng = np.random.default_rng(draws)
    for memory in np.linspace(-0.9, 0.99, 8):
        chains = rng.normal(size=(4, draws))
        for draw in range(1, draws):
            chains[:, draw] += memory * chains[:, draw - 1]
        chains = FAULTS[fault](chains)
        exact = chains.astype(float)
        expected = float(array_stats.rhat(exact)), float(array_stats.ess(exact))
        assert rhat_and_ess(chains) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    "chain", [[1.0] * 10, [1.0, 2, 3], [*range(9), np.nan], [*range(9), np.inf]]
)
def test_draws_that_tell_nothing_give_no_numbers(chain):
    assert np.isnan(rhat_and_ess(np.array([chain] * 4))).all()
