"""Descent, back-propagation, Kohonen's rule and the vigilance test by hand."""

from random import Random

import numpy as np
import pandas as pd
from scipy.special import expit as logistic

from chemolab.algorithms.art import art, complement
from chemolab.algorithms.backprop import backprop as network
from chemolab.algorithms.descend import Line, descend
from chemolab.algorithms.learning_machine import augment
from chemolab.algorithms.som import compete, neighbourhood, som
from chemolab.explain.frame import Sentence
from chemolab.explain.words import say, vector
from chemolab.practice import mistakes as known
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.topic import Problem, Setting, Steps, given, topic, whole_numbers


def two_standards(rng: Random) -> Problem | None:
    x, y = rng.choice([[0, 2], [1, 2], [1, 3]]), sorted(rng.sample(range(2, 14), 2))
    start = [rng.randint(0, 2), rng.randint(0, 1)]
    steep = sum(y) - start[0] * sum(x) - 2 * start[1] >= 3  # so that the momentum shows
    return {"x": x, "y": y, "start": start, "beta": rng.choice([0.5, 0.8])} if steep else None


@topic("Descent with momentum", lesson=13, draw=two_standards)
def momentum(x: list[int], y: list[int], start: list[int], beta: float) -> Steps:
    names, rate = ["slope", "intercept"], 0.1
    story = (
        "Fit a line to two standards. The loss is half the mean squared error. Start from "
        "(slope, intercept) = {start}, and make two updates with η = {rate} and β = {beta}."
    )
    yield Setting(
        [
            Sentence(say(story, start=vector(start), rate=rate, beta=beta)),
            given(["standard", "A", "B"], ["x", "y"], [x, y]),
        ],
        lambda: descend(
            pd.Series(x, ["A", "B"], name="x"), y, "momentum", rate, 2, momentum=beta, start=start
        ),
        last_step=2,
    )
    line, w, last = (
        Line(augment(np.array(x, dtype=float)[:, None]), np.array(y, dtype=float)),
        np.array(start, dtype=float),
        np.zeros(2),
    )
    for k in (1, 2):
        right = line.gradient(w)
        g = yield Numbers(
            f"g{k}",
            f"Update {k}: what is the gradient?",
            right,
            columns=names,
            hint=(
                "Find each error, ŷ − y. Average error × x for the slope, and the error for the "
                "intercept."
            ),
            mistakes=[(known.ERROR_REVERSED, -right), (known.SUM_OF_GRADIENTS, 2 * right)],
        )
        slips = [(known.UPHILL, w + beta * last + rate * g)]
        if k == 2:
            slips += [(known.NO_MOMENTUM, w - rate * g), (known.ALL_MOMENTUM, w + last - rate * g)]
        new = yield Numbers(
            f"w{k}",
            "What are the new weights?",
            w + beta * last - rate * g,
            columns=names,
            beside=True,
            hint="Δw = β × (the last Δw) − η g. At the first update there is no last Δw.",
            mistakes=slips,
        )
        w, last = new, new - w


def one_example(rng: Random) -> Problem | None:
    """Large enough changes that going back through the new weights shows in the third decimal."""
    x, hidden = [rng.choice([0.5, 1, 2]), rng.choice([1, -1])], whole_numbers(rng, 2, 2, -2, 2)
    out, target = [rng.choice([-2, -1, 1, 2]) for _ in range(2)], rng.choice([0, 1])
    nets = np.dot(hidden, x) / 2
    suits = (
        abs(nets).max() <= 1
        and all(nets)
        and nets[0] != nets[1]
        and abs(logistic(logistic(nets) @ out) - target) > 0.5
    )
    return (
        {"x": x, "hidden": (np.array(hidden) / 2).tolist(), "out": out, "target": target}
        if suits and abs(logistic(nets) @ out) < 1
        else None
    )


@topic("One update of back-propagation", lesson=14, draw=one_example)
def backprop(x: list[float], hidden: list[list[float]], out: list[int], target: int) -> Steps:
    rate, W, v, units = 2, np.array(hidden), np.array(out, dtype=float), ["h1", "h2"]
    story = (
        "A 2-2-1 network of logistic units has these weights, and no biases. Present x = {x}, with "
        "the target t = {target}, and make one update with η = {rate}. Give 3 decimal "
        "places, and keep more within a step."
    )
    tables = [
        given(["unit", "from x1", "from x2"], units, hidden),
        given(["unit", "from h1", "from h2"], ["o"], [out]),
    ]
    yield Setting(
        [Sentence(say(story, x=vector(x), target=target, rate=rate)), *tables],
        lambda: network(
            pd.DataFrame([x], ["x"], ["x1", "x2"]),
            None,
            2,
            "plain",
            rate,
            1,
            target=[target],
            output="logistic",
            bias=False,
            start=[hidden, [out]],
        ),
        last_step=3,
    )
    h = yield Numbers(
        "hidden",
        "What do the hidden units give?",
        logistic(W @ x),
        columns=units,
        places=3,
        hint="Multiply the inputs by a unit's weights, and add. Then take 1 / (1 + exp(−net)).",
        mistakes=[(known.NOT_SQUASHED, W @ x), (known.LOGISTIC_SIGN, logistic(-W @ x))],
    )
    o = yield Numbers(
        "output",
        "And the output unit?",
        logistic(v @ h),
        columns=["o"],
        places=3,
        trivial=(0, 1),
        beside=True,
        hint="The same, with h1 and h2 as the inputs.",
    )
    right = (o - target) * o * (1 - o)
    delta = yield Numbers(
        "delta_o",
        "What is the output's δ?",
        right,
        columns=["δ(o)"],
        places=3,
        hint="(o − t) × o × (1 − o)",
        mistakes=[(known.NO_SLOPE, o - target), (known.TARGET_FIRST, -right)],
    )
    new_v = yield Numbers(
        "new_output",
        "What are the output unit's new weights?",
        v - rate * delta * h,
        columns=["from h1", "from h2"],
        places=3,
        beside=True,
        hint="Subtract η × δ(o) × the value that the weight carries.",
        mistakes=[(known.UPHILL, v + rate * delta * h)],
    )
    deltas = yield Numbers(
        "delta_h",
        "What are the hidden units' δs?",
        v * delta * h * (1 - h),
        columns=units,
        places=3,
        hint="(its weight to the output) × δ(o) × h × (1 − h)",
        mistakes=[
            (known.UPDATED_WEIGHTS, new_v * delta * h * (1 - h)),
            (known.NO_SLOPE, v * delta),
        ],
    )
    yield Numbers(
        "new_hidden",
        "What are the hidden units' new weights?",
        (W - rate * np.outer(deltas, x)).ravel(),
        columns=["x1 to h1", "x2 to h1", "x1 to h2", "x2 to h2"],
        places=3,
        hint="Subtract η × the unit's δ × the input that the weight carries.",
    )


def a_chain(rng: Random) -> Problem | None:
    W, x = whole_numbers(rng, 3, 2, 0, 9), whole_numbers(rng, 1, 2, 0, 9)[0]
    squares, winner = compete(np.array(W, dtype=float), np.array(x, dtype=float))
    suits = len(set(squares)) == 3 and squares.min() > 1 and winner != 1
    return {"W": W, "x": x} if suits else None


@topic("One update of Kohonen's map", lesson=16, draw=a_chain)
def kohonen(W: list[list[int]], x: list[int]) -> Steps:
    units, acids, weights, rate = (
        ["U1", "U2", "U3"],
        ["acid 1", "acid 2"],
        np.array(W, dtype=float),
        0.5,
    )
    story = (
        "A map has three units in a row, U1, U2 and U3, with these weights. Present an oil with "
        "x = {x}, using the rate η = 0.5 and the radius σ = 1."
    )
    yield Setting(
        [Sentence(say(story, x=vector(x))), given(["unit", *acids], units, W)],
        lambda: som(pd.DataFrame([x], ["the oil"], acids), (1, 3), 1, rate, 1, start=W),
        last_step=3,
    )
    gaps = x - weights
    squares = yield Numbers(
        "squares",
        "What is its squared distance to each unit?",
        compete(weights, np.array(x, dtype=float))[0],
        columns=units,
        hint="Square the two gaps and add them.",
        mistakes=[(known.NO_SQUARES, abs(gaps).sum(axis=1))],
    )
    winner = yield Choice(
        "winner",
        "Which unit wins?",
        units[squares.argmin()],
        options=units,
        also_right=[u for u, d in zip(units, squares, strict=True) if d == squares.min()],
        beside=True,
        hint="The nearest.",
        mistakes=[(known.FARTHEST, units[squares.argmax()])],
    )
    places, j = np.array([[0.0, 0], [0, 1], [0, 2]]), units.index(winner)
    fractions = yield Numbers(
        "fractions",
        "What fraction of the way does each unit move? Give η × h to 3 decimal places.",
        rate * neighbourhood(places, j, 1),
        places=3,
        columns=units,
        hint="h = exp(−g² / 2σ²), where g is the number of steps on the map from the winner.",
        mistakes=[
            (known.WINNER_ONLY, rate * neighbourhood(places, j, 0)),
            (known.NO_RATE, neighbourhood(places, j, 1)),
            (known.DISTANCE_IN_DATA, rate * np.exp(-((weights - weights[j]) ** 2).sum(axis=1) / 2)),
        ],
    )
    for u, unit in enumerate(units):
        yield Numbers(
            unit,
            f"What are the new weights of {unit}?",
            weights[u] + fractions[u] * gaps[u],
            columns=acids,
            beside=u > 0,
            hint="w + η × h × (x − w)",
            mistakes=[
                (known.MOVED_AWAY, weights[u] - fractions[u] * gaps[u]),
            ],
        )


def a_box(rng: Random) -> Problem | None:
    low = [rng.randint(1, 5), rng.randint(1, 5)]
    high, x = [v + rng.randint(1, 2) for v in low], [rng.randint(1, 9), rng.randint(1, 9)]
    rho = rng.choice([0.7, 0.75, 0.8])
    match = 1 - (np.maximum(high, x) - np.minimum(low, x)).sum() / 20
    suits = 0.01 < abs(match - rho) < 0.11 and match < 1 - (sum(high) - sum(low)) / 20
    return (
        {
            "low": [v / 10 for v in low],
            "high": [v / 10 for v in high],
            "x": [v / 10 for v in x],
            "rho": rho,
        }
        if suits
        else None
    )


@topic("The vigilance test", lesson=17, draw=a_box)
def vigilance(low: list[float], high: list[float], x: list[float], rho: float) -> Steps:
    places, w = ["1", "2", "3", "4"], np.array([*low, *(1 - np.array(high))]).round(2)
    story = (
        "Fuzzy ART has one cluster, with the weights w = {w}. The vigilance is {rho}, and a box "
        "stretches all the way. A sample arrives with two range-scaled values, x = {x}."
    )
    yield Setting(
        [Sentence(say(story, w=vector(w), rho=rho, x=vector(x)))],
        lambda: art([low, high], rho).learn(pd.DataFrame([x], ["x"])),
        last_step=1,
    )
    pattern = yield Numbers(
        "pattern",
        "What is its pattern I?",
        complement(np.array(x)),
        columns=places,
        hint="Both values, and then what each lacks of 1.",
        mistakes=[(known.INTERLEAVED, np.array([x[0], 1 - x[0], x[1], 1 - x[1]]))],
    )
    overlap = yield Numbers(
        "overlap",
        "What is I ∧ w?",
        np.minimum(pattern, w),
        columns=places,
        hint="In each place, take the smaller of the two.",
        mistakes=[
            (known.LARGER_FOR_SMALLER, np.maximum(pattern, w)),
            (known.PRODUCT_FOR_SMALLER, pattern * w),
        ],
    )
    match = yield Numbers(
        "match",
        "What is the match?",
        overlap.sum() / 2,
        columns=["match"],
        hint="Add up I ∧ w, and divide by the sum of I, which is always the number of variables.",
        mistakes=[(known.CHOICE_FOR_MATCH, overlap.sum() / w.sum())],
    )
    outcomes = ["joins", "founds"]
    yield Choice(
        "verdict",
        "Does it join the cluster, or found a new one?",
        outcomes[int(match < rho - 1e-9)],
        options=outcomes,
        beside=True,
        hint="It joins if the match is at least the vigilance.",
    )
