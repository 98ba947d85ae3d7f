"""One unit of a network, in integers."""

from random import Random

import numpy as np

from chemolab.algorithms.backprop import NO_ROWS
from chemolab.algorithms.fixed_point import FixedAnswer, converted
from chemolab.algorithms.integers import exponent, limits, rounded, saturated
from chemolab.algorithms.layers import Dense, Shape, linear, relu
from chemolab.algorithms.network import Coding, Task, trained
from chemolab.algorithms.training import as_settings
from chemolab.explain.frame import Sentence
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.practice.labels import label
from chemolab.practice.mistakes import Mistake
from chemolab.practice.number_parts import Numbers
from chemolab.practice.topic import Problem, Setting, Steps, given, named, topic
from chemolab.translation import later, say

BITS, INPUTS = 8, ["x1", "x2", "x3"]
HIGH = limits(BITS)[1]

TOO_FINE = Mistake(
    later("The scale was one at which the largest weight does not fit"),
    later("Take the weight farthest from 0, whatever its sign. Times the scale, it must fit."),
    22,
    id="scale_too_fine",
)
CHOPPED = Mistake(
    later("The decimals were cut off"),
    later("Round to the nearest integer."),
    22,
    id="decimals_cut_off",
)
NOT_SATURATED = Mistake(
    later("An integer was left beyond the limit"),
    later("Saturate it: what does not fit stays at the nearer limit."),
    22,
    id="not_saturated",
)
ONE_SCALE = Mistake(
    later("The bias was given only the weights' scale"),
    later("Multiply it by both scales, since it is added to products that carry both."),
    22,
    id="bias_on_one_scale",
)
NARROW = Mistake(
    later("The accumulator was saturated"),
    later("Keep the whole sum. The accumulator is wide enough for it."),
    22,
    id="narrow_accumulator",
)
NO_BIAS = Mistake(
    later("The bias was left out of the accumulator"),
    later("Add its integer to the products."),
    22,
    id="accumulator_without_bias",
)
WHOLE_SCALE = Mistake(
    later("The divisor was the accumulator's whole scale"),
    later("Divide that by the output's scale, which must be left on."),
    22,
    id="whole_scale_taken_off",
)


def one_unit(rng: Random) -> Problem | None:
    """One input saturates, nothing lies near a half, and the output is positive and fits."""
    e_x, e_w, e_y = rng.randint(3, 6), rng.randint(4, 7), rng.randint(2, 5)
    x = [round(rng.uniform(*span) / 2**e_x, 2) for span in ((135, 190), (15, 120), (-120, -15))]
    w = [round(rng.choice([-1, 1]) * rng.uniform(12, 125) / 2**e_w, 2) for _ in INPUTS]
    rng.shuffle(x)
    bias = rng.choice([-1, 1]) * rng.randint(1, 9) / 10
    exact = [*np.ldexp(x, e_x), *np.ldexp(w, e_w), bias * 2 ** (e_x + e_w)]
    whole = rounded(np.array(exact), 0)
    output = (saturated(whole[:3], BITS) @ whole[3:6] + whole[6]) / 2 ** (e_x + e_w - e_y)
    suits = exponent(max(map(abs, w)), BITS) == e_w and 10 < output < HIGH and e_x + e_w > e_y + 3
    if not suits or any(abs(value % 1 - 0.5) < 0.06 for value in (*exact, output)):
        return None
    return {"x": x, "w": w, "bias": bias, "x_scale": 2**e_x, "y_scale": 2**e_y}


def worked(x: list[float], w: list[float], bias: float, scales: list[int]) -> FixedAnswer:
    """The unit, in a network whose training has nothing to correct, and so keeps the weights."""
    shape = Shape((Dense(len(x), 1, relu), Dense(1, 1, linear)))
    sample, weights = named([x], ["x"], INPUTS), np.array([*w, bias, 1, 0])
    Y = shape.outputs(weights, sample.X)
    task = Task(sample, Coding(Names(["y"]), of_classes=False), Y, True, NO_ROWS)
    settings = as_settings(1, "plain", 0.1, 1, None, 0, None, None, False, 0)
    network = trained(task, shape, sample.X, weights, settings)
    return converted(network, BITS, [HIGH / scale for scale in (*scales, 1)]).explain(sample)


@topic(later("One unit in integers"), lesson=22, draw=one_unit)
def fixed_point(x: list[float], w: list[float], bias: float, x_scale: int, y_scale: int) -> Steps:
    story = later(
        "A ReLU unit with a bias of {bias} is to run in 8 bits, from −128 to 127. The training "
        "samples have fixed the scale of its inputs at {inputs}, and that of its output at "
        "{output}. Work it for this new sample."
    )
    yield Setting(
        [
            Sentence(say(story, bias=number(bias), inputs=x_scale, output=y_scale)),
            given(["", *INPUTS], [say("input"), say("weight")], [x, w]),
        ],
        lambda: worked(x, w, bias, [x_scale, y_scale]),
        last_step=3,
    )
    exact = np.array(x) * x_scale
    inputs = yield Numbers(
        "inputs",
        say("What are the inputs, as integers?"),
        saturated(rounded(exact, 0), BITS),
        columns=INPUTS,
        hint=say("Multiply by the inputs' scale, round, and saturate."),
        mistakes=[(NOT_SATURATED, rounded(exact, 0)), (CHOPPED, saturated(np.trunc(exact), BITS))],
    )
    finest = 2.0 ** exponent(max(map(abs, w)), BITS)
    w_scale = yield Numbers(
        "scale",
        say("Which power of two is the weights' scale?"),
        finest,
        columns=[label(later("the weights' scale"))],
        trivial=(0, 1),
        hint=say("Go on doubling for as long as every weight, times the scale, still fits."),
        mistakes=[(TOO_FINE.as_slip, 2 * finest)],
    )
    exact = np.array(w) * w_scale
    weights = yield Numbers(
        "weights",
        say("What are the weights, as integers?"),
        rounded(exact, 0),
        columns=["w1", "w2", "w3"],
        beside=True,
        hint=say("Multiply by the weights' scale, and round."),
        mistakes=[(CHOPPED, np.trunc(exact))],
    )
    both = x_scale * w_scale
    b = yield Numbers(
        "bias",
        say("What is the bias, as an integer?"),
        np.floor(bias * both + 0.5),
        columns=[label(later("bias"))],
        hint=say(
            "A bias takes the accumulator's scale: that of the inputs times that of the weights."
        ),
        mistakes=[(ONE_SCALE, np.floor(bias * w_scale + 0.5))],
    )
    products = inputs @ weights
    total = yield Numbers(
        "accumulator",
        say("What does the accumulator hold?"),
        products + b,
        columns=[label(later("accumulator"))],
        beside=True,
        hint=say("Multiply each integer input by its integer weight. Add these, and the bias."),
        mistakes=[(NO_BIAS, products), (NARROW.as_slip, saturated(products + b, BITS))],
    )
    divisor = yield Numbers(
        "divisor",
        say("The shift divides the accumulator by a power of two. By what number?"),
        both / y_scale,
        columns=[label(later("divisor"))],
        trivial=(0, 1),
        hint=say("Divide the accumulator's scale by the output's."),
        mistakes=[(WHOLE_SCALE.as_slip, both)],
    )
    quotient = np.array(total / (divisor or 1))
    yield Numbers(
        "output",
        say("Which integer goes on?"),
        float(relu(saturated(rounded(quotient, 0), BITS))),
        columns=[label(later("output"))],
        beside=True,
        hint=say("Divide, round, saturate if need be, and apply ReLU."),
    )
