"""The site as it is read: on paper, on a phone, by searching, and after going back."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import serious_faults
from tests.homework.classroom import Classroom, plan
from tests.tidy import COURSE

PHONE = {"width": 360, "height": 700}
CLUSTERING = "notebooks/03_clustering.html"
# The size at which a figure's largest labels reach the screen.
LABELS = """(figure) => Math.max(...[...figure.querySelectorAll("text")].map((text) =>
  parseFloat(getComputedStyle(text).fontSize) * Math.abs(text.getScreenCTM().a)))"""


def test_a_printed_lesson_has_its_steps_trees_and_answers(site, offline):
    offline.goto((site / CLUSTERING).as_uri())
    before = offline.inner_text("body")
    offline.evaluate(  # the real event, for as long as it takes to make a real PDF
        "addEventListener('beforeprint', () => (self.printed = document.body.innerHTML))"
    )
    offline.pdf(format="A4")
    assert offline.evaluate("printed").count('class="cl-printed') == 4
    assert offline.inner_text("body") == before

    offline.evaluate("dispatchEvent(new Event('beforeprint'))")
    offline.emulate_media(media="print")
    bottles, waters, _, wines = offline.locator(".cl-player").all()
    text = bottles.inner_text().replace("\xa0", " ")
    for line in ("D(7,3) = min{4, 3} = 3", "G9 = {G3, G4, G8}", "G10 = {G7, G9}"):
        assert text.count(line) == 1
    expect(bottles.locator("svg text:visible", has_text="G10")).to_have_count(1)
    assert "G6 = {G1, G3}" in waters.inner_text().replace("\xa0", " ")  # though it predicts
    expect(wines.locator(".cl-place:visible")).to_have_text(
        ["Step 1 of 177", "Step 100 of 177", "Step 177 of 177"]
    )
    expect(offline.get_by_text("At 2.5 there are two groups").first).to_be_visible()
    expect(offline.locator("nav:visible, button:visible")).to_have_count(0)


def test_on_a_phone_a_step_its_picture_and_the_buttons_are_in_view_together(site, offline):
    offline.set_viewport_size(PHONE)
    offline.goto((site / CLUSTERING).as_uri())
    player = offline.locator(".cl-player").first
    player.evaluate(
        "(player) => scrollBy(0, player.getBoundingClientRect().top - innerHeight + 90)"
    )
    title, buttons = (player.locator(part).bounding_box() for part in (".cl-title", ".cl-controls"))
    assert title["y"] + title["height"] < min(buttons["y"], PHONE["height"])
    player.evaluate("(player) => player.scrollIntoView()")
    forward, figure = player.get_by_label("Forward"), player.locator(".cl-figure > svg")
    for step in (1, 2):
        forward.click()
        heading = player.locator(".cl-now .cl-heading")
        expect(heading).to_contain_text(f"Step {step}")
        for part in (figure, heading, forward):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert heading.bounding_box()["y"] >= sum(figure.bounding_box()[k] for k in ("y", "height"))
        offline.evaluate("scrollBy(0, 200)")  # reading on leaves the picture where it is
        expect(figure).to_be_in_viewport(ratio=0.99)

    player.get_by_label("Full screen").click()
    expect(offline.locator(".cl-player:fullscreen")).to_be_visible()
    for button in player.get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=0.99)
        assert min(button.bounding_box()[k] for k in ("width", "height")) >= 44
    sizes = player.locator("td, button, label").evaluate_all(
        "(parts) => parts.map((part) => parseFloat(getComputedStyle(part).fontSize))"
    )
    assert min(sizes) >= 14


@pytest.mark.parametrize("name", ["index.html", CLUSTERING, "exercises/02_scaling.html", None])
def test_saved_work_is_not_asked_for_before_the_first_frame(site, offline, tmp_path, name):
    """Chrome would lose it at about one opening in twenty. A listener for changes asks too."""
    if not name:
        (room := Classroom(tmp_path)).assign(plan("knn"))
    offline.add_init_script("""self.asked = 0; self.due = [];
      const listen = addEventListener;
      self.requestAnimationFrame = (then) => due.push(then);
      Object.defineProperty(self, "localStorage", { get: () => (asked++, sessionStorage) });
      self.addEventListener = (kind, ...rest) => {
        asked += kind === "storage";
        listen(kind, ...rest);
      };
    """)
    offline.goto((site / name if name else room.folder / "homework.html").as_uri())
    assert offline.evaluate("asked") == 0
    assert offline.evaluate("due.splice(0).forEach((then) => then()), asked") > 0


def test_a_wide_figure_keeps_its_labels_and_shows_that_it_scrolls(site, offline):
    offline.set_viewport_size(PHONE | {"width": 300})  # at 360 every lesson's explorer fits
    offline.goto((site / "notebooks/13_gradient_descent.html").as_uri())
    figure = offline.locator(".cl-swept .cl-figure")
    assert figure.evaluate(LABELS) >= 8.5
    offline.get_by_role("slider", name="Rate").press("ArrowRight")
    expect(figure).not_to_have_css("mask-image", "none")
    figure.evaluate("(figure) => figure.scrollBy(999, 0)")
    expect(figure).to_have_css("mask-image", "none")


@pytest.mark.parametrize(
    ("start", "term", "heading"),
    [
        ("index.html", "马氏距离", "Variables that move together"),
        ("exercises/05_nearest_neighbours.html", "mahalanobis", "Variables that move together"),
        ("zh/index.html", "Mahalanobis distance", "同步变化的变量"),
        ("zh/notebooks/02_scaling.html", "马氏距离", "同步变化的变量"),
    ],
)
def test_either_language_finds_the_section(site, offline, start, term, heading):
    offline.goto((site / start).as_uri())
    offline.locator("[data-search]").click()
    box, dialog = offline.get_by_role("searchbox"), offline.get_by_role("dialog")
    box.fill("<b>(*[\\")
    expect(dialog.get_by_role("status")).not_to_be_empty()
    box.fill(term)
    expect(dialog.get_by_role("link").first).to_contain_text(heading)
    assert serious_faults(offline, "dialog") == []
    box.press("Enter")
    expect(offline.get_by_role("heading", name=heading)).to_be_in_viewport()
    expect(dialog).to_be_hidden()


def test_the_contents_have_parts_and_pictures_and_a_lesson_its_sections(site, offline):
    offline.set_viewport_size(PHONE)
    offline.goto((site / "index.html").as_uri())
    lessons = len([*COURSE.glob("notebooks/*.ipynb")])
    expect(offline.locator(".cl-contents li")).to_have_count(lessons)
    pictures = offline.locator(".cl-contents img")
    widths = pictures.evaluate_all("(all) => all.map((i) => i.naturalWidth)")
    assert len(widths) >= 18 and all(widths)
    part = offline.locator("h2:text('Distances and clusters') + ul")
    part.get_by_role("listitem").filter(has_text="Which samples belong together").click()
    offline.get_by_role("button", name="Sections").click()
    offline.get_by_role("link", name="Recap", exact=True).click()
    expect(offline.get_by_role("heading", name="Recap")).to_be_in_viewport()
    expect(offline.locator(".cl-sections")).to_be_hidden()


def test_the_choice_of_code_is_kept_and_controls_agree_after_going_back(site, offline):
    offline.goto((site / CLUSTERING).as_uri())
    expect(offline.locator(".cl-code[open]")).to_have_count(0)
    player = offline.locator(".cl-player").first
    player.get_by_role("slider").fill("2")
    offline.get_by_role("slider", name="Threshold").press("End")
    offline.get_by_role("link", name="Next").first.click()
    offline.get_by_label("Show the code").check()
    offline.go_back()
    expect(offline.get_by_label("Show the code")).to_be_checked()
    expect(offline.locator(".cl-code:not([open])")).to_have_count(0)
    expect(player.get_by_role("slider")).to_have_value(player.get_attribute("data-step"))
    threshold = offline.get_by_role("slider", name="Threshold")
    expect(threshold).to_have_attribute("aria-valuetext", "0.5")
    expect(threshold).to_have_value(threshold.get_attribute("data-start"))
