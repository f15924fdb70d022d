"""The chapter's cells, run in this process. Its exhibits are kept, but not drawn."""

import csv
import functools

import pytest

from page_code import execute
from quizstats import exhibits, pubquiz
from quizstats.core.errors import InputError
from quizstats.core.project import root
from quizstats.pubquiz import evaluate
from support import HOSTILE

PAGE = (root() / "posts/pub-quiz/index.qmd").read_text("utf-8")


class Undrawn(exhibits.Chapter):
    def figure(self, *_, **__):
        pass

    def table(self, *_, **__):
        pass


@pytest.fixture(scope="module")
def run():
    """The page's variables, after the cells that come before a heading."""

    def run(until="## Tricks and troubles", **parameters):
        return execute(PAGE[: PAGE.index(until)], parameters)[0]

    # No parameter touches the simulation, so it runs once.
    exploits = evaluate.exploits(evaluate.simulate(alike=True))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exhibits, "Chapter", Undrawn)
        patch.setattr(evaluate, "simulate", functools.cache(evaluate.simulate))
        patch.setattr(evaluate, "exploits", lambda _: exploits)
        yield run


@pytest.fixture(scope="module")
def page(run):
    return run(until="## Would a Bayesian model")


def test_the_schemer_wins_the_example_by_points_but_not_by_rank(page):
    assert "Femi is the schemer" in page["about"]
    assert page["won_by"] == {
        "Asha": ["mean rank", "z-score"],
        "Femi": ["simple total", "mean imputation", "percentage"],
    }


def test_the_worked_examples_show_their_tricks(page):
    impossible, accomplice, *_ = page["finishes"]
    assert [impossible[name] == 1 for name in pubquiz.SYSTEMS] == [False, True, True, True, False]
    assert accomplice["z-score"] == 1 < accomplice["rank"]


def test_the_articles_claims_hold(page):
    assert page["claims"]["verdict"].to_list() == ["holds"] * 10


@pytest.mark.parametrize(("change", "verdict"), [(0.01, "unclear"), (0.1, "fails")])
def test_a_claim_can_fail_or_be_unclear(page, change, verdict):
    [cell] = [cell for cell in PAGE.split("```") if '"pub-quiz-claims"' in cell]
    otherwise = page | {"ties": (change, 0.01)}
    exec(cell.removeprefix("{python}"), otherwise)
    assert otherwise["claims"]["verdict"][5] == verdict


@pytest.mark.parametrize(
    ("parameters", "asha"),
    [
        # Her ranks are 1, 2, 1, 3 and 1, and in Sport she alone has the highest of five scores.
        ({"lower_wins": ["Sport"]}, (12 / 5, 5, True)),
        ({"higher_wins": ["Sport"]}, (8 / 5, 5, True)),
        ({"ignore": ["Bus routes"]}, (7 / 4, 4, True)),
        ({"min_rounds": 6}, (8 / 5, 5, False)),
    ],
)
def test_parameters_apply_to_the_example(run, parameters, asha):
    page = run(**parameters)
    mean_rank, rounds, place = page["places"].filter(player="Asha").drop("player").row(0)
    assert (mean_rank, rounds, place is not None) == asha
    assert "schemer" not in page["about"]


@pytest.mark.parametrize(
    "parameters", [{"lower_wins": ["Darts"]}, {"min_rounds": 0}, {"keep": ["Darts"]}]
)
def test_a_parameter_that_cannot_apply_is_refused(run, parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        run(**parameters)


@pytest.mark.parametrize(
    ("table", "lower_wins", "winner"),
    [
        ([["team", "Film"], ["Al", 0]], [], "Al"),
        ([["team", "Golf"], ["Al", 3], ["Bo", 2], ["Cy", ""]], ["Golf"], "Bo"),
        ([["team", "*", "^a$", *HOSTILE], ["Al", *range(10)], ["Bo", *[7] * 10]], [], "Bo"),
    ],
)
def test_the_derivation_agrees_on_awkward_sheets(run, tmp_path, table, lower_wins, winner):
    with (tmp_path / "quiz.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    page = run(sheet=tmp_path / "quiz.csv", lower_wins=lower_wins)
    assert page["places"].filter(rank=1)["player"].to_list() == [winner]
