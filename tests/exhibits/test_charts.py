from itertools import combinations, pairwise
from xml.etree import ElementTree

import polars as pl
import pytest
from great_tables import GT

from quizstats.core.editions import Edition
from quizstats.exhibits import charts, images
from quizstats.exhibits.chapter import Chapter
from quizstats.exhibits.theme import NARROW_INCHES, WIDE_INCHES

FRAME = pl.DataFrame({"name": ["A long name for a chart", "B", "B"], "value": [9, 8, 7]})


def overlaps(labels):
    boxes = [label.get_window_extent().shrunk(1, 0.8) for label in labels]
    return any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_bars_start_at_zero_and_end_at_their_values():
    with images.drawn(charts.bars(FRAME, "name", "value", axis="x"), WIDE_INCHES) as figure:
        (axes,) = figure.axes
        assert axes.get_xlim()[0] == 0
        assert [path.vertices[:, 0].max() for path in axes.collections[0].get_paths()] == [9, 8, 7]


@pytest.mark.parametrize("width", [NARROW_INCHES, WIDE_INCHES])
def test_lines_that_end_together_have_labels_that_fit(width):
    rows = [(f"A player named {n}", x, n if x == 1 else 3) for n in range(10) for x in (1, 2)]
    plot = charts.lines(
        pl.DataFrame(rows, ["name", "x", "y"], orient="row"), "x", "y", "name", axes=("x", "y")
    )
    with images.drawn(plot, width) as figure:
        labels = figure.axes[0].texts
        assert len(labels) == 10
        assert not overlaps(labels)
        assert all(label.get_window_extent().x1 <= figure.bbox.x1 for label in labels)


def test_a_downloaded_image_has_its_caption_above_and_its_source_below(tmp_path):
    path = tmp_path / "chart.svg"
    images.save(
        charts.bars(FRAME, "name", "value", axis="Axis"),
        images.Caption("Title", "Note", "Source"),
        path,
    )
    texts = {node.text: node for node in ElementTree.parse(path).iterfind(".//{*}text")}
    heights = [
        float(texts[words].get("y"))
        for words in ("Title", "Note", FRAME["name"][0], "Axis", "Source")
    ]
    assert all(below - above > 9 for above, below in pairwise(heights))
    assert (
        0 < heights[0] < heights[-1] < float(ElementTree.parse(path).getroot().get("height")[:-2])
    )


def test_a_tables_csv_has_every_row_unrounded_and_its_id_is_its_own(tmp_path, monkeypatch):
    monkeypatch.setenv("QUARTO_PROJECT_ROOT", str(tmp_path))
    chapter = Chapter("demo", Edition.of_examples(0))
    frame = FRAME.with_columns(pl.col("value") / 8, unshown=1)
    table = GT(frame.head(2).drop("unshown")).fmt_number("value", decimals=1)
    shown = chapter.table("demo-values", table, data=frame, title="Values")
    assert "<td>1.1</td>" in shown.page
    assert "The first 2 of 3 rows" in shown.page
    saved = pl.read_csv(next(tmp_path.rglob("demo-values.csv")))
    assert saved[:, :-3].equals(frame.drop("unshown"))
    with pytest.raises(ValueError, match="used twice"):
        chapter.table("demo-values", table, title="Values")
