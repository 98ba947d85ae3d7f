"""The rules of descent. Each turns the gradient g, and what it remembers, into a change of w."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from chemolab.run import Array, Step


class Surface(Protocol):
    """The loss over some samples, as a function of the weights."""

    def loss(self, w: Array) -> float: ...
    def gradient(self, w: Array) -> Array: ...
    def of(self, rows: Any) -> "Surface": ...
    def __len__(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Move(Step):
    """One change of the weights, with all that the next needs to know of it."""

    at: Array  # where the gradient was taken
    g: Array
    change: Array
    s: Any = 0.0  # the squared gradients so far, added or averaged
    m: Any = 0.0  # the gradients so far, averaged
    t: int = 0
    boost: float = 1.0  # what the rate has been multiplied by
    undone: bool = False


def plain(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    g = surface.gradient(w)
    return Move(w, g, -rate * g)


def momentum(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    g = surface.gradient(w)
    return Move(w, g, beta * last.change - rate * g)


def nesterov(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    ahead = w + beta * last.change
    g = surface.gradient(ahead)
    return Move(ahead, g, beta * last.change - rate * g)


def adagrad(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    g = surface.gradient(w)
    s = last.s + g**2
    return Move(w, g, -rate * g / (np.sqrt(s) + 1e-10), s)


def rmsprop(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    g = surface.gradient(w)
    s = 0.9 * last.s + 0.1 * g**2
    return Move(w, g, -rate * g / (np.sqrt(s) + 1e-8), s)


def adam(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    g, t = surface.gradient(w), last.t + 1
    m = beta * last.m + (1 - beta) * g
    s = 0.999 * last.s + 0.001 * g**2
    # Both averages start from 0, so at first they are too small by a known factor.
    change = -rate * (m / (1 - beta**t)) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
    return Move(w, g, change, s, m, t)


def traingdx(surface: Surface, w: Array, last: Move, rate: float, beta: float) -> Move:
    """Momentum, with a rate that grows while the loss falls. A bad move is undone."""
    g = surface.gradient(w)
    change = beta * last.change - rate * last.boost * g
    before, after = surface.loss(w), surface.loss(w + change)
    if not after <= 1.04 * before:
        return Move(w, g, np.zeros_like(w), boost=0.7 * last.boost, undone=True)
    return Move(w, g, change, boost=last.boost * (1.05 if after < before else 1))


Rule = Callable[[Surface, Array, Move, float, float], Move]
RULES: dict[str, Rule] = {
    rule.__name__: rule for rule in (plain, momentum, nesterov, adagrad, rmsprop, adam, traingdx)
}
# The share of the first rate that is left after so many half-lives.
ANNEALING: dict[str, Callable[[float], float]] = {
    "none": lambda halves: 1.0,
    "step": lambda halves: 0.5 ** (halves // 1),
    "exponential": lambda halves: 0.5**halves,
    "1/t": lambda halves: 1 / (1 + halves),
}
