"""Which files are games, and which packet each was played on."""

import json
import re
import shutil

import pytest

from quizstats.core.errors import InputError
from quizstats.quizbowl import bpa, read_tournament
from support import INPUTS

SAMPLES = INPUTS / "buzzes"


@pytest.fixture
def sample(tmp_path):
    return lambda name: shutil.copytree(SAMPLES / name, tmp_path / name)


@pytest.fixture
def packet(write):
    def packet(name, words):
        return write(json.dumps({"tossups": [{"question": "w " * words}] * 5}), f"{name}.json")

    return packet


@pytest.fixture
def game(write):
    """Ann, of the first team, answers each tossup at one of `indexes`."""

    def game(name, packets, indexes, teams=("A", "B"), **fields):
        buzz = {"team": {"name": teams[0]}, "player": {"name": "Ann"}, "result": {"value": 10}}
        questions = [
            {"question_number": n, "buzzes": [buzz | {"buzz_position": {"word_index": index}}]}
            for n, index in enumerate(indexes, 1)
        ]
        sides = [{"team": {"name": team}} for team in teams]
        match = {"packets": packets, "match_teams": sides, "match_questions": questions}
        return write(json.dumps(match | fields), f"{name}.qbj")

    return game


def values(folder, by="player", **options):
    return dict(bpa(read_tournament(folder), by, **options)[by, "bpa"].iter_rows())


def notes(folder):
    return " ".join(read_tournament(folder).coverage())


def question(folder):
    with pytest.raises(InputError) as raised:
        read_tournament(folder)
    assert not re.search("remove|delete", str(raised.value), re.IGNORECASE)
    return str(raised.value)


def edit(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


@pytest.mark.parametrize(
    ("name", "by", "result", "note"),
    [
        ("finals-beside-packet", "player", {"Ann": 25, "Bob": 20}, "1 game"),
        ("lettered-packets", "player", {"Ann": 25, "Bob": 0}, "1 buzz past the last word"),
        ("two-editions", "player", {"Ann": 25, "Bob": 25}, "1 game"),
        ("neg-on-thrown-out", "player", {"Ann": 20, "Bob": 0}, "thrown-out"),
        ("roster-file", "team", {"Otters": 35, "Herons": 17.5}, "export: rosters.qbj"),
    ],
)
def test_the_samples(name, by, result, note):
    assert values(SAMPLES / name, by) == result
    assert note in notes(SAMPLES / name)


def test_a_neg_on_a_thrown_out_tossup_has_no_category_and_no_charge():
    folder = SAMPLES / "neg-on-thrown-out"
    table = bpa(read_tournament(folder), per_category=True).filter(player="Bob")
    assert dict(table["category", "negs"].iter_rows()) == {"History": 0, "Unknown": 1}
    assert values(folder, neg_adjusted=True) == values(folder, live=True) == {"Ann": 20, "Bob": 0}


def test_no_author_in_the_sample_is_a_category():
    categories = read_tournament(SAMPLES / "authors-in-metadata").buzzes["category"]
    assert categories.to_list() == ["Biology", "Physics", "Science", "Science", "Biology"]


def test_a_missing_final_is_named_and_adding_it_works(sample, packet):
    folder = sample("packet-missing")
    packet("packet-missing/Finals 2", 60)
    assert "Round_13_A_C.qbj: its packet, Finals 1, cannot be found" in question(folder)
    packet("packet-missing/Finals 1", 100)
    assert values(folder)["Cy"] == 40


@pytest.mark.parametrize(
    ("named", "present"),
    [
        ("Finals 1", "Packet 1"),
        ("Tiebreakers 1", "Packet 1"),
        ("Packet 1", "Finals 1"),
        ("Packet 1", "Tiebreaker Packet 1"),
        (None, "Finals 1"),
        ("Packet 1 (1)", "Packet 11"),
    ],
)
def test_another_packet_never_stands_in(tmp_path, packet, game, named, present):
    packet(present, 100)
    game("Round_1", named, [100, 50])
    assert "cannot be found" in question(tmp_path)


@pytest.mark.parametrize(
    ("named", "present"),
    [("Packet 3", "Open 03"), ("Open 03", "Packet 3"), (None, "Open 03"), ("Otters", "Packet 3")],
)
def test_a_renamed_packet_is_found(tmp_path, packet, game, named, present):
    packet(present, 100)
    game("Round_3", named, [100, 50])
    assert values(tmp_path) == {"Ann": 25}


def test_a_name_and_round_that_agree_outweigh_any_fit(tmp_path, packet, game):
    packet("Packet 1", 50)
    packet("Packet 2", 60)
    game("Round_1", "Packet 1", [60, 60, 60, 60, 25])
    assert values(tmp_path) == {"Ann": 10}


@pytest.mark.parametrize(("name", "otters"), [("stale-packet-name", 22.5), ("rematch", 20)])
def test_a_stale_name_asks_for_the_round_and_giving_it_works(sample, name, otters):
    folder = sample(name)
    assert re.match("Otters_Herons.qbj: most of its buzzes .* with its round", question(folder))
    (folder / "Otters_Herons.qbj").rename(folder / "Round_1_Otters_Herons.qbj")
    assert values(folder, "team")["Otters"] == otters


def test_a_stale_letter_yields_to_a_packet_that_clearly_fits(tmp_path, packet, game):
    packet("Packet A", 120)
    packet("Packet B", 100)
    game("Round_2", "Packet A", [100, 100, 100, 100, 50])
    assert values(tmp_path) == {"Ann": 10}
    assert "fit Packet B for Round_2.qbj" in notes(tmp_path)


def test_a_team_on_one_packet_twice_asks_and_a_path_settles_it(tmp_path, packet, game):
    packet("Packet A", 100)
    packet("more/Packet B", 80)
    game("Round_1", "Packet A", [50])
    second = game("Round_2", "Packet A", [40], teams=("A", "C"))
    assert "Round_2.qbj: its packet is in doubt, since A would hear" in question(tmp_path)
    edit(second, packets="./more/Packet B.json")
    assert values(tmp_path) == {"Ann": 50}


@pytest.mark.parametrize("rival", ["Finals 1", "later/Packet 1"])
def test_each_path_that_a_tie_advises_works(tmp_path, packet, game, rival):
    packet("Packet 1", 100)
    packet(rival, 200)
    path = game("Round_1", rival.split("/")[-1], [50])
    results = set()
    for advice in re.findall('`("packets": .*?)`', question(tmp_path)):
        edit(path, **json.loads(f"{{{advice}}}"))
        results.add(values(tmp_path)["Ann"])
    assert results == {50, 75}


def test_a_rematch_on_one_name_asks_for_rounds(tmp_path, packet, game):
    packet("Packet 1", 100)
    packet("Packet 2", 80)
    files = game("A_B", "Packet 1", [50, 100]), game("A_B (1)", "Packet 1", [40, 80])
    assert "If they are two games, start each file's name with its own round" in question(tmp_path)
    for number, path in enumerate(files, 1):
        path.rename(tmp_path / f"Round_{number}_A_B.qbj")
    assert bpa(read_tournament(tmp_path))["bpa", "games"].row(0) == (25, 2)


@pytest.mark.parametrize(
    ("name", "packets", "teams"),
    [
        ("Round_1_Aa_B", "Packet 1", ("Aa", "B")),
        ("A_B", "Packet 2", ("A", "B")),
        ("Round_2_A_B", "Packet 1", ("A", "B")),
    ],
)
def test_identical_buzzes_are_one_game(tmp_path, packet, game, name, packets, teams):
    packet("Packet 1", 100)
    packet("Packet 2", 200)
    game("Round_1_Z", "Packet 1", [50, 60])
    game("Round_2_Z", "Packet 2", [140], teams=("A", "C"))
    game(name, packets, [50, 60], teams)
    assert bpa(read_tournament(tmp_path))["team", "bpa", "games"].rows() == [("A", 40, 2)]
    assert f"exported twice: {name}.qbj" in notes(tmp_path)


def test_one_name_at_two_tournaments_is_two_teams():
    tournament = read_tournament(SAMPLES / "two-sites")
    sams = bpa(tournament).filter(player="Sam")["team", "bpa"].rows()
    assert sams == [("Central (Open, north)", 90), ("Central (Open, south)", 0)]
    assert set(bpa(tournament, "game")["tournament"]) == {"Open, north", "Open, south"}


def test_an_unknown_edition_lists_those_that_work(sample):
    folder = sample("two-editions")
    edit(folder / "tournaments/T/index.json", edition="e3")
    assert "names the edition e3, but there are packets only for e1 and e2" in question(folder)
    edit(folder / "tournaments/T/index.json", edition="E1")
    assert values(folder) == {"Ann": 25, "Bob": 24}


def test_two_sets_may_name_their_editions_alike(sample, packet):
    folder = sample("two-editions")
    other = shutil.copytree(folder / "question_sets/S", folder / "question_sets/R")
    edit(other / "index.json", name="R")
    packet("two-editions/question_sets/R/editions/e2/packet_files/Packet 1", 52)
    assert values(folder) == {"Ann": 25, "Bob": 25}


@pytest.mark.parametrize(
    "content",
    ['{"name": "Cup", "registrations": []}', '{"objects": [{"type": "Match", "match_teams": []}]}'],
)
def test_a_folder_of_only_rosters_and_exports_says_what_is_needed(tmp_path, write, content):
    write(content, "cup.qbj")
    assert "holds no .qbj game with buzzes" in question(tmp_path)
