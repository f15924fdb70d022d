"""Where a publication goes: a folder, or the branch that GitHub Pages serves."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

from quizstats.core.errors import ToolError
from quizstats.site import quarto
from quizstats.site.archive import FOLDER, MANIFEST
from quizstats.site.install import install

_BRANCH = "gh-pages"


@dataclass(frozen=True)
class Folder:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def recovery(self) -> str:
        return (
            f"If they were published, get them with `git pull` or "
            f"`cp -R {shlex.quote(str(self.path / FOLDER))} .` in the report folder. If that "
            "folder holds only a preview, publish to another."
        )

    def editions(self) -> dict[str, bytes]:
        """Each edition's manifest, by its path."""
        found = self.path.glob(f"{FOLDER}/*/*/{MANIFEST}")
        return {path.parent.relative_to(self.path).as_posix(): path.read_bytes() for path in found}

    def send(self, site: Path) -> None:
        install(site, self.path)


@dataclass(frozen=True)
class GitHubPages:
    project: Path
    recovery = f"Get them with `git pull`, or `git checkout origin/{_BRANCH} -- {FOLDER}`."

    def __str__(self) -> str:
        return f"origin's {_BRANCH} branch"

    def editions(self) -> dict[str, bytes]:
        if not self._has_branch():
            return {}
        remote = f"refs/remotes/origin/{_BRANCH}"
        self._git("fetch", "origin", f"+refs/heads/{_BRANCH}:{remote}")
        names = self._git("ls-tree", "-r", "--full-tree", "--name-only", remote, FOLDER).decode()
        return {
            name.removesuffix(f"/{MANIFEST}"): self._git("show", f"{remote}:{name}")
            for name in names.splitlines()
            if name.endswith(f"/{MANIFEST}")
        }

    def send(self, site: Path) -> None:
        """Quarto finds the site through the profile `publish`."""
        if not self._has_branch():
            # Quarto would make it only after a prompt, and by stashing the keeper's work.
            nothing = self._git("mktree").decode().strip()
            start = self._git("commit-tree", nothing, "-m", "Start the site").decode().strip()
            self._git("push", "origin", f"{start}:refs/heads/{_BRANCH}")
        flags = ["--profile", "publish", "--no-render", "--no-prompt", "--no-browser"]
        quarto.run(self.project, ["publish", _BRANCH, *flags], "Could not publish.")

    def _has_branch(self) -> bool:
        return bool(self._git("ls-remote", "origin", f"refs/heads/{_BRANCH}"))

    def _git(self, *arguments: str) -> bytes:
        run = subprocess.run(["git", *arguments], cwd=self.project, input=b"", capture_output=True)
        if run.returncode:
            raise ToolError(
                f"GitHub Pages needs a git repository whose `origin` can be reached, and "
                f"`git {arguments[0]}` failed: {run.stderr.decode(errors='replace').strip()}"
            )
        return run.stdout


type Destination = Folder | GitHubPages
