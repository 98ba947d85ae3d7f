"""What the lessons' prose says of a player or an explorer, where no cell pins it."""

import numpy as np
import pandas as pd
import pytest

import chemolab as cl
from chemolab.display.explore.networks import RACERS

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


def test_lesson_9_angles_and_loadings(wine):
    run = cl.pca([[11, 12], [25, 10], [30, 20], [41, 22], [43, 36]])
    assert np.degrees(np.arctan2(*run.loadings.to_numpy()[::-1])).round().tolist() == [37, 127]
    assert run.covariance.S.tolist() == [[169, 108], [108, 106]]
    loadings = cl.pca(cl.autoscale(wine).table).loadings
    assert [*loadings["PC1"].nlargest(3).index] == ["flavanoids", "total_phenols", "od280_od315"]
    assert [*loadings["PC2"].nlargest(2).index] == ["color_intensity", "alcohol"]


def test_lesson_10_what_slips_through():
    spectra = cl.dataset("oregano")
    training = spectra[spectra.index.str[:3].isin(["Bio", "Drg", "Gad", "Spn"])]
    model = cl.pca(training.drop(["Drg12", "Drg13"]), 3)
    distance = model.mahalanobis(spectra[spectra["class"] == "not_oregano"])
    passed = distance.index[distance <= model.limit()]
    assert set(passed.str[:3]) == {"Min", "Mix", "Tym"} and "Min02" in passed
    found = model.verdicts(spectra.loc[passed])
    usual = model.judge.region.yardstick.Q.mean
    assert len(passed) == 8 and found["Q"]["Min02"] > 3 * usual > 3 * found["Q"]["Mix03"]


def test_lesson_10_the_tree_sets_the_outliers_apart():
    spectra = cl.dataset("oregano")
    spectra = spectra[spectra["class"].isin(["oregano", "not_oregano"])]
    groups = cl.cluster(spectra, "ward").cut(groups=2)[spectra["class"] == "oregano"]
    assert [*groups.index[groups == 2]] == ["Drg12", "Drg13"]


def test_lesson_11_pairs(wine):
    run = cl.cross_table(cl.kmeans(cl.autoscale(wine).table, 3).groups, wine)
    pairs, scale = run.paired, run.adjusted
    assert (pairs.both, pairs.a_class, pairs.a_group, pairs.the_table) == (4925, 5324, 5246, 15753)
    assert (round(scale.chance), scale.most) == (1773, 5285)


def test_lesson_11_local_optima():
    pieces = np.transpose([[1, 1, 2, 2] + [8, 8, 9, 9] * 2, [4, 6, 4, 6, 1, 2, 1, 2, 7, 8, 7, 8]])
    ends = [cl.kmeans(pieces, 3, [[x, 3], [1, 7], [7, 5]]).sum_of_squares for x in (1, 8)]
    assert ends == [77, 9]
    ends = [cl.kmeans([1, 2, 5, 7, 9, 10], 2, [1, x]).sum_of_squares for x in (10, 5)]
    assert ends == pytest.approx([13.33, 15.25], abs=0.005)


def test_lesson_12_selection_and_agreement():
    six = {"tannin": [1, 2, 3, 5, 6, 7], "colour": [1, 3, 3, 5, 5, 8], "acid": [4, 5, 7, 2, 5, 6]}
    assert cl.stepwise(pd.DataFrame(six), list("aaabbb")).selected == ["tannin", "acid"]
    red = cl.dataset("red_wine").drop_duplicates()
    agreement = cl.cross_table(cl.cluster(cl.autoscale(red).table, "ward").cut(groups=3), red)
    assert round(agreement.table.sum().max() / len(red), 2) == 0.47
    assert round(agreement.adjusted_rand, 2) == 0.01 and agreement.table.all(axis=None)


def test_lesson_13_who_diverges_first():
    def diverging(rate):
        runs = {rule: cl.descend([0, 1, 2, 3], [1, 3, 4, 8], rule, rate, 30) for rule in RACERS}
        return [rule for rule, run in runs.items() if run.diverged]

    assert diverging(0.4) == ["nesterov"]
    assert diverging(0.6) == ["plain", "nesterov"]
    assert diverging(1) == ["plain", "momentum", "nesterov"]


def test_lesson_14_the_loss_lingers():
    X, classes = [[0, 0], [1, 1], [0, 1], [1, 0]], ["neutral"] * 2 + ["corrosive"] * 2
    loss = cl.backprop(X, classes, 2, "plain", 5, 2000).history["loss"]
    assert (abs(loss.loc[:200] - 0.125) < 0.01).all() and loss[500] < 0.02


def test_lesson_15_curves():
    x = np.linspace(-1, 1, 21)

    def fit(hidden, rule, rate):
        return cl.backprop(x, None, hidden, rule, rate, 1000, target=x**2)

    errors = [
        (fit(*how).predict(x) - x**2).std() for how in [(1, "adam", 0.05), (5, "adam", 0.001)]
    ]
    assert min(errors) > 0.2 > 0.05 > (fit(2, "adam", 0.05).predict(x) - x**2).std()
    assert fit(5, "plain", 3).diverged


def test_lesson_15_wines():
    red = cl.dataset("red_wine").drop_duplicates()
    test = red.sample(frac=0.25, random_state=0)
    scaling = cl.range_scale(red.drop(test.index), low=-1, high=1)
    known, test, options = scaling.table, scaling.transform(test), {"hidden": 23, "epochs": 4000}
    line, stopped, to_the_end = (
        ((model.predict(test) - test["class"]) ** 2).mean() ** 0.5
        for model in (
            cl.descend(known, "class", "traingdx", epochs=1000),
            cl.backprop(known, target="class", check=0.25, **options),
            cl.backprop(known, target="class", **options),
        )
    )
    assert abs(line - stopped) < 0.025 and to_the_end > test["class"].std() - 0.02 > line


def test_lesson_15_noisy_letters_are_read_about_99_times_in_100():
    letters, rng = cl.dataset("letters"), np.random.default_rng(0)
    X, names = letters.drop(columns="class").to_numpy(), letters["class"].to_numpy()

    def noisy(*levels):
        return np.vstack([rng.normal(X, level) for level in levels]), np.tile(names, len(levels))

    reader = cl.backprop(*noisy(*np.repeat([0, 0.1, 0.2], 20)), hidden=10)
    fresh, answers = noisy(*[0.2] * 100)
    assert 0.99 <= (reader.predict(fresh) == answers).mean() < 1


def test_lesson_15_letters_differ_in_three_squares():
    assert cl.cluster(cl.dataset("letters"), metric="manhattan").steps[0].height == 3


def test_lesson_17_the_last_sample_fails_twice():
    six = np.transpose([[0.2, 0.3, 0.8, 0.4, 0.7, 0.5], [0.3, 0.5, 0.7, 0.4, 0.9, 0.6]])
    run = cl.art(six)
    assert list(run.groups) == [1, 1, 2, 1, 2, 3] and list(run.steps[-1].search.order) == [0, 1]


def test_lesson_17_old_oils_are_turned_away_and_never_misnamed():
    oils = cl.range_scale(cl.dataset("olive_oils")).table
    old = oils[oils["class"].isin(["Calabria", "Inland-Sardinia", "Umbria"])]
    for vigilance in (0.7, 0.72, 0.75, 0.78, 0.8, 0.85):
        run = cl.art(old[::2], vigilance)
        names = old["class"].groupby(run.groups).agg(lambda areas: areas.mode()[0])
        answers = run.predict(old[1::2]).map(names).dropna()
        assert (answers == old["class"][answers.index]).all()
