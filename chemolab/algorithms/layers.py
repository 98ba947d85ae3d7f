"""A network's arithmetic: values go forward through its layers, and errors come back.

Between layers, a sample's values are always one row. A layer's weights are a table W with a row
for each unit: a weight for each input, and then the bias.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from typing import Any, Protocol

import numpy as np

from chemolab.run import Array

BLOCK = 25_000  # points at a time, so that their windows stay in the processor's cache


def logistic(net: Array) -> Array:
    output: Array = 1 / (1 + np.exp(-np.maximum(net, -700)))  # exp(710) would overflow
    return output


def relu(net: Array) -> Array:
    return net.clip(min=0)


def linear(net: Array) -> Array:
    return net


Activation = Callable[[Array], Array]
SLOPES: dict[Activation, Callable[[Array], Any]] = {  # each, from the unit's output h
    logistic: lambda h: h * (1 - h),
    relu: lambda h: h > 0,
    linear: lambda h: 1,
}


class Layer(Protocol):
    @property
    def activation(self) -> Activation: ...
    @property
    def table(self) -> tuple[int, int]:
        """The rows and columns of W."""

    def net(self, W: Array, x: Array) -> Array: ...

    def blame(self, W: Array, x: Array, delta: Array) -> Array:
        """How fast the loss rises with each input."""

    def gradient(self, x: Array, delta: Array) -> Array:
        """How fast it rises with each weight, added over the samples."""


@dataclass(frozen=True)
class Dense:
    """Every unit sees every input."""

    inputs: int
    units: int
    activation: Activation = logistic

    @property
    def table(self) -> tuple[int, int]:
        return self.units, self.inputs + 1

    def net(self, W: Array, x: Array) -> Array:
        return x @ W[:, :-1].T + W[:, -1]

    def blame(self, W: Array, x: Array, delta: Array) -> Array:
        return delta @ W[:, :-1]

    def gradient(self, x: Array, delta: Array) -> Array:
        return np.concatenate([delta.T @ x, delta.sum(axis=0)[:, None]], axis=1)


def forward(layers: Sequence[Layer], weights: Sequence[Array], x: Array) -> list[Array]:
    """The inputs, and then each layer's outputs."""
    values = [x]
    for layer, W in zip(layers, weights, strict=True):
        values.append(layer.activation(layer.net(W, values[-1])))
    return values


def backward(
    layers: Sequence[Layer], weights: Sequence[Array], values: Sequence[Array], error: Array
) -> list[Array]:
    """Each unit's δ: how fast the loss rises with that unit's net input. The error is o − t."""
    blame, deltas = error, list[Array]()
    for k in reversed(range(len(layers))):
        slope = SLOPES[layers[k].activation](values[k + 1])
        deltas.insert(0, blame * slope)
        if k > 0:  # on to the layer before, through the weights as they were
            blame = layers[k].blame(weights[k], values[k], deltas[0])
    return deltas


@dataclass(frozen=True)
class Shape:
    """The layers. The rules of descent take all their weights as one long list, w."""

    layers: tuple[Layer, ...]
    bias: bool = True  # if not, every bias stays 0

    @classmethod
    def dense(cls, sizes: Sequence[int], output: Activation, bias: bool = True) -> "Shape":
        *hidden, last = pairwise(sizes)
        return cls((*(Dense(*pair) for pair in hidden), Dense(*last, output)), bias)

    @cached_property
    def _places(self) -> list[tuple[slice, tuple[int, int]]]:
        tables = [layer.table for layer in self.layers]
        ends = np.cumsum([0, *(rows * columns for rows, columns in tables)]).tolist()
        return [(slice(*part), table) for part, table in zip(pairwise(ends), tables, strict=True)]

    @property
    def count(self) -> int:
        return int(self._places[-1][0].stop)

    @property
    def sizes(self) -> tuple[int, ...]:
        """The inputs of the first layer's units, and then the units of each layer."""
        return self.layers[0].table[1] - 1, *(layer.table[0] for layer in self.layers)

    @property
    def linear(self) -> bool:
        return self.layers[-1].activation is linear

    def tables(self, w: Array) -> list[Array]:
        """Each layer's W, as a view of w."""
        return [w[part].reshape(table) for part, table in self._places]

    def values(self, w: Array, X: Array) -> list[Array]:
        return forward(self.layers, self.tables(w), X)

    def outputs(self, w: Array, X: Array) -> Array:
        return self.values(w, X)[-1]

    def gradient(self, w: Array, values: Sequence[Array], error: Array) -> Array:
        """Averaged over the samples. The error is how fast the loss rises with each output."""
        deltas, g = backward(self.layers, self.tables(w), values, error), np.empty_like(w)
        for layer, G, x, delta in zip(self.layers, self.tables(g), values, deltas, strict=False):
            G[:] = layer.gradient(x, delta)
            if not self.bias:
                G[:, -1:] = 0
        return g / len(error)

    def random(self, rng: np.random.Generator) -> Array:
        """Small and all different: units that start alike would learn alike."""
        w = np.zeros(self.count)
        for W in self.tables(w):
            W[:] = rng.uniform(-1, 1, W.shape) * 2 / np.sqrt(W.shape[1])
            W[:, -1] *= self.bias
        return w


@dataclass(frozen=True, eq=False)
class Examples:
    """Inputs with their targets. The loss is half the squared error, averaged over the samples."""

    shape: Shape
    X: Array
    Y: Array
    _last: list[Any] = field(default_factory=lambda: [None, None], init=False, repr=False)

    def passes(self, w: Array) -> Sequence[tuple[Any, Array]]:
        """The values and errors of each block of samples. They are kept, since an epoch's loss
        and the next one's gradient need the same."""
        if self._last[0] != (key := w.tobytes()):
            self._last[:] = key, self._passes(w)
        return list(self._last[1])

    def _passes(self, w: Array) -> Sequence[tuple[Any, Array]]:
        slides = not isinstance(self.shape.layers[0], Dense)
        size, passes = max(BLOCK // self.X.shape[1], 1) if slides else len(self), []
        for first in range(0, len(self), size):
            values = self.shape.values(w, self.X[first : first + size])
            passes.append((values, values[-1] - self.Y[first : first + size]))
        return passes

    def loss(self, w: Array) -> float:
        return float(sum(np.vdot(errors, errors) for _, errors in self.passes(w)) / 2 / len(self))

    def gradient(self, w: Array) -> Array:
        parts = (self.shape.gradient(w, v, e) * (len(e) / len(self)) for v, e in self.passes(w))
        return reduce(np.add, parts)

    def of(self, rows: Any) -> "Examples":
        return (
            self if len(rows) == len(self) else type(self)(self.shape, self.X[rows], self.Y[rows])
        )

    def __len__(self) -> int:
        return len(self.X)
