"""The chapters' own code, run in this process without Quarto and without drawing."""

import json
import re
from dataclasses import replace
from types import SimpleNamespace

import polars as pl
import pytest

from page_code import execute
from quizstats import umactually
from quizstats.core.errors import InputError
from quizstats.core.project import root
from quizstats.exhibits import Chapter
from quizstats.umactually import published
from support import INPUTS, SAMPLES

HEADER = "season,episode,questions,player,team,host,won\n"


@pytest.fixture
def run(monkeypatch):
    """A page's variables, with its `prose` filled in and each figure's frame in `figures`."""
    figures = {}
    monkeypatch.setattr(
        Chapter, "figure", lambda _, name, plot, **__: figures.update({name: plot.data})
    )

    def run(chapter, **parameters):
        source = (root() / "posts" / chapter / "index.qmd").read_text("utf-8")
        variables, prose = execute(source, parameters, inline=True)
        return SimpleNamespace(**variables, prose=prose, figures=figures)

    return run


@pytest.mark.parametrize(("top", "place"), [(1, 1), (10, 10), (30, 22), (1000, None)])
def test_the_leaderboard_shows_and_counts_the_whole_of_a_tie(run, real_data, top, place):
    real_data(published.SOURCE)
    page = run("leaderboard", top=top)
    bars = page.figures["leaderboard-wins"]
    fewest = bars["wins"].min()
    assert bars.height == (page.wins["wins"] >= fewest).sum()
    assert bars["rank"].max() == place or (place, fewest) == (None, 1)
    assert f"place, with {page.wins.filter(wins=fewest).height} player" in page.prose


@pytest.mark.parametrize("top", [0, -1, 2.5, "ten"])
def test_a_top_that_is_no_number_of_places_is_refused(run, top):
    with pytest.raises(InputError, match="whole number from 1 up"):
        run("leaderboard", top=top)


def test_the_skill_chapter_forecasts_any_line_up(run, real_data):
    real_data(published.SOURCE), real_data(published.RANKS_SOURCE)
    page = run("skill", line_up=["zac oyama+Amy Dallen", "Joan Ford"], newcomers=[])
    assert page.forecast["player"].to_list() == ["Zac Oyama+Amy Dallen", "Joan Ford"]
    assert not page.has_newcomer
    assert page.replays["actual"].sort().to_list() == [2, 3, 3, 3, 6, 8]
    assert page.leaves["total"][0] == "= 0.29"


def test_players_with_only_scores_have_games_and_no_rank_or_odds(run):
    page = run("season", episodes=SAMPLES / "league.csv", add=[INPUTS / "episodes/scores-only.csv"])
    finder, ranked = json.loads(json.dumps(page.finder)), len(page.posterior.players)
    assert f"best of {ranked} players" in page.finding
    assert len(finder["players"]) == len(finder["percentBetter"]) == ranked
    assert finder["unranked"][-1]["played"][0][:3] == ["s11e06", "6", "won"]
    assert (page.coverage["adjusted"] <= page.coverage["inside"]).all()
    assert page.moves is None


def test_a_single_game_of_teams_makes_a_page(run, write):
    game = "1,1,3,A,X,H,1 2\n1,1,3,B,X,H,1 2\n1,1,3,C,Y,H,3\n1,1,3,D,Y,H,3\n"
    page = run("season", episodes=write(HEADER + game))
    assert "no winners to predict" in page.prose
    assert not {"season-wins", "season-backtest-winners"} & set(page.figures)


def test_each_move_is_put_down_to_its_planted_cause(run, write, monkeypatch):
    """Of nine players, I really improves. D, E and F only meet a host who makes questions easy."""
    then = [("Hard", trio, (4, 2, 1)) for trio in ["ADG", "BEH", "CFI", "AEI", "BFG", "CDH"] * 2]
    since = [("Hard", "IAB", (9, 1, 1)), ("Easy", "DEF", (4, 4, 4))] * 8
    rows = [
        f"{8 if n < len(then) else 9},{n + 1},12,{player},,{host},"
        + " ".join(str(sum(points[:seat]) + q + 1) for q in range(points[seat]))
        for n, (host, trio, points) in enumerate(then + since)
        for seat, player in enumerate(trio)
    ]
    league = replace(umactually.read_league(write(HEADER + "\n".join(rows))), is_official=True)
    monkeypatch.setattr(umactually, "read_league", lambda *_, **__: league)
    moves = run("season").moves
    improver = moves.row(0, named=True)
    assert improver["player"] == "I"
    assert improver["new_games"] > 4 > 2 > abs(improver["new_model"])
    flattered = moves.filter(pl.col("player").is_in(list("DEF")))
    assert (flattered["new_games"] > 1).all()
    assert (flattered["new_model"] < -1).all()


def test_the_same_games_make_the_same_page_however_they_are_split(run, write, monkeypatch):
    origins, tables = [], []
    monkeypatch.setattr(Chapter, "made_from", lambda _, **origin: origins.append(origin))
    monkeypatch.setattr(
        Chapter, "table", lambda _, name, gt, **__: tables.append(gt.with_id(name).as_raw_html())
    )

    def page(**parameters):
        made = run("season", **parameters)
        shown = [frame.write_csv() for frame in made.figures.values()] + tables
        tables.clear()
        return made.league.edition, made.finder, shown

    league = pl.read_csv(SAMPLES / "league.csv", infer_schema=False)
    parts = league.partition_by("season")
    *earlier, last = (write(part.write_csv(), f"{n}.csv") for n, part in enumerate(parts))
    assert page(episodes=SAMPLES / "league.csv") == page(episodes=last, add=earlier)
    whole, split = origins
    assert (whole["episodes"], whole["checksums"]) == (split["episodes"], {})
    assert whole["typed"].equals(split["typed"])
    assert whole["typed"].height == league.height


def test_replays_cover_every_side_of_every_game(run):
    page = run("season", episodes=SAMPLES / "league.csv")
    tallies = [score for game in page.league.games for score in game.tally]
    assert page.replays["actual"].to_list() == tallies
    assert (page.replays["below"] < page.replays["at_most"]).all()


def test_five_games_among_friends_give_no_verdict_on_any_method(run):
    page = run("season", episodes=INPUTS / "episodes" / "six-friends.csv")
    assert "too few games for a verdict" in page.prose
    assert not re.search(r"(better|worse) than guessing does|improves the forecast", page.prose)
    assert page.figures["season-backtest-winners"]["lower_95"].is_null().all()
