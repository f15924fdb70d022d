"""`quizstats publish`: build from the report's own data, send the site, and keep its editions."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from quizstats.core.cache import digest, path_digest
from quizstats.core.errors import InputError, SourceError
from quizstats.core.files import PathLike
from quizstats.core.options import option
from quizstats.core.project import PACKAGE, report_folder
from quizstats.core.results import Results
from quizstats.core.wording import listed
from quizstats.site import archive, builder, folders, install, pages, snapshot
from quizstats.site.archive import FOLDER, Manifest, Publication
from quizstats.site.citing import WHEREVER, Citer
from quizstats.site.destinations import Destination, Folder, GitHubPages


def publish(
    to: PathLike | None = None, *, allow_removal: bool = False, if_changed: bool = False
) -> list[str]:
    """Publish to GitHub Pages, or to the folder `to`, and return notes. A failure adds nothing.

    `allow_removal` lets an episode that the last edition had be dropped. `if_changed` does
    nothing when the data and the code are those of the last publication.
    """
    if not report_folder():
        raise InputError(folders.NEEDED)
    with folders.workplace() as project:
        address = Citer.of(pages.settings(project)).address
        if address == WHEREVER:
            raise InputError(
                "Citations need the site's address. Set `site-url` under `website` in _quarto.yml."
            )
        found, log = pages.find(project, {}), archive.publications(project)
        made_from = _made_from(project, found)
        if if_changed and log and log[-1].sources == made_from:
            return [f"Nothing has changed since the publication of {log[-1].date}."]
        destination = Folder(Path(to)) if to else GitHubPages(project)
        _refuse_lost_editions(project, destination)
        builder.draft(project, {})
        site, kept = project / builder.DRAFT, archive.manifests(project)
        shown = {p.name: snapshot.describe(p, Results.read(p.results)) for p in found}
        if log and not allow_removal:
            _refuse_lost_episodes(kept, log[-1], shown)
        editions = {name: manifest.id for name, manifest in shown.items()}
        new = [manifest.path for manifest in shown.values() if manifest.path not in kept]
        notes = [f"New edition: {address}{path}/index.html" for path in new]
        if not log or (log[-1].sources, log[-1].editions) != (made_from, editions):
            new.append(archive.next_log_entry(project))
            entry = Publication(date=snapshot.today(), sources=made_from, editions=editions)
            archive.write(entry, site / new[-1])
            install.record(site, whole=True)
        _send_and_keep(project, site, new, destination)
    advice = f" Commit {FOLDER}/ and data/episodes/, so that the next one holds them too."
    return [*notes, f"Published to {destination}, for {address}.{advice * bool(new)}"]


def _made_from(project: Path, found: list[pages.Page]) -> str:
    """A checksum of the data and the code, which is the same on every machine."""
    try:
        data = [page.data()[: len(page.source_names)] for page in found]
    except SourceError as error:
        raise SourceError(f"Stored results are never published. {error}") from error
    code = [path for path in sorted(PACKAGE.iterdir()) if (path / "__init__.py").exists()]
    files = [*code, *folders.project_files(project), *(path for some in data for path in some)]
    return digest(*map(path_digest, files))


def _refuse_lost_editions(project: Path, destination: Destination) -> None:
    if changed := list(archive.damaged(project)):
        raise InputError(
            f"A published edition must never change, but {listed(changed, most=3)} did. "
            "Restore it from git, or from the site."
        )
    ours = Folder(project).editions()
    if lost := [path for path, held in destination.editions().items() if ours.get(path) != held]:
        raise InputError(
            f"{destination} holds {listed(lost, most=3)}, which this folder lacks, so citations "
            f"would break. {destination.recovery}"
        )


def _refuse_lost_episodes(
    kept: Mapping[str, Manifest], last: Publication, shown: Mapping[str, Manifest]
) -> None:
    for name, edition in last.editions.items():
        before = kept.get(f"{FOLDER}/{name}/{edition}")
        now = shown[name].episodes if name in shown else {}
        if before and (lost := sorted(before.episodes.keys() - now.keys())):
            raise InputError(
                f"The last edition had {listed(lost)}, which this one would lose. Run "
                "`quizstats fetch --latest` if they came from the show's data, or restore their "
                "files in data/episodes/. To drop them on purpose, "
                f"use {option('allow_removal', True)}."
            )


def _send_and_keep(project: Path, site: Path, new: list[str], destination: Destination) -> None:
    """The new editions are copied first, so that only renames remain once the site has gone."""
    waiting = site.with_name("waiting")
    shutil.rmtree(waiting, ignore_errors=True)
    for path in new:
        (waiting / path).parent.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if (site / path).is_dir() else shutil.copyfile
        copy(site / path, waiting / path)
    destination.send(site)
    for path in new:
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(waiting / path, project / path)
