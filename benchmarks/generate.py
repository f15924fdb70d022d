"""Simulated inputs of any size, as users' files. The tests use them too."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from quizstats.core import stan

CATEGORIES = ("Science", "History", "Literature", "Arts", "Beliefs", "Other")
_TEAMS_AT_A_SITE = 12
_ROUNDS = _TEAMS_AT_A_SITE - 1


def episodes(path: Path, games: int, players: int, seed: int = 1) -> Path:
    """A typed table of three-player games, in ten seasons under two hosts."""
    rng = np.random.default_rng(seed)
    skill = rng.normal(0.3, 0.3, players)
    rows = []
    for game in range(games):
        seats = rng.choice(players, 3, replace=False)
        times = rng.exponential(size=(13, 4)) / np.exp([*skill[seats], 0])
        won = times == times.min(axis=1, keepdims=True)
        shared = rng.random(13) < 0.04
        won[shared, :3] = times[shared, :3] < times[shared, :3].max(axis=1, keepdims=True)
        season = 10 * game // games
        for seat, player in enumerate(seats):
            numbers = " ".join(map(str, np.flatnonzero(won[:, seat]) + 1))
            host = "Host B" if season > 7 else "Host A"
            rows.append((season + 1, game + 1, 13, f"Player {player}", numbers, host))
    columns = ["season", "episode", "questions", "player", "won", "host"]
    pl.DataFrame(rows, columns, orient="row").write_csv(path)
    return path


def sheet(path: Path, players: int, rounds: int, seed: int = 1) -> Path:
    """A score sheet with half points, missed rounds and a total under an unknown header."""
    rng = np.random.default_rng(seed)
    scores = rng.binomial(40, rng.uniform(0.3, 0.8, (players, 1)), (players, rounds)) / 2
    scores[rng.random(scores.shape) < 0.1] = np.nan
    frame = pl.DataFrame(scores, [f"Topic {n}" for n in range(rounds)], orient="row").fill_nan(None)
    names = pl.Series("Team", [f"Team {n}" for n in range(players)])
    frame.select(names, pl.all(), Yhteensä=pl.sum_horizontal(pl.all())).write_csv(path)
    return path


def buzzes(games: int, seed: int = 1) -> pl.DataFrame:
    """Round robins of 20 tossups a game, with negs, powers and dead tossups: 23 buzzes a game."""
    rng = np.random.default_rng(seed)
    game, tossup = np.divmod(np.arange(20 * games), 20)
    site, fixture = np.divmod(game, _ROUNDS * _TEAMS_AT_A_SITE // 2)
    round_, room = np.divmod(fixture, _TEAMS_AT_A_SITE // 2)
    home = np.where(room == 0, _ROUNDS, (round_ + room) % _ROUNDS)
    away = (round_ - room) % _ROUNDS
    words = rng.integers(90, 150, (_ROUNDS, 20))[round_, tossup]
    is_home = rng.random(len(game)) < 0.5
    index = np.minimum(rng.beta(5, 2, len(game)) * 1.2 * words, words).astype(int)
    common = {
        "tournament": site,
        "round": round_ + 1,
        "room": room + 1,
        "tossup": tossup + 1,
        "category": pl.Series(CATEGORIES).gather((tossup + round_) % len(CATEGORIES)),
        "words": words,
    }

    def side(team: np.ndarray, value: Any, location: np.ndarray, share: float) -> pl.DataFrame:
        seat = rng.choice(4, len(game), p=[0.5, 0.25, 0.15, 0.1])
        buzz = {"team": team, "player": seat, "buzz_value": value, "buzz_location": location}
        return pl.DataFrame(common | buzz).filter(rng.random(len(game)) < share)

    negs = side(np.where(is_home, away, home), np.full(len(game), -5), index * 2 // 3, 0.24)
    gets = side(np.where(is_home, home, away), np.where(index < words / 2, 15, 10), index, 0.9)
    return (
        pl.concat([negs, gets])
        .sort("tournament", "round", "room", "tossup", maintain_order=True)
        .with_columns(
            tournament=pl.format("Site {}", "tournament"),
            packet=pl.format("Packet {}", "round"),
            team=pl.format("College {} {}", "tournament", "team"),
            player=pl.format("Player {} {} {}", "tournament", "team", "player"),
            answer=pl.format("The “answer” to tossup {} of round {}", "tossup", "round"),
            buzz_location_pct=pl.col("buzz_location") / pl.col("words"),
        )
    )


def qbj_folder(folder: Path, flat: pl.DataFrame) -> Path:
    """The games of `buzzes` as MODAQ would export them, with their packets."""
    folder.mkdir(parents=True)
    for (packet, round_), rows in flat.group_by("packet", "round"):
        words = dict(rows["tossup", "words"].iter_rows())
        tossups = [
            {
                "question": "clue " * words.get(n + 1, 100),
                "metadata": f"AB, {CATEGORIES[(n + round_ - 1) % len(CATEGORIES)]}",
            }
            for n in range(20)
        ]
        (folder / f"{packet}.json").write_text(json.dumps({"tossups": tossups}))
    rosters = {
        team: {"name": team, "players": [{"name": name} for name in sorted(set(players))]}
        for team, players in flat.group_by("team").agg("player").iter_rows()
    }
    for (site, round_, room), rows in flat.group_by("tournament", "round", "room"):
        match = _match(rows, rosters)
        (folder / f"Round_{round_}_{site}_{room}.qbj").write_text(json.dumps(match))
    return folder


def _match(rows: pl.DataFrame, rosters: dict[str, Any]) -> dict[str, Any]:
    questions: list[dict[str, Any]] = [
        {"question_number": n, "tossup_question": {"question_number": n}, "buzzes": []}
        for n in range(1, 21)
    ]
    for row in rows.iter_rows(named=True):
        buzz = {
            "team": rosters[row["team"]],
            "player": {"name": row["player"]},
            "buzz_position": {"word_index": row["buzz_location"]},
            "result": {"value": row["buzz_value"]},
        }
        questions[row["tossup"] - 1]["buzzes"].append(buzz)
    teams = [
        {
            "team": rosters[team],
            "lineups": [{"first_question": 1, "players": rosters[team]["players"]}],
        }
        for team in sorted(set(rows["team"]))
    ]
    return {
        "tossups_read": 20,
        "packets": rows["packet"][0],
        "match_teams": teams,
        "match_questions": questions,
    }


def prepare(folder: Path, seed: int) -> None:
    """Everything that the benchmark needs beforehand."""
    for times in (1, 10):
        episodes(folder / f"episodes{times}.csv", 165 * times, 210 * times, seed)
        sheet(folder / f"sheet{times}.csv", 10 * times, 8, seed)
        qbj_folder(folder / f"qbj{times}", buzzes(100 * times, seed))
    sheet(folder / "sheet-huge.csv", 5000, 300, seed)
    for times in (1, 10, 60):
        buzzes(737 * times, seed).write_csv(folder / f"buzzes{times}.tsv", separator="\t")
    for name in ("skill", "ranks", "race"):
        stan.compiled(stan.program(name))


if __name__ == "__main__":
    prepare(Path(sys.argv[1]), int(sys.argv[2]))
