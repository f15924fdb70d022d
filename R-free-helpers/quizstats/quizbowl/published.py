"""The thread "Introducing BPA": its rankings of 2018 ACF Regionals beside ours."""

from collections.abc import Iterator

from quizstats.core.project import published_figures
from quizstats.core.reproduction import Check
from quizstats.quizbowl.data import Tournament
from quizstats.quizbowl.rank import bpa

FIGURES = published_figures("quizbowl")
ALIASES = {p["alias"]: p["name"] for p in FIGURES["players"] if "alias" in p}
_HALF_A_HUNDREDTH = 0.005


def ranking_checks(regionals: Tournament) -> Iterator[Check]:
    """The thread's leading players and teams, and what its category script gives."""
    players = bpa(regionals, method="published")
    for player in FIGURES["players"]:
        ours = players.filter(player=player.get("alias", player["name"]))["bpa"].item()
        yield Check(player["name"], player["bpa"], ours, _HALF_A_HUNDREDTH)
    teams = dict(bpa(regionals, "team", method="published").select("team", "bpa").iter_rows())
    corrected = {FIGURES["dropped"]["team"]: FIGURES["dropped"]["corrected"]}
    for team, value in FIGURES["teams"].items():
        yield Check(team, value, teams[team], _HALF_A_HUNDREDTH, corrected.get(team))
    categories = bpa(regionals, method="published", per_category=True)
    for entry in FIGURES["categories"]:
        ours = categories.filter(player=entry["alias"], category=entry["category"])["bpa"].item()
        yield Check(f"{entry['alias']} in {entry['category']}", entry["bpa"], ours, 0.00005)
