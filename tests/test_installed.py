"""The package as a stranger installs it: outside the checkout, in a folder with spaces."""

import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from quizstats.core import cache, toolchain
from quizstats.site import new
from support import INPUTS, SAMPLES, copy_checkout, refusal, tracked_files


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)


def wheel_from_sdist(checkout):
    call(sys.executable, "-m", "build", "--no-isolation", cwd=checkout)
    return next(checkout.glob("dist/*.whl"))


def git_url(checkout):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        call("git", *arguments, cwd=checkout)
    return f"git+{checkout.as_uri()}"


def install(folder, package):
    """A new environment with the package installed, which borrows this one's libraries."""
    environment = folder / "their environment"
    call(sys.executable, "-m", "venv", "--without-pip", environment)
    packages = next(environment.glob("lib/python*/site-packages"))
    # A path alone: the .pth files there, which point at the checkout, are not followed.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    source = package(copy_checkout(folder / "checkout"))
    pip = [
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--ignore-installed",
    ]
    call(environment / "bin" / "python", *pip, source)
    return environment


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install(tmp_path_factory.mktemp("a stranger"), wheel_from_sdist)


def run(installed, *arguments, **options):
    return subprocess.run(
        [installed / "bin" / "quizstats", *arguments], capture_output=True, text=True, **options
    )


def package_files(installed):
    package = next(installed.glob("lib/python*/site-packages/quizstats"))
    return {path: path.stat().st_mtime_ns for path in package.rglob("*.*") if path.suffix != ".pyc"}


def test_every_command_works_and_writes_nothing_into_the_package(installed, tmp_path):
    toolchain.activate()
    before, here = package_files(installed), tmp_path / "my quiz"
    here.mkdir()
    for kind in ("models", "fits"):
        (cache.cache_folder() / kind).mkdir(exist_ok=True)
        (tmp_path / kind).symlink_to(cache.cache_folder() / kind)
    league = ["--episodes", SAMPLES / "league.csv"]
    variables = os.environ | {"QUIZSTATS_DATA": "", "QUIZSTATS_CACHE": str(tmp_path)}
    for arguments in (
        ["wins", *league],
        ["skill", *league],
        ["matchup", "Asha", "Chen", *league],
        ["pubquiz", SAMPLES / "quiz.csv", "--bayes"],
        ["bpa", INPUTS / "buzzes" / "modaq"],
        ["site", "--out", "my site"],
        ["new", "my report"],
    ):
        result = run(installed, *arguments, cwd=here, env=variables)
        assert result.returncode == 0, result.stderr
    assert (here / "my site" / "exhibits" / "bpa-curve.svg").exists()
    assert sorted(path.name for path in here.iterdir()) == ["my report", "my site"]
    assert tracked_files(here / "my report") == tracked_files(new(tmp_path / "from the checkout"))
    assert package_files(installed) == before


def test_a_git_address_installs_the_same_files(installed, tmp_path):
    def names(environment):
        return {path.relative_to(environment) for path in package_files(environment)}

    assert names(install(tmp_path, git_url)) == names(installed)


def test_without_quarto_or_cmdstan(installed, tmp_path):
    bare = {"PATH": "", "HOME": str(tmp_path), "QUIZSTATS_OFFLINE": "1"}
    league = ["--episodes", SAMPLES / "league.csv"]
    for arguments in (
        ["wins", *league],
        ["pubquiz", SAMPLES / "quiz.csv"],
        ["bpa", SAMPLES / "buzzes.csv"],
    ):
        assert run(installed, *arguments, env=bare).returncode == 0
    assert "needs CmdStan: install it" in refusal(run(installed, "skill", *league, env=bare))
    assert "needs Quarto: install it" in refusal(run(installed, "site", env=bare, cwd=tmp_path))
    with_quarto = bare | {"PATH": f"{Path(toolchain.quarto()).parent}:{os.defpath}"}
    result = run(
        installed,
        "site",
        env=os.environ | with_quarto | {"CMDSTAN": "", "QUIZSTATS_CACHE": str(tmp_path / "cache")},
        cwd=tmp_path,
    )
    assert "needs CmdStan: install it" in refusal(result)
