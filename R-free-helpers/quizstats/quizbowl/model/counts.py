"""A tournament's tossups as races, and those as Stan's counts and exposures."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.wording import counted
from quizstats.quizbowl.data import IS_CORRECT, IS_PLACED, Tournament

STRETCHES = 10  # and then the pause after the last word
MAX_BUZZES = 250_000
MAX_EFFECTS = 12_000  # players and questions together
# Only rooms that hear the same question can tell an easy one from a quick stretch. With fewer
# readings of each than this, the prior sets the spread of ease.
_FEWEST_READINGS = 2.5
WHO = ["team", "player"]


@dataclass(frozen=True)
class Races:
    """Players, questions and rooms are numbered from 0. A room is a stint of a game."""

    roster: pl.DataFrame  # number, team, player
    seats: pl.DataFrame  # game, room, number, team, share
    # game, room, tossup, question, weight, position (where it stopped), winner (a number or null)
    tossups: pl.DataFrame


def races(tournament: Tournament) -> Races:
    """How far each tossup ran, and who won it. Raises `InputError` if the data cannot say."""
    _check(tournament)
    roster = tournament.roster.sort(pl.col(WHO).cast(pl.String)).with_row_index("number")
    # A wrong guess after the last word makes nobody wait, so it stops nothing.
    stops = tournament.buzzes.filter(IS_CORRECT | (pl.col("position") < 1).fill_null(True))
    first = (
        stops.join(roster, on=WHO)
        # A wrong buzz came before a right one at the same word, or if its place is unknown.
        .sort(IS_CORRECT | IS_PLACED, "position", IS_CORRECT, "number", nulls_last=True)
        .unique("tossup", keep="first")
        .select("tossup", "position", winner=pl.when(IS_CORRECT).then("number"), stopped=True)
    )
    tossups = (
        tournament.readings()
        .join(tournament.placed_games, on="game")
        .join(first, on="tossup", how="left")
        .filter(IS_PLACED | pl.col("stopped").is_null())
        .with_columns(
            question=pl.col("question").rank("dense") - 1, room=pl.col("stint").rank("dense") - 1
        )
        .sort("room", "question", "tossup")
    )
    if not tossups["winner"].count():
        raise InputError(
            f"Solo BPA needs correct buzzes with positions that no neg came before, and "
            f"{tournament.edition.name} has none."
        )
    if (effects := roster.height + tossups["question"].n_unique()) > MAX_EFFECTS:
        raise InputError(
            f"{effects:,} players and questions are past solo BPA's limit of {MAX_EFFECTS:,}."
        )
    rooms = tossups.select("game", "stint", "room").unique()
    if tournament.seats is None:
        seats = rooms.join(tournament.sides, on="game").join(roster, on="team")
        seats = seats.with_columns(share=1.0)
    else:
        seats = rooms.join(tournament.seats, on=["game", "stint"]).join(roster, on=WHO)
    return Races(
        roster,
        seats.select("game", "room", "number", "team", "share").sort("room", "number"),
        tossups.select("game", "room", "tossup", "question", "weight", "position", "winner"),
    )


def stan_input(found: Races, hidden: pl.Series | None = None) -> dict[str, Any]:
    """The counts for `stan/race.stan`, without the outcomes of any `hidden` games."""
    # Eases add up to zero, which a lone question could meet only by standing still.
    questions = max(found.tossups["question"].n_unique(), 2)
    tossups, rooms = found.tossups, found.tossups["room"].n_unique()
    if hidden is not None:
        tossups = tossups.filter(~pl.col("game").is_in(hidden.implode()))
    time = (pl.col("position") * STRETCHES).fill_null(STRETCHES + 1)
    tossups = tossups.with_columns(stretch=time.floor().cast(int), part=time % 1)
    won = tossups.drop_nulls("winner")
    late = won.filter(stretch=STRETCHES)
    player_wins, question_wins, stretch_wins = (
        np.bincount(won[column], minlength=size)
        for column, size in (
            ("winner", found.roster.height),
            ("question", questions),
            ("stretch", STRETCHES + 1),
        )
    )
    column = pl.col("stretch") * questions + pl.col("question")
    weight, part = pl.col("weight"), pl.col("part")
    stops = pl.concat(
        [
            tossups.select("room", column=column - questions, weight=weight * (1 - part)),
            tossups.select("room", column=column, weight=weight * part),
        ]
    )
    return {
        "players": found.roster.height,
        "questions": questions,
        "stretches": STRETCHES + 1,
        "rooms": rooms,
        "player_wins": player_wins,
        "question_wins": question_wins,
        "stretch_wins": stretch_wins,
        **_sparse("seat", found.seats.select("room", column="number", weight="share"), rooms),
        **_sparse("stop", stops.filter(pl.col("column") >= 0, weight > 0), rooms),
        "ease_doubt": 0.5 if tossups["weight"].sum() >= _FEWEST_READINGS * questions else 0.05,
        "late": late.height,
        "late_room": late["room"].to_numpy() + 1,
        "late_question": late["question"].to_numpy() + 1,
    }


def _sparse(name: str, cells: pl.DataFrame, rooms: int) -> dict[str, Any]:
    """A matrix with a row for each room, in Stan's compressed form."""
    cells = cells.sort("room", "column", "weight")
    return {
        f"{name}_count": cells.height,
        f"{name}_weight": cells["weight"].to_numpy(),
        f"{name}_column": cells["column"].to_numpy() + 1,
        f"{name}_start": np.searchsorted(cells["room"], np.arange(rooms + 1)) + 1,
    }


def _check(tournament: Tournament) -> None:
    name = tournament.edition.name
    known = {"room": tournament.knows_opponents, "tossup": tournament.knows_tossups}
    if lacking := [column for column, is_known in known.items() if not is_known]:
        raise InputError(
            f"Solo BPA must know who raced whom on which question, but {name} has no column "
            f"{' and no column '.join(lacking)}."
        )
    if tournament.buzzes.height > MAX_BUZZES:
        buzzes = counted(tournament.buzzes.height, "buzz", "buzzes")
        raise InputError(f"{name} has {buzzes}, past solo BPA's limit of {MAX_BUZZES:,}.")
