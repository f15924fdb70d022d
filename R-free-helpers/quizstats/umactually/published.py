"""Mark Rieke's "Um, Factually": its data, its examples, and its figures beside ours."""

from collections.abc import Iterator
from typing import Any

import polars as pl

from quizstats.core import sources
from quizstats.core.editions import Edition
from quizstats.core.project import published_figures
from quizstats.core.reproduction import Check, compare
from quizstats.umactually.data import League
from quizstats.umactually.model import Posterior, fit
from quizstats.umactually.model.forecast import matchup, replay
from quizstats.umactually.model.questions import softmax
from quizstats.umactually.model.rankings import mean_ranks, power_rankings
from quizstats.umactually.rank import wins
from quizstats.umactually.read import read_league

SOURCE = "umactually-2024-08-04.json"
RANKS_SOURCE = "um-factually-avg-rank.csv"
FIGURES = published_figures("umactually")
LAST_SEASON: int = FIGURES["last_season"]
EXAMPLES = Edition.of_examples(FIGURES["softmax"])
_ROUNDING = 0.005


def league() -> League:
    """The games that the article used, whatever has been added since."""
    return read_league(sources.locate(SOURCE), seasons=f"1-{LAST_SEASON}")


def softmax_examples() -> pl.DataFrame:
    """Who wins a question, in the article's two line-ups."""
    rows = [
        (", ".join(map(str, example["skills"])), *softmax([*example["skills"], 0]))
        for example in FIGURES["softmax"]
    ]
    return pl.DataFrame(rows, schema=["skills", "first", "second", "third", "nobody"], orient="row")


def matchups(posterior: Posterior) -> pl.DataFrame:
    """Our forecasts of the article's four line-ups."""
    return pl.concat(
        matchup(posterior, list(game["chances"])).with_columns(game=pl.lit(game["name"]))
        for game in FIGURES["matchups"]["games"]
    )


def replays(posterior: Posterior, games: League) -> pl.DataFrame:
    """Forecast and actual scores in the two of those line-ups that really met."""
    return pl.concat(
        replay(posterior, games.game(game["episode"])).with_columns(
            game=pl.lit(f"{game['name']} ({game['episode']})")
        )
        for game in FIGURES["matchups"]["games"]
        if "episode" in game
    )


def since_article(games: League) -> pl.DataFrame | None:
    """How far each of the article's players moved, for new games and then for the new model.

    Ranks are among those players alone, so that a newcomer pushes nobody down. Gains are
    positive. None if the league does not carry on from the article's.
    """
    then = games.before(LAST_SEASON + 1)
    if not (games.is_official and 0 < len(then.games) < len(games.games)):
        return None
    fits = {
        "then": fit(then, "published"),
        "same_model": fit(games, "published"),
        "now": fit(games),
    }
    players = [player for player in fits["then"].players if player in fits["now"].players]
    ranks = {name: mean_ranks(posterior, players) for name, posterior in fits.items()}
    return (
        pl.DataFrame({"player": players, **ranks})
        .with_columns(
            new_games=pl.col("then") - pl.col("same_model"),
            new_model=pl.col("same_model") - pl.col("now"),
            moved=pl.col("then") - pl.col("now"),
        )
        .sort(-pl.col("moved").abs(), "player")
    )


def leaderboard_checks(games: League) -> pl.DataFrame:
    """The article's wins and records beside ours."""
    table = wins(games).with_columns(
        place=pl.col("points_per_question").rank("min", descending=True)
    )
    record = {row["player"]: row for row in table.iter_rows(named=True)}
    perfect, rate, best, low = FIGURES["claims"].values()
    played = games.appearances.filter(episode=best["episode"])
    score = dict(played.select("player", "score").iter_rows())
    return compare(
        [
            *(
                Check(f"Wins: {name}", n, record[name]["wins"])
                for name, n in FIGURES["wins"].items()
            ),
            *(
                Check(
                    f"{key.title()}: {perfect['player']}",
                    perfect[key],
                    record[perfect["player"]][key],
                )
                for key in ("wins", "games")
            ),
            *(
                Check(
                    f"Score in {best['episode']}: {claim['player']}",
                    claim["score"],
                    score[claim["player"]],
                )
                for claim in (best, low)
            ),
            Check(
                "Record score", best["score"], max(table["best_game"]), corrected=best["corrected"]
            ),
            Check(
                f"Place by points per question: {rate['player']}",
                rate["place"],
                record[rate["player"]]["place"],
                corrected=rate["corrected"],
            ),
        ]
    )


def skill_checks(posterior: Posterior, games: League) -> pl.DataFrame:
    """The article's estimates and forecasts beside ours."""
    average = FIGURES["average_skill"]
    checks = [
        Check(
            "Average skill", average["mean"], float(posterior.average.mean()), average["tolerance"]
        ),
        Check(
            "Its standard deviation",
            average["sd"],
            float(posterior.average.std()),
            average["tolerance"],
        ),
        *_rank_checks(power_rankings(posterior, games), FIGURES["mean_rank"]),
    ]
    chances = dict(matchups(posterior).select("player", "win_probability").iter_rows())
    for game in FIGURES["matchups"]["games"]:
        checks += [
            Check(
                f"{game['name']}: {name} wins",
                chance,
                chances[name],
                FIGURES["matchups"]["tolerance"],
            )
            for name, chance in game["chances"].items()
        ]
    for example, (skills, first, *_, nobody) in zip(
        FIGURES["softmax"], softmax_examples().iter_rows(), strict=True
    ):
        checks += [
            Check(f"Skills {skills}: first player", example["chances"][0], first, _ROUNDING),
            Check(f"Skills {skills}: nobody", example["chances"][-1], nobody, _ROUNDING),
        ]
    return compare(checks)


def _rank_checks(rankings: pl.DataFrame, figures: dict[str, Any]) -> Iterator[Check]:
    ours = dict(rankings.select("player", "mean_rank").iter_rows())
    for place, (name, rank) in enumerate(figures["players"].items()):
        tolerance = figures["tolerance" if place else "first_tolerance"]
        yield Check(f"Mean rank: {name}", rank, ours[name], tolerance)
    theirs = pl.read_csv(sources.locate(RANKS_SOURCE)).select("name", "rank_score")
    gaps = [abs(ours[name] - rank) for name, rank in theirs.iter_rows()]
    quantity = f"All {len(gaps)} mean ranks: mean absolute difference"
    yield Check(quantity, 0, sum(gaps) / len(gaps), figures["mean_difference"])
