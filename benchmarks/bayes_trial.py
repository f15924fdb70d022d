"""Does the Bayesian model pick the best player more often than mean rank? Takes some minutes.

Writes the table that the pub-quiz chapter shows.
"""

import polars as pl

from quizstats.core import cache, stan
from quizstats.pubquiz import evaluate, model
from quizstats.pubquiz.published import BAYES_TRIAL
from quizstats.pubquiz.rank.systems import SYSTEMS

QUIZZES = 1000


def trial(quizzes: int) -> pl.DataFrame:
    program = stan.program("ranks")
    sampler = stan.compiled(program)
    rows = []
    for rounds, alike in (("Rounds alike", True), ("Rounds differ", False)):
        games = evaluate.simulate(quizzes, alike=alike)
        best = games.skill.argmax(axis=1)
        fits = (stan.sound_sample(sampler, model.stan_input(p), model.EFFORT) for p in games.points)
        picked = [model.skills(fit.draws).mean(axis=0).argmax() for fit in fits] == best
        by_rank = games.wins(SYSTEMS["rank"], best)
        gain = evaluate.estimate(picked - by_rank)
        rows.append((rounds, quizzes, by_rank.mean(), picked.mean(), *gain))
    columns = ["rounds", "quizzes", "rank", "bayes", "difference", "error"]
    table = pl.DataFrame(rows, columns, orient="row")
    return table.with_columns(program_sha256=pl.lit(cache.path_digest(program)))


if __name__ == "__main__":
    trial(QUIZZES).write_csv(BAYES_TRIAL, float_precision=6)
