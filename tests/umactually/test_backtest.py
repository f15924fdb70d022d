import shutil
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from quizstats import umactually
from quizstats.core import stan
from quizstats.core.editions import Edition
from quizstats.core.wording import by_evidence
from quizstats.umactually import evaluate
from quizstats.umactually.data import Game, League
from quizstats.umactually.model.questions import softmax


def scores(counts, **totals):
    rows = [
        (f"game {game}", method, count, float(total))
        for method, values in totals.items()
        for game, (count, total) in enumerate(zip(counts, values, strict=False))
    ]
    return pl.DataFrame(rows, ["episode", "method", "count", "total"], orient="row")


def test_standard_errors_worked_by_hand():
    """Ours averages 12 / 6 = 2 a question, so its games miss by -1, 2 and -1, with squares of 6.

    The error is sqrt(6 * 3 / 2) / 6. Its gaps of 0, 4 and -1 average 0.5, and miss by -0.5, 3 and
    -2.5, with squares of 15.5. Only ours scored the fourth game, which is left out.
    """
    summary = evaluate.summarise(scores([1, 2, 3, 9], base=[1, 2, 6], ours=[1, 6, 5, 99]), "base")
    base, ours = summary.drop("method").rows()
    assert ours == pytest.approx((3, 6, 2, 0.5, 0.5, np.sqrt(15.5 * 3 / 2) / 6))
    assert base[-2:] == (0, 0)


def test_the_error_of_a_difference_is_that_of_a_jackknife_over_games():
    rng = np.random.default_rng(1)
    counts = rng.integers(5, 20, 400)
    base = counts * rng.normal(-1.5, 0.5, 400)
    gaps = counts * rng.normal(0.05, 0.1, 400)
    without_each = (gaps.sum() - gaps) / (counts.sum() - counts)
    summary = evaluate.summarise(scores(counts.tolist(), base=base, ours=base + gaps), "base")
    assert summary["difference_error"][1] == pytest.approx(without_each.std() * 399**0.5, rel=0.005)


def test_one_game_has_no_standard_error():
    summary = evaluate.summarise(scores([2], base=[1], ours=[3]), "base")
    assert summary["difference", "difference_error"].row(1) == (1, None)


def league_of(seasons, spread=0):
    rng = np.random.default_rng(1)
    skill = dict(zip("ABCDEFGHIJKL", np.linspace(-spread, spread, 12), strict=True))
    games = []
    for season, episode in np.ndindex(seasons, 12):
        sides = tuple(zip(rng.choice(list("ABCDEFGHIJKL"), 3, replace=False).tolist()))
        chances = softmax([*(skill[player] for (player,) in sides), 0])
        winners = tuple(frozenset({n} - {3}) for n in rng.choice(4, 12, p=chances).tolist())
        game = Game(season + 1, episode + 1, "Host", sides, (0, 0, 0), winners)
        games.append(replace(game, scores=game.tally))
    return League(tuple(games), tuple("ABCDEFGHIJKL"), Edition.of_simulation("seasons", ""))


def test_a_new_season_samples_nothing_that_the_last_build_did(monkeypatch):
    before = league_of(3)
    umactually.fit(before), umactually.quick_fit(before, "published")
    known = evaluate.backtest(before)
    monkeypatch.setattr(stan, "sample", lambda *_: pytest.fail("sampled again"))
    after = evaluate.backtest(league_of(4))
    assert_frame_equal(after.filter(season=3), known)
    assert after.filter(season=4, target="questions")["count"].sum() == 3 * 12 * 12


def test_a_quick_fit_is_the_same_when_taken_from_the_full_one():
    league = league_of(3)
    reused, sampled = (umactually.quick_fit(league, reuse_full=reuse) for reuse in (True, False))
    np.testing.assert_array_equal(reused.skill, sampled.skill)


def test_scores_are_never_stale(monkeypatch, tmp_path):
    league = league_of(2)
    known = evaluate.backtest(league)
    for place in (0, -1):
        games = list(league.games)
        games[place] = replace(games[place], winners=(frozenset([0]),) * 12)
        assert not evaluate.backtest(replace(league, games=tuple(games))).equals(known)

    package = shutil.copytree(evaluate.PACKAGE, tmp_path / "quizstats")
    monkeypatch.setattr(evaluate, "PACKAGE", package)
    monkeypatch.setattr(evaluate, "log_score", lambda *_: 0.0)
    assert_frame_equal(evaluate.backtest(league), known)
    (package / "umactually" / "model" / "questions.py").write_text("# changed")
    assert not evaluate.backtest(league).equals(known)


def test_equal_players_cost_something_only_where_skills_differ():
    def gain(league):
        rows = evaluate.backtest(league).filter(target="questions")
        current = evaluate.summarise(rows, "equal").filter(method="current")
        return current["difference"].item() / current["difference_error"].item()

    assert abs(gain(league_of(3))) < 2 < gain(league_of(3, spread=1.5))


@pytest.mark.parametrize(
    ("games", "errors", "verdict"),
    [(2, 100, "unclear"), (10, 2.2, "unclear"), (10, 2.3, "better"), (1000, 1.97, "better")],
)
def test_a_verdict_takes_students_multiplier_and_enough_games(games, errors, verdict):
    assert by_evidence(errors, 1, "better", "unclear", "worse", games=games) == verdict
