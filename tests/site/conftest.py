import csv
import shutil

import pytest
from playwright.sync_api import sync_playwright

from quizstats.site import new
from support import CREDIT, HOSTILE, TITLE, quiet_files, serving, tracked_files


@pytest.fixture(scope="session")
def sites(tmp_path_factory):
    """Every site is built in a folder of this one, so that each is served from a sub-path."""
    return tmp_path_factory.mktemp("sites")


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    """A report folder, in which the real chapters are computed once for all of the tests."""
    return new(tmp_path_factory.mktemp("my report"))


@pytest.fixture(scope="session")
def site(quizstats, sites, report):
    """The default site: from the real data if it is at hand, and otherwise from stored results."""
    run = quizstats("site", "--out", sites / "report", cwd=report)
    assert run.returncode == 0, run.stderr
    return sites / "report"


@pytest.fixture(scope="session")
def copy_report(report, site, tmp_path_factory):
    """Another report folder, with the same frozen chapters."""
    return lambda: shutil.copytree(report, tmp_path_factory.mktemp("copy") / "report")


@pytest.fixture(scope="session")
def own_files(tmp_path_factory):
    """A home league of five games, a quiz and a tournament, full of awkward names."""
    folder = tmp_path_factory.mktemp("private folder")
    seats = [(0, 1, 2), (3, 4, 5), (6, 7, 0), (1, 3, 5), (2, 4, 6)]
    won = ["1 2 3", "4 5", "6"]
    tables = {
        "episodes": [["season", "episode", "questions", "player", "won"]]
        + [
            [1, n, 8, HOSTILE[p], w]
            for n, game in enumerate(seats, 1)
            for p, w in zip(game, won, strict=True)
        ],
        "quiz": [["team", *HOSTILE[:4]]]
        + [[name, n, 9 - n, n % 3, n * n % 7] for n, name in enumerate(HOSTILE)],
        "buzzes": [
            [
                "round",
                "room",
                "tossup",
                "answer",
                "category",
                "team",
                "player",
                "buzz_value",
                "buzz_location_pct",
            ]
        ]
        + [
            [r, 1, n + 1, "SECRET", HOSTILE[n % 3], HOSTILE[1 + n % 2], name, 10, (n + r) / 12]
            for r in (1, 2)
            for n, name in enumerate(HOSTILE)
        ],
    }
    options = []
    for option, table in tables.items():
        path = folder / f"{option} & {{{{< env HOME >}}}} $1.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
        options += [f"--{option}", path]
    return options


@pytest.fixture(scope="session")
def own_site(quizstats, copy_report, own_files, sites):
    folder = copy_report()
    before = tracked_files(folder)
    named = ["--title", TITLE, "--credit", CREDIT]
    run = quizstats("site", "--out", sites / "own", *own_files, *named, cwd=folder)
    assert run.returncode == 0, run.stderr
    assert tracked_files(folder) == before
    return sites / "own"


@pytest.fixture(scope="session")
def address(sites):
    with serving(quiet_files(sites)) as address:
        yield address


@pytest.fixture(scope="module")
def browser(unavailable):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None) or unavailable(
        "needs Chromium on PATH"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on any error, or any request that leaves the site's folder."""
    problems = []
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])

    def visit(site, path, width=1280):
        def gate(route):
            if route.request.url.startswith(f"{address}/{site.name}/"):
                return route.continue_()
            problems.append(route.request.url)
            return route.abort()

        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.route("**/*", gate)
        page.on(
            "console", lambda message: message.type == "error" and problems.append(message.text)
        )
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda response: response.ok or problems.append(response.url))
        page.goto(f"{address}/{site.name}/{path}")
        return page

    yield visit
    context.close()
    assert problems == []
