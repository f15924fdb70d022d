import re
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import rankdata

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.pubquiz import (
    Quiz,
    compare_systems,
    evaluate,
    path_to_victory,
    read_quiz,
    standings,
    unplaced,
)
from quizstats.pubquiz.charts import save_path
from quizstats.pubquiz.rank import systems
from support import INPUTS, rows

CLEAN = INPUTS / "pubquiz" / "clean.csv"
cells = st.one_of(st.integers(-6, 12).map(lambda n: n / 2), st.just(np.nan))
sheets = arrays(
    float, array_shapes(min_dims=2, max_dims=2, max_side=7), elements=cells, fill=st.nothing()
).filter(lambda scores: not np.isnan(scores).all(axis=0).any())


def quiz_of(scores):
    players, rounds = (
        tuple(f"{kind}{n}" for n in range(size))
        for kind, size in zip("pr", scores.shape, strict=True)
    )
    no_maximum = np.full(len(rounds), np.nan)
    return Quiz(
        players, rounds, scores, no_maximum, np.zeros(len(rounds), bool), Edition.of_examples(0)
    )


def places(quiz, system="rank"):
    return standings(quiz, system)["rank", "player"].rows()


@given(sheets)
def test_ranks_agree_with_scipy(scores):
    expected = rankdata(-scores, method="min", axis=0, nan_policy="omit")
    np.testing.assert_array_equal(systems.ranks(scores), expected)


@given(sheets)
def test_places_follow_exact_fractions(scores):
    ranks = [[int(r) for r in row if r > 0] for row in systems.ranks(scores)]
    means = {
        f"p{n}": Fraction(sum(r), len(r))
        for n, r in enumerate(ranks)
        if 2 * len(r) >= scores.shape[1]
    }
    expected = {
        who: 1 + sum(other < mean for other in means.values()) for who, mean in means.items()
    }
    assert {who: rank for rank, who in places(quiz_of(scores)) if rank} == expected


@given(sheets, st.randoms(), st.sampled_from(list(systems.SYSTEMS)))
def test_the_order_of_players_and_rounds_does_not_matter(scores, random, system):
    quiz = quiz_of(scores)
    down, across = (random.sample(range(size), size) for size in scores.shape)
    shuffled = replace(
        quiz, scores=scores[np.ix_(down, across)], players=tuple(quiz.players[n] for n in down)
    )
    assert set(places(shuffled, system)) == set(places(quiz, system))


@given(sheets, st.sampled_from([np.exp, np.cbrt, lambda x: 1e9 * x - 7]))
def test_rescaling_a_round_does_not_matter(scores, increasing):
    rescaled = np.column_stack([increasing(scores[:, 0]), scores[:, 1:]])
    assert places(quiz_of(rescaled)) == places(quiz_of(scores))


def test_each_system_by_hand():
    table = compare_systems(read_quiz(INPUTS / "pubquiz" / "title-and-maximum.xlsx"))
    cleo = table.row(0, named=True)
    assert (cleo["total"], cleo["total_rank"], cleo["imputed_total"]) == (38, 5, 47.5)
    assert cleo["percentage"] == pytest.approx(100 * np.mean([8 / 10, 17 / 20, 9 / 10, 4 / 5]))
    others = [(8, [8, 5, 9]), (17, [14, 11, 14]), (9, [7.5, 4, 6]), (4, [3, 3, 5])]
    z_scores = [
        (own - np.mean([own, *rest])) / np.std([own, *rest], ddof=1) for own, rest in others
    ]
    assert cleo["z_score"] == pytest.approx(np.mean(z_scores))


def test_equal_totals_tie_despite_floating_point():
    assert places(quiz_of(np.array([[0.1, 0.2], [0.3, 0]])), "total") == [(1, "p0"), (1, "p1")]


def test_the_reindeer(real_data):
    table = standings(read_quiz(real_data("pubquiz-reindeer.csv")))
    assert " ".join(table["player"]) == "Blitzen Cupid Comet Prancer Dasher Vixen Donner Rudolph"
    assert table["mean_rank"].to_list() == [11 / 6, 19 / 6, 3.4, 3.6, 3.8, 4.4, 29 / 6, 5]


def test_the_tidy_frame_has_every_player_in_every_round(write):
    quiz = read_quiz(write("team,Film,Golf\nAl,7/10,3\nBo,,4\n"), lower_wins="Golf")
    assert quiz.to_frame().columns == ["player", "round", "score", "maximum", "lower_wins"]
    assert quiz.to_frame().rows() == [
        ("Al", "Film", 7, 10, False),
        ("Al", "Golf", 3, None, True),
        ("Bo", "Film", None, 10, False),
        ("Bo", "Golf", 4, None, True),
    ]


def test_the_path_starts_at_a_first_round_and_holds_through_a_missed_one():
    quiz = quiz_of(np.array([[np.nan, 9, 1], [5, np.nan, 7], [4, 2, 3]]))
    assert path_to_victory(quiz, top=2).rows() == [
        ("p1", 1, "r0", 1),
        ("p1", 2, "r1", 1),
        ("p1", 3, "r2", 1),
        ("p0", 2, "r1", 1),
        ("p0", 3, "r2", 2),
    ]


def test_simulated_quizzes_are_scored_as_users_are():
    games = evaluate.simulate(30, alike=False)
    for name, system in systems.SYSTEMS.items():
        quizzes = (
            replace(quiz_of(p), maximum=m) for p, m in zip(games.points, games.maximum, strict=True)
        )
        assert [(1, "p0") in places(quiz, name) for quiz in quizzes] == list(
            games.wins(system, 0) > 0
        )


def test_the_command_compares_systems_and_saves_the_chart(quizstats, tmp_path):
    assert (
        rows(quizstats("pubquiz", CLEAN, "--system", "total", "--format", "json"))[0]["player"]
        == "Bram"
    )
    run = quizstats("pubquiz", CLEAN, "--compare", "--chart", tmp_path / "path.svg")
    assert "z_score_rank" in run.stdout
    assert "Zoë" in (tmp_path / "path.svg").read_text()


def test_the_chart_leaves_out_whoever_has_no_place(quizstats, tmp_path):
    sheet, chart = INPUTS / "pubquiz" / "one-round-visitor.csv", tmp_path / "path.svg"
    run = quizstats("pubquiz", sheet, "--chart", chart)
    why = "A place needs 3 rounds, so Visitor has none."
    assert why in run.stderr
    words = " ".join(re.findall(r">([^<]+)</text>", chart.read_text("utf-8")))
    assert why in words
    assert words.count("Visitor") == 1
    assert path_to_victory(read_quiz(sheet), min_rounds=1)["player"][0] == "Visitor"


def test_there_is_no_path_when_nobody_has_a_place(tmp_path):
    with pytest.raises(InputError, match=r"no path to victory to draw\. A place needs 5 rounds"):
        save_path(read_quiz(CLEAN), tmp_path / "path.svg", min_rounds=5)


def test_who_has_no_place():
    quiz = quiz_of(np.array([[1, 2], [3, np.nan], [np.nan, np.nan]]))
    assert unplaced(quiz) == "A place needs 1 round, so p2 has none."
    assert unplaced(quiz, 2) == "A place needs 2 rounds, so p1 and p2 have none."
    assert unplaced(read_quiz(CLEAN)) == ""


def test_times_are_said_to_be_in_seconds(tmp_path):
    (tmp_path / "quiz.csv").write_text("team,Film,Sprint\nAl,3,1:35\nBo,4,1:05\n")
    quiz = read_quiz(tmp_path / "quiz.csv")
    assert quiz.scores[:, 1].tolist() == [95, 65]
    assert "Times in Sprint are counted in seconds." in quiz.reading()
