"""What can be counted without a model."""

import polars as pl

from quizstats.core.wording import listed
from quizstats.umactually.data import League


def wins(league: League) -> pl.DataFrame:
    """The leaderboard, and its rival measures. Team games never count."""
    score, questions = pl.col("score"), pl.col("questions")
    return (
        league.appearances.filter(~pl.col("team_game"))
        .group_by("player")
        .agg(
            wins=pl.col("won").sum(),
            games=pl.len(),
            win_rate=pl.col("won").mean(),
            points=score.sum(),
            points_per_question=(score.filter(questions > 0).sum() / questions.sum()).fill_nan(
                None
            ),
            best_game=score.max(),
        )
        .select(pl.col("wins").rank("min", descending=True).alias("rank"), pl.all())
        .sort("rank", "games", "player")
    )


def leaders(table: pl.DataFrame, top: int = 10, most: int = 25) -> pl.DataFrame:
    """The winners in the first `top` places, with all who tie at the cut, up to `most` rows."""
    return table.filter(pl.col("rank") <= top, pl.col("wins") > 0).head(most)


def rival_measures(table: pl.DataFrame) -> pl.DataFrame:
    """Who leads a leaderboard by each measure, with and without a minimum of games."""
    measures = {
        "Wins": ("wins", "d", [1]),
        "Win rate": ("win_rate", ".0%", [1, 3]),
        "Points per question": ("points_per_question", ".3f", [1, 2]),
        "Best game": ("best_game", "d", [1]),
    }
    rows = []
    for measure, (column, number, minimums) in measures.items():
        for games in minimums:
            best = table.filter(pl.col("games") >= games).filter(
                pl.col(column) == pl.col(column).max()
            )
            rows.append(
                (measure, games, listed(best["player"], most=2), format(best[column][0], number))
            )
    return pl.DataFrame(rows, ["measure", "fewest_games", "leaders", "value"], orient="row")


def margins(league: League) -> pl.DataFrame:
    """How many games, team games aside, were won by each margin."""
    tops = [sorted(game.scores)[-2:] for game in league.games if not game.has_teams]
    margin = pl.Series("margin", [first - second for second, first in tops], pl.Int64)
    return margin.value_counts(name="games").sort("margin")


def opposition(league: League) -> pl.DataFrame:
    """Each player's record beside their opponents' points per question in their other games."""
    solo = league.appearances.filter(~pl.col("team_game"))
    pairs = solo.join(solo, on="episode", suffix="_other").filter(
        pl.col("player") != pl.col("player_other")
    )
    totals = solo.group_by(player_other="player").agg(
        all_points=pl.col("score").sum(), all_questions=pl.col("questions").sum()
    )
    points = (pl.col("all_points") - pl.col("score_other")).sum()
    questions = (pl.col("all_questions") - pl.col("questions")).sum()
    rates = (
        pairs.join(totals, on="player_other")
        .group_by("player")
        .agg(opponent_rate=(points / questions).fill_nan(None))
    )
    return wins(league).join(rates, on="player", maintain_order="left")


def unanswered(league: League) -> pl.DataFrame:
    """For each season, its main host and the share of questions that nobody won."""
    rows = [(game.season, game.host, not won) for game in league.games for won in game.winners]
    return (
        pl.DataFrame(rows, schema=["season", "host", "unanswered"], orient="row")
        .group_by("season")
        .agg(pl.col("host").mode().min(), pl.col("unanswered").sum(), questions=pl.len())
        .with_columns(rate=pl.col("unanswered") / pl.col("questions"))
        .sort("season")
    )


def winners_per_question(league: League) -> pl.DataFrame:
    """In games of three players, how many questions had each number of winners."""
    sizes = [len(won) for game in league.games if len(game.players) == 3 for won in game.winners]
    counts = pl.Series("winners", sizes).value_counts(name="questions").sort("winners")
    return counts.with_columns(share=pl.col("questions") / len(sizes))


def data_report(league: League) -> pl.DataFrame:
    """Each quirk of the data: how many episodes have it, which, and what is done about it."""
    rows = [
        (quirk.value[0].capitalize(), len(codes), listed(codes, most=9), quirk.value[1])
        for quirk, codes in league.quirks().items()
    ]
    schema = {"quirk": pl.String, "count": pl.Int64, "episodes": pl.String, "handling": pl.String}
    return pl.DataFrame(rows, schema=schema, orient="row")
