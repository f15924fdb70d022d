import pytest

from quizstats.core.errors import InputError
from quizstats.pubquiz import compare_systems, read_quiz, standings
from support import INPUTS, refusal, resaved, rows

SHEETS = INPUTS / "pubquiz"
CLEAN = (SHEETS / "clean.csv").read_text()
RESULT = [(1, "Cleo", 1.5), (2, "Esi", 2.25), (3, "Bram", 2.5), (4, "Dov", 2.75), (4, "Zoë", 2.75)]
TOTALS = ["64.5", "110", "38", "83", "84"]
PLACES = ["4", "1", "5", "3", "2"]


def result(path, **options):
    return standings(read_quiz(path, **options))["rank", "player", "mean_rank"].rows()


def with_column(text, header, cells, at):
    lines = [line.split(",") for line in text.splitlines()]
    for line, cell in zip(lines, [header, *cells], strict=True):
        line.insert(at, cell)
    return "\n".join(map(",".join, lines)) + "\n"


def transposed(text):
    lines = [line.split(",") for line in text.splitlines()]
    return "\n".join(map(",".join, zip(*lines, strict=True))) + "\n"


@pytest.mark.parametrize(
    "name",
    [
        "clean.csv",
        "markers.csv",
        "place-and-total.csv",
        "rounds-in-rows.csv",
        "long.tsv",
        "title-and-maximum.xlsx",
    ],
)
def test_each_sample_is_the_quiz(name):
    assert result(SHEETS / name) == RESULT


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        (SHEETS / "markers.csv").read_text(),
        (SHEETS / "rounds-in-rows.csv").read_text("utf-8-sig"),
        (SHEETS / "long.tsv").read_text().replace("\t", ","),
        with_column(with_column(CLEAN, "Gesamt", TOTALS, 6), "#", PLACES, 0),
    ],
    ids=["clean", "markers", "rounds in rows", "long", "place and total"],
)
def test_and_so_is_each_resaved_copy(write, text):
    for name, content in resaved(text).items():
        found = [(rank, who.title(), mean) for rank, who, mean in result(write(content, name))]
        assert found == RESULT, name


@pytest.mark.parametrize(
    ("name", "winners", "mean_rank", "rounds"),
    [
        ("outside-the-total.csv", ["Asha"], 4 / 3, 3),
        ("total-without-the-timed-round.csv", ["Zoë"], 3 / 2, 4),
        ("questions-row.csv", ["Asha"], 4 / 3, 3),
        ("player-named-like-a-maximum.csv", ["Massimo"], 5 / 3, 3),
        ("teams-in-columns.csv", ["Asha"], 1, 4),
        ("teams-named-like-rounds.csv", ["Common Ground"], 2, 3),
        ("table-numbers.csv", ["1"], 4 / 3, 3),
        ("id-column.csv", ["Otters"], 2, 3),
        ("one-score-column.csv", ["Otters"], 1, 1),
        ("row-numbers.csv", ["Ana"], 11 / 6, 6),
        ("two-nights.csv", ["Otters"], 5 / 4, 4),
        ("out-of-ten.csv", ["Asha", "Bruno"], 3 / 2, 2),
        ("inches-and-quotes.csv", ["Bruno, Jr"], 5 / 3, 3),
        ("hidden-sheet.xlsx", ["Ann"], 5 / 3, 3),
        ("formatted-blank.xlsx", ["Ann"], 5 / 3, 3),
    ],
)
def test_the_other_quizzes(name, winners, mean_rank, rounds):
    quiz = read_quiz(SHEETS / name)
    first = standings(quiz).filter(rank=1)
    assert first["player", "mean_rank"].rows() == [(who, mean_rank) for who in winners]
    assert len(quiz.rounds) == rounds


def test_a_workbook_gives_what_its_csv_gives():
    csv, workbook = (read_quiz(SHEETS / f"percent.{kind}") for kind in ("csv", "xlsx"))
    assert compare_systems(workbook).equals(compare_systems(csv))
    assert compare_systems(workbook)["total"][0] == 89


def test_a_total_that_disagrees_is_reported_with_both_numbers():
    notes = " ".join(read_quiz(SHEETS / "total-disagrees.csv").reading())
    assert "Asha's rounds add up to 103, but their Total is 23" in notes
    assert "Bruno's" not in notes


def test_the_samples_with_a_catch(quizstats):
    assert "Bob's R3 is #REF!" in refusal(quizstats("pubquiz", SHEETS / "error-cell.xlsx"))
    assert "header is missing" in refusal(quizstats("pubquiz", SHEETS / "no-header.csv"))
    assert "Dov's score in Music is '6z'" in refusal(quizstats("pubquiz", SHEETS / "typo.csv"))
    visited = ("pubquiz", SHEETS / "one-round-visitor.csv", "--format", "json")
    first, *_, last = rows(quizstats(*visited))
    assert (first["player"], first["mean_rank"]) == ("Cleo", 1.75)
    assert (last["player"], last["mean_rank"], last["rank"]) == ("Visitor", 1, None)
    assert rows(quizstats(*visited, "--min-rounds", "1"))[0]["player"] == "Visitor"


@pytest.mark.parametrize("flip", [str, transposed])
@pytest.mark.parametrize("header", ["Total", "Yhteensä", ""])
@pytest.mark.parametrize("at", [0, 1, 3, 6])
@pytest.mark.parametrize("totals", [TOTALS, [*TOTALS[:4], "48"]], ids=["right", "one slip"])
def test_a_total_is_never_a_round(write, flip, header, at, totals):
    path = write(flip(with_column(CLEAN, header, totals, at)))
    assert result(path) == RESULT
    assert "(a total)" in " ".join(read_quiz(path).reading())


@pytest.mark.parametrize("header", ["Rank", "Sijoitus", ""])
@pytest.mark.parametrize("at", [0, 1, 6, 7])
def test_nor_is_a_place_beside_a_total(write, header, at):
    sheet = with_column(with_column(CLEAN, "Yhteensä", TOTALS, 6), header, PLACES, at)
    assert result(write(sheet)) == RESULT


def test_nor_is_a_half_time_score(write):
    assert result(write(with_column(CLEAN, "Pause", ["14", "8", "25", "16", "23"], 3))) == RESULT


@pytest.mark.parametrize("at", [1, 3, 6])
def test_a_round_that_resembles_places_is_kept(write, at):
    assert "Darts" in read_quiz(write(with_column(CLEAN, "Darts", "12345", at))).rounds


def test_a_round_that_could_be_the_places_needs_a_choice(write):
    path = write(with_column(CLEAN, "Darts", PLACES, 6))
    with pytest.raises(InputError, match=r"Darts could be a round.*keep=.*ignore="):
        read_quiz(path)
    assert "Darts" in read_quiz(path, keep="darts").rounds
    assert result(path, ignore="Darts") == RESULT


def test_a_total_that_includes_it_shows_that_it_is_a_round(write):
    totals = [str(float(total) + int(place)) for total, place in zip(TOTALS, PLACES, strict=True)]
    sheet = with_column(with_column(CLEAN, "Darts", PLACES, 6), "Total", totals, 7)
    assert read_quiz(write(sheet)).rounds[-1] == "Darts"


@pytest.mark.parametrize(
    "extra",
    [
        "Max,10,20,100,10,5",
        "Average,7.5,14,63,6.6,3.8",
        ",30,56,252,26.5,15",
        "Set by,Zoë,Bram,Cleo,Dov,Esi",
        CLEAN.splitlines()[0],
    ],
)
def test_rows_that_are_not_players(write, extra):
    assert result(write(CLEAN + extra)) == RESULT


@pytest.mark.parametrize("above", ["Out of,10,20,100,10,5", "Round,1,2,3,4,5", ",1,2,3,4,5"])
def test_numbers_above_the_header(write, above):
    assert result(write(f"{above}\n{CLEAN}")) == RESULT


def test_a_corner_that_names_the_header_row(write):
    assert result(write("Round,1,2,3,4,5\n" + CLEAN.partition("\n")[2])) == RESULT


def test_a_wide_sheet_with_a_category_and_points(write):
    sheet = with_column(with_column(CLEAN, "Points", TOTALS, 6), "Category", "AABBA", 1)
    assert result(write(sheet)) == RESULT


def test_maximum_points_under_an_unknown_name_never_win(write):
    path = write(CLEAN + "Enimmäispisteet,10,20,100,10,5")
    with pytest.raises(InputError, match="could be a player, or the maximum"):
        read_quiz(path)
    assert result(path, ignore="enimmäispisteet") == RESULT
    perfect = write("team,a,b,c\nA,10,10,10\nB,7,8,9\nC,1,2,3\nD,4,4,4")
    with pytest.raises(InputError, match="could be a player, or the maximum"):
        read_quiz(perfect)
    assert result(perfect, keep="A")[0] == (1, "A", 1)


def test_max_may_be_a_player(write):
    assert "Max" in read_quiz(write(CLEAN + "Max,9,12,50,6,2")).players
    with pytest.raises(InputError, match="could be a player"):
        read_quiz(write(CLEAN + "Max,9,19,99,9,6"))


def test_a_sheet_that_could_go_either_way_needs_a_layout(write):
    path = write(",Ann,Bob\nCats,50,60\nDogs,1,2\n")
    with pytest.raises(InputError, match=r"layout=.columns.` if it is a round"):
        read_quiz(path)
    assert read_quiz(path, layout="columns").players == ("Ann", "Bob")


def test_numbers_as_people_type_them(write):
    sheet = 'team,1,2,3\nA,7½,1:05,"1,200"\nB,−2,59,950\nC,0,1:00:00,1.5\n'
    quiz = read_quiz(write(sheet), lower_wins="2")
    assert quiz.scores.tolist() == [[7.5, 65, 1200], [-2, 59, 950], [0, 3600, 1.5]]
    assert standings(quiz).sort("player")["2"].to_list() == [2, 1, 3]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ('team,a,b\nA,"1,200",1\nB,950,2', "thousands or a decimal"),
        ("team,a,b\nA,12 km,1\nB,9 km,2", "A's score in a is '12 km'"),
        ("team,a,b\nA,seven,1\nB,9,2", "A's score in a is 'seven'"),
        ("team,a,b\nA,#N/A,1\nB,9,2", "row 2: A's a is #N/A"),
        ("team,a,b,Total\nA,5,1,#REF!\nB,9,2,#REF!", "row 2: A's Total is #REF!"),
        ("team,a,b\n#REF!,5,1\nB,9,2", "a player's name is #REF!"),
        ("team,a,b\nA,07-Oct,1\nB,08-Oct,2", "A's score in a is '07-Oct', a date"),
        ("team,a,b\nA,7/10,1\nB,8/9,2", "B's score in a is '8/9', but others"),
        ("team,a,b\nA,1/2,1\nB,8,2", "A's score in a is '1/2'"),
        ("team,a,b\nA,1,1\na ,9,2", "row 3: a appears twice"),
        ("team,a,b\nA,1,4\n,9,2\nC,3,3", "row 3: 9 belongs to no named player"),
        ("player,round,score\nA,a,1\nA,a,2", "row 2: A has another score for a in row 3"),
    ],
)
def test_a_doubtful_cell_is_named(write, sheet, message):
    with pytest.raises(InputError, match=message):
        read_quiz(write(sheet))


def test_no_rounds_no_scores_and_a_shared_win(write, quizstats):
    run = quizstats("pubquiz", write("team,a,b,rank\nA,2,,\nB,2,-,\nC,,,\n"), "--format", "json")
    assert [(r["rank"], r["mean_rank"], r["rounds"]) for r in rows(run)] == [
        (1, 1, 1),
        (1, 1, 1),
        (None, None, 0),
    ]
    assert "b (a round with no scores)" in run.stderr
    assert "A and B share first place." in run.stderr


def test_a_round_may_be_named_like_a_column(write):
    table = standings(read_quiz(write("team,rounds,*,a,a\nA,2,1,9,4\nB,1,5,3,7\n")))
    assert [name.strip() for name in table.columns[4:]] == ["rounds (2)", "*", "a", "a (2)"]
