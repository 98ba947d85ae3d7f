"""The probabilistic neural network: a kernel on every training sample, and then Bayes' rule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.classifier import (
    Classifier,
    Labels,
    Priors,
    Training,
    as_priors,
    as_training,
    softmax,
    sole_winner,
)
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, real_number
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table
from chemolab.labelled import frame, series
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

TRIALS = 25  # spreads that leave-one-out chooses among
NOTHING = -1e300  # stands for log 0, and unlike -∞ can be subtracted from itself
FAINT = -700  # a kernel with a lower logarithm is slow to work out, and counts for nothing


@dataclass(frozen=True, eq=False)
class InputLayer(Step):
    x: Array


@dataclass(frozen=True, eq=False)
class Layer(Step):
    values: Array
    are_logs: bool = field(default=False, kw_only=True)

    @property
    def logs(self) -> Array:
        return self.values if self.are_logs else np.log(self.values)


@dataclass(frozen=True, eq=False)
class PatternLayer(Layer):
    d: Array


@dataclass(frozen=True, eq=False)
class SummationLayer(Layer):
    pass


@dataclass(frozen=True, eq=False)
class DecisionLayer(Layer):
    posteriors: Array
    winner: int


def four_layers(x: Array, known: Training, spread: float, priors: Array) -> Iterator[Step]:
    yield InputLayer(x)

    d = np.sqrt(((known.samples.X - x) ** 2).sum(axis=1))
    K = 2 ** -((d / spread) ** 2)
    yield PatternLayer(K, d)

    f = np.array([K[known.codes == c].mean() for c in range(len(priors))])
    yield SummationLayer(f)

    products = priors * f
    winner = sole_winner(products >= products.max() * (1 - TIE))
    yield DecisionLayer(products, products / products.sum(), int(winner))


def in_logarithms(x: Array, known: Training, spread: float, priors: Array) -> Iterator[Step]:
    """The same four layers, for kernels that a computer cannot tell from 0, or from 1."""
    d = np.linalg.norm(known.samples.X - x, axis=1)
    kernels = log_kernel(d**2, spread)
    shares = log_class_means(log_kernel(beyond_nearest(d), spread), known.codes)  # of the largest
    posteriors, winner = bayes(shares, np.log(priors))
    densities = kernels.max() + shares
    yield InputLayer(x)
    yield PatternLayer(kernels, d, are_logs=True)
    yield SummationLayer(densities, are_logs=True)
    yield DecisionLayer(densities + np.log(priors), posteriors, int(winner), are_logs=True)


def log_kernel(d_squared: Array, spread: float | Array) -> Array:
    """The logarithm of 2^-(d/spread)², which is 1 at d = 0 and ½ at d = spread."""
    with np.errstate(over="ignore"):
        logs: Array = -np.log(2) * d_squared / spread / spread
    return np.maximum(logs, NOTHING)


def beyond_nearest(d: Array) -> Array:
    """d², less that of the nearest training sample."""
    nearest = d.min(axis=-1, keepdims=True)
    excess: Array = (d - nearest) * (d + nearest)
    excess[d <= nearest * (1 + TIE)] = 0
    return excess


def log_class_means(logs: Array, classes: Positions) -> Array:
    """The logarithm of each class's mean kernel, exact for kernels near 0 and near 1 alike."""
    means = []
    for c in range(classes.max() + 1):
        own = logs[..., classes == c]
        top = own.max(axis=-1, keepdims=True)
        means.append(top[..., 0] + np.log1p(np.expm1(own - top).mean(axis=-1)))
    return np.stack(means, axis=-1)


def bayes(log_densities: Array, log_priors: Array) -> tuple[Array, Positions]:
    """The posterior probabilities, and the class with the largest unless it is shared."""
    log_priors = log_priors - log_priors.max(axis=-1, keepdims=True)
    products = log_priors + log_densities
    best = products.max(axis=-1, keepdims=True)
    leading = products >= best * (1 + TIE)  # all are at most 0
    return softmax(products), sole_winner(leading)


def bayes_for_many(
    D: Array, classes: Positions, spreads: Sequence[float], log_priors: Array
) -> tuple[Array, Positions]:
    """`bayes` by spread, and by row of D. Only a close call needs `log_class_means`."""
    order, sizes = classes.argsort(stable=True), np.bincount(classes)
    excess, classes, firsts = (
        beyond_nearest(D.take(order, 1)),
        classes[order],
        sizes.cumsum() - sizes,
    )
    K, sums = np.empty_like(excess), np.empty((len(spreads), len(D), len(sizes)))
    factors = log_kernel(np.ones(1), np.array(spreads)).tolist()
    farthest = np.max(excess, where=excess < np.inf, initial=0).item()
    with np.errstate(over="ignore"):
        for t, factor in enumerate(factors):
            np.multiply(excess, factor, out=K)
            if farthest * factor < FAINT:
                np.maximum(K, FAINT, out=K)
            np.add.reduceat(np.exp(K, out=K), firsts, axis=1, out=sums[t])
    means = sums / sizes
    densities = np.log(means, out=np.full_like(means, NOTHING), where=means > np.exp(FAINT + 1))
    products = densities + log_priors
    close = (products >= products.max(axis=-1, keepdims=True) - 1e-6).sum(axis=-1) > 1
    for t in np.flatnonzero(close.any(axis=1)).tolist():
        densities[t, close[t]] = log_class_means(log_kernel(excess[close[t]], spreads[t]), classes)
    return bayes(densities, log_priors)


@dataclass(frozen=True, eq=False)
class Trial(Step):
    """How a spread does when each training sample in turn is left out and classified."""

    spread: float
    right: int
    squared_error: float  # the mean of (1 - the probability of the true class)²


def try_spreads(known: Training, spreads: Sequence[float], priors: Array | None) -> Iterator[Trial]:
    """`priors` is None if they follow the classes' sizes."""
    X, codes, sizes = known.samples.X, known.codes, known.sizes
    right, error = np.zeros(len(spreads), dtype=int), np.zeros(len(spreads))
    for rows, D in pairs.in_blocks(X, X):
        own = np.eye(len(sizes))[codes[rows]]
        np.fill_diagonal(D[:, rows], np.inf)
        # The means below still count the sample left out, as a kernel of 0; this undoes that.
        weights = sizes if priors is None else priors * sizes / np.maximum(sizes - own, 1)
        posteriors, winners = bayes_for_many(D, codes, spreads, np.log(weights))
        right += (winners == codes[rows]).sum(axis=1)
        error += ((1 - (posteriors * own).sum(axis=2)) ** 2).sum(axis=1) / len(X)
    yield from map(Trial, spreads, right.tolist(), error.tolist())


def candidate_spreads(X: Array) -> list[float]:
    """Round numbers on a log scale, from well within a typical gap to across the whole cloud."""
    distinct, gaps, widest = np.unique(X, axis=0), [], 0.0
    if len(distinct) == 1:
        return [1.0]
    for rows, D in pairs.in_blocks(distinct, distinct):
        widest = max(widest, D.max())
        np.fill_diagonal(D[:, rows], np.inf)
        gaps.append(D.min(axis=1))
    spreads = np.geomspace(np.median(np.concatenate(gaps)) / 8, widest, TRIALS)
    return sorted({float(f"{spread:.2g}") for spread in spreads})


@dataclass(frozen=True, eq=False, repr=False)
class PNN(Classifier[Trial]):
    """Its steps are the spreads tried. Given a spread, it only keeps the training set."""

    spread: float
    chosen_priors: Array | None  # None: by class size

    @property
    def priors(self) -> pd.Series:
        return series(self.prior, self.training.labels, "prior")

    @property
    def prior(self) -> Array:
        return self.training.shares if self.chosen_priors is None else self.chosen_priors

    @plain_call
    def probabilities(self, new: Table | float) -> pd.DataFrame:
        """The posterior probability of each class, for each new sample."""
        samples = self.checked(new)
        return frame(self._bayes(samples.X)[0], samples.names, self.training.labels)

    def decide(self, X: Array) -> Positions:
        return self._bayes(X)[1]

    def worked(self, sample: Samples) -> ThroughLayers:
        farthest = pairs.between(sample.X, self.training.samples.X).max()
        layers = four_layers if self.spread / 10 < farthest < 30 * self.spread else in_logarithms
        steps = layers(sample.X[0], self.training, self.spread, self.prior)
        return ThroughLayers(tuple(steps), self, sample)

    def _bayes(self, X: Array) -> tuple[Array, Positions]:
        known, logs = self.training, np.log(self.prior)
        tables = pairs.in_blocks(X, known.samples.X)
        found = [bayes_for_many(D, known.codes, [self.spread], logs) for _, D in tables]
        return np.concatenate([p[0] for p, _ in found]), np.concatenate([w[0] for _, w in found])


@dataclass(frozen=True, eq=False, repr=False)
class ThroughLayers(Run[Step]):
    """One sample's way through the input, pattern, summation and decision layers."""

    model: PNN
    sample: Samples


@method(Role.CLASSIFIER, slow=True, flags={"spread": later("By default it is chosen.")})
def pnn(
    table: Table,
    classes: Labels | None = None,
    spread: float | None = None,
    priors: Priors = "size",
    *,
    scale: Scale = None,
) -> PNN:
    """A classifier that adds up a Gaussian kernel for each training sample.

    spread: the distance at which a kernel falls to ½; by default chosen by leave-one-out.
    priors: "size", "equal", or a number for each class, as in {"genuine": 0.9, "fake": 0.1}.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    known = as_training(table, classes, scale, most=PAIRWISE_LIMIT if spread is None else None)
    chosen = as_priors(priors, known)
    if spread is None:
        trials = tuple(try_spreads(known, candidate_spreads(known.samples.X), chosen))
        best = max(trials, key=lambda t: (t.right, -round(t.squared_error, 9), t.spread))
        return PNN(trials, known, best.spread, chosen)
    if real_number("spread", spread) <= 0:
        raise InputError(
            say(
                "spread is a kernel's width, and must be more than 0, not {spread!s}. Leave it "
                "out to have it chosen by leave-one-out.",
                spread=spread,
            )
        )
    return PNN((), known, float(spread), chosen)
