import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression

import chemolab as cl
from chemolab.algorithms.optimisers import RULES

X, Y = [0, 1, 2, 3], [1, 3, 4, 8]


@pytest.mark.parametrize("name", ["sgd", "momentum", "nesterov", "adagrad", "rmsprop", "adam"])
def test_each_rule_against_pytorch(reference, name):
    """With these two samples the loss is the reference's: (intercept² + 10 slope²) / 2."""
    case, rule = reference["optimisers"]["values"][name], name.replace("sgd", "plain")
    run = cl.descend([-(10**0.5), 10**0.5], [0, 0], rule, 0.05, 5, start=[1, 2])
    assert_allclose(run.log.path[1:, ::-1], case["iterates"], atol=1e-12)
    if name == "nesterov":
        assert_allclose([s.move.at[::-1] for s in run.steps[1:]], case["lookahead_points"][:4])


@pytest.mark.parametrize("rule", RULES)
def test_by_default_each_rule_reaches_least_squares_on_a_scaled_table(wine, rule):
    table = cl.autoscale(wine).table
    others = table.drop(columns=["class", "alcohol"])
    expected = LinearRegression().fit(others, table["alcohol"]).predict(others)
    assert_allclose(cl.descend(table, "alcohol", rule).predict(others), expected, atol=0.25)
    assert_allclose(cl.descend(X, Y, rule).weights, np.polyfit(X, Y, 1), atol=0.02)


def test_the_default_rate_is_safe_in_any_unit():
    for batch in (None, 1):
        losses = cl.descend(np.multiply(X, 1e4), Y, batch=batch).history["loss"]
        assert losses.iloc[-1] < losses.iloc[0] / 10


def test_a_descent_that_has_not_arrived_says_so(wine):
    slow = cl.descend([0, 0.001, 0.002, 0.003], [0.02, 0.21, 0.40, 0.61])
    assert not slow.arrived and "has not arrived" in repr(slow)
    for rule in RULES:
        assert cl.descend(cl.autoscale(wine).table, wine["proline"], rule).arrived, rule


def test_batches_see_every_sample_once_an_epoch():
    for seed in range(5):
        steps = cl.descend(X, Y, batch=3, seed=seed).steps
        assert [len(step.rows) for step in steps[:4]] == [3, 1, 3, 1]
        assert sorted([*steps[2].rows, *steps[3].rows]) == [0, 1, 2, 3]
    first = cl.descend(X, Y, rate=0.1, batch=1, shuffle=False).log.path[:3]
    assert_allclose(first, [[0, 0], [0, 0.1], [0.29, 0.39]])


@pytest.mark.parametrize(
    ("anneal", "shares"),
    [
        ("step", [1, 1, 0.5, 0.5, 0.25]),
        ("exponential", 0.5 ** (np.arange(5) / 2)),
        ("1/t", [1, 2 / 3, 0.5, 0.4, 1 / 3]),
    ],
)
def test_annealing(anneal, shares):
    run = cl.descend(X, Y, rate=0.1, epochs=5, anneal=anneal, half_life=2)
    assert_allclose(run.history["rate"][1:], 0.1 * np.array(shares))


def test_traingdx_undoes_bad_moves_and_speeds_up_on_good_ones():
    history = cl.descend(X, Y, "traingdx", rate=1, epochs=60).history
    assert_allclose(history["rate"][:5], [1, 0.7, 0.49, 0.343, 0.343 * 1.05])
    assert list(history["loss"][:4]) == [11.25] * 4
    assert (history["loss"].pct_change()[1:] <= 0.04).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rule": "adma"}, "Did you mean 'adam'"),
        ({"rate": 0}, "rate must be more than 0"),
        ({"epochs": 10**7}, "from 1 to 1,000,000"),
        ({"momentum": 1}, "below 1"),
        ({"rule": "traingdx", "batch": 1}, "leave out batch"),
        ({"start": [1]}, "takes 2 numbers"),
        ({"target": [1, 2]}, "4 samples"),
        ({"target": [1, 2, None, 4]}, "missing for x3"),
        ({"target": [1, 2, "n.d.", 4]}, "'n.d.' for sample 'x3'"),
    ],
)
def test_faults(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.descend(X, **{"target": Y} | options)
