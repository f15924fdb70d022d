"""Running Stan: compiled programs and fits are cached by content, and every fit is checked."""

import json
import logging
import subprocess
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from quizstats.core import cache, toolchain
from quizstats.core.arviz_export import data_tree
from quizstats.core.convergence import rhat_and_ess
from quizstats.core.errors import FitError, InputError, ToolError
from quizstats.core.progress import step
from quizstats.core.project import root

if TYPE_CHECKING:
    from cmdstanpy import CmdStanModel
    from xarray import DataTree

type Draws = dict[str, NDArray[np.float32]]
type Statistics = dict[str, NDArray[Any]]

CHAINS = 4
MAX_RHAT = 1.01
MIN_ESS = 400
_RETRY_ACCEPTANCE = (0.95, 0.99, 0.999)
_STORED_FORM = 3  # Part of a fit's key: raise it when `fit` stores something else.
TUNING = {
    "inits": 0.1,  # Far from zero, sums of many skills overwhelm the arithmetic.
    "adapt_init_phase": 10,  # Steps are slow until the first estimate of the scales.
    "adapt_metric_window": 20,
    "sig_figs": 4,  # Printing draws is a fifth of the time, and rounding is far below their noise.
}
_ANY_PROGRAM = {"sig_figs": 7}  # Its quantities may be large beside their spread.
_RANGES = {"warmup": (1, 100_000), "draws": (10, 100_000), "seed": (0, 2**31 - 1)}
# The sampler's statistics: ArviZ's name for each, and Stan's name and its type.
_STATISTICS: dict[str, tuple[str, type]] = {
    "lp": ("lp__", float),
    "acceptance_rate": ("accept_stat__", float),
    "step_size": ("stepsize__", float),
    "tree_depth": ("treedepth__", int),
    "n_steps": ("n_leapfrog__", int),
    "diverging": ("divergent__", bool),
    "energy": ("energy__", float),
}


@dataclass(frozen=True)
class Effort:
    """The sampler's settings, for each chain."""

    warmup: int = 500
    draws: int = 2000
    acceptance: float = 0.8
    seed: int = 1
    depth: int = 10  # A draw takes fewer than 2 ** depth steps.

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value = getattr(self, name)
            if isinstance(value, bool) or not (
                isinstance(value, Integral) and low <= int(value) <= high
            ):
                raise InputError(
                    f"`{name}` must be a whole number from {low} to {high:,}, not {value!r}."
                )
            object.__setattr__(self, name, int(value))  # cmdstanpy refuses some of NumPy's.
        if not (isinstance(self.acceptance, Real) and 0 < self.acceptance < 1):
            raise InputError(f"`acceptance` must be between 0 and 1, not {self.acceptance!r}.")


@dataclass(frozen=True)
class Diagnostics:
    """The worst R-hat and bulk ESS of any parameter, and the count of divergent transitions."""

    rhat: float
    ess: float
    divergences: int

    @property
    def passed(self) -> bool:
        return self.rhat <= MAX_RHAT and self.ess >= MIN_ESS and not self.divergences

    def require_passed(self) -> None:
        """Raise a `FitError` that says what to try, unless the fit passed."""
        if self.passed:
            return
        remedy = (
            "Divergences call for tighter priors, more data or another `seed`, and in a program "
            "of your own for a higher `acceptance` or another parametrisation."
            if self.divergences
            else "Try more `draws`, or tighter priors if the chains still disagree."
        )
        raise FitError(
            f"The fit is not trustworthy: R-hat {self.rhat:.3f} (at most {MAX_RHAT} passes), "
            f"smallest ESS {self.ess:.0f} (at least {MIN_ESS}), {self.divergences} divergences "
            f"(none). {remedy} To see what went wrong, fit in Python with `check=False` and look "
            "at `to_arviz()`."
        )


@dataclass(frozen=True)
class Run:
    """For each variable, draws by (flattened) elements, chain after chain."""

    draws: Draws
    shapes: dict[str, list[int]]  # before flattening, in which the first index runs fastest
    statistics: Statistics  # the sampler's, for each draw

    @property
    def divergences(self) -> int:
        return int(self.statistics["diverging"].sum())


@dataclass(frozen=True)
class Fit(Run):
    """A run with its diagnostics, which passed unless it was made with `check=False`."""

    diagnostics: Diagnostics

    def to_arviz(self) -> "DataTree":
        """The variables in their own shapes. One named `log_lik` is the log likelihood."""
        variables = {
            name: values.reshape(len(values), *self.shapes[name], order="F")
            for name, values in self.draws.items()
            if values.size
        }
        pointwise = {"log_lik": variables.pop("log_lik")} if "log_lik" in variables else {}
        return data_tree(CHAINS, variables, self.statistics, pointwise)


def program(name: str) -> Path:
    """The path of one of the project's Stan programs."""
    return root() / "stan" / f"{name}.stan"


def fit_program(
    source: str | Path,
    data: Mapping[str, Any],
    *,
    draws: int = 2000,
    warmup: int = 500,
    acceptance: float = 0.8,
    seed: int = 1,
    check: bool = True,
) -> Fit:
    """Sample any Stan file, through the cache and the diagnostics. Counts are for each chain.

    Only parameters and transformed parameters that vary are diagnosed. With `check=False` there
    is one attempt, which comes back whether it passed or not.
    """
    if not Path(source).is_file():
        raise InputError(f"There is no Stan program at {source}. Give the path of a .stan file.")
    effort = Effort(warmup, draws, acceptance, seed)
    return fit(Path(source), data, effort, check=check, any_program=True)


def fit(
    source: Path,
    data: Mapping[str, Any],
    effort: Effort,
    *,
    check: bool = True,
    any_program: bool = False,
    start: Mapping[str, Any] | None = None,
) -> Fit:
    """Sample the posterior, with more effort if need be. Raises `FitError` if nothing helps.

    The package's own programs have only parameters, so a constant among them is a fault.
    `start` holds further arguments for cmdstanpy's sampler, such as `inits`.
    """
    content = json.dumps(dict(data), default=_plain, sort_keys=True)
    tuning = TUNING | (_ANY_PROGRAM if any_program else {}) | dict(start or {})
    tuned = json.dumps(tuning, default=_plain)
    settings = effort, check, CHAINS, tuned, MAX_RHAT, MIN_ESS, _RETRY_ACCEPTANCE, _STORED_FORM
    key = cache.digest(source.read_bytes(), content, repr(settings))

    def build(folder: Path) -> None:
        model = compiled(source)
        diagnosed = _parameters(source) if any_program else None
        with step(f"Fitting {source.name}"):
            attempts = sound_sample if check else _attempt
            result = attempts(model, json.loads(content), effort, tuning, diagnosed)
        np.savez(folder / "draws.npz", allow_pickle=False, **result.draws)
        np.savez(folder / "statistics.npz", allow_pickle=False, **result.statistics)
        (folder / "fit.json").write_text(json.dumps([result.shapes, asdict(result.diagnostics)]))

    folder = cache.entry("fits", key, build)
    shapes, diagnostics = json.loads((folder / "fit.json").read_text())
    with np.load(folder / "draws.npz") as draws, np.load(folder / "statistics.npz") as statistics:
        return Fit(dict(draws), shapes, dict(statistics), Diagnostics(**diagnostics))


def _plain(value: Any) -> Any:
    if (array := np.asarray(value)).dtype.kind not in "biuf":
        raise InputError(
            f"Stan's data must be numbers, lists or arrays of numbers, not {type(value).__name__}."
        )
    return (array.astype(int) if array.dtype.kind == "b" else array).tolist()


def _parameters(source: Path) -> list[str]:
    """The names of a program's parameters and transformed parameters."""
    stanc = Path(toolchain.cmdstan()) / "bin" / "stanc"
    blocks = json.loads(
        subprocess.check_output([stanc, "--info", source], stderr=subprocess.DEVNULL)
    )
    if not blocks["parameters"]:
        raise InputError(f"{source.name} has no parameters, so there is nothing to fit.")
    return [*blocks["parameters"], *blocks["transformed parameters"]]


def compiled(source: Path, *, optimise: bool = True) -> "CmdStanModel":
    """The program, compiled once for each content and CmdStan installation."""
    installation = toolchain.cmdstan()
    import cmdstanpy

    # Failures reach the user as our own errors, and the rest is chatter.
    logging.getLogger("cmdstanpy").disabled = True
    code = source.read_bytes()
    options = {"O1": True} if optimise else {}

    def build(folder: Path) -> None:
        (folder / "model.stan").write_bytes(code)
        try:
            with step(f"Compiling {source.name} (once)"):
                cmdstanpy.compile_stan_file(folder / "model.stan", stanc_options=options)
        except (ValueError, RuntimeError) as error:
            raise ToolError(f"CmdStan could not compile {source.name}: {error}") from error

    key = cache.digest(code, repr(options), installation, str(cmdstanpy.cmdstan_version()))
    executable = cache.entry("models", key, build) / "model"
    if _fault(executable):
        # Its libraries may have moved, or it came from another machine.
        executable.unlink(missing_ok=True)
        if fault := _fault(cache.entry("models", key, build) / "model"):
            raise ToolError(
                f"{source.name} was compiled again and still does not run: {fault}. Set "
                "QUIZSTATS_CACHE to a folder in which programs may run, or install CmdStan again."
            )
    return cmdstanpy.CmdStanModel(exe_file=executable)


def _fault(executable: Path) -> str | None:
    """Why a compiled program does not start, if it does not."""
    try:
        run = subprocess.run([executable, "info"], capture_output=True, text=True, errors="replace")
    except OSError as error:
        return str(error)
    return (run.stderr.strip()[:300] or f"exit status {run.returncode}") if run.returncode else None


def sample(
    model: "CmdStanModel",
    data: Mapping[str, Any],
    effort: Effort,
    tuning: Mapping[str, Any] = TUNING,
) -> Run:
    """One run, neither checked nor cached."""
    with TemporaryDirectory() as folder:
        try:
            run = model.sample(
                data,
                chains=CHAINS,
                seed=effort.seed,
                iter_warmup=effort.warmup,
                iter_sampling=effort.draws,
                adapt_delta=effort.acceptance,
                max_treedepth=effort.depth,
                refresh=effort.warmup + effort.draws,
                output_dir=folder,
                show_progress=False,
                **tuning,
            )
        except RuntimeError as error:
            raise FitError(
                f"Stan could not sample: {str(error).strip()[:300]}\nCheck that the data are what "
                "the program declares, and that the priors allow values near zero, where it starts."
            ) from error
        variables = run.stan_variables()
        sampler = run.method_variables()
    draws = {
        name: values.reshape(len(values), -1, order="F").astype(np.float32)
        for name, values in variables.items()
    }
    shapes = {name: list(values.shape[1:]) for name, values in variables.items()}
    statistics: Statistics = {
        name: sampler[column].T.ravel().astype(kind) for name, (column, kind) in _STATISTICS.items()
    }
    return Run(draws, shapes, statistics)


def optimise(source: Path, data: Mapping[str, Any], inits: Mapping[str, Any]) -> Draws:
    """The posterior's mode, as one draw. Raises `FitError` if the optimiser does not converge."""
    with TemporaryDirectory() as folder:
        try:
            found = compiled(source).optimize(data, seed=1, inits=inits, output_dir=folder)
        except RuntimeError as error:
            raise FitError(f"Stan found no mode: {str(error).strip()[:300]}") from error
        return {name: np.reshape(value, (1, -1)) for name, value in found.stan_variables().items()}


def diagnose(draws: Draws, divergences: int) -> Diagnostics:
    """Rank-normalised split R-hat and bulk ESS (Vehtari and others, 2021) over all variables."""
    elements = (chains for values in draws.values() for chains in by_chain(values))
    rhat, ess = np.transpose([rhat_and_ess(chains) for chains in elements])
    return Diagnostics(float(rhat.max()), float(ess.min()), divergences)


def by_chain(values: NDArray[Any]) -> NDArray[Any]:
    """Draws by elements, rearranged as elements by chains by draws."""
    return values.T.reshape(values.shape[1], CHAINS, -1)


def sound_sample(
    model: "CmdStanModel",
    data: Mapping[str, Any],
    effort: Effort,
    tuning: Mapping[str, Any] = TUNING,
    diagnosed: Collection[str] | None = None,
) -> Fit:
    """`fit`, without the cache."""
    twice = {name: min(2 * getattr(effort, name), _RANGES[name][1]) for name in ("warmup", "draws")}
    longer = replace(effort, **twice, depth=min(effort.depth + 1, Effort.depth))
    careful = [replace(longer, acceptance=a) for a in _RETRY_ACCEPTANCE if a >= effort.acceptance]
    divergences = 0
    for attempt in [effort, longer, *careful]:
        # Smaller steps cost several times as much, and only divergences call for them at once.
        if divergences and attempt is longer:
            continue
        result = _attempt(model, data, attempt, tuning, diagnosed)
        if result.diagnostics.passed:
            break
        divergences = result.divergences
    result.diagnostics.require_passed()
    return result


def _attempt(
    model: "CmdStanModel",
    data: Mapping[str, Any],
    effort: Effort,
    tuning: Mapping[str, Any],
    diagnosed: Collection[str] | None,
) -> Fit:
    """One run, judged on all its variables, or else on what varies among the `diagnosed`."""
    run = sample(model, data, effort, tuning)
    judged = run.draws
    if diagnosed is not None:
        named = {name: values for name, values in judged.items() if name in diagnosed}
        varying = {name: values[:, _varies(values)] for name, values in named.items()}
        judged = varying if any(values.size for values in varying.values()) else named
    return Fit(run.draws, run.shapes, run.statistics, diagnose(judged, run.divergences))


def _varies(values: NDArray[np.float32]) -> NDArray[np.bool_]:
    return np.asarray(~((values == values[0]) | np.isnan(values)).all(axis=0))
