"""One update of a convolutional network by hand."""

from random import Random
from typing import Any

import numpy as np

from chemolab.algorithms.convnet import convnet
from chemolab.algorithms.convolution import Convolution
from chemolab.explain.frame import Sentence
from chemolab.explain.words import vector
from chemolab.practice import mistakes as known
from chemolab.practice.labels import numbered
from chemolab.practice.mistakes import Mistake
from chemolab.practice.number_parts import Numbers
from chemolab.practice.topic import Problem, Setting, Steps, given, named, topic
from chemolab.translation import later, say

KERNEL_REVERSED = Mistake(
    later("The kernel was turned round"),
    later("Put its first weight on the first point of the window."),
    22,
    id="kernel_reversed",
)
NO_RELU = Mistake(
    later("A negative sum was kept"),
    later("Make every negative sum 0 before you pool."),
    22,
    id="no_relu",
)
POOLED_BY_MEAN = Mistake(
    later("Each pair was averaged"),
    later("Keep the larger of the two."),
    22,
    id="pooled_by_mean",
)
BLAME_PAST_RELU = Mistake(
    later("Blame was passed to a sum that ReLU had cut off"),
    later("Give it δ = 0: a small change in that sum changes nothing."),
    22,
    id="blame_past_relu",
)
ONE_WINDOW = Mistake(
    later("Only the first window with a δ was counted"),
    later("Add over all of them, since they share the kernel."),
    22,
    id="one_window",
)
LAYER, RATE = Convolution(1, 3, 1), 0.01


def a_short_trace(rng: Random) -> Problem | None:
    """ReLU cuts off one pair of the three, and the other two both bear on the kernel."""
    x, kernel = [rng.randint(0, 6) for _ in range(8)], rng.sample([-3, -2, -1, 1, 2, 3], 3)
    pairs = (LAYER.windows(np.array(x)) @ kernel).reshape(3, 2)
    if (pairs.max(axis=1) > 0).sum() != 2 or not pairs.all() or not np.diff(pairs).all():
        return None
    out = rng.sample([-2, -1, 1, 2, 3], 3)
    target = int(pairs.max(axis=1).clip(0) @ out) + rng.choice([-4, -3, -2, 2, 3, 4])
    return {"x": x, "kernel": kernel, "out": out, "target": target}


@topic(later("One update of a kernel"), lesson=22, draw=a_short_trace)
def convolution(x: list[int], kernel: list[int], out: list[int], target: int) -> Steps:
    story = later(
        "The kernel {kernel} slides along this trace. Then come ReLU, pooling in pairs, and an "
        "output that only adds up, with the weights {out}. There are no biases. The target is "
        "t = {target}. Update the kernel once, with η = {rate}."
    )
    options: dict[str, Any] = {"kernels": 1, "width": 3, "pool": 2, "bias": False, "epochs": 1}
    options |= {"rule": "plain", "rate": RATE, "start": [[kernel], [out]], "target": [target]}
    points = [*map(str, range(1, 9))]
    yield Setting(
        [
            Sentence(
                say(story, kernel=vector(kernel), out=vector(out), target=float(target), rate=RATE)
            ),
            given([say("point"), *points], ["x"], [x]),
            Sentence(say("Window 1 gives the sum {sum}.", sum=float(np.dot(x[:3], kernel)))),
        ],
        lambda: convnet(named([x], ["x"], points), **options),
    )
    windows, w, v = LAYER.windows(np.array(x, dtype=float)), np.array(kernel), np.array(out)
    pairs, weights = numbered(later("pair {number}"), 3), ["w1", "w2", "w3"]
    sums = yield Numbers(
        "sums",
        say("What sums do the other windows give?"),
        windows[1:] @ w,
        columns=numbered(later("window {number}"), 6)[1:],
        hint=say("Window 1 is points 1 to 3, and window 2 is points 2 to 4. Multiply, and add."),
        mistakes=[(KERNEL_REVERSED, windows[1:] @ w[::-1])],
    )
    sums = np.reshape([windows[0] @ w, *sums], (3, 2))
    kept = yield Numbers(
        "kept",
        say("What is left after ReLU and pooling?"),
        sums.clip(0).max(axis=1),
        columns=pairs,
        hint=say("The pairs are windows 1 and 2, 3 and 4, and 5 and 6."),
        mistakes=[(NO_RELU, sums.max(axis=1)), (POOLED_BY_MEAN, sums.clip(0).mean(axis=1))],
    )
    error = yield Numbers(
        "delta_o",
        say("Work out the output o. What is its δ?"),
        v @ kept - target,
        columns=["δ(o)"],
        hint=say("An output that only adds up has δ = o − t."),
        mistakes=[(known.TARGET_FIRST, target - v @ kept)],
    )
    deltas = yield Numbers(
        "deltas",
        say("In each pair, what is the δ of the window with the larger sum?"),
        error * v * (kept > 0),
        columns=pairs,
        hint=say("δ(o) × the pair's weight × ReLU's slope, which is 1 or 0."),
        mistakes=[(BLAME_PAST_RELU, error * v)],
    )
    shares = deltas[:, None] * windows[sums.argmax(axis=1) + np.arange(0, 6, 2)]
    g = yield Numbers(
        "gradient",
        say("What is the kernel's gradient?"),
        shares.sum(axis=0),
        columns=weights,
        hint=say("Multiply the three points of each of those windows by its δ, and add the rows."),
        mistakes=[(ONE_WINDOW, shares[(deltas != 0).argmax()])],
    )
    yield Numbers(
        "kernel",
        say("What is the new kernel?"),
        w - RATE * g,
        columns=weights,
        beside=True,
        hint=say("Subtract η times the gradient."),
        mistakes=[(known.UPHILL, w + RATE * g), (known.WHOLE_GRADIENT.as_slip, w - g)],
    )
