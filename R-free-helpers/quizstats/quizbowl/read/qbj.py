"""A folder of MODAQ games as a tournament."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import polars as pl

from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.names import name_key, unify
from quizstats.core.wording import counted, listed
from quizstats.quizbowl.data import UNKNOWN_CATEGORY, Tournament, past_the_end
from quizstats.quizbowl.read.qbj_files import MatchTeam, read_folder
from quizstats.quizbowl.read.qbj_pairing import Played, pair
from quizstats.quizbowl.read.qbj_sites import sites_in

_TURNS = 1001  # more than a game may have, so that game * _TURNS + turn names one tossup


@dataclass
class _Rows:
    sides: list[tuple[Any, ...]] = field(default_factory=list)
    seats: list[tuple[Any, ...]] = field(default_factory=list)
    asked: list[tuple[Any, ...]] = field(default_factory=list)
    buzzes: list[tuple[Any, ...]] = field(default_factory=list)


def read_qbj(top: Path, regulation: int) -> Tournament:
    folder = read_folder(top)
    notes = []
    if folder.rosters:
        notes.append(
            f"Passed over, as a roster or a whole tournament's export: {listed(folder.rosters)}."
        )
    played = pair(sites_in(folder), notes)
    if not played:
        raise InputError(
            f"{top} holds no .qbj game with buzzes. Give a folder with the file that MODAQ exports "
            "for each game: rosters and YellowFruit's exports have no positions."
        )
    sites = Counter(team for _, team in {(p.site, team) for p in played for team in p.game.teams})
    rows = _Rows()
    for number, each in enumerate(played):
        teams = {
            key: f"{team} ({each.site})" if each.site and sites[key] > 1 else team
            for key, team in each.game.teams.items()
        }
        _add_game(rows, number, each, teams)
    games = pl.DataFrame(
        [(each.site, each.game.file.round, None) for each in played],
        {"tournament": pl.String, "round": pl.Int64, "room": pl.String},
        orient="row",
    )
    frames = _frames(rows, notes)
    name = top.resolve().name
    return Tournament(
        games=games.cast(pl.String).with_row_index("game"),
        **frames,
        regulation=regulation,
        edition=Edition.of_own_file(name, folder.sha256, name),
        notes=tuple(notes),
    )


def _add_game(rows: _Rows, game: int, played: Played, teams: dict[str, str]) -> None:
    file, packet = played.game.file, played.packet
    match = file.match
    questions = {question.question_number: question for question in match.match_questions}
    if len(questions) < len(match.match_questions) or 0 in questions:
        raise InputError(
            f"{file.path}: two of its match_questions share a question_number, or one has 0. "
            "Number them from 1, or export the game again."
        )
    last_buzz = max(turn for turn, question in questions.items() if question.buzzes)
    turns = max(match.tossups_read or max(questions), last_buzz)
    changes = {lineup.first_question for side in match.match_teams for lineup in side.lineups or []}
    starts = sorted({1} | {turn for turn in changes if 1 < turn <= turns})
    base = game * _TURNS
    for side in match.match_teams:
        team = teams[name_key(side.team.name)]
        rows.sides.append((game, team))
        for start in starts:
            seated = _seated(side, start, turns).items()
            rows.seats += [(game, base + start, team, *seat) for seat in seated]
    number = 0
    for turn in range(1, turns + 1):
        question = questions.get(turn)
        number = question.number if question else number + 1
        stint, category = base + starts[bisect_right(starts, turn) - 1], packet.category(number)
        rows.asked.append((game, stint, category, base + turn, f"{packet.path} {number}"))
        if question is None:
            continue
        words = packet.length(number, played.guides)
        for buzz in question.buzzes:
            if (key := name_key(buzz.team.name)) not in teams:
                raise InputError(
                    f"{file.path}, question {turn}: {buzz.team.name} buzzes in a game between "
                    f"{listed(played.game.teams.values())}. Correct the team's name there."
                )
            is_unknown = question.may_be_thrown_out(buzz)
            tossup = (None, UNKNOWN_CATEGORY) if is_unknown else (base + turn, category)
            outcome = buzz.result.value, question.index_of(buzz), words
            rows.buzzes.append(
                (game, stint, packet.name, *tossup, teams[key], buzz.player.name, *outcome)
            )


def _seated(side: MatchTeam, turn: int, turns: int) -> dict[str, float]:
    """Who hears a turn. With no line-ups, each player hears their share of every turn."""
    begun = [lineup for lineup in side.lineups or [] if lineup.first_question <= turn]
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
        "asked": frame(rows.asked, "game stint category tossup question"),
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
        notes.append(past_the_end(late))
    if unknown := buzzes["tossup"].null_count():
        notes.append(
            f"With no position or category: {counted(unknown, 'wrong buzz', 'wrong buzzes')} "
            "that may have been on a thrown-out tossup."
        )
    # Whoever buzzed was playing, whatever the roster says.
    seats = pl.concat([frames["seats"], buzzes.select(*seat, share=1.0)])
    position = (pl.col("index") / pl.col("words")).clip(0, 1)
    return {
        "sides": frames["sides"].unique(),
        "roster": seats.select("team", "player").unique(),
        "seats": seats.unique(seat, keep="first"),
        "asked": frames["asked"].select("game", "stint", "category", tossups=1.0),
        "readings": lambda: frames["asked"].drop("category").with_columns(weight=1.0),
        "buzzes": buzzes.with_columns(position=position).drop("index", "words"),
    }
