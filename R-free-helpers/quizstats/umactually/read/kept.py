"""The typed episodes that a report folder keeps. docs/inputs.md has the format."""

import shlex
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path

from quizstats.core import files
from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.spreadsheet import to_csv
from quizstats.core.wording import listed
from quizstats.umactually.data import OWN_NUMBER, Game, typed_table
from quizstats.umactually.read.layers import Layers, file_notes, is_json
from quizstats.umactually.read.roster import EpisodeFile, Roster

FOLDER = "data/episodes"

_PASSED_OVER = (".", "~$", "readme")


class Kept:
    """The folder's files, each read against the show's data and never against the others."""

    def __init__(self, report: Path, layers: Layers) -> None:
        """A fault waits for `check`, since episodes that are being added may mend it."""
        self._folder, self._layers = report / FOLDER, layers
        self._files: list[EpisodeFile] = []
        self._holders: dict[str, list[EpisodeFile]] = {}  # by episode, with the one in use first
        self._unreadable: dict[str, str] = {}
        for path in sorted(self._folder.iterdir()) if self._folder.exists() else []:
            try:
                if not path.name.casefold().startswith(_PASSED_OVER):
                    self._files.append(self._read(path))
            except InputError as error:
                self._unreadable[path.name] = _explained(path, error)
        for file in self._files:
            for code in file.games:
                self._holders.setdefault(code, []).append(file)
                self._holders[code].sort(key=lambda file: -_rank(file, code))

    def games(self) -> dict[str, Game]:
        return {code: holders[0].games[code] for code, holders in self._holders.items()}

    def check(self, added: Collection[str] = (), *, replacing: bool = False) -> None:
        """Refuse a folder that would not read, or would lose a game, once `added` are written."""
        targets = {f"{code}.csv" for code in added}
        for name, problem in self._unreadable.items():
            if name not in targets:
                raise InputError(problem)
            if not replacing:
                raise InputError(f"{problem} To write over it, use {option('replace', True)}.")
        for file in (file for file in self._files if file.path.name.casefold() in targets):
            if others := [code for code in file.games if code not in added]:
                raise InputError(
                    f"{FOLDER}/{file.path.name} would be written over, but it also holds "
                    f"{listed(others)}. Give it a name that is not an episode's, and add again."
                )
        for code in sorted(self._holders.keys() - added):
            first, *rest = self._holders[code]
            for other in (file for file in rest if _rank(file, code) == _rank(first, code)):
                names = Roster(self._layers.roster)
                if len({names.respelled(f.games[code]).checksum for f in (first, other)}) > 1:
                    raise InputError(
                        f"In {FOLDER}, {first.path.name} and {other.path.name} disagree on {code}. "
                        f"Give it the same results and host in both. {OWN_NUMBER}"
                    )

    def notes(self) -> list[str]:
        notes = [note for file in self._files for note in file_notes(file)]
        if codes := self._holders:
            notes.append(f"Kept in {FOLDER}: {listed(sorted(codes))}.")
            notes += [*self._layers.newcomers(codes), *self.overlaps(codes)]
        return notes

    def overlaps(self, codes: Collection[str]) -> Iterator[str]:
        """Notes on which of these episodes are also in another file, or in the show's data."""
        for file in self._files:
            name = f"{FOLDER}/{file.path.name}"
            held = [code for code in file.games if code in codes]
            first = {code: self._holders[code][0] for code in held}
            if outranked := [c for c in held if _rank(file, c) < _rank(first[c], c)]:
                winners = listed(first[code].path.name for code in outranked)
                yield f"{name} is outranked by {winners}, for {listed(outranked)}."
            shown = [code for code in held if first[code] is file and code in self._layers.recorded]
            same = [code for code in shown if self._layers.is_recorded(file.games[code])]
            if same:
                is_spare = sum(len(self._holders[code]) == 1 for code in same) == len(file.games)
                spare = " The file is no longer needed." if is_spare else ""
                yield f"The show's data has {listed(same)} as {name} does, and is used.{spare}"
            if differing := [code for code in shown if code not in same]:
                yield (
                    f"{name} shadows the show's data, which differs for {listed(differing)}. "
                    "To use the show's, move those rows out of the folder."
                )

    def write(self, added: Mapping[str, EpisodeFile]) -> str:
        """Write a file for each episode, replacing none until all are ready, and name them."""
        games = self._layers.respelled(Roster(self._layers.roster))
        with ExitStack() as stack:
            for code, source in added.items():
                scratch = stack.enter_context(files.replacing(self._folder / f"{code}.csv"))
                _save(games[code], scratch, confirmed=code in source.confirmed)
                # What passed among its file's other games can look like a slip when alone.
                if self._is_questioned(scratch, code, allow_doubts=bool(source.doubts[code])):
                    _save(games[code], scratch, confirmed=True)
        return listed(f"{code}.csv" for code in sorted(added))

    def _read(self, path: Path) -> EpisodeFile:
        if is_json(path):
            raise InputError(f"{path.name} is JSON, not a typed table.")
        return self._layers.read(path, None, self._layers.recorded.values())

    def _is_questioned(self, path: Path, code: str, *, allow_doubts: bool) -> bool:
        try:
            return bool(self._read(path).doubts.get(code)) and not allow_doubts
        except InputError:
            return True


def _rank(file: EpisodeFile, code: str) -> int:
    """Highest for the name that `add` writes, then for any other that is the episode's."""
    return (file.path.name == f"{code}.csv") + (file.path.stem.casefold() == code)


def _save(game: Game, path: Path, *, confirmed: bool) -> None:
    text = to_csv(typed_table([game], confirmed=confirmed))
    # Excel garbles accents unless there is a byte-order mark.
    path.write_bytes(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _explained(path: Path, error: InputError) -> str:
    # No option reaches a kept file, so the reader's advice to choose a worksheet would fail.
    if option("worksheet").rstrip("`") in str(error):
        return (
            f"{FOLDER}/{path.name} needs a worksheet to be chosen. Move it out of that folder, "
            f"and run `quizstats add {shlex.quote(path.name)} --worksheet NAME` on it."
        )
    return f"In {FOLDER}: {error} Every file there is read: move out any that is not episodes."
