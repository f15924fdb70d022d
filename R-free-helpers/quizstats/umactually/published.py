"""Mark Rieke's "Um, Factually": its data, its examples, and its figures beside ours."""

import polars as pl

from quizstats.core import sources
from quizstats.core.project import published_figures
from quizstats.core.reproduction import Check, compare
from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior
from quizstats.umactually.model.forecast import matchup
from quizstats.umactually.model.questions import softmax
from quizstats.umactually.model.rankings import mean_ranks
from quizstats.umactually.rank import wins
from quizstats.umactually.read import read_league

SOURCE = "umactually-2024-08-04.json"
RANKS_SOURCE = "um-factually-avg-rank.csv"
FIGURES = published_figures("umactually")
LAST_SEASON: int = FIGURES["last_season"]
_ROUNDING = 0.005


def league() -> League:
    """The games that the article used, whatever has been added since."""
    return read_league(sources.locate(SOURCE), seasons=f"1-{LAST_SEASON}")


def matchups(posterior: Posterior) -> pl.DataFrame:
    """Our forecasts of the article's four line-ups."""
    return pl.concat(
        matchup(posterior, list(game["chances"])).with_columns(game=pl.lit(game["name"]))
        for game in FIGURES["matchups"]["games"]
    )


def leaderboard_checks(games: League) -> pl.DataFrame:
    """The article's wins and records beside ours."""
    place = pl.col("points_per_question").rank("min", descending=True)
    table = wins(games).with_columns(place=place)
    ours = table.rows_by_key("player", named=True, unique=True)
    perfect, rate, best, low = FIGURES["claims"].values()
    checks = [Check(f"Wins: {name}", n, ours[name]["wins"]) for name, n in FIGURES["wins"].items()]
    for key in ("wins", "games"):
        name = perfect["player"]
        checks.append(Check(f"{key.title()}: {name}", perfect[key], ours[name][key]))
    for claim in (best, low):
        name, episode = claim["player"], best["episode"]
        score = games.appearances.filter(episode=episode, player=name)["score"].item()
        checks.append(Check(f"Score in {episode}: {name}", claim["score"], score))
    record, name = max(table["best_game"]), rate["player"]
    checks.append(Check("Record score", best["score"], record, corrected=best["corrected"]))
    quantity = f"Place by points per question: {name}"
    checks.append(Check(quantity, rate["place"], ours[name]["place"], corrected=rate["corrected"]))
    return compare(checks)


def skill_checks(posterior: Posterior) -> pl.DataFrame:
    """The article's estimates and forecasts beside ours."""
    theirs, ours = FIGURES["average_skill"], posterior.average
    checks = [
        Check("Average skill", theirs["mean"], float(ours.mean()), theirs["tolerance"]),
        Check("Its standard deviation", theirs["sd"], float(ours.std()), theirs["tolerance"]),
    ]
    ranks = dict(zip(posterior.players, mean_ranks(posterior, posterior.players), strict=True))
    figures = FIGURES["mean_rank"]
    for place, (name, rank) in enumerate(figures["players"].items()):
        tolerance = figures["tolerance" if place else "first_tolerance"]
        checks.append(Check(f"Mean rank: {name}", rank, ranks[name], tolerance))
    everyone = pl.read_csv(sources.locate(RANKS_SOURCE)).select("name", "rank_score")
    gaps = [abs(ranks[name] - rank) for name, rank in everyone.iter_rows()]
    quantity = f"All {len(gaps)} mean ranks: mean absolute difference"
    checks.append(Check(quantity, 0, sum(gaps) / len(gaps), figures["mean_difference"]))
    chances = dict(matchups(posterior).select("player", "win_probability").iter_rows())
    tolerance = FIGURES["matchups"]["tolerance"]
    for game in FIGURES["matchups"]["games"]:
        for name, chance in game["chances"].items():
            checks.append(Check(f"{game['name']}: {name} wins", chance, chances[name], tolerance))
    for example in FIGURES["softmax"]:
        skills = ", ".join(map(str, example["skills"]))
        first, *_, nobody = softmax([*example["skills"], 0])
        checks += [
            Check(f"Skills {skills}: first player", example["chances"][0], first, _ROUNDING),
            Check(f"Skills {skills}: nobody", example["chances"][-1], nobody, _ROUNDING),
        ]
    return compare(checks)
