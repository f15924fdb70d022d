"""The article's figures, and the reference values for the newest data."""

import polars as pl
import pytest
from arviz_stats.base import array_stats

from quizstats import umactually
from quizstats.core import stan
from quizstats.umactually import evaluate, published
from quizstats.umactually.data import Quirk
from support import INPUTS, NEWEST, refusal, rows


@pytest.fixture(scope="module")
def league(real_data):
    real_data(published.SOURCE)
    return published.league()


@pytest.fixture(scope="module")
def newest(real_data):
    return umactually.read_league(real_data(NEWEST))


@pytest.fixture(scope="module")
def posterior(league):
    return umactually.fit(league, "published")


def test_the_leaderboard(league):
    table = umactually.wins(league)
    assert table.filter(wins=3)["rank"].to_list() == [10] * 12
    assert table.filter(player="Eli Yudin")["wins", "games"].row(0) == (3, 3)
    assert table.filter(best_game=10)["player"].item() == "Rekha Shankar"
    brennan = table.filter(player="Brennan Lee Mulligan")
    assert brennan["points_per_question"].item() == pytest.approx(0.469, abs=0.0005)


def test_the_articles_players_and_their_spread(posterior):
    assert len(posterior.players) == 189
    assert posterior.spread.mean() == pytest.approx(0.286, abs=0.01)


def test_every_skill_has_8000_effective_samples(posterior):
    assert array_stats.ess(stan.by_chain(posterior.skill)).min() >= 8000


def test_skills_and_chances_of_being_best_match_the_articles_output(league, posterior, real_data):
    ours = umactually.power_rankings(posterior, league)
    skills = pl.read_csv(real_data("um-factually-player-skill.csv")).filter(
        pl.col(".width") == 0.66
    )
    best = pl.read_csv(real_data("um-factually-prob-best.csv"))
    both = ours.join(skills.join(best, on="name"), left_on="player", right_on="name")
    assert both.height == 189
    assert (both["skill"] - both["estimate"]).abs().max() < 0.025
    assert (both["upper_66"] - both[".upper"]).abs().max() < 0.035
    assert (both["probability_best"] - both["prob_best"]).abs().max() < 0.025


def test_the_newest_data_and_its_quirks(newest):
    wins = dict(umactually.wins(newest)["player", "wins"].iter_rows())
    assert [wins[p] for p in ("Ify Nwadiwe", "Brennan Lee Mulligan", "Emma Fyffe")] == [9, 9, 7]
    assert newest.games[-1].code == "s11e05"
    quirks = newest.quirks()
    differing = "s01e06 s01e21 s02e11 s04e03 s04e09 s05e14 s07e09 s09e05 s10e09"
    assert " ".join(quirks[Quirk.SCORE_DIFFERS]) == differing
    assert quirks[Quirk.WINNER_TWICE] == ["s09e05", "s10e09"]
    once = (Quirk.EXTRA_POINTS, Quirk.HOST_POINTS, Quirk.GUEST_HOST)
    assert [len(quirks[quirk]) for quirk in once] == [1, 1, 1]
    assert {Quirk.NO_DATE, Quirk.UNUSUAL_LENGTH} < set(quirks)
    eras = (
        umactually.unanswered(newest)
        .drop("host")
        .group_by(pl.col("season") > 8, maintain_order=True)
        .sum()
    )
    assert eras["unanswered", "questions"].rows() == [(324, 1782), (23, 378)]


def test_the_new_host_has_a_level_and_only_players_are_ranked(newest):
    posterior = umactually.fit(newest)
    assert posterior.effects["host Ify Nwadiwe"].mean() == pytest.approx(1.17, abs=0.22)
    assert set(posterior.players) == set(newest.appearances["player"])
    assert "s11e03" in umactually.fit(newest, "published").design.notes[0]


def test_the_back_test_meets_its_baselines(newest):
    result = evaluate.backtest(newest)
    ranking = evaluate.summarise(result.filter(target="winner"), "guessing")
    loss = dict(ranking["method", "score"].iter_rows())
    assert set(ranking["games"]) == {109}
    exact = {"guessing": 1.099, "win_counts": 1.087, "open_skill": 1.095}
    assert {name: loss[name] for name in exact} == pytest.approx(exact, abs=0.0005)
    # The baselines for these came from random draws and from an approximate fit.
    assert loss["true_skill"] == pytest.approx(1.185, abs=0.005)
    assert loss["published"] == pytest.approx(1.083, abs=0.01)
    assert set(result.filter(target="questions")["season"]) == set(range(3, 12))


@pytest.mark.usefixtures("newest")
class TestAddingASeason:
    ADD = ("--add", INPUTS / "episodes" / "new-season.csv", "--format", "json")

    def test_wins(self, quizstats):
        run = quizstats("wins", *self.ADD)
        record = {row["player"]: (row["wins"], row["games"]) for row in rows(run)}
        assert (record["Brennan Lee Mulligan"][0], record["Erika Ishii"][0]) == (10, 6)
        assert record["Nova Example"] == (1, 2)
        assert "New players: Nova Example and Otto Sample." in run.stderr

    def test_skill_and_a_matchup_of_teams(self, quizstats):
        run = quizstats("skill", *self.ADD)
        assert "Otto Sample" in {row["player"] for row in rows(run)}
        assert "skips" not in run.stderr
        sides = rows(quizstats("matchup", "nova example+Otto Sample", "Zac Oyama", *self.ADD))
        assert [side["player"] for side in sides] == ["Nova Example+Otto Sample", "Zac Oyama"]

    def test_a_question_out_of_range(self, quizstats):
        message = refusal(quizstats("wins", "--add", INPUTS / "episodes/question-out-of-range.csv"))
        assert "row 2: in s12e01, question 14 is out of range" in message
