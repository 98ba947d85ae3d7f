import pytest
from playwright.sync_api import expect

import chemolab as cl
from tests.homework.classroom import command


@pytest.fixture
def opened(page, tmp_path):
    def open_saved(run):
        cl.save(run, tmp_path / "steps.html")
        page.context.set_offline(True)
        page.goto((tmp_path / "steps.html").as_uri())
        return page.locator(".cl-player")

    return open_saved


def test_it_steps_with_no_kernel_and_no_network(page, opened, example_3):
    player = opened(example_3)
    page.keyboard.press("ArrowRight")
    expect(player.locator(".cl-now")).to_contain_text("D(7,3) = min{4, 3} = 3")
    player.get_by_role("slider").fill("3")
    expect(player.locator(".cl-now")).to_contain_text("G10 = {G7, G9}")
    player.get_by_label("Back").click()
    expect(player).to_have_attribute("data-step", "2")


def test_play_runs_to_the_end_and_stops(page, opened, example_3):
    page.clock.install()
    player = opened(example_3)
    player.get_by_role("button", name="Play").click()
    expect(player.get_by_role("button", name="Pause")).to_be_visible()
    page.clock.run_for(10_000)
    expect(player).to_have_attribute("data-step", "3")
    expect(player.get_by_role("button", name="Play")).to_be_visible()


def test_nothing_jumps_or_is_cut_off_in_any_step_of_the_wines(page, opened, wine):
    player = opened(cl.cluster(cl.autoscale(wine).table, "ward"))
    sizes = set()
    for _ in range(178):
        sizes.add(
            player.evaluate(
                """player => { const now = player.querySelector(".cl-now");
                    return `${player.offsetHeight} ${now.scrollHeight - now.clientHeight}`; }"""
            )
        )
        page.keyboard.press("ArrowRight")
    expect(player).to_have_attribute("data-step", "177")
    assert len(sizes) == 1
    assert sizes.pop().endswith(" 0")


def test_a_report_steps_with_no_network(page, tmp_path):
    (tmp_path / "six.csv").write_text("x\n1\n2\n5\n7\n9\n10\n")
    command("solve", "cluster", tmp_path / "six.csv", "--out", tmp_path / "report.html")
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_label("Forward").click()
    expect(page.locator(".cl-now")).to_contain_text("D(7,3) = min{4, 3} = 3")
