"""Someone whose only games have scores has a record, and no rank."""

import pytest

from quizstats import umactually
from quizstats.core.errors import InputError
from quizstats.umactually import charts, model
from support import INPUTS, NEWEST, SAMPLES, advised_arguments

SCORES_ONLY = INPUTS / "episodes" / "scores-only.csv"
NOVA = "Nova Newcomer"


@pytest.fixture(scope="module")
def league():
    return umactually.read_league(SAMPLES / "league.csv", SCORES_ONLY)


@pytest.fixture(scope="module")
def posterior(league):
    return umactually.fit(league)


def test_on_the_shows_data(real_data):
    league = umactually.read_league(real_data(NEWEST), SCORES_ONLY)
    assert umactually.wins(league).filter(player=NOVA)["wins", "games"].rows() == [(1, 1)]
    for name in ("current", "published"):
        plan = model.design(league, name)
        assert NOVA in set(plan.unranked) - set(plan.players)


def test_they_are_listed_last_and_not_counted_among_the_ranked(league, posterior):
    table, ranked = umactually.power_rankings(posterior, league), len(posterior.players)
    assert table["rank"].to_list() == [*range(1, ranked + 1), None, None, None]
    assert table["player", "skill", "wins", "games"].row(-1) == (NOVA, None, 1, 1)
    assert len(charts.skills(table, 0).data) == ranked
    with pytest.raises(InputError, match=f"no skill for {NOVA}"):
        umactually.head_to_head(posterior, ["Asha", NOVA])


@pytest.mark.parametrize(
    ("rival", "arguments", "cause"),
    [
        (NOVA, {}, "has only scores"),
        ("Zed O'Hara", {}, "Nobody named"),
        ("Bruno", {"host": "Zed"}, "has not hosted"),
    ],
)
def test_a_forecasts_advice_works(posterior, rival, arguments, cause):
    with pytest.raises(InputError, match=cause) as error:
        umactually.matchup(posterior, ["Asha", rival], **arguments)
    (advice,) = advised_arguments(error.value)
    table = umactually.matchup(posterior, ["Asha", rival], **advice)
    assert table["player"].to_list() == ["Asha", rival]


def test_a_league_that_a_model_cannot_use_is_told_what_can(write):
    with pytest.raises(InputError, match="rank the scores with `wins`"):
        umactually.fit(umactually.read_league(SCORES_ONLY))
    duel = umactually.read_league(
        write("season,episode,questions,player,won\n1,1,3,A,1\n1,1,3,B,2")
    )
    with pytest.raises(InputError, match="published model") as error:
        umactually.fit(duel, "published")
    assert model.design(duel, **advised_arguments(error.value)[0]).players == ("A", "B")
