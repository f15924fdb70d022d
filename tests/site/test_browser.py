import json
import re
from itertools import product
from urllib.parse import unquote, urlsplit

import polars as pl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support import CREDIT, HOSTILE, ROOT, TITLE, quiet_files, serving

PAGES = [
    path.relative_to(ROOT).with_suffix(".html").as_posix()
    for path in sorted([*ROOT.glob("*.qmd"), *ROOT.glob("posts/*/index.qmd")])
] + ["docs/methods.html", "docs/citing.html"]
ELSEWHERE = {"github.com", "hsquizbowl.org", "www.thedatadiary.net"}
ELSEWHERE |= {"www.dropout.tv", "watch.dropout.tv"}
LOAD_IMAGES = """() => Promise.all([...document.images].map((image) => {
    image.loading = "eager";
    return image.decode();
}))"""

SIDEWAYS = """() => [...document.querySelectorAll(".exhibit .exhibit-table")]
    .filter((frame) => frame.scrollWidth > frame.clientWidth + 1)
    .map((frame) => frame.closest(".exhibit").id)"""
MAIN_NUMBER_HIDDEN = """() => [...document.querySelectorAll(".exhibit .exhibit-table")]
    .filter((frame) => frame.querySelector("td.gt_left + td:not(.gt_left)")
        ?.getBoundingClientRect().right > frame.getBoundingClientRect().right + 1)
    .map((frame) => frame.closest(".exhibit").id)"""
SLIPS = re.compile(
    r"(?<![\d.,–-])\b1 (?:games|wins|points|players|rounds|teams|tossups|buzzes|questions|places)\b"
    r"|\b[Aa] (?:8\d?|11|18)(?:\.\d+)?%"
)


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ]


def listed(site, name):
    return next(e for e in json.loads((site / "exhibits.json").read_text()) if e["id"] == name)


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
        if link.hostname in ELSEWHERE:
            continue
        target = site.parent / unquote(link.path).lstrip("/")
        target = target / "index.html" if target.is_dir() else target
        assert (link.hostname, target.exists()) == ("127.0.0.1", True), link
        assert not link.fragment or f'id="{link.fragment}"' in target.read_text(), link
    assert serious_violations(page) == []
    page.evaluate("document.querySelectorAll('.sourceCode').forEach((code) => code.remove())")
    prose = page.inner_text("main")
    assert not [raw for raw in ("{python}", "&#", "\\frac", "np.float", "None") if raw in prose]
    assert SLIPS.findall(prose) == []
    assert page.evaluate(SIDEWAYS) == []


@pytest.mark.parametrize("path", PAGES)
def test_a_page_fits_a_phone(visit, site, path):
    page = visit(site, path, width=375)
    page.evaluate(LOAD_IMAGES)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(MAIN_NUMBER_HIDDEN) == []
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


def test_copying_a_citation_and_an_embed_code_that_works(visit, site, address):
    page, entry = visit(site, "posts/pub-quiz/index.html"), listed(site, "pub-quiz-path")
    figure = page.locator("#pub-quiz-path")
    figure.get_by_text("Cite or embed").click()
    for label, expected in (
        ("citation", f"{address}/report/{entry['permalink']}"),
        ("BibTeX", f"url = {{{address}/report/{entry['permalink']}}}"),
        ("embed code", f'src="{address}/report/{entry["frozen"]["html"]}"'),
        ("live embed code", f'src="{address}/report/exhibits/pub-quiz-path.html"'),
    ):
        figure.get_by_role("button", name=f"Copy {label}").click()
        assert expected in page.evaluate("navigator.clipboard.readText()")


@pytest.mark.parametrize("width", [375, 1280])
def test_an_edition_stands_alone_and_leads_to_today(visit, site, address, width):
    permalink = listed(site, "season-power-rankings")["permalink"]
    page = visit(site, permalink, width=width)
    page.evaluate(LOAD_IMAGES)
    loaded = page.evaluate("performance.getEntriesByType('resource').map((e) => e.name)")
    assert {url.rpartition("/")[0] for url in loaded} == {page.url.rpartition("/")[0]}
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert serious_violations(page) == []
    exhibit = page.locator("#season-power-rankings")
    assert f"{address}/report/{permalink}" in exhibit.locator("pre").first.text_content()
    exhibit.get_by_role("link", name="Today’s version").click()
    expect(page).to_have_url(f"{address}/report/posts/season/index.html#season-power-rankings")


@pytest.mark.parametrize(("column", "scheme"), list(product([360, 740], ["light", "dark"])))
def test_embeds_are_readable_on_someone_elses_page(visit, site, browser, tmp_path, column, scheme):
    shown = {"season-skills": None, "season-power-rankings": 10, "season-coverage": 2}
    chapter = visit(site, "posts/season/index.html")
    codes = [c for name in shown for c in chapter.locator(f"#{name} pre").all_text_contents()[2:]]
    assert len(codes) == 2 * len(shown)
    style = f"color-scheme: {scheme}; width: {column}px"
    (tmp_path / "index.html").write_text(f'<html style="{style}">{"".join(codes)}')
    with (
        serving(quiet_files(tmp_path)) as blog,
        browser.new_page(viewport={"width": 1280, "height": 900}, color_scheme=scheme) as page,
    ):
        page.goto(blog)
        for number, element in enumerate(page.locator("iframe").all()):
            name, rows = list(shown.items())[number // 2]
            element.scroll_into_view_if_needed()
            frame, box = element.content_frame, element.bounding_box()
            credit, link = frame.locator("footer"), frame.locator("footer a")
            expect(credit).to_contain_text("Doug Manley")
            assert link.bounding_box()["y"] + 12 <= box["y"] + box["height"]
            assert f'id="{name}"' in page.request.get(link.evaluate("a => a.href")).text()
            background = frame.locator("html").evaluate("e => getComputedStyle(e).backgroundColor")
            assert background == "rgb(255, 255, 255)"
            if rows:
                expect(frame.locator("tbody tr")).to_have_count(rows)
                assert ("See all" in link.inner_text()) == (rows == 10)
            else:
                drawn = frame.locator("img")
                source, width = drawn.evaluate(
                    "i => i.decode().then(() => [i.currentSrc, i.width])"
                )
                assert width * 8 / ((3.7 if "narrow" in source else 7.2) * 72) >= 9
                assert (
                    drawn.bounding_box()["y"] + drawn.bounding_box()["height"]
                    <= (credit.bounding_box()["y"])
                )


@pytest.mark.parametrize("chapter", ["season", "pub-quiz", "bpa"])
def test_awkward_names_appear_as_typed(visit, own_site, chapter):
    page = visit(own_site, f"posts/{chapter}/index.html", width=375)
    cells = page.locator("td").all_text_contents()
    assert set(HOSTILE) <= set(cells)
    assert any(name in page.inner_text(".finding") for name in HOSTILE)
    assert page.locator("main b").count() == 0
    assert SLIPS.findall(page.inner_text("main")) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_and_so_they_do_on_the_other_pages_with_the_title_and_the_credit(visit, own_site):
    home = visit(own_site, "index.html")
    assert HOSTILE[0] in home.inner_text("main")
    assert (home.title(), home.inner_text("h1"), home.inner_text(".navbar-title")) == (TITLE,) * 3
    assert home.inner_text(".subtitle") == f"By {CREDIT}"
    assert TITLE in visit(own_site, "figures.html").title()


def test_the_home_page_answers_on_a_phones_first_screen(visit, site):
    page = visit(site, "index.html", width=375)
    answer = page.locator(".answer .teaser-finding")
    best = pl.read_csv(site / "exhibits" / "season-power-rankings.csv").row(0, named=True)
    expect(answer).to_contain_text(best["player"])
    expect(answer).to_contain_text(f"{best['probability_best']:.0%} chance")
    assert answer.bounding_box()["y"] + answer.bounding_box()["height"] < 560
    corrected = set(page.locator(".corrections a").all_text_contents())
    assert corrected == {"Leaderboard", "Skill", "Pub quiz", "Quizbowl"}
    page.get_by_label("Name").fill("mulligan brennan")
    page.get_by_role("button", name="Show their card").click()
    expect(page.locator("#player-finder h3").first).to_have_text("Brennan Lee Mulligan")
