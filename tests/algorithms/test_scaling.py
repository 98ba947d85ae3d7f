import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import zscore
from sklearn.preprocessing import MinMaxScaler

import chemolab as cl


def test_autoscale_agrees_with_r(reference):
    case = reference["autoscale"]
    assert_allclose(cl.autoscale(case["input"]["X"]).table, case["values"]["z"], atol=1e-6)


def test_a_constant_variable_becomes_zero_and_a_tiny_one_does_not():
    X = np.array([(1, 2, 3), (0.1, 0.1, 0.1), (1e-12, 2e-12, 3e-12), (0.3, 0.1 + 0.2, 0.3)]).T
    assert_allclose(cl.autoscale(X).table.T, [(-1, 0, 1), (0, 0, 0)] * 2, atol=1e-12)
    assert_allclose(cl.range_scale(X).table.T, [(0, 0.5, 1), (0, 0, 0)] * 2, atol=1e-12)


@pytest.mark.parametrize("interval", [(0, 1), (-1, 1)])
def test_range_scale_agrees_with_scikit_learn(wine, interval):
    X = wine.drop(columns="class")
    ours, theirs = cl.range_scale(X[:100], *interval), MinMaxScaler(interval).fit(X[:100])
    assert_allclose(ours.table, theirs.transform(X[:100]), atol=1e-12)
    assert_allclose(ours.transform(X[100:]), theirs.transform(X[100:]), atol=1e-12)


@pytest.mark.parametrize("reverse", ["lead", ["lead"]])
def test_less_is_better(reverse):
    table = pd.DataFrame({"yield": [10, 20, 50], "lead": [1, 2, 5]})
    assert_allclose(cl.range_scale(table, reverse=reverse).table.T, [[0, 0.25, 1], [1, 0.75, 0]])


def test_snv_scales_each_row_by_itself(wine):
    X = wine.drop(columns="class")
    run = cl.snv(X[:1])
    assert_allclose(run.transform(3 * X + 7), zscore(X, axis=1, ddof=1))


def test_new_samples_use_the_old_mean_and_spread():
    assert cl.autoscale([10, 20, 30]).transform([20, 50])["v1"].tolist() == [0, 3]


@pytest.mark.parametrize("scale", [cl.autoscale, cl.range_scale, cl.snv])
def test_names_and_classes_are_kept(wine, scale):
    table = scale(wine).table
    assert table.columns.equals(wine.columns)
    assert table["class"].equals(wine["class"])


def test_steps_cannot_be_overwritten():
    step = cl.autoscale([1, 2, 3]).steps[0]
    with pytest.raises(ValueError, match="read-only"):
        step.z[0] = 9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.range_scale([1, 2], 1, 0), "less than high"),
        (lambda: cl.range_scale([1, 2], "0"), "low must be a finite number"),
        (lambda: cl.range_scale([1, 2], reverse=["Pb"]), "none called Pb.*are v1"),
        (lambda: cl.snv([1, 2, 3]), "at least 2 variables"),
    ],
)
def test_bad_options(call, message):
    with pytest.raises(cl.InputError, match=message):
        call()
