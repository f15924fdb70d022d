"""How far to trust the model: on games that it has seen, and on seasons that it has not."""

from quizstats.umactually.evaluate.holdout import backtest, summarise
from quizstats.umactually.evaluate.replays import coverage, replay_all

__all__ = ["backtest", "coverage", "replay_all", "summarise"]
