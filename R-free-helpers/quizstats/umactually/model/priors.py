"""The skill model's priors, which are data to `stan/skill.stan`."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from numbers import Real

from quizstats.core.errors import InputError

_MOST = 100  # Far more than any log odds needs.


@dataclass(frozen=True)
class Priors:
    """Locations and scales of normal distributions, all in log odds."""

    average_location: float = 0.0  # the average player's skill, against "nobody"
    average_scale: float = 1.0
    spread_scale: float = 1.0  # the spread of skill, which is half-normal
    skill_degrees_of_freedom: float = math.inf  # Student's t about the average; infinite is normal
    host_scale: float = 1.5
    cut_location: float = 0.0  # the cut points: at most one winner, and at most two
    cut_scale: float = 1.5
    shiny_location: float = 0.0  # that a shiny question is shared, in the current model
    shiny_scale: float = 1.5
    team_location: float = -2.0  # that both teams win a question, in the published model
    team_scale: float = 0.5

    @property
    def heavy_tails(self) -> bool:
        return self.skill_degrees_of_freedom < math.inf

    def stan_data(self) -> dict[str, float]:
        degrees = self.skill_degrees_of_freedom if self.heavy_tails else 0
        return asdict(self) | {"skill_degrees_of_freedom": degrees}


def with_changes(changes: Mapping[str, float] | None) -> Priors:
    """The default priors, but for `changes`."""
    defaults = asdict(Priors())
    allowed = "The priors, with their defaults, are " + ", ".join(
        f"{name} ({value:g})" for name, value in defaults.items()
    )
    if changes is None:
        return Priors()
    if not isinstance(changes, Mapping):
        raise InputError(f"`priors` must be a dict, such as {{'spread_scale': 0.25}}. {allowed}.")
    for name, value in changes.items():
        if name not in defaults:
            raise InputError(f"There is no prior {name!r}. {allowed}.")
        low, high = _limits(name)
        if isinstance(value, bool) or not (isinstance(value, Real) and low <= value <= high):
            raise InputError(
                f"The prior {name} must be a number from {low:g} to {high:g}, not {value!r}."
            )
    return Priors(**{name: float(value) for name, value in changes.items()})


def _limits(name: str) -> tuple[float, float]:
    if name.endswith("_location"):
        return -_MOST, _MOST
    return (1e-6, _MOST) if name.endswith("_scale") else (1, math.inf)
