"""What earlier releases wrote must open in this one. Never change the samples."""

import shutil

import pytest

from quizstats.core.errors import InputError
from quizstats.site import archive, assembly, history, new
from support import ROOT

SAMPLE = ROOT / "tests" / "formats" / "editions-1"


def test_editions_of_format_1_open_whole_and_reach_the_site(tmp_path):
    assert list(archive.damaged(SAMPLE)) == []
    listed = history.changes(archive.manifests(SAMPLE), archive.publications(SAMPLE))
    assert [change.split(".")[0] for edition, change in listed if edition.chapter == "league"] == [
        "Corrected s02e02",
        "Added s02e02",
        "The first edition",
    ]
    folder, site = new(tmp_path / "report"), tmp_path / "site"
    shutil.copytree(SAMPLE, folder, dirs_exist_ok=True)
    site.mkdir()
    assembly.assemble(folder, site, [], set())
    kept = [path.relative_to(SAMPLE) for path in SAMPLE.rglob("*.*")]
    assert [p for p in kept if (site / p).read_bytes() != (SAMPLE / p).read_bytes()] == []


@pytest.mark.parametrize(
    ("content", "message"), [('{"format": 2}', "newer quizstats"), ("{", "is damaged")]
)
def test_a_manifest_that_cannot_be_read_stops_the_build(write, tmp_path, content, message):
    write(content, "editions/league/abc/edition.json")
    with pytest.raises(InputError, match=message):
        archive.manifests(tmp_path)
