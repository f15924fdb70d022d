"""A tournament from a flat table of buzzes, or from a folder of MODAQ games."""

from dataclasses import replace
from pathlib import Path

from quizstats.core import sources
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.core.options import option
from quizstats.quizbowl.data import USUAL_TOSSUPS, Tournament
from quizstats.quizbowl.read.flat import read_flat

REGIONALS = "acf-regionals-2018-tossups.tsv"
MAX_TOSSUPS = 200


def read_tournament(
    path: PathLike | None = None, *, tossups: int | None = None, worksheet: str | None = None
) -> Tournament:
    """Read a table or a folder; by default, 2018 ACF Regionals.

    A game has `tossups` tossups. By default that is 20, unless the table suggests shorter games.
    """
    if tossups is not None and not 1 <= tossups <= MAX_TOSSUPS:
        raise InputError(f"{option('tossups')} must be from 1 to {MAX_TOSSUPS}, not {tossups}.")
    if path is None:
        from quizstats.quizbowl.published import ALIASES

        regionals = read_flat(sources.locate(REGIONALS), tossups, None, "2018 ACF Regionals")
        return replace(regionals, known_names=ALIASES)
    path = Path(path)
    if path.is_dir():
        from quizstats.quizbowl.read.qbj import read_qbj

        return read_qbj(path, tossups or USUAL_TOSSUPS)
    if path.suffix.lower() in (".qbj", ".json", ".zip"):
        raise InputError(
            f"{path.name} cannot be read alone. "
            "Give the folder, unzipped, that holds the games and their packets."
        )
    return read_flat(path, tossups, worksheet, path.name)
