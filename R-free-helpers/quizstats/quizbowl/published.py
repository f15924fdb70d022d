"""The thread "Introducing BPA": its figures for 2018 ACF Regionals beside ours."""

from collections.abc import Iterator

import polars as pl

from quizstats.core import sources
from quizstats.core.project import published_figures
from quizstats.core.reproduction import Check, compare
from quizstats.core.tables import read_table
from quizstats.quizbowl.data import IS_CORRECT, IS_NEG, IS_PLACED, Tournament
from quizstats.quizbowl.rank import bpa, ledger
from quizstats.quizbowl.read.flat_cells import LIMIT

BONUSES = "acf-regionals-2018-bonuses.tsv"
FIGURES = published_figures("quizbowl")
ALIASES = {p["alias"]: p["name"] for p in FIGURES["players"] if "alias" in p}
_SIDE = ["tournament", "round", "room", "team"]
_PARTS = ["value1", "value2", "value3"]
_HALF_A_HUNDREDTH = 0.005
_HALF_A_THOUSANDTH = 0.0005


def real_name(player: str) -> str:
    """A name from the data, as the thread gives it."""
    return str(ALIASES.get(player, player))


def bonuses() -> pl.DataFrame:
    """Each team's bonuses and bonus points in each game."""
    cells = read_table(sources.locate(BONUSES), required=_SIDE + _PARTS, limit=LIMIT).cells
    points = pl.sum_horizontal(pl.col(_PARTS).cast(pl.Int64))
    return cells.group_by(pl.col(_SIDE).cast(pl.Categorical)).agg(
        bonus_points=points.sum(), bonuses=pl.len().cast(pl.Int64)
    )


def highest_games(games: pl.DataFrame, top: int = 10) -> pl.DataFrame:
    """The thread's first table, from `upsets.results`."""
    return _shown(games.drop_nulls("total_bpa").sort("total_bpa", descending=True).head(top))


def closest_games(games: pl.DataFrame, top: int = 5, least_total: float = 30) -> pl.DataFrame:
    """The thread's second table."""
    margin = (pl.col("bpa") - pl.col("bpa_loser")).abs()
    return _shown(games.filter(pl.col("total_bpa") >= least_total).sort(margin).head(top))


def worked_game(tournament: Tournament, games: pl.DataFrame) -> pl.DataFrame:
    """The game that the thread takes apart: each team's negs, rebounds and live buzzes."""
    example = FIGURES["worked_game"]
    game = _game(games, *example["teams"])
    negged = IS_NEG.any().over("tossup")
    return (
        tournament.buzzes.filter(game=game["game"][0])
        .with_columns(live=IS_CORRECT & ~negged, rebound=IS_CORRECT & negged)
        .group_by(pl.col("team").cast(pl.String))
        .agg(
            bpa=100 * (1 - pl.col("position")).filter(IS_CORRECT).sum() / tournament.regulation,
            negs=IS_NEG.sum(),
            rebounds=pl.col("rebound").sum(),
            live_gets=pl.col("live").sum(),
            live_position=pl.col("position").filter("live").mean(),
        )
        .sort("bpa")
    )


def dropped_packet(tournament: Tournament) -> pl.DataFrame:
    """The miscounted team's BPA, over all of its packets and over all but the dropped one."""
    team, packet = FIGURES["dropped"]["team"], FIGURES["dropped"]["packet"]
    book = ledger.published(tournament, per_category=False, per_game=False)
    area = book.totals(["team"]).filter(team=team).collect()["area"][0]
    packets = tournament.buzzes.filter(IS_PLACED, team=team)["packet"].unique()
    counts = {
        "All of its packets": len(packets),
        f"All but packet {packet}": (packets != packet).sum(),
    }
    return pl.DataFrame({"counted": list(counts), "packets": list(counts.values())}).with_columns(
        area=area, bpa=100 * area / (tournament.regulation * pl.col("packets"))
    )


def both_methods(tournament: Tournament, top: int = 15) -> pl.DataFrame:
    """The highest published BPAs, placed or not, beside the exact ones."""
    old = (
        bpa(tournament, method="published").sort("bpa", descending=True, nulls_last=True).head(top)
    )
    new = bpa(tournament).select("player", "team", exact_rank="rank", exact="bpa")
    columns = ["player", "team", "games", "games_with_positions"]
    return old.select(*columns, published_rank="rank", published="bpa").join(
        new, on=["player", "team"], maintain_order="left"
    )


def checks(tournament: Tournament, games: pl.DataFrame) -> pl.DataFrame:
    """Every figure quoted from the thread."""
    no_data = [Check(f"CMST: {name}", value, None) for name, value in FIGURES["cmst"].items()]
    return compare([*_rankings(tournament), *_games(tournament, games), *no_data])


def _rankings(tournament: Tournament) -> Iterator[Check]:
    players = bpa(tournament, method="published")
    for player in FIGURES["players"]:
        ours = players.filter(player=player.get("alias", player["name"]))["bpa"].item()
        yield Check(player["name"], player["bpa"], ours, _HALF_A_HUNDREDTH)
    teams = dict(bpa(tournament, "team", method="published").select("team", "bpa").iter_rows())
    corrected = {FIGURES["dropped"]["team"]: FIGURES["dropped"]["corrected"]}
    for team, value in FIGURES["teams"].items():
        yield Check(team, value, teams[team], _HALF_A_HUNDREDTH, corrected.get(team))
    categories = bpa(tournament, method="published", per_category=True)
    for entry in FIGURES["categories"]:
        ours = categories.filter(player=entry["alias"], category=entry["category"])["bpa"].item()
        yield Check(f"{entry['alias']} in {entry['category']}", entry["bpa"], ours, 0.00005)


def _games(tournament: Tournament, games: pl.DataFrame) -> Iterator[Check]:
    for entry in FIGURES["games"]:
        game = _game(games, *entry["teams"], total=sum(entry["bpa"])).row(0, named=True)
        for side, team in enumerate(entry["teams"]):
            ending = "" if game["team"] == team else "_loser"
            name = f"{team} against {entry['teams'][1 - side]}"
            corrected = entry.get("corrected", [None, None])[side]
            yield Check(
                f"{name}: BPA", entry["bpa"][side], game[f"bpa{ending}"], _HALF_A_THOUSANDTH
            )
            yield Check(
                f"{name}: score", entry["score"][side], game[f"score{ending}"], 0, corrected
            )
    example = FIGURES["worked_game"]
    ours = dict(worked_game(tournament, games).select("team", "live_position").iter_rows())
    for team, position in zip(example["teams"], example["live_position"], strict=True):
        yield Check(f"{team}: mean live position", position, ours[team], _HALF_A_THOUSANDTH)


def _game(games: pl.DataFrame, *teams: str, total: float | None = None) -> pl.DataFrame:
    """The meeting of two teams with the highest total BPA, or the one nearest to `total`."""
    met = games.filter(pl.col("team").is_in(teams), pl.col("team_loser").is_in(teams))
    distance = -pl.col("total_bpa") if total is None else (pl.col("total_bpa") - total).abs()
    return met.sort(distance, nulls_last=True).head(1)


def _shown(games: pl.DataFrame) -> pl.DataFrame:
    return games.select(
        winner=pl.col("team").cast(pl.String),
        loser=pl.col("team_loser").cast(pl.String),
        score=pl.format("{}–{}", "score", "score_loser"),
        winner_bpa="bpa",
        loser_bpa="bpa_loser",
        total_bpa="total_bpa",
    )
