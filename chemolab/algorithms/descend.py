"""A straight line fitted by gradient descent."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.borrowed import Borrower
from chemolab.algorithms.classifier import Labels, as_measured
from chemolab.algorithms.learning_machine import as_start, augment
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.preparation import Scale, as_unknowns
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.algorithms.training import Log, as_settings, train
from chemolab.checks import InputError, choice
from chemolab.inputs import Samples, Table
from chemolab.labelled import series
from chemolab.run import Array, Run, Step
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

IN_FULL = 6  # updates


@dataclass(frozen=True, eq=False)
class Line:
    X: Array  # each row ends with a 1, whose weight is the intercept
    y: Array

    def errors(self, w: Array) -> Array:
        return self.X @ w - self.y

    def loss(self, w: Array) -> float:
        return float(np.mean(self.errors(w) ** 2) / 2)

    def gradient(self, w: Array) -> Array:
        return self.errors(w) @ self.X / len(self.X)

    def of(self, rows: Any) -> Line:
        return Line(self.X[rows], self.y[rows])

    def __len__(self) -> int:
        return len(self.X)

    def least_squares(self) -> Array:
        """Where the descent should end. For a line, algebra finds it at once."""
        units = abs(self.X).max(axis=0) + ~self.X.any(axis=0)
        return np.asarray(np.linalg.lstsq(self.X / units, self.y)[0] / units)


@dataclass(frozen=True, eq=False, repr=False)
class Descent(Run[Step], Borrower):
    samples: Samples
    target: str
    line: Line
    log: Log

    @property
    def weights(self) -> pd.Series:
        """A slope for each variable, and then the intercept."""
        names = [*self.samples.variables, "intercept"]
        return series(self.log.w, names, "weight")

    @property
    def history(self) -> pd.DataFrame:
        return self.log.history

    @property
    def diverged(self) -> bool:
        return self.log.diverged

    @property
    def arrived(self) -> bool:
        """Has it gone 95% of the way from a level line's loss to the least possible?"""
        least, level = self.line.loss(self.line.least_squares()), self.line.y.var() / 2
        noise = 1e-6 * self.line.loss(0 * self.log.weights[0])
        return bool(self.log.table[self.log.kept, 1] - least <= max(0.05 * (level - least), noise))

    @property
    def targets(self) -> Array:
        return self.line.y[:, None]

    def unjudged(self, new: Table | float) -> pd.Series:
        """For a validation, which needs the values alone."""
        self.log.check_sound()
        samples = as_unknowns(new, self.samples)
        return series(augment(samples.X) @ self.log.w, samples.names, self.target)

    @plain_call
    def predict(self, new: Table | float) -> pd.Series:
        """Each new sample's property. Those unlike the calibration set are named below it."""
        from chemolab.algorithms.marked import marked

        return marked(self.unjudged(new), unlike=self.unlike(as_unknowns(new, self.samples).X))


@method(Role.REGRESSION, slow=True)
def descend(
    table: Table,
    target: Labels,
    rule: str = "plain",
    rate: float | None = None,
    epochs: int = 200,
    *,
    scale: Scale = None,
    batch: int | None = None,
    momentum: float = 0.9,
    anneal: str | None = None,
    half_life: float | None = None,
    start: Sequence[float] | None = None,
    shuffle: bool = True,
    seed: int = 0,
) -> Descent:
    """Fit a measured `target` as a weighted sum of the variables, plus an intercept.

    rule: plain, momentum, nesterov, adagrad, rmsprop, adam or traingdx.
    batch: the samples for each update: 1 is stochastic descent, and by default it is all.
    anneal: "step", "exponential" or "1/t". Each halves the rate in the first `half_life` epochs.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    samples, y = as_measured(table, target, scale)
    if len(y.variables) > 1:
        raise InputError(say("A line fits one target. Give one value for each sample."))
    line, rule = Line(augment(samples.X), y.X[:, 0]), choice("rule", rule, RULES)
    rate = usual_rate(line, rule, batch) if rate is None else rate
    settings = as_settings(
        len(line), rule, rate, epochs, batch, momentum, anneal, half_life, shuffle, seed
    )
    log = train(line, as_start(start, len(samples.variables)), settings, IN_FULL)
    return Descent(log.steps(log.updates), samples, str(y.variables[0]), line, log)


def usual_rate(line: Line, rule: str, batch: int | None) -> float:
    """0.1, or less where the loss is so steep that this would overshoot."""
    adaptive = {"adagrad": 0.5, "rmsprop": 0.02, "adam": 0.1}
    if rule in adaptive:  # their moves do not grow with the target by themselves
        size = max(1, np.sqrt(np.mean(line.y**2)) / 4)
        return float(f"{size * adaptive[rule]:.1g}")
    if batch is None:
        steepest = np.linalg.norm(line.X, 2) ** 2 / len(line)
    else:
        steepest = (line.X**2).sum(axis=1).max()
    safe = 0.1 if batch and rule != "plain" else 0.6  # momentum piles up the samples' quarrels
    return float(f"{min(0.1, safe / steepest):.1g}")
