"""The linear learning machine: correct the weights α after every mistake, until none is made."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED, Classifier, Labels, as_training
from chemolab.algorithms.pairs import blocks
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.scaling import standardised
from chemolab.checks import InputError, listed, positive_number, whole_number
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table, as_samples
from chemolab.labelled import series
from chemolab.progress import watched
from chemolab.run import Array, Positions, Run, Step, read_only
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

PATIENCE = 50  # passes, before asking whether the classes can be separated at all
USUAL_LIMIT, HARD_LIMIT = 100_000, 500_000  # presentations
NOISE = 1e-12  # a sum this small beside its terms is 0, as it would be on paper


@dataclass(frozen=True, eq=False)
class Presentation(Step):
    pattern: int  # its row
    alpha: Array
    score: float  # αᵀY
    correction: int  # +1: Y was added; -1: subtracted; 0: it passed
    new_alpha: Array


def correct(
    alpha: Array, Y: Array, sign: int, score: float, rate: float = 1, pattern: int = 0
) -> Presentation:
    """What an augmented pattern Y with this score does to α. `sign` is +1 for ω1, -1 for ω2."""
    if sign * score > 0:
        return Presentation(pattern, alpha, score, 0, alpha)
    return Presentation(pattern, alpha, score, sign, add(alpha, sign * rate * Y))


def train(Y: Array, signs: Sequence[int], alpha: Array, rate: float) -> Iterator[Presentation]:
    passed = 0  # patterns in a row that needed no correction
    for i in count():
        pattern = i % len(Y)
        score = float(scores(Y[pattern], alpha))
        step = correct(alpha, Y[pattern], signs[pattern], score, rate, pattern)
        yield step
        alpha = step.new_alpha
        passed = 0 if step.correction else passed + 1
        if passed == len(Y):
            return


def augment(X: Array) -> Array:
    return np.column_stack([X, np.ones(len(X))])


def scores(Y: Array, alpha: Array) -> Array:
    products: Array = Y @ alpha
    return products * (abs(products) > NOISE * (abs(Y) @ abs(alpha)))


def add(alpha: Array, change: Array) -> Array:
    total = alpha + change
    return np.where(abs(total) > NOISE * abs(change), total, 0.0)


def is_separable(X: Array, signs: Positions) -> bool:
    """A linear programme finds the plane with the widest margin. Is there any margin?"""
    from scipy.optimize import linprog

    sided = signs[:, None] * augment(standardised(X))
    m = sided.shape[1]
    best = linprog(
        c=np.append(np.zeros(m), -1.0), A_ub=augment(-sided), b_ub=np.zeros(len(X)), bounds=(-1, 1)
    )
    assert best.x is not None  # α = 0 is always feasible, and the margin is bounded
    return bool((sided @ best.x[:m]).min() > 1e-10)


@dataclass(frozen=True, eq=False, repr=False)
class LearningMachine(Classifier[Presentation]):
    omega_1: int  # the code of the class on the positive side
    rate: float
    alpha: Array  # the last if it converged, or else the best seen
    errors: int  # training patterns that this α does not put on their own side
    separable: bool
    cycled: bool  # it stopped because α had come round to an earlier value

    @property
    def converged(self) -> bool:
        return self.errors == 0

    @property
    def weights(self) -> pd.Series:
        """α, with the constant last."""
        return series(self.alpha, [*self.training.samples.variables, "constant"], "weight")

    @property
    def signs(self) -> Positions:
        return np.where(self.training.codes == self.omega_1, 1, -1)

    def decide(self, X: Array) -> Positions:
        phi = scores(augment(X), self.alpha)
        return np.select([phi > 0, phi < 0], [self.omega_1, 1 - self.omega_1], UNDECIDED)

    def worked(self, sample: Samples) -> SideOfPlane:
        Y = augment(sample.X)[0]
        step = Scored(Y, float(scores(Y, self.alpha)), int(self.decide(sample.X)[0]))
        return SideOfPlane((step,), self, sample)


@dataclass(frozen=True, eq=False)
class Scored(Step):
    Y: Array
    score: float
    winner: int


@dataclass(frozen=True, eq=False, repr=False)
class SideOfPlane(Run[Scored]):
    """The decision function's value for one sample."""

    model: LearningMachine
    sample: Samples


@method(Role.CLASSIFIER, slow=True)
def learning_machine(
    table: Table,
    classes: Labels | None = None,
    start: Sequence[float] | None = None,
    rate: float = 1,
    omega_1: Hashable | None = None,
    passes: int | None = None,
    *,
    scale: Scale = None,
) -> LearningMachine:
    """A plane between two classes, learnt by presenting the rows in order, again and again.

    start: the first α, with the constant last; by default zeros.
    rate: the multiple of a pattern that a correction adds or subtracts.
    omega_1: the class on the positive side; by default the first to appear.
    passes: stop after so many passes through the patterns.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    training = as_training(table, classes, scale, most=PAIRWISE_LIMIT)
    X, labels = training.samples.X, training.labels
    if len(labels) > 2:
        raise InputError(
            say(
                "A learning machine separates 2 classes, and there are {count}: {classes}. Keep "
                "two of them, or set one against the rest.",
                count=len(labels),
                classes=listed(labels),
            )
        )
    if omega_1 is not None and omega_1 not in labels:
        raise InputError(
            say("omega_1 must be {first!r} or {second!r}.", first=labels[0], second=labels[1])
        )
    rate = positive_number("rate", rate)
    if passes is not None and not 1 <= whole_number("passes", passes) <= HARD_LIMIT // len(X):
        raise InputError(
            say("passes must be from 1 to {most:,} for this table.", most=HARD_LIMIT // len(X))
        )
    first = int(training.codes[0]) if omega_1 is None else [*labels].index(omega_1)
    Y, signs = augment(X), np.where(training.codes == first, 1, -1)

    steps: list[Presentation] = []
    seen, separable, cycled = set(), None, False
    most = passes or USUAL_LIMIT // len(X)
    presented = train(Y, signs.tolist(), as_start(start, X.shape[1]), rate)
    for step in watched(presented, most * len(X), say("step")):
        if step.pattern == 0:
            done = len(steps) // len(X)
            if done == PATIENCE and passes is None:
                separable = is_separable(X, signs)
            cycled = step.alpha.tobytes() in seen
            if cycled or separable is False or done == most:
                break
            seen.add(step.alpha.tobytes())
        steps.append(step)

    alpha, errors = _best(steps, Y, signs)
    separable = errors == 0 or (is_separable(X, signs) if separable is None else separable)
    return LearningMachine(tuple(steps), training, first, rate, alpha, errors, separable, cycled)


def as_start(start: Sequence[float] | None, m: int) -> Array:
    if start is None:
        return read_only(np.zeros(m + 1))
    needs = say(
        "start takes {count} numbers: a weight for each variable, and then the constant.",
        count=m + 1,
    )
    try:
        alpha = as_samples(start, fewest=1).X.ravel()
    except InputError as error:
        raise InputError(needs) from error
    if len(alpha) != m + 1:
        raise InputError(needs)
    return alpha


def _best(steps: Sequence[Presentation], Y: Array, signs: Positions) -> tuple[Array, int]:
    """The α with the fewest errors of all that were held, and that number."""
    held = [steps[0].alpha, *(step.new_alpha for step in steps if step.correction)]
    errors = np.concatenate(
        [
            (signs[:, None] * scores(Y, np.column_stack(held[some])) <= 0).sum(axis=0)
            for some in blocks(len(held), len(Y))
        ]
    )
    return held[errors.argmin()], int(errors.min())
