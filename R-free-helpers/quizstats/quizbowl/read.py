"""A tournament from a flat table of buzzes, or from a folder of MODAQ games."""

from pathlib import Path

from quizstats.core import sources
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.quizbowl.read_flat import read_flat
from quizstats.quizbowl.tournament import Tournament

REGIONALS = "acf-regionals-2018-tossups.tsv"
MAX_TOSSUPS = 200


def read_tournament(
    path: PathLike | None = None, *, tossups: int = 20, worksheet: str | None = None
) -> Tournament:
    """Read a table or a folder; by default, 2018 ACF Regionals. A game has `tossups` tossups."""
    if not 1 <= tossups <= MAX_TOSSUPS:
        raise InputError(f"A game needs 1 to {MAX_TOSSUPS} tossups.")
    if path is None:
        return read_flat(sources.locate(REGIONALS), tossups, None, "2018 ACF Regionals")
    path = Path(path)
    if path.is_dir():
        from quizstats.quizbowl.read_qbj import read_qbj

        return read_qbj(path, tossups)
    if path.suffix.lower() in (".qbj", ".json", ".zip"):
        raise InputError(
            f"Give the folder that holds the games and their packets, not {path.name}."
        )
    return read_flat(path, tossups, worksheet, path.name)
