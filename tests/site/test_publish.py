"""A keeper's first weeks, with two small chapters that go to a local bare repository."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import yaml

from quizstats import site, umactually
from quizstats.core import sources
from quizstats.core.errors import InputError, SourceError, ToolError
from quizstats.site import archive, snapshot
from support import (
    NEWEST,
    ROOT,
    advised_arguments,
    keep_only_chapters,
    quarto,
    quiet_files,
    serving,
)

ADDRESS = "https://example.org/our/quiz/"
LEAGUE = """---
title: The league
quizstats:
  {sources: [umactually-2026-04-17.json], inputs: [episodes, add], replaced-by: episodes,
   files: [data/episodes]}
---

```{python}
#| tags: [parameters]
episodes, add = None, []
```

```{python}
from great_tables import GT

from quizstats import umactually
from quizstats.exhibits import Chapter

league = umactually.read_league(episodes, add)
chapter = Chapter("league", league.edition)
checksums = {game.code: game.checksum for game in league.games}
chapter.made_from(episodes=checksums, checksums=league.checksums, typed=league.typed_rows())
chapter.table("league-wins", GT(umactually.wins(league)), title='"Wins" & {losses}')
```
"""
STEADY = """---
title: Steady
quizstats: {files: []}
---

```{python}
import polars as pl

from quizstats.core.editions import Edition
from quizstats.exhibits import Chapter, charts

chapter = Chapter("steady", Edition.of_examples(0))
plot = charts.bars(pl.DataFrame({"who": ["Al"], "n": [2]}), "who", "n", axis="N")
chapter.figure("steady-bars", plot, title="Bars", alt="One bar.")
```
"""
HEADER = "season,episode,questions,player,won\n"


def show(games):
    """Made-up episodes in the show's format."""
    game = {
        "season_number": "1",
        "dropouttv_productid": "made-up",
        "players": [{"id": "Ann", "score": 2}, {"id": "Bob", "score": 1}],
        "questions": [{"winners": [name]} for name in ("Ann", "Ann", "Bob")],
    }
    people = [{"id": name, "name": name} for name in ("Ann", "Bob")]
    return json.dumps({"people": people, "episodes": [game | {"number": n + 1} for n in games]})


def git(folder, *arguments):
    return subprocess.check_output(["git", *map(str, arguments)], cwd=folder, text=True)


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@dataclass
class Weeks:
    top: Path
    cited: dict = field(default_factory=dict)  # each address, with the bytes that it first gave
    permalinks: list = field(default_factory=list)

    def clone(self, name):
        git(self.top, "clone", "--quiet", "--branch", "main", "origin.git", name)
        return self.top / name

    def deploy(self):
        """What GitHub Pages would serve, under a sub-path."""
        served = self.top / "www" / "our" / "quiz"
        shutil.rmtree(served, ignore_errors=True)
        git(self.top, "clone", "--quiet", "--branch", "gh-pages", "origin.git", served)
        return served

    def play(self, folder, typed):
        (self.top / "tonight.csv").write_text(HEADER + typed)
        os.chdir(folder)
        umactually.add_episodes([self.top / "tonight.csv"])
        site.publish()
        git(folder, "add", "--all")
        git(folder, "commit", "--quiet", "--message", "This week")
        git(folder, "push", "--quiet", "origin", "HEAD:main")
        served = self.deploy()
        entries = json.loads((served / "exhibits.json").read_text())
        self.permalinks.append({entry["id"]: entry["permalink"] for entry in entries})
        for entry in entries:
            assert entry["citation"].endswith(ADDRESS + entry["permalink"])
            for path in (entry["permalink"].partition("#")[0], *entry["frozen"].values()):
                self.cited.setdefault(path, (served / path).read_bytes())


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    top = tmp_path_factory.mktemp("weeks")
    (top / NEWEST).write_text(show(range(2)))
    (top / "gitconfig").write_text("[user]\nname = Keeper\nemail = keeper@example.org\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(top)
        patch.setenv("QUIZSTATS_DATA", str(top))
        patch.setenv("GIT_CONFIG_GLOBAL", str(top / "gitconfig"))
        yield top


@pytest.fixture(scope="module")
def weeks(environment):
    weeks, first = Weeks(environment), site.new(environment / "first")
    keep_only_chapters(first, {"league": LEAGUE, "steady": STEADY})
    for page in (first / "figures.qmd", first / "index.qmd", *first.glob("docs/*")):
        page.unlink()
    settings = yaml.safe_load((first / "_quarto.yml").read_text())
    settings["website"] |= {"site-url": ADDRESS, "repo-url": "https://example.org/code"}
    settings["author"] = [{"name": {"given": "Zoë", "family": "Keeper"}}, "Quiz & Co"]
    (first / "_quarto.yml").write_text(yaml.safe_dump(settings))
    git(environment, "init", "--quiet", "--bare", "origin.git")
    git(first, "init", "--quiet", "--initial-branch", "main")
    git(first, "remote", "add", "origin", environment / "origin.git")
    weeks.play(first, "2,1,3,Ann,1\n2,1,3,Bob,2 3\n")
    weeks.play(first, "2,2,3,Ann,1\n2,2,3,Cyy,2 3\n")
    weeks.play(weeks.clone("fresh"), "2,2,3,Ann,1\n2,2,3,Cy,2 3\n")
    return weeks


@pytest.fixture
def keeper(weeks, tmp_path, monkeypatch):
    """A copy of the third week's folder, to work in."""
    folder = shutil.copytree(weeks.top / "fresh", tmp_path / "keeper")
    monkeypatch.chdir(folder)
    return folder


def assert_every_citation_holds(weeks):
    weeks.deploy()
    with serving(quiet_files(weeks.top / "www")) as host:
        fetch = build_opener(ProxyHandler({})).open
        moved = [p for p, was in weeks.cited.items() if fetch(f"{host}/our/quiz/{p}").read() != was]
    assert moved == []


def test_every_address_cited_on_the_way_still_gives_the_same_bytes(weeks):
    assert_every_citation_holds(weeks)
    assert len({week["league-wins"] for week in weeks.permalinks}) == 3
    assert len({week["steady-bars"] for week in weeks.permalinks}) == 1
    assert len(list(weeks.top.glob("fresh/editions/steady/*"))) == 1
    typo, mended = (weeks.top / "fresh" / w["league-wins"] for w in weeks.permalinks[1:])
    assert "Cyy" in typo.with_name("typed-episodes.csv").read_text()
    assert "Cyy" not in mended.with_name("league-wins.csv").read_text()


def test_the_list_of_editions_says_what_changed_newest_first(weeks):
    listing = (weeks.deploy() / "editions.html").read_text()
    changes = ["Corrected s02e02.", "Added s02e02.", "The first edition."]
    assert sorted(changes, key=listing.index) == changes


def test_citations_come_out_complete_through_citeproc(weeks, tmp_path):
    served = weeks.deploy()
    entry = json.loads((served / "exhibits.json").read_text())[0]
    (tmp_path / "works.bib").write_text(entry["bibtex"])
    (tmp_path / "paper.md").write_text('---\nnocite: "@*"\n---\n')
    options = ["--citeproc", "--bibliography=works.bib", "--to=plain", "--wrap=none"]
    reference = quarto(tmp_path, "pandoc", "paper.md", *options).stdout
    edition = entry["permalink"].split("/")[2]
    for part in ("Keeper, Zoë", "Quiz & Co", entry["date"][:4], "Wins", "& {losses}", edition):
        assert part in reference
    assert ADDRESS + entry["permalink"] in reference
    assert "git clone https://example.org/code" in (served / "rerun.html").read_text()


def test_publishing_to_a_folder_a_day_later_changes_no_edition(weeks, keeper, monkeypatch):
    monkeypatch.setattr(snapshot, "today", lambda: "2099-01-01")
    before = files(keeper / "editions")
    site.publish(keeper / "out")
    assert files(keeper / "editions") == before
    assert [p for p, was in weeks.cited.items() if (keeper / "out" / p).read_bytes() != was] == []


def test_losing_an_episode_needs_a_decision_and_a_failure_adds_nothing(keeper, write):
    before = files(keeper / "editions")
    (keeper / "data/episodes/s02e01.csv").unlink()
    with pytest.raises(InputError, match="had s02e01") as refused:
        site.publish(keeper / "out")
    (advice,) = advised_arguments(refused.value)
    write("mine", "taken/rerun.html")
    with pytest.raises(InputError, match="did not write"):
        site.publish(keeper.with_name("taken"), **advice)
    git(keeper, "remote", "set-url", "--push", "origin", keeper / "nowhere")
    with pytest.raises(ToolError, match="Could not publish"):
        site.publish(**advice)
    assert files(keeper / "editions") == before
    site.publish(keeper / "out", **advice)
    assert "Removed s02e01." in (keeper / "out" / "editions.html").read_text()
    assert files(keeper / "editions").items() > before.items()
    assert site.publish(keeper / "out")[-1].startswith("Published")


def test_a_folder_that_is_behind_is_told_how_to_catch_up(weeks, tmp_path, monkeypatch):
    behind = shutil.copytree(weeks.top / "first", tmp_path / "behind")
    monkeypatch.chdir(behind)
    with pytest.raises(InputError, match="citations would break") as refused:
        site.publish(weeks.deploy())
    assert "cp -R" in str(refused.value)
    with pytest.raises(InputError, match="citations would break") as refused:
        site.publish()
    git(behind, *str(refused.value).split("`")[-2].split()[1:])
    assert files(behind / "editions") == files(weeks.top / "fresh" / "editions")


def test_what_is_never_published(keeper, monkeypatch):
    page = next(keeper.glob("editions/steady/*/index.html"))
    page.write_text("rewritten")
    with pytest.raises(InputError, match="must never change"):
        site.publish(keeper / "out")
    monkeypatch.setenv("QUIZSTATS_DATA", "")
    monkeypatch.setenv("QUIZSTATS_CACHE", str(keeper / "no cache"))
    with pytest.raises(SourceError, match="Stored results are never published"):
        site.publish(keeper / "out")
    settings = keeper / "_quarto.yml"
    settings.write_text(settings.read_text().replace("site-url", "x-site-url"))
    with pytest.raises(InputError, match="Set `site-url`"):
        site.publish(keeper / "out")
    monkeypatch.chdir(keeper.parent)
    with pytest.raises(InputError, match="quizstats new"):
        site.publish(keeper / "out")
    assert not (keeper / "out").exists()


def test_a_report_of_ones_own_holds_its_own_editions_alone(keeper, write):
    before = files(keeper / "editions")
    own = write(HEADER + "1,1,3,Private,1\n1,1,3,Person,2 3\n")
    assert "keep its folder" in site.build(keeper / "own", episodes=own)[-1]
    held = archive.manifests(keeper / "own")
    assert sorted(edition.chapter for edition in held.values()) == ["league"]
    assert files(keeper / "editions") == before


def test_the_workflow_publishes_and_commits_when_the_data_has_changed(weeks, tmp_path):
    workflow = yaml.safe_load((ROOT / ".github/workflows/publish.yml").read_text())
    _set_up, *scripts = (s["run"] for s in workflow["jobs"]["publish"]["steps"] if "run" in s)
    source = sources.catalogue()[NEWEST]
    newest = tmp_path / source.repository / "HEAD" / source.path
    newest.parent.mkdir(parents=True)
    newest.write_text(show(range(3)))
    # On a copy of the repository, since the other tests expect three weeks.
    later = Weeks(tmp_path / "later", weeks.cited)
    shutil.copytree(weeks.top / "origin.git", later.top / "origin.git")

    def run(name):
        runner = later.clone(name)
        with serving(quiet_files(tmp_path)) as mirror:
            variables = os.environ | {
                "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
                "QUIZSTATS_CACHE": str(later.top / f"{name} cache"),
                "QUIZSTATS_MIRROR": mirror,
                "QUIZSTATS_OFFLINE": "0",
                "NO_PROXY": "127.0.0.1",
            }
            for script in scripts:
                subprocess.run(["bash", "-ec", script], cwd=runner, env=variables, check=True)
        return git(later.top / "origin.git", "rev-parse", "main", "gh-pages").split()

    start = git(later.top / "origin.git", "rev-parse", "main", "gh-pages").split()
    published = run("wednesday")
    assert not set(published) & set(start)
    assert "Added s01e03." in (later.deploy() / "editions.html").read_text()
    assert run("next wednesday") == published
    assert len(archive.publications(later.top / "next wednesday")) == 4
    assert_every_citation_holds(later)
