"""Back-propagation: from a user's table and options to a trained network."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from chemolab.algorithms.classifier import (
    Labels,
    as_measured,
    as_training,
    check_spelling,
    one_for_each,
    split_off,
)
from chemolab.algorithms.cross_validation import held_out
from chemolab.algorithms.layers import Dense, Shape, linear, logistic
from chemolab.algorithms.network import Coding, Network, Task, trained
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.preparation import Scale, as_unknowns
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.training import Settings, as_settings
from chemolab.checks import InputError, chained, choice, whole_number
from chemolab.inputs import Table, as_samples, random_generator
from chemolab.labelled import Names
from chemolab.run import Array
from chemolab.translation import later, say

MOST_WEIGHTS = 200_000
NO_ROWS = np.empty(0, dtype=int)
# For each rule, a rate that suits a scaled table: with logistic outputs, and with a linear one.
RATES = {
    "plain": (2, 0.1),
    "momentum": (0.5, 0.05),
    "nesterov": (0.5, 0.05),
    "adagrad": (0.3, 0.2),
    "rmsprop": (0.02, 0.01),
    "adam": (0.03, 0.02),
    "traingdx": (0.1, 0.01),
}


@method(Role.CLASSIFIER, Role.REGRESSION, slow=True)
def backprop(
    table: Table,
    classes: Labels | None = None,
    hidden: int | Sequence[int] = 8,
    rule: str = "adam",
    rate: float | None = None,
    epochs: int = 500,
    *,
    scale: Scale = None,
    target: Labels | Table | None = None,
    check: float | Sequence[Hashable] | None = None,
    batch: int | None = None,
    momentum: float = 0.9,
    anneal: str | None = None,
    half_life: float | None = None,
    output: str | None = None,
    bias: bool = True,
    start: Sequence[Table] | None = None,
    shuffle: bool = True,
    seed: int = 0,
) -> Network:
    """Train layers of logistic units to give each sample's class, or a measured `target`.

    hidden: the units of the hidden layer, or a list with those of several.
    check: a share of the samples, or their names, to be watched and not trained on.
    output: for a target, "linear" (the default) or "logistic".
    start: the first weights, laid out as in the result's `.weights`.
    The other options are those of `descend`.
    """
    rng, rule = random_generator(seed), choice("rule", rule, RULES)
    task = as_task(table, classes, target, scale, check, output, rng)
    sizes = len(task.samples.variables), *hidden_sizes(hidden), task.Y.shape[1]
    shape = Shape.dense(sizes, linear if task.linear else logistic, bool(bias))
    rate, n = RATES[rule][task.linear] if rate is None else rate, len(task.rows)
    settings = as_settings(n, rule, rate, epochs, batch, momentum, anneal, half_life, shuffle, seed)
    return trained(task, shape, task.samples.X, first_weights(task, shape, start, rng), settings)


def as_task(
    table: Table,
    classes: Labels | None,
    target: Labels | Table | None,
    scale: Scale,
    check: float | Sequence[Hashable] | None,
    output: str | None,
    rng: np.random.Generator,
) -> Task:
    if target is None:
        known = as_training(table, classes, scale)
        samples, coding = known.samples, Coding(known.labels, of_classes=True)
        held = NO_ROWS if check is None else held_out(samples, known.codes, check, rng, "check")
        choice("class_output", output or "logistic", ["logistic"])
        return Task(samples, coding, coding.targets(known.codes), False, held)
    if classes is not None:
        raise InputError(say("Give either classes= or target=, a measured property; not both."))
    samples, measured = as_measured(table, target, scale)
    one_class = np.zeros(len(samples), dtype=int)
    held = NO_ROWS if check is None else held_out(samples, one_class, check, rng, "check")
    adds_up = choice("output", output or "linear", ["linear", "logistic"]) == "linear"
    coding = _property(measured.variables, np.delete(measured.X, held, axis=0), adds_up)
    return Task(samples, coding, (measured.X - coding.centre) / coding.spread, adds_up, held)


def first_weights(
    task: Task, shape: Shape, start: Sequence[Table] | None, rng: np.random.Generator
) -> Array:
    if shape.count > MOST_WEIGHTS:
        raise InputError(
            say(
                "That makes {count:,} weights, and the most is {most:,}.",
                count=shape.count,
                most=MOST_WEIGHTS,
            )
        )
    if start is not None:
        return _given(shape, start)
    w, Y = shape.random(rng), task.Y[task.rows]
    if shape.bias and not shape.linear and len(Y) > 1:  # begin by guessing each class's share
        shares = Y.mean(axis=0).clip(0.01, 0.99)
        shape.tables(w)[-1][:, -1] = np.log(shares / (1 - shares))
    return w


def go_on(
    network: Network, table: Table, classes: Any, epochs: int | None
) -> tuple[Task, Shape, Array, Settings]:
    """What a network needs to be trained further, on these samples alone."""
    if not network.coding.of_classes:
        raise InputError(say("learn is for classes. For a property, pass start=network.weights."))
    table, classes = split_off(table, classes, "classes")
    samples = as_unknowns(table, network.samples)
    if classes is None and samples.classes is None:
        raise InputError(
            say("Give the new samples' classes, in a column named 'class' or as classes=.")
        )
    labels = one_for_each(samples, samples.classes if classes is None else classes, "class")  # type: ignore[arg-type]
    coding = Coding(Names(dict.fromkeys([*network.coding.names, *labels])), of_classes=True)
    check_spelling(coding.names)

    shape, w = _widened(network, len(coding.units))
    Y = coding.targets(coding.names.places(labels))
    options = asdict(network.log.settings)
    if options["batch"] == len(network.samples):  # all the samples then, so all of them now
        options["batch"] = None
    if epochs is not None:
        options["epochs"] = epochs
    samples = replace(samples, classes=labels, preparation=network.samples.preparation)
    settings = as_settings(len(samples), **options)
    return Task(samples, coding, Y, False, NO_ROWS), shape, w, settings


def _widened(network: Network, outputs: int) -> tuple[Shape, Array]:
    """The network's shape and weights, with blank output units added to make up this number."""
    *hidden, last = network.shape.tables(network.w)
    if len(last) == 1 < outputs:
        last = np.vstack([-last, last])  # two classes shared a unit; these give the same answers
    last = np.vstack([last, np.zeros((outputs - len(last), last.shape[1]))])
    shape = Shape(
        (*network.shape.layers[:-1], Dense(last.shape[1] - 1, outputs)), network.shape.bias
    )
    return shape, np.concatenate([*hidden, last], axis=None)


def _property(names: Names, Y: Array, linear: bool) -> Coding:
    """A linear output learns the autoscaled property, so that one rate suits any unit."""
    if not linear and not 0 <= Y.min() <= Y.max() <= 1:
        raise InputError(say("A logistic output lies between 0 and 1, and so must its target."))
    if not linear or len(Y) < 2:
        return Coding(names, of_classes=False)
    spread = Y.std(axis=0, ddof=1)
    return Coding(names, False, Y.mean(axis=0), np.where(spread > 0, spread, 1))


def hidden_sizes(hidden: int | Sequence[int]) -> list[int]:
    given = hidden if isinstance(hidden, list | tuple) else [hidden]
    sizes = [whole_number("hidden", size) for size in given]
    if sizes == [0]:
        return []
    if any(size < 1 for size in sizes) or len(sizes) > 10:
        raise InputError(
            say(
                "hidden gives the units of up to 10 layers, as in 5 or [8, 4]; not {hidden!s}.",
                hidden=hidden,
            )
        )
    return sizes


def _given(shape: Shape, start: Sequence[Table]) -> Array:
    w = np.zeros(shape.count)
    layers = [W if shape.bias else W[:, :-1] for W in shape.tables(w) if W.size]  # views of w
    wanted = [W.shape for W in layers]
    sizes = [say("{rows} by {columns}", rows=rows, columns=columns) for rows, columns in wanted]
    text = (
        later(
            "start needs a table for each layer: {sizes}. A row holds one unit's weights, and "
            "then its bias."
        )
        if shape.bias
        else later("start needs a table for each layer: {sizes}. A row holds one unit's weights.")
    )
    needs = say(text, sizes=chained(later("{names} and {name}"), sizes))
    try:
        tables = [as_samples(table, fewest=1).X for table in start]
    except (InputError, TypeError) as error:
        raise InputError(needs) from error
    if [table.shape for table in tables] != wanted:
        raise InputError(needs)
    for W, table in zip(layers, tables, strict=True):
        W[:] = table
    return w
