"""The whole course as a site, opened from file:// with no network."""

import re
from urllib.parse import unquote, urlparse

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.breadth import is_tried_in_chinese
from tests.browser.lab import serious_faults
from tests.browser.marker import mark_here
from tests.tidy import COURSE, NOTEBOOKS

PAGES = [f"{path.parent.name}/{path.stem}.html" for path in NOTEBOOKS]
CHINESE = [*filter(is_tried_in_chinese, PAGES)]
BEYOND_THE_MARGIN = """() => [...document.querySelectorAll("main :is(table, pre, math, img, p)")]
  .filter((part) => part.checkVisibility())
  .filter((part) => part.getBoundingClientRect().right > innerWidth + 1 ||
    (part.matches("pre, table") && part.scrollWidth > part.clientWidth + 2))
  .map((part) => part.textContent.slice(0, 80))"""


@pytest.mark.parametrize(
    ("edition", "name"),
    [(code, name) for code, of in (("", PAGES), ("zh", CHINESE)) for name in ("index.html", *of)],
)
def test_a_page_is_whole_steps_and_fits_a_phone(site, offline, edition, name):
    offline.emulate_media(color_scheme="dark" if re.search(r"[13579]_", name) else "light")
    mark_here(offline)
    offline.goto((site / edition / name).as_uri())
    offline.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")
    text = offline.locator("main").inner_text()
    assert not re.search(r"VBox\(|<svg|<div|\$\S.*\$|\\(frac|sum|sqrt)|Traceback|epoch/s", text)
    if name.startswith("exercises"):
        assert not re.search("Run All Cells|Not written yet|运行所有单元格", text)
    assert str(site.parent) not in offline.content()
    expect(offline.locator("img[alt='A figure'], .slide:visible")).to_have_count(0)
    for link in offline.locator("a[href]").evaluate_all("links => links.map((a) => a.href)"):
        assert (site / unquote(urlparse(link).path)).is_file()

    source = (
        "" if name == "index.html" else (COURSE / name).with_suffix(".ipynb").read_text("utf-8")
    )
    expect(offline.locator(".cl-swept")).to_have_count(source.count("cl.explore."))
    players = offline.locator(".cl-player:visible").all()
    assert len(players) >= source.count("cl.player(")
    for player in players:
        player.press("Home")
        start = player.locator(".cl-now").inner_text()
        player.press("ArrowRight")
        assert player.locator(".cl-now").inner_text() != start
    assert serious_faults(offline) == []

    offline.set_viewport_size({"width": 360, "height": 740})
    assert offline.evaluate("document.documentElement.scrollWidth") == 360

    offline.set_viewport_size({"width": 680, "height": 1000})  # A4, within its margins
    offline.evaluate("dispatchEvent(new Event('beforeprint'))")
    offline.emulate_media(media="print")
    assert offline.evaluate(BEYOND_THE_MARGIN) == []


def test_from_the_contents_through_the_lessons(site, offline):
    offline.goto((site / "index.html").as_uri())
    offline.get_by_role("link", name="2. Scaling").first.click()
    offline.get_by_role("link", name="Next").first.click()
    expect(offline.get_by_role("heading", level=1)).to_contain_text("3. Hierarchical clustering")
    expect(offline.locator(".cl-prose math[display=block]").first).to_be_visible()

    answer = offline.get_by_text("At 2.5 there are two groups")
    expect(answer).to_be_hidden()
    offline.get_by_text("What you should find").click()
    expect(answer).to_be_visible()

    code = offline.locator(".cl-code", has_text="bottles = [1, 2, 5").locator("pre")
    expect(code).to_be_hidden()
    offline.get_by_label("Show the code").check()
    expect(code).to_be_visible()
    offline.get_by_label("Forward").first.click()
    expect(offline.locator(".cl-now").first).to_contain_text("D(7,3) = min{4, 3} = 3")

    offline.get_by_role("link", name="how to run it").click()
    expect(offline.get_by_role("heading", name="Running the course")).to_be_in_viewport()


@pytest.mark.parametrize("name", [name for name in CHINESE if name.startswith("notebooks")])
def test_the_editions_work_out_the_same_numbers(site, name):
    """Chinese names sort in another order, which must not change a split, a start or a tie."""

    def numbers(path):
        outputs = BeautifulSoup(path.read_text("utf-8"), "html.parser").select(".cl-output")
        cells = (part for each in outputs for part in (each.select("td") or [each]))
        return {number for cell in cells for number in re.findall(r"\d+\.\d+", cell.get_text(" "))}

    assert numbers(site / "zh" / name) == numbers(site / name)


def test_the_switch_keeps_your_place_and_your_work(site, offline):
    offline.goto((site / "notebooks/03_clustering.html").as_uri())
    offline.get_by_role("heading", name="Recap").evaluate("(h) => h.scrollIntoView()")
    offline.get_by_role("link", name="中文").click()
    expect(offline.locator("h2:visible", has_text="小结")).to_be_in_viewport(ratio=1)
    assert 44 <= offline.locator("h2:visible", has_text="小结").bounding_box()["y"] < 120

    offline.goto((site / "exercises/01_distances.html").as_uri())
    offline.locator(".cl-form input").first.fill("12345")
    offline.get_by_role("link", name="中文").click()
    sheet = offline.locator(".cl-form").first
    expect(sheet.locator("input").first).to_have_value("12345", timeout=90_000)
    sheet.get_by_role("button", name="检查").click()
    expect(sheet.locator(".cl-box-wrong").first).to_be_visible(timeout=90_000)
    assert not re.search(r"[a-z]{3,} [a-z]{2,} [a-z]{3,}", sheet.inner_text())


def slide_to(page, name, text):
    slider = page.get_by_role("slider", name=name, exact=True)
    slider.press("Home")
    for _ in range(60):
        if slider.get_attribute("aria-valuetext") == text:
            return page.locator(".cl-swept", has=slider)
        slider.press("ArrowRight")
    raise AssertionError(f"{name} has no position {text}")


def test_the_sliders_give_the_lectures_results(site, offline):
    offline.goto((site / "notebooks/03_clustering.html").as_uri())
    expect(slide_to(offline, "Threshold", "2.5")).to_contain_text("{x3, x4, x5, x6}")
    expect(slide_to(offline, "Threshold", "1.5")).to_contain_text("4 groups")

    offline.goto((site / "notebooks/05_nearest_neighbours.html").as_uri())
    expect(slide_to(offline, "k", "5")).to_contain_text(re.compile(r"wins, with \d of 5"))

    offline.goto((site / "notebooks/07_pnn.html").as_uri())
    expect(slide_to(offline, "Spread", "400")).not_to_contain_text("U21")
    expect(slide_to(offline, "Spread", "500")).to_contain_text("U21")


def test_the_trials_that_lessons_11_and_15_ask_for(site, offline):
    offline.goto((site / "notebooks/11_kmeans.html").as_uri())
    expect(offline.locator(".cl-swept")).to_contain_text("It ends at W = 77")
    expect(slide_to(offline, "C1 ↔", "8")).to_contain_text("It ends at W = 9")
    slide_to(offline, "C2 ↕", "6")
    expect(offline.get_by_role("slider", name="C1 ↔")).to_have_attribute("aria-valuetext", "1")

    offline.goto((site / "notebooks/15_networks_at_work.html").as_uri())
    parabola = offline.locator(".cl-swept").first
    parabola.get_by_label("Rate").press("End")
    parabola.get_by_label("Rule").select_option(label="plain")
    expect(parabola).to_contain_text("diverge")


def test_two_menus_choose_among_the_trees(site, offline):
    offline.goto((site / "notebooks/04_linkages.html").as_uri())
    wines = offline.locator(".cl-swept").last
    sizes = wines.get_by_role("row").last
    expect(sizes).to_have_text("all645856")
    wines.get_by_label("Linkage").select_option(label="single linkage")
    expect(sizes).to_contain_text("174")
