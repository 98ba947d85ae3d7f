"""Long work shows one bar, and after an interruption the same call goes on from there."""

import signal
import time
from functools import partial
from itertools import count

import pytest
import tqdm.auto
from sklearn.neighbors import KNeighborsClassifier

import chemolab as cl
from chemolab import progress, resuming
from chemolab.algorithms import pca

WINE = cl.dataset("wine").iloc[::6]


@pytest.fixture
def bars(monkeypatch):
    made = []

    class Bar:
        def __init__(self, total, unit, **_):
            self.total, self.unit, self.remarks, self.closed = total, unit, [], False
            made.append(self)

        def set_postfix_str(self, remark):
            self.remarks.append(remark)

        def close(self):
            self.closed = True

    monkeypatch.setattr(tqdm.auto, "tqdm", Bar)
    monkeypatch.setattr(progress, "PATIENCE", 0)
    monkeypatch.setattr(progress, "REDRAW", 0)
    return made


@pytest.fixture
def turns(monkeypatch):
    """Counts the turns of all work, and presses Ctrl+C in those that are listed."""
    numbers, turn = count(1), progress.Meter.turn

    def counted(meter, *remark):
        turn(meter, *remark)
        counted.units.append(meter.unit)
        for _ in range(counted.presses.count(next(numbers))):
            signal.raise_signal(signal.SIGINT)

    counted.units, counted.presses = [], []
    monkeypatch.setattr(progress.Meter, "turn", counted)
    monkeypatch.setattr(resuming, "_WAITING", {})
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield counted
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler


def test_trainings_within_a_validation_are_remarks_on_its_bar(bars):
    cl.cross_validate(cl.backprop, WINE, cl.autoscale, folds=3, epochs=4)
    (bar,) = bars
    assert (bar.total, bar.unit, bar.closed) == (3, "fold", True)
    assert bar.remarks.count("epoch 2/4") == 3


def test_a_single_fold_leaves_the_bar_to_its_training(bars):
    cl.cross_validate(cl.backprop, WINE, cl.autoscale, holdout=0.3, epochs=4)
    assert [(bar.total, bar.unit) for bar in bars] == [(4, "epoch")]


def test_a_long_eigenproblem_shows_a_clock_while_it_lasts(bars, monkeypatch):
    def slow(*arguments):
        while not bars:
            time.sleep(0.001)
        return plain(*arguments)

    expected, plain = cl.pca(WINE).eigenvalues, pca._widths_and_axes
    monkeypatch.setattr(pca, "SLOW", 0)
    monkeypatch.setattr(pca, "_widths_and_axes", slow)
    assert cl.pca(WINE).eigenvalues.equals(expected)
    assert [(bar.total, bar.unit, bar.closed) for bar in bars] == [
        (0, "principal components", True)
    ]


def test_short_work_has_no_bar(bars, monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE", 60)
    cl.cross_validate(cl.knn, WINE)
    assert not bars


def validated(method, scale=cl.autoscale, **options):
    return cl.cross_validate(method, WINE.copy(), scale, **options).predicted.tolist()


LONG = {
    "validation": lambda: validated(cl.knn, [cl.autoscale, partial(cl.pca, components=2)]),
    "of an estimator": lambda: validated(KNeighborsClassifier(3)),
    "of trainings": lambda: validated(cl.backprop, folds=3, epochs=4, batch=5),
    "backprop": lambda: cl.backprop(WINE, scale=cl.autoscale, epochs=9, batch=5).w.tolist(),
    "convnet": lambda: cl.convnet(WINE, scale=cl.autoscale, epochs=9).w.tolist(),
    "descend": lambda: cl.descend([1, 2, 4], [2, 3, 7], epochs=9).log.table[:, 1].tolist(),
    "components": lambda: cl.plsda(WINE, scale=cl.autoscale).trial.left_out.tolist(),
    "som": lambda: cl.som(WINE.copy(), (2, 2), 9, scale=cl.autoscale).W.tolist(),
}


@pytest.mark.parametrize("name", LONG)
def test_the_same_call_goes_on_to_the_same_result_and_does_nothing_twice(name, turns):
    whole, needed = LONG[name](), len(turns.units)
    turns.presses += [needed + 2, needed + 7]
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt, match=r"Interrupted at \w+ \d+ of \d+\. Make the"):
            LONG[name]()
    assert LONG[name]() == whole
    assert len(turns.units) == 2 * needed
    assert not resuming._WAITING


def test_another_call_takes_nothing_from_the_interrupted_one(turns):
    priors, changed = dict.fromkeys(WINE["class"], 1), WINE.copy()
    changed.iloc[-1, -1] += 1
    turns.presses.append(5)
    with pytest.raises(KeyboardInterrupt):
        validated(cl.lda, priors=priors)
    cl.cross_validate(cl.lda, changed, cl.autoscale, priors=priors)
    priors[WINE["class"].iloc[0]] = 2
    validated(cl.lda, priors=priors)
    assert turns.units.count("fold") == 5 + 2 * len(WINE)


def own_method(table):
    return cl.knn(table)


def test_a_users_function_may_have_changed_and_so_starts_afresh(turns):
    turns.presses.append(5)
    with pytest.raises(KeyboardInterrupt) as stop:
        validated(own_method)
    assert not str(stop.value)
    validated(own_method)
    assert turns.units.count("fold") == 5 + len(WINE)


def test_a_second_press_does_not_wait_and_a_broken_loop_is_not_kept(turns):
    def work():
        yield str
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        pytest.fail("It waited.")

    with pytest.raises(KeyboardInterrupt):
        resuming.to_the_end(partial(work), 2, "turn")
    assert not resuming._WAITING
