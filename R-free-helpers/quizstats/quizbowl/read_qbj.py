"""A folder of MODAQ games as a tournament."""

from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, unify
from quizstats.core.wording import counted
from quizstats.quizbowl.packets import Packet
from quizstats.quizbowl.qbj_files import GameFile, MatchTeam, read_folder
from quizstats.quizbowl.qbj_pairing import pair
from quizstats.quizbowl.tournament import Tournament

_TURNS = 1001  # more than a game may have, so that game * _TURNS + turn names one tossup


@dataclass
class _Rows:
    sides: list[tuple[Any, ...]] = field(default_factory=list)
    seats: list[tuple[Any, ...]] = field(default_factory=list)
    asked: list[tuple[Any, ...]] = field(default_factory=list)
    buzzes: list[tuple[Any, ...]] = field(default_factory=list)


def read_qbj(folder: Path, regulation: int) -> Tournament:
    files, found, sha256 = read_folder(folder)
    if not any(q.buzzes for file in files for q in file.match.match_questions):
        raise InputError(f"There is no .qbj game with buzzes in {folder}.")
    notes: list[str] = []
    chosen, guides = pair(files, found, notes)
    rows = _Rows()
    for number, (file, packet) in enumerate(chosen):
        _add_game(rows, number, file, packet, guides)
    name = folder.resolve().name
    rounds = [file.round for file, _ in chosen]
    frames = _frames(rows, notes)
    return Tournament(
        games=pl.DataFrame(
            {"round": [None if r is None else str(r) for r in rounds]}, {"round": pl.String}
        )
        .with_row_index("game")
        .with_columns(tournament=pl.lit(None, pl.String), room=pl.lit(None, pl.String)),
        **frames,
        regulation=regulation,
        edition=Edition.of_own_file(name, sha256, name),
        notes=tuple(notes),
    )


def _add_game(rows: _Rows, game: int, file: GameFile, packet: Packet, guides: str) -> None:
    match = file.match
    questions = {question.question_number: question for question in match.match_questions}
    if len(questions) < len(match.match_questions) or 0 in questions:
        raise InputError(f"{file.name}: match_questions must be numbered from 1, each once.")
    last_buzz = max(turn for turn, question in questions.items() if question.buzzes)
    turns = max(match.tossups_read or max(questions), last_buzz)
    changes = {lineup.first_question for side in match.match_teams for lineup in side.lineups or []}
    starts = sorted({1} | {turn for turn in changes if 1 < turn <= turns})
    base = game * _TURNS
    teams = {side.team.name for side in match.match_teams}
    for side in match.match_teams:
        rows.sides.append((game, side.team.name))
        for start in starts:
            seated = _seated(side, start, turns).items()
            rows.seats += [(game, base + start, side.team.name, *seat) for seat in seated]
    number = 0
    for turn in range(1, turns + 1):
        question = questions.get(turn)
        number = question.number if question else number + 1
        stint, category = base + starts[bisect_right(starts, turn) - 1], packet.category(number)
        rows.asked.append((game, stint, category))
        words = packet.length(number, guides)
        for buzz in question.buzzes if question else []:
            team = buzz.team.name
            if team not in teams and name_key(team) not in map(name_key, teams):
                raise InputError(f"{file.name}, question {turn}: {team} is not in match_teams.")
            rows.buzzes.append(
                (
                    game,
                    stint,
                    packet.name,
                    base + turn,
                    category,
                    team,
                    buzz.player.name,
                    buzz.result.value,
                    buzz.index,
                    words,
                )
            )


def _seated(side: MatchTeam, turn: int, turns: int) -> dict[str, float]:
    """Who hears a turn. With no line-ups, each player hears their share of every turn."""
    begun = [
        lineup for lineup in side.lineups or [] if lineup.players and lineup.first_question <= turn
    ]
    if begun:
        current = max(reversed(begun), key=lambda lineup: lineup.first_question)
        return {player.name: 1.0 for player in current.players}
    heard: dict[str, float] = {}
    for entry in side.match_players or []:
        share = 1.0 if entry.tossups_heard is None else min(entry.tossups_heard / turns, 1.0)
        heard[entry.player.name] = max(share, heard.get(entry.player.name, 0))
    return {name: share for name, share in heard.items() if share}


def _frames(rows: _Rows, notes: list[str]) -> dict[str, Any]:
    kinds = {"game": pl.UInt32, "stint": pl.Int64, "tossup": pl.Int64} | dict.fromkeys(
        ["share", "value", "index", "words"], pl.Float64
    )

    def frame(values: list[tuple[Any, ...]], columns: str) -> pl.DataFrame:
        return pl.DataFrame(
            values, {c: kinds.get(c, pl.String) for c in columns.split()}, orient="row"
        )

    frames = {
        "sides": frame(rows.sides, "game team"),
        "seats": frame(rows.seats, "game stint team player share"),
        "asked": frame(rows.asked, "game stint category"),
        "buzzes": frame(
            rows.buzzes, "game stint packet tossup category team player value index words"
        ),
    }
    for column in ("team", "player", "category"):
        having = [name for name in frames if column in frames[name]]
        unified = unify(pl.concat(frames[name][column] for name in having))
        for name in having:
            height = frames[name].height
            frames[name], unified = frames[name].with_columns(unified[:height]), unified[height:]
    buzzes, seat = frames["buzzes"], ["game", "stint", "team", "player"]
    if late := buzzes.filter(pl.col("index") > pl.col("words")).height:
        notes.append(
            f"Counted as at the end: {counted(late, 'buzz', 'buzzes')} past the last word."
        )
    # Whoever buzzed was playing, whatever the roster says.
    seats = pl.concat([frames["seats"], buzzes.select(*seat, share=1.0)])
    position = (pl.col("index") / pl.col("words")).clip(0, 1)
    return {
        "sides": frames["sides"].unique(),
        "roster": seats.select("team", "player").unique(),
        "seats": seats.unique(seat, keep="first"),
        "asked": frames["asked"].with_columns(tossups=1.0),
        "buzzes": buzzes.with_columns(position=position).drop("index", "words"),
    }
