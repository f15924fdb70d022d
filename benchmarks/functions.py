"""`python -m benchmarks.functions FEATURE PATH` prints how long a feature takes as a function."""

import sys
import time
from collections.abc import Callable

from quizstats import pubquiz, quizbowl, umactually
from quizstats.pubquiz import evaluate
from quizstats.pubquiz.rank.systems import SYSTEMS


def _skill(path: str) -> object:
    league = umactually.read_league(path)
    return umactually.power_rankings(umactually.fit(league), league)


def _matchup(path: str) -> object:
    posterior = umactually.fit(umactually.read_league(path))
    return umactually.matchup(posterior, posterior.players[:3])


def _simulation(quizzes: str) -> object:
    games = evaluate.simulate(int(quizzes), alike=False)
    return [games.wins(system, 0) for system in SYSTEMS.values()]


FUNCTIONS: dict[str, Callable[[str], object]] = {
    "wins": lambda path: umactually.wins(umactually.read_league(path)),
    "skill": _skill,
    "matchup": _matchup,
    "pubquiz": lambda path: pubquiz.standings(pubquiz.read_quiz(path)),
    "bayes": lambda path: pubquiz.latent_skill(pubquiz.read_quiz(path)),
    "simulation": _simulation,
    "bpa": lambda path: quizbowl.bpa(quizbowl.read_tournament(path), per_category=True),
    "intervals": lambda path: quizbowl.bpa(quizbowl.read_tournament(path), intervals=True),
    "solo": lambda path: quizbowl.bpa(quizbowl.read_tournament(path), method="solo"),
}

if __name__ == "__main__":
    start = time.perf_counter()
    FUNCTIONS[sys.argv[1]](sys.argv[2])
    print(time.perf_counter() - start)
