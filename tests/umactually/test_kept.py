"""Episodes kept in a report folder, on top of a small stand-in for the show."""

import csv
import json
import shlex
import shutil
from hashlib import sha256
from pathlib import Path
from unicodedata import normalize

import polars as pl
import pytest
from xlsxwriter import Workbook

from quizstats.cli.umactually import PREVIEW_NOTE
from quizstats.core import sources
from quizstats.core.errors import InputError
from quizstats.core.spreadsheet import to_csv
from quizstats.umactually import add_episodes, fetch_latest, published, read_league
from support import HOSTILE, NEWEST, ROOT, advised_arguments, refusal, resaved

HEADER = "season,episode,questions,player,won"
PEOPLE = {"ann": "Ann Lee", "bob": "Bob Lee", "cy": "Cy Lee", "hal": "Hal Host"}
FIFTH = "1,5,4,ann,1 2\n1,5,4,BOB LEE,3\n1,5,4,Cy Lee,\n"
MENDED = "1,5,4,ann,1\n1,5,4,BOB LEE,2 3\n1,5,4,Cy Lee,\n"
SIXTH = "1,6,4,Ann Lee,1\n1,6,4,Zoë Quist,2 4\n"
SEVENTH = "1,7,4,zoë quist,1\n1,7,4,Cy Lee,2\n"
SIX_FRIENDS = "".join(
    f"1,{episode},9,{player},1 2 {seat + 3}\n"
    for episode in range(1, 5)
    for seat, player in enumerate("UVWXYZ")
)


def show(games):
    """In each game, Ann wins two questions and Bob one."""
    episode = {
        "season_number": 1,
        "dropouttv_productid": "1",
        "host": "hal",
        "players": [{"id": name} for name in ("cy", "bob", "ann")],
        "questions": [*({"winners": [name]} for name in ("ann", "ann", "bob")), {"shiny": True}],
    }
    people = [{"id": alias, "name": name} for alias, name in PEOPLE.items()]
    episodes = [episode | {"number": number + 1} for number in range(games)]
    return json.dumps({"people": people, "episodes": episodes})


@pytest.fixture(autouse=True)
def folder(write, monkeypatch, empty_cache):
    """`data/episodes` of the report folder that is the working directory."""
    monkeypatch.setenv("QUIZSTATS_DATA", str(write(show(4), NEWEST).parent))
    write((ROOT / "data" / "sources.toml").read_text(), "report/data/sources.toml")
    monkeypatch.chdir(write("", "report/_quarto.yml").parent)
    return Path("data/episodes")


@pytest.fixture
def typed(write):
    return lambda rows, name="night.csv", columns="": write(f"{HEADER}{columns}\n{rows}", name)


@pytest.fixture
def by_hand(typed, folder):
    return lambda rows, name: typed(rows, f"report/{folder}/{name}")


def content(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*")}


def notes(**arguments):
    return " ".join(read_league(**arguments).notes)


def test_the_command_says_what_it_understood_and_keeps_it(quizstats, typed, folder):
    night = typed(FIFTH + "1,6,4,Ann Lee,1\n1,6,4,Bobb Lee,2\n1,7,4,ann,\n")
    run = quizstats("add", night, cwd="data")
    assert run.returncode == 0, run.stderr
    for words in (
        "s01e05 (4 questions, host: Hal Host): Ann Lee 2, Bob Lee 1, Cy Lee 0. Ann Lee won.",
        "Ann Lee and Bobb Lee tied",
        "New players: Bobb Lee.",
        "not as Bob Lee",
        "no results yet: s01e07",
    ):
        assert words in run.stderr
    assert set(content(folder)) == {"s01e05.csv", "s01e06.csv"}
    run = quizstats("wins", "--format", "csv")
    assert "1,Ann Lee,6,6," in run.stdout
    assert PREVIEW_NOTE not in run.stderr


def test_a_preview_keeps_nothing_and_only_the_command_says_so(quizstats, typed, folder):
    path = typed(SIX_FRIENDS)
    assert "`--replace`" in refusal(quizstats("wins", "--add", path))
    assert PREVIEW_NOTE in quizstats("wins", "--add", path, "--replace").stderr
    assert "quizstats add" not in notes(add=path, replace=True)
    assert not folder.exists()


def test_outside_a_report_folder_nothing_is_kept_or_read(typed, tmp_path, monkeypatch):
    add_episodes(path := typed(FIFTH))
    monkeypatch.chdir(tmp_path)
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match="quizstats new DIR"):
        add_episodes(path)
    assert set(tmp_path.rglob("*")) == before
    assert len(read_league().games) == 4


def test_a_bad_file_or_a_failed_write_keeps_nothing(typed, write, folder, monkeypatch):
    add_episodes(typed(FIFTH))
    before = content(folder)
    for bad in (typed("1,7,4,ann,9\n1,7,4,bob,1\n", "bad.csv"), write(show(6), "newer.json")):
        with pytest.raises(InputError, match=bad.name):
            add_episodes([typed(MENDED + SIXTH), bad])

    def fill_the_disk(frame):
        if frame["episode"][0] == 6:
            raise OSError("No space left on device")
        return to_csv(frame)

    monkeypatch.setattr("quizstats.umactually.read.kept.to_csv", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        add_episodes(typed(MENDED + SIXTH))
    assert content(folder) == before


def test_a_kept_file_has_the_rosters_names_and_nothing_private(typed, folder):
    rows = "1,5,9,ann,6,555-0100,owes £5,said Dee\n1,5,9,BOB  LEE,4,,,\n"
    add_episodes(typed(rows, columns=",phone,notes,confirmed"))
    assert (folder / "s01e05.csv").read_text() == (
        f"{HEADER},host,team,score,title,date,confirmed\n"
        "1,5,9,Ann Lee,6,,,,,,yes\n1,5,9,Bob Lee,4,,,,,,yes\n"
    )


@pytest.mark.parametrize(
    ("rows", "columns"),
    [
        ("1,5,4,ann,1,R,-1\n1,5,4,cy,3,,\n1,5,4,bob,2,r,\n", ",team,score"),
        ("1,5,,ann,,3\n1,5,,bob,,0\n", ",score"),
        ('1,5,4,ann,1,@Gia,"-A;\nB; C",1 May\n1,5,4,bob,2,,,\n', ",host,title,date"),
        ("1,5,9,ann,1 1\n1,5,9,bob,2\n", ""),
        (SIX_FRIENDS, ""),
        ("".join(f"2,{n},,{p},,{s}\n" for n in range(4) for s, p in enumerate("UVWXYZ")), ",score"),
    ],
    ids=["teams", "scores", "text", "single numbers", "six sides", "six scores"],
)
def test_a_game_reads_back_alone_as_it_did_in_its_file(typed, rows, columns):
    path = typed(rows, columns=columns)
    preview = read_league(add=path, replace=True)
    add_episodes(path, replace=True)
    kept = read_league()
    assert (kept.games, kept.people) == (preview.games, preview.people)
    assert kept.edition == preview.edition
    assert [note for note in kept.notes if ", row " in note] == []


def test_names_are_safe_in_a_spreadsheet_and_read_back_as_typed(write, folder):
    names = [*HOSTILE, "-Al", "+1", "'Tis"]
    table = pl.DataFrame({"season": 2, "episode": 1, "questions": 3, "player": names})
    add_episodes(write(table.with_columns(won=pl.lit("1 2"), confirmed=True).write_csv()))
    with (folder / "s02e01.csv").open(encoding="utf-8-sig") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)
    assert read_league().games[-1].players == names


def test_adding_again_corrects_and_leaves_no_trace(typed):
    wanted = read_league(add=typed(SIXTH))
    for slip in ("Zoë Qiust", "zoë quist"):
        add_episodes(typed(SIXTH.replace("Zoë Quist", slip)))
        said = " ".join(add_episodes(typed(SIXTH)))
        assert "already known: s01e06" in said
        assert slip not in said
        assert (read_league().people, read_league().edition) == (wanted.people, wanted.edition)


@pytest.mark.parametrize("use", [add_episodes, lambda path, **more: read_league(add=path, **more)])
@pytest.mark.parametrize("episode", [4, 5], ids=["the show's", "kept"])
def test_mostly_other_players_need_replace(typed, folder, use, episode):
    add_episodes(typed(FIFTH))
    before = content(folder)
    others = typed("".join(f"1,{episode},4,{row}\n" for row in ("ann,1", "Y,2", "Z,3 4")))
    with pytest.raises(InputError, match=f"replace s01e0{episode} with mostly other") as error:
        use(others)
    assert content(folder) == before
    assert "after s01e05" in str(error.value)
    assert read_league(shlex.split(str(error.value).split("`")[-2])[-1]).people == ("Y", "Z", "ann")
    use(others, **advised_arguments(error.value)[0])
    assert (content(folder) != before) == (use is add_episodes)


def test_what_replaced_the_show_can_be_corrected_without_replace(typed):
    add_episodes(typed(SIX_FRIENDS), replace=True)
    add_episodes(typed(SIX_FRIENDS.replace("U,1 2 3", "U,1 2 3 9")))
    assert read_league().games[0].scores[0] == 4


def test_files_put_there_by_hand_are_read(write, by_hand, folder):
    by_hand(FIFTH + SIXTH, "May nights.txt")
    write(resaved(f"{HEADER}\n{SEVENTH}")["offset.xlsx"], f"report/{folder}/last.xlsx")
    for name in (".gitkeep", "~$last.xlsx", "README.md"):
        (folder / name).write_text("Not episodes.")
    assert [game.episode for game in read_league().games] == [1, 2, 3, 4, 5, 6, 7]
    assert "Kept in data/episodes: s01e05, s01e06 and s01e07. New players: Zoë Quist." in notes()


@pytest.mark.parametrize(
    ("name", "data"),
    [("photo.png", b"\x89PNG\0"), ("empty.csv", b""), ("more.json", show(6)), ("old/a.csv", "")],
)
def test_anything_else_there_is_an_error(write, typed, folder, name, data):
    write(data, f"report/{folder}/{name}")
    for use in (read_league, lambda: add_episodes(typed(FIFTH), replace=True)):
        with pytest.raises(InputError, match=f"In data/episodes: .*{name.split('/')[0]}"):
            use()


def test_a_workbook_of_several_sheets_is_to_be_added(folder, tmp_path):
    folder.mkdir()
    with Workbook(folder / "weeks.xlsx") as workbook:
        for title, rows in {"One": FIFTH, "Two": SIXTH}.items():
            pl.read_csv(f"{HEADER}\n{rows}".encode()).write_excel(workbook, title)
    with pytest.raises(InputError, match=r"quizstats add weeks\.xlsx --worksheet NAME"):
        read_league(worksheet="Two")
    add_episodes(shutil.move(folder / "weeks.xlsx", tmp_path), worksheet="Two")
    assert read_league().games[-1].code == "s01e06"


def test_files_that_disagree_are_an_error_until_one_is_named_for_the_episode(by_hand, typed):
    by_hand(FIFTH, "a.csv"), by_hand(FIFTH.upper() + SIXTH, "z.csv")
    assert read_league().game("s01e05").scores == (2, 1, 0)
    by_hand(MENDED + SIXTH, "z.csv")
    with pytest.raises(InputError, match=r"a\.csv and z\.csv disagree on s01e05"):
        read_league()
    by_hand(FIFTH, "S01E05.tsv")
    assert "z.csv is outranked by S01E05.tsv, for s01e05" in notes()
    assert "S01E05.tsv is outranked by s01e05.csv" in " ".join(add_episodes(typed(MENDED)))
    assert read_league().game("s01e05").scores == (1, 2, 0)


def test_adding_never_writes_over_what_it_does_not_correct(by_hand, typed):
    path = by_hand(FIFTH + SIXTH, "s01e05.csv")
    with pytest.raises(InputError, match="also holds s01e06"):
        add_episodes(typed(MENDED), replace=True)
    path.rename(path.with_stem("May"))
    by_hand("1,5,4,ann,99\n", "s01e05.csv")
    with pytest.raises(InputError, match="out of range") as error:
        add_episodes(typed(MENDED))
    add_episodes(typed(MENDED), **advised_arguments(error.value)[0])
    assert [game.scores for game in read_league().games[-2:]] == [(1, 2, 0), (1, 2)]


@pytest.mark.parametrize(
    ("rows", "columns"),
    [(FIFTH, ""), ("1,5,,ann,,2,hal\n1,5,,bob,,1\n1,5,,cy,,0\n", ",score,host")],
)
def test_the_show_catches_up_with_the_same_results(typed, write, rows, columns):
    add_episodes(typed(rows, columns=columns))
    newer = read_league(write(show(5), NEWEST))
    assert (read_league().games, read_league().edition) == (newer.games, newer.edition)
    assert read_league().typed_rows().is_empty()
    assert "s01e05.csv does, and is used. The file is no longer needed." in notes()


def test_a_file_that_holds_more_than_the_show_is_still_needed(by_hand, write):
    by_hand(FIFTH + SIXTH, "May.csv"), write(show(5), NEWEST)
    assert "has s01e05 as data/episodes/May.csv does" in notes()
    assert "no longer needed" not in notes()


@pytest.mark.parametrize("rows", [MENDED, FIFTH.replace("1 2", "1 2,Gia")], ids=["won", "host"])
def test_the_show_catches_up_and_differs(typed, write, rows):
    add_episodes(typed(rows, columns=",host"))
    kept = read_league().games[-1]
    shown = read_league(write(show(5), NEWEST)).games[-1]
    assert read_league().games[-1] == kept
    assert kept.checksum != shown.checksum
    assert "data/episodes/s01e05.csv shadows the show's data" in notes()


def test_kept_episodes_go_only_on_top_of_the_default(typed, write, monkeypatch):
    add_episodes(typed(FIFTH + SIXTH))
    assert len(read_league(write(show(4), "copy.json")).games) == 4
    write(show(3), published.SOURCE)
    assert len(published.league().games) == 3
    download = write(show(4), "download.json")
    monkeypatch.setattr(sources, "fetch_latest", lambda _, check: check(download) or download)
    assert fetch_latest() == download


def test_the_same_games_are_one_edition(typed, write, by_hand):
    everything = FIFTH + SIXTH + SEVENTH
    league = read_league(add=typed(everything))
    backwards = [typed(rows, f"{n}.csv") for n, rows in enumerate([SEVENTH, SIXTH, FIFTH])]
    spelt_out = typed(everything.replace("1 2", "2;1,hal,2"), "full.csv", ",host,score")
    saved = [write(data, name) for name, data in resaved(f"{HEADER}\n{everything}").items()]
    rows = write(to_csv(league.typed_rows()), "rows.csv")
    decomposed = typed(normalize("NFD", everything), "mac.csv")
    same = [read_league(add=add) for add in (backwards, spelt_out, decomposed, rows, *saved)]
    add_episodes(typed(SEVENTH + SIXTH))
    by_hand(FIFTH, "first.csv")
    for other in (*same, read_league(), read_league(add=rows)):
        assert (other.edition, other.people) == (league.edition, league.people)
        assert other.typed_rows().equals(league.typed_rows())
    assert league.edition.credit == f"{sources.catalogue()[NEWEST].credit}, with typed episodes"
    assert league.checksums == {NEWEST: sha256(show(4).encode()).hexdigest()}
    mended = read_league(add=typed(MENDED))
    assert mended.edition.sha256 != league.edition.sha256
    pairs = zip(league.games, mended.games, strict=True)
    assert [old.code for old, new in pairs if old.checksum != new.checksum] == ["s01e05"]


def test_the_show_alone_and_tables_alone(typed, write):
    edition = read_league().edition
    assert edition == read_league(write(show(4), "copy.json")).edition
    assert edition.sha256 == sha256(show(4).encode()).hexdigest()
    own = read_league(typed(SIXTH))
    assert (own.edition.credit, own.checksums) == ("typed episodes", {})


def test_a_folder_of_format_1_still_opens(folder):
    shutil.copytree(ROOT / "tests" / "formats" / "episodes-1", folder)
    league = read_league()
    assert [game.summary() for game in league.games[4:]] == [
        "s02e01 (5 questions, host: Gia): Ann Lee 2, =SUM(A1) 1, Zoë Quist -1. Ann Lee won.",
        "s02e02 (4 questions, host: Gia): Ann Lee+Bob Lee 1, Cy Lee 2. Cy Lee won.",
        "s02e03 (9 questions, host: Gia): Bob Lee 1, Cy Lee 2. Cy Lee won.",
        "s02e04 (scores only, host: Gia): Ann Lee 3, Zoë Quist 5. Zoë Quist won.",
        "s02e05 (4 questions, host: Hal Host): Bob Lee 2, Zoë Quist 1. Bob Lee won.",
    ]
    assert (league.games[4].title, league.games[4].date) == ("Back, again", "2026-05-01")
    # A later release that gave these games other checksums would report them all as changed.
    assert [game.checksum for game in league.games[4:6]] == ["1735ba1a", "6172471a"]
