import numpy as np
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose

import chemolab as cl
from chemolab.algorithms.som import schedule


def test_one_step_as_neupy(reference):
    given, values = (reference["kohonen_one_step"][part] for part in ("input", "values"))
    run = cl.som([given["x"]], (1, 3), 1, given["rate"], given["radius"], start=given["W"])
    assert_allclose(run.weights, values["W"], atol=1e-9)


def test_a_whole_training_as_minisom(wine):
    X = cl.autoscale(wine).table.drop(columns="class").to_numpy()
    theirs, count = MiniSom(4, 5, 13, sigma=2.5, random_seed=0), 3 * len(X)
    ours = cl.som(X, (4, 5), 3, start=theirs.get_weights().reshape(20, 13), shuffle=False)
    # It has no geometric decay of its own.
    theirs._learning_rate_decay_function = lambda _, t, n: 0.5 * 0.04 ** (t / n)
    theirs._sigma_decay_function = lambda _, t, n: 2.5 * 0.2 ** (t / n)
    theirs.train(X, count)
    assert_allclose(ours.weights, theirs.get_weights().reshape(20, 13), atol=1e-9)
    placed = ours.place()
    assert placed[["row", "column"]].to_numpy().tolist() == [
        [r + 1, c + 1] for r, c in map(theirs.winner, X)
    ]
    assert placed["distance"].mean() == pytest.approx(theirs.quantization_error(X))


def test_every_sample_is_seen_in_every_epoch():
    rows = [i for i, _, _ in schedule(7, 3, 0.5, 2, np.random.default_rng(0))]
    assert [sorted(rows[k : k + 7]) for k in (0, 7, 14)] == [list(range(7))] * 3
    assert rows[:7] != rows[7:14]


def test_by_default_a_sorted_table_gets_regions_for_all_its_classes(wine):
    for seed in range(3):
        placed = cl.som(cl.autoscale(wine).table, seed=seed).place()
        commonest = wine["class"].groupby(placed["unit"]).transform(lambda c: c.mode()[0])
        assert (commonest == wine["class"]).groupby(wine["class"]).mean().min() > 0.85


def test_a_chain_puts_itself_in_order():
    for seed in range(5):
        steps = np.diff(cl.som(np.linspace(0, 1, 50), (1, 8), seed=seed).weights["v1"])
        assert (steps > 0).all() or (steps < 0).all()


def test_the_u_matrix():
    run = cl.som([0], (2, 2), 1, radius=0, start=[0, 1, 3, 7])
    assert run.u_matrix.to_numpy().tolist() == [[2, 3.5], [3.5, 5]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shape": 5}, "rows and columns"),
        ({"shape": (99, 99)}, "2,500"),
        ({"rate": 2}, "at most 1"),
        ({"start": [1]}, "start has 1"),
    ],
)
def test_faults(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.som([1, 2, 3], **options)
