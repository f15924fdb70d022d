"""The data for `stan/skill_plain.stan`, counted without the package's own model code."""

from typing import Any

from quizstats.core import stan
from quizstats.umactually import League

PROGRAM = stan.program("skill_plain")


def transcription_data(league: League) -> dict[str, Any]:
    names = "trio_players trio_points trio_sizes pair_players pair_won four_players four_points"
    rows: dict[str, list[Any]] = {
        name: [] for name in [*names.split(), "duel_players", "duel_points", "duel_shared"]
    }
    for game in league.games:
        shape = tuple(map(len, game.sides))
        kind = {(1, 1, 1): "trio", (1, 1, 1, 1): "four", (2, 2): "duel"}.get(shape)
        if kind is None:
            continue
        players = [league.people.index(player) + 1 for player in game.players]
        sizes = [len(won) for won in game.winners]
        alone = [game.winners.count(frozenset([side])) for side in range(len(shape))]
        rows[f"{kind}_players"].append(players)
        rows[f"{kind}_points"].append([*alone, sizes.count(0)])
        if kind == "duel":
            rows["duel_shared"].append(sizes.count(2))
        if kind == "trio":
            rows["trio_sizes"].append([sum(alone) + sizes.count(0), sizes.count(2), sizes.count(3)])
            pairs = [won for won in game.winners if len(won) == 2]
            rows["pair_players"] += [players] * len(pairs)
            rows["pair_won"] += [[int(side in won) for side in range(3)] for won in pairs]
    counts = {f"{kind}s": len(rows[f"{kind}_players"]) for kind in ("trio", "pair", "four", "duel")}
    return {"players": len(league.people), **counts, **rows}
