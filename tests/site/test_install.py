import errno
import shutil
from pathlib import Path

import pytest

from quizstats.core.errors import InputError
from quizstats.site.install import MANIFEST, install, record


@pytest.fixture
def publish(tmp_path, write):
    def publish(files):
        shutil.rmtree(tmp_path / "built", ignore_errors=True)
        for name, content in files.items():
            write(content, f"built/{name}")
        record(tmp_path / "built", whole=True)
        install(tmp_path / "built", tmp_path / "out")

    return publish


def content(folder):
    return {str(p.relative_to(folder)): p.read_text() for p in folder.rglob("[!.]*") if p.is_file()}


def test_only_the_sites_own_files_are_replaced_or_removed(publish, write, tmp_path):
    publish({"index.html": "one", "a/old.svg": "one", "a/edited.svg": "one"})
    write("mine", "out/a/notes.txt")
    write("mine", "out/a/edited.svg")
    publish({"index.html": "two"})
    assert content(tmp_path / "out") == {
        "index.html": "two",
        "a/notes.txt": "mine",
        "a/edited.svg": "mine",
    }


@pytest.mark.parametrize("name", ["index.html", "index.html/inside.txt", "posts"])
def test_someone_elses_file_stops_the_install_before_it_starts(publish, write, tmp_path, name):
    write("mine", f"out/{name}")
    with pytest.raises(InputError, match="did not write"):
        publish({"a.html": "one", "index.html": "one", "posts/b.html": "one"})
    assert content(tmp_path / "out") == {name: "mine"}


def test_a_manifest_cannot_reach_outside_its_folder(publish, write, tmp_path):
    publish({"index.html": "one"})
    outside = write("one", "precious.txt")
    manifest = tmp_path / "out" / MANIFEST
    manifest.write_text(
        manifest.read_text() + manifest.read_text().replace("index.html", "../precious.txt")
    )
    publish({"index.html": "two"})
    assert outside.exists()


def test_a_full_disk_leaves_the_previous_site_whole(publish, tmp_path, monkeypatch):
    publish({"a": "one", "b": "one"})
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    def copy_only_a(source, target):
        target.write_bytes(source.read_bytes())
        if source.name == "b":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(shutil, "copyfile", copy_only_a)
    with pytest.raises(OSError, match="No space"):
        publish({"a": "two", "b": "two"})
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_an_interrupted_install_is_finished_by_the_next(publish, tmp_path, monkeypatch):
    publish({"a": "one", "b": "one"})
    swap = Path.replace

    def swap_all_but_a(scratch, target):
        if target.name == "a":
            raise KeyboardInterrupt
        return swap(scratch, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", swap_all_but_a)
        with pytest.raises(KeyboardInterrupt):
            publish({"a": "two", "b": "two"})
    publish({"a": "three", "b": "three"})
    assert content(tmp_path / "out") == {"a": "three", "b": "three"}
