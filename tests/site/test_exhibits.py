import json
import os
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import polars as pl
import pybtex.database
import pytest
from nbclient import NotebookClient
from PIL import Image

from quizstats.core import cache
from quizstats.core.project import ROOT
from support import HOSTILE, INPUTS


def listing(site):
    return json.loads((site / "exhibits.json").read_text())


def svg_text(path):
    return " ".join(node.text or "" for node in ElementTree.parse(path).iterfind(".//{*}text"))


def test_published_ids_keep_their_pages(site):
    """Other people link to these. Add to the list; never change or remove a line."""
    pinned = Path(__file__).with_name("published-ids.txt").read_text().split()
    assert sorted(f"{exhibit['page']}#{exhibit['id']}" for exhibit in listing(site)) == pinned


@pytest.mark.parametrize("which", ["site", "own_site"])
def test_every_exhibit_can_be_downloaded_and_cited(request, which):
    site = request.getfixturevalue(which)
    for exhibit in listing(site):
        files = {kind: site / path for kind, path in exhibit["files"].items()}
        (entry,) = pybtex.database.parse_string(exhibit["bibtex"], "bibtex").entries.values()
        assert exhibit["edition"][-8:] in entry.fields["note"]
        assert exhibit["edition"] in exhibit["citation"]
        data = pl.read_csv(files["csv"], infer_schema=False)
        assert set(data["data_edition"]) == {exhibit["edition"]}
        assert data["data_credit"][0] in exhibit["citation"]
        if exhibit["kind"] == "figure":
            words = svg_text(files["svg"])
            assert exhibit["title"] in words
            assert exhibit["edition"][-8:] in words
            with Image.open(files["png"]) as image:
                assert image.width > 2000


@pytest.mark.parametrize(
    ("name", "column", "number"),
    [
        ("leaderboard-wins", "wins", "g"),
        ("skill-mean-rank", "mean_rank", ".1f"),
        ("skill-matchups", "win_probability", ".0%"),
        ("season-head-to-head", "chance_better", ".0%"),
        ("pub-quiz-accuracy", "best_wins", ".1%"),
        ("bpa-top-players", "bpa", ".1f"),
    ],
)
def test_a_csv_holds_the_numbers_written_on_its_figure(site, name, column, number):
    values = pl.read_csv(site / "exhibits" / f"{name}.csv")[column]
    written = Counter(svg_text(site / "exhibits" / f"{name}.wide.svg").split())
    assert Counter(format(value, number) for value in values) <= written


def test_awkward_names_stay_text_in_charts_and_spreadsheets(own_site):
    for name in ("season-skills", "pub-quiz-path", "bpa-top-players"):
        words = svg_text(own_site / "exhibits" / f"{name}.svg")
        assert [
            who for who in HOSTILE if who not in words.replace("\u00a0", "").replace("  ", " ")
        ] == []
    for path in own_site.glob("exhibits/*.csv"):
        cells = pl.concat(pl.read_csv(path, has_header=False, infer_schema=False).get_columns())
        assert not cells.str.contains("^[=@+]").any(), path


def test_nothing_private_or_of_this_machine_is_in_a_site(own_site, own_files):
    private = [
        "SECRET",
        str(own_files[1].parent),
        str(ROOT),
        str(cache.cache_folder()),
        str(Path.home() / ""),
    ]
    for path in [*own_site.rglob("*.html"), *own_site.glob("exhibits/*"), *own_site.glob("*.json")]:
        content = path.read_bytes()
        assert [text for text in private if text.encode() in content] == [], path
    for page in (
        "posts/bpa/index.html",
        "index.html",
        "figures.html",
        "rerun.html",
        "exhibits.json",
    ):
        assert "Regionals" not in (own_site / page).read_text()


def test_two_builds_give_identical_downloads(build, site, tmp_path):
    for kind in ("models", "downloads"):
        (tmp_path / kind).symlink_to(cache.cache_folder() / kind)
    again = build("again", QUIZSTATS_CACHE=tmp_path)
    files = sorted(
        path.relative_to(site) for path in [*site.glob("exhibits/*"), site / "exhibits.json"]
    )
    assert [f for f in files if (site / f).read_bytes() != (again / f).read_bytes()] == []


@pytest.mark.parametrize(
    ("chapter", "old", "new", "expected"),
    [
        ("pub-quiz", "sheet = None", f"sheet = '{INPUTS / 'pubquiz/clean.csv'}'", "Cleo wins."),
        (
            "season",
            "episodes = None",
            f"episodes = '{ROOT / 'data/samples/league.csv'}'",
            "After 5 games",
        ),
    ],
    ids=["pub-quiz", "season"],
)
def test_a_downloaded_notebook_runs_anywhere(
    site, tmp_path, monkeypatch, chapter, old, new, expected
):
    monkeypatch.setenv("PATH", os.defpath)
    book = nbformat.read(site / "exhibits" / f"{chapter}.ipynb", 4)
    nbformat.validate(book)
    code = [cell for cell in book.cells if cell.cell_type == "code"]
    assert code[0].metadata.tags == ["parameters"]
    code[0].source = code[0].source.replace(old, new)
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in code for output in cell.outputs]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    assert expected in outputs[0].data["text/markdown"]
    assert any("image/svg+xml" in output.data.get("text/html", "") for output in outputs)
    assert not any("{python}" in cell.source for cell in book.cells)
    assert list(tmp_path.iterdir()) == []
