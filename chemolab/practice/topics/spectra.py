"""Smoothing and scatter correction by hand."""

from random import Random

import numpy as np

from chemolab.algorithms.msc import msc as correction
from chemolab.algorithms.savgol import savgol as smoothing
from chemolab.algorithms.savgol import window_weights
from chemolab.explain.frame import Sentence
from chemolab.numerals import number
from chemolab.practice import mistakes as known
from chemolab.practice.labels import numbered
from chemolab.practice.number_parts import Numbers
from chemolab.practice.topic import Problem, Setting, Steps, given, named, summing_to_0, topic
from chemolab.translation import later, say


def a_noisy_peak(rng: Random) -> Problem:
    height, top = rng.randint(8, 20), rng.choice([2.5, 3, 3.5])
    return {"x": [round(height / (1 + (k - top) ** 2 / 2)) + rng.randint(0, 4) for k in range(7)]}


@topic(later("Smoothing with a window of five"), lesson=19, draw=a_noisy_peak)
def savgol(x: list[int]) -> Steps:
    points, places = numbered(later("point {number}"), 7), [*map(number, range(-2, 3))]
    c = (35 * window_weights(5, 2, 0)[2]).round()
    story = say(
        "A detector gives these seven readings across a peak. Smooth the middle three with the "
        "Savitzky-Golay weights below, which are for five points and a parabola."
    )
    yield Setting(
        [
            Sentence(story),
            given([say("point"), *map(str, range(1, 8))], ["x"], [x]),
            given(["j", *places], ["35 c"], [c.tolist()]),
        ],
        lambda: smoothing(named([x], ["x"], points), 5),
        last_step=4,
    )
    windows = np.array([x[k : k + 5] for k in range(3)], dtype=float)
    sums = yield Numbers(
        "sums",
        say("For each point, multiply its window by the row 35 c, and add."),
        windows @ c,
        columns=points[2:5],
        hint=say("The window of point 3 is points 1 to 5. Always use the readings as measured."),
        mistakes=[
            (known.WEIGHTS_UNSIGNED, windows @ abs(c)),
            (known.NO_WEIGHTS.as_slip, windows.sum(axis=1)),
        ],
    )
    yield Numbers(
        "smoothed",
        say("What are the smoothed values?"),
        sums / 35,
        columns=points[2:5],
        hint=say("The weights must add up to 1, so that a flat line stays as it is."),
        mistakes=[(known.BY_WINDOW, sums / 5)],
    )
    slopes = windows @ window_weights(5, 2, 1)[2]
    yield Numbers(
        "slopes",
        say("The weights (−2, −1, 0, 1, 2) / 10 give the first derivative. What is it?"),
        slopes.round(9),
        columns=points[2:5],
        hint=say("Use the same windows of readings. A rising signal has a positive derivative."),
        mistakes=[(known.WINDOW_REVERSED, -slopes), (known.BY_WINDOW, 2 * slopes)],
    )


def two_powders(rng: Random) -> Problem | None:
    """One line fits exactly but for a residual, which is the chemistry that MSC keeps."""
    shape, residual = np.array(summing_to_0(rng, 4, 3)), np.array(summing_to_0(rng, 4, 1))
    if len({*shape}) < 3 or abs(shape).max() > 3 or not residual.any() or shape @ residual:
        return None
    r, slope = rng.randint(24, 40) + 4 * shape, rng.choice([0.5, 0.75, 1.25, 1.5])
    x = r.mean() + rng.choice([-5, -4, -3, 3, 4, 5]) + slope * 4 * shape + residual
    return {"X": np.array([x, 2 * r - x], dtype=int).tolist()}


@topic(later("Multiplicative scatter correction"), lesson=19, draw=two_powders)
def msc(X: list[list[int]]) -> Steps:
    bands, x = numbered(later("band {number}"), 4), np.array(X[0], dtype=float)
    story = say(
        "Two powders of different grain size give these absorbances, times 100. Correct the "
        "spectrum x of A against their mean spectrum r."
    )
    yield Setting(
        [Sentence(story), given([say("powder"), *bands], ["A", "B"], X)],
        lambda: correction(named(X, "AB", bands)),
        last_step=1,
    )
    r = yield Numbers(
        "reference",
        say("What is the mean spectrum r?"),
        np.mean(X, axis=0),
        columns=bands,
        hint=say("Average the two powders at each band."),
        mistakes=[(known.MEAN_NOT_DIVIDED.as_slip, np.sum(X, axis=0))],
    )
    dr, dx = r - r.mean(), x - x.mean()
    products, squares = yield Numbers(
        "sums",
        say("Subtract its own mean from r, and its own from x. Then find these two sums."),
        np.array([dr @ dx, dr @ dr]),
        columns=["Σ Δr Δx", "Σ Δr²"],
        hint=say("Δr is r less the mean of its four values, and Δx is x less the mean of its own."),
        mistakes=[(known.SUMS_NOT_CENTRED, np.array([r @ x, r @ r]))],
    )
    b = yield Numbers(
        "slope",
        say("What is the slope of the line x = a + b r?"),
        products / (squares or np.nan),
        columns=["b"],
        hint=say("Divide the sum of the products by the sum of the squares."),
        mistakes=[(known.SLOPE_INVERTED, squares / (products or np.nan))],
    )
    a = yield Numbers(
        "offset",
        say("What is its offset?"),
        x.mean() - b * r.mean(),
        columns=["a"],
        trivial=(),
        beside=True,
        hint=say("The line goes through the two means."),
        mistakes=[(known.OFFSET_WITHOUT_SLOPE, x.mean() - r.mean())],
    )
    b = b or np.nan
    yield Numbers(
        "z",
        say("What is the corrected spectrum?"),
        (x - a) / b,
        columns=bands,
        hint=say("Undo the line: first the offset, and then the slope."),
        mistakes=[(known.DIVIDED_FIRST, x / b - a), (known.SLOPE_MULTIPLIED, (x - a) * b)],
    )
