"""Um, Actually: wins, latent skill and forecasts. Figures are in `charts`."""

from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior, fit, quick_fit
from quizstats.umactually.model.forecast import matchup, replay
from quizstats.umactually.model.rankings import head_to_head, power_rankings
from quizstats.umactually.rank import data_report, unanswered, wins
from quizstats.umactually.read import add_episodes, fetch_latest, read_league

__all__ = [
    "League",
    "Posterior",
    "add_episodes",
    "data_report",
    "fetch_latest",
    "fit",
    "head_to_head",
    "matchup",
    "power_rankings",
    "quick_fit",
    "read_league",
    "replay",
    "unanswered",
    "wins",
]
