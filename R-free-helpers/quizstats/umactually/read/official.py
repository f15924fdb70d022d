"""Episodes in the JSON of umactually.info."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec

from quizstats.core.errors import InputError
from quizstats.core.files import read_bytes, to_utf8
from quizstats.core.names import name_key
from quizstats.core.wording import listed
from quizstats.umactually.data import OWN_NUMBER, Game, Quirk, episode_code
from quizstats.umactually.read.roster import EpisodeFile, Roster

LIMIT_MB = 20

_Count = Annotated[int, msgspec.Meta(ge=0, le=9999)]
_Score = Annotated[int, msgspec.Meta(ge=-9999, le=9999)]


class _Person(msgspec.Struct):
    id: str
    name: str


class _Team(msgspec.Struct):
    id: str
    players: list[str]


class _Side(msgspec.Struct):
    id: str
    score: _Score | None = None


class _Question(msgspec.Struct):
    winners: list[str] | None = None
    shiny: bool | None = None
    points: float | None = None


class _Episode(msgspec.Struct, rename={"host_points": "hostPoints"}):
    season_number: _Count
    number: _Count
    host: str | None = None
    players: list[_Side] | None = None
    teams: list[_Side] | None = None
    questions: list[_Question] | None = None
    host_points: float | None = None
    release_date: str | None = None
    dropouttv_productid: str | None = None
    # No result depends on these, so an odd value is no reason to refuse the file.
    title: object = None
    url: object = None


class _Document(msgspec.Struct):
    people: list[_Person]
    episodes: list[_Episode]
    teams: list[_Team] | None = None


def read_json(path: Path, roster: Roster) -> EpisodeFile:
    data = read_bytes(path, LIMIT_MB)
    try:
        # Not strict, so that the site's "10" is read as a number.
        document = msgspec.json.decode(to_utf8(data), type=_Document, strict=False)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(
            f"{path.name} is not episodes in umactually.info's JSON: {error}"
        ) from error
    people = _enrol(document.people, roster)
    teams = {team.id: team.players for team in document.teams or []}
    official = any(episode.dropouttv_productid for episode in document.episodes)
    file = EpisodeFile(path, hashlib.sha256(data).hexdigest(), is_official=official)
    first_rows: dict[str, int] = {}
    for row, episode in enumerate(document.episodes, 1):
        code = episode_code(episode.season_number, episode.number)
        try:
            if first_rows.setdefault(code, row) != row:
                raise InputError(f"row {first_rows[code]} has the same number. {OWN_NUMBER}")
            if game := _game(episode, people, teams, roster):
                file.games[code] = game
            else:
                file.unplayed.append(code)
        except InputError as error:
            raise InputError(f"{path.name}, {code} (row {row} of episodes): {error}") from error
    return file


def _enrol(people: list[_Person], roster: Roster) -> dict[str, str]:
    """Names by id. Two people with one name stay two people."""
    names = {person.id: person.name.strip() or person.id for person in people}
    uses = Counter(map(name_key, names.values()))
    return {
        alias: roster.enrol(name if uses[name_key(name)] == 1 else f"{name} ({alias})", alias)
        for alias, name in names.items()
    }


def _game(
    episode: _Episode, people: dict[str, str], teams: dict[str, list[str]], roster: Roster
) -> Game | None:
    entries = (episode.teams or []) + (episode.players or [])
    questions = episode.questions or []
    if not any(question.winners for question in questions):
        if not any(entry.score for entry in entries):
            return None
        questions = []
    sides = _sides(entries, people, teams)
    seats = {entry.id: seat for seat, entry in enumerate(entries)}
    winners = []
    for number, question in enumerate(questions, 1):
        if unknown := [winner for winner in question.winners or [] if winner not in seats]:
            raise InputError(
                f"question {number} was won by {unknown[0]}, who is not in the game. Use an id "
                f"from the episode's `players` or `teams`, which hold {listed(seats) or 'none'}."
            )
        winners.append(frozenset(seats[winner] for winner in question.winners or []))
    quirks = {
        Quirk.WINNER_TWICE: sum(len(q.winners or []) for q in questions) > sum(map(len, winners)),
        Quirk.EXTRA_POINTS: any(question.points not in (None, 1) for question in questions),
        Quirk.HOST_POINTS: bool(episode.host_points),
        Quirk.NO_DATE: not re.fullmatch(r"\d{4}-\d\d-\d\d", episode.release_date or ""),
    }
    game = Game(
        season=episode.season_number,
        episode=episode.number,
        host=roster.enrol(episode.host) if episode.host else "",
        sides=sides,
        scores=tuple(
            sum(seat in won for won in winners) if entry.score is None else entry.score
            for seat, entry in enumerate(entries)
        ),
        winners=tuple(winners),
        shiny=tuple(bool(question.shiny) for question in questions),
        quirks=frozenset(quirk for quirk, applies in quirks.items() if applies),
        states_scores=any(entry.score is not None for entry in entries),
        title=str(episode.title or ""),
        date=(episode.release_date or "").rstrip("-"),
        link=str(episode.url) if re.match(r"https?://", str(episode.url)) else "",
    )
    if problem := game.problem():
        raise InputError(problem)
    return game


def _sides(
    entries: list[_Side], people: dict[str, str], teams: dict[str, list[str]]
) -> tuple[tuple[str, ...], ...]:
    members = [teams.get(entry.id, [entry.id]) for entry in entries]
    for member, count in Counter(member for side in members for member in side).items():
        if member not in people:
            raise InputError(
                f"{member} is not an id in the file's `people` or `teams`. Correct it, or add it."
            )
        if count > 1:
            raise InputError(
                f"{people[member]} is on two sides. Check the ids in `players` and `teams`."
            )
    return tuple(tuple(people[member] for member in side) for side in members)
