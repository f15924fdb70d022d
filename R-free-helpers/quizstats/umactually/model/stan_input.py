"""Games as the counts and sparse matrices that `stan/skill.stan` takes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations
from typing import Any

from quizstats.umactually.data import Game


@dataclass(frozen=True)
class Group:
    """The questions of one game that a model uses: how shiny each is, and who won it."""

    game: Game
    questions: list[tuple[float, frozenset[int]]]

    @cached_property
    def outcomes(self) -> Counter[frozenset[int]]:
        return Counter(won for _, won in self.questions)


# The names of the effects on one side of a game.
type Effects = Callable[[Game, int], Sequence[str]]
type _Side = tuple[tuple[str, ...], tuple[str, ...]]  # its players and its effects


def build(
    groups: Sequence[Group], players: Sequence[str], effects: Effects, *, published: bool
) -> tuple[dict[str, Any], list[str]]:
    """Stan's data, and the names of the effects in the order that Stan has them."""
    index: dict[_Side, int] = {}
    rivals = [
        [index.setdefault(side, len(index) + 1) for side in _sides(g, effects)] for g in groups
    ]
    points = [0] * len(index)
    for group, sides in zip(groups, rivals, strict=True):
        for place, side in enumerate(sides):
            points[side - 1] += group.outcomes[frozenset([place])]
    effect_names = sorted({name for _, shift in index for name in shift})
    player_column = {name: column for column, name in enumerate(players, 1)}
    effect_column = {name: column for column, name in enumerate(effect_names, 1)}
    data = {
        "published": int(published),
        "players": len(players),
        "effects": len(effect_names),
        "sides": len(index),
        **_sparse("seats", ([player_column[name] for name in team] for team, _ in index)),
        **_sparse("shifts", ([effect_column[name] for name in shift] for _, shift in index)),
        "games": len(groups),
        **_sparse("rivals", rivals),
        "asked": [_count(group, range(2)) for group in groups],
        "points": points,
    }
    return data | _sets(groups, rivals, published) | _sharing(groups, published), effect_names


def _sides(group: Group, effects: Effects) -> Iterator[_Side]:
    for place, team in enumerate(group.game.sides):
        yield tuple(sorted(team)), tuple(effects(group.game, place))


def _count(group: Group, sizes: range) -> int:
    """How many of the group's questions had a number of winners in `sizes`."""
    return sum(count for won, count in group.outcomes.items() if len(won) in sizes)


def _sets(groups: Sequence[Group], rivals: list[list[int]], published: bool) -> dict[str, Any]:
    """The sets that won a question together, each with its losers and its pools."""
    pools: dict[frozenset[int], int] = {}
    sets: list[tuple[list[int], list[int], int, int]] = []
    signs: list[int] = []
    for group, sides in zip(groups, rivals, strict=True):
        for places, won, times in _shared_outcomes(group, published):
            winners = [sides[place] for place in places]
            losers = [side for side in sides if side not in winners]
            late = [some for n in range(len(winners)) for some in combinations(winners, n + 1)]
            terms = [pools.setdefault(frozenset([*losers, *some]), len(pools) + 1) for some in late]
            signs += [(-1) ** len(some) * (1 if won else -1) for some in late]
            sets.append((losers, terms, int(won), times))
    return {
        "sets": len(sets),
        **_sparse("losers", (losers for losers, *_ in sets)),
        "pools": len(pools),
        **_sparse("members", map(sorted, pools)),
        **_sparse("terms", (terms for _, terms, *_ in sets)),
        "signs": signs,
        "won": [won for *_, won, _ in sets],
        "times": [times for *_, times in sets],
    }


def _shared_outcomes(group: Group, published: bool) -> Iterator[tuple[Sequence[int], bool, int]]:
    """Sets of sides, whether they won, and how often. A win by all sides says nothing of skill."""
    sides = len(group.game.sides)
    if not published:
        shared = [won for won in group.outcomes if 1 < len(won) < sides]
        yield from sorted((sorted(won), True, group.outcomes[won]) for won in shared)
    elif pairs := _count(group, range(2, sides)):
        for pair in combinations(range(sides), 2):
            hits = group.outcomes[frozenset(pair)]
            yield from ((pair, won, n) for won, n in ((True, hits), (False, pairs - hits)) if n)


def _sharing(groups: Sequence[Group], published: bool) -> dict[str, Any]:
    """Counts of how many sides won each question."""
    asked = dict.fromkeys(sorted({kind for group in groups for kind, _ in group.questions}), 0)
    shared = asked.copy()
    team_asked = team_shared = further_chances = further_joins = 0
    for group in groups:
        sides = len(group.game.sides)
        if published and group.game.has_teams:
            team_asked += group.outcomes.total()
            team_shared += _count(group, range(2, sides + 1))
        elif not published or sides == 3:
            for kind, won in group.questions:
                asked[kind] += 1
                shared[kind] += len(won) > 1
            for size in range(2, sides):
                further_chances += _count(group, range(size, sides + 1))
                further_joins += _count(group, range(size + 1, sides + 1))
    return {
        "kinds": len(asked),
        "shininess": list(asked),
        "kind_asked": list(asked.values()),
        "kind_shared": list(shared.values()),
        "further_chances": further_chances,
        "further_joins": further_joins,
        "shiny_rule": int(any(asked)),
        "team_asked": team_asked,
        "team_shared": team_shared,
    }


def _sparse(name: str, rows: Iterable[Sequence[int]]) -> dict[str, Any]:
    listed = list(rows)
    flat = [column for row in listed for column in row]
    starts = list(accumulate(map(len, listed), initial=1))
    return {name: flat, f"{name}_size": len(flat), f"{name}_start": starts}
