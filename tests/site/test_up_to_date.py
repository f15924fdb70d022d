"""What the repository says of the results is what the chapters compute today."""

import re

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from quizstats.site import pages
from support import ROOT

STORED = [page for page in pages.find(ROOT, {}) if page.source_names]
REMEDY = "run `make freeze`"


def table(site, exhibit):
    return pl.read_csv(site / "exhibits" / f"{exhibit}.csv", infer_schema_length=None)


@pytest.mark.usefixtures("all_data")
@pytest.mark.parametrize("page", STORED, ids=lambda page: page.name)
def test_stored_results(site, page):
    folder = page.stored
    assert (folder / "text.sha256").read_text() == page.text_key(), REMEDY
    names = [
        sorted(p.stem for p in at.glob(f"exhibits/{page.name}-*.csv")) for at in (folder, site)
    ]
    assert names[0] == names[1], REMEDY
    is_sampled = any(name.startswith("stan/") for name in page.needs["files"])
    for name in names[0]:
        then, now = table(folder, name), table(site, name)
        if not is_sampled:
            assert_frame_equal(then, now)
            continue
        # Another machine's draws differ, and may swap neighbouring rows.
        assert (then.columns, then.height) == (now.columns, now.height), name
        assert then["data_edition"].equals(now["data_edition"]), name
        for column in now.select(pl.selectors.numeric()):
            gap = (column.sort() - then[column.name].sort()).abs().mean() or 0
            assert gap <= 0.05 * (column.abs().max() or 0) + 0.002, (name, column.name, REMEDY)


def test_stored_results_are_small():
    assert sum(path.stat().st_size for path in ROOT.glob("data/stored/**/*")) < 8_000_000


def test_the_readmes_findings(site):
    verdicts = pl.concat(
        pl.read_csv(path)["verdict"] for path in site.glob("exhibits/*-reproduction.csv")
    )
    count = dict(verdicts.value_counts().rows())
    best = table(site, "skill-power-rankings").row(0, named=True)
    impossible = table(site, "pub-quiz-exploits").filter(trick="An impossible round")
    gain = dict(impossible["system", "gain"].rows())
    upsets = re.search(r"lower BPA won (\d+%)", (site / "index.html").read_text())[1]
    readme = " ".join((ROOT / "README.md").read_text().split())
    for finding in (
        f"Of {len(verdicts)} published figures, we reproduce {count['reproduced']}, correct "
        f"{count['corrected']} and have no data for {count['no data']}.",
        f"{table(site, 'leaderboard-wins')['player'][0]} won most often",
        f"{best['player']} is the most skilled",
        f"adds {100 * gain['Simple total']:.0f} points",
        f"costs you {-100 * gain['Mean rank']:.0f} under mean rank",
        f"buzzed later by BPA won {upsets} of games",
    ):
        assert finding in readme
    assert "less than a one in four chance" in readme
    assert 0.15 < best["probability_best"] < 0.25


@pytest.mark.parametrize(
    ("claim", "exhibit", "rows", "error"),
    [
        ("picks the best player no more often", "pub-quiz-bayes-trial", slice(None), "error"),
        ("picks winners no better", "bpa-validity", slice(-1, None), "error"),
        (
            "detectably better than guessing",
            "season-backtest-winners",
            slice(1),
            "difference_error",
        ),
    ],
)
def test_the_readmes_null_results(site, claim, exhibit, rows, error):
    assert claim in " ".join((ROOT / "README.md").read_text().split())
    found = table(site, exhibit)[rows]
    assert (found["difference"].abs() <= 2 * found[error]).all()


def test_the_readme_says_where_the_models_gain_comes_from(site):
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert "on games hidden at random, but not detectably on a new season" in readme
    assert "comes from knowing about hosts and shared questions" in readme
    folds, seasons = (
        table(site, "trust-held-out").select(pl.col("gain") / pl.col("error")).to_series()
    )
    gains = table(site, "season-backtest-equal-players")
    hosts, players = gains["difference"] / gains["difference_error"]
    assert min(folds, hosts) > 2 > max(abs(seasons), abs(players))


def test_the_readme_on_solo_bpa(site):
    readme = " ".join((ROOT / "README.md").read_text().split())
    climber = table(site, "bpa-solo-players").filter(rank=3, plain_rank=8)["player"].item()
    assert f"moves {climber} from 8th to 3rd" in readme
    assert "better than BPA does, and about as well as points per bonus" in readme
    rows = table(site, "bpa-solo-winners").rows_by_key("rating", named=True, unique=True)
    race = rows["The race"]
    assert race["against_bpa"] < -2 * race["its_error"]
    assert abs(race["log_loss"] - rows["Points per bonus"]["log_loss"]) < race["its_error"]
