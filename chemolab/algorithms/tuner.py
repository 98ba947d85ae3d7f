"""A network that sets a controller's three gains, and learns from what each move led to.

It has no epochs: each minute brings a new loss, on which one of the usual rules makes one update.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from chemolab.algorithms.layers import Shape, logistic
from chemolab.algorithms.optimisers import RULES, Move
from chemolab.run import Array, read_only

REACH = 10  # a gain can go from 0 to so many times its first value
MOMENTUM = 0.9


@dataclass(frozen=True, eq=False)
class Tuner:
    shape: Shape
    highest: Array  # the gains that outputs of 1 would give
    effect: float  # of one unit of feed in one minute, as the controller believes
    size: float  # of the signals. The network counts in this, so their unit does not matter.

    def values(self, w: Array, terms: Array) -> list[Array]:
        return self.shape.values(w, terms[None] / self.size)

    def gains(self, w: Array, terms: Array) -> Array:
        return np.asarray(self.highest * self.values(w, terms)[-1][0])


@dataclass(frozen=True, eq=False)
class Hindsight:
    """The loss is half the square of what the last move would have missed by, with weights w."""

    tuner: Tuner
    terms: Array
    gains: Array  # that it was made with
    miss: float  # its set point, less what came of it

    def miss_with(self, w: Array) -> float:
        more_feed = (self.tuner.gains(w, self.terms) - self.gains) @ self.terms
        return float(self.miss - self.tuner.effect * more_feed)

    def loss(self, w: Array) -> float:
        return (self.miss_with(w) / self.tuner.size) ** 2 / 2

    def blame(self, miss: float) -> Array:
        """How fast the loss rises with each gain: gain → feed → miss → loss."""
        size = self.tuner.size
        return np.asarray(-miss / size * self.tuner.effect * (self.terms / size))

    def gradient(self, w: Array) -> Array:
        at_outputs = self.blame(self.miss_with(w)) * self.tuner.highest
        return self.tuner.shape.gradient(w, self.tuner.values(w, self.terms), at_outputs[None])

    def of(self, rows: Any) -> "Hindsight":
        return self

    def __len__(self) -> int:
        return 1


def untrained(gains: Array, effect: float, size: float, hidden: int) -> Tuner:
    return Tuner(Shape.dense([3, hidden, 3], logistic), read_only(REACH * gains), effect, size)


class Learner:
    """A tuner's weights, as they change during a run."""

    def __init__(self, tuner: Tuner, rule: str, rate: float, rng: np.random.Generator) -> None:
        self.tuner, self.rule, self.rate = tuner, rule, rate
        self.w = tuner.shape.random(rng)
        last = tuner.shape.tables(self.w)[-1]
        last[:, :-1], last[:, -1] = 0, -np.log(REACH - 1)  # so that it gives the first gains
        self.move = Move(self.w, 0 * self.w, 0 * self.w)

    def learn(self, terms: Array, gains: Array, miss: float) -> Hindsight:
        hindsight = Hindsight(self.tuner, terms, gains, miss)
        self.move = RULES[self.rule](hindsight, self.w, self.move, self.rate, MOMENTUM)
        self.w = self.w + self.move.change
        return hindsight

    def gains(self, terms: Array) -> Array:
        return self.tuner.gains(self.w, terms)
