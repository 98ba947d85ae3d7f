import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

import chemolab as cl
from chemolab.algorithms.layers import Examples, Shape, linear, logistic
from chemolab.algorithms.optimisers import RULES

XOR = [[0, 0], [1, 1], [0, 1], [1, 0]], list("aabb")
BY_HAND = {"hidden": 2, "rule": "plain", "epochs": 1, "output": "logistic"}


@pytest.fixture
def scaled(wine):
    return cl.autoscale(wine).table


def test_the_2_2_1_update(reference):
    given, values = (reference["backprop_2_2_1"][part] for part in ("input", "values"))
    start = [given["W_hidden"], given["W_out"]]
    run = cl.backprop([given["x"]], target=[0.5], rate=1, bias=False, start=start, **BY_HAND)
    assert_allclose(run.steps[0].values[1], values["hidden"], atol=1e-12)
    assert_allclose(run.weights[0], values["W_hidden"], atol=1e-12)
    assert_allclose(run.weights[1], values["W_out"], atol=1e-12)
    assert run.predict(given["x"]).item() == pytest.approx(values["out_after"], abs=1e-12)


def test_mazurs_2_2_2_update(reference):
    given, values = (reference["backprop_2_2_2"][part] for part in ("input", "values"))
    layers = zip((given["W_hidden"], given["W_out"]), given["bias"], strict=True)
    start = [[[*row, bias] for row in W] for W, bias in layers]
    run = cl.backprop([given["x"]], target=[given["target"]], rate=0.5, start=start, **BY_HAND)
    assert run.history["loss"][0] == pytest.approx(values["loss"], abs=1e-8)
    for W, name in zip(run.weights, ("W_hidden", "W_out"), strict=True):
        assert_allclose(W.drop(columns="bias"), values[name], atol=1e-8)


@pytest.mark.parametrize("sizes", [(3, 2), (1, 4, 1), (4, 3, 5, 2)])
@pytest.mark.parametrize("output", [logistic, linear])
def test_gradients_against_finite_differences(sizes, output):
    rng, shape = np.random.default_rng(0), Shape.dense(sizes, output)
    examples = Examples(shape, rng.normal(size=(7, sizes[0])), rng.random((7, sizes[-1])))
    w = rng.normal(size=shape.count)
    assert_allclose(examples.gradient(w), approx_fprime(w, examples.loss), atol=1e-6)


@pytest.mark.parametrize("rule", RULES)
def test_the_defaults_work_on_a_scaled_table(scaled, rule):
    assert cl.cross_validate(cl.backprop, scaled, folds=3, rule=rule).accuracy > 0.93
    proline = cl.dataset("wine")["proline"]  # in its own unit, and no longer among the inputs
    predicted = cl.backprop(scaled, target=proline, rule=rule).predict(
        scaled.drop(columns="proline")
    )
    assert (predicted - proline).std() < 0.7 * proline.std()


def test_xor_needs_a_hidden_layer():
    for seed in range(5):
        assert list(cl.backprop(*XOR, seed=seed).predict(XOR[0])) == XOR[1]
        assert list(cl.backprop(*XOR, hidden=[], seed=seed).predict(XOR[0]).fillna("")) != XOR[1]


def test_the_same_seed_gives_the_same_network(scaled):
    w = [cl.backprop(scaled, epochs=3, batch=9, check=0.2, seed=seed).w for seed in (1, 1, 2)]
    assert (w[0] == w[1]).all() and (w[0] != w[2]).any()


def test_a_check_set_is_not_trained_on_and_picks_the_epoch(scaled):
    held = scaled.index[::3]
    run = cl.backprop(scaled, target="hue", check=held, hidden=20)
    assert 0 < run.epoch == run.history["check_loss"].idxmin() < 500
    rest = scaled.drop(held)
    alone = cl.backprop(rest, target="hue", epochs=run.epoch, hidden=20)
    assert_allclose(run.w, alone.w)


@pytest.mark.parametrize("seed", range(3))
def test_the_letters_at_noise_0_2(seed):
    letters, rng = cl.dataset("letters"), np.random.default_rng(seed)

    def noisy(noise, copies):
        table = pd.concat([letters] * copies, ignore_index=True)
        pixels = table.drop(columns="class")
        return (pixels + rng.normal(0, noise, pixels.shape)).assign(**{"class": table["class"]})

    training = pd.concat([noisy(noise, 20) for noise in (0, 0.1, 0.2)])
    fresh = noisy(0.2, 100)
    network = cl.backprop(training, hidden=10, seed=seed)
    assert (network.predict(fresh) == fresh["class"]).mean() >= 0.99


def test_learning_a_new_class_starts_from_the_old_answers(scaled):
    old, new = scaled[:130], scaled[130:]
    network = cl.backprop(old)
    further = network.learn(new)
    assert further.shape.sizes == (13, 8, 3) and network.shape.sizes == (13, 8, 1)
    start = further.shape.outputs(further.log.weights[0], old.drop(columns="class").to_numpy())
    assert_allclose(start[:, 1], network.outputs(old)["cultivar_2"])
    assert_allclose(start[:, 0], 1 - start[:, 1], atol=1e-12)
    assert (further.predict(new) == "cultivar_3").all()


def test_a_long_training_keeps_one_line_an_epoch():
    cl.backprop(*XOR, epochs=1)  # so that imports are not counted
    tracemalloc.start()
    run = cl.backprop(*XOR, epochs=2_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000 * 500 and run.steps[-1].number == 2_000
    assert len(cl.player(run).reel["frames"]) < 40


def test_faults(scaled):
    for options, message in [
        ({"hidden": [3, 0]}, "hidden gives"),
        ({"hidden": 10**5}, "the most is 200,000"),
        ({"start": [[[1]]]}, "8 by 14 and 3 by 9"),
        ({"target": "hue", "output": "logistic"}, "between 0 and 1"),
        ({"target": "hue", "classes": "class"}, "not both"),
        ({"target": scaled[["hue", "ash"]]}, "both an input and a target"),
        ({"check": 2}, "check is a share"),
    ]:
        with pytest.raises(cl.InputError, match=message):
            cl.backprop(scaled, **options)
