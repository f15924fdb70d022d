"""What a newer copy of the show's data has lost."""

from collections.abc import Callable

from quizstats.core.wording import counted, listed
from quizstats.umactually.data import UNNAMED_HOST, Game, League

# How to count each part of a game, and how many a correction may take from the whole league.
_PARTS: dict[str, tuple[Callable[[Game], int], int]] = {
    "questions or their winners": (lambda game: len(game.winners), 0),
    "winners": (lambda game: sum(map(bool, game.winners)), 3),
    "scores": (lambda game: game.states_scores, 0),
    "players": (lambda game: len(game.players), 0),
    "the host": (lambda game: game.host != UNNAMED_HOST, 0),
    "the marks of shiny questions": (lambda game: sum(game.shiny or ()), 3),
}


def losses(old: League, new: League) -> str:
    """What `old` has and `new` lacks, in words. Empty if nothing is lost."""
    now = {game.code: game for game in new.games}
    gone = [game.code for game in old.games if game.code not in now]
    found = [_games(gone)] if gone else []
    kept = [game for game in old.games if game.code in now]
    for part, (count, allowed) in _PARTS.items():
        drops = {g.code: drop for g in kept if (drop := count(g) - count(now[g.code])) > 0}
        if sum(drops.values()) > allowed:
            found.append(f"{part} in {_games(list(drops))}")
            kept = [game for game in kept if game.code not in drops]
    return "; ".join(found)


def _games(codes: list[str]) -> str:
    return f"{counted(len(codes), 'game')} ({listed(codes, most=20)})"
