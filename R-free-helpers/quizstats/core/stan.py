"""Running Stan: compiled programs and fits are cached by content, and every fit is checked."""

import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from quizstats.core import cache, toolchain
from quizstats.core.convergence import rhat_and_ess
from quizstats.core.errors import FitError, ToolError
from quizstats.core.progress import step
from quizstats.core.project import root

if TYPE_CHECKING:
    from cmdstanpy import CmdStanModel

type Draws = dict[str, NDArray[np.float32]]

CHAINS = 4
MAX_RHAT = 1.01
MIN_ESS = 400
_RETRY_ACCEPTANCE = (0.95, 0.99, 0.999)
_STORED_FORM = 2  # Part of a fit's key: raise it when `fit` stores something else.
TUNING = {
    "inits": 0.1,  # Far from zero, sums of many skills overwhelm the arithmetic.
    "adapt_init_phase": 10,  # Steps are slow until the first estimate of the scales.
    "adapt_metric_window": 20,
    "sig_figs": 4,  # Printing draws is a fifth of the time, and rounding is far below their noise.
}


@dataclass(frozen=True)
class Effort:
    """The sampler's settings, for each chain."""

    warmup: int = 500
    draws: int = 2000
    acceptance: float = 0.8
    seed: int = 1


@dataclass(frozen=True)
class Diagnostics:
    """The worst R-hat and bulk ESS of any parameter, and the count of divergent transitions."""

    rhat: float
    ess: float
    divergences: int

    @property
    def passed(self) -> bool:
        return self.rhat <= MAX_RHAT and self.ess >= MIN_ESS and not self.divergences


@dataclass(frozen=True)
class Fit:
    """Draws that passed their diagnostics: for each variable, draws by (flattened) elements."""

    draws: Draws
    diagnostics: Diagnostics


def program(name: str) -> Path:
    """The path of one of the project's Stan programs."""
    return root() / "stan" / f"{name}.stan"


def fit(source: Path, data: Mapping[str, Any], effort: Effort) -> Fit:
    """Sample the posterior, with more effort if need be. Raises `FitError` if nothing helps."""
    content = json.dumps(data, default=lambda array: array.tolist(), sort_keys=True)
    settings = effort, CHAINS, TUNING, MAX_RHAT, MIN_ESS, _RETRY_ACCEPTANCE, _STORED_FORM
    key = cache.digest(source.read_bytes(), content, repr(settings))

    def build(folder: Path) -> None:
        model = compiled(source)
        with step(f"Fitting {source.name}"):
            result = sound_sample(model, data, effort)
        np.savez(folder / "draws.npz", allow_pickle=False, **result.draws)
        (folder / "diagnostics.json").write_text(json.dumps(asdict(result.diagnostics)))

    folder = cache.entry("fits", key, build)
    with np.load(folder / "draws.npz") as draws:
        return Fit(
            dict(draws), Diagnostics(**json.loads((folder / "diagnostics.json").read_text()))
        )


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
    return cmdstanpy.CmdStanModel(exe_file=cache.entry("models", key, build) / "model")


def sample(
    model: "CmdStanModel",
    data: Mapping[str, Any],
    effort: Effort,
    tuning: Mapping[str, Any] = TUNING,
) -> tuple[Draws, int]:
    """One unchecked run: the draws, chain after chain, and the number of divergences."""
    with TemporaryDirectory() as folder:
        try:
            run = model.sample(
                data,
                chains=CHAINS,
                seed=effort.seed,
                iter_warmup=effort.warmup,
                iter_sampling=effort.draws,
                adapt_delta=effort.acceptance,
                refresh=effort.warmup + effort.draws,
                output_dir=folder,
                show_progress=False,
                **tuning,
            )
        except RuntimeError as error:
            raise FitError(f"Stan could not sample: {str(error).strip()[:300]}") from error
        variables = run.stan_variables()
        divergences = int(run.method_variables()["divergent__"].sum())
    draws = {
        name: values.reshape(len(values), -1, order="F").astype(np.float32)
        for name, values in variables.items()
    }
    return draws, divergences


def diagnose(draws: Draws, divergences: int) -> Diagnostics:
    """Rank-normalised split R-hat and bulk ESS (Vehtari and others, 2021) over all variables."""
    elements = (chains for values in draws.values() for chains in by_chain(values))
    rhat, ess = np.transpose([rhat_and_ess(chains) for chains in elements])
    return Diagnostics(float(rhat.max()), float(ess.min()), divergences)


def by_chain(values: NDArray[Any]) -> NDArray[Any]:
    """Draws by elements, rearranged as elements by chains by draws."""
    return values.T.reshape(values.shape[1], CHAINS, -1)


def sound_sample(model: "CmdStanModel", data: Mapping[str, Any], effort: Effort) -> Fit:
    """`fit`, without the cache."""
    longer = replace(effort, warmup=2 * effort.warmup, draws=2 * effort.draws)
    careful = [replace(longer, acceptance=acceptance) for acceptance in _RETRY_ACCEPTANCE]
    divergences = 0
    for attempt in [effort, longer, *careful]:
        # Smaller steps cost several times as much, and only divergences call for them at once.
        if divergences and attempt is longer:
            continue
        draws, divergences = sample(model, data, attempt)
        if (diagnostics := diagnose(draws, divergences)).passed:
            return Fit(draws, diagnostics)
    raise FitError(
        f"The fit is not trustworthy, even with more effort: R-hat {diagnostics.rhat:.3f}, "
        f"smallest ESS {diagnostics.ess:.0f}, {diagnostics.divergences} divergences."
    )
