"""The chapter's two pages, run in this process. Their exhibits are kept, but not drawn."""

import csv
import functools
import re

import polars as pl
import pytest

from page_code import execute, source_of
from quizstats import exhibits, pubquiz
from quizstats.core.errors import InputError
from quizstats.exhibits.table_html import frame_of
from quizstats.pubquiz import evaluate
from support import HOSTILE, INPUTS

PAGE, OWN = (source_of("pub-quiz", name) for name in ("index.qmd", "own.qmd"))
SHEETS = INPUTS / "pubquiz"


class Undrawn(exhibits.Chapter):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.notes, self.shown, self.frames = {}, {}, {}

    def finding(self, words):
        self.found = words

    def figure(self, exhibit_id, plot, *, note="", **_):
        self._keep(exhibit_id, plot.data, note)

    def table(self, exhibit_id, table, *, note="", **_):
        name = self._keep(exhibit_id, frame_of(table), note)
        self.shown[name] = [column.column_label for column in table._boxhead if column.visible]

    def _keep(self, exhibit_id, frame, note):
        name = exhibit_id.removeprefix("pub-quiz-")
        self.frames[name], self.notes[name] = frame, note
        return name


@pytest.fixture(scope="module", autouse=True)
def undrawn():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exhibits, "Chapter", Undrawn)
        yield


def first_quiz(**parameters):
    """The default page's variables, as far as its first quiz goes."""
    return execute(PAGE[: PAGE.index("## Tricks and troubles")], parameters)[0]


@functools.cache
def whole_page():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pubquiz, "latent_skill", even_chances)
        return execute(PAGE, {}, inline=True)


@pytest.fixture
def page():
    return whole_page()[0]


def even_chances(quiz, min_rounds=None, **chances):
    """In place of the model, which has tests of its own. Skill follows the chance."""
    chance = pl.col("player").replace_strict(chances, default=0.18, return_dtype=pl.Float64)
    table = pubquiz.standings(quiz, min_rounds=min_rounds)[:, :4]
    return table.with_columns(probability_best=chance, skill=chance, lower_95=-1.0, upper_95=1.0)


@pytest.fixture
def own(tmp_path, monkeypatch):
    """The variables and prose of a user's page, for one of the sheets or for some rows."""

    def run(sheet, chances=None, **parameters):
        monkeypatch.setattr(
            pubquiz, "latent_skill", functools.partial(even_chances, **chances or {})
        )
        path = SHEETS / sheet if isinstance(sheet, str) else written(tmp_path, sheet)
        return execute(OWN, {"sheet": path, **parameters}, inline=True)

    return run


def written(folder, table):
    with (folder / "quiz.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(table)
    return folder / "quiz.csv"


def test_the_schemer_wins_the_example_by_points_but_not_by_rank(page):
    assert "Femi is the schemer" in page["about"]
    assert "Add up the points, and Femi wins. Rank each round, and Asha wins." in page["about"]
    assert page["won_by"] == {
        "Asha": ["mean rank", "z-score"],
        "Femi": ["simple total", "mean imputation", "percentage"],
    }


def test_the_scoreboards_show_their_tricks(page):
    assert page["chapter"].frames["trick-impossible"].rows() == [
        ("Ada", 1, 8, 0, None, 8),
        ("Ben", 1, 8, 0, 8, None),
        ("You", 2, 10, None, 5, 5),
    ]
    for told in (
        "You come 1st on points. By mean rank your victims all tie for first in that round, and "
        "you come 3rd.",
        "You come 1st by z-score. By mean rank a landslide is just one win, and you come joint 2nd",
        "You are 1st on points, but only joint 3rd by mean rank.",
        "That leaves you 3rd on points, but mean rank never notices, and puts you 1st.",
        "with a mean rank of 1 that nobody can beat",
    ):
        assert told in whole_page()[1]
    assert page["finishes"].row(0) == ("An impossible round", 3, 1, 1, 1, 3)
    assert "dash" not in page["chapter"].notes["trick-slip"]


def test_the_simulations_go_the_way_that_the_prose_says(page):
    def clearly(change, error):
        return (change > 2 * error) - (change < -2 * error)

    way = {key: clearly(*estimate) for key, estimate in page["gain"].items()}
    assert {key for key in way if way[key] != 1} == {
        ("impossible_round", "rank"),
        ("skipping", "total"),
        ("leaving", "total"),
        ("leaving_after_half", "total"),
    }
    assert 0 not in way.values()
    assert page["gain"]["leaving_after_half", "rank"][0] < page["gain"]["leaving", "rank"][0] / 2
    wins = page["best_wins"]
    for rival in set(pubquiz.SYSTEMS) - {"z-score"}:
        assert clearly(*evaluate.estimate(wins["differ", "z-score"] - wins["differ", rival])) == 1
    assert wins["differ", "total"].mean() < wins["alike", "total"].mean()
    assert wins["differ", "rank"].mean() > wins["alike", "rank"].mean()
    assert page["hardest_to_rig"] == "rank"
    assert page["rivals_lead"] < 0.05


def test_the_articles_claims_hold_and_its_z_score_is_corrected(page):
    assert page["claims"]["verdict"].to_list() == ["holds"] * 10
    [correction] = page["corrections"]
    assert "+2.47 among 8 players, not +45" in correction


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
def test_parameters_apply_to_the_example(parameters, asha):
    page = first_quiz(**parameters)
    mean_rank, rounds, place = page["places"].filter(player="Asha").drop("player").row(0)
    assert (mean_rank, rounds, place is not None) == asha
    assert "schemer" not in page["about"]


@pytest.mark.parametrize(
    "parameters", [{"lower_wins": ["Darts"]}, {"min_rounds": 0}, {"keep": ["Darts"]}]
)
def test_a_parameter_that_cannot_apply_is_refused(parameters):
    with pytest.raises(InputError, match=next(iter(parameters))):
        first_quiz(**parameters)


@pytest.mark.parametrize(
    ("table", "lower_wins", "winner"),
    [
        ([["team", "Film"], ["Al", 0]], [], "Al"),
        ([["team", "Golf"], ["Al", 3], ["Bo", 2], ["Cy", ""]], ["Golf"], "Bo"),
        ([["team", "*", "^a$", *HOSTILE], ["Al", *range(10)], ["Bo", *[7] * 10]], [], "Bo"),
    ],
)
def test_the_notebook_takes_awkward_sheets(tmp_path, table, lower_wins, winner):
    page = first_quiz(sheet=written(tmp_path, table), lower_wins=lower_wins)
    assert page["places"].filter(rank=1)["player"].to_list() == [winner]


EVERY_EXHIBIT = "standings path systems skills raw"


@pytest.mark.parametrize(
    ("sheet", "parameters", "finding", "race", "shown"),
    [
        (
            "clean.csv",
            {},
            "Cleo wins. The winning mean rank is 1.50, ahead of Esi on 2.25.",
            "Cleo went clear in round 4, Sport, and stayed there.",
            EVERY_EXHIBIT,
        ),
        (
            "two-nights.csv",
            {},
            "Otters wins. The winning mean rank is 1.25, ahead of Herons on 1.75.",
            "Otters led from start to finish.",
            EVERY_EXHIBIT,
        ),
        (
            [["team", "Film", "Maps", "Art"], ["Al", 1, 2, 2], ["Bo", 2, 1, 1]],
            {},
            "Al wins. The winning mean rank is 1.33, ahead of Bo on 1.67.",
            "It took the last round, Art, to put Al clear.",
            EVERY_EXHIBIT,
        ),
        (
            "out-of-ten.csv",
            {},
            "Asha and Bruno share first place. The winning mean rank is 1.50.",
            "",
            EVERY_EXHIBIT,
        ),
        (
            "one-score-column.csv",
            {},
            "Otters wins. Next place goes to Herons.",
            "",
            "standings skills raw",
        ),
        (
            "clean.csv",
            {"min_rounds": 5},
            "Nobody played enough rounds for a place.",
            "",
            "standings skills raw",
        ),
    ],
)
def test_an_own_page_leads_with_the_result(own, sheet, parameters, finding, race, shown):
    page, prose = own(sheet, **parameters)
    assert (page["chapter"].found, page["race"]) == (finding, race)
    assert list(page["chapter"].frames) == shown.split()
    assert ("Would other scoring" in prose) == ("systems" in shown)
    assert not re.search("made-up|simulat|[Tt]he article", prose)


def test_one_player_has_nobody_to_beat(tmp_path):
    sheet = written(tmp_path, [["team", "Film", "Maps"], ["Al", 1, 2]])
    page, prose = execute(OWN, {"sheet": sheet}, inline=True)
    assert page["chapter"].found == "Al is the only player on the sheet, and has nobody to beat."
    assert list(page["chapter"].frames) == ["standings", "raw"]
    assert "How the sheet was read" in prose
    assert not re.search("Bayesian|rivals|ranked", prose)


def test_a_visitor_tops_nothing_and_the_notes_say_why(own):
    page, _ = own("one-round-visitor.csv", chances={"Visitor": 0.4})
    chapter = page["chapter"]
    assert "Visitor" not in chapter.frames["path"]["player"]
    assert [chapter.frames[name]["player"][-1] for name in ("standings", "skills", "raw")] == [
        "Visitor"
    ] * 3
    for name in ("standings", "path", "systems"):
        assert chapter.notes[name].endswith("A place needs 3 rounds, so Visitor has none.")
    assert "Grey means" in chapter.notes["skills"]
    assert page["doubt"] == (
        "The model gives Cleo an 18% chance and Visitor a 40% chance of being the best player. "
        "Before the quiz, everyone had one chance in 6."
    )


def test_notes_explain_no_mark_that_is_absent(own):
    notes = own("out-of-ten.csv")[0]["chapter"].notes
    assert not re.search("dash|gap|missed|Grey|place|lowest|only", " ".join(notes.values()))
    assert "best score stands in" not in first_quiz()["chapter"].notes["proportions"]


def test_one_round_shows_its_scores(own):
    chapter = own("one-score-column.csv")[0]["chapter"]
    assert chapter.shown["standings"] == ["Place", "Player", "Score"]
    assert chapter.frames["standings"]["score"].to_list() == [61, 55, 48, 40]


def test_many_rounds_are_numbered_to_fit_the_page(own):
    names = [f"Subject {letter}" for letter in "ABCDEFGHIJKL"]
    chapter = own([["team", *names], ["Al", *[5, 7] * 6], ["Bo", *[6] * 12]])[0]["chapter"]
    assert chapter.shown["standings"][4:] == list("123456789")
    assert chapter.frames["standings"].columns[4:] == names
    assert chapter.notes["standings"].startswith("Round 1 is Subject A, 2 is Subject B")
    assert "room for 9 of the 12 rounds, and the CSV has 12." in chapter.notes["standings"]


def test_systems_that_add_points_are_left_out_when_the_lowest_always_wins(own):
    page, _ = own("out-of-ten.csv", lower_wins=["Film", "Music"])
    assert page["chapter"].shown["systems"] == ["Player", "Mean rank", "Z-score"]
    assert page["choice"] == "First place goes to Asha and Bruno by mean rank and z-score."


def test_an_own_page_takes_its_title_and_credit(own):
    edition = own("clean.csv", title="Friday quiz", credit="Zoë")[0]["chapter"].edition
    assert (edition.name, edition.credit) == ("Friday quiz, clean.csv", "Zoë")


def test_an_own_page_says_when_the_quiz_is_too_big_for_the_model(monkeypatch):
    monkeypatch.setattr(pubquiz.model, "MAX_SCORES", 19)
    page, _ = execute(OWN, {"sheet": SHEETS / "clean.csv"})
    assert page["doubt"].endswith("takes at most 19 scores, and this quiz has 20.")
    assert "skills" not in page["chapter"].frames
