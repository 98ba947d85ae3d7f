import itertools

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import chemolab as cl
from chemolab.algorithms.metrics import METRICS


@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize("k", [1, 5])
def test_scikit_learn_agrees_where_nothing_ties(metric, k):
    rng = np.random.default_rng(0)
    X, new, classes = rng.normal(size=(60, 4)), rng.normal(size=(200, 4)), rng.integers(2, size=60)
    extra = {"VI": np.linalg.inv(np.cov(X.T))} if metric == "mahalanobis" else None
    power = {"p": 3} if metric == "minkowski" else {}
    theirs = KNeighborsClassifier(k, algorithm="brute", metric=metric, metric_params=extra, **power)
    expected = theirs.fit(X, classes).predict(new)
    assert cl.knn(X, classes, k, metric, **power).predict(new).tolist() == expected.tolist()


def test_a_tied_vote_goes_to_the_nearest_member():
    for order in itertools.permutations([(0, "wine"), (10, "beer")]):
        model = cl.knn(*zip(*order, strict=True), k=2)
        assert model.predict(1).item() == "wine"
        assert model.explain(1).steps[-1].tied
        assert "The vote is tied" in repr(model.explain(1))


def test_all_that_tie_for_last_place_vote():
    model = cl.knn([0.1, 0.5, 0.5, 9], list("ABBA"), k=1)
    assert sorted(model.explain(0.3).steps[2].neighbours) == [0, 1, 2]
    assert model.predict(0.3).item() == "B"


@pytest.mark.parametrize("k", [1, 2, 3, 6])
def test_many_at_once_get_the_answers_worked_for_each(k):
    rng = np.random.default_rng(k)
    model = cl.knn(rng.integers(0, 4, (15, 2)), np.arange(15) % 3, k=k)
    grid = np.array(list(itertools.product(np.arange(0, 4, 0.5), repeat=2)))
    assert model.decide(grid).tolist() == [model.explain(x).steps[-1].winner for x in grid]


@pytest.mark.parametrize("k", [0, 3, 1.5, True])
def test_bad_k(k):
    with pytest.raises(cl.InputError, match="k must be"):
        cl.knn([1, 2], ["a", "b"], k=k)
