"""Convolution and pooling, and the network that is made of them."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime
from scipy.signal import correlate

import chemolab as cl
from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.layers import Dense, Examples, Shape, linear
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.strips import Strips
from tests.practice.strategies import variants

MEATS, FAT = cl.dataset("meats"), cl.dataset("meat_contents")["fat"]
KNOWN, TEST = MEATS.loc[:"M172"], MEATS.loc["M173":]


def rmsep(model):
    return ((model.predict(TEST) - FAT[TEST.index]) ** 2).mean() ** 0.5


def test_the_lectures_update_by_hand():
    """The values are PyTorch 2.13's."""
    options = {"kernels": 1, "width": 3, "pool": 2, "bias": False, "rule": "plain", "epochs": 1}
    start = [[[-1, 2, -1]], [[0.5, 0.25]]]
    run = cl.convnet([[0, 1, 4, 2, 0, 3]], target=[2], start=start, rate=0.02, **options)
    *slides, pooled, forward, _, changed = run.steps
    assert [step.sums.item() for step in slides] == [-2, 5, 0, -5]
    assert pooled.kept.ravel().tolist() == [5, 0] and forward.values[-1] == 2.5
    assert changed.update.move.g.tolist() == [0.25, 1, 0.5, 0, 2.5, 0, 0]  # a bias after each row
    assert_allclose(run.kernels, [[-1.005, 1.98, -1.01]])
    assert_allclose(run.weights[1], [[0.45, 0.25]])


def test_a_kernel_over_several_channels_is_scipys_correlation():
    rng = np.random.default_rng(0)
    x, W = rng.normal(size=(20, 3)), rng.normal(size=(2, 5 * 3 + 1))
    expected = np.hstack([correlate(x, w[:-1].reshape(5, 3), "valid") + w[-1] for w in W])
    assert_allclose(Convolution(3, 5, 2).net(W, x.ravel()), expected.ravel())


def test_of_equal_values_only_the_first_is_blamed():
    x = np.array([[3.0, 3, 1, 2, 9]])
    assert Pooling(1, 2).blame(np.empty(0), x, np.array([[5.0, 7]])).tolist() == [[5, 0, 0, 7, 0]]


@pytest.mark.parametrize("seed", range(3))
def test_by_default_it_finds_the_fat_better_than_pls(seed):
    assert rmsep(cl.convnet(KNOWN, target=FAT, scale=cl.snv, seed=seed)) < 1.2  # PLS: 1.9


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_has_a_rate_that_learns_from_raw_spectra(rule):
    assert rmsep(cl.convnet(KNOWN, target=FAT, rule=rule, epochs=100)) < FAT.std() / 2


def test_units_make_no_difference():
    one = cl.convnet(KNOWN, target=FAT, epochs=20).predict(TEST)
    other = cl.convnet(1000 * KNOWN + 7, target=FAT / 100, epochs=20).predict(1000 * TEST + 7)
    assert_allclose(100 * other, one, rtol=1e-5)


@pytest.mark.parametrize("noise", [0, 0.02])
def test_an_answer_that_lies_in_the_offset_alone_is_not_centred_away(noise):
    level = np.linspace(0, 1, 40)
    X = level[:, None] + np.random.default_rng(0).normal(0, noise, (40, 30))
    predicted = cl.convnet(X[::2], target=level[::2], epochs=300).predict(X[1::2])
    assert (predicted - level[1::2]).std() < level.std() / 2


def test_a_check_set_has_no_say_in_the_centring():
    held = KNOWN.index[::3]
    run = cl.convnet(KNOWN, target=FAT, check=held, epochs=30)
    alone = cl.convnet(KNOWN.drop(held), target=FAT, epochs=run.epoch)
    assert_allclose(run.predict(TEST), alone.predict(TEST))


def test_classes_are_validated_explained_and_learnt_further():
    fat = FAT[MEATS.index]
    table = MEATS.assign(**{"class": pd.cut(fat, [0, 15, 30, 99], labels=[*"abc"]).astype(str)})
    lean = table[table["class"] != "c"]
    assert cl.cross_validate(cl.convnet, lean, folds=3, epochs=100).accuracy > 0.9
    further = cl.convnet(lean, epochs=100).learn(table)
    assert (further.predict(table) == table["class"]).mean() > 0.9
    assert f"“{further.predict(table).iloc[0]}”" in repr(further.explain(table.iloc[[0]]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 101}, "width must be from 1 to 100"),
        ({"pool": 93}, "pool must be from 1 to 92"),
        ({"kernels": 0}, "kernels must be from 1 to 64"),
        ({"start": [[[1, 2]]]}, "4 by 10 and 1 by 93"),
    ],
)
def test_layers_that_do_not_fit_are_refused(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.convnet(KNOWN, target=FAT, **options)


def test_a_training_that_runs_away_says_so_and_predicts_nothing():
    for rate in (100, 1e200):
        run = cl.convnet(KNOWN, target=FAT, rule="plain", rate=rate)
        assert run.diverged and "diverged" in repr(run) and cl.player(run)
        with pytest.raises(cl.InputError, match="diverged"):
            run.predict(TEST)


def test_the_questions_key_is_its_recorded_run():
    for question in variants("convolution")[:50]:
        assert_allclose(question.key["kernel"], question.setting.solution().kernels.iloc[0])


@pytest.mark.parametrize(
    ("layers", "outputs"),
    [
        ((Convolution(1, 5, 3), Pooling(3, 4), Dense(12, 2)), 2),
        ((Convolution(1, 1, 1), Pooling(1, 1), Dense(23, 1, linear)), 1),
        (
            (
                Convolution(1, 3, 2),
                Pooling(2, 2),
                Convolution(2, 4, 3),
                Convolution(3, 2, 2, linear),
            ),
            12,
        ),
    ],
)
def test_gradients_against_finite_differences(layers, outputs, monkeypatch):
    monkeypatch.setattr("chemolab.algorithms.layers.BLOCK", 3 * 23)  # so that the last is short
    rng, shape = np.random.default_rng(0), Shape(layers)
    examples = Examples(shape, rng.normal(size=(7, 23)), rng.random((7, outputs)))
    w = shape.random(rng)
    assert abs(examples.gradient(w)).max() > 0.01
    assert_allclose(examples.gradient(w), approx_fprime(w, examples.loss), atol=1e-6)


@pytest.mark.parametrize(("pool", "outputs", "bias"), [(1, 1, True), (3, 2, False), (4, 3, True)])
def test_strips_give_the_loss_and_gradient_of_the_layers(pool, outputs, bias, monkeypatch):
    monkeypatch.setattr("chemolab.algorithms.layers.BLOCK", 3 * 23)
    rng, last = np.random.default_rng(pool), Dense(19 // pool * 2, outputs)
    shape = Shape((Convolution(1, 5, 2), Pooling(2, pool), last), bias)
    X, Y = rng.integers(-1, 2, (7, 23)) * 1.0, rng.random((7, outputs))
    X[0], w = 1, rng.integers(-2, 3, shape.count) / 4  # so that many sums are tied
    quick, plain = Strips(shape, X, Y), Examples(shape, X, Y)
    assert quick.loss(w) == pytest.approx(plain.loss(w), rel=1e-12)
    np.testing.assert_allclose(quick.gradient(w), plain.gradient(w), atol=1e-13)
