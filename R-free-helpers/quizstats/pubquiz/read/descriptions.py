"""Lines with no scores at all: they describe the others, or are empty."""

import numpy as np

from quizstats.core.tables import header_key
from quizstats.pubquiz.read import vocabulary as words
from quizstats.pubquiz.read.lines import Lines
from quizstats.pubquiz.read.sheet import Kind

_DESCRIPTION = "a description"


def set_aside(lines: Lines) -> None:
    rows, columns = lines.players.remaining(), lines.rounds.remaining()
    body = lines.body[np.ix_(rows, columns)]
    kinds = body.kinds
    is_score = (kinds == Kind.NUMBER) | (kinds == Kind.MISTYPED)
    is_word = (kinds == Kind.WORD) | (kinds == Kind.DATE)
    # Rounds named like "80s" or "1" make a repeated header look scored.
    header = [lines.rounds.names[column] for column in columns[:3]]
    is_header = (body[:, :3].text == header).all(axis=1) & (
        is_word.any(axis=1) | np.array([lines.players.names[r] in words.PLAYER for r in rows], bool)
    )
    is_player = is_score.any(axis=1) & ~is_header
    is_round = is_score[is_player].any(axis=0)
    fewest_words = min(2, int(is_round.sum()))  # One word among blanks is a mistyped score.
    for index in np.flatnonzero(~is_player):
        has_words = is_header[index] or is_word[index, is_round].sum() >= fewest_words
        if has_words or not header_key(lines.players.names[rows[index]]):
            lines.players.set_aside(rows[index], _DESCRIPTION)
    for index in np.flatnonzero(~is_round):
        cells, name = body[is_player, index], lines.rounds.names[columns[index]]
        # Dates that differ from player to player may be scores that a spreadsheet has mangled.
        dates = set(cells.cells[cells.kinds == Kind.DATE])
        is_label = name in words.NIGHT or name in words.DESCRIPTION
        if not is_word[is_player, index].any():
            lines.rounds.aside[columns[index]] = "a round with no scores"
        elif (
            len(dates) < 2 or lines.nights or is_label or columns[index] < lines.rounds.before_names
        ):
            lines.rounds.set_aside(columns[index], _DESCRIPTION)
