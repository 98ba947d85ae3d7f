import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import Perceptron

import chemolab as cl

PATTERNS, CLASSES = [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 1, 0]], ["z", "z", "a", "a"]
XOR = [[0, 0], [1, 1], [0, 1], [1, 0]]


def test_the_lectures_table_row_by_row():
    machine = cl.learning_machine(PATTERNS, CLASSES)
    assert [(s.pattern + 1, s.score, s.correction, *s.new_alpha) for s in machine.steps] == [
        (1, 0, +1, 1, 0, 1, 1),
        (2, 2, 0, 1, 0, 1, 1),
        (3, 2, -1, 0, -1, 1, 0),
        (4, -1, 0, 0, -1, 1, 0),
        (1, 1, 0, 0, -1, 1, 0),
        (2, 0, +1, 0, 0, 2, 1),
        (3, 1, -1, -1, -1, 2, 0),
        (4, -1, 0, -1, -1, 2, 0),
        (1, 1, 0, -1, -1, 2, 0),
        (2, 1, 0, -1, -1, 2, 0),
        (3, -2, 0, -1, -1, 2, 0),
    ]
    assert machine.converged
    assert machine.weights.tolist() == [-1, -1, 2, 0]
    assert "φ(x) = −x1 − x2 + 2·x3" in repr(machine)


def test_start_rate_and_omega_1():
    assert cl.learning_machine(PATTERNS, CLASSES, omega_1="a").weights.tolist() == [1, 1, -2, 0]
    assert len(cl.learning_machine(PATTERNS, CLASSES, start=[-1, -1, 2, 0]).steps) == 4
    assert_allclose(cl.learning_machine(PATTERNS, CLASSES, rate=0.1).weights, [-0.1, -0.1, 0.2, 0])


@pytest.mark.parametrize("rate", [1, 0.1, 0.7])
def test_it_does_not_stop_early_nor_let_rounding_decide_a_score_of_zero(rate):
    machine = cl.learning_machine([1, 2, 3, 4], list("aabb"), rate=rate)
    assert sum(step.correction != 0 for step in machine.steps) == 25
    assert machine.predict([1, 2, 3, 4]).tolist() == list("aabb")


def test_scikit_learn_finds_the_same_weights(wine):
    table = cl.autoscale(wine[:130]).table
    theirs = Perceptron(shuffle=False, tol=None, max_iter=50)
    theirs.fit(table.drop(columns="class"), table["class"] == "cultivar_1")
    assert_allclose(cl.learning_machine(table).weights, [*theirs.coef_[0], *theirs.intercept_])


def test_never_is_told_from_not_yet(wine):
    xor, slow = cl.learning_machine(XOR, CLASSES), cl.learning_machine(wine[:130], passes=5)
    assert (xor.converged, xor.separable) == (False, False)
    assert "cannot be separated" in repr(xor)
    assert (slow.converged, slow.separable, len(slow.steps)) == (False, True, 650)
    assert "Not yet" in repr(slow)
    assert not cl.learning_machine([1, 1], ["a", "b"]).separable


def test_the_best_weights_seen_are_kept(wine):
    table = cl.autoscale(wine[:130][["class", "alcohol", "proline"]]).table
    machine = cl.learning_machine(table)
    Y = np.column_stack([table[["alcohol", "proline"]], np.ones(130)])
    signs = np.where(table["class"] == "cultivar_1", 1, -1)
    fewest = min((signs * (Y @ step.new_alpha) <= 0).sum() for step in machine.steps)
    assert not machine.separable
    assert machine.errors == fewest == (machine.predict(table) != table["class"]).sum()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"classes": list("abcc")}, "there are 3: a, b, c"),
        ({"start": [0, 0, 0]}, "4 numbers"),
        ({"start": "zeros"}, "4 numbers"),
        ({"rate": 0}, "more than 0"),
        ({"omega_1": "q"}, "'z' or 'a'"),
        ({"passes": 10**9}, "from 1 to 125,000"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.learning_machine(PATTERNS, **{"classes": CLASSES, **options})
