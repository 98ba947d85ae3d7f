"""Kohonen's self-organising map: the nearest unit wins, and it and its neighbours move closer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.epochs import MOST_EPOCHS, milestones, then_epochs
from chemolab.algorithms.preparation import Scale, as_unknowns, prepared
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, real_number, whole_number
from chemolab.inputs import Samples, Table, as_samples, random_generator
from chemolab.labelled import counted, frame
from chemolab.resuming import Turns, to_the_end
from chemolab.run import Array, Positions, Run, Step, read_only
from chemolab.translation import say, say_count

if TYPE_CHECKING:
    import pandas as pd

IN_FULL = 2  # presentations
MOST_UNITS = 2_500
LAST_RADIUS, LAST_SHARE = 0.5, 0.04  # where the radius ends, and what is left of the rate


def compete(W: Array, x: Array, gaps: Array | None = None) -> tuple[Array, int]:
    gaps = np.subtract(x, W, out=gaps)
    squares = np.einsum("uk,uk->u", gaps, gaps)
    return squares, int(squares.argmin())


def neighbourhood(places: Array, winner: int, radius: float) -> Array:
    """Each unit's share of the move: 1 for the winner, and less with distance on the map."""
    rows, columns = (places - places[winner]).T
    squares = rows * rows + columns * columns
    return np.asarray(np.exp(squares / (-2 * radius**2)) if radius else 1.0 * (squares == 0))


@dataclass(frozen=True, eq=False)
class Presented(Step):
    sample: int
    rate: float
    radius: float
    W: Array  # before it
    squares: Array
    winner: int
    h: Array
    new_W: Array


def organise(
    X: Array, W: Array, places: Array, turns: Iterator[tuple[int, float, float]]
) -> Iterator[Presented]:
    for i, rate, radius in turns:
        squares, winner = compete(W, X[i])
        h = neighbourhood(places, winner, radius)
        new_W = W + (rate * h)[:, None] * (X[i] - W)
        yield (step := Presented(i, rate, radius, W, squares, winner, h, new_W))
        W = step.new_W


def organise_in_place(
    X: Array, W: Array, places: Array, turns: Iterator[tuple[int, float, float]]
) -> Iterator[tuple[float, float, float]]:
    """`organise` with no record but the rate, the radius and the winner's distance."""
    gaps = np.empty_like(W)
    for i, rate, radius in turns:
        squares, winner = compete(W, X[i], gaps)
        gaps *= (rate * neighbourhood(places, winner, radius))[:, None]
        W += gaps
        yield rate, radius, squares.item(winner) ** 0.5


def schedule(
    n: int, epochs: int, rate: float, radius: float, rng: np.random.Generator | None
) -> Iterator[tuple[int, float, float]]:
    """Every sample once in each epoch, while the rate and the radius shrink steadily."""
    shrink = min(LAST_RADIUS / radius, 1) if radius else 1
    for epoch in range(epochs):
        for k, i in enumerate(rng.permutation(n).tolist() if rng else range(n)):
            done = (epoch * n + k) / (epochs * n)
            yield i, rate * LAST_SHARE**done, radius * shrink**done


@dataclass(frozen=True, eq=False)
class Stage(Step):
    presented: Presented
    name: str  # "winner", "neighbourhood" or "move"


@dataclass(frozen=True, eq=False)
class Epoch(Step):
    number: int
    rate: float
    radius: float
    error: float  # the mean distance from a sample to its winner, when it was presented
    W: Array | None  # kept only at the milestones


@dataclass(frozen=True, eq=False, repr=False)
class Map(Run[Step]):
    samples: Samples
    shape: tuple[int, int]
    snapshots: dict[int, Array]  # the units, by epoch
    table: Array  # rate, radius and error, from epoch 1

    @property
    def W(self) -> Array:
        return self.snapshots[len(self.table)]

    @property
    def places(self) -> Positions:
        return np.indices(self.shape).reshape(2, -1).T

    @property
    def weights(self) -> pd.DataFrame:
        """A row for each unit. They are numbered from 1, along the rows of the map."""
        units = counted(len(self.W), "unit")
        return frame(self.W, units, self.samples.variables)

    @property
    def history(self) -> pd.DataFrame:
        epochs = counted(len(self.table), "epoch")
        return frame(self.table, epochs, ["rate", "radius", "error"])

    @plain_call
    def place(self, new: Table | float | None = None) -> pd.DataFrame:
        """The winning unit of each sample, or of new ones: where it is, and how far off."""
        samples = self.samples if new is None else as_unknowns(new, self.samples)
        winners, d = np.zeros(len(samples), dtype=int), np.zeros(len(samples))
        for rows in pairs.blocks(len(samples), len(self.W)):
            D = pairs.between(samples.X[rows], self.W)
            winners[rows], d[rows] = D.argmin(axis=1), D.min(axis=1)
        row, column = self.places[winners].T + 1
        found = {"unit": winners + 1, "row": row, "column": column, "distance": d}
        return frame(found, samples.names)

    @property
    def u_matrix(self) -> pd.DataFrame:
        """Each unit's mean distance from the units above, below and beside it."""
        W = self.W.reshape(*self.shape, -1)
        sums, counts = np.zeros(self.shape), np.zeros(self.shape)
        for one, next_ in ((np.s_[:-1], np.s_[1:]), (np.s_[:, :-1], np.s_[:, 1:])):
            for side in (one, next_):
                sums[side] += np.linalg.norm(W[one] - W[next_], axis=2)
                counts[side] += 1
        return frame(sums / counts, counted(len(W), "row"), counted(W.shape[1], "column"))


@method(Role.MAP)
def som(
    table: Table,
    shape: Sequence[int] | None = None,
    epochs: int | None = None,
    rate: float = 0.5,
    radius: float | None = None,
    *,
    scale: Scale = None,
    start: Table | None = None,
    shuffle: bool = True,
    seed: int = 0,
) -> Map:
    """Fit a grid of units to the samples, so that neighbours on the grid are alike.

    shape: its rows and columns; by default a square of about 4√n units.
    epochs: by default enough for 100 presentations to each unit, and at least 5.
    rate, radius: at the start. The radius is by default half the longer side.
    start: the first weights, a row for each unit.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    samples, rng = prepared(as_samples(table, fewest=1), scale), random_generator(seed)
    X, size = samples.X, _shape(shape, len(samples))
    units = size[0] * size[1]
    epochs = max(5, round(100 * units / len(X))) if epochs is None else epochs
    epochs = whole_number("epochs", epochs, 1, MOST_EPOCHS)
    radius = max(size) / 2 if radius is None else real_number("radius", radius)
    if not 0 < real_number("rate", rate) <= 1:
        raise InputError(
            say("rate is a share of the way, above 0 and at most 1; not {rate!s}.", rate=rate)
        )
    if radius != 0 and not 0.01 <= radius <= 1e6:
        raise InputError(
            say("radius must be 0, or from 0.01 to a million; not {radius:g}.", radius=radius)
        )
    if start is None:  # a small tangle in the middle of the cloud
        W = X.mean(axis=0) + 0.1 * X.std(axis=0) * rng.normal(size=(units, X.shape[1]))
    elif len(W := as_unknowns(start, samples).X) != units:
        raise InputError(
            say_count(
                "The map has {units} units, but start has {count} row.",
                "The map has {units} units, but start has {count} rows.",
                len(W),
                units=units,
            )
        )
    plan = epochs, rate, radius, rng if shuffle else None
    return to_the_end(partial(_logged, samples, size, W, *plan), epochs, say("epoch"))


def _logged(
    samples: Samples,
    size: tuple[int, int],
    W: Array,
    epochs: int,
    rate: float,
    radius: float,
    rng: np.random.Generator | None,
) -> Turns[Map]:
    X, places = samples.X, np.indices(size, dtype=float).reshape(2, -1).T
    plan = partial(schedule, len(X), epochs, rate, radius)
    shown = organise(X, W, places, islice(plan(deepcopy(rng)), IN_FULL))
    first = [Stage(step, name) for step in shown for name in ("winner", "neighbourhood", "move")]
    marks, snapshots, log = milestones(epochs), {0: read_only(W)}, np.zeros((epochs, 3))
    W, total = np.array(W, order="C"), 0.0
    for count, (*now, d) in enumerate(organise_in_place(X, W, places, plan(deepcopy(rng))), 1):
        total += d
        epoch, into_next = divmod(count, len(X))
        if not into_next:
            log[epoch - 1], total = (*now, total / len(X)), 0
            if epoch in marks:
                snapshots[epoch] = read_only(W)
        yield None if into_next else str
    rest = range(len(first) // 3 // len(X) + 1, epochs + 1)
    steps = then_epochs(first, rest, partial(_epoch, log, snapshots))
    return Map(steps, samples, size, snapshots, read_only(log))


def _epoch(log: Array, snapshots: dict[int, Array], number: int) -> Epoch:
    rate, radius, error = log[number - 1].tolist()
    return Epoch(number, rate, radius, error, snapshots.get(number))


def _shape(shape: Sequence[int] | None, n: int) -> tuple[int, int]:
    if shape is None:
        return (side := min(max(round(2 * n**0.25), 2), 50)), side
    if not isinstance(shape, list | tuple) or len(shape) != 2:
        raise InputError(
            say("shape is the map's rows and columns, as in (6, 8); not {shape!r}.", shape=shape)
        )
    rows, columns = (whole_number("shape", side) for side in shape)
    if min(rows, columns) < 1 or not 2 <= rows * columns <= MOST_UNITS:
        raise InputError(
            say(
                "A map has from 2 to {most:,} units, not {rows} by {columns}.",
                most=MOST_UNITS,
                rows=rows,
                columns=columns,
            )
        )
    return rows, columns
