import json
import os
import shutil
import subprocess

import polars as pl
import pytest

from quizstats.core import cache, toolchain
from quizstats.core.project import ROOT
from quizstats.site import chapters
from support import INPUTS, NEWEST, SAMPLES, copy_checkout, refusal

PAGE = """---
title: Tiny
subtitle: A new game
quizstats:
  sources: [pubquiz-reindeer.csv]
---

```{python}
from quizstats.core import editions, sources, wording
from quizstats.exhibits.chapter import Chapter

number = int(sources.locate("pubquiz-reindeer.csv").read_text())
Chapter("tiny", editions.Edition.of_examples(0)).finding(f"We came {wording.ordinal(number)}.")
```
"""


def tracked_digest():
    return [cache.path_digest(ROOT / name) for name in ("_freeze", "posts", "data", "assets")]


def test_with_no_data_the_site_is_built_from_stored_results(quizstats, tmp_path, site):
    for kind in ("models", "chapters"):
        (tmp_path / kind).symlink_to(cache.cache_folder() / kind)
    nothing = {"QUIZSTATS_DATA": "", "QUIZSTATS_CACHE": tmp_path}
    run = quizstats("site", cwd=tmp_path, **nothing)
    assert "stored results: bpa, leaderboard, season and skill" in run.stderr
    pages = tmp_path.glob("_site/posts/*/index.html")
    assert [p.parent.name for p in pages if "stored-notice" not in p.read_text()] == ["pub-quiz"]
    assert "From stored results" in (tmp_path / "_site" / "index.html").read_text()
    assert (tmp_path / "_site" / "exhibits" / "skill-intervals.png").exists()
    # They never stand in for a file that the user gave.
    assert NEWEST in refusal(
        quizstats("site", "--add", SAMPLES / "tonight.csv", cwd=tmp_path, **nothing)
    )


def test_stored_results_are_small():
    assert sum(path.stat().st_size for path in chapters.STORED.rglob("*")) < 8_000_000


@pytest.mark.usefixtures("all_data")
def test_adding_episodes_recomputes_their_chapter_alone_and_changes_no_tracked_file(build, site):
    before, tracked = set((cache.cache_folder() / "chapters").glob("*/")), tracked_digest()
    added = build("added", "--add", INPUTS / "episodes" / "new-season.csv")
    (computed,) = set((cache.cache_folder() / "chapters").glob("*/")) - before
    assert (computed / "exhibits" / "season.ipynb").exists()
    assert tracked_digest() == tracked
    table = pl.read_csv(added / "exhibits" / "season-power-rankings.csv")
    record = {
        player: (wins, games)
        for player, wins, games in table["player", "wins", "games"].iter_rows()
    }
    assert (
        record["Brennan Lee Mulligan"][0],
        record["Erika Ishii"][0],
        record["Nova Example"],
    ) == (10, 6, (1, 2))
    assert (
        "New players: Nova Example and Otto Sample"
        in (added / "posts/season/index.html").read_text()
    )
    name = "exhibits/skill-power-rankings.csv"
    assert (added / name).read_bytes() == (site / name).read_bytes()


def test_a_bad_file_is_refused_before_anything_is_built(quizstats, tmp_path):
    assert "Dov" in refusal(
        quizstats("site", "--quiz", INPUTS / "pubquiz" / "typo.csv", cwd=tmp_path)
    )
    assert list(tmp_path.iterdir()) == []


def test_a_build_is_never_stale_and_a_failure_keeps_the_site(quizstats, tmp_path, write):
    """In a copy of the project whose one chapter is new, and needed no change to the package."""
    project = copy_checkout(tmp_path / "a copy")
    shutil.rmtree(project / "posts")
    write(PAGE, "a copy/posts/tiny/index.qmd")
    settings = (project / "_quarto.yml").read_text().replace("posts/leaderboard/", "posts/tiny/")
    lines = [line for line in settings.splitlines() if "href: posts/" not in line or "tiny" in line]
    (project / "_quarto.yml").write_text("\n".join(lines).replace("# site-url", "site-url"))
    for page in ("figures.qmd", "rerun.qmd"):
        (project / page).write_text("Nothing here.")
    data = write("1", "data/pubquiz-reindeer.csv")
    variables = {"PYTHONPATH": str(project / "R-free-helpers"), "QUIZSTATS_DATA": str(data.parent)}

    def build():
        run = quizstats("site", cwd=project, **variables)
        page = (project / "_site" / "index.html").read_text()
        return run.returncode, page.partition("We came ")[2].partition(".")[0]

    assert build() == (0, "1st")
    data.write_text("2")
    assert build() == (0, "2nd")
    wording = project / "R-free-helpers" / "quizstats" / "core" / "wording.py"
    wording.write_text(wording.read_text().replace('"nd"', '"nds"'))
    assert build() == (0, "2nds")
    data.write_text("not a number")
    assert build() == (2, "2nds")
    for number in ("3rd", "4th"):
        data.write_text(number[0])
        subprocess.run(
            [toolchain.quarto(), "render", "--quiet"],
            cwd=project,
            env=os.environ | variables,
            check=True,
        )
        assert f"We came {number}" in (project / "_site" / "index.html").read_text()
    data.write_text("1")
    assert build() == (0, "1st")


def test_a_changed_stan_program_or_address_changes_every_key(tmp_path, monkeypatch):
    project = copy_checkout(tmp_path / "copy")
    monkeypatch.setattr(chapters, "ROOT", project)
    keys = {chapters.shared_key()}
    for name, old, new in (
        ("stan/ranks.stan", "std_normal", "exponential"),
        ("_quarto.yml", "# site-url", "site-url"),
    ):
        (project / name).write_text((project / name).read_text().replace(old, new))
        keys.add(chapters.shared_key())
    assert len(keys) == 3


def test_freezing_refuses_data_that_is_not_the_pinned_edition(all_data, write, monkeypatch):
    from quizstats.core.errors import SourceError
    from quizstats.site import freeze

    changed = write(json.dumps({}), f"data/{NEWEST}")
    for path in all_data:
        if path.name != NEWEST:
            changed.with_name(path.name).symlink_to(path)
    monkeypatch.setenv("QUIZSTATS_DATA", str(changed.parent))
    with pytest.raises(SourceError, match="not the pinned edition"):
        freeze.refresh()
