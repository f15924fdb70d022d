"""`quizstats site` on the real chapters."""

import json
import runpy
import shutil

import polars as pl
import pytest

from quizstats.core.errors import InputError, SourceError
from quizstats.site import new, own, pages
from support import INPUTS, NEWEST, SAMPLES, refusal, tracked_files

EVERY_CHAPTER = {"leaderboard", "skill", "season", "trust", "pub-quiz", "bpa"}


def frozen_at(folder):
    return {p.parts[-4]: p.stat().st_mtime_ns for p in folder.glob("_freeze/posts/*/*/*/html.json")}


def test_with_no_data_the_site_is_built_from_stored_results(quizstats, copy_report, tmp_path):
    folder = copy_report()
    nothing = {"QUIZSTATS_DATA": "", "QUIZSTATS_CACHE": tmp_path}
    run = quizstats("site", cwd=folder, **nothing)
    assert "stored results: bpa, leaderboard, season, skill and trust" in run.stderr
    built = folder.glob("_site/posts/*/index.html")
    assert [p.parent.name for p in built if "stored-notice" not in p.read_text()] == ["pub-quiz"]
    for page in ("index.html", "figures.html"):
        assert (folder / "_site" / page).read_text().count("From stored results") == 5
    skill = (folder / "_site" / "posts" / "skill" / "index.html").read_text()
    assert skill.count("From stored results") == skill.count('<figure class="exhibit')
    assert (folder / "_site" / "exhibits" / "skill-intervals.png").exists()
    # They never stand in for a file that the user gave.
    assert NEWEST in refusal(
        quizstats("site", "--add", SAMPLES / "tonight.csv", cwd=folder, **nothing)
    )


@pytest.mark.usefixtures("all_data")
def test_adding_episodes_recomputes_their_chapter_alone_and_changes_no_tracked_file(
    quizstats, copy_report, site
):
    folder = copy_report()
    before, tracked = frozen_at(folder), tracked_files(folder)
    run = quizstats("site", "--add", INPUTS / "episodes" / "new-season.csv", cwd=folder / "posts")
    assert run.returncode == 0, run.stderr
    added = shutil.move(folder / "posts" / "_site", folder / "_site")
    assert {name for name, _ in frozen_at(folder).items() - before.items()} == {"season"}
    assert tracked_files(folder) == tracked
    table = pl.read_csv(added / "exhibits" / "season-power-rankings.csv")
    record = {player: tuple(rest) for player, *rest in table["player", "wins", "games"].rows()}
    assert (record["Brennan Lee Mulligan"][0], record["Erika Ishii"][0]) == (10, 6)
    assert record["Nova Example"] == (1, 2)
    page = (added / "posts/season/index.html").read_text()
    assert "New players: Nova Example and Otto Sample" in page
    name = "exhibits/skill-power-rankings.csv"
    assert (added / name).read_bytes() == (site / name).read_bytes()
    cells = json.loads((added / "exhibits" / "season.ipynb").read_text())["cells"]
    assert "add = ['new-season.csv']" in "".join(cells[1]["source"])


def test_a_bad_file_is_refused_before_anything_is_built(quizstats, tmp_path):
    assert "Dov" in refusal(
        quizstats("site", "--quiz", INPUTS / "pubquiz" / "typo.csv", cwd=tmp_path)
    )
    assert list(tmp_path.iterdir()) == []


@pytest.mark.usefixtures("all_data")
@pytest.mark.parametrize(
    ("changed", "chapters"),
    [
        ("stan/skill.stan", {"skill", "season", "trust"}),
        ("stan/trust.stan", {"trust"}),
        ("data/episodes/s12e01.csv", {"season"}),
        ("stan/ranks.stan", {"pub-quiz"}),
        ("stan/race.stan", {"bpa"}),
        ("data/published/quizbowl.toml", {"bpa"}),
        ("data/simulated/bayes-against-rank.csv", {"pub-quiz"}),
        ("data/samples/quiz.csv", set()),
        ("_quarto.yml", set()),
        ("package/umactually/rank.py", {"leaderboard", "skill", "season", "trust"}),
        ("package/quizbowl/__init__.py", {"bpa"}),
        ("package/cli/site.py", set()),
        ("package/core/wording.py", EVERY_CHAPTER),
        ("package/exhibits/theme.py", EVERY_CHAPTER),
    ],
)
def test_a_chapter_depends_on_its_game_its_data_and_the_shared_code(
    tmp_path, monkeypatch, changed, chapters
):
    folder = new(tmp_path)
    monkeypatch.setattr(pages, "PACKAGE", shutil.copytree(pages.PACKAGE, folder / "package"))
    before = {page.name: page.key() for page in pages.find(folder, {})}
    with (folder / changed).open("a") as file:
        file.write("\n")
    assert {p.name for p in pages.find(folder, {}) if p.key() != before[p.name]} == chapters


def test_a_copy_of_the_shows_data_is_still_the_show(real_data, tmp_path):
    copy = shutil.copyfile(real_data(NEWEST), tmp_path / "mine.json")
    assert own.chapters({"episodes": copy}) == {}
    assert own.chapters({"add": [SAMPLES / "tonight.csv"]}) == {}
    both = {"episodes": copy, "sheet": SAMPLES / "quiz.csv"}
    assert own.chapters(both) == {"season": False, "pub-quiz": True}
    assert own.chapters({"episodes": SAMPLES / "league.csv"}) == {"season": True}


def test_a_title_needs_a_report_of_ones_own(quizstats, tmp_path):
    assert "_quarto.yml" in refusal(quizstats("site", "--title", "Ours", cwd=tmp_path))


def test_a_new_report_never_overwrites_anything(write, tmp_path):
    write("mine", "index.qmd")
    with pytest.raises(InputError, match="already in use"):
        new(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_storing_refuses_data_that_is_not_the_pinned_edition(all_data, write, monkeypatch):
    changed = write(json.dumps({}), f"data/{NEWEST}")
    for path in all_data:
        if path.name != NEWEST:
            changed.with_name(path.name).symlink_to(path)
    monkeypatch.setenv("QUIZSTATS_DATA", str(changed.parent))
    monkeypatch.chdir(new(changed.parent.with_name("report")))
    with pytest.raises(SourceError, match="not the pinned edition"):
        runpy.run_path("assets/store_results.py")["refresh"]()
