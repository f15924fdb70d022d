"""Draws in the form that ArviZ takes."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

if TYPE_CHECKING:
    from xarray import DataTree

type Variables = Mapping[str, NDArray[Any]]


def data_tree(
    chains: int,
    posterior: Variables,
    statistics: Variables,
    log_likelihood: Variables,
    coords: Mapping[str, Sequence[str]] | None = None,
    dims: Mapping[str, Sequence[str]] | None = None,
) -> "DataTree":
    """Every array has its draws on the first axis, chain after chain."""
    import arviz  # Slow to import, and few runs need it.

    def split(values: NDArray[Any]) -> NDArray[Any]:
        wide = values.astype(float) if values.dtype.kind == "f" else values
        return wide.reshape(chains, -1, *values.shape[1:])

    groups = {"posterior": posterior, "sample_stats": statistics, "log_likelihood": log_likelihood}
    tree: DataTree = arviz.from_dict(
        {
            group: {name: split(values) for name, values in variables.items()}
            for group, variables in groups.items()
            if variables
        },
        sample_dims=["chain", "draw"],
        coords={name: list(labels) for name, labels in (coords or {}).items()},
        dims={name: list(axes) for name, axes in (dims or {}).items()},
    )
    return tree
