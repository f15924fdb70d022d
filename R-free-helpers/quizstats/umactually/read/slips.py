"""Slips in a typed game that would still read as a game, with the wrong winner.

Each check raises an error that says how to write what was meant, unless the game is confirmed.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from quizstats.umactually.data import OWN_NUMBER, Game
from quizstats.umactually.read.typed_rows import Row, first_filled

type Sides = Sequence[Sequence[Row]]

_LONG_GAME = 8
_SCORE_GAP = 3  # the show's own scores are up to 2 from their questions
_REPEATED_QUESTIONS = 3
_GAMES_OF_A_FORMAT = 4

_CONFIRM = "If the game is right as typed, write yes on one of its rows, in a column `confirmed`."
_MOVE_SCORES = "If they are scores, put them in a column `score` and leave `won` empty."


def check_spills(rows: Sequence[Row]) -> None:
    """Without quotation marks, `1,9` leaves 1 under `won` and 9 in the next column."""
    for row in rows:
        # Ahead of the way out, which a spilt number must not open. 1 and 0 are yes and no.
        if row["confirmed"].isdecimal() and row["confirmed"] not in ("0", "1"):
            raise row.error(f"{_spilt(row, 'confirmed')} To confirm the game, write yes there.")
    if _is_confirmed(rows):
        return
    for column in ("host", "team", "title", "date", "notes"):
        numbered = [row for row in rows if row[column].isdecimal()]
        if numbered and (column == "host" or _are_questions(numbered, column, rows)):
            raise numbered[0].error(f"{_spilt(numbered[0], column)} {_CONFIRM}")


def check_scores_under_won(sides: Sides, questions: int) -> None:
    rows = _rows(sides)
    everyone_has_one = len(sides) > 1 and all(any(row.won for row in side) for side in sides)
    if everyone_has_one and _may_be_scores(rows, questions) and not _is_confirmed(rows):
        raise rows[0].error(
            "everyone has a single number under `won`, which lists the questions won, such as "
            f"1 4 9. {_MOVE_SCORES} {_CONFIRM}"
        )


def check_scores(game: Game, sides: Sides) -> None:
    if not game.winners or _is_confirmed(_rows(sides)):
        return
    for side, score, tally in zip(sides, game.scores, game.tally, strict=True):
        if abs(score - tally) > _SCORE_GAP:
            row = next(row for row in side if row["score"])
            spill = f" {_spilt(row, 'score')}" if row.won and 0 < score <= len(game.winners) else ""
            raise row.error(
                f"{row['player']} has a score of {score}, but `won` lists {tally} of the "
                f"questions.{spill} Check the score, and list every question won. "
                f"{_CONFIRM}"
            )


def check_two_games(game: Game, sides: Sides, usual: int) -> None:
    if len(sides) < 2 * usual or _is_confirmed(_rows(sides)):
        return
    first = {q for q, won in enumerate(game.winners) if any(side < usual for side in won)}
    second = {q for q, won in enumerate(game.winners) if any(side >= usual for side in won)}
    repeated = len(first & second)
    if repeated >= max(_REPEATED_QUESTIONS, min(len(first), len(second)) / 2):
        raise sides[usual][0].error(
            f"there are {len(sides)} sides where {usual} are usual, and {repeated} questions were "
            f"won both above this row and from it on. Is episode {game.episode} two games? If so, "
            f"give each its own episode number. Team mates need the same `team`. {_CONFIRM}"
        )


def usual_sides(own: Sequence[Game], earlier: Sequence[Game]) -> int:
    """The commonest number of sides in the league, or a larger one that a file keeps to."""

    def commonest(games: Sequence[Game]) -> tuple[int, int]:
        sizes = Counter(sorted(len(game.sides) for game in games))
        return max(sizes.items(), key=lambda size: size[1], default=(0, 0))

    in_file, games = commonest(own)
    in_league, _ = commonest([*earlier, *own])
    return max(in_file, in_league) if games >= _GAMES_OF_A_FORMAT else in_league


def doubts(game: Game, sides: Sides, usual: int) -> Iterator[str]:
    """Notes on what may be one of the slips, on too little evidence to stop."""
    rows = _rows(sides)
    if _is_confirmed(rows):
        return
    if _may_be_scores(rows, len(game.winners)):
        yield rows[0].placed(
            f"the single numbers under `won` are read as questions. {_MOVE_SCORES}"
        )
    if not game.winners and len(sides) >= 2 * usual:
        yield rows[0].placed(f"there are {len(sides)} sides where {usual} are usual. {OWN_NUMBER}")
    scored = [row for row in rows if row["score"] and row.whole("score", signed=True) > 1]
    if scored and all(len(row.won) == 1 for row in scored):
        yield scored[0].placed(f"the score differs from `won`. {_spilt(scored[0], 'score')}")


def _rows(sides: Sides) -> list[Row]:
    return [row for side in sides for row in side]


def _is_confirmed(rows: Sequence[Row]) -> bool:
    return any(row.confirms for row in rows)


def _may_be_scores(rows: Sequence[Row], questions: int) -> bool:
    single = all(len(row.won) == 1 and row.won[0].isdecimal() for row in rows if row.won)
    return single and questions >= _LONG_GAME and not first_filled(rows, "score")


def _are_questions(numbered: Sequence[Row], column: str, rows: Sequence[Row]) -> bool:
    """Whether numbers in a column of text look spilt. Teams may be numbered, but from 1."""
    questions = first_filled(rows, "questions")
    later_questions = questions.isdecimal() and all(
        1 < float(row[column]) <= float(questions) for row in numbered
    )
    lone_team = column == "team" and sum(bool(row[column]) for row in rows) == 1
    return later_questions and (lone_team or all(len(row.won) == 1 for row in numbered))


def _spilt(row: Row, column: str) -> str:
    meant = " ".join([*row.won, row[column]])
    return (
        f"`{column}` holds {row[column]}: if that is a question that spilt out of `won`, "
        f"separate the questions with spaces, as in {meant}."
    )
