"""Each way that is taken only for a large table, against the plain one."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

import chemolab as cl
from chemolab.algorithms import kmeans, latent, pairs, pca, pnn, scaling, som
from chemolab.algorithms.knn import nearest_neighbours
from chemolab.labelled import Names

KINDS = {
    "normal": lambda X: X,
    "whole numbers": lambda X: X.round(),
    "repeated": lambda X: X[np.arange(len(X)) // 3],
    "tight groups, far off": lambda X: 1e9 + X + 1e7 * (np.arange(len(X)) % 12)[:, None],
    "huge": lambda X: X * 1e60,
    "tiny": lambda X: X * 1e-60,
}
each_kind = pytest.mark.parametrize("kind", KINDS)


def table(n, m, kind="normal"):
    return KINDS[kind](np.random.default_rng(0).normal(size=(n, m)))


@each_kind
def test_distances_by_products_are_scipys_to_well_within_a_tie(kind):
    X = table(420, 120, kind)
    exact = kind == "whole numbers"
    np.testing.assert_allclose(pairs.all_pairs(X), pdist(X), rtol=0 if exact else 1e-11)
    D = np.vstack([D for _, D in pairs.in_blocks(X[:300], X)])
    np.testing.assert_allclose(D, cdist(X[:300], X), rtol=0 if exact else 1e-11)


@each_kind
@pytest.mark.parametrize(("m", "k", "p"), [(2, 1, 2), (2, 4, 1), (30, 1, 2), (4, 8, 2), (9, 2, 3)])
def test_neighbours_found_roughly_vote_as_those_found_one_by_one(kind, m, k, p):
    X, classes = table(400, m, kind), np.random.default_rng(1).integers(3, size=400)
    new = np.vstack([X[:110], (X[:110] + X[-110:]) / 2])
    model = cl.knn(X, classes, k, "minkowski", p)
    votes = [[*nearest_neighbours(d, classes, k)][-1] for d in cdist(new, X, "minkowski", p=p)]
    assert model.decide(new).tolist() == [vote.winner for vote in votes]


@each_kind
def test_starts_that_step_together_end_where_each_does_alone(kind):
    X, rng = table(300, 6, kind), np.random.default_rng(0)
    starts = [[0, 0, 5, 9], *(kmeans.plus_plus(X, 4, rng) for _ in range(4))]  # the first empties
    for start, end in zip(starts, kmeans.endings(pairs.Cloud(X), starts), strict=True):
        alone = kmeans.ending(X, start)
        assert (end.owners == alone.owners).all()
        assert pytest.approx(alone.W, rel=1e-10, abs=0) == end.W


@pytest.mark.parametrize("kind", ["normal", "whole numbers", "repeated"])
def test_kernels_added_up_directly_decide_as_their_logarithms_do(kind):
    X, classes, priors = table(90, 2, kind), np.arange(90) % 3, np.log([1 / 3] * 3)
    D, spreads = cdist(np.vstack([X, 50 * X]), X), [1e-200, 1e-3, 0.1, 1, 1e3, 1e12]
    for spread, *found in zip(
        spreads, *pnn.bayes_for_many(D, classes, spreads, priors), strict=True
    ):
        logs = pnn.log_class_means(pnn.log_kernel(pnn.beyond_nearest(D), spread), classes)
        posteriors, winners = pnn.bayes(logs, priors)
        np.testing.assert_allclose(found[0], posteriors, rtol=1e-9, atol=1e-290)
        assert (found[1] == winners).all()


@pytest.mark.parametrize("shape", [(400, 30), (30, 400)])
@pytest.mark.parametrize("last", [1, 1e-3, 1e-9, 0])
def test_axes_from_the_smaller_product_are_those_of_the_svd(shape, last):
    U, widths, axes = np.linalg.svd(table(*shape), full_matrices=False)
    widths[-1] *= last
    found = pca.widths_and_axes(U * widths @ axes, 30)
    np.testing.assert_allclose(found[0], widths, rtol=1e-9, atol=1e-13)
    np.testing.assert_allclose(abs((found[1] * axes).sum(axis=1))[:-1], 1, rtol=1e-9)


@pytest.mark.parametrize("size", [1, 1e60, 1e-60, 0])
@pytest.mark.parametrize("first", [[9, 5, 3], [9, 9, 9], [1, 1, 1], [1e9, 5, 3]])
def test_a_few_axes_of_a_large_table_are_the_first_of_them_all(first, size):
    widths, axes = np.array([*first, *np.linspace(0.999, 0, 257)]), np.linalg.qr(table(260, 260))[0]
    found = pca.widths_and_axes(size * widths[:, None] * axes, 3)
    np.testing.assert_allclose(found[0][:3], size * widths[:3], rtol=1e-6)
    assert not size or abs(found[1][:3] @ axes[3:].T).max() < 1e-6


@pytest.mark.parametrize("targets", [1, 3])
@pytest.mark.parametrize("rank", [4, 25])
def test_nipals_without_writing_out_what_is_left(targets, rank):
    X, Y = table(40, rank) @ table(rank, 60), np.cos(table(40, targets))
    X, Y = X - X.mean(axis=0), Y - Y.mean(axis=0)
    plain, quick = ([*islice(f(X, Y), 12)] for f in (latent.nipals, latent.nipals_of_large))
    assert len(quick) == len(plain) == min(rank, 12)
    for one, other in zip(sum(plain, ()), sum(quick, ()), strict=True):
        for name, value in vars(one).items():
            np.testing.assert_allclose(getattr(other, name), value, atol=1e-8)


@pytest.mark.parametrize("scale", [cl.autoscale, cl.range_scale, cl.snv])
@pytest.mark.parametrize("n", [5, 178, 4_000])
def test_all_columns_at_once_are_what_the_steps_show(scale, n):
    X = table(n, 13)
    X[:, 2] = X[1] = 0.1
    run = scale(X)
    Z = run.table.to_numpy() if scale is cl.snv else run.table.to_numpy().T
    exact = X.size < scaling.PIECE
    np.testing.assert_allclose(Z[:200], [s.z for s in run.steps[:200]], 0, 0 if exact else 1e-13)


def test_the_map_ends_where_the_recorded_presentations_would():
    run = cl.som(X := table(20, 3), (3, 2), 4, radius=1.5, shuffle=False)
    turns = som.schedule(20, 4, 0.5, 1.5, None)
    *_, last = som.organise(X, run.snapshots[0], run.places, turns)
    assert (last.new_W == run.W).all()


@pytest.mark.parametrize("wrap", [list, pd.Index])
@pytest.mark.parametrize(
    "names", [["b", None, "a", "b", np.nan, "c"], [3, np.nan, 1, 3, np.nan, 2]]
)
def test_some_of_a_list_of_names_are_coded_as_a_list_of_their_own(wrap, names):
    picked = Names(wrap(names))[np.array([5, 4, 3, 2, 1, 0])][np.array([1, 2, 3, 4, 5])]
    codes, labels = picked.coded()
    assert codes.tolist() == ([0, 1, 2, 0, 1] if "b" in names else [2, 1, 0, 2, 1])
    assert [*map(str, labels)] == [*map(str, Names(picked.items).coded()[1])]
