"""A network as trained: its record, and its answers to new samples."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import count
from typing import TYPE_CHECKING, Protocol

import numpy as np

from chemolab.algorithms.borrowed import Borrower
from chemolab.algorithms.classifier import Training, just_one, sole_winner
from chemolab.algorithms.layers import Examples, Shape, backward
from chemolab.algorithms.preparation import as_unknowns
from chemolab.algorithms.roles import plain_call
from chemolab.algorithms.training import Log, Settings, Update, train
from chemolab.inputs import Samples, Table
from chemolab.labelled import Names, frame
from chemolab.run import AnyRun, Array, Positions, Run, Step, read_only

if TYPE_CHECKING:
    import pandas as pd

IN_FULL = 2  # updates


@dataclass(frozen=True, eq=False)
class Forward(Step):
    """The first sample of an update, on its way through the layers."""

    update: Update
    values: tuple[Array, ...]
    target: Array


@dataclass(frozen=True, eq=False)
class Backward(Forward):
    deltas: tuple[Array, ...]


@dataclass(frozen=True, eq=False)
class Changed(Backward):
    pass


@dataclass(frozen=True, eq=False)
class Coding:
    """What the output units stand for: classes, or properties as centre + spread × output."""

    names: Names
    of_classes: bool
    centre: Array | float = 0.0
    spread: Array | float = 1.0

    @property
    def units(self) -> Names:
        """Two classes share one unit, which gives 0 for the first and 1 for the second."""
        return self.names[1:] if self.of_classes and len(self.names) == 2 else self.names

    def targets(self, codes: Positions) -> Array:
        return np.eye(len(self.names))[codes][:, -len(self.units) :]

    def decide(self, outputs: Array) -> Positions:
        if len(self.names) == 2:
            outputs = np.column_stack([1 - outputs, outputs])
        return sole_winner(outputs == outputs.max(axis=1, keepdims=True))


class Answerer(Protocol):
    def answers(self, X: Array) -> Array: ...
    def decide(self, X: Array) -> Positions: ...


@dataclass(frozen=True, eq=False, repr=False)
class Network(Run[Step], Borrower):
    samples: Samples  # those that it learnt from
    coding: Coding
    examples: Examples
    log: Log

    @property
    def shape(self) -> Shape:
        return self.examples.shape

    @property
    def w(self) -> Array:
        return self.log.w

    @property
    def unit_names(self) -> list[list[str]]:
        """By layer: the variables, then h1, h2, ... counted on through the layers, then o1, ..."""
        _, *hidden, outputs = self.shape.sizes
        numbers = count(1)
        middle = [[f"h{next(numbers)}" for _ in range(size)] for size in hidden]
        last = [f"o{i + 1}" for i in range(outputs)] if outputs > 1 else ["o"]
        return [[*map(str, self.samples.variables)], *middle, last]

    @property
    def weights(self) -> list[pd.DataFrame]:
        return self.as_tables(self.w)

    def as_tables(self, w: Array) -> list[pd.DataFrame]:
        """A table for each layer: a row for each unit, and a column for each of its inputs."""
        names, width = self.unit_names, None if self.shape.bias else -1
        return [
            frame(W, units, [*inputs, "bias"]).iloc[:, :width]
            for W, inputs, units in zip(self.shape.tables(w), names, names[1:], strict=False)
        ]

    @property
    def history(self) -> pd.DataFrame:
        return self.log.history

    @property
    def epoch(self) -> int:
        """Whose weights it has: the last or, with a check set, that of the lowest check loss."""
        return self.log.kept

    @property
    def diverged(self) -> bool:
        return self.log.diverged

    @plain_call
    def outputs(self, new: Table | float) -> pd.DataFrame:
        """What each output unit gives; for a property, in that property's own unit."""
        self.log.check_sound()
        samples = as_unknowns(new, self.samples)
        return frame(self.answers(samples.X), samples.names, self.coding.units)

    def inputs(self, X: Array) -> Array:
        """What the first layer is given."""
        return X

    def answers(self, X: Array) -> Array:
        return self.coding.centre + self.coding.spread * self.shape.outputs(self.w, self.inputs(X))

    @plain_call
    def predict(self, new: Table | float) -> pd.Series | pd.DataFrame:
        """Each sample's class, or its property; of several properties, a table.

        Below a property, the samples that are unlike the calibration set are named.
        """
        self.log.check_sound()
        return self.reported(self, as_unknowns(new, self.samples))

    def reported(
        self, by: Answerer, new: Samples, **doubts: np.ndarray
    ) -> pd.Series | pd.DataFrame:
        """The answers of this network, or of its copy in integers, with the doubts about them."""
        from chemolab.algorithms.marked import marked

        if self.coding.of_classes:
            return marked(self.training.named(by.decide(new.X), new.names), **doubts)
        table = frame(by.answers(new.X), new.names, self.coding.units)
        found = table.iloc[:, 0] if table.shape[1] == 1 else table
        return marked(found, unlike=self.unlike(new.X), **doubts)

    def unjudged(self, new: Table) -> pd.Series | pd.DataFrame:
        """For a validation, which needs the answers alone."""
        return self.predict(new) if self.coding.of_classes else self.outputs(new)

    @property
    def targets(self) -> Array:
        return self.examples.Y

    @plain_call
    def explain(self, sample: Table | float) -> AnyRun:
        """One sample's way through the trained network, a layer at a step."""
        self.log.check_sound()
        one = just_one(as_unknowns(sample, self.samples))
        return self._answer(one, self.shape.values(self.w, self.inputs(one.X[0])))

    def _answer(self, sample: Samples, values: list[Array]) -> AnyRun:
        return Answer(tuple(map(Layer, values, values[1:])), self, sample)

    @plain_call
    def learn(self, table: Table, classes: object = None, epochs: int | None = None) -> Network:
        """Go on training, on these samples alone. A new class gets a new output unit."""
        from chemolab.algorithms.backprop import go_on

        return self._trained(*go_on(self, table, classes, epochs))

    def _trained(self, task: Task, shape: Shape, w: Array, settings: Settings) -> Network:
        return trained(task, shape, task.samples.X, w, settings)

    @property
    def training(self) -> Training:
        codes = self.coding.names.places(self.samples.classes or ())
        return Training(self.samples, codes, self.coding.names)

    def decide(self, X: Array) -> Positions:
        return self.coding.decide(self.answers(X))


@dataclass(frozen=True, eq=False)
class Layer(Step):
    inputs: Array
    outputs: Array


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Run[Layer]):
    model: Network
    sample: Samples


@dataclass(frozen=True, eq=False)
class Task:
    """What is to be learnt: a row of targets for each sample."""

    samples: Samples
    coding: Coding
    Y: Array
    linear: bool  # whether the output only adds up
    held: Positions  # rows that are watched, and not trained on

    @property
    def rows(self) -> Positions:
        return np.delete(np.arange(len(self.samples)), self.held)


def trained(
    task: Task,
    shape: Shape,
    X: Array,
    w: Array,
    settings: Settings,
    in_full: int = IN_FULL,
    kind: type[Examples] = Examples,
) -> Network:
    """Train, and work the first updates in full."""
    every = kind(shape, X, task.Y)
    check, examples = every.of(task.held) if len(task.held) else None, every.of(task.rows)
    log = train(replace(examples), read_only(w), settings, in_full, check)
    first: list[Step] = []
    for update in log.updates:
        w, i = update.move.at, update.rows[0]
        values, target = shape.values(w, examples.X[i]), examples.Y[i]
        deltas = backward(shape.layers, shape.tables(w), values, values[-1] - target)
        there, back = (update, tuple(map(read_only, values)), target), tuple(map(read_only, deltas))
        first += [Forward(*there), Backward(*there, back), Changed(*there, back)]
    return Network(log.steps(first), task.samples.rows(task.rows), task.coding, examples, log)
