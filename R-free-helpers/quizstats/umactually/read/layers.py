"""Files of episodes laid over one another, and the league that they come to."""

import json
import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quizstats.core import sources
from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, near_misses, suggestions
from quizstats.core.options import option
from quizstats.core.wording import listed
from quizstats.umactually.data import UNNAMED_HOST, Game, League, canonical_table, edition_name
from quizstats.umactually.read.official import read_json
from quizstats.umactually.read.roster import EpisodeFile, Roster
from quizstats.umactually.read.typed import read_typed

NEWEST_SOURCE = "umactually-2026-04-17.json"
MAX_GAMES = 5_000
MAX_PEOPLE = 5_000
_MOST_HINTS = 20
_ONE_SPELLING = "If they are one person, use one spelling."


class Layers:
    """Typed games lie over those `recorded` in JSON, whose people alone are on the `roster`."""

    def __init__(self, base: Path, worksheet: str | None) -> None:
        self.roster = Roster()
        self.recorded: dict[str, Game] = {}
        self.typed: dict[str, Game] = {}
        self.files: list[EpisodeFile] = []
        self._lay(self.read(base, worksheet, []))
        self._first_people = self.roster.people

    def read(self, path: Path, worksheet: str | None, earlier: Iterable[Game]) -> EpisodeFile:
        """A file that goes on top of the `earlier` games."""
        if is_json(path):
            file = read_json(path, self.roster)
        else:
            file = read_typed(path, self.roster, worksheet, list(earlier))
        if not file.games and not (self.files and file.unplayed):
            raise InputError(
                f"{path.name} has no episode with results. A game needs the winners of its "
                "questions, or its scores."
            )
        return file

    def base_notes(self) -> list[str]:
        base = self.files[0]
        if base.is_official:
            return file_notes(base)
        founders = (name for game in self._games(Roster(self.roster)) for name in game.players)
        return file_notes(base) + _namesakes(founders)

    def add(self, paths: Sequence[Path], worksheet: str | None, *, replacing: bool) -> list[str]:
        """Lay files on top, and say what they change."""
        notes: list[str] = []
        added: set[str] = set()
        replaced: set[str] = set()
        for path in paths:
            known = self.recorded | self.typed
            file = self.read(path, worksheet, known.values())
            if not replacing:
                _refuse_strangers(file, known)
            self._lay(file)
            notes += file_notes(file)
            added.update(file.games)
            replaced.update(file.games.keys() & known)
        if replaced:
            codes = listed(sorted(replaced))
            notes.append(f"Replaced, as already known: {codes}. A new game needs a new number.")
        return [*notes, *self.newcomers(added)]

    def newcomers(self, codes: Collection[str]) -> Iterator[str]:
        """Notes on who is in these games and nowhere else, and whom they may be meant as."""
        games = self._games(Roster(self.roster))
        these = [game for game in games if game.code in codes]
        others = [game for game in games if game.code not in codes]
        hosts = {game.host for game in others} - {""}
        known = sorted(hosts.union(self._first_people, *(game.players for game in others)))
        if new := sorted({player for game in these for player in game.players} - set(known)):
            yield f"New players: {listed(new, most=50)}."
        if new_hosts := {game.host for game in these} - hosts - {""}:
            yield f"New hosts: {listed(sorted(new_hosts))}."
        for name in new[:_MOST_HINTS]:
            if close := suggestions(name, known):
                yield f"{name} is counted as new, and not as {' or '.join(close)}. {_ONE_SPELLING}"
        yield from _namesakes(new)

    def is_recorded(self, game: Game) -> bool:
        """Whether the JSON says all that a typed game does, and so is used in its place."""
        if not (record := self.recorded.get(game.code)) or game.host not in ("", record.host):
            return False
        return game.results == (record if game.winners else replace(record, winners=())).results

    def respelled(self, roster: Roster) -> dict[str, Game]:
        """The typed games, with each newcomer spelt as in their earliest one."""
        return {game.code: roster.respelled(game) for game in _in_order(self.typed.values())}

    def league(self, notes: Sequence[str]) -> League:
        roster = Roster(self.roster)
        games = tuple(_with_hosts(self._games(roster)))
        if len(games) > MAX_GAMES or len(roster.people) > MAX_PEOPLE:
            raise InputError(
                f"{len(games):,} games and {len(roster.people):,} people are past the limit of "
                f"{MAX_GAMES:,} games and {MAX_PEOPLE:,} people."
            )
        documents = [file for file in self.files if is_json(file.path)]
        pins = {source.sha256: name for name, source in sources.catalogue().items()}
        show = (file.sha256 for file in documents if file.is_official)
        checksums = {pins.get(sha256, NEWEST_SOURCE): sha256 for sha256 in show}
        edition, is_official = _edition(games, documents), self.files[0].is_official
        return League(games, roster.people, edition, tuple(notes), is_official, checksums)

    def _lay(self, file: EpisodeFile) -> None:
        self.files.append(file)
        self.typed = {code: game for code, game in self.typed.items() if code not in file.games}
        (self.recorded if is_json(file.path) else self.typed).update(file.games)

    def _games(self, roster: Roster) -> list[Game]:
        typed = {code: g for code, g in self.respelled(roster).items() if not self.is_recorded(g)}
        return _in_order((self.recorded | typed).values())


def is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def file_notes(file: EpisodeFile) -> list[str]:
    doubts = [doubt for some in file.doubts.values() for doubt in some]
    skipped = [f"Skipped, with no results yet: {listed(file.unplayed)}."] if file.unplayed else []
    return doubts[:_MOST_HINTS] + skipped


def _refuse_strangers(file: EpisodeFile, known: dict[str, Game]) -> None:
    def is_another_game(game: Game) -> bool:
        before = set(map(name_key, known[game.code].players))
        return sum(name_key(name) not in before for name in game.players) > len(game.players) / 2

    if codes := [code for code, g in file.games.items() if code in known and is_another_game(g)]:
        first, last = codes[0], _in_order(known.values())[-1].code
        raise InputError(
            f"{file.path.name} would replace {listed(codes)} with mostly other players: {first} "
            f"has {listed(known[first].players)}, not {listed(file.games[first].players)}. Give a "
            f"new game a new number, after {last}. To replace what is known, use "
            f"{option('replace', True)}. To rank a league of your own, run "
            f"`quizstats wins --episodes {shlex.quote(str(file.path))}`."
        )


def _namesakes(names: Iterable[str]) -> list[str]:
    return [
        f"{a} and {b} are counted as two people. {_ONE_SPELLING}" for a, b in near_misses(names)
    ]


def _in_order(games: Iterable[Game]) -> list[Game]:
    return sorted(games, key=lambda game: (game.season, game.episode))


def _with_hosts(games: list[Game]) -> Iterator[Game]:
    host = UNNAMED_HOST
    for game in games:
        host = game.host or host
        yield replace(game, host=host)


def _edition(games: Sequence[Game], documents: list[EpisodeFile]) -> Edition:
    """Typed games count by their content, so that no table's name or form plays a part."""
    name = edition_name(games[-1])
    parts = [file.sha256 for file in documents]
    own = [file.path.name for file in documents if not file.is_official]
    if typed := canonical_table(games).rows():
        parts.append(digest(json.dumps(typed)))
        own.append("typed episodes")
    sha256 = digest(*parts) if len(parts) > 1 else parts[0]
    if len(own) == len(parts):
        return Edition.of_own_file(name, sha256, listed(own))
    edition = Edition.of_source(name, sha256, NEWEST_SOURCE)
    return replace(edition, credit=f"{edition.credit}, with {listed(own)}") if own else edition
