import os
import sys

import pytest

from quizstats.core import toolchain


@pytest.fixture
def linked(tmp_path, write, monkeypatch):
    """A link to an environment whose activation leaves a mark each time."""
    write("", "environment/conda-meta/history")
    write('export MARKS="x$MARKS"', "environment/etc/conda/activate.d/mark.sh")
    (tmp_path / "link").symlink_to(tmp_path / "environment")
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "link"))
    for name, value in {"MARKS": "", "CONDA_PREFIX": "", "PATH": os.defpath}.items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    yield tmp_path
    os.environ.clear()
    os.environ.update(before)


def activate_as_a_new_process():
    toolchain.activate.__wrapped__()


def test_a_linked_environment_is_activated_once(linked):
    activate_as_a_new_process()
    activate_as_a_new_process()
    assert os.environ["MARKS"] == "x"
    assert os.environ["PATH"] == f"{linked / 'environment' / 'bin'}:{os.defpath}"


@pytest.mark.parametrize(("active", "marks"), [("link", ""), ("environment", ""), ("other", "x")])
def test_only_another_environment_needs_activating(linked, monkeypatch, active, marks):
    monkeypatch.setenv("CONDA_PREFIX", str(linked / active))
    activate_as_a_new_process()
    assert os.environ["MARKS"] == marks
