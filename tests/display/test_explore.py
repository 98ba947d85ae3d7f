import re
from math import log10

import pytest

import chemolab as cl
from chemolab.display.explore.dials import LogSlider
from chemolab.display.typed import read_typed


def text(widget):
    return " ".join(re.sub(r"<[^>]*>|&nbsp;", " ", widget.value).split())


def test_the_threshold_gives_the_lectures_classes(example_3):
    explorer = cl.explore.threshold(example_3, 0.5)
    assert "6 groups" in text(explorer.view)
    explorer.dials["height"].value = 2.5
    assert "1 {x1, x2} 2 {x3, x4, x5, x6}" in text(explorer.view)


def test_going_back_to_a_setting_gives_its_picture_again(wine):
    explorer = cl.explore.clustering(wine, "autoscale", linkage="ward")

    def picture():
        return re.findall(r' d="([^"]*)"', explorer.view.value)

    first = picture()
    assert "all 64 58 56" in text(explorer.view)
    explorer.dials["scaling"].value = "none"
    assert picture() != first
    explorer.dials["scaling"].value = "autoscale"
    assert picture() == first


@pytest.mark.parametrize("explore", [cl.explore.clustering, cl.explore.distance])
def test_every_choice_in_every_menu_shows_something_new(wine, explore):
    explorer = explore(wine[::9])
    for name in {"scaling", "metric", "linkage"} & set(explorer.dials):
        dial = explorer.dials[name]
        for _, option in [*dial.options[1:], dial.options[0]]:
            before = text(explorer.view) + text(explorer.message)
            dial.value = option
            assert text(explorer.view) + text(explorer.message) != before


def test_an_impossible_choice_is_a_message_beside_the_last_picture(wine):
    explorer = cl.explore.clustering(wine, linkage="ward")
    picture = explorer.view.value
    explorer.dials["metric"].value = "manhattan"
    assert "needs metric" in text(explorer.message)
    assert explorer.view.value == picture
    explorer.dials["linkage"].value = "average"
    assert text(explorer.message) == ""


def test_own_numbers_replace_the_players_run():
    explorer = cl.explore.own_numbers()
    explorer.view.step = 3
    explorer.dials["text"].value = "1 2 <b>"
    assert "&lt;b&gt;&#39; is not a number" in explorer.message.value
    explorer.dials["text"].value = "1 2 3"
    assert (explorer.view.reel["steps"], explorer.view.step) == ([0, 1], 0)


@pytest.mark.parametrize(
    "typed",
    [
        "1.5 -2 3",
        "1.5, -2, 3,",
        "1.5;-2;3",
        "１．５，−２，３",
        "1.5、-2、3",
        "\n1.5\r\n\n-2\n3e0\n",
    ],
)
def test_ways_of_typing_one_variable(typed):
    assert read_typed(typed)["x"].tolist() == [1.5, -2, 3]


def test_typed_names():
    table = read_typed("oil 1: 1\t2\n茅台： 3,4")
    assert table.T.to_dict("list") == {"oil 1": [1, 2], "茅台": [3, 4]}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (" ", "Type some numbers"),
        ("1 2\n\n3", "Line 3 has 1 value, but line 1 has 2"),
        ("1 2\n3 4o", "Line 2: '4o' is not a number"),
        ("1 nan", "'nan' is not a number"),
        ("1,5 2,5", "is '1,5' one number or several"),
        ("1,,2", "a value is missing"),
        ("a:\nb:", "Line 1 has no numbers"),
        ("1 " * 31, "up to 30 samples"),
    ],
)
def test_typing_mistakes(typed, message):
    with pytest.raises(cl.InputError, match=message):
        read_typed(typed)


def test_moving_the_unknown_and_k():
    model = cl.knn([[2, 2], [3, 4], [4, 2], [6, 5], [8, 4], [7, 8]], list("NNNSSS"))
    explorer = cl.explore.neighbours(model, [5, 4])
    assert "“S” wins, with 1 of 1" in text(explorer.view)
    explorer.dials["k"].value = 3
    assert "“N” wins, with 2 of 3" in text(explorer.view)
    explorer.dials["x"].value = 8
    assert "“S” wins, with 3 of 3" in text(explorer.view)


def test_turning_the_spread_changes_u21():
    model = cl.pnn(cl.dataset("blends"), spread=200)
    explorer = cl.explore.spread(model, cl.dataset("blends_unknown"))
    explorer.dials["spread"].value = 500
    assert "Changed from spread 200: U21 to 3." in text(explorer.view)
    assert "of 29 right" in text(cl.explore.spread(model).view)


def test_editing_the_patterns_and_the_start():
    explorer = cl.explore.own_patterns()
    assert text(explorer.message) == "Converged after 11 presentations."
    explorer.dials["start"].value = "-1 -1 2 0"
    assert text(explorer.message) == "Converged after 4 presentations."
    explorer.dials["text"].value = "A: 0 0\nA: 1 1\nB: 0 1\nB: 1 0"
    assert "First α needs 3 numbers" in text(explorer.message)
    explorer.dials["start"].value = ""
    assert text(explorer.message) == "Not separable."
    explorer.dials["text"].value = "A: 0 0\n1 1"
    assert "Start each line with its class" in text(explorer.message)


def test_turning_an_axis():
    explorer = cl.explore.axis([[0, 0], [1, 1], [2, 2]])
    for angle, shown in [(45, "axis 2 100.0%"), (90, "axis 1 50.0%"), (135, "axis 0 0.0%")]:
        explorer.dials["angle"].value = angle
        assert shown in text(explorer.view)
    with pytest.raises(cl.InputError, match="2 variables"):
        cl.explore.axis([1, 2, 3])


def test_placing_centres_in_and_out_of_a_local_optimum():
    explorer = cl.explore.centres([[0, 0], [0, 2], [6, 0], [6, 2]], [[3, 0], [3, 2]])
    assert "ends at W = 36" in text(explorer.view) and "local optimum" in text(explorer.view)
    explorer.dials["x1"].value = 0
    explorer.dials["x2"].value = 6
    assert "ends at W = 4" in text(explorer.view) and "local optimum" not in text(explorer.view)


def test_the_race_at_a_safe_and_at_a_wild_rate():
    explorer = cl.explore.race([0, 1, 2, 3], [1, 3, 4, 8])
    assert "diverged" not in text(explorer.view) and "loss is 0.225" in text(explorer.view)
    explorer.dials["rate"].value = 1
    assert "diverged" in text(explorer.view)


def test_a_curve_is_fitted_again_at_each_change():
    explorer = cl.explore.curve([-1, -0.5, 0, 0.5, 1], [1, 0.25, 0, 0.25, 1])
    for dial, value in [("rule", "plain"), ("hidden", 9), ("rate", 5)]:
        before = text(explorer.view)
        explorer.dials[dial].value = value
        assert text(explorer.view) != before
    assert "diverged" in text(explorer.view)


def test_noise_on_the_letters():
    explorer = cl.explore.letters(cl.backprop(cl.dataset("letters"), hidden=10), noise=0)
    assert "100.0% of 2,600" in text(explorer.view) and "✗" not in text(explorer.view)
    explorer.dials["noise"].value = 1
    assert "✗" in text(explorer.view)


def test_vigilance_and_order():
    explorer = cl.explore.vigilance([0, 0.2, 0.4], 0.75)
    assert "2 {x1, x2}" in text(explorer.view)
    explorer.dials["order"].value = -1
    assert "2 {x3, x2}" in text(explorer.view)
    explorer.dials["vigilance"].value = 1
    assert "3 clusters" in text(explorer.view)


@pytest.mark.parametrize(("figures", "typed"), [(3, range(100, 1000)), (2, range(10, 100))])
def test_what_is_typed_into_a_slider_survives_the_snap_and_an_arrow_key_shows(figures, typed):
    dial = LogSlider(5, 0, 4, figures)
    for value in typed:
        dial.set_state({"value": 10 ** (round(log10(value) / dial.step) * dial.step)})
        assert float(f"{dial.value:.{figures}g}") == value
    dial.set_state({"value": dial.value * 10**-dial.step})
    assert 0.85 * value < dial.value < 0.97 * value


def test_the_box_for_own_data_has_a_dial_for_how_many_samples_to_choose():
    box = cl.explore.own_data()
    box.dials["method"].value, box.dials["n"].value = "kennard_stone", 4
    assert "cl.kennard_stone(table, n=4)" in box.view.children[0].value
