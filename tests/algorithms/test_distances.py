import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform

import chemolab as cl
from chemolab.algorithms.metrics import METRICS

PERCENTAGES = [(10, 20, 70), (20, 30, 50), (15, 45, 40), (40, 25, 35), (30, 10, 60), (5, 60, 35)]


@pytest.mark.parametrize("metric", METRICS)
def test_the_matrix_and_every_step_agree_with_scipy(wine, metric):
    table, power = wine[::6], {"p": 3} if metric == "minkowski" else {}
    X = table.drop(columns="class")
    expected = squareform(pdist(X, metric.replace("manhattan", "cityblock"), **power))
    run = cl.distances(table, metric, **power)
    assert_allclose(run.matrix, expected, rtol=1e-7)
    assert [(s.j, s.i) for s in run.steps] == list(zip(*np.tril_indices(30, -1), strict=True))
    assert_allclose([s.d for s in run.steps], expected[np.tril_indices(30, -1)], rtol=1e-7)
    assert_allclose(run.explain("W013", "W007").steps[0].d, expected[2, 1], rtol=1e-7)


def test_minkowski_as_published(reference):
    given, values = reference["minkowski"]["input"], reference["minkowski"]["values"]
    for p, ab, ac in zip(given["p"], values["ab"], values["ac"], strict=True):
        D = cl.distances([given["a"], given["b"], given["c"]], "minkowski", p).matrix
        assert_allclose(D.iloc[0, 1:], [ab, ac], atol=0.005)


def test_percentages_that_sum_to_100_act_as_if_a_column_were_dropped():
    run = cl.distances(PERCENTAGES, "mahalanobis")
    assert run.matrix.loc["x4", "x6"] == pytest.approx(2.70858, abs=1e-5)
    assert_allclose(run.matrix, squareform(pdist(np.array(PERCENTAGES)[:, :2], "mahalanobis")))
    assert "only 2 independent directions" in repr(run)


@pytest.mark.parametrize("rows", [range(5), range(14), [0, 1, 2, 2, 2]])
def test_too_few_samples_for_mahalanobis_points_to_pca(wine, rows):
    with pytest.raises(cl.InputError, match="PCA"):
        cl.distances(wine.iloc[list(rows)], "mahalanobis")


@pytest.mark.parametrize("seed", range(5))
def test_units_do_not_change_mahalanobis_or_autoscaled_distances(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(12, 4))
    Y = (X + rng.normal(size=4)) * 10.0 ** rng.integers(-12, 12, 4)
    assert_allclose(*(cl.distances(T, "mahalanobis").matrix for T in (X, Y)))
    assert_allclose(*(cl.distances(cl.autoscale(T).table).matrix for T in (X, Y)))


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_a_diluted_sample_has_exactly_the_same_shape(metric):
    run = cl.distances([[0.1, 0.7, 0.3], [0.3, 2.1, 0.9]], metric)
    assert run.matrix.iloc[0, 1] == run.steps[0].d == 0


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ([[0, 0], [1, 2]], {"metric": "cosine"}, "all zero: x1"),
        ([[1, 2], [3, 3]], {"metric": "correlation"}, "all the same: x2"),
        ([1, 2], {"metric": "cosine"}, "2 or more variables"),
        ([1, 2], {"metric": "minkowski", "p": 0.5}, "from 1 to 20"),
        ([1e50, 2], {"metric": "minkowski", "p": 10}, "scale the table"),
        ([1, 2], {"p": 3}, "power of metric='minkowski'"),
    ],
)
def test_undefined_distances_are_refused(table, options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.distances(table, **options)


def test_an_unknown_sample_is_named(wine):
    with pytest.raises(cl.InputError, match=r"'W999'.*W001, W002"):
        cl.distances(wine).explain("W001", "W999")
