"""One presenter serves the site and JupyterLab. Every lesson is measured on the site."""

from contextlib import ExitStack
from itertools import chain

import nbformat
import pytest
from playwright.sync_api import expect

from chemolab.edition.copies import copy_edition
from tests.breadth import is_tried_in_chinese
from tests.browser.lab import cut_off, serious_faults
from tests.browser.slides import turn_through
from tests.tidy import COURSE

HALL = {"width": 1280, "height": 720}
SHOWN = ".cl-on-slide:not(.cl-to-come)"


def count_slides(lesson):
    cells = nbformat.read(lesson, 4).cells
    return sum(cell.metadata.get("slideshow", {}).get("slide_type") == "slide" for cell in cells)


def faults_of(lesson, stops):
    assert len({title for title, _ in stops}) == count_slides(lesson), lesson.name
    return [(lesson.stem, fault) for _, faults in stops for fault in faults]


def turn_to(page, what):
    for _ in range(40):
        if page.locator(SHOWN).locator(what).count():
            return
        page.keyboard.press("ArrowRight")
    raise AssertionError(what)


@pytest.fixture(params=["JupyterLab", "site"])
def lesson_3(request, page):
    """The button that presents it."""
    page.set_viewport_size(HALL)
    if request.param == "site":
        site, _ = map(request.getfixturevalue, ["site", "offline"])
        page.goto((site / "notebooks/03_clustering.html").as_uri())
        return page.locator("[data-present]")
    request.getfixturevalue("lab").run(page, "notebooks/03_clustering.ipynb")
    return page.get_by_title("Present this notebook")


def test_a_key_moves_the_slide_or_the_player_and_never_both(page, lesson_3):
    shown, counter = page.locator(SHOWN), page.locator(".cl-remote output")
    player = shown.locator(".cl-player")
    last = count_slides(COURSE / "notebooks/03_clustering.ipynb")

    def after(*keys):
        for key in keys:
            page.keyboard.press(key)
            page.wait_for_timeout(100)
        slide = int(counter.inner_text().split()[0])
        return slide, player.get_attribute("data-step") if player.count() else None

    expect(page.locator(".slide:visible")).to_have_count(0)
    lesson_3.click()
    expect(counter).to_have_text(f"1 / {last}")
    turn_to(page, ".cl-player")
    here = after()[0]
    assert after("x", "d", "d", "PageDown") == (here, "1")
    assert after("ArrowRight") == (here + 1, None)
    assert after("ArrowLeft") == (here, "1")

    player.get_by_label("Forward").click()  # now the arrows are the player's, even at its end
    assert after("ArrowRight", "ArrowRight") == (here, "3")
    assert after("Escape", "ArrowUp") == (here, "2")
    assert after("f", "ArrowRight", "ArrowRight") == (here, "3")
    expect(page.locator(".cl-player:fullscreen")).to_be_visible()
    after("f")
    expect(page.locator(":fullscreen")).to_have_count(0)
    assert after("ArrowLeft", "ArrowRight") == (here, "3")  # the slides have the arrows again
    assert after("f", "PageDown", "Shift") == (here + 1, None)  # a clicker goes on, even from there
    shown.locator("header").dblclick()
    expect(shown.locator(".cm-editor:visible")).to_have_count(0)

    page.get_by_role("button", name="Next slide").click()
    expect(shown.last).to_contain_text("6 groups")
    for _ in range(5):
        shown.get_by_role("slider").press("ArrowRight")
    expect(shown.last).to_contain_text("4 groups")
    if (number := shown.locator(".widget-readout")).count():  # which the site has not
        number.select_text()
        page.keyboard.type("2.5\n")
        expect(shown.last).to_contain_text("2 groups")
    assert after() == (here + 2, None)

    after(*["PageDown"] * 40)  # past the wines' 177 steps, to the end
    expect(shown.locator("details[open]")).to_contain_text("The merges are at 3")
    page.keyboard.press("Escape")
    expect(page.locator(".slide:visible, .cl-remote")).to_have_count(0)
    lesson_3.click()  # after the rehearsal
    assert after("End") == (last, None)
    expect(shown.locator("details[open]")).to_have_count(0)
    assert after("Home", "Space")[0] == 2
    page.goto(page.url.partition("?")[0]) if "?" in page.url else page.reload()
    expect(counter).to_have_text(f"2 / {last}")


def test_in_jupyterlab_a_lesson_is_run_from_its_slides_and_they_fit(lab, page):
    copy_edition(COURSE, lab.folder, "zh")
    page.set_viewport_size(HALL)
    lab.open(page, name := "zh/notebooks/06_learning_machine.ipynb")
    page.locator(".jp-MarkdownOutput").first.dblclick()  # which shows its source
    page.get_by_title("作为幻灯片放映").click()
    expect(page.locator(".cl-deck .cl-state")).to_contain_text("还没有运行")
    page.get_by_role("button", name="全部运行").click()
    expect(page.locator(".cl-state")).to_be_hidden(timeout=90_000)
    expect(page.locator(".cl-box .cl-player")).to_have_count(1)
    assert faults_of(lab.folder / name, *turn_through(page)) == []


def test_a_notebook_with_only_slide_types_is_shown_with_its_code(lab, page):
    kinds = ["slide", "notes", "fragment", "skip", "subslide"]
    notebook = nbformat.read(path := lab.folder / lab.write("own.ipynb", *map(repr, kinds)), 4)
    for cell, kind in zip(notebook.cells, kinds, strict=True):
        cell.metadata.slideshow = {"slide_type": kind}
    nbformat.write(notebook, path)
    lab.open(page, "own.ipynb")
    page.keyboard.press("Control+Shift+C")
    page.get_by_role("textbox", name="SEARCH").fill("as slides")
    page.locator("[data-command='chemolab:present']").click()
    for seen in (["'slide'"], ["'slide'", "'fragment'"], ["'subslide'"]):
        expect(page.locator(".cm-content:visible")).to_have_text(seen)
        page.keyboard.press("Enter")
    expect(page.locator(".cl-remote output")).to_have_text("2 / 2")


@pytest.mark.parametrize("edition", ["", "zh"])
def test_every_slide_fits_and_is_legible_at_every_step(site, browser, edition):
    lessons = [
        lesson
        for lesson in filter(count_slides, sorted(COURSE.glob("notebooks/*.ipynb")))
        if is_tried_in_chinese(f"notebooks/{lesson.name}") or not edition
    ]
    faults = []
    with ExitStack() as stack:  # a window each, since a tab that is behind gets few frames
        pages = [stack.enter_context(browser.new_page(viewport=HALL)) for _ in lessons[:5]]
        pages = [cut_off(page, faults) for page in pages]
        for some in (lessons[first : first + 5] for first in range(0, len(lessons), 5)):
            for page, lesson in zip(pages, some, strict=False):
                page.goto((site / edition / f"notebooks/{lesson.stem}.html").as_uri() + "#slide-1")
            faults += chain(*map(faults_of, some, turn_through(*pages[: len(some)])))
    assert faults == []


def test_on_a_phone_a_swipe_turns_the_slide(site, browser):
    with browser.new_context(viewport={"width": 390, "height": 800}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto((site / "notebooks/03_clustering.html").as_uri() + "#slide-6")
        screen = phone.new_cdp_session(page)
        for kind, xs in [("touchStart", [100]), ("touchMove", [300]), ("touchEnd", [])]:
            points = [{"x": x, "y": 600} for x in xs]
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        expect(page.locator(".cl-remote output")).to_contain_text("5 /")
        expect(page.locator(f"{SHOWN} [data-do=forward]")).to_be_in_viewport(ratio=1)
        assert serious_faults(page) == []
        page.get_by_role("button", name="End the slides").tap()
        expect(page.locator("[data-present]")).to_be_visible()
