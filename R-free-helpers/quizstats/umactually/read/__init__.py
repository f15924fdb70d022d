"""A league from its files: the newest data at hand or the user's own, and whatever is added."""

import os
from collections.abc import Sequence
from pathlib import Path

from quizstats.core import sources
from quizstats.core.errors import InputError, SourceError
from quizstats.core.files import PathLike
from quizstats.core.options import option
from quizstats.core.project import report_folder
from quizstats.umactually.data import League
from quizstats.umactually.read.kept import FOLDER, Kept
from quizstats.umactually.read.layers import NEWEST_SOURCE, Layers, is_json
from quizstats.umactually.read.losses import losses

_FETCH_AGAIN = "Run `quizstats fetch --latest` to replace it."


def read_league(
    episodes: PathLike | None = None,
    add: PathLike | Sequence[PathLike] = (),
    *,
    seasons: str | None = None,
    worksheet: str | None = None,
    replace: bool = False,
) -> League:
    """Read `episodes`, then each file of `add` on top, which keeps nothing.

    By default, `episodes` is the newest data at hand with the report folder's kept episodes.
    An added game may take the number of one with mostly other players only if `replace`.
    """
    base, notes = (Path(episodes), []) if episodes else _newest_at_hand()
    layers = Layers(base, worksheet)
    notes += layers.base_notes()
    if not episodes and (folder := report_folder()):
        kept = Kept(folder, layers)
        kept.check()
        layers.typed |= kept.games()
        notes += kept.notes()
    if paths := _paths(add):
        notes += layers.add(paths, worksheet, replacing=replace)
    league = layers.league(notes)
    return league.in_seasons(seasons) if seasons else league


def add_episodes(
    files: PathLike | Sequence[PathLike], *, replace: bool = False, worksheet: str | None = None
) -> list[str]:
    """Check typed episodes and keep them in the report folder. A bad file keeps nothing.

    Gives each result as understood, and notes, as sentences. `replace` is as in `read_league`.
    """
    if not (folder := report_folder()):
        raise InputError(
            "Episodes are kept in a report folder, and this is not in one. Go to yours, or make "
            "one with `quizstats new DIR` and go there."
        )
    paths = _paths(files)
    for path in filter(is_json, paths):
        raise InputError(
            f"{path.name} is JSON, and only typed tables are kept. For the show's newest data, "
            "run `quizstats fetch --latest`."
        )
    base, notes = _newest_at_hand()
    layers = Layers(base, worksheet)
    kept = Kept(folder, layers)
    layers.typed |= kept.games()
    notes += layers.add(paths, worksheet, replacing=replace)
    added = {code: file for file in layers.files[1:] for code in file.games}
    kept.check(added, replacing=replace)
    results = [game.summary() for game in layers.league([]).games if game.code in added]
    written = kept.write(added)
    notes += Kept(folder, layers).overlaps(added)
    return [*results, *notes, f"Kept in {folder / FOLDER}: {written or 'nothing new'}."]


def fetch_latest(*, accept_losses: bool = False) -> Path:
    """Download today's episodes, which then become the default. A failure changes nothing.

    Data that lacks games or parts of games that are at hand is refused, unless `accept_losses`.
    """

    def check(download: Path) -> None:
        latest = read_league(download)
        if accept_losses:
            return
        sources.locate(NEWEST_SOURCE)  # what a first or unchecked download is held against
        if lost := losses(read_league(_newest_at_hand()[0]), latest):
            raise SourceError(
                f"The download has lost {lost}; nothing was changed. Try again another day. If "
                f"the source has corrected these on purpose, use {option('accept_losses', True)}."
            )

    return sources.fetch_latest(NEWEST_SOURCE, check)


def _newest_at_hand() -> tuple[Path, list[str]]:
    """The last download that is as complete as the pinned data, and notes on any that is not."""
    notes: list[str] = []
    for path in sources.latest_downloads(NEWEST_SOURCE):
        if sources.was_checked(path):
            return path, notes
        download = f"The download {path.stem[:8]}"
        if not (pinned := sources.at_hand(NEWEST_SOURCE)):
            return path, [f"{download} has not been checked for lost games. {_FETCH_AGAIN}"]
        if not (lost := losses(read_league(pinned), read_league(path))):
            return path, notes
        notes.append(f"{download} is not used, since it lacks {lost}. {_FETCH_AGAIN}")
    return sources.locate(NEWEST_SOURCE), notes


def _paths(files: PathLike | Sequence[PathLike]) -> list[Path]:
    return list(map(Path, [files] if isinstance(files, str | os.PathLike) else files))
