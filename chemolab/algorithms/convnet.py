"""A convolutional network: it learns its own filters, and then a calibration on what they find."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, cast

import numpy as np

from chemolab.algorithms.backprop import as_task, first_weights
from chemolab.algorithms.classifier import Labels
from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.layers import Dense, Examples, Shape, linear, logistic
from chemolab.algorithms.network import Layer, Network, Task, trained
from chemolab.algorithms.optimisers import RULES
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.strips import MOST_POOLED, Strips
from chemolab.algorithms.training import Settings, as_settings
from chemolab.checks import InputError, choice, whole_number
from chemolab.inputs import Samples, Table, random_generator
from chemolab.labelled import frame
from chemolab.run import Array, Run, Step, read_only
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

WIDTH, POOL = 9, 4  # unless the spectra are too short for them
MOST_KERNELS, MOST_VALUES = 64, 100_000_000
WORKED = 6  # windows
# For each rule, a rate that suits an output unit of up to 100 inputs.
RATES = dict.fromkeys(RULES, 0.01) | {"adagrad": 0.1, "rmsprop": 0.002}


@dataclass(frozen=True, eq=False)
class Centring:
    """Spectra differ little beside their mean, and a network learns best from numbers near 1."""

    mean: Array | float = 0.0  # the training spectra's
    damping: float = 0.0  # the share of a spectrum's offset that is taken off
    spread: float = 1.0  # one for all points, so that a band keeps its shape

    def __call__(self, X: Array) -> Array:
        gaps = X - self.mean
        centred: Array = (gaps - self.damping * gaps.mean(axis=-1, keepdims=True)) / self.spread
        return centred

    @classmethod
    def of(cls, X: Array, Y: Array) -> Centring:
        """An offset must not drown the bands, unless it is itself most of the answer."""
        gaps = X - (mean := X.mean(axis=0))
        offsets = gaps.mean(axis=1, keepdims=True)
        offset, bands = offsets.std(), (gaps - offsets).std()
        tells = (np.mean(offsets * Y, axis=0) ** 2 > offset**2 * Y.var(axis=0) / 2).any()  # r² > ½
        drowns = 1e-6 * offset < bands < 4 * offset
        damping = 1 - bands / 4 / offset if drowns and not tells else 0.0
        return cls(read_only(mean), damping, float((gaps - damping * offsets).std()) or 1.0)


@dataclass(frozen=True, eq=False)
class Slide(Step):
    """The kernels at one window."""

    first: int  # of its points
    x: Array
    sums: Array


@dataclass(frozen=True, eq=False)
class Pooled(Step):
    """Each table has a column for each kernel."""

    x: Array  # the whole spectrum
    sums: Array
    kept: Array


@dataclass(frozen=True, eq=False, repr=False)
class ConvNet(Network):
    centring: Centring

    def inputs(self, X: Array) -> Array:
        return self.centring(X)

    @property
    def convolution(self) -> Convolution:
        return cast(Convolution, self.shape.layers[0])

    @property
    def pooling(self) -> Pooling:
        return cast(Pooling, self.shape.layers[1])

    @property
    def unit_names(self) -> list[list[str]]:
        """The places in a window, the kernels, what pooling keeps, and the outputs."""
        kernels = [f"k{i + 1}" for i in range(self.convolution.kernels)]
        outputs, columns = self.shape.layers[-1].table
        groups = range(1, (columns - 1) // len(kernels) + 1)
        kept = [f"p{j}" if len(kernels) == 1 else f"{k} p{j}" for j in groups for k in kernels]
        last = [f"o{i + 1}" for i in range(outputs)] if outputs > 1 else ["o"]
        return [[f"w{i + 1}" for i in range(self.convolution.width)], kernels, kept, last]

    def as_tables(self, w: Array) -> list[pd.DataFrame]:
        """The kernels, a row each, and then the weights of the output."""
        (places, kernels, kept, outputs), (K, _, V) = self.unit_names, self.shape.tables(w)
        tables = frame(K, kernels, [*places, "bias"]), frame(V, outputs, [*kept, "bias"])
        return [table if self.shape.bias else table.iloc[:, :-1] for table in tables]

    @property
    def kernels(self) -> pd.DataFrame:
        return self.weights[0].iloc[:, : self.convolution.width]

    def pooled(self, w: Array, x: Array) -> Pooled:
        _, _, kept, _ = self.shape.values(w, x)
        sums, kernels = self.convolution.net(self.shape.tables(w)[0], x), self.convolution.kernels
        return Pooled(x, sums.reshape(-1, kernels), kept.reshape(-1, kernels))

    def sliding(self, w: Array, x: Array) -> list[Step]:
        """Every window of a short spectrum or a few of a long one, and then the pooling."""
        pooled, windows = self.pooled(w, x), self.convolution.windows(x)
        shown = np.unique(np.linspace(0, len(windows) - 1, WORKED).round().astype(int))
        return [*(Slide(j, windows[j], pooled.sums[j]) for j in shown.tolist()), pooled]

    def _answer(self, sample: Samples, values: list[Array]) -> ConvAnswer:
        return ConvAnswer((*self.sliding(self.w, values[0]), Layer(*values[2:])), self, sample)

    def _trained(self, task: Task, shape: Shape, w: Array, settings: Settings) -> ConvNet:
        # An output that is sure of a wrong class has no slope to learn by. Smaller weights make
        # it less sure, and leave every answer as it was.
        V, kept = shape.tables(w)[-1], shape.values(w, self.inputs(task.samples.X))[-2]
        V /= max(1, abs(shape.layers[-1].net(V, kept)).max() / 4)
        return _convnet(task, shape, self.centring, w, settings)


@dataclass(frozen=True, eq=False, repr=False)
class ConvAnswer(Run[Step]):
    model: ConvNet
    sample: Samples


@method(
    Role.CLASSIFIER,
    Role.REGRESSION,
    flags={
        "kernels": later("How many filters to learn."),
        "width": later("The points that a kernel covers."),
        "epochs": later("How many times to go through the samples."),
    },
    slow=True,
)
def convnet(
    table: Table,
    classes: Labels | None = None,
    target: Labels | Table | None = None,
    seed: int = 0,
    *,
    kernels: int = 4,
    width: int | None = None,
    pool: int | None = None,
    rule: str = "adam",
    rate: float | None = None,
    epochs: int = 1500,
    scale: Scale = None,
    centre: bool = True,
    check: float | Sequence[Hashable] | None = None,
    batch: int | None = None,
    momentum: float = 0.9,
    anneal: str | None = None,
    half_life: float | None = None,
    bias: bool = True,
    start: Sequence[Table] | None = None,
    shuffle: bool = True,
) -> ConvNet:
    """Train sliding kernels, ReLU, pooling and an output layer, for classes or a `target`.

    kernels, width: how many filters are learnt, and how many points each one covers (9).
    pool: of every so many neighbouring values (4), the largest is kept.
    centre: take off the mean spectrum and most of a large offset, and bring the rest near 1.
    The other options are those of `backprop`.
    """
    rng, rule = random_generator(seed), choice("rule", rule, RULES)
    task = as_task(table, classes, target, scale, check, None, rng)
    X, n = task.samples.X, len(task.rows)
    kernels = whole_number("kernels", kernels, 1, MOST_KERNELS)
    points = X.shape[1]
    width = min(WIDTH, points) if width is None else whole_number("width", width, 1, points)
    windows = points - width + 1
    pool = min(POOL, windows) if pool is None else whole_number("pool", pool, 1, windows)
    if (size := len(X) * windows * (width + 3 * kernels)) > MOST_VALUES:
        text = later(
            "The windows and their sums would be {count:,} numbers, and the most is {most:,}. "
            "Use fewer points, samples or kernels."
        )
        raise InputError(say(text, count=size, most=MOST_VALUES))
    kept = windows // pool * kernels
    output = Dense(kept, task.Y.shape[1], linear if task.linear else logistic)
    shape = Shape((Convolution(1, width, kernels), Pooling(kernels, pool), output), bool(bias))

    # All of a unit's weights move at once, so the more they are, the less each may move.
    rate = float(f"{RATES[rule] * min(1, 100 / kept):.1g}") if rate is None else rate
    settings = as_settings(n, rule, rate, epochs, batch, momentum, anneal, half_life, shuffle, seed)
    centring = Centring.of(X[task.rows], task.Y[task.rows]) if centre and n > 1 else Centring()
    return _convnet(task, shape, centring, first_weights(task, shape, start, rng), settings)


def _convnet(task: Task, shape: Shape, centring: Centring, w: Array, settings: Settings) -> ConvNet:
    kind = Strips if cast(Pooling, shape.layers[1]).size <= MOST_POOLED else Examples
    network = trained(task, shape, centring(task.samples.X), w, settings, in_full=1, kind=kind)
    network, log = ConvNet(**vars(network), centring=centring), network.log
    first: list[Step] = []
    for update in log.updates:
        first += network.sliding(update.move.at, network.examples.X[update.rows[0]])
        first += network.steps[:3]  # the output, the way back, and the changes
    return replace(network, steps=log.steps(first))
