"""Simulated quizzes among players of known skill, scored by the functions that users call."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.pubquiz.data import Array
from quizstats.pubquiz.rank.systems import SYSTEMS, System, half_of

QUIZZES = 10_000
PLAYERS = 8
SEED = 1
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
    points = rng.binomial(length, _chance(skill[..., None] + form - difficulty)).astype(float)
    points[:, range(PLAYERS), range(PLAYERS)] = np.nan
    return Quizzes(skill, form, points, length[:, 0].astype(float))


def accuracy(quizzes: int = QUIZZES, seed: int = SEED) -> pl.DataFrame:
    """How often the most skilled player wins, and by how much that differs from mean rank."""
    rows = []
    for rounds, alike in (("Rounds alike", True), ("Rounds differ", False)):
        games = simulate(quizzes, alike=alike, seed=seed)
        wins = [games.wins(system, games.skill.argmax(axis=1)) for system in SYSTEMS.values()]
        for system, won in zip(SYSTEMS.values(), wins, strict=True):
            rows.append((rounds, system.title, *estimate(won), *estimate(won - wins[0])))
    columns = ["rounds", "system", "best_wins", "error", "lead_on_rank", "lead_error"]
    return pl.DataFrame(rows, columns, orient="row")


def exploits(quizzes: int = QUIZZES, seed: int = SEED) -> pl.DataFrame:
    """What each trick adds to its beneficiary's chance of winning, when rounds are alike."""
    honest = simulate(quizzes, alike=True, seed=seed)
    rows = []
    for system in SYSTEMS.values():
        fair = [honest.wins(system, player) for player in (0, 1)]
        for name, player, min_rounds, tricked in _tricks(honest, system, seed):
            gain = tricked.wins(system, player, min_rounds) - fair[player]
            rows.append((name, system.title, *estimate(gain)))
    table = pl.DataFrame(rows, ["trick", "system", "gain", "error"], orient="row")
    return table.sort(
        pl.col("trick").cast(pl.Enum(table["trick"].unique(maintain_order=True))),
        maintain_order=True,
    )


def cost_of_ties(quizzes: int = QUIZZES, seed: int = SEED) -> tuple[float, float]:
    """What ties add to the setter's chance under mean rank, against breaking them at random."""
    honest = simulate(quizzes, alike=True, seed=seed)
    rng = np.random.default_rng([seed, 2])
    short = rng.binomial(2, _chance(honest.skill + honest.form[..., 0])).astype(float)
    tied, broken = (
        honest.with_first_round(scores, 3).wins(SYSTEMS["rank"], 0)
        for scores in (short, short + rng.random(short.shape))
    )
    return estimate(tied - broken)


def estimate(values: Array) -> tuple[float, float]:
    """A mean and its Monte Carlo standard error."""
    return float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values)))


def edition(quizzes: int = QUIZZES, seed: int = SEED) -> Edition:
    """The edition of results from these settings."""
    points = simulate(quizzes, alike=False, seed=seed).points
    return Edition.of_simulation(
        f"{quizzes:,} simulated quizzes, seed {seed}", digest(points.tobytes())
    )


def _tricks(
    honest: Quizzes, system: System, seed: int
) -> Iterator[tuple[str, int, int | None, Quizzes]]:
    """Each trick's name, who gains by it, the rounds needed for a place, and the quizzes."""
    rng = np.random.default_rng([seed, 1])
    yield "An impossible round", 0, None, honest.with_first_round(0, 10)
    tailored = rng.binomial(50, np.where(np.arange(PLAYERS) == 1, 0.96, 0.06), honest.skill.shape)
    yield "A round for an accomplice", 1, None, honest.with_first_round(tailored.astype(float), 50)
    form = np.where(np.arange(PLAYERS) == 0, np.inf, honest.form[:, 0])
    weakest = form.argsort(axis=1).argsort(axis=1) < _SKIPPED
    yield "Skipping two weak rounds", 0, None, honest.with_missed(weakest)
    leads = _leads(honest, system.places)
    for name, needed in (
        ("Leaving while ahead", 1),
        ("Leaving, with half required", half_of(PLAYERS)),
    ):
        may_leave = leads & (np.arange(PLAYERS) >= needed)
        gone = np.cumsum(may_leave, axis=1) - may_leave > 0
        yield name, 0, needed, honest.with_missed(gone)


def _leads(games: Quizzes, places: Callable[[Array, Array, int], Array]) -> np.ndarray:
    """Whether the first player is in first place after each round."""
    return np.column_stack(
        [
            places(games.points[..., :played], games.maximum[:, :played], 1)[:, 0] == 1
            for played in range(1, PLAYERS + 1)
        ]
    )


def _chance(log_odds: Array) -> Array:
    return 1 / (1 + np.exp(-log_odds))
