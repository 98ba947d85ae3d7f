import math

import pytest

import chemolab as cl


def vote(distances, classes, k):
    nearest = [kind for _, kind in sorted(zip(distances, classes, strict=True))[:k]]
    return max(nearest, key=nearest.count)


def alpha_update(alpha, Y, sign, passes=lambda score: score > 0):
    if not passes(sign * sum(a * y for a, y in zip(alpha, Y, strict=True))):
        for i, y in enumerate(Y):
            alpha[i] += sign * y
    return alpha


@pytest.mark.parametrize(
    ("task", "right", "wrong"),
    [
        ("distance", math.dist, lambda x, y: math.dist(x, y) ** 2),
        (
            "linkage_update",
            lambda a, b, n_p, n_q: (n_p * a + n_q * b) / (n_p + n_q),
            lambda a, b, n_p, n_q: (a + b) / 2,
        ),
        ("vote", vote, lambda distances, classes, k: vote(distances, classes, 1)),
        ("alpha_update", alpha_update, lambda *given: alpha_update(*given, lambda s: s >= 0)),
    ],
)
def test_a_right_function_passes_and_a_nearly_right_one_does_not(task, right, wrong):
    for seed in range(20):
        assert cl.check(task, right, seed).passed
        assert not cl.check(task, wrong, seed).passed


def test_the_first_step_that_differs_is_shown_worked():
    shown = repr(cl.check("linkage_update", lambda a, b, n_p, n_q: (a + b) / 2, seed=1))
    assert "Steps that agreed before this one: 0." not in shown  # the first merge is of equals
    assert "should give" in shown
    assert "How that step goes: From D(" in shown


def test_errors_and_empty_functions_are_reported_in_place():
    assert "ZeroDivisionError" in repr(cl.check("distance", lambda x, y: 1 / 0))
    assert "returns nothing yet" in repr(cl.check("distance", lambda x, y: None))
    assert "&lt;b&gt;" in cl.check("distance", lambda x, y: "<b>")._repr_html_()
