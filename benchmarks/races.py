"""Simulated quizbowl of known skills, played out buzz by buzz without the package's model code.

Run, it prints how well plain and solo BPA recover the true order across two unequal sites.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.stats import spearmanr

from quizstats import quizbowl

# Ten tenths of a question, and the pause after it. About those of 2018 ACF Regionals.
PACE = np.array([-9.8, -7.9, -7.0, -6.3, -5.9, -5.1, -4.5, -3.9, -3.1, -2.5, -1.7])
COLUMNS = "round room packet tossup team player buzz_value buzz_location_pct".split()  # noqa: SIM905

type Teams = Mapping[str, Sequence[float]]  # each player's skill; they are named `TEAM SEAT`
type Fixture = tuple[int, str, str]  # the round, from 0, and the teams


def play(
    teams: Teams,
    fixtures: Sequence[Fixture],
    ease: np.ndarray,
    rng: np.random.Generator,
    pace: np.ndarray = PACE,
) -> pl.DataFrame:
    """A flat table of buzzes. `ease` is packets, read in turn, by tossups. Negs are random."""
    met = np.append(0, np.exp(pace).cumsum())
    rows = []
    for room, (round_, *sides) in enumerate(fixtures):
        packet = round_ % len(ease)
        seats = [(team, f"{team} {seat}") for team in sides for seat in range(len(teams[team]))]
        skill = np.concatenate([teams[team] for team in sides])
        needed = rng.exponential(size=(ease.shape[1], len(seats)))
        needed /= np.exp(ease[packet][:, None] + skill)
        times = np.interp(needed, met, np.arange(len(met)) / 10, right=np.inf)
        negs = np.where(rng.random(len(times)) < 0.3, rng.uniform(0.3, 1, len(times)), np.inf)
        where = round_ + 1, room, packet + 1
        for tossup, (time, neg) in enumerate(zip(times, negs, strict=True), 1):
            if neg < time.min():
                rows.append((*where, tossup, *seats[rng.integers(len(skill) // 2)], -5, neg))
                rows.append((*where, tossup, *seats[-1 - rng.integers(len(skill) // 2)], 10, 1))
            elif time.min() < np.inf:
                rows.append((*where, tossup, *seats[time.argmin()], 10, min(time.min(), 1)))
        # A wrong guess at the end from everyone, since a table knows only those who buzzed.
        rows += [(*where, 1, *seat, 0, 1) for seat in seats]
    return pl.DataFrame(rows, COLUMNS, orient="row", infer_schema_length=None)


def round_robin(teams: Sequence[str], rounds: int) -> list[Fixture]:
    """An even number of teams, all playing in every round."""
    first, *rest = teams
    fixtures = []
    for round_ in range(rounds):
        turn = round_ % len(rest)
        circle = [first, *rest[turn:], *rest[:turn]]
        fixtures += [(round_, circle[n], circle[-1 - n]) for n in range(len(teams) // 2)]
    return fixtures


def true_solo(skill: float, ease: np.ndarray, pace: np.ndarray = PACE) -> float:
    """The area under the chance of having buzzed, by the midpoint rule."""
    read = (np.arange(1000) + 0.5) / 1000
    met = np.interp(read, np.arange(len(pace) + 1) / 10, np.append(0, np.exp(pace).cumsum()))
    return float(100 * (1 - np.exp(-np.exp(skill + ease.reshape(-1, 1)) * met)).mean())


def as_read(table: pl.DataFrame, tossups: int | None = None) -> quizbowl.Tournament:
    """The table, through the reader that a user's would go through."""
    with TemporaryDirectory() as folder:
        table.write_csv(path := Path(folder, "buzzes.csv"))
        return quizbowl.read_tournament(path, tossups=tossups)


def recovery(seed: int) -> dict[str, float]:
    """Each method's rank correlation with the truth, and how often solo intervals cover it."""
    rng = np.random.default_rng(seed)
    levels = dict.fromkeys("ABCDEF", 0.5) | dict.fromkeys("UVWXYZ", 2.5)
    teams = {team: rng.normal(level, 0.8, 4) for team, level in levels.items()}
    fixtures = round_robin("ABCDEF", 15) + round_robin("UVWXYZ", 15)
    ease = rng.normal(0, 0.6, (15, 20))
    tournament = as_read(play(teams, fixtures, ease, rng))
    truth = pl.Series([true_solo(skill, ease) for team in teams.values() for skill in team])
    plain, solo = (quizbowl.bpa(tournament, method=m).sort("player") for m in ("exact", "solo"))
    return {
        "plain": spearmanr(plain["bpa"], truth).statistic,
        "solo": spearmanr(solo["bpa"], truth).statistic,
        "covered": truth.is_between(solo["lower_95"], solo["upper_95"]).mean(),
    }


if __name__ == "__main__":
    print(pl.DataFrame(map(recovery, range(20))).describe().write_csv(float_precision=3))
