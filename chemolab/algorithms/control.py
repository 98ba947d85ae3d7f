"""A simulated reactor, held at its set point: the options, and what a run reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.feedback import Loop, Minute, Reactor, growth, hold
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.tuner import Learner, Tuner, untrained
from chemolab.checks import InputError, as_typed, choice, number_within, whole_number
from chemolab.inputs import random_generator
from chemolab.labelled import frame
from chemolab.run import Array, Run, read_only
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

Schedule = float | Mapping[int, float]  # one value, or each new value under its first minute

GAINS = ("Kp", "Ki", "Kd")
MOST_MINUTES, MOST_DELAY, LARGEST = 10_000, 100, 1_000_000
RUNAWAY, NEAR = 100, 0.05  # times the size of the signals: to be stopped, and to have settled


@dataclass(frozen=True, eq=False, repr=False)
class Control(Run[Minute]):
    loop: Loop
    tuner: Tuner | None
    noise: float  # the readings' standard deviation
    size: float  # the largest set point or disturbance, or the noise

    @property
    def history(self) -> pd.DataFrame:
        """A row for each minute."""
        rows = [[s.r, s.c, s.y, s.m, s.p, s.e, s.u, *s.gains] for s in self.steps]
        names = ["set_point", "concentration", "reading", "model", "prediction", "error", "feed"]
        unused = ["model", "prediction"] * (not self.loop.model) + [*GAINS] * (not self.tuner)
        return frame(rows, None, [*names, *GAINS]).drop(columns=unused).rename_axis("minute")

    @property
    def gaps(self) -> Array:
        """How far the true concentration was from the set point. No analyser could tell."""
        return np.array([abs(step.r - step.c) for step in self.steps])

    @property
    def stopped(self) -> bool:
        return bool(abs(self.steps[-1].c) > RUNAWAY * self.size)

    @property
    def mean_gap(self) -> float:
        return inf if self.stopped else float(self.gaps.mean())

    @cached_property
    def stable(self) -> bool:
        """Would no swing grow, however long it ran? A network is judged by its last gains."""
        return not self.stopped and growth(self.loop, self.steps[-1].gains) < 1 + 1e-6

    @property
    def settled(self) -> int | None:
        """The minute from which it stayed near the set point, if it did."""
        since = int(np.flatnonzero(self.gaps > NEAR * self.size).max(initial=-1)) + 1
        # A swing passes the set point too, so the last few minutes alone show nothing.
        return (
            since if self.stable and since + self.loop.reactor.delay + 3 < len(self.steps) else None
        )


@method(Role.JUDGEMENT)
def control(
    gains: Sequence[float] = (2, 0.5, 0),
    *,
    delay: int = 0,
    minutes: int = 30,
    set_point: Schedule = 1,
    disturbance: Schedule = 0,
    noise: float = 0,
    renewal: float = 0.2,
    smith: bool = False,
    model_delay: int | None = None,
    model_error: float = 0,
    tune: bool = False,
    hidden: int = 5,
    rule: str = "adam",
    rate: float = 0.02,
    seed: int = 0,
) -> Control:
    """Hold a simulated reactor at its set point, by a PID rule with the gains [Kp, Ki, Kd].

    delay: the minutes by which the analyser reports late. noise: its standard deviation.
    set_point, disturbance: a number, or each new value under its minute, as in {0: 1, 20: 2}.
    renewal: the share of the contents that the feed replaces each minute.
    smith: use Smith's predictor. Its model is exact, unless it has another `model_delay`, or
        overrates the feed's effect by the share `model_error`.
    tune: a network changes the gains as it runs, each from 0 to ten times its first value.
    """
    count = whole_number("minutes", minutes, 1, MOST_MINUTES) + 1
    renewal, noise = (
        number_within("renewal", renewal, 0.001, 1),
        number_within("noise", noise, 0, LARGEST),
    )
    reactor = Reactor(1 - renewal, renewal, whole_number("delay", delay, 0, MOST_DELAY))
    model = _model(reactor, _switch("smith", smith), model_delay, model_error)
    r, v = _by_minute("set_point", set_point, count), _by_minute("disturbance", disturbance, count)
    size, rng = float(max(*abs(r), *abs(v), noise)) or 1.0, random_generator(seed)
    # The noise is drawn first, so that fixed and tuned gains meet the same.
    loop = Loop(reactor, model, _gains(gains), r, v, read_only(rng.normal(0, noise, count)))
    hidden, rule = whole_number("hidden", hidden, 1, 1_000), choice("rule", rule, RULES)
    rate, network = number_within("rate", rate, 0, 1_000), None
    if _switch("tune", tune):
        if delay and not model:
            text = later(
                "The network judges each move a minute later, before a late analyser has seen it. "
                "Add {option}."
            )
            raise InputError(say(text, option=as_typed(smith=True)))
        tuner = untrained(loop.gains, (model or reactor).effect, size, hidden)
        network = Learner(tuner, rule, rate, rng)
    steps = []
    for step in hold(loop, network):
        steps.append(step)
        if abs(step.c) > RUNAWAY * size:
            break
    return Control(steps, loop, network.tuner if network else None, noise, size)


def _switch(option: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(
            say("{option} is True or False, not {value!r}.", option=option, value=value)
        )
    return bool(value)


def _gains(gains: object) -> Array:
    is_list = isinstance(gains, Iterable) and not isinstance(gains, str | Mapping | set)
    values = np.ravel(np.array(gains, dtype=object)) if is_list else ()
    if len(values) != 3:
        raise InputError(say("gains is three numbers, Kp, Ki and Kd, as in [2, 0.5, 0]."))
    return read_only(
        [number_within(name, K, 0, LARGEST) for name, K in zip(GAINS, values, strict=True)]
    )


def _model(reactor: Reactor, smith: bool, delay: int | None, error: float) -> Reactor | None:
    error = number_within("model_error", error, -1, 10)
    if not smith:
        if delay is not None or error:
            text = later("Only Smith's predictor has a model. Add {option}.")
            raise InputError(say(text, option=as_typed(smith=True)))
        return None
    delay = reactor.delay if delay is None else whole_number("model_delay", delay, 0, MOST_DELAY)
    return Reactor(reactor.keeps, reactor.effect * (1 + error), delay)


def _by_minute(option: str, schedule: object, count: int) -> Array:
    if isinstance(schedule, Iterable) and not isinstance(schedule, Mapping):
        text = later("{option} is a number, or each new value under its minute, as in {example}.")
        raise InputError(say(text, option=option, example={0: 1, 20: 2}))
    changes = schedule if isinstance(schedule, Mapping) else {0: schedule}
    minute, values = say("A minute in {option}", option=option), np.zeros(count)
    for k in sorted(whole_number(minute, k, 0, count - 1) for k in changes):
        values[k:] = number_within(option, changes[k], -LARGEST, LARGEST)
    return read_only(values)
