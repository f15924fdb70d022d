"""A league from its files: the newest data at hand or the user's own, and whatever is added."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from quizstats.core import sources
from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.core.errors import InputError, SourceError
from quizstats.core.files import PathLike
from quizstats.core.names import near_misses, suggestions
from quizstats.core.options import option
from quizstats.core.wording import listed
from quizstats.umactually.data import UNNAMED_HOST, Game, League, edition_name
from quizstats.umactually.read.losses import losses
from quizstats.umactually.read.official import read_json
from quizstats.umactually.read.roster import EpisodeFile, Roster
from quizstats.umactually.read.typed import read_typed

NEWEST_SOURCE = "umactually-2026-04-17.json"
MAX_GAMES = 5_000
MAX_PEOPLE = 5_000
_MOST_HINTS = 20
_ONE_SPELLING = "If they are one person, use one spelling."
_FETCH_AGAIN = "Run `quizstats fetch --latest` to replace it."


def read_league(
    episodes: PathLike | None = None,
    add: PathLike | Sequence[PathLike] = (),
    *,
    seasons: str | None = None,
    worksheet: str | None = None,
) -> League:
    """Read `episodes` (by default the newest data at hand), then each file of `add` on top."""
    base, notes = (Path(episodes), []) if episodes else _newest_at_hand()
    paths = [base, *map(Path, [add] if isinstance(add, str | os.PathLike) else add)]
    roster = Roster()
    files: list[EpisodeFile] = []
    games: dict[str, Game] = {}
    for path in paths:
        known = roster.people
        if path.suffix.lower() == ".json":
            file = read_json(path, roster)
        else:
            file = read_typed(path, roster, worksheet, list(games.values()))
        if not file.games and not (files and file.unplayed):
            raise InputError(
                f"{path.name} has no episode with results. A game needs the winners of its "
                "questions, or its scores."
            )
        notes += file.doubts[:_MOST_HINTS]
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
        notes += _namesakes(founders)
    ordered = tuple(_with_hosts(sorted(games.values(), key=lambda g: (g.season, g.episode))))
    edition = _edition(ordered[-1], paths, files)
    league = League(ordered, roster.people, edition, tuple(notes), files[0].is_official)
    return league.in_seasons(seasons) if seasons else league


def fetch_latest(*, accept_losses: bool = False) -> Path:
    """Download today's episodes, which then become the default. A failure changes nothing.

    Data that lacks games or parts of games that are at hand is refused, unless `accept_losses`.
    """

    def check(download: Path) -> None:
        latest = read_league(download)
        if accept_losses:
            return
        sources.locate(NEWEST_SOURCE)  # what a first or unchecked download is held against
        if lost := losses(read_league(), latest):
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


def _changes(file: EpisodeFile, games: dict[str, Game], known: Sequence[str]) -> Iterator[str]:
    if replaced := [game.code for game in file.games if game.code in games]:
        yield f"Replaced, as already known: {listed(replaced)}. A new game needs a new number."
    new = sorted({player for game in file.games for player in game.players} - set(known))
    if new:
        yield f"New players: {listed(new, most=50)}."
    if hosts := {game.host for game in file.games} - {game.host for game in games.values()} - {""}:
        yield f"New hosts: {listed(sorted(hosts))}."
    for name in new[:_MOST_HINTS]:
        if close := suggestions(name, known):
            yield f"{name} is counted as new, and not as {' or '.join(close)}. {_ONE_SPELLING}"
    yield from _namesakes(new)


def _namesakes(names: Iterable[str]) -> list[str]:
    return [
        f"{a} and {b} are counted as two people. {_ONE_SPELLING}" for a, b in near_misses(names)
    ]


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
