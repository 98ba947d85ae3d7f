"""Papers worked by hand, on the lessons' own examples."""

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable, read_number

EXAMPLE_3 = Question("tied_linkage", {"X": [[1], [2], [5], [7], [9], [10]]})
BLACKBOARD = {
    "D0": "1; 4 3; 6 5 2; 8 7 4 2; 9 8 5 3 1",
    "merge1": "G7 = {G1, G2}, G8 = {G5, G6}",
    "D1": "3; 5 2; 7 4 2",
    "merge2": "G9 = {G3, G4, G8}",
    "D2": "3",
    "heights": "1, 2, 3",
}
WATERS = Question("single_linkage", {"X": [[1, 2], [6, 5], [2, 4], [8, 7], [3, 9]]})
D0 = np.array(
    [[0, 8, 3, 12, 9], [8, 0, 5, 4, 7], [3, 5, 0, 9, 6], [12, 4, 9, 0, 7], [9, 7, 6, 7, 0]]
)
PAPER = {
    "D0": [[8], [3, 5], [12, 4, 9], [9, 7, 6, 7]],
    "merge1": "G1 G3",
    "D1": [[5], [9, 4], [6, 7, 7]],
    "merge2": "G2 G4",
    "D2": [[5], [6, 7]],
    "merge3": "G6 G7",
    "D3": 6,
    "heights": [3, 4, 5, 6],
}


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"merge1": "{F, E} {B, A}", "merge2": "g3+g4+g7"},  # which makes {E, F} G7
        {"merge1": "G8 = {G5, G6}; G7 = {G1, G2}"},
        {"merge1": [["A", "B"], ["E", "F"]], "merge2": {"C", "D", "E", "F"}},
        {"merge1": "AB；EF", "merge2": "{G4, G8} {G3, G4}"},
        {"merge2": "G3 + G4; G9 + G8"},
        {"merge1": "G1+G2 -> G7, G5+G6 -> G8"},
        {"merge2": "{C} {D} {E, F}"},
        {"D1": "2; 3 5; 4 2 7"},  # rows in the order G3, G4, G7, G8
    ],
)
def test_the_blackboard_earns_everything_however_it_is_written(changes):
    assert EXAMPLE_3.mark(BLACKBOARD | changes).score == 1


def test_ties_may_be_merged_one_pair_at_a_time_in_any_order():
    answers = {
        "D0": BLACKBOARD["D0"],
        "merge1": "G5 G6",
        "D1": "1; 4 3; 6 5 2; 8 7 4 2",
        "merge2": "G1 G2",
        "D2": "3; 5 2; 7 4 2",
        "merge3": "G4 G7",
        "D3": "3; 5 2",
        "merge4": "G3 G9",
        "D4": "3",
        "heights": "1 1 2 2 3",
    }
    assert EXAMPLE_3.mark(answers).score == 1


@pytest.mark.parametrize(
    "table",
    [
        D0,
        D0.tolist(),
        np.tril(D0),
        np.triu(D0),
        pd.DataFrame(D0, *[[f"G{i}" for i in range(1, 6)]] * 2).iloc[::-1],
        [row[: i + 1] for i, row in enumerate(D0.tolist())],
        [row[i + 1 :] for i, row in enumerate(D0.tolist()[:-1])],
        [row[i:] for i, row in enumerate(D0.tolist())],
        [8, 3, 5, 12, 4, 9, 9, 7, 6, 7],
        "８\n３，５\n１２，４，９\n９，７，６，７",
        "8,0; 3,0 5,0; 12 4 9; 9 7 6 14 / 2",
        str(D0.tolist()),
    ],
)
def test_ways_of_writing_a_table(table):
    assert WATERS.mark(PAPER | {"D0": table}).score == 1


@pytest.mark.parametrize(
    "merge",
    ["{A, C}", "c and a", "CA", "1, 3", (3, 1), "G6 = {G1, G3} = {A, C}", "Ａ、Ｃ", "G1∪G3"],
)
def test_ways_of_writing_a_merge(merge):
    assert WATERS.mark(PAPER | {"merge1": merge}).score == 1


@pytest.mark.parametrize(
    "form",
    [
        "{{{g}, {h}}}, d={d}",
        "{{{g}, {h}}}, D = {d}.0",
        "{{{a}, {b}}} (d = {d} mg/L)",
        "{g} and {h} at height {d}",
        "{a}, {b}, d={d}",
        "{a}+{b}={d}",
        "{{{g}, {h}}} {d}",
        "{i}, {j}, d={d}",
        "G9 = {{{g}, {h}}}, D{i}{j} = {d}",
        "d({g}, {h}) = {d}",
        "{g}和{h}，距离为{d}",
        "{{{a}, {b}}}: {d}",
    ],
)
def test_a_merge_may_come_with_its_height(form):
    merges = {
        "merge1": form.format(g="G1", h="G3", a="A", b="C", i=1, j=3, d=3),
        "merge2": form.format(g="G2", h="G4", a="B", b="D", i=2, j=4, d=4),
    }
    assert WATERS.mark(PAPER | merges).score == 1
    wrong = form.format(g="G1", h="G2", a="A", b="B", i=1, j=2, d=3)
    assert WATERS.mark(PAPER | {"merge1": wrong}).first_wrong == "merge1"


def test_a_slip_in_d0_that_changes_the_whole_tree_costs_one_cell():
    answers = {
        "D0": [[8], [3, 5], [12, 4, 9], [9, 7, 6, 2]],  # D to E is 7
        "merge1": "D E",
        "D1": [[8], [3, 5], [9, 4, 6]],
        "merge2": "A C",
        "D2": [[5], [6, 4]],
        "merge3": "G2 G6",
        "D3": 5,
        "heights": [2, 3, 4, 5],
    }
    mark = WATERS.mark(answers)
    assert (mark.score, mark.first_wrong) == (26 / 27, "D0")
    assert mark.parts["D0"].remark == "Look again here: G5 to G4."
    assert mark.parts["D1"].remark == "Right, from your own numbers."


def test_maximum_for_minimum_is_named_with_its_lesson():
    (mistake,) = WATERS.mark(PAPER | {"D1": [[8], [12, 4], [9, 7, 7]]}).mistakes
    assert (mistake.name, mistake.link) == (
        "The largest distance was kept instead of the smallest",
        "../notebooks/03_clustering.ipynb",
    )


def test_a_made_up_table_earns_nothing_though_it_is_clustered_faultlessly():
    answers = {
        "D0": [[21], [22, 23], [24, 25, 26], [27, 28, 29, 30]],
        "merge1": "A B",
        "D1": [[22], [24, 26], [27, 29, 30]],
        "merge2": "G6 C",
        "D2": [[24], [27, 30]],
        "merge3": "G7 G4",
        "D3": 27,
        "heights": [21, 22, 24, 27],
    }
    assert WATERS.mark(answers).score == 0


def test_unreadable_is_not_wrong():
    mark = WATERS.mark(
        PAPER | {"D1": [[5], ["nine", 4], [6, 7, 7]], "merge2": "B, Z", "D2": [5, 6]}
    )
    assert (mark.first_wrong, mark.unreadable) == (None, ["D1", "merge2", "D2"])
    assert mark.parts["D1"].earned == 5
    assert "such as 3, -1.5" in mark.parts["D1"].remark
    assert "G2" in mark.parts["merge2"].remark
    assert "Expected 3 numbers, and found 2" in mark.parts["D2"].remark


def test_a_misspelt_part_is_an_error_and_not_a_lost_mark():
    with pytest.raises(cl.InputError, match="No part is called d0"):
        WATERS.mark({"d0": 1})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3/2", 1.5),
        ("1,5", 1.5),
        ("１，５", 1.5),
        ("1。5", 1.5),
        ("1½", 1.5),
        ("−1.5", -1.5),
        (" + 05 ", 5),
        (".5", 0.5),
        ("sqrt(2)", 2**0.5),
        ("2√2", 8**0.5),
        ("√(9 + 16)", 5),
        ("3²", 9),
        ("2^-2", 0.25),
        ("2⁻⁴", 0.0625),
        ("6.25e-2", 0.0625),
        ("6.25×10⁻²", 0.0625),
        ("53%", 0.53),
        ("2.1x10^1", 21),
        ("2.1 X 10¹", 21),
        ("2.1✕10^{1}", 21),
        ("6.25×10-2", 0.0625),
        ("1\u200b2.5\ufeff", 12.5),
        ("\u202a\u20113\u202c", -3),
        ("3\ufe0f\u20e3", 3),
        ("0. 53", 0.53),
        ("¹⁄₂", 0.5),
        ("2⅕", 2.2),
        ("3∕2", 1.5),
        ("‘1.5’,", 1.5),
        ("约 负1.5", -1.5),
        ("根号2", 2**0.5),
        ("4 (mg/L)²", 4),
    ],
)
def test_ways_of_writing_a_number(text, value):
    assert read_number(text) == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    [
        "9**9**9**9",
        "1/0",
        "sqrt(-1)",
        "1e999",
        "nan",
        "1 2",
        "1,2,3",
        "abs(1)",
        "(" * 80,
        "1" * 99,
        True,
    ],
)
def test_what_is_not_a_number(text):
    with pytest.raises(Unreadable, match="Expected one number"):
        read_number(text)


@pytest.mark.parametrize(
    "groups",
    ["AEF, BC, D", "aef bc d", "A+E+F, B + C, D", "A, E, F; B, C; D", [list("AEF"), "BC", "D"]],
)
def test_ways_of_writing_groups(groups):
    question = Question("threshold", {"x": [1, 20, 22, 40, 2, 5], "thresholds": [3.5, 1]})
    mark = question.mark({"groups1": groups, "groups2": "{A, E}, B, C, D, F"})
    assert [mark.parts[name].score for name in ("groups1", "groups2")] == [1, 1]


def test_the_storys_unit_may_be_written():
    question = Question("autoscaling", {"x": [13, 17, 17, 24, 19]})
    assert question.mark(question.key | {"mean": "90/5 = 18%", "s": "s ≈ 4 ％"}).score == 1


def test_one_miscopied_value_and_coarse_rounding_are_carried():
    question = Question("euclidean", {"X": [[6, 9, 7], [5, 9, 3], [7, 2, 6]]})
    mark = question.mark({"sums": [20, 50, 62], "d": [4.47, 7.07, 7.9], "nearest": "A to B"})
    assert mark.parts["d"].verdicts == ["carried", "carried", "wrong"]
    assert [mistake.name for mistake in mark.mistakes] == ["The answer was rounded too far"]
    assert mark.parts["nearest"].score == 1


def test_inventing_scores_that_let_every_pattern_pass_carries_nothing():
    for seed in range(30):
        question = cl.exercise("learning_machine", seed)
        answers = {f"score{i}": 30 * (-1) ** (i + 1) for i in range(1, 5)}
        answers |= {f"alpha{i}": question.problem["start"] for i in range(2, 6)}
        assert not any("carried" in part.verdicts for part in question.mark(answers).parts.values())
