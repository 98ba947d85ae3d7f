"""A prediction says when it is not to be trusted, whichever model made it."""

import numpy as np
import pytest

import chemolab as cl

MEATS, CONTENTS = cl.dataset("meats"), cl.dataset("meat_contents")
KNOWN, FAT = MEATS.loc[:"M172"], CONTENTS["fat"]
NEW = MEATS.loc["M173":"M180"].copy()
NEW.loc["M175"] += 0.1 * np.exp(-(((NEW.columns - 900) / 10) ** 2))


@pytest.mark.parametrize("method", [cl.backprop, cl.convnet])
def test_a_network_marks_what_pls_marks(method):
    network = method(KNOWN, target=FAT, scale=cl.snv, epochs=3)
    unlike = cl.pls(KNOWN, FAT, scale=cl.snv).predict(NEW).attrs["unlike"]
    assert unlike == ["M175", "M179"]
    for model in (network, cl.fixed_point(network)):
        found = model.predict(NEW)
        assert found.attrs["unlike"] == unlike
        assert "calibration set, so not to be trusted: M175, M179." in repr(found.round(1))
        assert (found == model.outputs(NEW)["fat"]).all()
    assert "trusted" not in repr(network.predict(NEW[:2]))


def test_a_table_of_several_properties_is_marked_and_names_stay_text():
    network = cl.backprop(KNOWN, target=CONTENTS, scale=cl.snv, epochs=3)
    found = network.predict(NEW.rename({"M175": "<b>"})).round(1)
    assert "trusted: <b>" in repr(found) and "trusted: <b>" in repr(found["fat"])
    assert "trusted: &lt;b&gt;" in found._repr_html_()


def test_a_curve_with_no_slope_still_has_limits_and_one_sample_has_none():
    x = np.arange(-5.0, 6)
    found = cl.backprop(x, target=x**2, epochs=3).predict([[0.5], [20]])
    assert found.attrs["unlike"] == [found.index[1]]
    assert cl.backprop([[1]], target=[2], epochs=1).predict([[3]]).attrs["unlike"] == []


def test_a_class_from_saturated_integers_is_marked(wine):
    chip = cl.fixed_point(cl.backprop(wine, scale=cl.autoscale, epochs=3))
    new = wine[:3].copy()
    new.loc["W002", "ash"] = 9
    assert repr(chip.predict(new)).endswith("integers, so not to be trusted: W002.")
    assert "trusted" not in repr(chip.predict(wine))


def test_validation_works_out_no_limits(monkeypatch):
    monkeypatch.setattr(cl.backprop(KNOWN, target=FAT, epochs=1).__class__, "unlike", None)
    assert cl.cross_validate(cl.backprop, KNOWN, target=FAT, folds=2, epochs=1).rmse > 0


def test_a_line_by_descent_is_marked_too():
    line = cl.descend(KNOWN, FAT, scale=cl.snv, epochs=3)
    assert line.predict(NEW).attrs["unlike"] == ["M175", "M179"]
