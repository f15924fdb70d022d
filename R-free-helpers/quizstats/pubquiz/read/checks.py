"""What a sheet's names and scores must be like, with a message for the first that is not."""

import numpy as np

from quizstats.core.errors import InputError
from quizstats.core.names import name_key
from quizstats.core.options import option
from quizstats.pubquiz.read.lines import Lines
from quizstats.pubquiz.read.sheet import Kind, Sheet


def no_error_values(lines: Lines) -> None:
    """An error value may hide a score, or the total that tells rounds from extras."""
    players, rounds = lines.players, lines.rounds
    is_broken = lines.body.kinds == Kind.BROKEN
    is_broken[list(players.ignored)] = is_broken[:, list(rounds.ignored)] = False
    for row, column in np.argwhere(is_broken)[:1]:
        raise lines.body.error(
            (row, column),
            f"{players.names[row]}'s {rounds.names[column]} is {lines.body[row].text[column]}, "
            "an error in the spreadsheet. Mend the formula, or type the value.",
        )
    broken = set(lines.body.texts[lines.body.parsed["kind"] == Kind.BROKEN])
    for axis in (players, rounds):
        for name in broken.intersection(axis.names):
            raise InputError(
                f"{lines.body.name}: a {axis.noun}'s name is {name}, an error in the spreadsheet. "
                "Mend the formula, or type the name."
            )


def names(lines: Lines) -> None:
    body, rows, columns = lines.body, lines.players.remaining(), lines.rounds.remaining()
    if not (body[np.ix_(rows, columns)].kinds >= Kind.NUMBER).any():
        raise InputError(f"{body.name} has no scores, once totals and descriptions are set aside.")
    for axis, kept in ((lines.rounds, columns), (lines.players, rows)):
        for line in kept:
            if not name_key(axis.names[line]):
                raise lines.question(axis, line, "")
    seen: dict[tuple[str, str], int] = {}
    for row in rows:
        name = lines.players.names[row]
        if seen.setdefault((name_key(name), lines.nights[row] if lines.nights else ""), row) != row:
            raise body.error(
                (row, 0),
                f"{name} appears twice. Give two players different names; for several nights, "
                "add a column headed night; for a score a row, use the headers player, round and "
                "score.",
            )


def scores(body: Sheet, players: list[str], rounds: list[str]) -> None:
    def refuse(is_wrong: np.ndarray, problem: str, advice: str) -> None:
        for row, column in np.argwhere(is_wrong)[:1]:
            cell = f"{players[row]}'s score in {rounds[column]} is {body[row].text[column]!r}"
            has_scores = (kinds[:, column] == Kind.NUMBER).any()
            way_out = f" If it is not a round, pass {option('ignore', rounds[column])}."
            raise body.error(
                (row, column), f"{cell}{problem}. {advice}{way_out * (not has_scores)}"
            )

    kinds, out_of = body.kinds, body.out_of
    refuse(
        kinds == Kind.DATE,
        ", a date",
        "A spreadsheet turns 7/10 into one: write the score alone, as 7.",
    )
    refuse(kinds >= Kind.WORD, "", "Write a number, or leave a missed round empty.")
    largest = np.fmax.reduce(out_of, axis=0)
    is_outscored = (np.isnan(out_of) & (body.numbers > largest)).any(axis=0)
    refuse(
        (out_of < largest) | (~np.isnan(out_of) & is_outscored),
        ", but others there are out of more",
        "Write every score in the round out of the same number, and a half as 0.5.",
    )
    ambiguous = body.is_ambiguous
    # If a whole round is written that way, both readings give it the same order.
    is_mixed = ((kinds == Kind.NUMBER) & ~ambiguous).any(axis=0)
    refuse(
        ambiguous & is_mixed,
        ", which could be thousands or a decimal",
        "Write thousands with no mark, or add a 0 to the end of a decimal.",
    )
