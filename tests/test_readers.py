"""Whatever a file holds, the outcome is a result or our own error, and it comes quickly."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from quizstats import pubquiz, quizbowl, umactually
from quizstats.core.errors import QuizstatsError
from support import INPUTS, refusal

fuzz = settings(max_examples=150)
ODD_CELLS = [
    *[
        "",
        "",
        "",
        "0",
        "1",
        "-1",
        "2.5",
        "1,200",
        "1e999",
        "nan",
        "9" * 30,
        "50%",
        "1:05",
        "x",
        "-",
    ],
    *[
        "Total",
        "Max",
        "#",
        "player",
        "round",
        "score",
        "Ada",
        "North",
        "*",
        "^a$",
        "\u200b",
        "²",
        "٣",
        '"',
    ],
]
ODD_VALUES = [None, "", " ", "x", "\u200b", -1, 0, 1, 3, 10**30, 2.5, True, [], {}, [{}], ["x"]]
EPISODES = {
    "people": [{"id": name, "name": name} for name in "abcd"],
    "teams": [{"id": "t", "players": ["c", "d"]}],
    "episodes": [
        {
            "season_number": "1",
            "number": "1",
            "host": "d",
            "players": [{"id": "a", "score": 1}, {"id": "b"}],
            "teams": [{"id": "t"}],
            "questions": [{"winners": ["a", "t"], "shiny": True}, {"winners": []}],
        }
    ],
}


@st.composite
def damaged_table(draw, *names):
    text = (INPUTS / draw(st.sampled_from(names))).read_text("utf-8-sig").replace("\t", ",")
    lines = [line.split(",") for line in text.splitlines()]
    for _ in range(draw(st.integers(1, 4))):
        row = draw(st.integers(0, len(lines) - 1))
        column, cell = draw(st.integers(0, len(lines[row]) - 1)), draw(st.sampled_from(ODD_CELLS))
        match draw(st.integers(0, 6)):
            case 0:
                lines = lines[: row + 1]
            case 1:
                lines.insert(row, list(lines[row]))
            case 2:
                lines = [line[:column] + line[column + 1 :] or [""] for line in lines]
            case 3:
                lines[1:] = [[*line[:column], cell, *line[column + 1 :]] for line in lines[1:]]
            case _:
                lines[row][column] = cell
    return "\n".join(map(",".join, lines))


@st.composite
def damaged_json(draw, text):
    document = node = json.loads(text)
    while True:
        key = draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and draw(st.integers(0, 5))):
            break
        node = node[key]
    if draw(st.integers(0, 3)):
        node[key] = draw(st.sampled_from(ODD_VALUES))
    else:
        del node[key]
    return json.dumps(document)


def use_league(path):
    league = umactually.read_league(path)
    return league.summary(), umactually.wins(league), umactually.model.design(league, "current")


def use_quiz(path):
    quiz = pubquiz.read_quiz(path)
    return quiz.reading(), pubquiz.compare_systems(quiz), pubquiz.path_to_victory(quiz)


def use_tournament(path):
    tournament = quizbowl.read_tournament(path)
    tournament.coverage()
    quizbowl.bpa(tournament, per_category=True, intervals=True)
    quizbowl.bpa(tournament, "game", method="published")
    quizbowl.bpa(tournament, "team", neg_adjusted=True)


def attempt(use, content, name="file.csv"):
    with TemporaryDirectory() as folder, suppress(QuizstatsError):
        Path(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
        use(Path(folder, name))


@fuzz
@given(damaged_table("episodes/new-season.csv"))
def test_typed_episodes(text):
    attempt(use_league, text)


@fuzz
@given(damaged_json(json.dumps(EPISODES)))
def test_json_episodes(text):
    attempt(use_league, text, "file.json")


@fuzz
@given(
    damaged_table(
        *(f"pubquiz/{n}" for n in ("clean.csv", "long.tsv", "rounds-in-rows.csv", "no-header.csv"))
    )
)
def test_score_sheets(text):
    attempt(use_quiz, text)


@fuzz
@given(st.lists(st.lists(st.sampled_from(ODD_CELLS[:-1]), min_size=1, max_size=5), max_size=5))
def test_any_small_grid_as_a_score_sheet(lines):
    attempt(use_quiz, "\n".join(map(";".join, lines)))


@fuzz
@given(damaged_table("buzzes/flat.csv"))
def test_flat_buzzes(text):
    attempt(use_tournament, text)


@fuzz
@given(st.data(), st.sampled_from(["games/Round_2_North_South.qbj", "packets/Packet 2.json"]))
def test_qbj(data, name):
    with TemporaryDirectory() as scratch, suppress(QuizstatsError):
        folder = shutil.copytree(INPUTS / "buzzes" / "modaq", Path(scratch, "modaq"))
        (folder / name).write_text(data.draw(damaged_json((folder / name).read_text())))
        use_tournament(folder)


@given(st.binary(max_size=60), st.sampled_from([use_league, use_quiz, use_tournament]))
def test_any_bytes(content, use):
    attempt(use, content)


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", "\n".encode("utf-16")])
@pytest.mark.parametrize(
    ("read", "name"),
    [
        (umactually.read_league, "a.csv"),
        (umactually.read_league, "a.json"),
        (pubquiz.read_quiz, "a.xlsx"),
        (quizbowl.read_tournament, "a.csv"),
        (quizbowl.read_tournament, "games/a.qbj"),
    ],
)
def test_an_empty_file_gives_one_message(write, tmp_path, caplog, content, read, name):
    path = write(content, name)
    with pytest.raises(QuizstatsError, match=f"{path.name} is empty"):
        read(tmp_path / Path(name).parts[0])
    assert caplog.messages == []


def capped(*arguments):
    """Run a command with 10 s of processor time, and fail if it takes over 600 MB."""
    if sys.platform != "linux":
        pytest.skip("needs Linux's limits on memory")
    script = """
import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
status = subprocess.call([sys.executable, "-m", "quizstats", *sys.argv[1:]])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
sys.exit(status if peak < 600e6 else f"took {peak} bytes")
"""
    return subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("wins --episodes", "a.csv"),
        ("wins --episodes", "a.json"),
        ("pubquiz", "a.csv"),
        ("bpa", "a.csv"),
        ("bpa", "games/a.qbj"),
    ],
)
def test_a_huge_file_is_refused(write, tmp_path, command, name):
    with write("", name).open("wb") as file:
        file.truncate(20_000_000_000)
    assert "limit" in refusal(capped(*command.split(), tmp_path / Path(name).parts[0]))


def unpacks_hugely():
    file = io.BytesIO()
    with (
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("content.xml", "w") as part,
    ):
        for _ in range(300):
            part.write(bytes(1_000_000))
    return file.getvalue()


def one_far_cell():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "team")
        sheet.write(900_000, 9_000, 1)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        unpacks_hugely,
        one_far_cell,
        lambda: "," * 1_000_000,
        lambda: "a," * 9_000 + "\n1" * 1_000_000,
        lambda: ("1," * 299 + "1\n") * 70_000,
        lambda: "player,round,score\n" + "".join(f"p{n},r{n},1\n" for n in range(20_000)),
    ],
    ids=["unpacks", "far cell", "wide", "ragged", "many cells", "sparse"],
)
def test_a_sheet_that_spreads_is_refused(write, content):
    assert "limit" in refusal(capped("pubquiz", write(content())))
