"""A user's own tournament: every section and sentence is true of their data."""

import re
from html import unescape

import pytest

from page_code import source_of
from quizstats.exhibits.table_html import frame_of
from support import HOSTILE, INPUTS, SAMPLES

BUZZES = INPUTS / "buzzes"
HEADER = "round,room,tossup,category,team,player,buzz_value,buzz_location_pct"
NO_ROOM = "round,team,player,buzz_value,buzz_location_pct"


@pytest.fixture
def own(write, run_page):
    def run(*rows, header=HEADER):
        return run_page("own.qmd", buzzes=write("\n".join([header, *rows])), tossups=20)

    return run


def sections(page):
    return set(re.findall(r"(?<!#)## (Teams|Categories|Games|What about negs)", page.prose))


def ids(page):
    return {name.removeprefix("bpa-") for name in page.exhibits}


def cells(page, exhibit, tag="td"):
    found = re.findall(rf"<{tag}\b[^>]*>(.*?)</{tag}>", page.html(exhibit))
    return [unescape(re.sub("<[^>]+>", "", cell)) for cell in found]


def test_a_full_tournament_has_every_section_under_its_own_title(run_page):
    page = run_page("own.qmd", buzzes=SAMPLES / "buzzes.csv", title="Spring Open", credit="Jo")
    assert page.finding == (
        "Of 8 players, Emil (South) has the highest BPA, 5.5. "
        "Of 2 teams, South has the highest BPA, 10.0."
    )
    assert sections(page) == {"Teams", "Categories", "Games", "What about negs"}
    assert page.exhibits["bpa-players"]["title"] == "Every player's BPA: Spring Open"
    assert page["Chapter"].call_args.args[1].credit == "Jo"
    assert "rank needs" not in page.exhibits["bpa-players"]["note"]
    assert "Intervals from just 3 games understate the uncertainty." in page["about_players"]
    assert "Chen (North) and Gus (South) fall 1 place." in page["about_movers"]


def test_the_derivation_holds_on_a_folder_of_games(run_page):
    page = run_page("own.qmd", buzzes=BUZZES / "modaq")
    assert page["derived"].height == 2
    figures = {"curve", "top-players", "top-teams"}
    tables = {"players", "teams", "categories", "player-categories", "highest-games", "variations"}
    assert ids(page) == figures | tables | {"solo-leaders", "solo-players"}
    assert page["about_movers"] == "Neither changes the place of anybody in this table."


def test_one_game_has_no_intervals_and_no_section_that_it_cannot_fill(run_page):
    page = run_page("own.qmd", buzzes=BUZZES / "past-the-end.csv")
    assert sections(page) == {"Teams"}
    with_intervals = [name for name, shown in page.exhibits.items() if "interval" in shown["note"]]
    assert with_intervals == [
        "bpa-solo-leaders",
        "bpa-solo-players",
    ]  # A model needs no resampling.
    assert cells(page, "bpa-teams", "th") == ["Rank", "Team", "BPA", "PPG", "Mean buzz"]


def test_without_rooms_the_page_says_why_it_has_no_solo_bpa(own):
    page = own("1,North,Ada,10,0.4", "1,South,Bo,10,0.6", header=NO_ROOM)
    assert "Against empty chairs" not in page.prose
    assert "has no column room and no column tossup" in page.prose


def test_level_players_get_no_story_about_who_climbs(own):
    page = own(*(f"1,1,{n},Art,{'NS'[n % 2]},P{n},10,0.5" for n in range(1, 7)))
    assert page["about_solo"].endswith("these games do not settle the order.")


def test_one_buzz_with_no_room_or_tossup_makes_a_page(own):
    page = own("1,North,Ada,10,0.4", header=NO_ROOM)
    assert page.finding == "Ada (North), the only player, has a BPA of 3.0."
    assert page["derived"].rows() == [("North", pytest.approx(3))]
    assert (sections(page), ids(page)) == (set(), {"players", "curve"})
    assert page["notes"][0] == "1 buzz, 1 with a position, in 1 team game by 1 team."
    assert "5.0% of the tossups heard, with 60.0% of the question still unread" in page.prose


@pytest.mark.parametrize(
    ("buzz", "finding"),
    [("10,", "Nobody has a BPA"), ("-5,0.4", "no BPA is above 0"), ("10,1", "no BPA is above 0")],
)
def test_with_no_early_answer_there_is_only_a_table_of_points(own, buzz, finding):
    page = own(f"1,North,Ada,{buzz}", header=NO_ROOM)
    assert finding in page.finding
    assert (sections(page), ids(page)) == (set(), {"players"})
    assert "BPA" not in cells(page, "bpa-players", "th")


def test_nobody_is_called_first_when_nobody_has_a_place(own):
    untimed = [f"{n},1,1,Art,North,Ada,10,\n{n},1,2,Art,South,Bo,10," for n in (2, 3)]
    page = own("1,1,1,team,North,Ada,10,0.4", "1,1,2,player,South,Bo,10,0.5", *untimed)
    assert page.finding == (
        "Too few games have buzz positions to rank any player. "
        "In those that do, Ada (North) has the highest BPA, 3.0."
    )
    assert ids(page) == {"players", "teams", "curve", "player-categories"}
    assert "rank needs" in page.exhibits["bpa-players"]["note"]
    assert page["notes"][1] == "Left out of exact BPA: 2 games with no positions."


def test_a_tie_is_shared_and_a_namesake_of_an_alias_keeps_their_name(own):
    page = own("1,1,1,Art,A,Wang Anshi,10,0.5", "1,1,2,Art,B,Bo,10,0.5")
    assert page.finding.startswith("Of 2 players, Bo (B) and Wang Anshi (A) share the highest BPA")


def test_awkward_names_stay_text_in_headings_and_merged_cells(own):
    quoted = ['"{}"'.format(name.replace('"', '""')) for name in HOSTILE]
    page = own(
        *(f"1,1,{n + 1},{quoted[n % 2 * 6]},{quoted[0]},{quoted[n]},10,0.{n}" for n in range(8))
    )
    table = "bpa-player-categories"
    assert cells(page, table, "th") == ["Player", HOSTILE[0], HOSTILE[6]]
    assert cells(page, table)[::3] == [f"{name} {HOSTILE[0]}" for name in HOSTILE]
    assert "<b>" not in page.html(table)


def test_categories_that_would_not_fit_as_columns_are_listed(own):
    page = own(*(f"1,1,{n},Category {n},A,Ada,10,{1 - n / 10}" for n in range(1, 7)))
    name, listing = cells(page, "bpa-player-categories")
    assert (name, listing.count(";")) == ("Ada A", 5)
    assert listing.startswith("Category 6: 18.0; Category 5: 15.0")


@pytest.mark.usefixtures("without_solo")
def test_no_player_of_a_large_tournament_is_cut_off(own):
    page = own(*(f"1,{n},1,C{n % 2},Team {n},Player {n},10,0.5" for n in range(601)))
    for table in ("bpa-players", "bpa-player-categories"):
        assert frame_of(page.exhibits[table]["shown"]).height == 601


def test_the_page_of_another_tournament_never_names_the_threads():
    assert "regionals" not in source_of("bpa", "own.qmd").lower()
