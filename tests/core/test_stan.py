import numpy as np
import pytest

from quizstats.core import stan
from quizstats.core.errors import FitError, InputError, ToolError
from quizstats.pubquiz.model import stan_input

PROGRAM = stan.program("ranks")
DATA = stan_input(np.array([[3.0, 2], [2, 3], [1, 1]]))


def chains(offsets):
    rng = np.random.default_rng(1)
    return {"x": np.concatenate([rng.normal(offset, 1, (500, 1)) for offset in offsets])}


def run(draws, divergences=0):
    return stan.Run(draws, {}, {"diverging": np.ones(divergences, bool)})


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

    def sample(model, data, effort, tuning):
        efforts.append(effort)
        return run(chains([0, 0, 0, 0]), int(len(efforts) == 1))

    monkeypatch.setattr(stan, "sample", sample)
    assert stan.sound_sample(None, {}, stan.Effort()).diagnostics.passed
    first, second = efforts
    assert second.draws > first.draws
    assert second.acceptance > first.acceptance


def test_a_fit_that_is_only_noisy_is_first_run_for_longer(monkeypatch):
    efforts = []

    def sample(model, data, effort, tuning):
        efforts.append(effort)
        return run(chains([0, 0, 0, int(len(efforts) < 3)]))

    monkeypatch.setattr(stan, "sample", sample)
    stan.sound_sample(None, {}, stan.Effort(draws=100))
    assert [(e.draws, e.acceptance) for e in efforts] == [(100, 0.8), (200, 0.8), (200, 0.95)]


def test_a_fit_that_stays_poor_raises_and_is_not_cached():
    for _ in range(2):
        with pytest.raises(FitError, match=r"not trustworthy.*`check=False`"):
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
    four = stan.sample(model, DATA, effort)
    first = stan.by_chain(four.draws["eta"])[:, 0]
    monkeypatch.setattr(stan, "CHAINS", 1)
    alone = stan.sample(model, DATA, effort)
    assert np.array_equal(first, alone.draws["eta"].T)
    assert np.array_equal(four.statistics["lp"][:20], alone.statistics["lp"])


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


@pytest.mark.parametrize("broken", ["#!/bin/sh\nexit 127\n", "another machine's program"])
@pytest.mark.parametrize("mended", [True, False])
def test_a_program_that_will_not_run_is_rebuilt_once(empty_cache, monkeypatch, broken, mended):
    working, builds = "#!/bin/sh\n", []

    def compile_as_script(path, **_):
        builds.append(working if builds and mended else broken)
        path.with_suffix("").write_text(builds[-1])
        path.with_suffix("").chmod(0o755)

    monkeypatch.setattr("cmdstanpy.compile_stan_file", compile_as_script)
    monkeypatch.setattr("cmdstanpy.CmdStanModel", lambda exe_file: exe_file.read_text())
    if mended:
        assert [stan.compiled(PROGRAM) for _ in range(2)] == [working, working]
    else:
        with pytest.raises(ToolError, match="still does not run"):
            stan.compiled(PROGRAM)
    assert len(builds) == 2


def test_any_program_comes_back_unchecked_after_one_attempt():
    arrays = {name: np.array(value) for name, value in DATA.items()}
    fit = stan.fit_program(str(PROGRAM), arrays, draws=20, warmup=50, check=False)
    assert not fit.diagnostics.passed
    assert fit.to_arviz().posterior["eta"].shape == (4, 20, 3)
    with pytest.raises(FitError):
        stan.fit_program(PROGRAM, arrays, draws=20, warmup=50)


@pytest.mark.parametrize(("stuck", "passes"), [("made", True), ("derived", False)])
def test_only_parameters_that_vary_are_diagnosed(write, monkeypatch, stuck, passes):
    source = write(
        """parameters { real x; }
        transformed parameters { vector[2] derived = [x, 1]'; }
        generated quantities { real made = x; }""",
        f"{stuck}.stan",
    )
    sound = chains([0, 0, 0, 0])["x"]
    draws = dict.fromkeys(["x", "derived", "made"], sound) | {stuck: chains([0, 0, 0, 1])["x"]}
    draws["derived"] = np.hstack([draws["derived"], np.ones_like(sound)])
    monkeypatch.setattr(stan, "compiled", lambda _: None)
    monkeypatch.setattr(stan, "sample", lambda *_: run(draws))
    assert stan.fit_program(source, {stuck: 1}, check=False).diagnostics.passed == passes


def test_a_matrix_is_exported_in_its_own_shape():
    # Stan writes a matrix column by column.
    draws = {"m": np.tile([11.0, 21, 12, 22, 13, 23], (40, 1)), "log_lik": np.zeros((40, 5))}
    tree = stan.Fit(draws, {"m": [2, 3], "log_lik": [5]}, {}, None).to_arviz()
    assert tree.posterior["m"][3, 1].values.tolist() == [[11, 12, 13], [21, 22, 23]]
    assert tree.log_likelihood["log_lik"].shape == (4, 10, 5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "missing.stan"}, "no Stan program"),
        ({"data": {"players": {1, 2}}}, "numbers, lists or arrays"),
        ({"acceptance": 1}, "between 0 and 1"),
        ({"warmup": 0}, "from 1 to"),
    ],
)
def test_a_bad_request_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        stan.fit_program(**{"source": PROGRAM, "data": DATA} | change)
