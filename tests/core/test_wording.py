import pytest

from quizstats.core.wording import indefinite, percent


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0.004, "an under 1%"),
        (0.01, "a 1%"),
        (0.08, "an 8%"),
        (0.11, "an 11%"),
        (0.18, "an 18%"),
        (0.28, "a 28%"),
        (0.81, "an 81%"),
        (0.996, "an over 99%"),
    ],
)
def test_a_chance_is_written_as_it_is_said(chance, words):
    assert indefinite(percent(chance)) == words
