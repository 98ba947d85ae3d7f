"""SIMCA against ddsimca 1.1.0 and by simulation; PLS-DA against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import chemolab as cl

OREGANO = cl.dataset("oregano")
GENUINE = OREGANO[OREGANO["class"] == "oregano"]
HELD_OUT = GENUINE[GENUINE.index.str.match("Dro|Kot")]
KNOWN = GENUINE.drop([*HELD_OUT.index, "Drg12", "Drg13"])
OTHERS = OREGANO[OREGANO["class"] == "not_oregano"]


def test_the_usual_rule_is_ddsimcas():
    model = cl.simca(KNOWN, components=3, limits="fitted")
    assert [*model.limits.iloc[0, :4]] == pytest.approx([2.94, 5, 0.06564, 3], abs=1e-5)
    (step,) = model.explain(OTHERS.loc["Min02"]).steps
    total = step.share_of_limit * model.limits["limit"].item()
    assert [step.T2, step.Q, total] == pytest.approx([9.6436, 0.41417, 35.330], rel=2e-5)


@pytest.mark.parametrize(("limits", "rejected"), [("fitted", [1, 40]), ("left_out", [0, 42])])
def test_the_oregano(limits, rejected):
    model = cl.simca(KNOWN, components=3, limits=limits)
    assert [model.predict(new).isna().sum() for new in (HELD_OUT, OTHERS)] == rejected


@pytest.mark.parametrize(
    ("n", "most", "usual"), [(10, 0.07, 0.6), (20, 0.045, 0.4), (50, 0.03, 0.1)]
)
def test_how_many_genuine_samples_are_rejected(n, most, usual):
    """Three factors in 100 variables. The trial behind the course found 4.6, 2.7 and 1.9%."""
    rng, rates = np.random.default_rng(0), []
    for _ in range(40):
        X = rng.normal(size=(n + 100, 3)) @ rng.normal(size=(3, 100))
        X += 0.3 * rng.normal(size=X.shape)
        models = (cl.simca(X[:n], components=3, limits=rule) for rule in ("left_out", "fitted"))
        rates.append([model.predict(X[n:]).isna().mean() for model in models])
    ours, theirs = np.mean(rates, axis=0)
    assert 0.005 < ours < most and theirs > usual


def test_a_sample_may_fit_two_classes_or_none():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 4)) + np.repeat([[0], [1]], 30, axis=0)
    model = cl.simca(X, np.repeat(["a", "b"], 30), components=1)
    new = [[0.3] * 4, [0.7] * 4, [30] * 4]
    assert model.accepts(new).to_numpy().tolist() == [[True, True], [True, True], [False, False]]
    assert [*model.predict(new).fillna("none")] == ["a", "b", "none"]


def test_a_loose_class_does_not_take_a_tight_ones_samples():
    model = cl.simca(pd.concat([KNOWN, OTHERS]), components=3)
    assert model.accepts(HELD_OUT).all(axis=1).mean() > 0.5
    assert (model.predict(HELD_OUT) == "oregano").mean() > 0.5


def test_too_few_groups_to_leave_one_out_are_pointed_out():
    assert "only 4 batches" in repr(cl.simca(KNOWN, components=3, groups=KNOWN.index.str[:3]))
    assert "batches" not in repr(cl.simca(KNOWN, components=3))


def test_one_class_can_be_validated():
    run = cl.cross_validate(cl.simca, KNOWN.drop(columns="class"), folds=5, components=3)
    assert run.accuracy > 0.9 and "known" in repr(run)


@pytest.mark.parametrize(
    ("table", "options", "why"),
    [
        (cl.dataset("vegetable_oils"), {}, "'corn' cannot be modelled.*and has 2"),
        (KNOWN[:4], {"components": 3}, "'oregano' cannot be modelled.*fewer components"),
        (KNOWN, {"confidence": 99}, "share between 0 and 1"),
    ],
)
def test_what_cannot_be_modelled(table, options, why):
    with pytest.raises(cl.InputError, match=why):
        cl.simca(table, **options)


def test_plsda_is_scikit_learns_pls_on_ones_and_zeros(wine):
    wine = wine[::4]
    X, Y = cl.autoscale(wine).table.drop(columns="class"), pd.get_dummies(wine["class"]) * 1.0
    theirs, ours = (
        PLSRegression(3, scale=False, tol=1e-22, max_iter=9999),
        cl.plsda(X, wine["class"], 3),
    )
    assert ours.responses(X).to_numpy() == pytest.approx(theirs.fit(X, Y).predict(X), abs=1e-7)
    left_out = cross_val_predict(theirs, X, Y, cv=LeaveOneOut())
    assert ours.trial.left_out[:, 3] == pytest.approx(left_out, abs=1e-7)


def test_plsda_separates_random_classes_until_it_is_validated():
    X, classes = np.random.default_rng(0).normal(size=(40, 300)), [0, 1] * 20
    assert [*cl.plsda(X, classes, 2).predict(X)] == classes
    assert cl.cross_validate(cl.plsda, X, classes=classes, folds=10).accuracy < 0.7


def test_replicate_scans_do_not_tighten_the_limits():
    rng, rates, scans = np.random.default_rng(0), [], np.arange(20).repeat(3)
    for _ in range(15):
        X = rng.normal(size=(120, 3)) @ rng.normal(size=(3, 100)) + 0.3 * rng.normal(
            size=(120, 100)
        )
        known, new = X[scans] + 0.03 * rng.normal(size=(60, 100)), X[20:]
        rates.append(
            [
                cl.simca(known, components=3, groups=scans).predict(new).isna().mean(),
                1 - cl.pca(known, 3, groups=scans).accepts(new).mean(),
                cl.pls(known, known[:, :9].sum(axis=1), 3, groups=scans)
                .verdicts(new)["unlike"]
                .mean(),
                cl.simca(known, components=3).predict(new).isna().mean(),
            ]
        )
    *told, untold = np.mean(rates, axis=0)
    assert max(told) < 0.06 and untold > 0.3
