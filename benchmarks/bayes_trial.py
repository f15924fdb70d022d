"""Does the Bayesian model pick the best player more often than mean rank? Takes ten minutes.

Writes the table that the pub-quiz chapter shows, and a fingerprint of what went into its fits.
"""

import json
import re

import numpy as np
import polars as pl

from quizstats.core import cache, stan
from quizstats.core.project import root
from quizstats.pubquiz import evaluate, model
from quizstats.pubquiz.rank.systems import SYSTEMS

QUIZZES = 1000
TABLE = root() / "data" / "simulated" / "bayes-against-rank.csv"
FINGERPRINT = TABLE.with_suffix(".json")

type Nights = dict[str, evaluate.Quizzes]


def simulated(quizzes: int = QUIZZES) -> Nights:
    return {
        "Rounds alike": evaluate.simulate(quizzes, alike=True),
        "Rounds differ": evaluate.simulate(quizzes, alike=False),
    }


def trial(nights: Nights) -> pl.DataFrame:
    program = stan.program("ranks")
    sampler = stan.compiled(program)
    rows = []
    for rounds, games in nights.items():
        best = games.skill.argmax(axis=1)
        fits = (stan.sound_sample(sampler, model.stan_input(p), model.EFFORT) for p in games.points)
        picked = np.equal([model.skills(fit.draws).mean(axis=0).argmax() for fit in fits], best)
        by_rank = games.wins(SYSTEMS["rank"], best)
        gain = evaluate.estimate(picked - by_rank)
        rows.append((rounds, len(best), by_rank.mean(), picked.mean(), *gain))
    columns = ["rounds", "quizzes", "rank", "bayes", "difference", "error"]
    table = pl.DataFrame(rows, columns, orient="row")
    return table.with_columns(program_sha256=pl.lit(cache.path_digest(program)))


def fingerprint(nights: Nights, program: str) -> dict[str, str]:
    """Digests of what decides the model's picks. The program's comments and layout do not."""
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", program, flags=re.DOTALL)
    effort = model.EFFORT
    parts = {
        "program": re.findall(r"\w+|\S", code),
        "stan_input": [model.stan_input(p) for games in nights.values() for p in games.points],
        "best_players": [games.skill.argmax(axis=1).tolist() for games in nights.values()],
        "effort": [effort.warmup, effort.draws, effort.acceptance, effort.seed],
    }
    return {name: cache.digest(json.dumps(part, sort_keys=True)) for name, part in parts.items()}


if __name__ == "__main__":
    nights = simulated()
    inputs = fingerprint(nights, stan.program("ranks").read_text("utf-8"))
    trial(nights).write_csv(TABLE, float_precision=6)
    FINGERPRINT.write_text(json.dumps(inputs, indent=2) + "\n")
