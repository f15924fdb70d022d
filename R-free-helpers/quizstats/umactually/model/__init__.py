"""Fitting the skill model: the article's (`published`) or this report's (`current`)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from quizstats.core import stan
from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.wording import listed
from quizstats.umactually.data import Game, League
from quizstats.umactually.model import rescaling, stan_input
from quizstats.umactually.model.priors import Priors, with_changes
from quizstats.umactually.model.stan_input import Effects, Group

if TYPE_CHECKING:
    from xarray import DataTree

type Model = Literal["current", "published"]
type Array = NDArray[np.floating[Any]]

EFFORT = stan.Effort(warmup=200, draws=2000)
# With fewer draws, the worst of the players' R-hats often fails, and a retry costs far more.
QUICK = replace(EFFORT, draws=750)
_QUICK_WITH_MANY = stan.Effort(warmup=100, draws=1000, acceptance=0.65)  # Longer steps, so fewer.
_MANY_PLAYERS = 1000
# With few parameters, steps grow long enough to overshoot the steep side of a skewed one.
_SMALL_LEAGUE_ACCEPTANCE = 0.97


@dataclass(frozen=True)
class Design:
    """What a league gives Stan, and what is needed to read Stan's draws."""

    model: Model
    data: dict[str, Any]
    players: tuple[str, ...]
    unranked: tuple[str, ...]  # have played, but only in games without questions
    effects: tuple[str, ...]
    hosts: tuple[str, ...]  # the first has level 0
    newest_host: str
    shiny_share: float
    notes: tuple[str, ...]
    priors: Priors
    groups: tuple[Group, ...] = field(repr=False)  # the games and questions in use


@dataclass(frozen=True)
class Posterior:
    """Draws of the model, on the first axis of every array."""

    design: Design
    skill: Array  # draws by players
    average: Array
    spread: Array
    effects: dict[str, Array]
    shared: Array  # the chance that an ordinary question has several winners
    shiny_shared: Array
    two_teams_shared: Array | None
    further: Array  # the chance that yet another side joins them
    diagnostics: stan.Diagnostics
    statistics: stan.Statistics = field(default_factory=dict, repr=False)  # the sampler's

    @property
    def players(self) -> tuple[str, ...]:
        return self.design.players

    def to_arviz(self) -> "DataTree":
        """The chains, the sampler's statistics and each game's log likelihood, for ArviZ."""
        from quizstats.umactually.model.export import to_arviz

        return to_arviz(self)


def fit(
    league: League,
    model: Model = "current",
    *,
    draws: int = EFFORT.draws,
    seed: int = EFFORT.seed,
    priors: Mapping[str, float] | None = None,
    prior_only: bool = False,
    check: bool = True,
) -> Posterior:
    """The posterior, from the cache if these games were fitted before. See docs/methods.md.

    `draws` is for each of four chains. `priors` overrides defaults, as `{"spread_scale": 0.25}`
    does, and `prior_only` ignores who won. A poor fit is run again with more effort, and then
    raises `FitError`. With `check=False` the first attempt comes back, but if it failed, it can
    only be inspected: rankings and forecasts refuse it.
    """
    effort = replace(EFFORT, draws=draws, seed=seed)
    plan = design(league, model, priors=priors, prior_only=prior_only)
    return fit_design(plan, effort, check=check)


def quick_fit(league: League, model: Model = "current", *, reuse_full: bool = False) -> Posterior:
    """`fit` with fewer draws and the same checks. In a small league, each chain's first draws.

    `reuse_full` takes those from `fit`, which changes no result and is quick if that is cached.
    """
    plan = design(league, model)
    if len(plan.players) > _MANY_PLAYERS:
        return fit_design(plan, _QUICK_WITH_MANY)
    if reuse_full:
        full = _sample(plan, EFFORT)
        if len(full.draws["alpha"]) == stan.CHAINS * EFFORT.draws:  # Otherwise it was a retry.
            early = np.arange(len(full.draws["alpha"])) % EFFORT.draws < QUICK.draws
            # In the sampler's own memory order, since that decides how sums are rounded.
            draws = {name: np.asfortranarray(values[early]) for name, values in full.draws.items()}
            if (diagnostics := stan.diagnose(draws, divergences=0)).passed:
                statistics = {name: values[early] for name, values in full.statistics.items()}
                return replace(posterior(plan, draws, diagnostics), statistics=statistics)
    return fit_design(plan, QUICK)


def fit_design(plan: Design, effort: stan.Effort, *, check: bool = True) -> Posterior:
    result = _sample(plan, effort, check=check)
    return replace(posterior(plan, result.draws, result.diagnostics), statistics=result.statistics)


def _sample(plan: Design, effort: stan.Effort, *, check: bool = True) -> stan.Fit:
    if plan.data["rescaled"] or len(plan.players) <= rescaling.FEW_PLAYERS:
        effort = replace(effort, acceptance=_SMALL_LEAGUE_ACCEPTANCE)
    return stan.fit(stan.program("skill"), plan.data, effort, check=check)


def design(
    league: League,
    model: Model,
    trial: Effects | None = None,
    *,
    priors: Mapping[str, float] | None = None,
    prior_only: bool = False,
) -> Design:
    """Prepare a fit. `trial` adds effects to the model's own, to try them out."""
    if model not in ("current", "published"):
        raise InputError(
            f"There is no model {model!r}. Use {option('model', 'current')} or "
            f"{option('model', 'published')}."
        )
    in_force = with_changes(priors)
    games = [game for game in league.games if game.winners]
    published = model == "published"
    shiny_share = 0.0 if published else _shiny_share(games)
    groups, notes = (
        _article_groups(games) if published else ([_group(g, shiny_share) for g in games], [])
    )
    if not games:
        raise InputError(
            "No game has questions, so there is no skill to measure. List the questions that each "
            "player won under `won`, or rank the scores with `wins`."
        )
    if not groups:
        raise InputError(
            f"No game has questions that the published model can use. {' '.join(notes)} "
            f"Use {option('model', 'current')}."
        )
    hosted = Counter(game.host for game in games)
    hosts = tuple(sorted(hosted, key=lambda host: (-hosted[host], host)))
    # The article ranks everyone whom the file names, even with no game.
    named = league.people if published else sorted({p for g in games for p in g.players})
    unranked = league.scores_only_players
    players = tuple(player for player in named if player not in unranked)

    def level(game: Game, side: int) -> list[str]:
        return [] if published or game.host == hosts[0] else [host_effect(game.host)]

    def all_effects(game: Game, side: int) -> list[str]:
        return [*level(game, side), *(trial(game, side) if trial else ())]

    data, names = stan_input.build(groups, players, all_effects, published=published)
    data |= in_force.stan_data() | {"prior_only": int(bool(prior_only))}
    data |= rescaling.stan_data([] if prior_only else groups, players)
    newest_host = league.games[-1].host
    return Design(
        model,
        data,
        players,
        unranked,
        tuple(names),
        hosts,
        newest_host,
        shiny_share,
        tuple(notes),
        in_force,
        tuple(groups),
    )


def posterior(plan: Design, draws: stan.Draws, diagnostics: stan.Diagnostics) -> Posterior:
    """Stan's parameters as the quantities that they stand for."""
    shared, three_or_more = _inverse_logit(-draws["kappa"]).T
    average, distance = rescaling.average_and_distance(draws, plan.data)
    return Posterior(
        design=plan,
        skill=average + draws["sigma"] * distance,
        average=average[:, 0],
        spread=draws["sigma"][:, 0],
        effects={name: draws["effect"][:, index] for index, name in enumerate(plan.effects)},
        shared=shared,
        shiny_shared=_inverse_logit(draws["shiny_logit"][:, 0])
        if "shiny_logit" in draws
        else shared,
        two_teams_shared=_inverse_logit(draws["delta"][:, 0]) if "delta" in draws else None,
        further=three_or_more / shared,
        diagnostics=diagnostics,
    )


def thinned(full: Posterior, draws: int) -> Posterior:
    """About `draws` evenly spaced draws, for work that is repeated for every game."""
    kept = slice(None, None, max(1, len(full.average) // draws))
    arrays: dict[str, Any] = {
        name: value[kept] for name, value in vars(full).items() if isinstance(value, np.ndarray)
    }
    effects = {name: values[kept] for name, values in full.effects.items()}
    return replace(full, effects=effects, statistics={}, **arrays)


def host_effect(host: str) -> str:
    return f"host {host}"


def shininess(game: Game, shiny_share: float) -> list[float]:
    """1 for a shiny question and 0 for another; the league's share where the file does not say."""
    if game.shiny is None or not shiny_share:
        return [shiny_share] * len(game.winners)
    return [float(shiny) for shiny in game.shiny]


def _shiny_share(games: Sequence[Game]) -> float:
    labels = [shiny for game in games for shiny in game.shiny or ()]
    return sum(labels) / len(labels) if labels else 0.0


def _group(game: Game, shiny_share: float) -> Group:
    return Group(game, list(zip(shininess(game, shiny_share), game.winners, strict=True)))


def _article_groups(games: Sequence[Game]) -> tuple[list[Group], list[str]]:
    """The games and questions that the article has a case for, and notes on the rest."""
    groups, skipped = [], []
    for game in games:
        shape = [len(side) for side in game.sides]
        winners = list(game.winners)
        if shape == [1, 1, 1, 1]:
            winners = [won for won in winners if len(won) < 2]
            skipped += [
                f"{game.code} question {q}" for q, won in enumerate(game.winners, 1) if len(won) > 1
            ]
        elif shape not in ([1, 1, 1], [2, 2]):
            skipped.append(game.code)
            continue
        groups.append(Group(game, [(0.0, won) for won in winners]))
    note = f"The published model has no case for, and skips, {listed(skipped)}."
    return groups, [note] if skipped else []


def _inverse_logit(logit: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(-logit.astype(float))))
