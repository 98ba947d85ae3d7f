"""The one loop of gradient descent, for a straight line and for a network alike."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.epochs import MOST_EPOCHS, milestones, then_epochs
from chemolab.algorithms.optimisers import ANNEALING, RULES, Move, Surface
from chemolab.checks import InputError, choice, positive_number, real_number, whole_number
from chemolab.inputs import random_generator
from chemolab.labelled import frame
from chemolab.resuming import Turns, to_the_end
from chemolab.run import Array, Positions, Step, read_only
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

RUNAWAY, LOST = 1e6, 10  # times the first loss: to stop at once, and to have diverged at the end
PATH = 3_000  # updates whose weights are kept, if they are two and so can be drawn


@dataclass(frozen=True)
class Settings:
    rule: str
    rate: float
    epochs: int
    batch: int
    momentum: float
    anneal: str
    half_life: float
    shuffle: bool
    seed: int

    def rate_in(self, epoch: int) -> float:
        return self.rate * ANNEALING[self.anneal]((epoch - 1) / self.half_life)


@dataclass(frozen=True, eq=False)
class Update(Step):
    rows: Positions  # the samples that it learns from
    w: Array  # before it
    rate: float
    last: Move
    move: Move


@dataclass(frozen=True, eq=False)
class Epoch(Step):
    number: int
    rate: float
    loss: float
    w: Array | None  # kept only at the milestones
    check_loss: float | None = None


def downhill(surface: Surface, w: Array, settings: Settings) -> Iterator[Update | Epoch]:
    rule, rng, n = RULES[settings.rule], random_generator(settings.seed), len(surface)
    last = Move(w, 0 * w, 0 * w)
    for epoch in range(1, settings.epochs + 1):
        rate = settings.rate_in(epoch)
        order = rng.permutation(n) if settings.shuffle else np.arange(n)
        for first in range(0, n, settings.batch):
            rows = order[first : first + settings.batch]
            move = rule(surface.of(rows), w, last, rate, settings.momentum)
            yield Update(rows, w, rate, last, move)
            w, last = w + move.change, move
        yield Epoch(epoch, rate * last.boost, surface.loss(w), w)


@dataclass(frozen=True, eq=False)
class Log:
    """What is kept of a descent."""

    settings: Settings
    updates: Sequence[Update]  # the first few
    per_epoch: int  # updates
    table: Array  # rate, loss and check loss, from epoch 0
    weights: dict[int, Array]  # at the milestones, and at the epoch that is kept
    path: Array
    kept: int  # the last epoch or, with a check set, the best
    diverged: bool

    @property
    def w(self) -> Array:
        return self.weights[self.kept]

    @property
    def epochs(self) -> range:
        """Those that the recorded updates do not cover."""
        return range(len(self.updates) // self.per_epoch + 1, len(self.table))

    def epoch(self, number: int) -> Epoch:
        rate, loss, check = self.table[number].tolist()
        check_loss = None if np.isnan(check) else check
        return Epoch(number, rate, loss, self.weights.get(number), check_loss)

    def steps(self, first: Sequence[Step]) -> Sequence[Step]:
        return then_epochs(first, self.epochs, self.epoch)

    @property
    def history(self) -> pd.DataFrame:
        table = frame(self.table, None, ["rate", "loss", "check_loss"])
        return table.dropna(axis=1, how="all").rename_axis("epoch")

    def check_sound(self) -> None:
        if self.diverged:
            raise InputError(
                say(
                    "This training diverged, so its weights predict nothing. Train again with a "
                    "rate below {rate:g}, or scale the table.",
                    rate=self.settings.rate,
                )
            )


@np.errstate(over="ignore", invalid="ignore")
def train(
    surface: Surface, w: Array, settings: Settings, in_full: int, check: Surface | None = None
) -> Log:
    """Run the loop, and keep its first `in_full` updates and a line for each epoch."""
    work = partial(_logged, surface, w, settings, in_full, check)
    return to_the_end(work, settings.epochs, say("epoch"))


def _logged(
    surface: Surface, w: Array, settings: Settings, in_full: int, check: Surface | None
) -> Turns[Log]:
    table = np.empty((settings.epochs + 1, 3))
    table[0] = settings.rate, surface.loss(w), check.loss(w) if check else np.nan
    first_loss = max(table[0, 1], surface.loss(0 * w), 1e-300)
    updates: list[Update] = []
    path, weights, marks = [w], {0: w}, milestones(settings.epochs)
    done, kept, kept_w = 0, 0, w
    diverged = True  # unless the loop runs to its end
    for step in downhill(surface, w, settings):
        if isinstance(step, Update):
            recorded, drawn = len(updates) < in_full, len(w) == 2 and len(path) <= PATH
            if (recorded or drawn) and not abs(step.w + step.move.change).max() < 1e100:
                break
            if recorded:
                updates.append(step)
            if drawn:
                path.append(step.w + step.move.change)
            yield None
            continue
        assert step.w is not None
        if not step.loss < 1e300:  # or not even a number
            break
        done, check_loss = step.number, check.loss(step.w) if check else np.nan
        table[done] = step.rate, step.loss, check_loss
        if not check_loss >= table[kept, 2]:  # it is the best yet, or there is no check set
            kept, kept_w = done, step.w
        ran_away = step.loss > RUNAWAY * first_loss
        if ran_away or done in marks:
            weights[done] = step.w
        yield partial(_losses, step.loss, check_loss)
        if ran_away:
            break
    else:
        diverged = bool(table[kept, 1] > LOST * first_loss)
    weights[kept] = kept_w
    per_epoch, lines = ceil(len(surface) / settings.batch), read_only(table[: done + 1])
    return Log(settings, updates, per_epoch, lines, weights, read_only(path), kept, diverged)


def _losses(loss: float, check: float) -> str:
    if np.isnan(check):
        return say("loss {loss:.3g}", loss=loss)
    return say("loss {loss:.3g}, check {check:.3g}", loss=loss, check=check)


def as_settings(
    n: int,
    rule: str,
    rate: float,
    epochs: int,
    batch: int | None,
    momentum: float,
    anneal: str | None,
    half_life: float | None,
    shuffle: bool,
    seed: int,
) -> Settings:
    epochs = whole_number("epochs", epochs, 1, MOST_EPOCHS)
    anneal, rate = choice("anneal", anneal or "none", ANNEALING), positive_number("rate", rate)
    half_life = max(epochs // 4, 1) if half_life is None else half_life
    positive_number("half_life", half_life)
    if not 0 <= real_number("momentum", momentum) < 1:
        raise InputError(
            say("momentum must be at least 0 and below 1, not {momentum!s}.", momentum=momentum)
        )
    if batch is not None and whole_number("batch", batch) < 1:
        raise InputError(
            say("batch is the number of samples for each update, not {batch}.", batch=batch)
        )
    batch = min(batch or n, n)
    if rule == "traingdx" and batch < n:
        raise InputError(say("traingdx judges each move on all the samples, so leave out batch."))
    shuffle, seed = shuffle and batch < n, whole_number("seed", seed, 0)
    return Settings(rule, rate, epochs, batch, momentum, anneal, half_life, shuffle, seed)
