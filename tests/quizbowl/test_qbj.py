import json
import shutil
from contextlib import contextmanager

import pytest

from quizstats.core.errors import InputError
from quizstats.quizbowl import bpa, read_tournament
from support import INPUTS, rows

RESULT = {"Di": (25, 2), "Ada": (11.25, 8), "Bo": (pytest.approx(40 / 6), 6), "Cy": (5.625, 8)}
FIRST, SECOND = "games/Round_1_North_South.qbj", "games/Round_2_North_South.qbj"
COPY = "games/Round_1_North_South (1).qbj"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(INPUTS / "buzzes" / "modaq", tmp_path / "modaq")


@contextmanager
def editing(path):
    document = json.loads(path.read_text())
    yield document
    path.write_text(json.dumps(document))


def values(folder):
    table = bpa(read_tournament(folder))
    return {
        player: (value, heard)
        for player, value, heard in table["player", "bpa", "tossups_heard"].iter_rows()
    }


def test_the_sample(folder, quizstats):
    assert values(folder) == RESULT
    run = quizstats("bpa", folder, "--by", "team", "--format", "json")
    assert (rows(run)[0]["team"], rows(run)[0]["bpa"]) == ("North", 22.5)
    assert "fit Packet 2 for games/Round_2" in run.stderr
    assert f"exported twice: {COPY}" in run.stderr


def test_renamed_packets_other_encodings_and_clutter(folder, write):
    for old, new in (("Packet 1", "2025 Open Round 01"), ("Packet 2", "packet2 (1)")):
        path = folder / "packets" / f"{old}.json"
        (folder / f"{new}.json").write_bytes(path.read_text().encode("utf-16"))
        path.unlink()
    shutil.copy(folder / "packet2 (1).json", folder / "packets" / "Packet 2.json")
    write(b"\0\5\x16\7", "modaq/__MACOSX/Round_1.qbj")
    write(b"\0\5\x16\7", "modaq/games/._Round_1.qbj")
    write('{"name": "settings"}', "modaq/settings.json")
    with editing(folder / SECOND) as game:
        del game["packets"]
    assert values(folder) == RESULT


def test_a_replacement_and_a_player_listed_twice(folder):
    (folder / COPY).unlink()
    with editing(folder / FIRST) as game:
        third = game["match_questions"][2]
        third["replacement_tossup_question"] = third["tossup_question"]
        third["tossup_question"] = {"question_number": 3}
        game["match_teams"][0]["lineups"][0]["players"].append({"name": "ada"})
        game["match_teams"][1] |= {"lineups": [], "match_players": []}
    assert values(folder) == RESULT


def test_a_tiebreaker_past_the_packet_is_a_missing_position(folder):
    with editing(folder / SECOND) as game:
        extra = game["match_questions"][0] | {
            "question_number": 5,
            "tossup_question": {"question_number": 9},
        }
        game["match_questions"].append(extra)
        game["tossups_read"] = 5
    assert values(folder) == RESULT


def test_a_buzz_past_the_end_is_at_the_end(folder):
    for name in (FIRST, COPY):
        with editing(folder / name) as game:
            game["match_questions"][1]["buzzes"][1]["buzz_position"]["word_index"] = 12
    assert values(folder) == RESULT
    assert "1 buzz past the last word" in " ".join(read_tournament(folder).notes)


def test_an_export_from_half_time_counts_once_and_a_conflict_stops(folder):
    with editing(folder / COPY) as game:
        del game["match_questions"][2:]
    assert values(folder) == RESULT
    with editing(folder / COPY) as game:
        game["match_questions"][0]["buzzes"][0]["result"]["value"] = 10
    with pytest.raises(InputError, match=r"different buzzes.*add \.old"):
        read_tournament(folder)
    (folder / COPY).rename(folder / f"{COPY}.old")
    assert values(folder) == RESULT


def test_a_missing_packet_is_named(folder):
    (folder / "packets" / "Packet 2.json").unlink()
    with pytest.raises(InputError, match=f"{SECOND}: the packet of round 2 cannot be found"):
        read_tournament(folder)


def test_two_packets_that_fit_equally_stop(folder):
    with editing(folder / SECOND) as game:
        del game["match_questions"][:2]
    with pytest.raises(
        InputError, match=r"Packet 1.json and .*Packet 2.json fit its buzzes equally"
    ):
        read_tournament(folder)


def test_older_pronunciation_guides_are_recognised(folder):
    with editing(folder / "packets" / "Packet 1.json") as packet:
        second = packet["tossups"][1]
        second["question"] = second["question"].replace('("FOR")', "(FOR or FAWR),")
    assert values(folder) == RESULT


def test_question_text_never_reaches_the_output(folder, quizstats):
    path = folder / "packets" / "Packet 1.json"
    path.write_text(path.read_text().replace("seven", "SECRET").replace("none", "SECRET"))
    good = quizstats("bpa", folder, "--per-category", "--format", "csv")
    path.write_text(path.read_text()[:80])
    bad = quizstats("bpa", folder)
    assert (good.returncode, bad.returncode) == (0, 2)
    assert "SECRET" not in good.stdout + good.stderr + bad.stderr


def test_empty_line_ups_hear_nothing(folder):
    with editing(folder / SECOND) as game:
        game["match_teams"][1]["lineups"].append({"first_question": 3, "players": []})
    assert values(folder) == RESULT | {"Cy": (7.5, 6)}


@pytest.mark.parametrize("per_category", [False, True])
def test_a_substitute_who_hears_very_little_has_no_place(folder, per_category):
    def places():
        table = bpa(read_tournament(folder), per_category=per_category)
        return set(table.drop_nulls("rank")["player"])

    assert places() == set(RESULT)
    with editing(folder / SECOND) as game:
        game["tossups_read"] = 6
    assert places() == set(RESULT) - {"Di"}
    assert values(folder)["Di"] == (25, 2)
