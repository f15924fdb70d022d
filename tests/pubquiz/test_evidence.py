"""The order of evidence: options, the sheet's arithmetic, well-known headers, then a question."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.stats import rankdata

from quizstats.core.errors import InputError
from quizstats.pubquiz import compare_systems, read_quiz, standings
from support import INPUTS, advised_arguments, advised_flags, refusal, rows

PLAYERS = ["Aino", "Eero", "Ilmari", "Jaana", "Kaisa"]
ROUNDS = ["Linnut", "Liput", "Juusto", "Taide"]
SCORES = np.array([[7, 4, 9, 6], [5, 8, 6, 7], [9, 6, 3, 4], [4, 5, 8, 9], [6, 9, 5, 3]])
TOTALS = SCORES.sum(axis=1)
EXTRA = [31, 4, 17, 26, 12]
TIMED = INPUTS / "pubquiz" / "total-without-the-timed-round.csv"


def sheet(*, before=(), after=(), above=(), below=(), players=PLAYERS, corner="Team"):
    """The quiz as CSV. Extra columns and rows are tuples of a header and its cells."""
    columns = [(corner, players), *before, *zip(ROUNDS, SCORES.T, strict=True), *after]
    header, *body = zip(*([name, *cells] for name, cells in columns), strict=True)
    top, bottom = ([[name, *cells] for name, cells in extras] for extras in (above, below))
    return "".join(",".join(map(str, line)) + "\n" for line in [header, *top, *body, *bottom])


def is_the_quiz(quiz):
    return quiz.rounds == tuple(ROUNDS) and np.array_equal(quiz.scores, SCORES)


@settings(max_examples=100)
@given(st.data(), st.integers(0, 2**32), st.integers(4, 12), st.integers(3, 8))
def test_a_column_that_the_total_leaves_out_never_changes_the_standings(data, seed, size, length):
    scores = np.random.default_rng(seed).binomial(10, 0.6, (size, length))
    cell = st.one_of(st.integers(-5, 12), st.integers(0, 2000), st.just(""))
    extra = data.draw(st.lists(cell, min_size=size, max_size=size))
    assume(any(extra))
    columns = [[f"Topic {n}", *cells] for n, cells in enumerate(scores.T)]
    columns.append([data.draw(st.sampled_from(["Total", "Yhteensä"])), *scores.sum(axis=1)])
    header = data.draw(st.sampled_from(["Arpa", "Tiebreak", "Last week", "Bonus", ""]))
    columns.insert(data.draw(st.integers(0, length + 1)), [header, *extra])
    players = [f"P{n}" for n in range(size)]
    text = "\n".join(",".join(map(str, r)) for r in zip(["Team", *players], *columns, strict=True))
    with TemporaryDirectory() as folder:
        Path(folder, "quiz.csv").write_text(text)
        # Nobody's place as a player is in question here.
        quiz = read_quiz(Path(folder, "quiz.csv"), keep=players)
    expected = rankdata(-scores, method="min", axis=0).mean(axis=1)
    assert dict(standings(quiz)["player", "mean_rank"].rows()) == dict(
        zip(players, expected, strict=True)
    )


def test_unless_it_holds_times_or_an_option_names_it(write):
    times = ("Juoksu", ["1:10", "0:50", "1:05", "2:00", "0:59"])
    path = write(sheet(after=[times, ("Yht", TOTALS), ("Heitto", EXTRA)]))
    assert read_quiz(path).rounds == (*ROUNDS, "Juoksu")
    for option in ("keep", "lower_wins", "higher_wins"):
        assert read_quiz(path, **{option: "Heitto"}).rounds == (*ROUNDS, "Juoksu", "Heitto")


@pytest.mark.parametrize(
    "extras",
    [
        {"before": [("Yht", TOTALS)], "after": [("Arpa", EXTRA)]},
        {"before": [("Arpa", EXTRA), ("Maksu", [5] * 5)], "after": [("Yht", TOTALS)]},
        {"after": [("Total", TOTALS), ("Arpa", EXTRA), ("Ero", TOTALS.max() - TOTALS)]},
        {"after": [("Ratkaisu", ["", "", "", 3, ""]), ("Yht", TOTALS)]},
        {"after": [("Maksu", ["5 €"] * 5), ("Yht", TOTALS)]},
        {"after": [("Keskiarvo", SCORES.mean(axis=1))]},
        {"after": [("Sakko", [2, 1, 3, 1, 2]), ("Yht", TOTALS - [2, 1, 3, 1, 2])]},
        {"after": [("Tunnus", [412] * 5)]},
        {"after": [("Tie-breaker", EXTRA), ("Joker", [1, 3, 2, 2, 4]), ("Entry fee", [2] * 5)]},
        {"after": [("Tiebreak", ["1:10", "0:50", "", "", ""]), ("Total", TOTALS)]},
        {"below": [("Yht", SCORES.sum(axis=0))], "corner": "Team no"},
        {"below": [("Keskiarvo", SCORES.mean(axis=0)), ("Highest", SCORES.max(axis=0))]},
        {"below": [("Paras", SCORES.max(axis=0))], "after": [("Yht", TOTALS)]},
        {"above": [("Enintään", [10] * 4)], "after": [("Yht", TOTALS)]},
        {"above": [("Out of", [12, 9, 11, 9])]},
    ],
)
def test_lines_that_are_set_aside_without_a_question(write, extras):
    assert is_the_quiz(read_quiz(write(sheet(**extras))))


def test_running_totals_and_halves(write):
    running = [
        column
        for name, cells, sums in zip(ROUNDS, SCORES.T, SCORES.cumsum(axis=1).T, strict=True)
        for column in ([name, *cells], ["Juokseva", *sums])
    ]
    first, second = (["Puolikas", *half.sum(axis=1)] for half in (SCORES[:, :2], SCORES[:, 2:]))
    plain = running[::2]
    halves = [*plain[:2], first, *plain[2:], second, ["Yht", *TOTALS]]
    for columns in (running, halves):
        lines = zip(["Team", *PLAYERS], *columns, strict=True)
        assert is_the_quiz(read_quiz(write("\n".join(",".join(map(str, x)) for x in lines))))


@pytest.mark.parametrize(
    "totals", [TOTALS + SCORES.max(axis=1), TOTALS - SCORES.min(axis=1)], ids=["joker", "best 3"]
)
def test_a_total_of_the_right_size_is_the_total_and_the_output_says_so(write, totals):
    quiz = read_quiz(write(sheet(after=[("Total", totals)])))
    assert is_the_quiz(quiz)
    assert "Total does not add up" in " ".join(quiz.reading())


def test_a_header_gives_way_to_the_numbers(write):
    assert read_quiz(write(sheet(after=[("Final", EXTRA)]))).rounds[-1] == "Final"
    summed = sheet(after=[("Table", EXTRA), ("Total", TOTALS + EXTRA)])
    assert read_quiz(write(summed)).rounds[-1] == "Table"
    names = ["Max", "Soma", "Host", "Perfect Score", "Tot"]
    assert read_quiz(write(sheet(players=names))).players == tuple(names)


def test_a_round_in_which_nobody_scored_is_still_a_round(write):
    quiz = read_quiz(write(sheet(after=[("Bussit", [0, 0, "", 0, 0]), ("Total", TOTALS)])))
    assert quiz.rounds == (*ROUNDS, "Bussit")


def test_a_coincidence_drops_nobody(write):
    text = "Team,a,b,c,Total\nA,2,3,5,10\nB,4,5,9,18\nC,1,6,7,14\nD,3,1,4,8\nE,4,4,8,16\n"
    assert read_quiz(write(text)).rounds == ("a", "b", "c")
    assert read_quiz(write("Team,a,b\nA,7,5\nB,7,5\n")).players == ("A", "B")


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (sheet(above=[("Enintään", [10] * 4)]), "Enintään could be a player, or the maximum"),
        (sheet(below=[("Paras", SCORES.max(axis=0))]), "Paras could be a player, or the best"),
        (sheet(below=[("Total", [5] * 4)], corner="Table"), "Total could be a player, or a total"),
        (sheet(below=[("Average", [9, 2, 4, 4])]), "Average could be a player, or an average"),
        (sheet(after=[("Total", [1, 2, 1, 0, 3])]), "Total could be a round, or a total"),
        (sheet(after=[("Sija", [2, 1, 5, 3, 4])]), "Sija could be a round, or the players' places"),
        (
            sheet(after=[("Total", TOTALS), ("Ennen", EXTRA), ("Kausi", TOTALS + EXTRA)]),
            "Ennen could be a round, or points carried over",
        ),
        (sheet(after=[("Tulos", TOTALS + SCORES[:, 1])]), "Tulos could be a round, or a total"),
    ],
    ids=["maximum", "best", "total row", "average", "total", "places", "carried over", "joker"],
)
def test_a_question_gives_two_answers_that_both_work(write, text, doubt):
    path = write(text)
    with pytest.raises(InputError, match=doubt) as question:
        read_quiz(path)
    keep, ignore = advised_arguments(question.value)
    assert "--" not in str(question.value)
    assert is_the_quiz(read_quiz(path, **ignore))
    counted = read_quiz(path, **keep)
    assert keep["keep"] in counted.players + counted.rounds


def test_a_command_advises_flags_that_a_shell_passes_on_whole(write, quizstats):
    path = write(sheet(above=[("It's $HOME; ok", [10] * 4)]))
    _, ignore = advised_flags(refusal(quizstats("pubquiz", path)))
    table = rows(quizstats("pubquiz", path, *ignore, "--format", "json"))
    assert sorted(row["player"] for row in table) == PLAYERS


def test_a_total_row_alone_needs_round_like_names_or_an_answer(write):
    path = write(sheet(below=[("Total", SCORES.sum(axis=0))]))
    with pytest.raises(InputError, match="whether its rows are players or rounds") as question:
        read_quiz(path)
    in_rows, in_columns = advised_arguments(question.value)
    assert is_the_quiz(read_quiz(path, **in_rows))
    assert read_quiz(path, **in_columns).players == tuple(ROUNDS)
    text = path.read_text()
    assert read_quiz(write(text.replace("Liput", "Music"))).players == tuple(PLAYERS)
    assert read_quiz(write(text.replace("Eero", "R2"))).players == tuple(ROUNDS)


def test_two_teams_named_like_rounds_do_not_turn_the_sheet(write):
    names = ["History", "Aino", "Science", "Eero", "Kaisa"]
    assert is_the_quiz(read_quiz(write(sheet(players=names, after=[("Total", TOTALS)]))))


@pytest.mark.parametrize(
    "text",
    [
        "Date,Team,a,b\n2031-05-06,O,8,5\n,H,6,4\n2031-05-13,O,7,3\n,H,5,9\n",
        "Ilta,Team,a,b,Total\n1,O,8,5,13\n1,H,6,4,10\n2,O,7,3,10\n2,H,5,9,14\n",
        "Team,a,b,Week\nO,8,5,1\no,7,3,2\nH,6,4,1\nH,5,9,2\n",
        "Night,Team,a,b\n1,O,8,5\n1,H,6,4\nNight,Team,a,b\n2,O,7,3\n2,H,5,9\n",
        "night,player,round,score\n1,O,a,8\n1,O,b,5\n1,H,a,6\n1,H,b,4\n"
        "2,O,a,7\n2,O,b,3\n2,H,a,5\n2,H,b,9\n",
        "Night,Round,O,H\n1,a,8,6\n1,b,5,4\n2,a,7,5\n2,b,3,9\n",
    ],
    ids=["dates", "unknown header", "by team", "repeated header", "long", "rounds in rows"],
)
def test_each_nights_rounds_are_rounds_of_their_own(write, text):
    quiz = read_quiz(write(text))
    assert (quiz.players, quiz.scores.tolist()) == (("O", "H"), [[8, 5, 7, 3], [6, 4, 5, 9]])


def test_scores_out_of_ten_give_the_maximum():
    table = compare_systems(read_quiz(INPUTS / "pubquiz" / "out-of-ten.csv"))
    assert table["total", "percentage"].rows() == [(15, 75), (15, 75)]


def test_the_shortest_time_wins_unless_told_otherwise(quizstats):
    def first_in_the_sprint(*options):
        table = rows(quizstats("pubquiz", TIMED, "--format", "json", *options))
        return next(row["player"] for row in table if row["Sprint"] == 1)

    assert first_in_the_sprint() == "Zoë"
    assert first_in_the_sprint("--higher-wins", "sprint") == "Søren"
    with pytest.raises(InputError, match="contradict each other about Sprint"):
        read_quiz(TIMED, lower_wins="Sprint", higher_wins="Sprint")


def test_the_simple_total_is_the_sheets_own():
    quiz = read_quiz(TIMED)
    totals = dict(compare_systems(quiz)["player", "total"].rows())
    assert totals == {"Zoë": 22, "José": 27, "Søren": 12, "Åsa": 15}
    without = compare_systems(read_quiz(TIMED, ignore="Sprint")).sort("player")
    adding = ["imputed_total", "percentage"]
    assert compare_systems(quiz).sort("player")[adding].equals(without[adding])
    assert "Sprint, which the systems that add points" in " ".join(quiz.reading())


def test_a_quiz_of_times_alone_has_no_points_to_add(write):
    quiz = read_quiz(write("Team,a,b\nA,1:05,2:00\nB,1:10,2:30\n"))
    assert compare_systems(quiz)["total_rank"].to_list() == [None, None]
    with pytest.raises(InputError, match="no points to add") as error:
        standings(quiz, "total")
    for advice in advised_arguments(error.value):
        assert standings(quiz, **advice)["player"][0] == "A"
