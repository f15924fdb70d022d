"""Buzz curves: the share of tossups answered, against the share of the question read."""

from collections.abc import Sequence

import polars as pl

from quizstats.core.errors import InputError
from quizstats.core.names import name_key, suggestions
from quizstats.quizbowl.data import IS_CORRECT, Tournament
from quizstats.quizbowl.rank import ledger

STEPS = 100
MAX_CURVES = 12


def buzz_curves(tournament: Tournament, names: Sequence[str]) -> pl.DataFrame:
    """Columns `name, read, answered`, for teams and players. `Ada (North)` picks one Ada.

    Each 1% step has the true curve's average height, so the area under the steps is exact BPA.
    """
    import numpy as np  # Here, since the tables need none of it and would wait for it.

    if not 1 <= len(names) <= MAX_CURVES:
        raise InputError(f"A chart takes 1 to {MAX_CURVES} curves, not {len(names)}.")
    book = ledger.exact(tournament)
    known = _competitors(tournament)
    curves = []
    for label, who in dict(_find(known, name) for name in names).items():
        heard = book.heard_by(list(who)).filter(**who).collect()["tossups_heard"].sum()
        if not heard:
            raise InputError(f"{label} has no game with positions, and so no curve.")
        positions = book.buzzes.filter(IS_CORRECT, **who).collect()["position"].sort().to_numpy()
        steps = np.arange(STEPS + 1)
        answered = np.clip(steps[:, None] + 1 - STEPS * positions, 0, 1).sum(axis=1) / heard
        curves.append(pl.DataFrame({"name": label, "read": steps / STEPS, "answered": answered}))
    return pl.concat(curves)


def full_name(player: str, team: str) -> str:
    """A player, told from any namesake."""
    return f"{player} ({team})"


def leading_names(table: pl.DataFrame, count: int) -> list[str]:
    """The first names in a BPA table, as `buzz_curves` takes them."""
    who = [column for column in ("player", "team") if column in table]
    rows = table.drop_nulls("bpa")[who].unique(maintain_order=True).head(count).iter_rows()
    return [full_name(*row) if len(row) > 1 else row[0] for row in rows]


type _Known = dict[str, list[tuple[str, dict[str, str]]]]


def _competitors(tournament: Tournament) -> _Known:
    known: _Known = {}
    for team, player in tournament.roster.sort("team", "player").iter_rows():
        usual = tournament.known_names.get(player, player)
        entry = full_name(usual, team), {"team": team, "player": player}
        for name in {player, full_name(player, team), usual, entry[0]}:
            known.setdefault(name_key(name), []).append(entry)
    # Someone who plays alone under their own name is that team.
    return known | {name_key(t): [(t, {"team": t})] for t in tournament.sides["team"].unique()}


def _find(known: _Known, name: str) -> tuple[str, dict[str, str]]:
    found = known.get(name_key(name), [])
    if len(found) == 1:
        return found[0]
    near = found or [entry for key in suggestions(name, list(known)) for entry in known[key]]
    close = dict.fromkeys(label for label, _ in near)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise InputError(f"{name!r} does not name one player or team.{hint}")
