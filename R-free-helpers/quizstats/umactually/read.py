"""A league from its files: the newest data at hand or the user's own, and whatever is added."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quizstats.core import sources
from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.files import PathLike
from quizstats.core.names import near_misses, suggestions
from quizstats.core.wording import listed
from quizstats.umactually.league import Game, League, edition_name
from quizstats.umactually.read_json import read_json
from quizstats.umactually.read_typed import read_typed
from quizstats.umactually.roster import EpisodeFile, Roster

NEWEST_SOURCE = "umactually-2026-04-17.json"
UNNAMED_HOST = "Unnamed host"
MAX_GAMES = 5_000
MAX_PEOPLE = 5_000
_MOST_HINTS = 20


def read_league(
    episodes: PathLike | None = None,
    add: PathLike | Sequence[PathLike] = (),
    *,
    seasons: str | None = None,
    worksheet: str | None = None,
) -> League:
    """Read `episodes` (by default the newest data at hand), then each file of `add` on top."""
    base = Path(episodes) if episodes else sources.locate_newest(NEWEST_SOURCE)
    paths = [base, *map(Path, [add] if isinstance(add, str | os.PathLike) else add)]
    roster = Roster()
    files: list[EpisodeFile] = []
    games: dict[str, Game] = {}
    notes: list[str] = []
    for path in paths:
        known = roster.people
        is_json = path.suffix.lower() == ".json"
        file = read_json(path, roster) if is_json else read_typed(path, roster, worksheet)
        if not file.games and not (files and file.unplayed):
            raise InputError(f"{path.name} has no episode with results.")
        notes += _changes(file, games, known) if files else []
        notes += (
            [f"Skipped, with no results yet: {listed(file.unplayed)}."] if file.unplayed else []
        )
        games |= {game.code: game for game in file.games}
        files.append(file)
    if len(games) > MAX_GAMES or len(roster.people) > MAX_PEOPLE:
        raise InputError(
            f"{len(games):,} games and {len(roster.people):,} people are past the limit of "
            f"{MAX_GAMES:,} games and {MAX_PEOPLE:,} people."
        )
    if not files[0].is_official:
        founders = (player for game in files[0].games for player in game.players)
        notes += [f"{a} and {b} are counted as two people." for a, b in near_misses(founders)]
    ordered = tuple(_with_hosts(sorted(games.values(), key=lambda g: (g.season, g.episode))))
    edition = _edition(ordered[-1], paths, files)
    league = League(ordered, roster.people, edition, tuple(notes), files[0].is_official)
    return league.in_seasons(seasons) if seasons else league


def fetch_latest() -> Path:
    """Download today's episodes, which then become the default. A failure changes nothing."""
    return sources.fetch_latest(NEWEST_SOURCE, check=read_league)


def _changes(file: EpisodeFile, games: dict[str, Game], known: Sequence[str]) -> Iterator[str]:
    if replaced := [game.code for game in file.games if game.code in games]:
        yield f"Replaced, as already known: {listed(replaced)}."
    new = sorted({player for game in file.games for player in game.players} - set(known))
    if new:
        yield f"New players: {listed(new, most=50)}."
    if hosts := {game.host for game in file.games} - {game.host for game in games.values()} - {""}:
        yield f"New hosts: {listed(sorted(hosts))}."
    for name in new[:_MOST_HINTS]:
        if close := suggestions(name, known):
            yield f"{name} is counted as new, and not as {' or '.join(close)}."
    yield from (f"{a} and {b} are counted as two people." for a, b in near_misses(new))


def _with_hosts(games: list[Game]) -> Iterator[Game]:
    host = UNNAMED_HOST
    for game in games:
        host = game.host or host
        yield replace(game, host=host)


def _edition(last: Game, paths: list[Path], files: list[EpisodeFile]) -> Edition:
    name = edition_name(last)
    sha256 = digest(*(file.sha256 for file in files)) if len(files) > 1 else files[0].sha256
    own = [path.name for path, file in zip(paths, files, strict=True) if not file.is_official]
    if len(own) == len(files):
        return Edition.of_own_file(name, sha256, listed(own))
    edition = Edition.of_source(name, sha256, NEWEST_SOURCE)
    return replace(edition, credit=f"{edition.credit}, with {listed(own)}") if own else edition
