"""What the lessons' prose says of a player or an explorer, where no cell pins it."""

import numpy as np
import pandas as pd
import pytest

import chemolab as cl

SPRINGS = [[2, 2], [3, 4], [4, 2], [6, 5], [8, 4], [7, 8]], ["north"] * 3 + ["south"] * 3


def test_lesson_1_shares():
    peaks = (cl.dataset("chromatograms") / 1e7)[[13.94, 15.68, 16.87, 17.72, 19.07]].round()

    def terms(metric, *pair):
        return cl.distances(peaks, metric).explain(*pair).steps[0].terms

    squares = terms("euclidean", "time0", "time3")
    assert round(100 * squares[0] / squares.sum()) == 72
    metrics = ["manhattan", "euclidean", "chebyshev", "cosine", "correlation"]
    assert [terms(metric, "time2", "time3").argmax() for metric in metrics] == [0, 0, 0, 4, 4]


def test_lesson_2_alcohol(wine):
    step = cl.autoscale(wine.iloc[[9, 19, 29, 69, 79, 89]]).steps[0]
    assert (step.mean, step.s) == pytest.approx((13.085, 0.861), abs=5e-4)


def test_lesson_3_example_4():
    run = cl.cluster([[1, 2], [6, 5], [2, 4], [8, 7], [3, 9]], metric="manhattan")
    assert [merge.height for merge in run.merges] == [3, 4, 5, 6]
    assert run.cut(height=4.5).tolist() == [1, 2, 1, 2, 3]


def test_lesson_4_wines_with_their_own_kind(wine):
    def own_kind(scale, linkage):
        groups = cl.cluster(scale(wine).table, linkage).cut(groups=3)
        return pd.crosstab(groups, wine["class"]).max(axis=1).sum()

    assert (own_kind(cl.autoscale, "complete"), own_kind(cl.range_scale, "ward")) == (149, 174)


def test_lesson_5_on_paper():
    assert [cl.knn(*SPRINGS, k=k).predict([6, 2]).item() for k in (1, 3)] == ["north", "south"]


def test_lesson_6_order_and_start_move_the_line_and_the_rate_does_not():
    X, classes = np.array([[1, 3], [3, 4], [0, 1], [3, 1], [4, 3], [2, 0]]), np.array([*"AAABBB"])

    def line(order=slice(None), **options):
        alpha = cl.learning_machine(X[order], classes[order], omega_1="A", **options).alpha
        return tuple((alpha / np.linalg.norm(alpha)).round(9))

    assert line() == line(rate=0.1)
    assert line() not in (line([5, 0, 1, 2, 3, 4]), line(start=[1, 1, 1]))


def test_lesson_7_by_hand():
    assert round(cl.pnn(*SPRINGS, spread=2).probabilities([5, 4])["north"].item(), 2) == 0.52
    assert round(cl.pnn([1, 2, 4], list("AAB"), spread=1).probabilities(3)["A"].item(), 2) == 0.53


def test_lesson_8_vehicle_glass():
    confusion = cl.cross_validate(cl.knn, cl.dataset("glass")).confusion
    assert confusion.loc["vehicle_float"].tolist() == [12, 0, 5, 0, 0, 0]
    assert confusion["vehicle_float"].tolist() == [7, 3, 5, 0, 0, 1]
    assert cl.cross_validate(cl.knn, [1, 2, 6, 7, 10, 12], classes=list("AAABBB")).right == 4
