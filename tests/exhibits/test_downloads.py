import polars as pl
from great_tables import GT

from quizstats.core.editions import Edition
from quizstats.exhibits import Chapter


def test_rounding_noise_never_reaches_a_csv(tmp_path, monkeypatch):
    monkeypatch.setenv("QUARTO_PROJECT_ROOT", str(tmp_path))
    frame = pl.DataFrame({"a": [0.1 + 0.2, 4e-18, None], "b": [-0.0, -4e-18, 1e-9]})
    Chapter("sums", Edition.of_examples(0)).table("sums-noise", GT(frame), title="Noise")
    lines = next(tmp_path.rglob("sums-noise.csv")).read_text("utf-8-sig").splitlines()
    cells = [line.split(",")[:2] for line in lines]
    assert cells == [["a", "b"], ["0.3", "0.0"], ["0.0", "0.0"], ["", "1e-9"]]
