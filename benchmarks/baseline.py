"""The fit beside its baseline, in one run: the article's equations, run as the article ran them."""

import time
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.transcription import PROGRAM, transcription_data
from quizstats.core import stan
from quizstats.core.convergence import rhat_and_ess
from quizstats.umactually import model, published

ARTICLE_EFFORT = stan.Effort(warmup=2000, draws=2000)
ARTICLE_TUNING = {"sig_figs": 6}
SEEDS = (1, 2, 3, 4, 5)


def report() -> str:
    """Medians over seeds, from data to draws in numpy, compiled beforehand and never cached."""
    league = published.league()
    plain, tuned = stan.compiled(PROGRAM, optimise=False), stan.compiled(stan.program("skill"))
    fits = {
        "Baseline": (plain, transcription_data(league), ARTICLE_EFFORT, ARTICLE_TUNING),
        "quizstats": (tuned, model.design(league, "published").data, model.EFFORT, stan.TUNING),
    }
    # In turns, so that a slow spell of the machine falls on both.
    medians = np.median([[_timed(*fit, seed) for fit in fits.values()] for seed in SEEDS], axis=0)
    rows = [
        f"| {name} | {seconds:.2f} s | {ess:,.0f} | {rate:,.0f} | {rate / medians[0, 2]:.1f} |"
        for name, (seconds, ess, rate) in zip(fits, medians, strict=True)
    ]
    head = (
        "| Fit | Time | Smallest ESS of a skill | ESS per second | Ratio |\n|---|--:|--:|--:|--:|"
    )
    return "\n".join([head, *rows])


def _timed(
    program: Any, data: Any, effort: stan.Effort, tuning: Any, seed: int
) -> tuple[float, float, float]:
    start = time.perf_counter()
    draws = stan.sample(program, data, replace(effort, seed=seed), tuning).draws
    seconds = time.perf_counter() - start
    skill = draws["alpha"] + draws["sigma"] * draws["eta"]
    ess = min(rhat_and_ess(chains)[1] for chains in stan.by_chain(skill))
    return seconds, ess, ess / seconds


if __name__ == "__main__":
    print(report())
