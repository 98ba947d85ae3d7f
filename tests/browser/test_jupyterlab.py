import re
from io import BytesIO
from pathlib import Path

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import chemolab as cl
from tests.browser.lab import choose, serious_faults, serve

LESSONS = sorted(path.name for path in Path(__file__).parents[2].glob("notebooks/*.ipynb"))
EXAMPLE_3 = "import chemolab as cl\nrun = cl.cluster([1, 2, 5, 7, 9, 10])\n"
OPACITY = """function seen(part) {
  return part ? getComputedStyle(part).opacity * seen(part.parentElement) : 1;
}"""


def test_the_server_is_private_and_opens_on_the_start_page(lab, page):
    assert lab.info["hostname"] == "127.0.0.1"
    page.context.clear_cookies()
    assert page.request.get(f"{lab.url}api/contents").status == 403
    page.goto(f"{lab.url}?token={lab.info['token']}")
    expect(page.get_by_role("heading", name="Start here")).to_be_visible()


def test_on_a_chinese_system_the_course_and_the_menus_are_chinese(page, tmp_path, monkeypatch):
    monkeypatch.setenv("LANGUAGE", "zh_CN")
    with serve(tmp_path) as lab:
        page.goto(f"{lab.url}?token={lab.info['token']}")
        expect(page.get_by_role("heading", name="从这里开始")).to_be_visible()
        expect(page.get_by_role("menuitem", name="运行", exact=True)).to_be_visible()


def test_the_player_steps_through_example_3(lab, page):
    lab.run(page, lab.write("player.ipynb", EXAMPLE_3 + "p = cl.player(run)\np", "p.step"))
    player, now = page.locator(".cl-player"), page.locator(".cl-now")
    tree = player.locator(".cl-figure text:visible", has_text=re.compile(r"^G\d"))
    player.get_by_label("Forward").click()
    height = player.bounding_box()["height"]
    expect(now).to_contain_text("D(7,3) = min{4, 3} = 3")
    expect(tree).to_have_text(["G7", "G8"])

    page.keyboard.press("ArrowLeft")
    expect(tree).to_have_count(0)
    player.get_by_label("Predict first").check()
    for _ in range(3):  # ask step 1, answer it, ask step 2
        page.keyboard.press("ArrowRight")
    expect(now).to_contain_text("Step 2 of 3")
    assert "G9" not in now.inner_text()
    expect(now.locator(".cl-chosen").first).to_have_css("box-shadow", "none")
    expect(tree).to_have_text(["G7", "G8"])
    assert player.bounding_box()["height"] == height

    player.get_by_role("button", name="Show answer").click()
    assert "G9" in now.inner_text()
    expect(tree).to_have_text(["G7", "G8", "G9"])
    assert player.bounding_box()["height"] == height

    # The step is a trait, which the kernel can read and set.
    cell = page.locator(".jp-CodeCell").nth(1)
    cell.locator(".cm-content").fill("print('was', p.step); p.step = 3")
    page.wait_for_timeout(300)
    page.keyboard.press("Control+Enter")
    expect(cell.locator(".jp-OutputArea")).to_contain_text("was 2")
    expect(now).to_contain_text("Step 3 of 3")


def test_explorers_update_in_place(lab, page):
    cells = EXAMPLE_3 + "cl.explore.threshold(run, 1.9)", "cl.explore.own_numbers()"
    lab.run(page, lab.write("explore.ipynb", *cells))
    threshold, own = page.locator(".cl-box").first, page.locator(".cl-box").nth(1)
    expect(threshold).to_contain_text("4 groups")
    height = threshold.bounding_box()["height"]
    threshold.get_by_role("slider").press("ArrowRight")
    expect(threshold).to_contain_text("2 groups")
    assert threshold.bounding_box()["height"] == height

    own.locator(".cl-player").press("End")
    own.get_by_role("textbox").fill("1, 2, 5o")
    expect(own.get_by_role("status")).to_contain_text("'5o' is not a number")
    expect(own).to_contain_text("Clustering 6 samples")
    assert own.locator(".cl-player").evaluate(OPACITY) < 0.5
    own.get_by_role("textbox").fill("1, 2, 50")
    expect(own).to_contain_text("Clustering 3 samples")
    expect(own.locator(".cl-player")).to_have_attribute("data-step", "0")
    assert own.locator(".cl-player").evaluate(OPACITY) == 1


def test_a_notebook_says_when_it_needs_running_and_nothing_dead_looks_alive(lab, page):
    cells = EXAMPLE_3 + "cl.explore.own_numbers()", "cl.player(run)", "6 * 7"
    notebook = nbformat.read(path := lab.folder / lab.write("dead.ipynb", *cells), 4)
    notebook.cells[2].execution_count = 3  # as a lesson stores the outputs that its prose quotes
    notebook.cells[2].outputs = [nbformat.v4.new_output("stream", text="42")]
    nbformat.write(notebook, path)
    bar, box = page.locator(".cl-state"), page.locator(".cl-box")
    prompts, typed = page.locator(".jp-InputPrompt:visible"), box.locator("textarea")

    def run_it_all(reason):
        expect(bar).to_contain_text(reason)
        expect(prompts).to_have_count(0)
        bar.get_by_role("button", name="Run it all").click()
        expect(prompts).to_have_text(["[1]:", "[2]:", "[3]:"])
        expect(bar).to_be_hidden()

    lab.open(page, "dead.ipynb")
    run_it_all("has not been run")
    typed.fill("1, 2, 50")
    expect(box).to_contain_text("Clustering 3 samples")
    typed.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
    page.goto(page.url.partition("?")[0])  # the kernel outlives a reload
    expect(box).to_contain_text("Clustering 3 samples")
    expect(bar).to_be_hidden()

    for command in ("kernelmenu:restart", "kernelmenu:shutdown"):
        choose(page, "Kernel", command)
        if "restart" in command:
            page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(page.locator("[inert] .cl-box")).to_have_count(1)
        assert box.evaluate(OPACITY) < 0.5
        alone = page.locator(".cl-player").last  # it has all its steps, and goes on working
        alone.press("End")
        expect(alone).to_have_attribute("data-step", "3")
        run_it_all("stopped or restarted")
        expect(alone).to_have_attribute("data-step", "0")
        expect(box).to_contain_text("Clustering 3 samples")
        expect(typed).to_have_value("1, 2, 50")

    choose(page, "Run", "runmenu:run-all")
    expect(typed).to_have_value("1, 2, 5, 7, 9, 10")


def test_names_are_not_taken_for_formulas_or_markup(lab, page):
    names = ["$a$ 茅台", "<i>α</i>"]
    table = f"import chemolab as cl, pandas as pd\nrun = cl.cluster(pd.Series([1, 2], {names}))\n"
    marker = "from IPython.display import Latex\nLatex('$x$')"
    lab.run(page, lab.write("names.ipynb", table + "run", "cl.player(run)", marker))
    expect(page.locator("mjx-container")).to_have_count(1)
    for name in names:
        expect(page.locator(".cl-static")).to_contain_text(name)
        expect(page.locator(".cl-now")).to_contain_text(name)


@pytest.mark.parametrize("lesson", LESSONS)
def test_a_lesson_runs_with_no_warning_and_its_widgets_appear(lab, page, lesson):
    lab.run(page, f"notebooks/{lesson}")
    source = (lab.folder / "notebooks" / lesson).read_text(encoding="utf-8")
    widgets = len(re.findall(r"cl\.player\(|cl\.explore\.", source))
    expect(page.locator(".cl-player, .cl-explorer")).to_have_count(widgets)
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    expect(page.locator("[data-mjx-error], .cl-stale")).to_have_count(0)
    cells = nbformat.reads(source, 4).cells
    described = [cell.metadata.alt for cell in cells if "alt" in cell.metadata]
    figures = page.locator(".jp-OutputArea-output > img")
    expect(figures).to_have_count(len(described))
    for figure, description in zip(figures.all(), described, strict=True):
        expect(figure).to_have_attribute("alt", description)


@pytest.fixture
def set_theme(page):
    def set_theme(name):
        theme = {"theme": f"JupyterLab {name}"}
        page.evaluate("(to) => jupyterapp.commands.execute('apputils:change-theme', to)", theme)
        expect(page.locator("body")).to_have_attribute("data-jp-theme-name", theme["theme"])
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)

    yield set_theme
    set_theme("Light")


def test_axe_finds_nothing_serious_in_our_widgets_in_either_theme(lab, page, set_theme):
    cells = (
        EXAMPLE_3 + "cl.player(run, 1)",
        "run",
        "cl.plot(run)",
        "cl.explore.clustering(cl.dataset('blends'))",
        "cl.explore.own_data()",
        "cl.exercise('clustering_concepts', 1)",
        "cl.exercise('single_linkage', 5)",
    )
    page.set_viewport_size({"width": 1280, "height": 6000})  # or cells out of view are skipped
    lab.run(page, lab.write("axe.ipynb", *cells))
    sheet = page.locator(".cl-sheet").last
    sheet.get_by_role("textbox").first.fill("99")
    sheet.get_by_role("button", name="Check").click()
    expect(sheet.locator("[aria-invalid]")).to_have_count(1)
    expect(page.get_by_role("slider", name="Groups")).to_be_visible()
    for theme, shade in (("Light", 1), ("Dark", 17 / 255)):
        set_theme(theme)
        assert serious_faults(page, ".jp-OutputArea") == []
        paper = imread(BytesIO(page.locator("img.cl-plot").screenshot()))[2, 2, :3]
        assert paper == pytest.approx([shade] * 3, abs=0.01)


def test_menus_and_choices_take_the_arrow_keys(lab, page):
    cells = EXAMPLE_3 + "cl.explore.own_numbers()", "cl.exercise('clustering_concepts', 1)", "1"
    lab.run(page, lab.write("menu.ipynb", *cells))
    page.get_by_role("combobox", name="Linkage").press("ArrowDown")
    expect(page.locator(".cl-player")).to_contain_text("by complete linkage")
    page.get_by_role("radio").first.press("ArrowDown")
    expect(page.get_by_role("radio").nth(1)).to_be_checked()
    page.locator(".cl-sheet button").first.press("x")
    expect(page.locator(".jp-CodeCell")).to_have_count(3)


def test_a_sheet_is_filled_in_by_keyboard(lab, page):
    key = cl.exercise("single_linkage", 5).key
    cell = "import chemolab as cl\ncl.exercise('single_linkage', 5)"
    lab.run(page, lab.write("exercises/sheet.ipynb", cell))
    sheet = page.locator(".cl-sheet")
    sheet.get_by_role("textbox").first.focus()
    for name, answer in key.items():
        expect(sheet.locator(f"[name={name}]").first).to_be_focused()
        expect(sheet.locator("[data-part]").last).to_have_attribute("data-part", name)
        for entry in np.hstack(answer) if isinstance(answer, list) else [answer]:
            page.keyboard.type(str(entry))
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")  # on Check
    expect(sheet.get_by_role("status")).to_contain_text("100%")
    for press in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(press)
    expect(page.locator(".cl-player")).to_contain_text("Clustering 5 samples")


def test_a_named_mistake_links_to_its_lesson(lab, page):
    x = cl.exercise("autoscaling", 5).problem["x"]
    cell = "import chemolab as cl\ncl.exercise('autoscaling', 5)"
    lab.run(page, lab.write("exercises/link.ipynb", cell))
    page.locator(".cl-sheet input").fill(str(np.median(x)))
    page.keyboard.press("Enter")
    page.get_by_role("link", name="See lesson 2").click()
    expect(page.get_by_role("heading", name="2. Scaling and")).to_be_visible()


def test_practice_outlives_a_reload_a_restart_and_a_second_run(lab, page):
    name = lab.write("exercises/kept.ipynb", "import chemolab as cl\ncl.exercise('autoscaling')")
    lab.run(page, name)
    form, typed = page.locator("form.cl-sheet"), page.locator("[name=deviations]").first
    which = form.get_attribute("data-question")
    page.locator("[name=mean]").fill(
        str(cl.exercise("autoscaling", int(which.split()[1])).key["mean"])
    )
    page.locator("[name=mean]").press("Enter")
    typed.fill("-4")
    typed.press("Control+s")
    expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)

    def is_as_left():
        expect(form).to_have_attribute("data-question", which)
        expect(page.locator(".cl-box-right [name=mean]")).to_have_count(1)
        expect(typed).to_have_value("-4")

    page.goto(page.url.partition("?")[0])
    is_as_left()
    for command in ("runmenu:run-all", "kernelmenu:restart", "runmenu:run-all"):
        old = form.element_handle()
        menu = "Run" if "run" in command else "Kernel"
        choose(page, menu, command)
        if menu == "Kernel":
            page.locator(".jp-Dialog .jp-mod-accept").click()
            page.evaluate("localStorage.clear()")  # as in another browser
            expect(page.locator("[inert] form.cl-sheet")).to_have_count(1)
            page.wait_for_timeout(3000)
            expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        else:
            page.wait_for_function("(old) => !old.isConnected", arg=old)
            is_as_left()
