"""Practice on the site, marked by the packed Python, on a phone with no network."""

import json
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import chemolab as cl
from chemolab.practice.mistakes import LESSONS
from chemolab.practice.topic import TOPICS
from chemolab.site import in_browser
from tests.breadth import breadth
from tests.browser.lab import serious_faults
from tests.browser.marker import mark_here
from tests.browser.others import OTHERS, report_of
from tests.display.test_sheet import right_boxes


@pytest.fixture(scope="module")
def site(site, missing):
    if not (site / "marker").is_dir():
        missing("the marker for browsers could not be fetched")
    return site


@pytest.fixture
def page(browser):
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        yield context.new_page()


def address(site, topic):
    return site / "exercises" / f"{LESSONS[TOPICS[topic].lesson]}.html"


def wait_for_marker(page):
    expect(page.locator("main")).to_have_attribute("data-marker", "ready", timeout=120_000)
    page.evaluate("askMarker(null)")  # it waits its turn behind the sheets' first drawing


def fill(sheet, name, values):
    boxes = sheet.locator(f"[name={name}]")
    if boxes.first.get_attribute("type") == "radio":
        sheet.locator(f"[name={name}][value={json.dumps(values[0])}]").check()
    else:
        for i, value in enumerate(values):
            boxes.nth(i).fill(str(value))


def check(sheet, button="Check"):
    turn = sheet.locator("form").get_attribute("data-turn")
    sheet.get_by_role("button", name=button, exact=True).tap()
    expect(sheet.locator("form")).not_to_have_attribute("data-turn", turn)


def finish(sheet, question):
    for i, part in enumerate(parts := [*question.parts.values()]):
        fill(sheet, part.name, right_boxes(part))
        if i + 1 == len(parts) or not parts[i + 1].beside:
            check(sheet)


def test_the_whole_course_needs_under_10_mb_and_lessons_none_of_it(site):
    assert sum(path.stat().st_size for path in site.glob("marker/*")) < 10e6
    assert "marker/" not in (site / "index.html").read_text("utf-8")


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_topic_is_finished_by_touch(site, offline, lesson):
    if lesson != 3:
        mark_here(offline)
    offline.goto((site / f"exercises/{LESSONS[lesson]}.html").as_uri())
    wait_for_marker(offline)
    for topic in (
        name for name in TOPICS if TOPICS[name].is_ours and TOPICS[name].lesson == lesson
    ):
        sheet, question = offline.locator(f"[data-topic={topic}]"), cl.exercise(topic, 1)
        finish(sheet, question)
        expect(sheet.get_by_role("status")).to_contain_text("100%")
        expect(sheet.get_by_role("status")).to_be_in_viewport()
        for box in sheet.locator("input:not([type=radio])").evaluate_all(
            "boxes => boxes.map((box) => box.getBoundingClientRect().toJSON())"
        ):
            assert (
                box["left"] >= 0 and box["right"] <= 360 and min(box["width"], box["height"]) >= 36
            )
        check(sheet, "Worked solution")
        expect(sheet.locator(".cl-player .cl-figure svg")).to_have_count(
            int("concepts" not in topic)
        )
    assert offline.evaluate("document.documentElement.scrollWidth") == 360
    if lesson in (3, 14):
        assert serious_faults(offline) == []


def test_the_browsers_verdicts_and_solutions_are_cpythons(site, offline):
    offline.goto(address(site, "knn").as_uri())
    wait_for_marker(offline)
    rng = np.random.default_rng(0)
    for topic in (name for name in TOPICS if TOPICS[name].is_ours):
        for seed in range(70, breadth(72, 74)):
            parts = cl.exercise(topic, seed).parts
            typed = {name: right_boxes(part) for name, part in parts.items()}
            for boxes in typed.values():  # a slip, something unreadable, or neither
                boxes[-1] = str(rng.choice([boxes[-1], boxes[-1], "−7/2", "１.５", "?!"]))
            saved = None
            for action in ("check", "hint", "solution"):
                request = {
                    "topic": topic,
                    "seed": seed,
                    "saved": saved,
                    "action": action,
                    "typed": typed,
                }
                theirs = offline.evaluate("(r) => askMarker(r)", request)
                ours = json.loads(in_browser.answer(json.dumps(request)))
                for reply in (ours, theirs):
                    reply["html"] = re.sub(r'data-turn="\d+"', "", reply["html"])
                assert theirs == ours, (topic, seed, action)
                saved = ours["saved"]


def test_typing_starts_at_once_and_nothing_is_lost(site, offline):
    offline.goto(address(site, "autoscaling").as_uri())
    sheet, question = offline.locator("[data-topic=autoscaling]"), cl.exercise("autoscaling", 1)
    expect(sheet.locator("[name=mean]")).to_be_in_viewport()
    fill(sheet, "mean", [question.key["mean"]])
    sheet.get_by_role("button", name="Check").tap()
    expect(sheet.get_by_role("status")).to_contain_text("still loading")
    wait_for_marker(offline)
    sheet.locator("[name=deviations]").first.tap()
    for key in ("−", "7", "/", "2"):
        offline.keyboard.type(key) if key.isdigit() else sheet.get_by_role("button", name=key).tap()
    for _ in range(2):  # before the marker is there, and after
        offline.reload() if not _ else wait_for_marker(offline)
        expect(sheet.locator("[name=deviations]").first).to_have_value("−7/2")
        expect(sheet.locator(".cl-box-right [name=mean]")).to_have_count(1)

    check(sheet, "Another question")
    expect(sheet.locator("form")).to_have_attribute("data-question", "autoscaling 2")
    expect(sheet.locator("[name=mean]")).to_have_value("")
    offline.evaluate("location.hash = 'autoscaling=1'")
    expect(sheet.locator("[name=deviations]").first).to_have_value("−7/2")


def test_a_link_gives_its_question_and_new_ones_never_end(site, offline):
    mark_here(offline)
    offline.goto(address(site, "threshold").as_uri() + "#threshold=4321")
    wait_for_marker(offline)
    sheet = offline.locator("[data-topic=threshold]")
    finish(sheet, cl.exercise("threshold", 4321))
    expect(sheet.get_by_role("status")).to_contain_text("100%")
    check(sheet, "Worked solution")
    sheet.get_by_label("Forward").tap()
    expect(sheet.locator(".cl-now")).to_contain_text("From D(0) to D(1)")
    expect(sheet.locator(".cl-player .cl-figure")).to_be_hidden()
    seen = set()
    for _ in range(7):
        check(sheet, "Another question")
        seen.add(sheet.locator("form").get_attribute("data-question"))
    assert len(seen) == 7 and "#" not in offline.url
    expect(sheet.locator(".cl-player")).to_have_count(0)


def test_the_contents_show_what_is_mastered_and_what_recurs(site, offline):
    mark_here(offline)
    offline.goto(address(site, "autoscaling").as_uri())
    wait_for_marker(offline)
    sheet = offline.locator("[data-topic=autoscaling]")
    for seed in (1, 2):
        fill(sheet, "mean", [np.median(cl.exercise("autoscaling", seed).problem["x"])])
        check(sheet)
        expect(sheet.get_by_role("link", name="See lesson 2")).to_have_attribute(
            "href", "../notebooks/02_scaling.html"
        )
        check(sheet, "Another question")
    finish(sheet, cl.exercise("autoscaling", 3))
    offline.goto((site / "index.html").as_uri())
    expect(offline.locator("[data-topics]:visible")).to_have_text(["1 of 2 mastered"])
    expect(offline.locator("[data-mistake]:visible")).to_contain_text(
        [re.compile("middle value.*: 2", re.I)]
    )


def test_an_input_method_does_not_submit_half_a_word(site, offline):
    mark_here(offline)
    offline.goto(address(site, "autoscaling").as_uri())
    wait_for_marker(offline)
    box = offline.locator("[data-topic=autoscaling] [name=mean]")
    box.fill("fu")
    for composing in ({"isComposing": True}, {"keyCode": 229}):
        box.dispatch_event("keydown", {"key": "Enter", **composing})
    offline.evaluate("askMarker({topic: 'knn', action: '', typed: {}})")  # any check is now done
    expect(offline.locator(".cl-box-unreadable")).to_have_count(0)
    box.press("Enter")
    expect(offline.locator(".cl-box-unreadable")).to_have_count(1)


def test_where_python_cannot_start_the_question_is_for_paper(site, page):
    page.add_init_script("delete self.Worker")
    page.goto(address(site, "single_linkage").as_uri())
    expect(page.locator(".cl-notice")).to_contain_text("Work on paper")
    paper = page.locator(".cl-paper", has_text="Single linkage, from D(0)")
    paper.get_by_text("The answer", exact=True).first.tap()
    row = "".join(map(str, cl.exercise("single_linkage", 1).key["D0"][-1]))
    expect(paper.get_by_role("row", name="G5 = E")).to_have_text(f"G5 = E{row}")
    expect(page.get_by_role("textbox")).to_have_count(0)


def test_from_a_host_that_calls_every_script_utf_8(site, page):
    class Host(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return f"{super().guess_type(path)}; charset=utf-8"

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{server.server_port}/exercises/02_scaling.html")
        wait_for_marker(page)
        server.shutdown()


@pytest.mark.parametrize("name", breadth(["firefox"], OTHERS))
def test_the_main_path_in_other_browsers(site, name, tmp_path, missing):
    if not OTHERS[name]:
        missing(f"no {name} (on Debian: firefox-esr, webkit2gtk-driver and xvfb)")
    parts = cl.exercise("single_linkage", 1).parts
    task = {"topic": "single_linkage", "boxes": {n: right_boxes(part) for n, part in parts.items()}}
    script = Path(__file__).with_name("main_path.js").read_text()
    said = report_of(name, address(site, "single_linkage"), script, task, tmp_path)
    assert "100%" in said and "by single linkage" in said
