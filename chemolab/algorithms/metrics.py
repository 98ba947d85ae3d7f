"""The ways to measure a distance: for one pair as by hand, and for all pairs at once."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.percentages import spare_columns
from chemolab.algorithms.scaling import constants, divided, mean_and_s
from chemolab.checks import InputError, choice, listed, real_number
from chemolab.inputs import Samples
from chemolab.run import Array, Positions
from chemolab.translation import later, say, say_count

METRICS = (
    "euclidean",
    "manhattan",
    "minkowski",
    "chebyshev",
    "cosine",
    "correlation",
    "mahalanobis",
)
LARGEST_POWER = 20  # beyond it powers overflow, and the distance is all but Chebyshev's
SAME_SHAPE = 1e-24  # what rounding leaves between a profile and a multiple of it


@dataclass(frozen=True, eq=False)
class Metric:
    name: str
    p: float = 2  # Minkowski's power
    whitening: Array | None = None  # Mahalanobis: W, such that W Wᵀ = S⁻¹

    @property
    def by_shape(self) -> bool:
        """Whether only the shape of a profile counts, and not its size."""
        return self.name in ("cosine", "correlation")

    def work(self, x: Array, y: Array) -> tuple[Array, Array, float]:
        """The difference in each variable, the term that each contributes, and the distance."""
        difference = self.unit(x) - self.unit(y) if self.by_shape else x - y
        match self.name:
            case "manhattan":
                terms = abs(difference)
                d = terms.sum()
            case "euclidean":
                terms = difference**2
                d = np.sqrt(terms.sum())
            case "minkowski":
                terms = abs(difference) ** self.p
                d = terms.sum() ** (1 / self.p)
            case "chebyshev":
                terms = abs(difference)
                d = terms.max()
            case "mahalanobis":
                terms = difference * self.weigh(difference)
                d = np.sqrt(max(terms.sum(), 0))
            case _:  # for unit vectors, 1 - cos θ = |u - v|² / 2
                terms = difference**2 / 2
                d = terms.sum() if terms.sum() > SAME_SHAPE else 0
        return difference, terms, float(d)

    def centred(self, X: Array) -> Array:
        """Correlation is the cosine between profiles less their own means."""
        return X - X.mean(axis=-1, keepdims=True) if self.name == "correlation" else X

    def unit(self, X: Array) -> Array:
        X = self.centred(X)
        return np.asarray(X / np.linalg.norm(X, axis=-1, keepdims=True))

    def weigh(self, difference: Array) -> Array:
        """S⁻¹ times a difference."""
        assert self.whitening is not None
        return self.whitening @ (difference @ self.whitening)

    def all_pairs(self, X: Array) -> Array:
        """Every distance, in SciPy's condensed order."""
        return self._finished(pairs.all_pairs(*self._placed(X), **self._power))

    def between(self, A: Array, B: Array) -> Array:
        """From each row of A to each row of B."""
        return self._finished(pairs.between(*self._placed(A, B), **self._power))

    def in_blocks(self, A: Array, B: Array) -> Iterator[tuple[slice, Array]]:
        """The same, for some rows of A at a time."""
        for rows, D in pairs.in_blocks(*self._placed(A, B), **self._power):
            yield rows, self._finished(D)

    def roughly_nearest(
        self, A: Array, B: Array, count: int
    ) -> tuple[Positions, np.ndarray] | None:
        A, B = self._placed(A, B)
        return None if self.by_shape else pairs.roughly_nearest(A, B, count, self._power["p"])

    def _placed(self, *tables: Array) -> Any:
        """Where the samples lie so that Minkowski's distance measures them."""
        if self.by_shape:
            return [*map(self.unit, tables)]
        if self.whitening is not None:
            # Not by BLAS, which may round two equal rows differently and so break their tie.
            centre = tables[-1].mean(axis=0)
            return [np.einsum("ik,kl->il", X - centre, self.whitening) for X in tables]
        return tables

    @property
    def _power(self) -> dict[str, Any]:
        p = {"manhattan": 1, "chebyshev": np.inf}.get(self.name, self.p)
        return {"p": p, "root": not self.by_shape}

    def _finished(self, d: Array) -> Array:
        if self.by_shape:
            d /= 2
            d[d <= SAME_SHAPE] = 0
        return d


def fit_metric(name: str, samples: Samples, p: float | None = None) -> Metric:
    """The metric of this name, once it is known to make sense for these samples."""
    name = choice("metric", name, METRICS)
    if name == "minkowski":
        return Metric(name, p=_power(2 if p is None else p, samples.X))
    if p is not None:
        raise InputError(
            say("p is the power of metric='minkowski'; the {metric} metric has none.", metric=name)
        )
    metric = Metric(name, whitening=whitening(samples) if name == "mahalanobis" else None)
    check_shapes(metric, samples)
    return metric


def check_shapes(metric: Metric, samples: Samples) -> None:
    if not metric.by_shape:
        return
    if len(samples.variables) < 2:
        raise InputError(
            say(
                "The {metric} distance compares profiles of 2 or more variables.",
                metric=metric.name,
            )
        )
    flat = constants(samples.X.T) if metric.name == "correlation" else ~samples.X.any(axis=1)
    if flat.any():
        text = (
            later(
                "The correlation distance is undefined for a sample whose values are all the "
                "same: {names}. Drop it, or choose another metric."
            )
            if metric.name == "correlation"
            else later(
                "The cosine distance is undefined for a sample whose values are all zero: "
                "{names}. Drop it, or choose another metric."
            )
        )
        raise InputError(say(text, names=listed(samples.names[np.flatnonzero(flat)])))


def whitening(samples: Samples) -> Array:
    """The matrix that turns the cloud of samples into a ball, dropping directions with no width."""
    X, (n, m) = samples.X.copy(), samples.X.shape
    X[:, spare_columns(samples)] = 0
    mean, s = mean_and_s(X)  # so that "no width" does not depend on the units
    _, widths, axes = np.linalg.svd(divided(X - mean, s), full_matrices=False)
    kept = widths > 1e-6 * widths[0]
    rank, distinct = kept.sum(), len(np.unique(X, axis=0))
    if rank >= n - 1 or m > rank >= distinct - 1:
        raise InputError(
            say_count(
                "{samples} different samples are too few for the Mahalanobis distance in {count} "
                "variable: it would put them all equally far apart. Measure more samples, or "
                "first reduce the variables to a few principal components (PCA).",
                "{samples} different samples are too few for the Mahalanobis distance in {count} "
                "variables: it would put them all equally far apart. Measure more samples, or "
                "first reduce the variables to a few principal components (PCA).",
                m,
                samples=distinct,
            )
        )
    per_unit = divided(np.ones(m), s)
    return np.asarray(per_unit[:, None] * axes[kept].T * np.sqrt(n - 1) / widths[kept])


def _power(p: float, X: Array) -> float:
    p = real_number("p", p)
    if not 1 <= p <= LARGEST_POWER:
        raise InputError(
            say(
                "p must be from 1 to {most}, not {p:g}. For a very large p, use "
                "metric='chebyshev'.",
                most=LARGEST_POWER,
                p=p,
            )
        )
    widest = np.ptp(X, axis=0).max()
    if widest and abs(np.log10(widest)) * p > 200:
        raise InputError(
            say(
                "Differences of about {widest:.0e} cannot be raised to the power p = {p:g}. "
                "Change the unit, or scale the table first.",
                widest=widest,
                p=p,
            )
        )
    return p
