from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import HOSTILE, ROOT

PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for path in sorted([*ROOT.glob("*.qmd"), *ROOT.glob("posts/*/index.qmd")])
]
LOAD_IMAGES = """() => Promise.all([...document.images].map((image) => {
    image.loading = "eager";
    return image.decode();
}))"""


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_whole_light_and_accessible(visit, site, path):
    page = visit(site, path)
    page.evaluate(LOAD_IMAGES)
    weight = page.evaluate(
        "performance.getEntries().reduce((n, e) => n + (e.decodedBodySize ?? 0), 0)"
    )
    assert 100_000 < weight < 1_500_000
    for link in map(
        urlsplit, set(page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"))
    ):
        target = site.parent / unquote(link.path).lstrip("/")
        target = target / "index.html" if target.is_dir() else target
        assert (link.hostname, target.exists()) == ("127.0.0.1", True), link
        assert not link.fragment or f'id="{link.fragment}"' in target.read_text(), link
    violations = Axe().run(page).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"])
        for v in violations
        if v["impact"] in ("serious", "critical")
    ] == []
    page.evaluate("document.querySelectorAll('.sourceCode').forEach((code) => code.remove())")
    prose = page.inner_text("main")
    assert not [raw for raw in ("{python}", "&#", "\\frac", "np.float", "None") if raw in prose]


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone(visit, site, path):
    page = visit(site, path, width=375)
    page.evaluate(LOAD_IMAGES)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    for source, width in page.eval_on_selector_all(
        "picture img", "all => all.map(i => [i.currentSrc, i.width])"
    ):
        # Drawn for 3.7 inches, so its 8-point labels are at least 9 pixels high.
        assert source.endswith(".narrow.svg")
        assert width * 8 / (3.7 * 72) >= 9


def test_maths_is_drawn(visit, site):
    fraction = visit(site, "posts/skill/index.html").locator("math[display=block] mfrac").first
    above, below = (part.bounding_box() for part in fraction.locator("> *").all())
    assert above["y"] + above["height"] <= below["y"]


def test_a_long_table_sorts_and_searches(visit, site):
    table = visit(site, "posts/leaderboard/index.html").locator("#leaderboard-all-players")
    shown = table.locator("tbody tr:visible")
    for _ in range(2):
        table.get_by_role("button", name="Best game").click()
    expect(shown.first).to_contain_text("Rekha Shankar")
    table.get_by_role("searchbox").fill("BRENNAN")
    expect(shown).to_have_count(1)


def test_the_player_finder_agrees_with_the_tables(visit, site):
    page = visit(site, "posts/season/index.html")
    finder = page.locator("#player-finder")
    finder.get_by_label("Player", exact=True).fill("brennan")
    finder.get_by_label("Compare with").fill("Ify Nwadiwe")
    expect(finder.locator(".finder-card").first).to_contain_text("Won 9 of 11")
    expect(finder.locator(".finder-card").last).to_contain_text("s01e32: lost with 1")
    pairs = (site / "exhibits" / "season-head-to-head.csv").read_text().splitlines()
    chance = next(p.split(",")[2] for p in pairs if p.startswith("Brennan Lee Mulligan,Ify"))
    expect(finder.locator("output")).to_contain_text(f"than Ify Nwadiwe is {float(chance):.0%}")


def test_copying_a_citation_and_an_embed_code_that_works(visit, site, address):
    page = visit(site, "posts/pub-quiz/index.html")
    figure = page.locator("#pub-quiz-path")
    figure.get_by_text("Cite or embed").click()
    for label, expected in (
        ("BibTeX", "@misc{quizstats-pub-quiz-path"),
        ("embed code", f'src="{address}/report/exhibits/pub-quiz-path.svg"'),
    ):
        figure.get_by_role("button", name=f"Copy {label}").click()
        assert expected in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("chapter", ["season", "pub-quiz", "bpa"])
def test_awkward_names_appear_as_typed(visit, own_site, chapter):
    page = visit(own_site, f"posts/{chapter}/index.html", width=375)
    cells = page.locator("td").all_text_contents()
    assert set(HOSTILE) <= set(cells)
    assert any(name in page.inner_text(".finding") for name in HOSTILE)
    assert page.locator("main b").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_and_so_they_do_in_the_finder_and_on_the_other_pages(visit, own_site):
    page = visit(own_site, "posts/season/index.html")
    page.get_by_label("Compare with").fill(HOSTILE[0])
    expect(page.locator(".finder-card h3")).to_have_text(HOSTILE[0])
    assert HOSTILE[0] in visit(own_site, "index.html").inner_text("main")
    assert "& {{< env HOME >}} $1.csv" in visit(own_site, "figures.html").inner_text("main")
