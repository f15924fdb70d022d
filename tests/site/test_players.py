"""The player finder, the line-ups and the tables' search, in a browser."""

from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from page_code import execute, source_of
from quizstats import umactually
from quizstats.exhibits import Chapter
from support import HOSTILE, NEWEST, ROOT

PAGE = "posts/season/index.html"
BRENNAN, IFY = "Brennan Lee Mulligan", "Ify Nwadiwe"
both_widths = pytest.mark.parametrize("width", [375, 1280])
NAMES = [
    *["Chelsea Rebecca", "Beccanne Hall", "Becca Scott", BRENNAN, "Grant O'Brien", "Grant"],
    *['Jon "Gutes" Gutierrez', "Eric Mukherjee", "B. Dave Walters", "T.J. Gonzalez", "DC Pierson"],
    *[
        "Åsa Żółć",
        "Jose Ruiz",
        "José Ruiz",
        "Ann B. Lee",
        "Ann Lee",
        "李小明",
        "???",
        "SungWon Cho",
    ],
]
FOUND = {
    "Brennan Mulligan": BRENNAN,
    "Brennan L. Mulligan": BRENNAN,
    "mull bren": BRENNAN,
    "Grant O’Brien": "Grant O'Brien",
    "obrien": "Grant O'Brien",
    "grant o brien": "Grant O'Brien",
    "grant": "Grant",
    "Becca": "Becca Scott",
    "becc": "Beccanne Hall",
    "ebecc": "Chelsea Rebecca",
    "Mukherjee, Eric": "Eric Mukherjee",
    "Jon Gutierrez": 'Jon "Gutes" Gutierrez',
    "Jon “Gutes”": 'Jon "Gutes" Gutierrez',
    "Dave Walters": "B. Dave Walters",
    "TJ": "T.J. Gonzalez",
    "D.C. Pierson": "DC Pierson",
    "Sung Won Cho": "SungWon Cho",
    "asa zolc": "Åsa Żółć",
    "josé ruiz": "José Ruiz",
    "Ann Lee": "Ann Lee",
    "小明": "李小明",
    "小明 李": "李小明",
    "???": "???",
    "Becca J. Scott": "Becca Scott",
    "Becca Jane Scott": "Becca Scott",
    "Ann C. Lee": None,
    "Becca Jones": None,
    "Eric E": None,
    " ": None,
}


def violations(page, widget):
    found = Axe().run(page, context=widget).response["violations"]
    return [(violation["id"], violation["nodes"][0]["html"]) for violation in found]


def names_in(address):
    return {box: name for box, (name,) in parse_qs(urlsplit(address).query).items()}


def download(site, exhibit):
    return pl.read_csv(site / "exhibits" / f"{exhibit}.csv")


@pytest.fixture
def scripts(browser, write):
    """A page of our own making, with the scripts that every page has."""
    with browser.new_page() as page:

        def scripts(html=""):
            tags = (ROOT / "assets/scripts.html").read_text().replace('"/', f'"{ROOT.as_uri()}/')
            page.goto(write(f'<meta charset="utf-8">{tags}{html}', "page.html").as_uri())
            return page

        yield scripts


def test_the_matcher_finds_whom_a_fan_means(scripts):
    best = """([queries, names]) => queries.map((typed) =>
        names[matches(typed, names.map((name) => entryOf(name)))[0]?.index] ?? null)"""
    assert dict(zip(FOUND, scripts().evaluate(best, [list(FOUND), NAMES]), strict=True)) == FOUND


def test_a_table_sorts_best_first_and_keeps_the_rows_that_fit_best(scripts):
    rows = [
        ("Sam Reich (Penn B)", "2", "1%"),
        ("Bo Rosamund (Penn A)", "–", "under 1%"),
        ("Samira Khan (Penn A)", "1,000", "&gt;99%"),
        ("Al Sam (Yale)", "−3", "99%"),
    ]
    page = scripts(
        '<figure class="exhibit"><input class="exhibit-search">'
        '<div class="exhibit-table long" data-lower-is-better="1"><table><thead><th>Player'
        '<th class="gt_right">Place<th class="gt_right">Chance<tbody>'
        + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    )

    def shown():
        return [
            name.split()[0] for name in page.locator("td:first-child:visible").all_inner_texts()
        ]

    for heading, order in [
        ("Chance", "Samira Al Sam Bo"),
        ("Chance", "Bo Sam Al Samira"),
        ("Place", "Al Sam Samira Bo"),
        ("Player", "Al Bo Sam Samira"),
    ]:
        page.get_by_role("button", name=heading).click()
        assert shown() == order.split()
    for typed, kept in [
        ("sam", "Al Sam Samira"),
        ("penn b", "Sam"),
        ("samund", "Bo"),
        ("Sam J. Reich", "Sam"),
        ("", "Al Bo Sam Samira"),
    ]:
        page.locator("input").fill(typed)
        assert shown() == kept.split()


@both_widths
def test_a_page_s_table_is_searched_and_says_when_nothing_fits(visit, site, width):
    page = visit(site, PAGE, width)
    table = page.locator("#season-power-rankings")
    shown, search = table.locator("tbody tr:visible"), table.get_by_role("searchbox")
    table.get_by_role("button", name="Mean rank").click()
    expect(shown.first).to_contain_text(BRENNAN)
    search.fill("O’Brien Grant")
    expect(shown).to_contain_text(["Grant O'Brien"])
    expect(table.get_by_role("status")).to_contain_text("1 of ")
    search.fill("Zebedee")
    expect(shown).to_have_count(0)
    expect(table.get_by_role("status")).to_have_text("No row matches “Zebedee”.")
    assert violations(page, "#season-power-rankings [role=status]") == []


@both_widths
def test_cards_agree_with_the_tables_and_survive_back_and_reload(visit, site, width):
    page = visit(site, f"{PAGE}?player=brennan+mulligan#find-a-player", width)
    finder = page.locator("#player-finder")
    card, titles = finder.locator(".finder-card").first, finder.locator("h3")
    rankings = download(site, "season-power-rankings").drop_nulls("rank")
    points = rankings.filter(player=BRENNAN)["points"].item()
    expect(card).to_contain_text(f"{points:.1f} points out of 13")
    expect(card).to_contain_text(f"Ranked 1st of {rankings.height}. Won 9 of 11 games.")
    expect(titles).to_be_in_viewport()
    assert card.get_by_role("img").get_attribute("aria-label").startswith("Season 1: 1st of 53.")
    expect(card.locator("li")).to_have_count(11)

    finder.get_by_label("Compare with").press_sequentially("ify")
    pair = download(site, "season-head-to-head").filter(player=BRENNAN, other=IFY)
    verdict = finder.locator("output")
    expect(verdict).to_contain_text(f"than {IFY} is {pair['chance_better'].item():.0%}.")
    expect(verdict).to_be_in_viewport(ratio=1)
    met = finder.locator(".finder-meetings")
    expect(met).to_contain_text(f"They have met twice: {IFY} finished ahead each time.")
    expect(met).to_contain_text(f"Crew Battle{IFY} 5, Michael Saltzman 5, {BRENNAN} 2")
    assert names_in(page.url) == {"player": BRENNAN, "with": IFY}
    assert violations(page, "#player-finder") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    met.get_by_role("link", name="Michael Saltzman").click()
    for step, names in [
        (lambda: None, ["Michael Saltzman"]),
        (page.go_back, [BRENNAN, IFY]),
        (page.go_back, [BRENNAN]),
        (page.go_forward, [BRENNAN, IFY]),
        (page.reload, [BRENNAN, IFY]),
    ]:
        step()
        expect(titles).to_have_text(names)

    finder.get_by_label("Player", exact=True).fill("Zebedee")
    expect(finder).to_contain_text("No player matches “Zebedee”.")
    finder.get_by_label("Player", exact=True).fill("Becca")
    expect(titles).to_have_text(["Becca Scott", IFY])
    finder.get_by_role("link", name="Chelsea Rebecca").click()
    expect(titles).to_have_text(["Chelsea Rebecca", IFY])
    finder.get_by_label("Compare with").fill("trapp")
    page.keyboard.press("Enter")
    expect(finder.get_by_label("Compare with")).to_have_value("Mike Trapp")


@both_widths
def test_a_line_up_loads_on_first_use_and_can_be_shared(visit, site, width):
    page = visit(site, PAGE, width)
    assert page.locator("script[src*='exhibits/season-']").count() == 0
    line_up = page.locator("#line-up")
    boxes, chances = line_up.get_by_role("searchbox"), line_up.locator(".chances li")
    for box, typed in zip(boxes.all(), ["ify", "Mulligan", "nwadiwe"], strict=True):
        box.fill(typed)
    expect(line_up).to_contain_text(f"{IFY} is picked twice.")
    expect(chances).to_have_count(0)
    assert violations(page, "#line-up") == []
    boxes.last.fill("becca")
    expect(line_up.locator("output")).to_have_text(f"{BRENNAN} is the favourite.")
    expect(chances).to_contain_text([BRENNAN, IFY, "Becca Scott"])
    expect(line_up.locator(".picker-caveat")).to_contain_text("guessing")
    assert violations(page, "#line-up") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    shown = chances.all_text_contents()
    line_up.get_by_role("button", name="Copy a link").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    page.reload()
    expect(chances).to_have_text(shown)
    chances.get_by_role("link", name=IFY).click()
    expect(page.locator(".finder-card h3")).to_be_in_viewport()
    page.go_back()
    expect(chances.first).to_be_in_viewport()


def test_line_ups_agree_with_matchup(visit, site, real_data):
    real_data(NEWEST)
    posterior = umactually.fit(umactually.read_league())
    ranked = download(site, "season-power-rankings").drop_nulls("rank")["player"]
    rng = np.random.default_rng(1)
    extremes = [[0, 1, 2], [-1, -2, -3], [0, -1, -2], [-1, 0, 1]]
    page = visit(site, PAGE)
    for places in [*extremes, *(rng.choice(len(ranked), 3, replace=False) for _ in range(8))]:
        names = ranked.gather(places).to_list()
        query = urlencode(dict(zip(["first", "second", "third"], names, strict=True)))
        page.evaluate(
            "(query) => (history.pushState(null, '', query), dispatchEvent(new Event('popstate')))",
            f"?{query}",
        )
        expect(page.locator(".chances li")).to_have_count(3)
        shown = dict(row.rsplit(" ", 1) for row in page.locator(".chances li").all_text_contents())
        chances = [int(shown[name].rstrip("%")) / 100 for name in names]
        forecast = umactually.matchup(posterior, names)
        assert chances == pytest.approx(forecast["win_probability"], abs=0.03)


def test_from_a_file_a_failure_to_load_is_said_and_can_be_retried(browser, site):
    with browser.new_page() as page:
        page.route("**/season-players.js", lambda route: route.abort(), times=1)
        page.goto(f"{(site / PAGE).as_uri()}?player=Becca#find-a-player")
        expect(page.locator("#player-finder output")).to_contain_text("did not load")
        assert violations(page, "#player-finder") == []
        page.get_by_role("button", name="Try again").click()
        expect(page.locator(".finder-card h3")).to_have_text(["Becca Scott"])
        page.get_by_role("link", name="the top three").click()
        expect(page.locator(".chances li").first).to_contain_text(BRENNAN)
        assert set(names_in(page.url)) == {"player", "first", "second", "third"}


def test_awkward_names_stay_text_on_cards_in_line_ups_and_in_addresses(visit, own_site):
    line_up = dict(zip(["first", "second", "third"], HOSTILE[::3], strict=True))
    page = visit(own_site, f"{PAGE}?{urlencode(line_up)}#pick-a-line-up", width=375)
    expect(page.locator(".chances a")).to_have_count(3)
    assert set(page.locator(".chances a").all_text_contents()) == set(line_up.values())
    for name in HOSTILE:
        page.get_by_label("Player", exact=True).fill(name)
        expect(page.locator(".finder-card h3")).to_have_text([name])
        assert names_in(page.url) == line_up | {"player": name}
    page.locator(".finder-card").get_by_role("link", name=HOSTILE[0]).click()
    expect(page.locator(".finder-card h3")).to_have_text([HOSTILE[0]])
    assert page.locator("main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_players_with_only_scores_or_only_team_games_have_true_cards(
    visit, own_site, write, monkeypatch
):
    """The page's own cells, run here on other games, give the data in place of the site's."""
    games = write(
        "season,episode,questions,player,team,won,score\n"
        "1,1,3,Al,X,1 2,\n1,1,3,Bo,X,1 2,\n1,1,3,Cy,Y,3,\n1,1,3,Di,Y,3,\n"
        "1,2,,Al,,,4\n1,2,,Eve,,,4\n"
    )
    page, scripts = visit(own_site, PAGE), {}
    monkeypatch.setattr(Chapter, "figure", lambda *_, **__: None)
    monkeypatch.setattr(Chapter, "attach", lambda _, name, body: scripts.update({name: body}))
    inputs = dict.fromkeys(["worksheet", "replace", "title", "credit"]) | {"add": []}
    cells = source_of("season", "_setup.qmd", "_rankings.qmd", "_players.qmd")
    execute(cells, inputs | {"episodes": games})
    page.route(
        "**/exhibits/season-*.js",
        lambda route: route.fulfill(body=scripts[route.request.url.rpartition("season-")[2]]),
    )
    finder = page.locator("#player-finder")
    for label, name in [("First player", "Eve"), ("Player", "Al"), ("Compare with", "Eve")]:
        page.get_by_label(label, exact=True).fill(name)
    expect(page.locator("#line-up")).to_contain_text("Eve is not ranked")
    expect(finder.locator("output")).to_contain_text("Only ranked players")
    expect(finder).to_contain_text("They have met once: they finished level.")
    al, eve = finder.locator(".finder-card").all()
    expect(al).to_contain_text("Won 1 of 1 game, team games aside.")
    expect(eve).to_contain_text("Not ranked")
    expect(eve.locator("li")).to_have_text(["Joint win s01e02Al 4, Eve 4"])
    page.get_by_label("Compare with").fill("Bo")
    expect(finder).to_contain_text("They have met once: they were team mates.")
    expect(finder).to_contain_text("Played 1 team game.")
