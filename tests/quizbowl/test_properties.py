from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from benchmarks import generate
from quizstats.quizbowl import bpa, buzz_curves, leading_names, read_tournament

quick = settings(max_examples=12)


@st.composite
def tables(draw):
    """Some rounds of a tournament, with rows missing, and positions missing or extreme."""
    seed = draw(st.integers(0, 10_000))
    rng = np.random.default_rng(seed)
    table = generate.buzzes(draw(st.integers(1, 20)), seed).drop("buzz_location", "words")
    position = table["buzz_location_pct"].to_numpy() * draw(st.sampled_from([1, 1, 0]))
    position[1:][rng.random(table.height - 1) < draw(st.sampled_from([0, 0.1, 0.9]))] = np.nan
    kept = (rng.random(table.height) < draw(st.sampled_from([1, 0.4]))) | (
        np.arange(table.height) == 0
    )
    return table.with_columns(buzz_location_pct=pl.Series(position, nan_to_null=True)).filter(kept)


def read(table):
    with TemporaryDirectory() as folder:
        table.write_csv(Path(folder, "buzzes.csv"))
        return read_tournament(Path(folder, "buzzes.csv"))


@quick
@given(tables())
def test_bpa_is_the_area_under_the_curve_and_between_0_and_100(table):
    tournament = read(table)
    for by in ("player", "team"):
        ranked = bpa(tournament, by).drop_nulls("bpa")
        assert ranked["bpa"].is_between(0, 100).all()
        for name, value in zip(leading_names(ranked, 2), ranked["bpa"], strict=False):
            curve = buzz_curves(tournament, [name])
            area = (curve["read"].diff().shift(-1) * curve["answered"]).sum()
            assert 100 * area == pytest.approx(value, abs=1e-8)


@quick
@given(tables(), st.integers(0), st.floats(0, 1))
def test_an_earlier_correct_buzz_never_lowers_it(table, row, factor):
    chosen = (pl.int_range(pl.len()) == row % table.height) & (pl.col("buzz_value") > 0)
    earlier = table.with_columns(
        pl.col("buzz_location_pct") * pl.when(chosen).then(factor).otherwise(1)
    )
    both = bpa(read(table)).join(bpa(read(earlier)), on=["player", "team"])
    assert (both["bpa_right"] >= both["bpa"]).all()


@quick
@given(tables())
def test_players_sum_to_their_team_and_categories_to_the_whole(table):
    tournament = read(table)
    teams = bpa(tournament, "team").drop_nulls("bpa").sort("team")
    players = bpa(tournament).drop_nulls("bpa").group_by("team").agg(pl.col("bpa").sum())
    assert_frame_equal(players.sort("team"), teams["team", "bpa"], abs_tol=1e-8)
    heard = pl.col("tossups_heard")
    categories = bpa(tournament, "team", per_category=True).drop_nulls("bpa").group_by("team")
    whole = categories.agg((pl.col("bpa") * heard).sum() / heard.sum(), heard.sum())
    assert_frame_equal(whole.sort("team"), teams["team", "bpa", "tossups_heard"], abs_tol=1e-6)


@quick
@given(tables(), st.sampled_from(["S", "Q", "7", "NA"]))
def test_renaming_a_packet_and_shuffling_rows_change_nothing(table, name):
    changed = table.with_columns(pl.col("packet").replace("Packet 1", name)).sample(
        fraction=1, shuffle=True, seed=1
    )
    first, second = (
        bpa(read(rows), per_category=True, intervals=True) for rows in (table, changed)
    )
    assert_frame_equal(first, second, abs_tol=1e-8)


@settings(max_examples=5)
@given(
    st.integers(0, 10_000),
    st.sampled_from([{}, {"live": True}, {"neg_adjusted": True}, {"by": "team"}]),
)
def test_a_flat_table_and_qbj_agree(seed, options):
    table = generate.buzzes(18, seed)
    with TemporaryDirectory() as folder:
        games = read_tournament(generate.qbj_folder(Path(folder, "games"), table))
    for per_category in (False, True):
        flat, qbj = (bpa(t, per_category=per_category, **options) for t in (read(table), games))
        assert_frame_equal(flat, qbj, abs_tol=1e-8)


@pytest.mark.usefixtures("without_solo")
@settings(max_examples=6)
@given(tables())
def test_the_chapters_derivation_gives_the_packages_bpa(run_page, table):
    with TemporaryDirectory() as folder:
        table.write_csv(Path(folder, "buzzes.csv"))
        page = run_page("own.qmd", buzzes=Path(folder, "buzzes.csv"))
    expected = bpa(read(table), "team")["team", "bpa"].drop_nulls()
    assert_frame_equal(page["derived"].sort("team"), expected.sort("team"), abs_tol=1e-8)
