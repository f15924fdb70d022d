"""Games as the counts and sparse matrices that `stan/skill.stan` takes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, combinations
from typing import Any

from quizstats.umactually.league import Game

EFFECT_SCALE = 1.5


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


def build(
    groups: Sequence[Group], players: Sequence[str], effects: Effects, *, published: bool
) -> tuple[dict[str, Any], list[str]]:
    """Stan's data, and the names of the effects in the order that Stan has them."""
    seats = [(group, side) for group in groups for side in range(len(group.game.sides))]
    shifts = [effects(group.game, side) for group, side in seats]
    effect_names = sorted({name for shift in shifts for name in shift})
    player_column = {name: index for index, name in enumerate(players, 1)}
    effect_column = {name: index for index, name in enumerate(effect_names, 1)}
    group_start = list(accumulate((len(group.game.sides) for group in groups), initial=1))
    data = {
        "published": int(published),
        "players": len(players),
        "effects": len(effect_names),
        "effect_scale": EFFECT_SCALE,
        "sides": len(seats),
        **_sparse("seats", ([player_column[p] for p in g.game.sides[side]] for g, side in seats)),
        **_sparse("shifts", ([effect_column[name] for name in shift] for shift in shifts)),
        "groups": len(groups),
        "group_start": group_start,
        "asked": [_count(group, range(2)) for group in groups],
        "points": [group.outcomes[frozenset([side])] for group, side in seats],
    }
    return data | _sets(groups, group_start, published) | _sharing(groups, published), effect_names


def _count(group: Group, sizes: range) -> int:
    """How many of the group's questions had a number of winners in `sizes`."""
    return sum(count for won, count in group.outcomes.items() if len(won) in sizes)


def _sets(groups: Sequence[Group], group_start: list[int], published: bool) -> dict[str, Any]:
    """The sets that won a question together, and the stages on the way to them."""
    stages: dict[tuple[range, tuple[int, ...]], int] = {}
    sets: list[tuple[range, tuple[int, ...], int, int]] = []
    for group, start in zip(groups, group_start, strict=False):
        sides = range(start, start + len(group.game.sides))
        for won, hits, misses in _shared_outcomes(group, published):
            members = tuple(sides[side] for side in won)
            sets.append((sides, members, hits, misses))
            for size in range(len(members)):
                for drawn in combinations(members, size):
                    stages.setdefault((sides, drawn), len(stages) + 1)

    def parents(sides: range, drawn: tuple[int, ...]) -> list[int]:
        return [stages[sides, drawn[:i] + drawn[i + 1 :]] for i in range(len(drawn))]

    return {
        "stages": len(stages),
        "depth": max((len(members) for _, members, *_ in sets), default=0),
        "is_first": [int(not drawn) for _, drawn in stages],
        **_sparse("undrawn", ([s for s in sides if s not in drawn] for sides, drawn in stages)),
        **_sparse("parents", (parents(*stage) for stage in stages)),
        "sets": len(sets),
        **_sparse("members", (members for _, members, *_ in sets)),
        "set_parents": [stage for sides, members, *_ in sets for stage in parents(sides, members)],
        "hits": [hits for *_, hits, _ in sets],
        "misses": [misses for *_, misses in sets],
    }


def _shared_outcomes(group: Group, published: bool) -> Iterator[tuple[Sequence[int], int, int]]:
    """Sets of winners with their hits and misses. A win by every side says nothing of skill."""
    sides = len(group.game.sides)
    if not published:
        shared = [won for won in group.outcomes if 1 < len(won) < sides]
        yield from sorted((sorted(won), group.outcomes[won], 0) for won in shared)
    elif pairs := _count(group, range(2, sides)):
        for pair in combinations(range(sides), 2):
            hits = group.outcomes[frozenset(pair)]
            yield pair, hits, pairs - hits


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
