"""The chapters' own code, run in this process without Quarto and without drawing."""

import html
import re
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest

from page_code import execute, source_of
from quizstats import umactually
from quizstats.core.errors import InputError
from quizstats.exhibits import Chapter
from quizstats.umactually import published
from quizstats.umactually.model.questions import odds, probability
from support import INPUTS, SAMPLES

HEADER = "season,episode,questions,player,team,host,won\n"


@pytest.fixture
def run(monkeypatch):
    """A page's variables, with its `prose` filled in and each figure's frame in `figures`."""
    figures = {}
    monkeypatch.setattr(
        Chapter, "figure", lambda _, name, plot, **__: figures.update({name: plot.data})
    )

    def run(chapter, file="index.qmd", **parameters):
        variables, prose = execute(source_of(chapter, file), parameters, inline=True)
        return SimpleNamespace(**variables, prose=html.unescape(prose), figures=figures)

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


def test_players_with_only_scores_have_a_forecast_and_no_rank(run):
    page = run("season", episodes=SAMPLES / "league.csv", add=[INPUTS / "episodes/scores-only.csv"])
    assert f"best of the {len(page.posterior.players)}" in page.finding
    assert "the game moves nobody in the power rankings" in page.prose
    assert page.result["rank"].has_nulls()
    assert page.result["win_probability"].sum() == pytest.approx(1)
    assert page.result["expected_score"].min() > 1
    assert (page.coverage["adjusted"] <= page.coverage["inside"]).all()
    assert page.moves is None


def test_a_single_game_of_teams_makes_a_page(run, write):
    game = "1,1,3,A,X,H,1 2\n1,1,3,B,X,H,1 2\n1,1,3,C,Y,H,3\n1,1,3,D,Y,H,3\n"
    page = run("season", "own.qmd", episodes=write(HEADER + game))
    assert "A+B won, with 2 points." in page.prose
    dropped = ("The leaderboard", "Can it predict", "surprises", "nobody gets", "Beforehand")
    assert [words for words in dropped if words in page.prose] == []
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
        return made.league.edition, made.prose, shown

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
    page = run("season", "own.qmd", episodes=INPUTS / "episodes" / "six-friends.csv")
    assert "too few games for a verdict" in page.prose
    assert not re.search(r"(better|worse) than guessing|Um, Actually|article", page.prose)
    assert "against 5 average opponents for 20 questions" in page.prose
    assert page.figures["season-backtest-winners"]["lower_95"].is_null().all()


@pytest.mark.parametrize("file", [SAMPLES / "league.csv", INPUTS / "episodes/six-friends.csv"])
def test_expected_points_add_up_the_models_own_probabilities(run, file):
    page = run("season", "own.qmd", episodes=file)
    fit, others = page.thinned(page.posterior, 50), range(1, page.opponents + 1)
    skill = np.column_stack([fit.skill[:, 0], *(fit.average for _ in others)])
    sides = [[name] for name in fit.players[: skill.shape[1]]]
    game = odds(replace(fit, skill=skill), sides, fit.design.newest_host, [0], None)
    company = (some for size in range(len(sides)) for some in combinations(others, size))
    scores = sum(probability(game, 0, frozenset([0, *some])) for some in company)
    expected = page.expected_points(fit, fit.skill)[:, 0]
    assert expected == pytest.approx(page.usual_questions * scores, rel=1e-5)


def test_the_latest_game_is_forecast_without_it_and_its_upset_is_told(run, write):
    usual = "".join(
        f"1,{n},9,Ace,,,1 2 3 4 5 6\n1,{n},9,Dud,,,7\n1,{n},9,Mid,,,8 9\n" for n in (1, 2)
    )
    upset = f"1,3,30,Dud,,,{' '.join(map(str, range(1, 29)))}\n1,3,30,Ace,,,29\n1,3,30,New,,,30\n"
    page = run("season", "own.qmd", episodes=write(HEADER + usual + upset))
    assert page.result["player"].to_list() == ["Dud", "Ace", "New"]
    assert page.result["win_probability"][0] < 0.15
    assert "Its favourite was Ace" in page.prose
    assert "Dud climbs from 3rd to 1st" in page.prose
    assert "New enters in" in page.prose
    assert "Dud takes first place from Ace" in page.prose


def test_level_players_are_too_close_to_call(run, write):
    page = run("season", "own.qmd", episodes=write(HEADER + "1,1,2,A,,,1\n1,1,2,B,,,2\n"))
    assert page.finding.startswith("After 1 game, it is too close to call between")
    assert "A and B tied for first, with 1 point." in page.prose
