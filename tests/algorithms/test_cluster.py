import itertools
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, squareform
from sklearn.metrics import calinski_harabasz_score

import chemolab as cl
from chemolab.algorithms.linkage import LINKAGES

SQUARE = [[0, 2, 6, 10], [2, 0, 5, 9], [6, 5, 0, 4], [10, 9, 4, 0]]
INVERSION = [(0, 0), (10, 0), (5, 9), (30, 0)]
every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


def heights(run):
    return [merge.height for merge in run.merges]


def full_of_ties(seed, n=12):
    return np.random.default_rng(seed).integers(0, 5, size=(n, 2)).astype(float)


def test_the_lectures_example_3_cell_by_cell(example_3):
    blackboard = [
        ("G1 G2 G3 G4 G5 G6", [1, 4, 3, 6, 5, 2, 8, 7, 4, 2, 9, 8, 5, 3, 1]),
        ("G7 G3 G4 G8", [3, 5, 2, 7, 4, 2]),
        ("G7 G9", [3]),
    ]
    for k, (labels, triangle) in enumerate(blackboard):
        D = example_3.matrix(k)
        assert list(D) == labels.split()
        assert D.to_numpy()[np.tril_indices(len(D), -1)].tolist() == triangle
    merged = [
        (step.height, {m.label: [part.label for part in m.parts] for m in step.merges})
        for step in example_3.steps
    ]
    assert merged == [
        (1, {"G7": ["G1", "G2"], "G8": ["G5", "G6"]}),
        (2, {"G9": ["G3", "G4", "G8"]}),
        (3, {"G10": ["G7", "G9"]}),
    ]
    assert example_3.cut(height=2.5).tolist() == [1, 1, 2, 2, 2, 2]
    assert example_3.cut(height=2).tolist() == [1, 1, 2, 2, 2, 2]


def test_the_lectures_wines(wine):
    run = cl.cluster(cl.autoscale(wine).table, "ward")
    assert_allclose(heights(run)[-3:], [12.532, 27.574, 35.302], atol=5e-4)
    assert sorted(run.cut(groups=3).value_counts()) == [56, 58, 64]


def test_scipys_own_expected_values(reference):
    cities, points = reference["linkage_italian_cities"], reference["linkage_six_points"]
    for linkage, Z in cities["values"].items():
        run = cl.cluster(distances=squareform(cities["input"]["condensed"]), linkage=linkage)
        assert_allclose(run.to_scipy(), Z, rtol=0, atol=cities["abs_tol"])
    for linkage, Z in points["values"].items():
        run = cl.cluster(points["input"]["X"], linkage)
        assert_allclose(run.to_scipy(), Z, rtol=0, atol=points["abs_tol"])


@every_linkage
def test_ties_as_mdendro_merges_them(reference, linkage):
    for case in reference["linkage_with_ties"]["cases"]:
        run = cl.cluster(case["x"], linkage)
        ours = {merge.members: merge for merge in run.merges}
        assert len(ours) == len(case["merges"][linkage])
        for expected in case["merges"][linkage]:
            merge = ours[tuple(expected["members"])]
            widest = max(run.distance(*pair) for pair in itertools.combinations(merge.parts, 2))
            assert len(merge.parts) == expected["parts"]
            assert merge.height == pytest.approx(expected["height"], abs=1e-8)
            assert widest - merge.height == pytest.approx(expected["spread"], abs=1e-8)


@every_linkage
@pytest.mark.parametrize("ties", ["together", "pairwise"])
def test_scipy_agrees_where_nothing_ties(linkage, ties):
    X = np.random.default_rng(0).normal(size=(150, 5))
    run = cl.cluster(X, linkage, ties=ties)
    assert_allclose(run.to_scipy(), hierarchy.linkage(X, linkage))
    assert_allclose(
        cl.cluster(distances=cdist(X, X), linkage=linkage).to_scipy(), hierarchy.linkage(X, linkage)
    )


def by_definition(X, a, b, linkage):
    def weights(cluster):
        """Each sample's weight, when every merge counts its parts equally."""
        if not cluster.parts:
            return np.eye(len(X))[cluster.first]
        return np.mean([weights(part) for part in cluster.parts], axis=0)

    A, B = X[list(a.members)], X[list(b.members)]
    gap = np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))
    return {
        "single": cdist(A, B).min(),
        "complete": cdist(A, B).max(),
        "average": cdist(A, B).mean(),
        "weighted": weights(a) @ cdist(X, X) @ weights(b),
        "centroid": gap,
        "median": np.linalg.norm((weights(a) - weights(b)) @ X),
        "ward": np.sqrt(2 * gap**2 / (1 / len(A) + 1 / len(B))),
    }[linkage]


@every_linkage
@pytest.mark.parametrize("seed", range(4))
def test_each_table_equals_its_definition_from_the_members(linkage, seed):
    X = full_of_ties(seed)
    run = cl.cluster(X, linkage)
    for k in range(len(run.steps)):
        D = run.matrix(k)
        for a, b in itertools.combinations(run.clusters(k), 2):
            assert D.loc[a.label, b.label] == run.distance(a, b)
            assert run.distance(a, b) == pytest.approx(by_definition(X, a, b, linkage), abs=1e-7)


@every_linkage
@pytest.mark.parametrize("ties", ["together", "pairwise"])
def test_the_quick_search_finds_what_reading_the_whole_table_finds(linkage, ties):
    for seed in range(12):
        run = cl.cluster(full_of_ties(seed, n=20), linkage, ties=ties)
        for k, step in enumerate(run.steps):
            table = run.matrix(k)
            D = table.to_numpy() + np.diag(np.full(len(table), np.inf))
            minima = D.min() * (1 + 1e-9) >= D
            if ties == "together":
                _, component = connected_components(minima)
                sets = [np.flatnonzero(component == c) for c in np.unique(component)]
                sets = [rows for rows in sets if len(rows) > 1]
            else:
                sets = [np.argwhere(minima)[0]]
            assert step.height == pytest.approx(D.min(), rel=1e-12)
            assert [[p.label for p in m.parts] for m in step.merges] == [
                list(table.index[rows]) for rows in sets
            ]
            assert step.tied == (minima.sum() > 2)
            assert step.contested == (minima[np.concatenate(sets)].sum(axis=1).max() > 1)


@every_linkage
def test_row_order_and_units_change_nothing(linkage):
    for seed in range(25):
        X, order = full_of_ties(seed), np.random.default_rng(seed).permutation(12)
        plain = {frozenset(m.members): m.height for m in cl.cluster(X, linkage).merges}
        for unit in (0.1, 1e-12, 3e7):
            other = cl.cluster((X[order] + 7) * unit, linkage)
            found = {frozenset(order[list(m.members)]): m.height / unit for m in other.merges}
            assert found == pytest.approx(plain, abs=1e-6)


@pytest.mark.parametrize("values", [(1, 2, 3, 4), (0.1, 0.2, 0.3, 0.4)])
def test_evenly_spaced_values_merge_at_once(values):
    for order in itertools.permutations(values):
        assert [m.members for m in cl.cluster(order, "complete").merges] == [(0, 1, 2, 3)]


def test_an_impossible_cut_names_the_counts_that_exist(example_3):
    with pytest.raises(cl.InputError, match=r'6, 4, 2, 1.*ties="pairwise"'):
        example_3.cut(groups=3)
    pairwise = cl.cluster([1, 2, 5, 7, 9, 10], ties="pairwise")
    assert heights(pairwise) == [1, 1, 2, 2, 3]
    assert pairwise.cut(groups=3).nunique() == 3


@pytest.mark.parametrize(
    "cut", [{}, {"height": 1, "groups": 2}, {"groups": 0}, {"groups": 2.5}, {"height": -1}]
)
def test_bad_cuts(example_3, cut):
    with pytest.raises(cl.InputError):
        example_3.cut(**cut)


def test_a_cut_at_a_height_keeps_a_merge_that_only_rounding_lifts_above_it():
    assert cl.cluster([0.1, 0.4, 5]).cut(height=0.3).tolist() == [1, 1, 2]


def test_groups_are_numbered_in_order_of_first_appearance():
    assert cl.cluster([50, 1, 100, 2, 51]).cut(groups=3).tolist() == [1, 2, 3, 2, 1]


def test_an_inversion():
    run = cl.cluster(INVERSION, "centroid")
    assert_allclose(heights(run), [10, 9, 25.179], atol=5e-4)
    assert run.cut(groups=3).tolist() == [1, 1, 2, 3]
    assert run.cut(height=9.5).tolist() == [1, 2, 3, 4]


def test_wards_two_scales():
    run = cl.cluster([3, 4, 8, 11, 17], "ward")
    assert_allclose(heights(run), [1, 3, 8.485, 13.282], atol=5e-4)
    assert_allclose(run.history["semipartial_R2"] * 129.2, [0.5, 4.5, 36, 88.2])


@pytest.mark.parametrize("linkage", ["ward", "centroid", "median"])
def test_linkages_of_centres_refuse_other_metrics(wine, linkage):
    with pytest.raises(cl.InputError, match="euclidean"):
        cl.cluster(wine, linkage, "manhattan")
    with pytest.raises(cl.InputError, match="Euclidean"):
        cl.cluster(distances=cl.distances(wine, "manhattan").matrix, linkage=linkage)
    rounded = cl.distances(wine[:8]).matrix.round()
    assert len(cl.cluster(distances=rounded, linkage=linkage).merges) == 7


def test_distances_passed_as_data():
    for table in (SQUARE, np.tril(SQUARE)):
        with pytest.raises(cl.InputError, match="distances="):
            cl.cluster(table)
    triangles = np.tril(SQUARE), [[2], [6, 5], [10, 9, 4]], [[0], [2, 0], [6, 5, 0], [10, 9, 4, 0]]
    for table in (SQUARE, *triangles):
        assert heights(cl.cluster(distances=table)) == [2, 4, 5]


def test_a_distance_table_is_read_by_its_labels():
    table = pd.DataFrame(SQUARE, list("abcd"), list("abcd"))
    for form in (table[list("dbca")], table.reset_index(drop=True)):
        cut = cl.cluster(distances=form).cut(groups=2)
        assert cut.to_dict() == {"a": 1, "b": 1, "c": 2, "d": 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"distances": SQUARE[:3]}, "3 rows and 4 columns"),
        ({"distances": [[0, 1], [2, 0]]}, "x1 to x2 is 1, but back it is 2"),
        ({"distances": [[0, 1], [1, 2]]}, "x2 to itself"),
        ({"distances": [[0, -1], [-1, 0]]}, "negative"),
        ({"distances": SQUARE, "metric": "manhattan"}, "leave out metric"),
        ({"distances": SQUARE, "table": [1, 2]}, "either"),
        ({}, "either"),
    ],
)
def test_bad_distance_tables(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.cluster(**options)


@pytest.mark.parametrize("linkage", ["single", "centroid", "ward"])
def test_history_follows_the_definitions(linkage):
    X = cl.dataset("vegetable_oils").drop(columns="class").to_numpy()[::2]
    run = cl.cluster(X, linkage)

    def W(*clusters):
        return sum(X[list(c.members)].var(axis=0).sum() * c.size for c in clusters)

    total = W(run.merges[-1])
    for groups, row in run.history.iloc[-12:-1].iterrows():
        (merge,) = run.steps[row["step"] - 1].merges
        before = W(*merge.parts)
        assert row["pseudo_F"] == pytest.approx(calinski_harabasz_score(X, run.cut(groups=groups)))
        assert row["R2"] == pytest.approx(1 - W(*run.clusters(row["step"])) / total)
        assert row["semipartial_R2"] == pytest.approx((W(merge) - before) / total)
        t2 = (W(merge) - before) / (before / (merge.size - 2)) if merge.size > 2 else np.nan
        assert row["pseudo_t2"] == pytest.approx(t2, nan_ok=True)


def test_many_way_merges_become_a_valid_scipy_tree(example_3):
    Z = example_3.to_scipy()
    expected = hierarchy.linkage([[1], [2], [5], [7], [9], [10]])
    assert hierarchy.is_valid_linkage(Z, throw=True)
    assert_allclose(hierarchy.cophenet(Z), hierarchy.cophenet(expected))


@every_linkage
def test_identical_samples(linkage):
    run = cl.cluster(np.ones((300, 2)), linkage)
    assert heights(run) == [0]
    assert run.history["R2"].isna().all()


def test_a_long_chain_needs_no_recursion():
    run = cl.cluster(np.arange(1500.0) ** 2)
    assert pickle.loads(pickle.dumps(run)).merges[-1].members == tuple(range(1500))


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(1000, 3)), np.arange(1000.0)])
def test_memory_stays_within_three_tables(X):
    tracemalloc.start()
    cl.cluster(X, "ward")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * 8 * len(X) ** 2
