"""The fit beside its baseline, in one run: the article's equations, run as the article ran them."""

import time
from statistics import median
from typing import Any

from arviz_stats.base import array_stats

from benchmarks.transcription import PROGRAM, transcription_data
from quizstats.core import stan
from quizstats.umactually import article, model

ARTICLE_EFFORT = stan.Effort(warmup=2000, draws=2000)


def report() -> str:
    """Each is timed from its data to draws in numpy, compiled beforehand and never cached."""
    league = article.league()
    plain, tuned = stan.compiled(PROGRAM, optimise=False), stan.compiled(stan.program("skill"))
    runs = {
        "Baseline": _timed(plain, transcription_data(league), ARTICLE_EFFORT, repeats=1),
        "quizstats": _timed(tuned, model.design(league, "published").data, model.EFFORT, repeats=5),
    }
    base = runs["Baseline"][1] / runs["Baseline"][0]
    rows = [
        f"| {name} | {seconds:.2f} s | {ess:,.0f} | "
        f"{ess / seconds:,.0f} | {ess / seconds / base:.1f} |"
        for name, (seconds, ess) in runs.items()
    ]
    head = (
        "| Fit | Time | Smallest ESS of a skill | ESS per second | Ratio |\n|---|--:|--:|--:|--:|"
    )
    return "\n".join([head, *rows])


def _timed(program: Any, data: Any, effort: stan.Effort, repeats: int) -> tuple[float, float]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        draws, _ = stan.sample(program, data, effort)
        times.append(time.perf_counter() - start)
    skill = draws["alpha"] + draws["sigma"] * draws["eta"]
    return median(times), float(array_stats.ess(stan.by_chain(skill)).min())


if __name__ == "__main__":
    print(report())
