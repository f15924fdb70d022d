"""Games, and the league that they make up."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

import polars as pl

from quizstats.core.cache import digest
from quizstats.core.editions import Edition
from quizstats.core.errors import InputError
from quizstats.core.options import option
from quizstats.core.wording import counted, listed

MAX_SIDES = 12
MAX_TEAM_SIZE = 12
MAX_QUESTIONS = 200
UNNAMED_HOST = "Unnamed host"
OWN_NUMBER = "If these are two games, give each its own episode number."

_TYPED_COLUMNS = {
    **dict.fromkeys(["season", "episode", "questions"], pl.Int64),
    **dict.fromkeys(["player", "won", "host", "team"], pl.String),
    "score": pl.Int64,
    **dict.fromkeys(["title", "date", "confirmed"], pl.String),
}
_QUESTION_COLUMNS = {
    "season": pl.Int64,
    "episode": pl.String,
    "host": pl.String,
    "question": pl.Int64,
    "shiny": pl.Boolean,
    "seat": pl.Int64,
    "player": pl.String,
    "team_game": pl.Boolean,
    "sides": pl.Int64,
    "won": pl.Boolean,
}


class Quirk(Enum):
    """An oddity of the data, and what is done about it."""

    TEAM_GAME = "team game", "In the model; not in wins or games"
    SCORE_DIFFERS = (
        "score differs from the questions",
        "Wins follow the score; the model, the questions",
    )
    WINNER_TWICE = "winner listed twice", "Counted once"
    EXTRA_POINTS = "question worth extra points", "One question in the model"
    HOST_POINTS = "points for the host", "Ignored"
    UNUSUAL_LENGTH = "unusual number of questions", "Each game has its own count"
    NO_DATE = "missing or partial date", "Ordered by season and episode, as numbers"
    GUEST_HOST = "guest host", "Given that host's level"
    SCORES_ONLY = "scores without questions", "In wins and games; not in the model"


@dataclass(frozen=True)
class Game:
    """One episode. `winners` holds, for each question, the indices of the sides that won it."""

    season: int
    episode: int
    host: str
    sides: tuple[tuple[str, ...], ...]
    scores: tuple[int, ...]
    winners: tuple[frozenset[int], ...]
    shiny: tuple[bool, ...] | None = None  # None when the file does not say
    quirks: frozenset[Quirk] = frozenset()
    states_scores: bool = False  # or else the scores are counted from the questions
    title: str = ""
    date: str = ""  # as written, since 01/02/2026 has two readings
    link: str = ""

    @property
    def code(self) -> str:
        return episode_code(self.season, self.episode)

    @property
    def has_teams(self) -> bool:
        return any(len(side) > 1 for side in self.sides)

    @property
    def players(self) -> list[str]:
        return [player for side in self.sides for player in side]

    @property
    def tally(self) -> tuple[int, ...]:
        """The number of questions that each side won."""
        return tuple(sum(side in won for won in self.winners) for side in range(len(self.sides)))

    @property
    def is_typed(self) -> bool:
        return self.shiny is None

    @property
    def results(self) -> tuple[int, list[tuple[list[str], int, list[int]]]]:
        """The game's length, and each side's players, score and questions, in no seat's order."""
        sides = enumerate(zip(self.sides, self.scores, strict=True))
        records = ((sorted(side), score, self.won_by(seat)) for seat, (side, score) in sides)
        return len(self.winners), sorted(records)

    @property
    def checksum(self) -> str:
        """Eight hex digits that change with the results or the host."""
        return digest(json.dumps([self.host, self.results]))[:8]

    def won_by(self, seat: int) -> list[int]:
        """The numbers of the questions that a side won."""
        return [number for number, won in enumerate(self.winners, 1) if seat in won]

    def summary(self) -> str:
        """The scores and the winner."""
        scores = {"+".join(side): n for side, n in zip(self.sides, self.scores, strict=True)}
        best = [side for side, score in scores.items() if score == max(self.scores)]
        length = counted(len(self.winners), "question") if self.winners else "scores only"
        return (
            f"{self.code} ({length}, host: {self.host}): "
            f"{', '.join(f'{side} {score}' for side, score in scores.items())}. "
            f"{listed(best)} {'won' if len(best) == 1 else 'tied for the win'}."
        )

    def problem(self) -> str | None:
        """Why this cannot be a game, if it cannot."""
        if not 2 <= len(self.sides) <= MAX_SIDES:
            return f"a game needs 2 to {MAX_SIDES} sides, and this has {len(self.sides)}."
        if not all(1 <= len(side) <= MAX_TEAM_SIZE for side in self.sides):
            return f"a team needs 1 to {MAX_TEAM_SIZE} players."
        if len(self.winners) > MAX_QUESTIONS:
            return f"it has more than the limit of {MAX_QUESTIONS} questions."
        return None


@dataclass(frozen=True)
class League:
    """Games in order, everyone whom the files name, and notes on how the files were read."""

    games: tuple[Game, ...]
    people: tuple[str, ...]
    edition: Edition
    notes: tuple[str, ...] = ()
    is_official: bool = False  # built on umactually.info's data, so comparable with the article
    checksums: dict[str, str] = field(default_factory=dict, hash=False)  # of that data, by source

    @property
    def seasons(self) -> list[int]:
        return sorted({game.season for game in self.games})

    @property
    def scores_only_players(self) -> tuple[str, ...]:
        """Those whose only games have scores without questions, which no model can use."""
        everyone = {player for game in self.games for player in game.players}
        asked = {player for game in self.games if game.winners for player in game.players}
        return tuple(sorted(everyone - asked))

    def game(self, code: str) -> Game:
        """The game with a code such as `s04e05`."""
        for game in self.games:
            if game.code == code:
                return game
        first, last = self.games[0].code, self.games[-1].code
        raise InputError(f"There is no episode {code}: they run from {first} to {last}.")

    def before(self, season: int) -> "League":
        """The league as it stood before a season, with nobody from its future."""
        games = tuple(game for game in self.games if game.season < season)
        people = tuple(sorted({player for game in games for player in game.players}))
        return replace(self, games=games, people=people)

    def in_seasons(self, seasons: str) -> "League":
        """Only some seasons, written like `1-8` or `1,3,9-11`."""
        spans = [
            re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", s) for s in seasons.split(",")
        ]
        if not all(spans):
            raise InputError(
                f"Cannot read the seasons {seasons!r}. Give numbers and ranges, with commas "
                f"between them, such as {self._every_season()}."
            )
        ranges = [range(int(span[1]), int(span[2] or span[1]) + 1) for span in spans if span]
        games = tuple(game for game in self.games if any(game.season in span for span in ranges))
        if not games:
            raise InputError(
                f"There is no game in seasons {seasons}. The seasons are {listed(self.seasons)}: "
                f"{self._every_season()} takes them all."
            )
        return replace(
            self, games=games, edition=replace(self.edition, name=edition_name(games[-1]))
        )

    def _every_season(self) -> str:
        return option("seasons", f"{self.seasons[0]}-{self.seasons[-1]}")

    @cached_property
    def appearances(self) -> pl.DataFrame:
        """A row for each player in each game. A tie for first place is a win for all in it."""
        rows = [
            (
                game.code,
                game.season,
                player,
                game.has_teams,
                len(game.winners),
                score,
                score == max(game.scores),
            )
            for game in self.games
            for side, score in zip(game.sides, game.scores, strict=True)
            for player in side
        ]
        columns = ["episode", "season", "player", "team_game", "questions", "score", "won"]
        return pl.DataFrame(rows, schema=columns, orient="row")

    def to_frame(self) -> pl.DataFrame:
        """A row for each side of each question. `shiny` is null where the file does not say."""
        rows = [
            (
                game.season,
                game.code,
                game.host,
                question + 1,
                game.shiny[question] if game.shiny else None,
                seat + 1,
                "+".join(side),
                game.has_teams,
                len(game.sides),
                seat in winners,
            )
            for game in self.games
            for question, winners in enumerate(game.winners)
            for seat, side in enumerate(game.sides)
        ]
        return pl.DataFrame(rows, _QUESTION_COLUMNS, orient="row")

    def typed_rows(self) -> pl.DataFrame:
        """The typed games in one form, whatever files they came from."""
        return canonical_table(self.games)

    def quirks(self) -> dict[Quirk, list[str]]:
        """The episodes that have each quirk."""
        usual_length = Counter(len(game.winners) for game in self.games).most_common(1)[0][0]
        hosted = Counter((game.season, game.host) for game in self.games)
        usual_host = dict(sorted(hosted, key=hosted.__getitem__))
        found: dict[Quirk, list[str]] = {quirk: [] for quirk in Quirk}
        for game in self.games:
            derived = {
                Quirk.TEAM_GAME: game.has_teams,
                Quirk.SCORES_ONLY: not game.winners,
                Quirk.SCORE_DIFFERS: bool(game.winners) and game.scores != game.tally,
                Quirk.UNUSUAL_LENGTH: len(game.winners) not in (0, usual_length),
                Quirk.GUEST_HOST: game.host != usual_host[game.season],
            }
            for quirk in game.quirks | {quirk for quirk, applies in derived.items() if applies}:
                found[quirk].append(game.code)
        return {quirk: codes for quirk, codes in found.items() if codes}

    def summary(self, *, quirks: bool = True) -> str:
        """What was read, and how many episodes have each quirk."""
        players = counted(self.appearances["player"].n_unique(), "player")
        found = "; ".join(
            f"{quirk.value[0]} ({len(codes)})" for quirk, codes in self.quirks().items()
        )
        read = f"{counted(len(self.games), 'game')} and {players}, {self.edition}."
        return f"{read} Quirks handled: {found}." if quirks and found else read


def typed_table(games: Iterable[Game], *, confirmed: bool) -> pl.DataFrame:
    """Games as a fan would type them."""
    rows = [
        (
            game.season,
            game.episode,
            len(game.winners) or None,
            player,
            " ".join(map(str, game.won_by(seat))) or None,
            None if game.host in ("", UNNAMED_HOST) else game.host,
            f"Team {seat + 1}" if len(side) > 1 else None,
            game.scores[seat] if game.states_scores else None,
            game.title or None,
            game.date or None,
            "yes" if confirmed else None,
        )
        for game in games
        for seat, side in enumerate(game.sides)
        for player in side
    ]
    return pl.DataFrame(rows, _TYPED_COLUMNS, orient="row")


def canonical_table(games: Iterable[Game]) -> pl.DataFrame:
    """The typed ones among `games`, confirmed because they have been checked."""
    typed = (replace(g, states_scores=g.scores != g.tally) for g in games if g.is_typed)
    return typed_table(typed, confirmed=True)


def episode_code(season: int, episode: int) -> str:
    return f"s{season:02}e{episode:02}"


def edition_name(last: Game) -> str:
    return f"episodes through {last.code}"
