"""Which shiny-question and seat effects help on held-out seasons? Needs the real episodes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl

from quizstats.umactually import evaluate, model, read_league
from quizstats.umactually.data import Game
from quizstats.umactually.model.forecast import game_odds
from quizstats.umactually.model.stan_input import Effects

CURRENT = "The current model"


def _by_kind(game: Game) -> list[Game]:
    """A game's ordinary and shiny questions as two games, so that an effect can tell them apart."""
    kinds = list(zip(game.shiny or (), game.winners, strict=True))
    parts = {kind: tuple(won for shiny, won in kinds if shiny == kind) for kind in (False, True)}
    return [
        replace(game, winners=won, shiny=(kind,) * len(won)) for kind, won in parts.items() if won
    ]


def _none(game: Game, side: int) -> list[str]:
    return []


VARIANTS: dict[str, tuple[Callable[[Game], list[Game]], Effects]] = {
    CURRENT: (lambda game: [game], _none),
    "Without shiny questions' own rate of sharing": (
        lambda game: [replace(game, shiny=None)],
        _none,
    ),
    "With a level for shiny questions": (
        _by_kind,
        lambda game, _: ["shiny"] * all(game.shiny or ()),
    ),
    "With seat effects": (lambda game: [game], lambda _, side: [f"seat {side}"] * (side in (1, 2))),
}


def trial() -> pl.DataFrame:
    """Each variant's log score per question, and its difference from the current model's."""
    rows = []
    for past, games in evaluate.held_out(read_league()):
        for name, (recast, effects) in VARIANTS.items():
            seen = replace(past, games=tuple(part for game in past.games for part in recast(game)))
            posterior = model.fit_design(model.design(seen, "current", effects), model.QUICK)
            for game in games:
                total = sum(_log_score(posterior, part, effects) for part in recast(game))
                rows.append((game.code, name, len(game.winners), total))
    scores = pl.DataFrame(rows, ["episode", "method", "count", "total"], orient="row")
    return evaluate.summarise(scores, CURRENT)


def _log_score(posterior: model.Posterior, game: Game, effects: Effects) -> float:
    odds = game_odds(posterior, game, np.random.default_rng([1, game.season, game.episode]))
    for side in range(len(game.sides)):
        for effect in effects(game, side):
            odds.strength[:, side] += posterior.effects[effect]
    return evaluate.log_score(odds, game)


if __name__ == "__main__":
    print(trial().write_csv(float_precision=4))
