"""A reactor in a loop with a PID rule, and perhaps with Smith's predictor and a tuning network.

Concentrations are counted from their values at the start, so they may be negative.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from chemolab.algorithms.tuner import Hindsight, Learner
from chemolab.run import Array, Step


@dataclass(frozen=True)
class Reactor:
    keeps: float  # the share of its contents that stays each minute
    effect: float  # of one unit of feed, in one minute
    delay: int  # of its analyser

    def next(self, concentration: float, feed: float) -> float:
        return self.keeps * concentration + self.effect * feed

    def reported(self, concentrations: Sequence[float]) -> float:
        return concentrations[-1 - self.delay] if len(concentrations) > self.delay else 0.0


@dataclass(frozen=True, eq=False)
class Loop:
    reactor: Reactor
    model: Reactor | None  # for Smith's predictor
    gains: Array  # with a network, the first ones
    set_points: Array  # these three have a value for each minute
    disturbances: Array
    noise: Array


@dataclass(frozen=True, eq=False)
class Minute(Step):
    r: float  # the set point
    c: float  # the concentration in the reactor
    y: float  # the analyser's reading
    m: float  # the concentration in the model
    p: float  # what the controller goes by: the reading, or Smith's prediction
    terms: Array  # the error's change, the error, and the change of its change
    gains: Array
    u: float  # the feed
    learnt: Hindsight | None

    @property
    def e(self) -> float:
        return float(self.terms[1])


def hold(loop: Loop, network: Learner | None = None) -> Iterator[Minute]:
    reactor, model, last = loop.reactor, loop.model, None
    c, m = [0.0], [0.0]  # the concentrations so far: in the reactor, and in the model
    u = e1 = e2 = 0.0  # the feed, and the last two errors
    for r, disturbance, noise in zip(loop.set_points, loop.disturbances, loop.noise, strict=True):
        y = reactor.reported(c) + noise
        p = y + (m[-1] - model.reported(m)) if model else y
        e = r - p
        terms = np.array([e - e1, e, e - 2 * e1 + e2])  # for P, I and D
        learnt = network.learn(last.terms, last.gains, last.r - p) if network and last else None
        gains = network.gains(terms) if network else loop.gains
        u += gains @ terms
        yield (last := Minute(r, c[-1], y, m[-1], p, terms, gains, u, learnt))
        c.append(reactor.next(c[-1], u + disturbance))
        m.append(model.next(m[-1], u) if model else 0.0)
        e1, e2 = e, e1


def growth(loop: Loop, gains: Array) -> float:
    """By what factor the loop's slowest swing grows each minute, with these gains held.

    It is the largest root of the characteristic polynomial. Each list below holds the coefficients
    of a signal now, a minute ago, and so on.
    """
    reactor, model = loop.reactor, loop.model
    seen = np.zeros(2 + max(reactor.delay, model.delay if model else 0))  # a feed's effect on p
    seen[1 + reactor.delay] = reactor.effect
    if model:
        seen[1] += model.effect
        seen[1 + model.delay] -= model.effect
    polynomial = np.convolve(gains @ [[1, -1, 0], [1, 0, 0], [1, -2, 1]], seen)
    polynomial[:3] += np.convolve([1, -1], [1, -reactor.keeps])
    return float(abs(np.roots(polynomial)).max())
