"""The thread's figures, and the reference values for 2018 ACF Regionals."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from quizstats.core.errors import InputError
from quizstats.exhibits.table_html import frame_of
from quizstats.quizbowl import bpa, buzz_curves, published, read_tournament
from quizstats.quizbowl.read import REGIONALS
from support import SAMPLES


@pytest.fixture(scope="module")
def regionals(real_data):
    real_data(REGIONALS)
    return read_tournament()


@pytest.fixture(scope="module")
def page(regionals, real_data, run_page):
    real_data("acf-regionals-2018-bonuses.tsv")
    return run_page("index.qmd")


def test_coverage(regionals):
    read, left_out, *_ = regionals.coverage()
    assert read.startswith("16,854 buzzes")
    assert read.endswith("737 games among 143 teams.")
    assert "53 games with no positions, and 154 tossups" in left_out


def test_every_published_figure(regionals, page):
    assert dict(page["checks"]["verdict"].value_counts().iter_rows()) == {
        "reproduced": 73,
        "corrected": 6,
        "no data": 16,
    }
    assert round(page["miscounted"], 2) == 25.03
    teams = bpa(regionals, "team", method="published")[4:7]
    expected = [("Cambridge A", 23.84), ("McGill A", 23.57), ("Maryland A", 23.11)]
    assert list(zip(teams["team"], teams["bpa"].round(2), strict=True)) == expected


def test_both_game_tables_are_the_threads(page):
    ours = pl.concat([page["highest"], page["closest"]])
    theirs = [set(game["teams"]) for game in published.FIGURES["games"]]
    assert [set(teams) for teams in ours["team", "team_loser"].iter_rows()] == theirs


def test_players_with_few_positions_have_no_place(regionals):
    table = bpa(regionals, method="published").filter(pl.col("rank").is_null()).head(2)
    assert table.select(
        "player", pl.col("bpa").round(2), "games_with_positions", "games"
    ).rows() == [
        ("Itamar Naveh-Benjamin", 15.47, 3, 11),
        ("Caleb Kendrick", 14.80, 2, 11),
    ]


@pytest.mark.parametrize(
    ("by", "name", "value", "heard"),
    [
        ("team", "Penn A", 27.626, 220),
        ("team", "Berkeley A", 26.916, 220),
        ("team", "Columbia A", 24.553, 218),
        ("player", "Wang Anshi", 16.720, 220),
        ("player", "Adam Silverman", 13.020, 225),
    ],
)
def test_exact_values(regionals, by, name, value, heard):
    found = bpa(regionals, by).filter(pl.col(by) == name)["bpa", "tossups_heard"].row(0)
    assert found == (pytest.approx(value, abs=0.0005), heard)


def test_exact_puts_a_game_of_18_first(regionals):
    first = bpa(regionals, "game")["team", "opponent", "tossups_heard"].row(0)
    assert first == ("Northwestern A", "Ohio State A", 18)


def test_upsets(page):
    assert (page["upsets"].height, page["decisive"].height) == (85, 592)
    # The thread puts this one down to bonuses.
    assert page["explained"].filter(team="McGill A", team_loser="Toronto A")["conversion"].item()


def test_the_crossing_pair_really_crosses(page):
    first, second = page["crossing"].partition_by("name")
    gap = first["answered"] - second["answered"]
    assert gap.min() < -0.03 < 0.03 < gap.max()
    early, broad = (page["crossing"].filter(name=page[who]["name"]) for who in ("early", "broad"))
    assert (early["answered"] - broad["answered"])[50] > 0.03


def test_the_finding_and_the_sense_of_scale(page):
    assert page.finding.startswith("Eric Mukherjee of Penn A had the highest BPA")
    assert "16.7, against 1.7 for the median player" in page.finding
    assert page["players"]["bpa"].arg_max() == 0
    assert "a higher BPA than 122 of the 140 ranked teams." in page["about_players"][1]
    assert "0.5 + 0.2 + 0 = 0.7 of a tossup out of 20, which is a BPA of 3.5." in page.prose
    assert "40.8% of the tossups heard, with 29.1% of the question" in page.prose


def test_the_stories_told_in_fixed_words_hold(page):
    patient, quick, rest = page["patient"], page["quick"], page["rest"]
    assert patient["team"] == page["meeting"]["team"]
    assert patient["rebounds"] == quick["negs"]
    assert patient["live_position"] > quick["live_position"]
    assert (rest["bonuses"] > rest["bonuses_loser"]).mean() > 0.5
    assert page["commonest"]["cause"] == "Waiting out negs"
    assert (page["measures"], page["forecasts"]) == ("does measure", "does not make for better")
    assert page["methods"]["published_rank"].null_count() == 2


def test_two_of_the_three_wrong_scores_belong_to_rematches(page):
    assert page["rematches"]["winner", "round", "quoted", "score"].rows() == [
        ("Penn A", 9, "BPA", "410–205"),
        ("Penn A", 12, "score", "375–240"),
        ("Ohio State A", 1, "BPA", "320–240"),
        ("Northwestern A", 16, "score", "385–215"),
    ]
    maryland, _, ohio, delaware = page["chapter"].reproduction.call_args.kwargs["corrections"]
    assert "5th among teams, with 25.03. Counting all 13 of its packets gives 23.11" in maryland
    assert ohio.endswith(
        "round 16. The game that it lists is round 1, which Ohio State A won 320–240."
    )
    assert delaware.endswith("Delaware 490–115, but the data adds up to 490–110.")


def test_every_player_has_a_row_overall_and_by_category(regionals, page):
    for table in ("bpa-players", "bpa-player-categories"):
        assert frame_of(page.exhibits[table]["shown"]).height == regionals.roster.height == 526
    first = page.exhibits["bpa-player-categories"]["data"].row(0, named=True)
    assert (first["player"], first["alias"]) == ("Eric Mukherjee", "Wang Anshi")
    assert first["bpa_Science"] == pytest.approx(35.209, abs=0.0005)


def test_aliased_players_go_by_their_known_names(regionals, page):
    assert page.exhibits["bpa-top-players"]["shown"].data["name"][0] == "Eric Mukherjee (Penn A)"
    for table in ("bpa-categories", "bpa-variations", "bpa-methods"):
        assert "Jakob Myers <br><small>as Jakob D2</small>" in page.html(table)
    for name in ("Wang Anshi", "Wang Anshi (Penn A)", "Eric Mukherjee"):
        assert set(buzz_curves(regionals, [name])["name"]) == {"Eric Mukherjee (Penn A)"}


@pytest.mark.usefixtures("regionals")
def test_the_command_shows_both_names(quizstats):
    assert "1  Eric Mukherjee, as Wang Anshi" in quizstats("bpa").stdout


def test_another_tournament_is_ranked_and_the_threads_parts_stay(page, run_page):
    own = run_page("index.qmd", buzzes=SAMPLES / "buzzes.csv", curve="South")
    assert own["players"].equals(bpa(read_tournament(SAMPLES / "buzzes.csv"), intervals=True))
    assert set(own["drawn"]["name"]) == {"South"}
    for name in ("causes", "methods", "checks"):
        assert_frame_equal(own[name], page[name])


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"tossups": 0}, "must be from 1"),
        ({"curve": "Chris Rey"}, "Did you mean Chris Ray"),
    ],
)
def test_a_parameter_says_why_it_cannot_work(page, run_page, given, reason):
    with pytest.raises(InputError, match=reason):
        run_page("index.qmd", **given)


def test_solo_bpa_agrees_with_an_independent_trial(page):
    trial = {"Eric Mukherjee": 25.9, "Aseem Keyal": 23.1, "Chris Ray": 22.1}
    assert dict(page["solo"]["player", "bpa"][:3].rows()) == pytest.approx(trial, abs=0.5)
    assert page["solo"]["plain_rank"][2] == 8
    winners = dict(page["on_winners"]["rating", "log_loss"].rows())
    trial = {
        "Tossup points": 0.44,
        "Plain BPA": 0.405,
        "Points per bonus": 0.378,
        "The race": 0.377,
    }
    assert winners == pytest.approx(trial | {page["BOTH"]: 0.37}, abs=0.012)


def test_company_accounts_for_every_move_and_only_ever_costs(page):
    moves, company = page["moves"], page["company"]
    assert (moves["gained"] == moves["team_mates"] + moves["opponents"] + moves["rest"]).all()
    assert (company["with_both"] < company["with_mates"]).all()
    assert (company["with_both"] <= 1.001 * company["with_opponents"]).all()  # equal, if alone


def test_what_the_chapter_says_of_the_races_assumptions_and_sites_is_so(page):
    assert page["negs_and_skill"] > 0.3
    assert page["specialism"] > 2
    assert page["waited"] > 3 * page["unhurried"]
    assert (page["sites"]["solo_bpa"] > page["sites"]["plain_bpa"]).all()
    assert (page["moves"]["solo_bpa"] > page["moves"]["plain_bpa"]).mean() > 0.9
