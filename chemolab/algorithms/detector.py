"""The network that proposes boxes. Each cell of a grid gets three outputs: a, b and c."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.layers import Shape, linear, logistic
from chemolab.algorithms.simulation import POINTS, recipe
from chemolab.algorithms.traces import RANGE, WIDTH, noise_of, squeezed_slopes
from chemolab.algorithms.training import Log, Settings, train
from chemolab.inputs import random_generator
from chemolab.run import Array

SHAPE = Shape(
    (
        Convolution(1, 7, 8),
        Pooling(8, 2),
        Convolution(8, 5, 12),
        Pooling(12, 2),
        Convolution(12, 5, 24),
        Convolution(24, 1, 3, linear),
    )
)
CELL, MARGIN = 4, 15  # points in a cell; and those that it sees on either side
TRACES, BATCH = 2_000, 8


def padded(x: Array) -> Array:
    """Level at both ends, so that the first and last cells have something to see."""
    return np.pad(x, [(0, 0)] * (x.ndim - 1) + [(MARGIN, MARGIN + -x.shape[-1] % CELL)])


def middles(cells: int) -> Array:
    return CELL * np.arange(cells) + (CELL - 1) / 2


def targets(centres: Array, widths: Array) -> Array:
    """A cell answers for the nearest peak, if that is within a cell's length: so two cells do."""
    offsets = (centres[:, None] - middles(POINTS // CELL)[:, None]) / CELL
    nearest = np.where(widths[:, None] > 0, abs(offsets), np.inf).argmin(axis=-1)
    offset = np.take_along_axis(offsets, nearest[..., None], -1)[..., 0]
    width = np.take_along_axis(widths, nearest, -1)
    holds = (width > 0) & (abs(offset) < 1)
    return np.stack([holds, offset, np.log(np.maximum(width, 1) / WIDTH)], axis=-1)


@dataclass(frozen=True, eq=False)
class Boxed:
    """The loss: cross-entropy for every score, and half the squared error for a peak's box."""

    X: Array
    T: Array  # by trace, cell and output

    def loss(self, w: Array) -> float:
        parts = np.array_split(self.X, len(self) // 50 + 1)  # which is quicker than all at once
        out = np.vstack([SHAPE.outputs(w, X) for X in parts]).reshape(self.T.shape)
        a, holds = out[..., 0], self.T[..., 0]
        misfit = ((out - self.T)[..., 1:] ** 2).sum(axis=-1) / 2
        return float((np.logaddexp(0, a) - holds * a + holds * misfit).sum() / len(self))

    def gradient(self, w: Array) -> Array:
        values = SHAPE.values(w, self.X)
        out = values[-1].reshape(self.T.shape)
        error = (out - self.T) * self.T[..., :1]
        error[..., 0] = logistic(out[..., 0]) - self.T[..., 0]
        return SHAPE.gradient(w, values, error.reshape(len(self), -1))

    def of(self, rows: Any) -> "Boxed":
        return Boxed(self.X[rows], self.T[rows])

    def __len__(self) -> int:
        return len(self.X)


def lessons(count: int, rng: np.random.Generator) -> Boxed:
    traces, noise, centres, widths = recipe(count, rng)
    sizes = np.maximum([*map(noise_of, noise)], np.ptp(traces, axis=1) / RANGE)
    X = np.array([*map(squeezed_slopes, traces, sizes)])
    return Boxed(padded(X), targets(centres, widths))


@lru_cache(maxsize=8)
def trained(epochs: int, seed: int) -> Log:
    rng = random_generator(seed).spawn(1)[0]  # a stream that `simulate` never draws from
    settings = Settings("adam", 0.015, epochs, BATCH, 0.9, "exponential", epochs / 4, True, seed)
    return train(lessons(TRACES, rng), SHAPE.random(rng), settings, in_full=0)
