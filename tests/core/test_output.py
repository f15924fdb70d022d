import polars as pl
import pytest

from quizstats.cli.output import print_frame


def printed(capsys, frame, shown=None):
    print_frame(pl.DataFrame(frame), "table", shown)
    return [line.rstrip() for line in capsys.readouterr().out.splitlines()]


def test_numbers_line_up_on_the_right_and_names_on_the_left(capsys):
    frame = {"player": ["李", "Zoë", None], "share": [1.0, 0.05, None], "unseen": [1, 2, 3]}
    assert printed(capsys, frame, {"player": "", "share": ".0%"}) == [
        "player  share",
        "李       100%",
        "Zoë        5%",
        "-           -",
    ]


@pytest.mark.parametrize("name", ["[bold]Al[/bold]", "[/]", ":smile:", "a\\[b]", "Long name" * 40])
@pytest.mark.parametrize("terminal", [{}, {"TTY_COMPATIBLE": "1", "TERM": "dumb"}])
def test_text_is_printed_whole_and_as_typed(capsys, monkeypatch, name, terminal):
    for variable, value in {"COLUMNS": "10", **terminal}.items():
        monkeypatch.setenv(variable, value)
    header, row = printed(capsys, {name: [name], "points": [123_456_789]})
    assert (header, row) == (f"{name}     points", f"{name}  123456789")


@pytest.mark.parametrize("character", ["\x1b", "\n", "\r", "\t", "\x9b", "\u2028"])
def test_a_name_cannot_drive_the_terminal(capsys, character):
    assert printed(capsys, {"player": [f"Alma{character}[2JBo"]}) == ["player", "Alma [2JBo"]
