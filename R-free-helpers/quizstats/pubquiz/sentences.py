"""Sentences about quizzes whose truth depends on the results."""

import polars as pl

from quizstats.core.wording import by_evidence, listed
from quizstats.pubquiz.quiz import Quiz
from quizstats.pubquiz.scoring import SYSTEMS

_RANK, _TOTAL = SYSTEMS["rank"].title, SYSTEMS["total"].title


def finding(accuracy: pl.DataFrame, exploits: pl.DataFrame) -> str:
    gain = dict(exploits.filter(trick="An impossible round")["system", "gain"].iter_rows())
    wins = dict(accuracy.filter(rounds="Rounds differ")["system", "best_wins"].iter_rows())
    return (
        f"In simulated quizzes, setting an impossible round {_changes(gain[_TOTAL])} the setter's "
        f"chance of winning by {100 * abs(gain[_TOTAL]):.0f} percentage points if scores are added "
        f"up. Ranking each round turns that into a {'gain' if gain[_RANK] > 0 else 'loss'} of "
        f"{100 * abs(gain[_RANK]):.0f}. "
        f"When rounds differ, the best player wins {wins[_RANK]:.0%} of quizzes by mean rank, "
        f"and {wins[_TOTAL]:.0%} by total."
    )


def example(quiz: Quiz) -> str:
    return (
        f"This quiz is made up: {len(quiz.players)} simulated friends each set a round. "
        f"{quiz.players[-1]} is the schemer, whose round, {quiz.rounds[-1]}, is out of "
        f"{quiz.maximum[-1]:.0f} and all but impossible. We chose a night on which that matters."
    )


def winners(systems: pl.DataFrame) -> str:
    """From `compare_systems`."""
    by_winner: dict[str, list[str]] = {}
    for name, system in SYSTEMS.items():
        first = systems.filter(pl.col("rank" if name == "rank" else f"{system.column}_rank") == 1)
        by_winner.setdefault(listed(first["player"], most=3) or "nobody", []).append(
            system.title.lower()
        )
    if len(by_winner) == 1:
        return f"All five systems give first place to {next(iter(by_winner))}."
    places = "; ".join(f"to {who} by {listed(titles)}" for who, titles in by_winner.items())
    return f"First place goes {places}."


def bayes(trial: pl.DataFrame) -> str:
    by_verdict: dict[str, list[str]] = {}
    for rounds, difference, error in trial["rounds", "difference", "error"].iter_rows():
        verdict = by_evidence(difference, error, "beats", "cannot be told from", "loses to")
        by_verdict.setdefault(verdict, []).append(rounds.lower().replace("alike", "are alike"))
    verdicts = [
        f"The model {verdict} mean rank when {' or when '.join(cases)}."
        for verdict, cases in by_verdict.items()
    ]
    return " ".join([*verdicts, "What it adds is an honest statement of doubt."])


def recommendation(accuracy: pl.DataFrame, exploits: pl.DataFrame) -> str:
    rigging = exploits.filter(
        pl.col("trick").is_in(["An impossible round", "A round for an accomplice"])
    )
    worst = rigging.group_by("system").agg(pl.col("gain").max()).sort("gain", "system")
    gain = dict(worst.iter_rows())
    cost = accuracy["lead_on_rank"].to_numpy().max()
    return (
        f"{worst['system'][0]} is the hardest system to rig by writing a round: the best trick is "
        f"worth {100 * worst['gain'][0]:.0f} percentage points, against {100 * gain[_TOTAL]:.0f} "
        "under totals. Among honest players, no rival finds the best one more often than mean "
        f"rank by more than {100 * cost:.1f} points."
    )


def _changes(gain: float) -> str:
    return "raises" if gain > 0 else "lowers"
