import numpy as np
import pandas as pd
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks
from sklearn.metrics import precision_recall_curve

import chemolab as cl
from chemolab.algorithms.boxes import iou
from chemolab.algorithms.detector import SHAPE, lessons
from chemolab.algorithms.simulation import simulate
from chemolab.algorithms.traces import noise_of
from tests.explain.test_frames import check_workings
from tests.homework.classroom import command, refusal

CENTRES, MINUTES = [2.0, 4.5, 7.5], np.linspace(0, 10, 1001)
BOXES = [[10, 20, 0.9], [12, 21, 0.8], [17, 27, 0.7], [19, 30, 0.6], [34, 40, 0.55], [2, 8, 0.1]]


def bell(t, centre, width):
    return 0.5 ** ((2 * (t - centre) / width) ** 2)


def trace(t=MINUTES, noise=1):
    peaks = sum(h * bell(t, c, 0.2) for h, c in zip([200, 40, 90], CENTRES, strict=True))
    return pd.Series(peaks + noise * np.random.default_rng(0).normal(size=len(t)), t)


def has_the_three_peaks(y):
    peaks = cl.detect_peaks(y).peaks
    assert [*peaks["centre"]] == pytest.approx(CENTRES, abs=0.04)
    assert [*peaks["end"] - peaks["start"]] == pytest.approx([0.4] * 3, rel=0.3)


def test_iou_is_that_of_sets_of_unit_lengths():
    boxes = np.random.default_rng(0).integers(1, 9, (30, 2)).cumsum(axis=1)
    sets = [{*range(*box)} for box in boxes]
    for box, own in zip(boxes, sets, strict=True):
        assert iou(box, boxes) == pytest.approx([len(own & s) / len(own | s) for s in sets])


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({}, [1, 3, 5]),
        ({"overlap": 0.1}, [1, 4, 5]),  # a box that is out suppresses no other
        ({"overlap": 8 / 11}, [1, 2, 3, 4, 5]),
        ({"threshold": 0.7}, [1, 3]),
        ({"threshold": 1}, []),
    ],
)
def test_suppression_by_hand(options, kept):
    run = cl.suppress(BOXES, **options)
    assert [*run.kept.index] == [f"x{i}" for i in kept] and repr(run) and cl.player(run)


def test_a_peak_is_claimed_once_and_only_in_its_own_trace():
    run = cl.match_peaks(BOXES, [[11, 20], [17, 28], [50, 60]])
    assert [step.is_hit for step in run.steps] == [True, False, True, False, False, False]
    assert (run.precision, run.recall, run.f1) == (2 / 6, 2 / 3, 4 / 9)
    found = pd.DataFrame({"sample": ["a", "b"], "start": 1, "end": 5, "score": 1})
    assert cl.match_peaks(found[:1], found[1:]).hits == 0
    nothing = cl.match_peaks(found[:0], found)
    assert nothing.recall == 0 and nothing.curve.empty and repr(nothing) and cl.player(nothing)
    assert not cl.explore.recall(found[:0], found).view._dom_classes


def test_the_gradient_is_that_of_finite_differences():
    surface, w = lessons(3, rng := np.random.default_rng(1)), SHAPE.random(rng)
    surface.X[:] += rng.normal(0, 0.1, surface.X.shape)  # the level ends would tie in pooling
    places = np.concatenate(
        [rng.choice(W.ravel(), 15) for W in SHAPE.tables(np.arange(len(w))) if W.size]
    )
    nudges = 1e-6 * (places[:, None] == np.arange(len(w)))
    slopes = [(surface.loss(w + h) - surface.loss(w - h)) / 2e-6 for h in nudges]
    assert surface.gradient(w)[places] == pytest.approx(slopes, rel=1e-4, abs=1e-6)


def test_new_simulated_traces_and_scikit_learns_curve():
    traces, truth = simulate(60, seed=0)  # the seed of the training, too
    found = cl.detect_peaks(traces, threshold=0.05).peaks
    usual = cl.match_peaks(found[found["score"] >= 0.5], truth)
    assert usual.precision > 0.9 and usual.recall > 0.88
    run = cl.match_peaks(found, truth)
    hits, scores = zip(*((s.is_hit, found["score"][s.box]) for s in run.steps), strict=True)
    precision, recall, _ = precision_recall_curve(hits, scores)
    theirs = np.column_stack([precision, recall * run.recall])[-2::-1]
    assert run.curve.to_numpy() == pytest.approx(theirs)
    explorer = cl.explore.recall(found, truth)
    assert f"{usual.recall:.1%}" in explorer.view.value
    explorer.dials["threshold"].value = 0.05
    assert f"{run.precision:.1%}" in explorer.view.value


def test_the_real_chromatogram_at_three_rates():
    y = cl.dataset("chromatograms").loc["time3"]
    tall = y.index[find_peaks(y, prominence=3e7)[0]].to_numpy()
    for every in (1, 2, 4):
        centres = cl.detect_peaks(y.iloc[::every]).peaks["centre"].to_numpy()
        assert len(tall) == 7 and abs(centres - tall[:, None]).min(axis=1).max() < 0.04
        assert len(centres) < 35
    check_workings(cl.detect_peaks(y))


@pytest.mark.parametrize("points", [201, 1001, 200_001])
@pytest.mark.parametrize("noise", [0, 1])
def test_any_sampling_rate(points, noise):
    has_the_three_peaks(trace(np.linspace(0, 10, points), noise))


@pytest.mark.parametrize(("unit", "offset"), [(1e-12, 0), (1e9, -3e12), (1, 1e7)])
def test_the_unit_and_offset_of_the_signal_change_nothing(unit, offset):
    ours, same = (cl.detect_peaks(y).found for y in (trace() * unit + offset, trace()))
    assert ours == pytest.approx(same, abs=1e-5)


def test_the_unit_and_order_of_the_axis_change_nothing():
    y, usual = trace(), cl.detect_peaks(trace()).found
    assert cl.detect_peaks(y.iloc[::-1]).found == pytest.approx(usual)
    assert cl.detect_peaks(y.rename(str)).found == pytest.approx(usual)
    assert cl.detect_peaks(y.rename(lambda t: 60 * t)).found == pytest.approx(
        usual * [60, 60, 60, 1]
    )
    assert cl.detect_peaks([*y]).found[:, 1] == pytest.approx(100 * usual[:, 1] + 1)


def test_uneven_axes_and_gaps():
    has_the_three_peaks(trace(1 / np.linspace(1 / 10, 1, 3000)))
    has_the_three_peaks(trace(np.random.default_rng(0).uniform(0, 10, 1500)))
    has_the_three_peaks(trace(np.append(MINUTES, MINUTES + 30)))


def test_drift_a_spike_and_coarse_digits():
    has_the_three_peaks(trace() + 300 * MINUTES)
    has_the_three_peaks(trace() + 400 * (MINUTES == 6))
    has_the_three_peaks(trace(noise=0.3).round())


@pytest.mark.parametrize(("count", "apart"), [(1, 60), (33, 60), (600, 170)])
def test_lone_crowded_and_very_many_peaks(count, apart):
    t = np.arange(count * apart)
    y = 50 * bell(t % apart, apart / 2, 20) + np.random.default_rng(0).normal(size=len(t))
    assert len(cl.detect_peaks(y).peaks) == count


def test_flat_traces_and_noise_have_no_peaks():
    noise = np.random.default_rng(0).normal(size=(10, 1000))
    assert noise_of(noise.ravel()) == pytest.approx(1, abs=0.05)
    for bare in (0 * MINUTES, 0 * MINUTES + 0.3, 7 * MINUTES, (0.3 * noise).round(), [1] * 5):
        run = cl.detect_peaks(bare)
        assert [*run.peaks] == ["sample", "start", "centre", "end", "score"] and run.peaks.empty
    assert "No peak was found" in repr(run) and cl.player(run)
    assert len(cl.detect_peaks(np.vstack([noise, gaussian_filter1d(noise, 1)])).peaks) <= 2


def test_a_traces_peaks_do_not_depend_on_its_company():
    table = pd.DataFrame({"flat": 0 * trace(), "ours": trace(), "tall": 1e6 * trace()}).T
    peaks = cl.detect_peaks(table).peaks
    assert [*peaks["sample"]] == ["ours"] * 3 + ["tall"] * 3
    assert peaks.iloc[:3, 1:].to_numpy() == pytest.approx(cl.detect_peaks(trace()).found)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.detect_peaks([1, 2, 1]), "at least 5 points"),
        (lambda: cl.detect_peaks(trace(), threshold=50), "from 0.01 to 1"),
        (lambda: cl.detect_peaks(trace(), peak_width=20), "axis's units"),
        (lambda: cl.detect_peaks(trace(), peak_width=0), "axis's units"),
        (lambda: cl.suppress([[1, 2]]), "start, end, score"),
        (lambda: cl.suppress([[1, 2, 1], [4, 4, 1]]), "do not: x2"),
        (lambda: cl.suppress(simulate(5)[1].assign(score=1)), "several samples"),
        (lambda: cl.match_peaks(BOXES, []), "no true boxes"),
        (lambda: cl.match_peaks(BOXES, simulate(5)[1]), "column 'sample'"),
    ],
)
def test_refusals(call, message):
    with pytest.raises(cl.InputError, match=message):
        call()


def test_solve_reads_an_instruments_two_columns(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    trace().round(3).rename(lambda t: round(t, 2)).rename_axis("Time (min)").rename("mAU").to_csv(
        "run.csv"
    )
    solve = ["solve", "detect_peaks", "run.csv"]
    said = command(*solve, "--out", "peaks.csv").output
    assert [*pd.read_csv("peaks.csv")["centre"]] == pytest.approx(CENTRES, abs=0.04), said
    assert "only simulated peaks" in said
    assert "axis's units" in refusal(command(*solve, "--peak-width", 30))
    assert "Peaks found: 3" in command(*solve, "--peak-width", 0.25).output
    box = cl.explore.own_data((tmp_path / "run.csv").read_text())
    box.dials["method"].value, box.dials["samples"].value = "detect_peaks", "columns"
    assert "cl.detect_peaks(table)" in box.view.children[0].value
