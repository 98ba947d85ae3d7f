"""Linear discriminant analysis: the nearest class mean, by one Mahalanobis distance for all."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.classifier import (
    UNDECIDED,
    Classifier,
    Labels,
    Priors,
    Training,
    as_priors,
    as_training,
    softmax,
    sole_winner,
)
from chemolab.algorithms.pca import CORNER, pointing_up, widths_and_axes
from chemolab.algorithms.percentages import spare_columns
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.algorithms.scaling import divided, mean_and_s
from chemolab.checks import InputError, listed, real_number
from chemolab.inputs import Samples, Table
from chemolab.labelled import frame, series
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

NO_WIDTH = 1e-6  # of a direction, when each variable's whole spread is 1


@dataclass(frozen=True, eq=False)
class Averaged(Step):
    means: Array  # classes by variables


@dataclass(frozen=True, eq=False)
class Pooled(Step):
    """The spread of samples about their own class's mean."""

    sums: Array  # of squares and products, for the first few variables
    freedom: int
    whitening: Array  # V, such that V Vᵀ = S⁻¹


@dataclass(frozen=True, eq=False)
class Separated(Step):
    D: Array  # the Mahalanobis distances between the means


def fit(known: Training) -> Iterator[Step]:
    X = known.samples.X
    means = class_means(X, known.codes)
    yield Averaged(means)

    within, freedom = X - means[known.codes], len(X) - len(means)
    V = inverse_root(known, means, within, freedom)
    yield Pooled(within[:, :CORNER].T @ within[:, :CORNER], freedom, V)

    whitened = (means - means[0]) @ V
    yield Separated(pairs.between(whitened, whitened))


def class_means(X: Array, codes: Positions) -> Array:
    return np.array([X[codes == c].mean(axis=0) for c in range(codes.max() + 1)])


def per_spread(X: Array) -> Array:
    """Factors that give each variable a sum of squares of 1, or of 0 if it is constant."""
    return divided(np.ones(X.shape[1]), mean_and_s(X)[1] * np.sqrt(len(X) - 1))


def inverse_root(known: Training, means: Array, within: Array, freedom: int) -> Array:
    """Directions with no width are dropped, unless the classes differ along them."""
    X, units = known.samples.X, per_spread(known.samples.X)
    units[spare_columns(known.samples)] = 0
    widths, axes = widths_and_axes(within * units, int(np.count_nonzero(units)) or 1)
    axes, widths = axes[widths > NO_WIDTH], widths[widths > NO_WIDTH]
    between = (means - X.mean(axis=0)) * units * np.sqrt(known.sizes)[:, None]
    unseen = np.linalg.norm(between - between @ axes.T @ axes, axis=0) > 100 * NO_WIDTH
    if not units.any():
        raise InputError(
            say("All the samples are the same, so nothing can tell the classes apart.")
        )
    if unseen.any() and len(axes) >= (count := len(np.unique(X, axis=0))) - len(known.labels) > 0:
        raise InputError(
            say(
                "{samples:,} different samples in {classes} classes are too few to find the "
                "spread of {variables:,} variables. Measure more, or first reduce the variables "
                "with cl.pca.",
                samples=count,
                classes=len(known.labels),
                variables=X.shape[1],
            )
        )
    if unseen.any():
        raise InputError(
            say(
                "The classes differ in a direction in which none of them varies, through "
                "{variables}. That alone tells them apart, but LDA needs some spread within the "
                "classes. Drop it to study the rest.",
                variables=listed(known.samples.variables[unseen], 5),
            )
        )
    return np.asarray(units[:, None] * axes.T * np.sqrt(freedom) / widths)


@dataclass(frozen=True, eq=False)
class Measured(Step):
    squares: Array  # D² to each class's mean


@dataclass(frozen=True, eq=False)
class Decided(Step):
    scores: Array
    posteriors: Array
    winner: Positions
    far: np.ndarray  # from every class


def decide(squares: Array, priors: Array, limit: float | None, off_plane: Any) -> Decided:
    scores = np.log(priors) - squares / 2
    far = ((np.sqrt(squares.min(axis=-1)) > (limit or np.inf)) | off_plane) & (limit is not None)
    winner = sole_winner(scores >= scores.max(axis=-1, keepdims=True) - TIE)
    return Decided(scores, softmax(scores), np.where(far, UNDECIDED, winner), far)


@dataclass(frozen=True, eq=False, repr=False)
class LDA(Classifier[Step]):
    averaged: Averaged
    pooled: Pooled
    separated: Separated
    prior: Array
    limit: float | None

    @property
    def priors(self) -> pd.Series:
        return series(self.prior, self.training.labels, "prior")

    @property
    def means(self) -> pd.DataFrame:
        known = self.training
        return frame(self.averaged.means, known.labels, known.samples.variables)

    @property
    def separation(self) -> pd.DataFrame:
        """The Mahalanobis distances between the classes' means."""
        return frame(self.separated.D, self.training.labels, self.training.labels)

    @property
    def scores(self) -> pd.DataFrame:
        """The training samples on the axes that part the classes best, in units of their spread."""
        samples, V = self.training.samples, self.pooled.whitening
        centre = samples.X.mean(axis=0)
        between = np.sqrt(self.training.sizes)[:, None] * (self.averaged.means - centre) @ V
        axes = np.linalg.svd(between, full_matrices=False)[2][: len(between) - 1]
        T = (samples.X - centre) @ pointing_up(V @ axes.T)
        return frame(T, samples.names, [f"LD{a + 1}" for a in range(T.shape[1])])

    @plain_call
    def mahalanobis(self, new: Table | float) -> pd.DataFrame:
        """The distance of each new sample from each class's mean."""
        samples = self.checked(new)
        return frame(np.sqrt(self._squares(samples.X)), samples.names, self.training.labels)

    @plain_call
    def probabilities(self, new: Table | float) -> pd.DataFrame:
        """The probability of each class, given that the sample is of one of them."""
        samples = self.checked(new)
        posteriors = self._decided(samples.X).posteriors
        return frame(posteriors, samples.names, self.training.labels)

    def decide(self, X: Array) -> Positions:
        return self._decided(X).winner

    def worked(self, sample: Samples) -> NearestMean:
        squares = self._squares(sample.X)[0]
        decided = decide(squares, self.prior, self.limit, self.off_plane(sample.X)[0])
        steps = Measured(squares), decided
        return NearestMean(steps, self, sample, *steps)

    def from_the_start(self, sample: Table | float) -> Run[Step]:
        """As `explain`, after the steps that find the means and their spread."""
        run = self.explain(sample)
        return replace(run, steps=(*self.steps, *run.steps))

    def _decided(self, X: Array) -> Decided:
        return decide(self._squares(X), self.prior, self.limit, self.off_plane(X))

    def off_plane(self, X: Array) -> np.ndarray:
        """Which samples break what held for all the known ones: a constant, or a fixed sum."""
        known, V = self.training.samples.X, self.pooled.whitening
        if V.shape[0] == V.shape[1]:
            return np.zeros(len(X), dtype=bool)
        within = known - self.averaged.means[self.training.codes]
        back = (within @ V).T @ within / self.pooled.freedom

        def unseen(rows: Array) -> Array:
            gaps = rows - known.mean(axis=0)
            return np.asarray(abs(gaps - gaps @ V @ back))

        # A rounded sum is not quite fixed, so the known samples stray a little themselves.
        allowed = 0.1 * np.ptp(known, axis=0) + 2 * unseen(known).max(axis=0) + TIE * abs(known[0])
        return np.asarray((unseen(X) > allowed).any(axis=1))

    def _squares(self, X: Array) -> Array:
        means, V = self.averaged.means, self.pooled.whitening
        return pairs.squares((X - means[0]) @ V, (means - means[0]) @ V)


@dataclass(frozen=True, eq=False, repr=False)
class NearestMean(Run[Step]):
    model: LDA
    sample: Samples
    measured: Measured
    decided: Decided


@method(Role.CLASSIFIER, unit_free=True, narrow=True)
def lda(
    table: Table,
    classes: Labels | None = None,
    priors: Priors = "size",
    limit: float | None = None,
    *,
    scale: Scale = None,
) -> LDA:
    """A classifier for classes that have their own means, and share one shape of spread.

    priors: "size", "equal", or a number for each class.
    limit: a sample beyond this Mahalanobis distance from every class is given to none.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    return trained(as_training(table, classes, scale), priors, limit)


def trained(known: Training, priors: Priors, limit: float | None) -> LDA:
    if limit is not None and real_number("limit", limit) < 1:
        raise InputError(
            say(
                "limit is a distance in standard deviations, 1 or more; not {limit!s}.", limit=limit
            )
        )
    if len(known.codes) == len(known.labels):
        raise InputError(say("Each class has one sample, so the spread within a class is unknown."))
    chosen = as_priors(priors, known)
    shares = known.shares if chosen is None else chosen
    steps: tuple[Any, Any, Any] = tuple(fit(known))  # type: ignore[assignment]
    return LDA(steps, known, *steps, shares, limit)
