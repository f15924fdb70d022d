"""The race model: its density, what it recovers from simulated games, and what it refuses."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from scipy.stats import lognorm, norm

from benchmarks import calibration, generate, races
from quizstats import quizbowl
from quizstats.core import stan
from quizstats.core.errors import InputError
from quizstats.quizbowl import model
from support import INPUTS, SAMPLES, refusal, rows

HEADER = "round,room,tossup,team,player,buzz_value,buzz_location_pct\n"


def played(teams, fixtures, seed):
    rng = np.random.default_rng(seed)
    ease = rng.normal(0, 0.6, (min(fixtures[-1][0] + 1, 5), 20))
    table = races.play(teams, fixtures, ease, rng)
    return table, races.as_read(table), ease


def tossup_log_likelihood(rates, pace, first):
    """`rates` by player. `first` is the buzz that stopped the race, if any did."""
    player, value, position = first or (None, 0, 1.1)
    lengths = np.clip(10 * position - np.arange(11), 0, 1)
    everyone = sum(rates.values())
    silence = -everyone * lengths @ np.exp(pace)
    if value <= 0:
        return silence
    if position < 1:
        return silence + np.log(rates[player]) + pace[int(10 * position)]
    return silence + np.log(rates[player] / everyone * (1 - np.exp(-everyone * np.exp(pace[10]))))


def test_the_log_density_is_that_of_a_plain_loop_over_tossups():
    teams = dict.fromkeys("ABCD", (0.0, 1.0))
    fixtures = races.round_robin("ABCD", 3)
    table, tournament, _ = played(teams, fixtures, seed=1)
    found = model.races(tournament)
    data, _ = model.prepared(model.stan_input(found))
    data |= {"skill_centring": np.linspace(0, 1, 8), "ease_centring": 0.4, "ease_doubt": 0.5}
    players = found.roster["player"].to_list()
    stopping = table.filter(pl.col("buzz_value") != 0).sort("buzz_location_pct")
    firsts = stopping.select("room", "tossup", "player", "buzz_value", "buzz_location_pct")
    firsts = firsts.rows_by_key(["room", "tossup"])
    kinds = {(value, position == 1) for (_, value, position), *_ in firsts.values()}
    assert (kinds, len(firsts) < 120) == ({(10, False), (10, True), (-5, False)}, True)

    # The reader numbers questions as they appear, and last those on which nobody ever buzzed.
    seen = table["packet", "tossup"].unique(maintain_order=True).rows()
    every = [(packet, tossup) for packet in (1, 2, 3) for tossup in range(1, 21)]
    questions = seen + [question for question in every if question not in seen]

    gaps = []
    for rng in map(np.random.default_rng, range(3)):
        ease_raw = rng.normal(size=len(questions))
        point = {
            "skill_spread": rng.uniform(0.5, 2),
            "ease_spread": rng.uniform(0.5, 2),
            "skill_raw": rng.normal(-2, 1, len(players)),
            "ease_raw": ease_raw - ease_raw.mean(),
            "level": rng.normal(-3),
            "earlier": rng.normal(-1, 1, 10),
        }
        draw = model.posterior(found, data, {k: np.reshape(v, (1, -1)) for k, v in point.items()})
        skill, ease, pace = draw.skill[0], draw.ease[0], draw.pace[0]
        total = norm.logpdf(np.diff(pace), 0.5, 0.75).sum() + norm.logpdf(pace[-1], -2, 1.5)
        for name, effects, median in (("skill", skill, 1), ("ease", ease, np.exp(-0.5))):
            spread = point[f"{name}_spread"]
            total += lognorm.logpdf(spread, 0.5, scale=median)
            total += norm.logpdf(effects, 0, spread).sum()
        # Eases add up to zero, so one fewer is free. The rest is the Jacobian.
        total += np.log(point["ease_spread"]) * (1 + (1 - 0.4) * (len(questions) - 1))
        total += np.log(point["skill_spread"]) * (1 - data["skill_centring"]).sum()
        for room, (packet, *sides) in enumerate(fixtures):
            for tossup in range(1, 21):
                rate = np.exp(skill + ease[questions.index((packet + 1, tossup))])
                rates = {p: rate[n] for n, p in enumerate(players) if p[0] in sides}
                total += tossup_log_likelihood(rates, pace, firsts.get((room, tossup), [None])[0])
        program = stan.compiled(stan.program("race"))
        density = program.log_prob(point, data, jacobian=False, sig_figs=14)["lp__"].item()
        gaps.append(density - total)
    assert np.ptp(gaps) < 1e-6


def test_what_stops_a_race_and_what_leaves_it_out(write):
    buzzes = [
        "1,N,Ann,10,0.5",
        "2,N,Ann,-5,0.4\n1,1,2,S,Bob,10,0.4",  # the neg came first
        "3,N,Ann,0,1\n1,1,3,S,Bob,10,1",  # a wrong guess at the end
        "4,N,Ann,0,0.3\n1,1,4,S,Bob,10,1",  # an interruption that cost nothing
        "5,N,Ann,-5,0.2\n1,1,5,S,Bob,10,",
        "6,N,Ann,-5,\n1,1,6,S,Bob,10,0.9",
        "7,N,Ann,10,",
    ]
    table = HEADER + "".join(f"1,1,{row}\n" for row in buzzes) + "2,1,1,N,Ann,10,\n"
    found = model.races(quizbowl.read_tournament(write(table), tossups=8))
    outcomes = [(0.5, 0), (0.4, None), (1, 1), (0.3, None), (0.2, None), (None, None)]
    assert found.tossups["position", "winner"].rows() == outcomes
    assert found.tossups["weight"].to_list() == [1] * 6


def test_a_dead_tossup_is_the_question_that_another_room_answered(write):
    table = HEADER + "1,1,1,N,Ann,10,0.5\n1,2,1,S,Bob,10,0.5\n1,2,2,S,Bob,10,0.7\n"
    found = model.races(quizbowl.read_tournament(write(table), tossups=3)).tossups
    assert found["room", "question", "position"].rows() == [
        *[(0, 0, 0.5), (0, 1, None), (0, 2, None)],
        *[(1, 0, 0.5), (1, 1, 0.7), (1, 2, None)],
    ]


def test_a_substitute_races_only_on_the_tossups_that_they_heard():
    tournament = quizbowl.read_tournament(INPUTS / "buzzes" / "modaq")
    found = model.races(tournament)
    raced = found.seats.join(found.tossups, on="room").join(found.roster, on="number")
    assert dict(raced.group_by("player").len().rows()) == {"Ada": 8, "Bo": 6, "Cy": 8, "Di": 2}
    race = model.fit(tournament)
    teams, skill = race.teams()
    ada, bo, _, di = np.exp(race.skill[:, found.roster["player"].cast(pl.String).arg_sort()]).T
    north = skill[:, teams.to_list().index("North")]
    assert np.exp(north) == pytest.approx(ada + 6 / 8 * bo + 2 / 8 * di)


def test_a_flat_table_and_its_games_as_qbj_are_the_same_races(tmp_path):
    table = generate.buzzes(18, seed=1)
    folder = quizbowl.read_tournament(generate.qbj_folder(tmp_path / "games", table))
    flat, qbj = (model.mode(model.races(t)) for t in (races.as_read(table), folder))
    assert flat.solo(flat.skill) == pytest.approx(qbj.solo(qbj.skill), rel=0.005)


def test_solo_bpa_is_the_area_under_the_chance_of_having_buzzed():
    ease, skill = np.random.default_rng(1).normal(0, 0.7, 40), np.linspace(-4, 9, 23)
    race = model.Posterior(None, skill[None], ease[None], races.PACE[None])
    expected = [races.true_solo(one, ease) for one in skill]
    assert race.solo(race.skill)[0] == pytest.approx(expected, rel=1e-3)


def test_across_a_weak_site_and_a_strong_one_it_recovers_the_order_that_bpa_loses():
    found = races.recovery(seed=1)
    assert 1 - found["solo"] < min(0.06, (1 - found["plain"]) / 4)
    assert found["covered"] > 0.85


def test_strong_company_lowers_bpa_and_leaves_solo_bpa_alone():
    weak, strong = [1.0] * 4, [3.0] * 4
    teams = {"Plain": [2.5, *weak[1:]], "Mates": [2.5, *strong[1:]], "Rivals": [2.5, *weak[1:]]}
    teams |= {"P": weak, "M": weak, "R": strong}
    fixtures = [(n, team, team[0]) for n in range(40) for team in ("Plain", "Mates", "Rivals")]
    _, tournament, ease = played(teams, fixtures, seed=1)
    plain, solo = (
        dict(quizbowl.bpa(tournament, method=method)["player", "bpa"].rows())
        for method in ("exact", "solo")
    )
    assert max(plain["Mates 0"], plain["Rivals 0"]) < 0.8 * plain["Plain 0"]
    twins = [solo[f"{team} 0"] for team in ("Plain", "Mates", "Rivals")]
    assert twins == pytest.approx([races.true_solo(2.5, ease)] * 3, rel=0.1)


def test_one_room_that_hears_each_question_once_passes_at_the_first_attempt():
    rng = np.random.default_rng(1)
    teams = dict(zip("AB", rng.normal(0.5, 1, (2, 4)), strict=True))
    table = races.play(teams, races.round_robin("AB", 15), rng.normal(0, 0.6, (15, 20)), rng)
    assert len(model.fit(races.as_read(table)).skill) == stan.CHAINS * model.EFFORT.draws


def test_the_mode_knows_nothing_of_hidden_games():
    table, tournament, _ = played(dict.fromkeys("AB", (1.0, 2.0)), races.round_robin("AB", 4), 1)
    is_changed = (pl.col("room") == 3) & (pl.col("buzz_value") > 0)
    position = pl.when(is_changed).then(0.05).otherwise("buzz_location_pct")
    changed = table.with_columns(buzz_location_pct=position)
    pair = [model.races(t) for t in (tournament, races.as_read(changed))]
    hidden, shown = ([model.mode(r, games).skill for r in pair] for games in (pl.Series([3]), None))
    assert hidden[0] == pytest.approx(hidden[1])
    assert shown[0] != pytest.approx(shown[1], abs=0.01)


def test_simulation_based_calibration():
    result = calibration.calibrate(calibration.race_ranks, runs=30)
    assert result["p_value"].min() > 0.05 / result.height
    assert result["inside_66"].mean() == pytest.approx(0.66, abs=0.1)


def test_the_command_rates_teams_with_intervals(quizstats):
    command = "bpa", SAMPLES / "buzzes.csv", "--method", "solo", "--by", "team", "--format", "json"
    teams = rows(quizstats(*command))
    assert (
        teams
        == quizbowl.bpa(quizbowl.read_tournament(command[1]), "team", method="solo").to_dicts()
    )
    assert [(team["rank"], team["team"]) for team in teams] == [(1, "South"), (2, "North")]
    assert all(team["lower_95"] < team["bpa"] < team["upper_95"] for team in teams)


def test_one_buzz_is_rated_and_someone_with_no_positions_is_not(write):
    table = HEADER + "1,1,1,N,Ann,10,0.5\n1,2,1,S,Bob,10,\n"
    ann, bob = quizbowl.bpa(quizbowl.read_tournament(write(table)), method="solo").to_dicts()
    assert ann["upper_95"] > 5 * ann["lower_95"] > 0
    assert (bob["rank"], bob["bpa"], bob["upper_95"]) == (None, None, None)


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        ("round,tossup,{}\n1,1,N,Ann,10,0.5", [], "no column room."),
        ("round,room,{}\n1,1,N,Ann,10,0.5", [], "no column tossup."),
        ("round,room,tossup,{}\n1,1,1,N,Ann,-5,0.5", [], "needs correct buzzes with positions"),
        ("round,room,tossup,{}\n1,1,1,N,Ann,10,0.5", ["--per-category"], "--method exact"),
        ("round,room,tossup,{}\n1,1,1,N,Ann,10,0.5", ["--by", "game"], "--method exact"),
    ],
)
def test_it_says_what_is_lacking(quizstats, write, table, options, words):
    path = write(table.format("team,player,buzz_value,buzz_location_pct"))
    assert words in refusal(quizstats("bpa", path, "--method", "solo", *options))


@pytest.mark.parametrize("limit", ["MAX_BUZZES", "MAX_EFFECTS"])
def test_too_much_is_refused_before_any_fit(monkeypatch, limit):
    monkeypatch.setattr(model.counts, limit, 10)
    with pytest.raises(InputError, match="limit of 10"):
        model.races(quizbowl.read_tournament(SAMPLES / "buzzes.csv"))


def test_plain_bpa_loads_nothing_of_stan():
    script = (
        "import sys; from quizstats import quizbowl as q; q.bpa(q.read_tournament(sys.argv[1])); "
        "print([name for name in sys.modules if name.endswith(('.stan', 'cmdstanpy'))])"
    )
    command = [sys.executable, "-c", script, SAMPLES / "buzzes.csv"]
    assert subprocess.check_output(command, text=True) == "[]\n"
