"""A quiz's standings, as frames."""

import numpy as np
import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.names import distinct
from quizstats.core.options import option
from quizstats.core.wording import counted, listed
from quizstats.pubquiz.data import Array, Quiz
from quizstats.pubquiz.rank import systems
from quizstats.pubquiz.rank.systems import SYSTEMS, System, SystemName


def standings(
    quiz: Quiz, system: SystemName = "rank", min_rounds: int | None = None
) -> pl.DataFrame:
    """Columns `rank, player, mean_rank, rounds`, the system's own score, and each round's rank.

    Anyone with fewer than `min_rounds` rounds (by default, half) is listed with no `rank`.
    """
    if system not in SYSTEMS:
        raise InputError(f"There is no system {system!r}. The systems are {listed(SYSTEMS)}.")
    chosen = SYSTEMS[system]
    if chosen.adds_points and quiz.lower_wins.all():
        raise InputError(
            "The lowest score wins every round, so there are no points to add. "
            f"Pass {option('system', 'rank')} or {option('system', 'z-score')}."
        )
    places, score = _placed(quiz, chosen, min_rounds)
    table = pl.DataFrame(
        {
            "rank": places,
            "player": quiz.players,
            "mean_rank": _series(systems.mean_rank(quiz.order, quiz.maximum)),
            "rounds": (~np.isnan(quiz.scores)).sum(axis=1),
            chosen.column: score,
        }
    )
    by_round = _by_round(table.columns, quiz, systems.ranks(quiz.order)).cast(pl.Int64)
    descending = [False, not chosen.lowest_wins, False]
    return table.hstack(by_round).sort(
        "rank", chosen.column, "player", descending=descending, nulls_last=True
    )


def compare_systems(quiz: Quiz, min_rounds: int | None = None) -> pl.DataFrame:
    """The standings by mean rank, beside each other system's place and score."""
    table = standings(quiz, min_rounds=min_rounds).select("rank", "player", "mean_rank", "rounds")
    others = {"player": pl.Series(quiz.players)}
    for system in list(SYSTEMS.values())[1:]:
        others[f"{system.column}_rank"], others[system.column] = _placed(quiz, system, min_rounds)
    return table.join(pl.DataFrame(others), on="player", maintain_order="left")


def path_to_victory(quiz: Quiz, min_rounds: int | None = None, top: int = 10) -> pl.DataFrame:
    """The leaders' mean rank after each round, from the first that they played.

    Only players with a place are leaders: a visitor who won one round would top them all.
    """
    leaders = standings(quiz, min_rounds=min_rounds).drop_nulls("rank")["player"].head(top)
    ranks = systems.ranks(quiz.order)[[quiz.players.index(player) for player in leaders]]
    played = np.cumsum(~np.isnan(ranks), axis=1)
    rows, columns = np.nonzero(played)
    return pl.DataFrame(
        {
            "player": leaders.gather(rows),
            "round_number": columns + 1,
            "round": pl.Series(quiz.rounds).gather(columns),
            "running_mean_rank": np.nancumsum(ranks, axis=1)[rows, columns] / played[rows, columns],
        }
    )


def verdict(table: pl.DataFrame) -> str:
    """Who won some standings, in a sentence."""
    winners = table.filter(rank=1)["player"]
    if winners.is_empty():
        return "Nobody played enough rounds for a place."
    return f"{listed(winners)} {'wins' if len(winners) == 1 else 'share first place'}."


def unplaced(quiz: Quiz, min_rounds: int | None = None) -> str:
    """Who played too few rounds for a place, in a sentence. Empty if nobody did."""
    missing = standings(quiz, min_rounds=min_rounds).filter(pl.col("rank").is_null())["player"]
    if missing.is_empty():
        return ""
    who = f"{listed(missing, most=3)} {'has' if len(missing) == 1 else 'have'}"
    return f"A place needs {counted(_needed(quiz, min_rounds), 'round')}, so {who} none."


def _needed(quiz: Quiz, min_rounds: int | None) -> int:
    if min_rounds is not None and min_rounds < 1:
        raise InputError(f"{option('min_rounds')} must be at least 1.")
    return min_rounds or systems.half_of(len(quiz.rounds))


def _placed(quiz: Quiz, system: System, min_rounds: int | None) -> tuple[pl.Series, pl.Series]:
    used = ~(quiz.lower_wins & system.adds_points)
    score = np.full(len(quiz.players), np.nan)
    if used.any():
        score = system.score(quiz.order[:, used], quiz.maximum[used])
    played = (~np.isnan(quiz.scores)).sum(axis=1)
    qualifies = played >= _needed(quiz, min_rounds)
    places = system.places_by(np.where(qualifies, score, np.nan))
    return _series(places).cast(pl.Int64), _series(score)


def _by_round(taken: list[str], quiz: Quiz, values: Array) -> pl.DataFrame:
    # Polars would read a name such as * or ^a$ as a pattern.
    plain = [
        f"{name} " if name == "*" or name[0] + name[-1] == "^$" else name for name in quiz.rounds
    ]
    names = distinct([*taken, *plain])[len(taken) :]
    return pl.DataFrame(dict(zip(names, map(_series, values.T), strict=True)))


def _series(values: Array) -> pl.Series:
    return pl.Series(values, nan_to_null=True)
