import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import f_oneway
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import chemolab as cl

PERCENTAGES = [(10, 20, 70), (20, 30, 50), (15, 45, 40), (40, 25, 35), (30, 10, 60), (5, 60, 35)]


def split(table):
    return table.drop(columns="class").to_numpy(), table["class"].to_numpy(str)


def pooled(X, y):
    within = X - pd.DataFrame(X).groupby(y).transform("mean").to_numpy()
    return within.T @ within


@pytest.mark.parametrize("name", ["wine", "glass", "olive_oils"])
def test_against_scikit_learn_and_scipy(name):
    X, y = split(table := cl.dataset(name))
    ours, theirs = cl.lda(table), LinearDiscriminantAnalysis().fit(X, y)
    assert list(ours.predict(table)) == list(theirs.predict(X))
    inverse = np.linalg.inv(pooled(X, y) / (len(X) - len(set(y))))
    assert_allclose(ours.mahalanobis(X), cdist(X, ours.means, "mahalanobis", VI=inverse))
    assert_allclose(ours.separation, cdist(ours.means, ours.means, "mahalanobis", VI=inverse))
    for a in range(2):
        assert abs(np.corrcoef(ours.scores.iloc[:, a], theirs.transform(X)[:, a])[0, 1]) > 1 - 1e-9


def test_the_sums_of_squares_of_sas_stepdiscs_example():
    X, y = load_iris(return_X_y=True)
    tests = cl.stepwise(10 * X, y).steps[0].tests  # in millimetres
    assert_allclose(tests.T - tests.W, [6321.21333, 1134.49333, 43710.28, 8041.33333])
    assert_allclose(tests.T[:2], [10216.83333, 2830.69333])


def test_the_wines(wine):
    assert cl.cross_validate(cl.lda, wine).right == 176
    run = cl.stepwise(wine, most=4)
    assert run.selected == ["flavanoids", "color_intensity", "proline", "alcohol"]
    assert_allclose(run.history["wilks_lambda"], [0.27222, 0.10249, 0.04776, 0.03716], atol=5e-6)
    assert_allclose(run.history["F"], [233.93, 144.08, 99.11, 24.55], atol=0.005)
    X, y = split(wine)
    assert_allclose(run.steps[0].tests.F, f_oneway(*(X[y == c] for c in set(y))).statistic)
    assert run.history["p"].iloc[0] == pytest.approx(
        f_oneway(*(X[y == c, 6] for c in set(y)))[1], rel=1e-6, abs=0
    )
    four = wine[run.selected].to_numpy()
    expected = list(LinearDiscriminantAnalysis().fit(four, y).predict(four))
    for new in (wine, X, wine[run.selected]):
        assert list(run.predict(new)) == expected


def test_a_variable_leaves_once_the_others_explain_it():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 200)
    parts = rng.normal(size=(400, 2)) + y[:, None]
    noise = np.tile(rng.normal(size=200), 2)  # the same in both classes, so it tells nothing
    X = np.column_stack([parts.sum(axis=1) + noise, parts * [1, 1e6]])
    run = cl.stepwise(X, y, enter=3, remove=3)
    assert list(run.history["removed"]) == ["", "", "", "v1"]
    for step in run.steps:
        kept = X[:, sorted({*step.tests.selected} ^ {step.variable})]
        wilks = np.linalg.det(pooled(kept, y)) / np.linalg.det(pooled(kept, 0 * y))
        assert step.wilks == pytest.approx(wilks)


def test_selection_inside_the_folds_finds_nothing_in_noise():
    y, honest, leaky = np.tile([0, 1], 20), [], []
    for seed in range(8):
        X = pd.DataFrame(np.random.default_rng(seed).normal(size=(40, 200))).rename(columns=str)
        honest.append(cl.cross_validate(cl.stepwise, X, classes=y, folds=5, most=5).accuracy)
        chosen = X[cl.stepwise(X, y, most=5).selected]
        leaky.append(cl.cross_validate(cl.lda, chosen, classes=y, folds=5).accuracy)
    assert np.mean(honest) < 0.6 < 0.8 < np.mean(leaky)


def test_selection_stops_short_of_a_perfect_fit():
    for seed in range(10):
        X, y = np.random.default_rng(seed).normal(size=(12, 300)), np.tile([0, 1], 6)
        run = cl.stepwise(X, y)
        assert len(run.selected) <= 10 and list(run.predict(X)) == list(y)


def test_with_nothing_selected_nothing_is_decided():
    run = cl.stepwise([1, 2, 1, 2], list("aabb"))
    assert run.selected == [] and run.predict([1]).isna().all()


def test_collinear_and_constant_variables_are_as_if_dropped():
    X, y = np.array(PERCENTAGES), list("abbaab")
    expected = cl.lda(X[:, :2], y).mahalanobis(X[:, :2])
    for table in (X, np.column_stack([X * [1e-9, 1, 1e9], np.full(6, 0.1)])):
        assert_allclose(cl.lda(table, y).mahalanobis(table), expected)
        assert len(cl.stepwise(table, y, enter=0).selected) == 2


def test_a_class_with_one_member():
    model = cl.lda([1, 3, 10], list("aab"), "equal")
    assert model.separation.loc["a", "b"] == pytest.approx(8 / 2**0.5)
    assert list(model.predict([5.9, 6, 6.1]).fillna("tie")) == ["a", "tie", "b"]
    # At the midpoint only the priors speak.
    assert_allclose(cl.lda([1, 3, 10], list("aab")).probabilities(6), [[2 / 3, 1 / 3]])


def test_like_none_of_the_known_classes():
    model = cl.lda([1, 2, 3, 11, 12, 13], list("aaabbb"), limit=3)
    assert list(model.predict([4.9, 7, 100]).fillna("none")) == ["a", "none", "none"]
    assert "like none of the known classes" in repr(model.explain(100))
    assert "farther than 99.9%" in repr(cl.lda([1, 2, 3, 11, 12, 13], list("aaabbb")).explain(100))


def test_a_limit_also_rejects_what_never_varied_before():
    X, y = np.column_stack([PERCENTAGES, np.full(6, 0.1)]), list("abbaab")
    new = [[20, 30, 50, 0.1], [20, 30, 50, 50], [20, 30, 90, 0.1]]
    assert list(cl.lda(X, y, limit=100).predict(new).isna()) == [False, True, True]


def test_faults(wine):
    with pytest.raises(cl.InputError, match=r"too few .* cl\.pca"):
        cl.lda(cl.dataset("oregano"))
    for method in (cl.lda, cl.stepwise):
        with pytest.raises(cl.InputError, match="none of them varies, through code"):
            method(wine.assign(code=wine["class"].factorize()[0]))
    with pytest.raises(cl.InputError, match="one sample"):
        cl.lda([1, 2], ["a", "b"])
    with pytest.raises(cl.InputError, match="remove ≤ enter"):
        cl.stepwise(wine, enter=2, remove=3)
