"""What the chapters on fixed data say in words, checked against the games themselves."""

from types import SimpleNamespace

import numpy as np
import pytest

from page_code import execute, source_of
from quizstats.exhibits import Chapter
from quizstats.umactually import published
from support import NEWEST

IFY, BRENNAN, GUTES = "Ify Nwadiwe", "Brennan Lee Mulligan", 'Jon "Gutes" Gutierrez'


def run(chapter, until=None):
    """A page's variables and `prose`, with nothing drawn."""
    source = source_of(chapter, "index.qmd")
    with pytest.MonkeyPatch.context() as patch:
        for method in ("figure", "table", "peek"):
            patch.setattr(Chapter, method, lambda *_, **__: None)
        variables, prose = execute(source[: until and source.index(until)], {}, inline=True)
    return SimpleNamespace(**variables, prose=prose)


@pytest.fixture(scope="module")
def leaderboard(real_data):
    real_data(published.SOURCE)
    return run("leaderboard")


@pytest.fixture(scope="module")
def skill(real_data):
    real_data(published.SOURCE), real_data(published.RANKS_SOURCE)
    return run("skill")


def test_the_champion_won_narrowly_and_became_the_host(leaderboard):
    assert leaderboard.table["player", "wins"].rows()[:2] == [(IFY, 9), (BRENNAN, 8)]
    assert sorted(leaderboard.champion_leads) == [0, 0, 0, 1, 1, 1, 1, 2, 2]
    assert "Of his 9 wins, 3 were ties and 4 were by a single point" in leaderboard.prose
    assert {(game.season, game.host) for game in leaderboard.next_season} == {(9, IFY)}
    assert "took over from Mike Trapp as the host" in leaderboard.prose


def test_the_runner_up_lost_only_when_he_met_the_champion(leaderboard):
    his = [game for game in leaderboard.league.games if BRENNAN in game.players]
    assert not any(game.has_teams for game in his)
    scores = {game.code: dict(zip(game.players, game.scores, strict=True)) for game in his}
    lost = [code for code, score in scores.items() if score[BRENNAN] < max(score.values())]
    assert lost == [game.code for game in leaderboard.meetings] == ["s05e02", "s08e01"]
    assert all(scores[code][IFY] == max(scores[code].values()) for code in lost)
    assert sorted(leaderboard.runner_up_leads) == [0, 2, 2, 4, 4, 4, 4, 7]
    assert leaderboard.scoreboard.filter(player=IFY)["result"].to_list() == ["Tied first", "Won"]


def test_the_title_changes_with_the_measure(leaderboard):
    leaders = {title["measure"]: title["leaders"] for title in leaderboard.titles}
    assert leaders["Wins without ties"] == leaders["Points per question"] == BRENNAN
    assert leaderboard.table.filter(player="Jeremy Puckett")["games"].item() == 1
    record, rate = leaderboard.corrections
    assert "Rekha Shankar's 10, not Jeremy Puckett's 9" in record
    assert "5 one-game players" in rate


def test_each_named_dot_holds_one_player(leaderboard):
    named = [*leaderboard.above.rows(named=True), *leaderboard.below.rows(named=True)]
    for row in named:
        assert leaderboard.table.filter(games=row["games"], wins=row["wins"]).height == 1
    assert len({row["player"] for row in named}) == 5


def test_two_lead_a_crowd_that_holds_the_champion(skill):
    assert skill.rankings["player"][:2].to_list() == [BRENNAN, GUTES]
    gaps = skill.top_ten["mean_rank"].diff().drop_nulls()
    assert gaps[:2].min() > 2 * gaps[2:].max()
    assert (skill.winner["player"], skill.duel["player"][0]) == (IFY, IFY)
    assert 2 < skill.winner["rank"] <= 10
    assert max(skill.duel["chance_better"][0], skill.best["probability_best"]) < 0.25
    assert set(skill.clear["player"]) == {BRENNAN, GUTES}


def test_the_dark_horse_ranks_lower_and_is_likelier_to_be_best(skill):
    horse, second = skill.dark_horse, skill.runner_up
    assert (horse["player"], horse["games"]) == ("Jeremy Puckett", 1)
    assert horse["mean_rank"] > second["mean_rank"]
    assert horse["probability_best"] > second["probability_best"]


def test_points_are_thirteen_times_the_softmax(skill):
    average = skill.posterior.average
    # Twice an opponent's weight plus nobody's is half of all the weight.
    assert skill.points_out_of_13(np.log(2 * np.exp(average) + 1)) == pytest.approx(6.5)
    assert skill.par == pytest.approx(13 * skill.softmax([0.308] * 3 + [0])[0], abs=0.02)
    assert max(skill.points, key=skill.points.get) == BRENNAN


def test_the_favourite_won_both_real_games_within_the_intervals(skill):
    for game in skill.replays.partition_by("game"):
        assert game["actual"][0] > game["actual"][1:].max()
        assert game["actual"].is_between(game["lower_95"], game["upper_95"]).all()


def test_the_faults_of_the_articles_model_are_counted(skill):
    ranked, shared, host = skill.corrections
    assert "189 people, including 17 who had played no game" in ranked
    assert "52 such questions" in shared
    assert "18% of questions in seasons 1–8, but on only 7% under the new host in season 9" in host


def test_the_first_host_is_among_those_who_beat_the_odds(real_data):
    real_data(NEWEST)
    page = run("trust", until="## A small model")
    assert page.outliers["player"][0] == BRENNAN
    assert page.outliers["beyond_luck"].all()
    assert page.first_host["player"] == "Mike Trapp"
    assert page.first_host["player"] in page.outliers["player"]
    assert page.first_host["share"] > 1 / 3
