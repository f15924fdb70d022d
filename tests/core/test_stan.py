import numpy as np
import pytest

from quizstats.core import stan
from quizstats.core.errors import FitError
from quizstats.pubquiz.model import stan_input

PROGRAM = stan.program("ranks")
DATA = stan_input(np.array([[3.0, 2], [2, 3], [1, 1]]))


def chains(offsets):
    rng = np.random.default_rng(1)
    return {"x": np.concatenate([rng.normal(offset, 1, (500, 1)) for offset in offsets])}


def test_diagnostics_fail_on_stuck_chains_few_samples_or_divergences():
    assert stan.diagnose(chains([0, 0, 0, 0]), 0).passed
    assert not stan.diagnose(chains([0, 0, 0, 1]), 0).passed
    assert not stan.diagnose(chains([0, 0, 0, 0]), 1).passed
    assert not stan.Diagnostics(rhat=1, ess=100, divergences=0).passed


@pytest.mark.parametrize("fault", [chains([0, 0, 0, 1])["x"], np.ones((2000, 1))])
def test_one_poor_element_of_any_variable_fails_the_fit(fault):
    sound = chains([0, 0, 0, 0])["x"]
    assert not stan.diagnose({"x": sound, "y": np.hstack([sound, fault, sound])}, 0).passed


def test_a_poor_fit_is_retried_with_more_effort(monkeypatch):
    efforts = []

    def sample(model, data, effort):
        efforts.append(effort)
        return chains([0, 0, 0, 0]), int(len(efforts) == 1)

    monkeypatch.setattr(stan, "sample", sample)
    assert stan.sound_sample(None, {}, stan.Effort()).diagnostics.passed
    first, second = efforts
    assert second.draws > first.draws
    assert second.acceptance > first.acceptance


def test_a_fit_that_is_only_noisy_is_first_run_for_longer(monkeypatch):
    efforts = []

    def sample(model, data, effort):
        efforts.append(effort)
        return chains([0, 0, 0, int(len(efforts) < 3)]), 0

    monkeypatch.setattr(stan, "sample", sample)
    stan.sound_sample(None, {}, stan.Effort(draws=100))
    assert [(e.draws, e.acceptance) for e in efforts] == [(100, 0.8), (200, 0.8), (200, 0.95)]


def test_a_fit_that_stays_poor_raises_and_is_not_cached():
    for _ in range(2):
        with pytest.raises(FitError, match="not trustworthy"):
            stan.fit(PROGRAM, DATA, stan.Effort(warmup=20, draws=10))


def test_a_fit_is_cached_by_content(monkeypatch):
    first = stan.fit(PROGRAM, DATA, stan.Effort())
    monkeypatch.setattr(stan, "sample", lambda *_: pytest.fail("sampled again"))
    assert np.array_equal(
        stan.fit(PROGRAM, dict(DATA), stan.Effort()).draws["eta"], first.draws["eta"]
    )
    with pytest.raises(pytest.fail.Exception):
        stan.fit(PROGRAM, stan_input(np.array([[1.0], [2]])), stan.Effort())


@pytest.mark.parametrize(("name", "value"), [("MIN_ESS", 401), ("TUNING", {"sig_figs": 5})])
def test_a_fit_under_other_settings_is_not_reused(monkeypatch, name, value):
    stan.fit(PROGRAM, DATA, stan.Effort())
    monkeypatch.setattr(stan, name, value)
    monkeypatch.setattr(stan, "sample", lambda *_: pytest.fail("sampled again"))
    with pytest.raises(pytest.fail.Exception):
        stan.fit(PROGRAM, DATA, stan.Effort())


def test_draws_come_chain_after_chain(monkeypatch):
    model, effort = stan.compiled(PROGRAM), stan.Effort(warmup=100, draws=20)
    four, _ = stan.sample(model, DATA, effort)
    first = stan.by_chain(four["eta"])[:, 0]
    monkeypatch.setattr(stan, "CHAINS", 1)
    alone, _ = stan.sample(model, DATA, effort)
    assert np.array_equal(first, alone["eta"].T)


def test_an_interrupted_compile_is_started_again(empty_cache, monkeypatch):
    attempts = []

    def interrupted(path, **_):
        attempts.append(path.with_suffix("").exists())
        path.with_suffix("").write_text("half of a program")
        raise KeyboardInterrupt

    monkeypatch.setattr("cmdstanpy.compile_stan_file", interrupted)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            stan.compiled(PROGRAM)
    assert attempts == [False, False]
