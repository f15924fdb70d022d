"""`matchup` for any three players, in a form that a web page need only look up and average."""

from dataclasses import dataclass

import numpy as np

from quizstats.core.draws import win_shares
from quizstats.umactually.model import Array, Posterior
from quizstats.umactually.model.forecast import SEED
from quizstats.umactually.model.questions import Odds, odds, probability

_FEW_PLAYERS = 50
_LEVELS = 12
_GAPS = np.linspace(0, 4, 21)  # in log odds; a wider gap changes nobody's chance


@dataclass(frozen=True)
class Lookup:
    """A line-up's chances are those of the table at its players' strengths, averaged over draws."""

    strength: Array  # draws by the posterior's players, under the newest host
    axes: tuple[Array, ...]  # the strongest's strength, the gap to the next, and on to the weakest
    chances: Array  # by those axes, and then the three players from the strongest down


def line_up_lookup(posterior: Posterior, questions: int = 13) -> Lookup:
    """The table and the draws. The work grows with the square of `questions`."""
    posterior.diagnostics.require_passed()
    plan, rng = posterior.design, np.random.default_rng(SEED)
    sides = [[player] for player in plan.players]
    everyone = odds(posterior, sides, plan.newest_host, [plan.shiny_share], rng)
    # A small league is the least certain, and has room for the most draws.
    strength = _representative(everyone.strength, 2000 if len(sides) <= _FEW_PLAYERS else 400)
    axes = np.linspace(strength.min(), strength.max(), _LEVELS), _GAPS, _GAPS
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
    trios = np.cumsum(grid * [1, -1, -1], axis=-1).reshape(-1, 3)
    shared = np.full((len(trios), 1), everyone.shared.mean())
    further = np.full(len(trios), everyone.further.mean())
    chances = _win_chances(Odds(trios, shared, further), questions)
    return Lookup(strength, axes, chances.reshape(grid.shape))


def _representative(draws: Array, count: int) -> Array:
    """Thinned draws, each moved to the quantile of all the player's draws that its rank implies.

    Thinning alone would leave each player's mean out by enough to move a forecast.
    """
    kept = ((np.arange(count) + 0.5) * len(draws) / count).astype(int)
    ranks = draws[kept].argsort(axis=0).argsort(axis=0)
    return np.take_along_axis(np.sort(draws, axis=0)[kept], ranks, axis=0)


def _win_chances(trios: Odds, questions: int) -> Array:
    """Exactly, from the distribution of two players' leads over the third."""
    size = 2 * questions + 1
    outcomes = list(np.ndindex(2, 2, 2))
    steps = np.zeros((len(outcomes), size, size))
    for step, (first, second, third) in zip(steps, outcomes, strict=True):
        step[first - third, second - third] = 1
    each = [probability(trios, 0, frozenset(np.flatnonzero(won).tolist())) for won in outcomes]
    leads = np.fft.ifftshift(np.arange(-questions, questions + 1))
    shares = win_shares(np.stack(np.meshgrid(leads, leads, [0], indexing="ij"), axis=-1))
    # Adding up independent questions is raising one question's Fourier transform to a power.
    question = np.fft.fft2(steps).reshape(len(outcomes), -1)
    won = np.fft.ifft2(shares, axes=(0, 1)).reshape(-1, 3)
    # In parts, to keep the arrays small, and by `einsum`, as `@` waits for a thread on every core.
    parts = np.array_split(np.transpose(each), size)
    games = (np.einsum("to,of->tf", part, question) ** questions for part in parts)
    return np.vstack([np.einsum("tf,fp->tp", game, won).real for game in games]).clip(0, 1)
