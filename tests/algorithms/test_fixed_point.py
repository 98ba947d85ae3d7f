"""The integer network, against the same rules in Python's own integers, which cannot overflow."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.algorithms.convolution import Pooling
from chemolab.algorithms.integers import logistic_table, looked_up
from chemolab.algorithms.layers import logistic
from chemolab.explain.story import story_of
from tests.display.test_explore import text
from tests.explain.test_frames import check_workings
from tests.test_docs import run_examples

X = np.random.default_rng(0).normal(size=(12, 9))
Y, NEW = X[:, 3] - X[:, 4], np.vstack([X[:2], 2.5 * X[2:4], 1e12 * X[4]])
QUICK = {"epochs": 20}
NETWORKS = {
    "dense property": lambda: cl.backprop(X, target=Y, hidden=[4, 3], **QUICK),
    "two properties": lambda: cl.backprop(X, target=np.column_stack([Y, Y**2]), **QUICK),
    "logistic property": lambda: cl.backprop(X, target=logistic(Y), output="logistic", **QUICK),
    "dense classes": lambda: cl.backprop(X, list("abc" * 4), bias=False, **QUICK),
    "no hidden layer": lambda: cl.backprop(X, list("ab" * 6), hidden=0, **QUICK),
    "kernels property": lambda: cl.convnet(X, target=Y, kernels=2, width=3, pool=2, **QUICK),
    "kernels classes": lambda: cl.convnet(X, list("ab" * 6), kernels=3, width=4, pool=3, **QUICK),
}


@pytest.fixture(scope="module", params=NETWORKS)
def network(request):
    return NETWORKS[request.param]()


def nearest(x):
    return math.floor(Fraction(x) + Fraction(1, 2))


def exactly(network, bits, x):
    """Every layer's sums, and the scale of the last. Nothing is taken from the conversion."""
    top = 2 ** (bits - 1) - 1

    def scale_for(largest):
        return next(s for e in range(80, -80, -1) if largest * (s := Fraction(2) ** e) <= top)

    def fit(value):
        return max(-top - 1, min(top, nearest(value)))

    def squash(net, scale):
        gap = 2 ** max(bits - 8, 0)
        rows = (net - net % gap, net - net % gap + gap)
        a, b = (fit((top + 1) / (1 + math.exp(-row / scale))) for row in rows)
        return nearest(a + Fraction((b - a) * (net % gap), gap))

    seen = [abs(v).max() for v in network.shape.values(network.w, network.examples.X)]
    scale, found = scale_for(seen[0]), []
    x = [fit(Fraction(value) * scale) for value in network.inputs(x)]
    tables = network.shape.tables(network.w)
    for layer, W, largest in zip(network.shape.layers, tables, seen[1:], strict=True):
        if isinstance(layer, Pooling):
            n, span = layer.channels, layer.channels * layer.size
            x = [
                max(x[i + c : i + span : n])
                for i in range(0, len(x) - span + 1, span)
                for c in range(n)
            ]
            found.append(x)
            continue
        of_weights, width = scale_for(abs(W[:, :-1]).max()), W.shape[1] - 1
        both = scale * of_weights
        sums = [
            sum(
                nearest(Fraction(w) * of_weights) * q
                for w, q in zip(row, x[i : i + width], strict=True)
            )
            + nearest(Fraction(bias) * both)
            for i in range(len(x) - width + 1)
            for *row, bias in W.tolist()
        ]
        found.append(sums)
        if layer.activation is logistic:
            of_net, scale = min(scale_for(bits * math.log(2)), both), top + 1
            x = [squash(fit(total / both * of_net), of_net) for total in sums]
        else:
            scale = min(scale_for(largest), both)
            x = [max(fit(total / both * scale), 0) for total in sums]
    return found, both


@pytest.mark.parametrize("bits", [2, 3, 5, 8, 9, 13, 16])
def test_every_accumulator_is_that_of_exact_arithmetic(network, bits):
    model = cl.fixed_point(network, bits)
    passages, coding = model.passages(NEW), network.coding
    for each in passages:
        assert {a.dtype.kind for a in (each.stage.W, each.inputs, each.sums, each.outputs)} == {"i"}
        assert -(2 ** (bits - 1)) <= each.inputs.min() <= each.inputs.max() < 2 ** (bits - 1)
        assert abs(each.sums).max() <= 2 ** (model.accumulator - 1)
    for i, x in enumerate(NEW):
        sums, scale = exactly(network, bits, x)
        assert [each.sums[i].tolist() for each in passages] == sums
        output = network.shape.layers[-1].activation(np.array(sums[-1]) / float(scale))
        assert model.answers(NEW)[i] == pytest.approx(coding.centre + coding.spread * output)


def test_16_bits_give_the_networks_own_answers(network):
    model = cl.fixed_point(network, 16)
    pd.testing.assert_frame_equal(model.outputs(X), network.outputs(X), atol=3e-3)
    if network.coding.of_classes:
        assert model.predict(X).equals(network.predict(X))
    assert not model.saturated(X).any() and model.saturated(NEW[-1]).item() >= 9


@pytest.mark.parametrize("bits", [3, 8, 16])
def test_the_stories_sums_come_out(network, bits):
    model = cl.fixed_point(network, bits)
    for x in NEW[[0, 2]]:
        check_workings(answer := model.explain(x))
    assert f"{model.bytes:,} bytes" in repr(model) and "saturated" in repr(model.explain(NEW[-1]))
    assert story_of(answer).frame(len(answer.steps)).title == "Reading the answer"


@pytest.mark.parametrize("bits", range(2, 17))
def test_the_table_follows_the_logistic_function_at_every_net_input(bits):
    top, e = 2 ** (bits - 1), bits - 5
    net = np.arange(-top, top)
    found = looked_up(logistic_table(e, bits), net, bits) / top
    assert abs(found - logistic(net / 2.0**e)).max() <= 1.5 / top + 2e-4


@pytest.mark.parametrize(
    ("weight", "bias"), [(0.99, 0), (1e-30, 5), (1e-30, 0), (1e6, 1e-9), (0, 0)]
)
def test_no_size_of_weight_or_bias_overflows(weight, bias):
    row, start = np.full((1, 3000), 0.99), [[[*[weight] * 3000, bias]], [[1, 0]]]
    network = cl.backprop(row, None, 1, "plain", 1e-300, 1, target=[0], start=start)
    model = cl.fixed_point(network, 16)
    first = model.passages(row)[0]
    *w, b = first.stage.W[0].tolist()
    total = sum(a * x for a, x in zip(w, first.inputs[0].tolist(), strict=True)) + b
    assert first.sums.item() == total < 2 ** (model.accumulator - 1) <= 2**50
    assert model.answers(row) == pytest.approx(network.answers(row), abs=1e-3)


def test_the_bytes_count_the_table_once_and_the_biases_at_full_width():
    model = cl.fixed_point(NETWORKS["dense property"]())
    weights, biases = 9 * 4 + 4 * 3 + 3, 4 + 3 + 1
    assert model.bytes == weights + biases * model.accumulator // 8 + 256
    assert model.float_bytes == 4 * (weights + biases)
    assert [table.shape for table in model.weights] == [(4, 10), (3, 5), (1, 4)]


def test_the_meats_lose_nothing_at_16_bits_little_at_8_and_everything_at_4():
    meats, fat = cl.dataset("meats"), cl.dataset("meat_contents")["fat"]
    network = cl.convnet(meats.loc[:"M172"], target=fat, scale=cl.snv)
    test = meats.loc["M173":]

    def rmsep(model):
        return ((model.predict(test) - fat[test.index]) ** 2).mean() ** 0.5

    errors = {bits: rmsep(cl.fixed_point(network, bits)) for bits in (16, 8, 6, 4)}
    assert errors[16] == pytest.approx(rmsep(network), abs=0.01)
    assert errors[8] < 1.9 and errors[6] > 1.4 and errors[4] > 7
    explorer = cl.explore.bits(network, test, fat)
    explorer.dials["count"].value = 6
    shown = text(explorer.view).split("RMSEP")[1].split()[0]
    assert float(shown) == pytest.approx(errors[6], rel=1e-3)


def test_the_explorer_counts_wrong_classes(wine):
    network = cl.backprop(wine[::2], scale=cl.autoscale, epochs=50)
    explorer = cl.explore.bits(network, new := wine[1::2])
    explorer.dials["count"].value = 3
    wrong = (cl.fixed_point(network, 3).predict(new).astype(object) != new["class"]).mean()
    assert f"wrong {wrong:.1%}" in text(explorer.view)
    with pytest.raises(cl.InputError, match="as truth="):
        cl.explore.bits(network, new.drop(columns="class"))
    with pytest.raises(cl.InputError, match="knows no class port"):
        cl.explore.bits(network, new, ["port"] * len(new))


def test_the_practice_solution_ends_on_the_key():
    for seed in range(20):
        question = cl.exercise("fixed_point", seed)
        step, key = question.setting.solution().steps[2], question.key
        assert step.inputs.tolist() == key["inputs"] and 2**step.stage.shift == key["divisor"]
        assert step.stage.W.tolist() == [[*key["weights"], key["bias"]]]
        assert (step.sums.item(), step.outputs.item()) == (key["accumulator"], key["output"])


def test_what_cannot_be_converted():
    network = NETWORKS["no hidden layer"]()
    for bits, message in [(1, "from 2 to 16"), (17, "from 2 to 16"), (7.5, "whole number")]:
        with pytest.raises(cl.InputError, match=message):
            cl.fixed_point(network, bits)
    with pytest.raises(cl.InputError, match=r"trained network.*FixedPoint"):
        cl.fixed_point(cl.fixed_point(network))
    with pytest.raises(cl.InputError, match="rate"):
        cl.fixed_point(cl.backprop(X, target=Y, rule="plain", rate=1e6))


def test_the_manuals_example():
    run_examples("docs/fixed_point.md")
