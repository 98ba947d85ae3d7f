"""The simulated reactor, against the lecture's values and the loop's transfer functions."""

import io
from dataclasses import replace

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from scipy.signal import lfilter

import chemolab as cl
from chemolab.algorithms.feedback import growth, hold
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.tuner import Learner
from chemolab.explain.story import story_of
from chemolab.explain.worksheets import worksheet
from tests.explain.test_frames import check_workings
from tests.practice.strategies import variants
from tests.words.pseudo import visible

pytestmark = pytest.mark.filterwarnings("error")

POOR = [0.3, 0.1, 0.05]
SHIFT = {"delay": 4, "smith": True, "minutes": 299, "noise": 0.02}
SHIFT["set_point"] = {k: 1 - k // 30 % 2 for k in range(0, 300, 30)}
AT_ONCE = [0, 0.5, 0.75, 0.875, 0.9375]


def test_the_lectures_values():
    assert_allclose(cl.control().history["reading"][:5], AT_ONCE)
    late = [*[0] * 5, 0.5, 1, 1.5, 2, 2.5, 2.75, 2.75, 2.5]
    assert_allclose(cl.control(delay=4).history["reading"][:13], late)
    assert_allclose(cl.control(delay=4, smith=True).history["reading"][:9], [0] * 4 + AT_ONCE)


@pytest.mark.parametrize(
    ("delay", "believed", "error"),
    [(0, None, 0), (2, None, 0), (4, 4, 0), (4, 3, 0.3), (2, 5, -0.4)],
)
def test_the_loop_follows_its_transfer_functions(delay, believed, error):
    smith = {"smith": True, "model_delay": believed, "model_error": error} if believed else {}
    signals = {"set_point": {40: -2, 0: 1}, "disturbance": {20: 0.5}, "noise": 0.05}
    run = cl.control([0.9, 0.2, 0.3], delay=delay, minutes=80, renewal=0.3, **smith, **signals)
    q, minutes = Polynomial([0, 1]), np.arange(81)  # q: a minute ago
    rule, lag, inflow = 0.9 * (1 - q) + 0.2 + 0.3 * (1 - q) ** 2, 1 - 0.7 * q, 0.3 * q
    inner = (1 - q) * lag + (rule * inflow * (1 + error) * (1 - q**believed) if believed else 0)
    closed = inner + rule * inflow * q**delay
    r, v = np.where(minutes < 40, 1, -2), 0.5 * (minutes >= 20)
    expected = lfilter((rule * inflow).coef, closed.coef, r - run.loop.noise)
    expected += lfilter((inner * inflow).coef, (closed * lag).coef, v)
    assert_allclose(run.history["concentration"], expected, atol=1e-9)
    assert growth(run.loop, run.loop.gains) == pytest.approx(1 / abs(closed.roots()).min())


@pytest.mark.parametrize("delay", range(7))
def test_stability_is_known_before_any_swing_shows(delay):
    """With Kp = 4 Ki the loop is c(k) = c(k − 1) + Ki e(k − 1 − d), with a known limit."""
    limit = 2 * np.cos(delay * np.pi / (2 * delay + 1))
    for share in (0.99, 1.01):
        run = cl.control(np.array([4, 1, 0]) * limit * share, delay=delay, minutes=1)
        assert run.stable == (share < 1)


def test_settling():
    assert cl.control().settled == 5  # 0.5⁵ is the first power under 5%
    assert_allclose(cl.control(minutes=3).mean_gap, (1 + 0.5 + 0.25 + 0.125) / 4)
    short = cl.control([2, 0, 0])  # P alone stops at Kp / (1 + Kp)
    assert short.stable and short.settled is None and short.steps[-1].c == pytest.approx(2 / 3)
    assert cl.control(delay=2, minutes=2).settled is None  # it is only passing the set point


@pytest.mark.parametrize(
    "options",
    [
        {"delay": 4},
        {"gains": [1e6] * 3, "set_point": -1e6, "delay": 100},
        {"gains": [1e6] * 3, "renewal": 0.001, "tune": True, "rate": 1000, "rule": "plain"},
        {"gains": [9, 3, 1], "set_point": 1e-9, "smith": True, "model_error": 10, "delay": 9},
        {"gains": POOR, **SHIFT, "model_delay": 2, "tune": True},
    ],
)
def test_an_unstable_loop_ends_with_a_sentence(options):
    run = cl.control(**options | {"minutes": 10_000})
    assert run.stopped and not run.stable and run.settled is None and run.mean_gap == np.inf
    assert np.isfinite(run.history.to_numpy()).all()
    assert f"unstable. It was stopped at minute {run.history.index[-1]}," in repr(run)
    cl.plot(run).savefig(io.BytesIO(), dpi=20)


@pytest.mark.parametrize("smith", [{}, {"smith": True, "delay": 3, "model_error": 0.4}])
def test_the_networks_gradient_against_finite_differences_of_the_loop_itself(smith):
    run = cl.control(POOR, minutes=9, set_point={0: 1, 7: 3, 8: 1}, tune=True, **smith)
    w = run.tuner.shape.random(np.random.default_rng(1))

    class Fixed(Learner):
        """Makes minute 7's move with the weights `nudged`, and all others with w."""

        def __init__(self, nudged):
            super().__init__(run.tuner, "plain", 0, np.random.default_rng(0))
            self.weights = iter([*[w] * 7, nudged, w, w])

        def gains(self, terms):
            return self.tuner.gains(next(self.weights), terms)

    def loss(nudged):
        return ((3 - [*hold(run.loop, Fixed(nudged))][8].p) / 3) ** 2 / 2

    measured = [(loss(w + h) - loss(w - h)) / 2e-6 for h in 1e-6 * np.eye(len(w))]
    hindsight = [*hold(run.loop, Fixed(w))][8].learnt
    assert abs(np.array(measured)).min() > 1e-7
    assert_allclose(hindsight.gradient(w), measured, rtol=1e-4, atol=1e-9)
    assert hindsight.loss(w + 0.1) == pytest.approx(loss(w + 0.1))


def test_the_network_starts_at_the_given_gains_and_meets_the_same_noise():
    fixed, idle = cl.control(POOR, **SHIFT), cl.control(POOR, tune=True, rate=0, **SHIFT)
    assert_allclose(idle.history["feed"], fixed.history["feed"], atol=1e-12)
    assert replace(idle, tuner=None).history.columns.equals(fixed.history.columns)


def test_tuning_is_seeded_and_does_not_depend_on_the_unit():
    def gains(r, seed):
        return cl.control(POOR, set_point=r, tune=True, seed=seed).steps[-1].gains

    assert_allclose(gains(1, 3), gains(2500, 3))
    assert not np.allclose(gains(1, 3), gains(1, 4))


@pytest.mark.parametrize("seed", range(5))
def test_the_network_beats_its_start_and_not_well_chosen_gains(seed):
    poor, good = (cl.control(gains, seed=seed, **SHIFT).mean_gap for gains in (POOR, [2, 0.5, 0]))
    assert good < cl.control(POOR, tune=True, seed=seed, **SHIFT).mean_gap < poor / 2


@pytest.mark.parametrize("rule", RULES)
def test_every_rule_raises_gains_that_are_too_low(rule):
    run = cl.control(POOR, minutes=8, tune=True, rule=rule)
    assert run.steps[-1].gains[1] > POOR[1]
    check_workings(run)


RARE = [
    {"set_point": {2: -40, 9: 25}, "disturbance": {4: -7}, "noise": 0.5, "delay": 1},
    {"gains": [1, 0.2, 0.3], "delay": 3, "smith": True, "model_delay": 1, "model_error": 0.5},
    {"gains": [30, 0, 0], "set_point": 0.002},
    {"gains": [0, 0, 0], "set_point": 0},
]


@pytest.mark.parametrize("options", RARE)
def test_rare_frames_add_up(options):
    check_workings(run := cl.control(minutes=12, **options))
    assert "simulated" in story_of(run).title
    assert len([*worksheet(story_of(run))]) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gains": [2, 0.5]}, "three numbers"),
        ({"gains": "210"}, "three numbers"),
        ({"gains": [2, -1, 0]}, "Ki must be from 0"),
        ({"gains": [2, 1, np.nan]}, "Kd must be a finite number"),
        ({"delay": 1.5}, "delay must be a whole number"),
        ({"minutes": 0}, "minutes must be from 1"),
        ({"renewal": 0}, "renewal must be from 0.001 to 1"),
        ({"set_point": [1, 2]}, "each new value under its minute"),
        ({"set_point": np.inf}, "set_point must be a finite number"),
        ({"disturbance": {31: 1}}, "A minute in disturbance must be from 0 to 30"),
        ({"model_delay": 0}, "Add smith=True"),
        ({"model_error": 0.2}, "Add smith=True"),
        ({"tune": True, "delay": 1}, "Add smith=True"),
        ({"smith": "no"}, "True or False"),
        ({"dealy": 2}, "Did you mean 'delay'"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.control(**options)


def test_the_explorer():
    explorer = cl.explore.reactor()

    def said(**dials):
        for name, value in dials.items():
            explorer.dials[name].value = value
        return " ".join(visible(explorer.view.value).split())

    assert "PID alone is unstable with Smith settles in 5 min" in said()
    assert "with Smith is unstable" in said(effect_error=-80)
    assert "delay of 0 min, and 100%" in said(effect_error=0, delay=1, delay_error=-2)


def test_the_practice_keys_are_their_recorded_runs():
    names = {"c": "concentration", "e": "error", "u": "feed", "m": "model", "p": "prediction"}
    for question in [*variants("pid")[:20], *variants("smith")[:20]]:
        history = question.setting.solution().history
        for (symbol, minute), answer in question.key.items():
            assert answer == pytest.approx(history.loc[int(minute), names[symbol]])
