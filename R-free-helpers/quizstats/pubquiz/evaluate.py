"""Simulated quizzes among players of known skill, scored by the functions that users call."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quizstats.pubquiz.data import Array
from quizstats.pubquiz.rank.systems import SYSTEMS, System, half_of

QUIZZES = 10_000
PLAYERS = 8
SEED = 1
RIGGED_ROUND = {"questions": 50, "accomplice": 48, "others": 3}  # expected scores
_SKILL_SPREAD = 0.6
_FORM_SPREAD = 0.4
_SKIPPED = 2


@dataclass(frozen=True)
class Quizzes:
    """Player k sets, and misses, round k. The first player is the one who may cheat."""

    skill: Array  # quizzes by players
    form: Array  # quizzes by players by rounds: skill on that round's topic, less skill
    points: Array  # quizzes by players by rounds
    maximum: Array  # quizzes by rounds

    def wins(
        self, system: System, player: np.ndarray | int, min_rounds: int | None = None
    ) -> Array:
        """A player's share of first place in each quiz."""
        first = system.places(self.points, self.maximum, min_rounds or half_of(PLAYERS)) == 1
        return np.asarray(first[np.arange(len(first)), player] / first.sum(axis=1))

    def with_first_round(self, scores: Array | float, maximum: float) -> "Quizzes":
        points, maxima = self.points.copy(), self.maximum.copy()
        points[:, :, 0], maxima[:, 0] = scores, maximum
        points[:, 0, 0] = np.nan
        return replace(self, points=points, maximum=maxima)

    def with_missed(self, rounds: np.ndarray) -> "Quizzes":
        """The first player misses some more rounds."""
        points = self.points.copy()
        points[:, 0] = np.where(rounds, np.nan, points[:, 0])
        return replace(self, points=points)


def simulate(quizzes: int = QUIZZES, *, alike: bool, seed: int = SEED) -> Quizzes:
    """Rounds that are `alike` have ten middling questions; others vary in length and difficulty."""
    rng = np.random.default_rng(seed)
    skill = rng.normal(0, _SKILL_SPREAD, (quizzes, PLAYERS))
    form = rng.normal(0, _FORM_SPREAD, (quizzes, PLAYERS, PLAYERS))
    rounds = (quizzes, 1, PLAYERS)
    length = np.full(rounds, 10) if alike else rng.choice([5, 10, 20, 50], rounds)
    difficulty = 0 if alike else rng.normal(0, 1, rounds)
    chance = 1 / (1 + np.exp(-(skill[..., None] + form - difficulty)))
    points = rng.binomial(length, chance).astype(float)
    points[:, range(PLAYERS), range(PLAYERS)] = np.nan
    return Quizzes(skill, form, points, length[:, 0].astype(float))


def exploits(honest: Quizzes, seed: int = SEED) -> pl.DataFrame:
    """Columns `trick, system, gain, error`: what cheating adds to a chance of winning."""
    rows = []
    for name, system in SYSTEMS.items():
        fair = [honest.wins(system, player) for player in (0, 1)]
        for trick, player, min_rounds, tricked in _tricks(honest, system, seed):
            gain = tricked.wins(system, player, min_rounds) - fair[player]
            rows.append((trick, name, *estimate(gain)))
    return pl.DataFrame(rows, ["trick", "system", "gain", "error"], orient="row")


def estimate(values: Array) -> tuple[float, float]:
    """A mean and its Monte Carlo standard error."""
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))


def _tricks(
    honest: Quizzes, system: System, seed: int
) -> Iterator[tuple[str, int, int | None, Quizzes]]:
    """Each trick's name, who gains by it, the rounds needed for a place, and the quizzes."""
    rng = np.random.default_rng([seed, 1])
    yield "impossible_round", 0, None, honest.with_first_round(0, 10)
    questions = RIGGED_ROUND["questions"]
    expected = np.where(np.arange(PLAYERS) == 1, RIGGED_ROUND["accomplice"], RIGGED_ROUND["others"])
    tailored = rng.binomial(questions, expected / questions, honest.skill.shape).astype(float)
    yield "accomplice", 1, None, honest.with_first_round(tailored, questions)
    form = np.where(np.arange(PLAYERS) == 0, np.inf, honest.form[:, 0])
    weakest = form.argsort(axis=1).argsort(axis=1) < _SKIPPED
    yield "skipping", 0, None, honest.with_missed(weakest)
    leads = np.column_stack([_leads(honest, system, played + 1) for played in range(PLAYERS)])
    for name, needed in (("leaving", 1), ("leaving_after_half", half_of(PLAYERS))):
        may_leave = leads & (np.arange(PLAYERS) >= needed)
        gone = np.cumsum(may_leave, axis=1) - may_leave > 0
        yield name, 0, needed, honest.with_missed(gone)


def _leads(games: Quizzes, system: System, played: int) -> np.ndarray:
    """Whether the first player is in first place after so many rounds."""
    return system.places(games.points[..., :played], games.maximum[:, :played], 1)[:, 0] == 1
