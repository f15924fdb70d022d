"""The figures in Andrew Lawrence's PubQuizScoreR, beside ours."""

import numpy as np
import polars as pl

from quizstats.core.project import published_figures
from quizstats.core.reproduction import Check, compare
from quizstats.pubquiz.data import Array
from quizstats.pubquiz.rank import systems


def checks() -> pl.DataFrame:
    """The article's worked examples, by our functions."""
    figures = published_figures("pubquiz")
    tie, easy, rigged = figures["tie"], figures["easy_round"], figures["accomplice"]
    tie_ranks = systems.ranks(_one_round(tie["scores"]))[:, 0]
    easy_ranks = systems.ranks(_one_round(easy["scores"]))[:, 0]
    leavers_quiz = np.array(figures["tricks"][-1]["scores"], float)
    leaver = np.nanmean(systems.ranks(leavers_quiz)[0])
    z_score = systems.z_scores(_one_round([rigged["score"], *rigged["others"]]))[0, 0]
    left_out = (rigged["score"] - np.mean(rigged["others"])) / np.std(rigged["others"], ddof=1)
    return compare(
        [
            *(
                Check(f"A tie for second: player {n + 1}'s rank", rank, tie_ranks[n])
                for n, rank in enumerate(tie["ranks"])
            ),
            Check("An easy round: players ranked first", easy["first"], sum(easy_ranks == 1)),
            Check("An easy round: rank of the one slip", easy["last_rank"], easy_ranks[-1]),
            Check("Leaving after one win: mean rank", figures["leaver_rank"], leaver),
            Check("The accomplice's z-score", rigged["z"], z_score, 0.005, rigged["corrected"]),
            Check("The same, left out of the mean and spread", rigged["z"], left_out),
        ]
    )


def _one_round(scores: list[float]) -> Array:
    return np.array(scores, float)[:, None]
