"""The race model of buzzes, and the solo BPA that follows from it. See docs/methods.md."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from quizstats.core import stan
from quizstats.core.draws import intervals
from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.model.counts import STRETCHES, WHO, Races, races, stan_input
from quizstats.quizbowl.model.start import Array, prepared

# Sound fits need a depth of 4 or 5. The cap makes a hopeless one fail sooner.
EFFORT = stan.Effort(warmup=200, draws=1000, depth=6)
# With few buzzes, a step can overshoot the steep side of a rate. Small steps cost little there.
_FEW_WINS, _SMALL = 2000, replace(EFFORT, acceptance=0.95)
# The worst of thousands of R-hats needs more draws. Longer paths would only come full circle.
_MANY_EFFECTS, _LARGE = 1500, replace(EFFORT, draws=1500, depth=4)
_SUMMARY_DRAWS = 2000
_GRID_STEP = 0.1  # of log rate. Interpolating costs under 0.1% of a BPA.


@dataclass(frozen=True)
class Posterior:
    """Draws of the log rates, on the first axis of every array."""

    races: Races
    skill: Array  # draws by players
    ease: Array  # draws by questions
    pace: Array  # draws by stretches, the pause last
    fit: stan.Fit | None = None  # None for the mode

    def thinned(self, draws: int) -> "Posterior":
        """About `draws` evenly spaced draws."""
        kept = slice(None, None, max(1, len(self.skill) // draws))
        return replace(self, skill=self.skill[kept], ease=self.ease[kept], pace=self.pace[kept])

    def together(self, seats: pl.DataFrame, group: str) -> tuple[pl.Series, Array]:
        """Each value of `group`, and the log of its players' rates added up by their `share`."""
        seats = seats.sort(group, "number")
        starts = seats[group].is_first_distinct().arg_true().to_numpy()
        number, share = seats["number"].to_numpy(), seats["share"].to_numpy()
        rates = [np.add.reduceat(np.exp(draw)[number] * share, starts) for draw in self.skill]
        return seats[group].gather(starts), np.log(rates)

    def teams(self) -> tuple[pl.Series, Array]:
        """Each team, and its skill with every player weighted by the tossups that they heard."""
        lengths = self.races.tossups.group_by("room").agg(length=pl.col("weight").sum())
        seats = self.races.seats.join(lengths, on="room").sort("room", "number")
        heard = pl.col("length").filter(pl.col("room").is_first_distinct()).sum().over("team")
        seats = seats.with_columns(share=pl.col("share") * pl.col("length") / heard)
        return self.together(seats, "team")

    def solo(self, skill: Array) -> Array:
        """The BPA that each skill would expect on these questions against empty chairs."""
        return np.array(list(map(_solo, skill, self.ease, self.pace)))


def fit(tournament: Tournament) -> Posterior:
    """The posterior, from the cache if it was fitted before. Raises `FitError` if it is poor."""
    found = races(tournament)
    data, start = prepared(stan_input(found))
    effort = _LARGE if data["players"] + data["questions"] > _MANY_EFFECTS else EFFORT
    if data["player_wins"].sum() < _FEW_WINS:
        effort = _SMALL
    result = stan.fit(stan.program("race"), data, effort, start=start)
    return replace(posterior(found, data, result.draws), fit=result)


def mode(found: Races, hidden: pl.Series | None = None) -> Posterior:
    """The optimiser's one draw, knowing nothing of the `hidden` games but who played in them."""
    data, start = prepared(stan_input(found, hidden))
    return posterior(found, data, stan.optimise(stan.program("race"), data, start["inits"]))


def solo_bpa(tournament: Tournament, by: str) -> pl.DataFrame:
    """Each player's or team's median `bpa`, with `lower_95` and `upper_95`."""
    race = fit(tournament).thinned(_SUMMARY_DRAWS)
    who, skill = race.races.roster[WHO], race.skill
    if by == "team":
        teams, skill = race.teams()
        who = teams.to_frame()
    found = intervals(race.solo(skill), "bpa")
    return who.with_columns(**{name: found[name] for name in ("bpa", "lower_95", "upper_95")})


def posterior(found: Races, data: dict[str, Any], draws: stan.Draws) -> Posterior:
    """Stan's parameters as the quantities that they stand for."""
    level, centring = draws["level"].astype(float), data["skill_centring"]
    skill = draws["skill_spread"] ** (1 - centring) * (draws["skill_raw"] - centring * level)
    ease = draws["ease_spread"] ** (1 - data["ease_centring"]) * draws["ease_raw"]
    shape = np.pad(draws["earlier"], [(0, 0), (0, 1)])
    typical = (shape @ data["stretch_wins"] + ease @ data["question_wins"])[:, None]
    return Posterior(found, skill, ease, level + shape - typical / (data["player_wins"].sum() + 1))


def _solo(skill: Array, ease: Array, pace: Array) -> Array:
    """BPA is the area under the chance of having buzzed, which has a closed form in each stretch.

    It depends on skill plus ease alone, so one curve serves every player and question.
    """

    def grid(low: Any, high: Any) -> Array:
        return np.arange(low, high + 2 * _GRID_STEP, _GRID_STEP)

    skills = grid(skill.min(), skill.max())
    sums = grid(skills[0] + ease.min(), skills[-1] + ease.max())
    hazard = np.exp(sums[:, None] + pace[:STRETCHES])
    waiting = np.exp(hazard - hazard.cumsum(axis=1)) * -np.expm1(-hazard) / hazard
    log_area = np.log((1 - waiting.mean(axis=1)).clip(1e-12))
    areas = np.exp(np.interp(skills[:, None] + np.sort(ease), sums, log_area)).mean(axis=1)
    return np.asarray(100 * np.exp(np.interp(skill, skills, np.log(areas))))
