"""Andrew Lawrence's PubQuizScoreR: an example quiz, his worked examples, and his claims tested."""

from typing import Any

import numpy as np
import polars as pl

from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.core.project import ROOT, published_figures
from quizstats.core.reproduction import Check, compare
from quizstats.core.wording import by_evidence, listed
from quizstats.pubquiz.data import Array, Quiz
from quizstats.pubquiz.rank import systems
from quizstats.pubquiz.rank.systems import SYSTEMS

FIGURES = published_figures("pubquiz")
EXAMPLES = Edition.of_examples(FIGURES)
BAYES_TRIAL = ROOT / "data" / "simulated" / "bayes-against-rank.csv"
EXAMPLE_SEED = 7  # chosen because the trick works in it
_PLAYERS = ("Asha", "Bruno", "Chen", "Dara", "Emil", "Femi")
_ROUNDS = {"Film": 10, "Flags": 20, "Music": 50, "Sport": 10, "Cheese": 15, "Bus routes": 100}
_NO_MAXIMUM = np.array([np.nan])


def example_quiz(seed: int = EXAMPLE_SEED) -> Quiz:
    """Six made-up friends who each set a round. The last one's is all but impossible."""
    rng = np.random.default_rng(seed)
    maximum = np.array(list(_ROUNDS.values()))
    chance = rng.permutation(np.linspace(0.45, 0.75, len(_PLAYERS)))[:, None] * np.ones(
        len(maximum)
    )
    chance[:, -1] *= 0.04
    scores = rng.binomial(maximum, chance).astype(float)
    np.fill_diagonal(scores, np.nan)
    edition = Edition.of_simulation(f"an example quiz, seed {seed}", digest(scores.tobytes()))
    lower_wins = np.zeros(len(maximum), dtype=bool)
    return Quiz(_PLAYERS, tuple(_ROUNDS), scores, maximum.astype(float), lower_wins, edition)


def worked_examples() -> pl.DataFrame:
    """Each trick in the smallest quiz that shows it: the trickster's place under each system."""
    rows = []
    for example in FIGURES["tricks"]:
        points, maximum = np.array(example["scores"], float), np.array(example["maximum"], float)
        places = [int(system.places(points, maximum, 1)[0]) for system in SYSTEMS.values()]
        rows.append((example["name"], *places))
    return pl.DataFrame(rows, ["example", *SYSTEMS], orient="row")


def worked_scores() -> list[str]:
    """The stories and scores behind `worked_examples`, in words."""

    def written(scores: list[float]) -> str:
        return f"({', '.join('–' if np.isnan(score) else f'{score:g}' for score in scores)})"

    lines = []
    for example in FIGURES["tricks"]:
        watched, *others = map(written, example["scores"])
        lines.append(
            f"{example['story']}. Out of {written(example['maximum'])}, you score {watched}, "
            f"and the others {listed(others)}."
        )
    return lines


def accomplice_z_scores() -> tuple[float, float, int]:
    """The accomplice's z-score, the same if left out of the mean and spread, and the players."""
    example = FIGURES["accomplice"]
    others = np.array(example["others"], float)
    field = np.append(example["score"], others)
    left_out = (example["score"] - others.mean()) / others.std(ddof=1)
    return float(systems.z_scores(field[:, None])[0, 0]), float(left_out), len(field)


def checks() -> pl.DataFrame:
    """The article's worked examples, by our functions."""
    tie, easy, accomplice = FIGURES["tie"], FIGURES["easy_round"], FIGURES["accomplice"]
    z_score, left_out, _ = accomplice_z_scores()
    easy_ranks = _ranks(easy["scores"])
    leaver = np.array(FIGURES["tricks"][-1]["scores"], float)
    return compare(
        [
            *(
                Check(f"A tie for second: player {n + 1}'s rank", rank, _ranks(tie["scores"])[n])
                for n, rank in enumerate(tie["ranks"])
            ),
            Check(
                "An easy round: players ranked first", easy["first"], int((easy_ranks == 1).sum())
            ),
            Check("An easy round: rank of the one slip", easy["last_rank"], easy_ranks[-1]),
            Check(
                "Leaving after one win: mean rank",
                FIGURES["leaver_rank"],
                systems.mean_rank(leaver, _NO_MAXIMUM)[0],
            ),
            Check(
                "The accomplice's z-score", accomplice["z"], z_score, 0.005, accomplice["corrected"]
            ),
            Check("The same, left out of the mean and spread", accomplice["z"], left_out),
        ]
    )


def claims(
    accuracy: pl.DataFrame, exploits: pl.DataFrame, ties: tuple[float, float]
) -> pl.DataFrame:
    """Each claim, the change in a chance of winning that tests it, and whether it held."""

    def gain(trick: str, system: systems.SystemName) -> tuple[Any, ...]:
        return exploits.filter(trick=trick, system=SYSTEMS[system].title)["gain", "error"].row(0)

    def rank_lead(rounds: str) -> tuple[float, float]:
        total = accuracy.filter(rounds=rounds, system=SYSTEMS["total"].title)
        return -total["lead_on_rank"].item(), total["lead_error"].item()

    hard, rigged = "An impossible round", "A round for an accomplice"
    expected = [
        ("An impossible round pays under totals", +1, gain(hard, "total")),
        ("It pays under mean imputation", +1, gain(hard, "imputed")),
        ("It pays under percentages", +1, gain(hard, "percentage")),
        ("It backfires under ranks", -1, gain(hard, "rank")),
        ("An accomplice gains under z-scores", +1, gain(rigged, "z-score")),
        ("Ties cost the setter under ranks", -1, ties),
        (
            "Ranks find the best less often than totals if rounds are alike",
            -1,
            rank_lead("Rounds alike"),
        ),
        ("They find the best more often if rounds differ", +1, rank_lead("Rounds differ")),
        ("Skipping weak rounds pays under ranks", +1, gain("Skipping two weak rounds", "rank")),
        ("So does leaving while ahead", +1, gain("Leaving while ahead", "rank")),
    ]
    rows = [
        (claim, *found, by_evidence(sign * found[0], found[1], "holds", "unclear", "fails"))
        for claim, sign, found in expected
    ]
    return pl.DataFrame(rows, ["claim", "change", "error", "verdict"], orient="row")


def bayes_trial() -> tuple[pl.DataFrame, Edition]:
    """The stored result of `python -m benchmarks.bayes_trial`, which is too slow for a build."""
    trial = pl.read_csv(BAYES_TRIAL)
    name = f"{trial['quizzes'].sum():,} simulated quizzes"
    return trial, Edition.of_simulation(name, digest(BAYES_TRIAL.read_bytes()))


def _ranks(scores: list[float]) -> Array:
    return systems.ranks(np.array(scores, float)[:, None])[:, 0]
