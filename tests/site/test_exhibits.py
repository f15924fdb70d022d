import html
import json
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import polars as pl
import pybtex.database
import pytest
from nbclient import NotebookClient
from PIL import Image

from quizstats.core import cache, sources
from quizstats.site import pages
from support import CREDIT, HOSTILE, ROOT, TITLE


def listing(site):
    return json.loads((site / "exhibits.json").read_text())


def svg_text(path):
    return " ".join(node.text or "" for node in ElementTree.parse(path).iterfind(".//{*}text"))


def test_published_ids_keep_their_pages(site):
    """Other people link to these. Add to the list; never change or remove a line."""
    pinned = Path(__file__).with_name("published-ids.txt").read_text().split()
    assert sorted(f"{exhibit['page']}#{exhibit['id']}" for exhibit in listing(site)) == pinned


@pytest.mark.parametrize("which", ["site", "own_site"])
def test_every_exhibit_can_be_downloaded_and_cited(site, own_site, which):
    site = own_site if which == "own_site" else site
    for exhibit in listing(site):
        files = {kind: site / path for kind, path in exhibit["files"].items()}
        (entry,) = pybtex.database.parse_string(exhibit["bibtex"], "bibtex").entries.values()
        assert exhibit["edition"][-8:] in entry.fields["note"]
        assert exhibit["edition"] in exhibit["citation"]
        assert exhibit["date"][:4] == entry.fields["year"]
        for kind in files.keys() - {"html"}:
            assert (site / exhibit["frozen"][kind]).read_bytes() == files[kind].read_bytes()
        page, _, anchor = exhibit["permalink"].partition("#")
        assert f'id="{anchor}"' in (site / page).read_text()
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


@pytest.mark.parametrize("chapter", ["leaderboard", "skill", "season", "pub-quiz", "bpa"])
def test_a_chapter_links_to_its_article_and_its_data_at_the_pinned_commit(site, chapter):
    needs = pages.front_matter(ROOT / "posts" / chapter / "index.qmd")["quizstats"]
    links = html.unescape((site / "posts" / chapter / "index.html").read_text())
    assert f'href="{needs["article"]}"' in links
    for source in map(sources.catalogue().get, needs.get("sources", [])):
        assert f"/{source.repository}/blob/{source.commit}/{source.path}" in links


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
    for path in [
        *own_site.rglob("*.html"),
        *own_site.glob("exhibits/*"),
        *own_site.rglob("*.json"),
    ]:
        content = path.read_bytes()
        assert [text for text in private if text.encode() in content] == [], path


def test_an_own_report_holds_its_chapters_alone_under_its_title_and_credit(own_site):
    chapters = {path.name for path in own_site.glob("posts/*")}
    assert chapters == {"season", "pub-quiz", "bpa"}
    for path in [*own_site.rglob("*.html"), *own_site.glob("exhibits/*.[cij]*")]:
        assert not re.search("Regionals|Um, Actually|the show", path.read_text()), path
    for exhibit in listing(own_site):
        assert exhibit["citation"].startswith(CREDIT)
        assert exhibit["edition"].startswith(TITLE)
        assert f"Data: {CREDIT}" in exhibit["citation"]


def prose(cells):
    shown = (out.data.get("text/markdown", "") for cell in cells for out in cell.get("outputs", []))
    return html.unescape(" ".join(shown))


@pytest.mark.parametrize("chapter", ["leaderboard", "skill", "season", "trust", "pub-quiz", "bpa"])
def test_a_downloaded_notebook_opens_with_its_outputs_and_its_prose(site, chapter):
    book = nbformat.read(site / "exhibits" / f"{chapter}.ipynb", 4)
    nbformat.validate(book)
    opening, inputs, *cells = book.cells
    assert "make lab" in opening.source
    assert inputs.metadata.tags == ["parameters"]
    kinds = Counter(kind for cell in cells for out in cell.get("outputs", []) for kind in out.data)
    exhibits = Counter(e["kind"] for e in listing(site) if f"/{chapter}/" in e["page"])
    assert kinds["image/svg+xml"] == exhibits["figure"]
    assert kinds["text/html"] >= exhibits["table"]
    sources = " ".join(cell.source for cell in cells)
    assert [raw for raw in ("{python}", "Markdown(", ":::", "#|") if raw in sources] == []
    assert [raw for raw in ("{{", "{=html}") if raw in prose(cells)] == []
    # A notebook ends its cells on bare values, and imports where it first needs to.
    lint = ["ruff", "check", "--ignore", "B018,E402,F811,I001", "--stdin-filename", "page.ipynb"]
    code = nbformat.writes(book).encode()
    run = subprocess.run([sys.executable, "-m", *lint], input=code, capture_output=True, cwd=ROOT)
    assert run.returncode == 0, run.stdout.decode()


def test_a_notebook_starts_from_the_inputs_of_its_page(own_site, own_files):
    for chapter, file in zip(("season", "pub-quiz", "bpa"), own_files[1::2], strict=True):
        inputs = nbformat.read(own_site / "exhibits" / f"{chapter}.ipynb", 4).cells[1]
        assert f"= {file.name!r}" in inputs.source
    league = (own_site / "exhibits" / "season.ipynb").read_text()
    assert ("## Power rankings" in league, "## Can it predict" in league) == (True, False)


@pytest.mark.usefixtures("all_data")
def test_a_downloaded_notebook_runs_anywhere_and_its_prose_follows(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", os.defpath)
    book = nbformat.read(site / "exhibits" / "leaderboard.ipynb", 4)
    before = prose(book.cells)
    book.cells[1].source = "top = 1"
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in book.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.output_type == "stream"] == []
    assert any("image/svg+xml" in output.data for output in outputs)
    assert "Rekha Shankar" in prose(book.cells)
    assert "The chart ends in 10th place" in before
    assert "The chart ends in 1st place" in prose(book.cells)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("chapter", "reproduced", "corrected"),
    [("leaderboard", 13, [10, 6]), ("skill", 29, []), ("pub-quiz", 9, [2.47])],
)
def test_the_articles_figures_are_reproduced_or_corrected(site, chapter, reproduced, corrected):
    checks = pl.read_csv(site / "exhibits" / f"{chapter}-reproduction.csv")
    assert checks.filter(verdict="corrected")["ours"].round(2).to_list() == corrected
    assert checks.filter(verdict="reproduced").height == reproduced
    assert checks.height == reproduced + len(corrected)
