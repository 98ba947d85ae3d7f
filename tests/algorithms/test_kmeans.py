import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.cluster import KMeans

import chemolab as cl
from chemolab.algorithms.kmeans import Assigned, Restarted, plus_plus


@pytest.mark.parametrize(("name", "k"), [("wine", 3), ("olive_oils", 9), ("oregano", 4)])
def test_from_the_same_start_as_scikit_learn(name, k):
    table = cl.autoscale(cl.dataset(name)).table
    X = table.drop(columns="class").to_numpy()
    start = table.index[:: len(table) // k][:k]
    ours = cl.kmeans(table, k, start)
    theirs = KMeans(k, init=X[table.index.get_indexer(start)], n_init=1, tol=0).fit(X)
    codes, order = pd.factorize(theirs.labels_)
    assert list(ours.groups) == list(codes + 1)
    assert_allclose(ours.centres, theirs.cluster_centers_[order], atol=1e-9)
    assert ours.sum_of_squares == pytest.approx(theirs.inertia_)
    assert_allclose(cl.silhouette(table, ours.groups), metrics.silhouette_samples(X, codes))


def test_the_best_start_is_kept_and_follows_from_the_seed(wine):
    table = cl.autoscale(wine).table
    run, X = cl.kmeans(table, 3), table.drop(columns="class").to_numpy()
    assert run.sum_of_squares == min(run.tries) < max(run.tries)
    assert run.sum_of_squares < 1.002 * KMeans(3, n_init=50, random_state=0).fit(X).inertia_
    assert cl.kmeans(table, 3).tries == run.tries != cl.kmeans(table, 3, seed=1).tries


def test_starts_are_drawn_in_proportion_to_squared_distance():
    X, rng = np.array([[0.0], [1], [3]]), np.random.default_rng(0)
    seconds = [b for a, b in (plus_plus(X, 2, rng) for _ in range(3000)) if a == 0]
    assert np.bincount(seconds) / len(seconds) == pytest.approx([0, 0.1, 0.9], abs=0.03)


def test_an_empty_cluster_is_restarted():
    run = cl.kmeans([1, 1, 2, 8, 9], 3, [1, 1, 8])
    assert sum(isinstance(step, Restarted) for step in run.steps) == 1
    assert list(run.groups) == [1, 1, 2, 3, 3]


def test_it_ends_with_k_groups_whatever_the_ties_and_starts():
    rng = np.random.default_rng(0)
    for _ in range(300):
        X = rng.integers(0, 3, (9, 2)) / 10
        k = rng.integers(1, len(np.unique(X, axis=0)) + 1)
        run = cl.kmeans(X, k, rng.integers(-1, 9, (k, 2)) / 10)
        W = [step.W for step in run.steps if isinstance(step, Assigned)]
        assert run.groups.nunique() == k and (np.diff(W) < 1e-12).all()
        assert_allclose(run.centres, pd.DataFrame(X).groupby(run.groups.to_numpy()).mean())


@pytest.mark.parametrize(
    ("k", "start", "message"),
    [
        (5, None, "only 4 different samples"),
        (5, [1, 2, 3, 4, 5], "only 4 different samples"),
        (0, None, "k must be from 1"),
        (2, [1], "start gives 1"),
        (2, ["x1", "y"], "No sample is named 'y'"),
        (2, [[1, 2], [3, 4]], "a row for each centre"),
    ],
)
def test_faults(k, start, message):
    with pytest.raises(cl.InputError, match=message):
        cl.kmeans([1, 1, 2, 8, 9], k, start)


def test_choosing_k(wine):
    table = cl.autoscale(wine).table
    choice = cl.choose_k(table, 5)
    assert choice.best == 3
    assert choice.history.loc[1, "W"] == pytest.approx(177 * 13)
    expected = metrics.silhouette_score(table.drop(columns="class"), cl.kmeans(table, 4).groups)
    assert choice.history.loc[4, "silhouette"] == pytest.approx(expected)
    assert list(cl.choose_k([1, 1, 2, 9]).history.index) == [1, 2, 3]
    assert list(cl.silhouette([1, 2, 9], [1, 1, 2])) == [7 / 8, 6 / 7, 0]


def test_the_adjusted_rand_index_against_scikit_learn():
    rng = np.random.default_rng(0)
    cases = [rng.integers(0, rng.integers(1, 6), (2, rng.integers(2, 30))) for _ in range(100)]
    for groups, classes in [*cases, ([1, 2, 3], [6, 5, 4]), ([1, 1, 1], [4, 5, 6])]:
        run = cl.cross_table(groups, classes)
        assert run.adjusted_rand == pytest.approx(metrics.adjusted_rand_score(classes, groups))
        assert (run.table == metrics.cluster.contingency_matrix(classes, groups)).all(axis=None)


def test_a_cross_table_matches_samples_by_name(wine):
    groups = cl.cluster(cl.autoscale(wine).table, "ward").cut(groups=3)
    table = cl.cross_table(groups, wine[::-1]).table
    assert sorted(table.sum()) == [56, 58, 64]
    assert table.loc["cultivar_1", 1] == 59
    for classes, message in [(wine[1:], "178 samples"), (wine.rename(str.upper), "No class")]:
        with pytest.raises(cl.InputError, match=message):
            cl.cross_table(groups, classes.rename(index=lambda name: f"{name}."))
    with pytest.raises(cl.InputError, match="groups of cl"):
        cl.cross_table(cl.kmeans(wine, 2), wine)
