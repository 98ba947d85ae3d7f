"""Where samples of a known kind lie: near them along a model's components, T², and off them, Q."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from chemolab.algorithms.limits import Yardstick, distance_limit, scatter
from chemolab.algorithms.pca import principal_axes
from chemolab.progress import progress
from chemolab.run import TIE, Array, Positions
from chemolab.translation import say

ONE_BY_ONE, FOLDS = 100, 10  # of more samples, a tenth are left out at a time
Axes = tuple[Array, Array, Array]  # the scores' variances; R, which gives scores; P, which rebuilds
Refit = Callable[[Array, Positions, int], Axes]  # so many axes, from these rows alone


def distances(X: Array, mean: Array, variances: Array, R: Array, P: Array) -> tuple[Array, Array]:
    """T², the squared Mahalanobis distance on the components, and Q, the squared residual."""
    T = (X - mean) @ R
    residuals = X - mean - T @ P.T
    return (T**2 / variances).sum(axis=-1), (residuals**2).sum(axis=-1)


def dealt(groups: Positions, values: Array, one_by_one: int) -> Positions:
    """Each sample's fold: its group, or if those are many, a tenth that spans the values."""
    if groups.max() < one_by_one:
        return groups
    means = np.bincount(groups, values) / np.bincount(groups)
    return np.asarray(means.argsort(stable=True).argsort() % FOLDS)[groups]


def left_out_distances(X: Array, a: int, refit: Refit, groups: Positions) -> tuple[Array, Array]:
    """Each sample's T² and Q from a model of the others. A model flatters its own samples."""
    T2, Q, folds = np.zeros(len(X)), np.zeros(len(X)), dealt(groups, X[:, 0], ONE_BY_ONE)
    for out in (folds == fold for fold in range(folds.max() + 1)):
        rest = np.flatnonzero(~out)
        T2[out], Q[out] = distances(X[out], X[rest].mean(axis=0), *refit(X, rest, a))
    return T2, Q


def by_pca(X: Array, rows: Positions, a: int) -> Axes:
    eigenvalues, P = principal_axes(X[rows], a)
    return eigenvalues, P, P


def _counted(refit: Refit, turn: Callable[[], None], X: Array, rows: Positions, a: int) -> Axes:
    axes = refit(X, rows, a)
    turn()
    return axes


@dataclass(frozen=True, eq=False)
class Region:
    known: Array
    axes: Axes
    refit: Refit | None = by_pca  # None: go by the known samples' own, fitted distances
    groups: Positions | None = None  # replicates share a number, and are left out together

    @property
    def a(self) -> int:
        return len(self.axes[0])

    @cached_property
    def usual(self) -> tuple[Array, Array]:
        """The known samples' T² and Q, from which the limits come."""
        fitted = self.distances(self.known)
        if self.refit is None or not fitted[1].any():
            return fitted
        X = self.known - self.known.mean(axis=0)
        is_wide = X.shape[1] > 2 * len(X)  # then all the scores are far fewer columns
        T = X @ principal_axes(self.known, None if is_wide else 1)[1]
        folds = dealt(self.units, T[:, 0], ONE_BY_ONE)
        with progress(folds.max() + 1, say("fold")) as turn:
            refit = partial(_counted, self.refit, turn)
            found = left_out_distances(T if is_wide else X, self.a, refit, folds)
        trial = Yardstick(*map(scatter, found))
        # In a designed experiment, leaving a corner out turns the axes away from it.
        return found if np.median(trial.total(*fitted)) <= trial.limit(0.99) else fitted

    @cached_property
    def units(self) -> Positions:
        """The groups, numbered from 0. Too few could not spare one, so then it is the rows."""
        rows = np.arange(len(self.known))
        units = np.unique(rows if self.groups is None else self.groups, return_inverse=True)[1]
        return units if units.max() >= 3 * self.a else rows

    @cached_property
    def yardstick(self) -> Yardstick | None:
        """None if the components leave the known samples no residual."""
        return Yardstick(*map(scatter, self.usual)) if self.usual[1].any() else None

    def limit(self, confidence: float) -> float:
        """Of the Mahalanobis distance, √T². With no freedom left, that of the known samples."""
        n = int(self.units.max()) + 1  # replicates are no more witnesses
        return distance_limit(self.a, n, confidence) if self.a < n - 1 else (n - 1) / n**0.5 + TIE

    def distances(self, X: Array) -> tuple[Array, Array]:
        T2, Q = distances(X, self.known.mean(axis=0), *self.axes)
        noise = TIE * np.maximum(np.linalg.norm(X, axis=1), abs(self.known).max())
        return T2, np.where(noise**2 < Q, Q, 0)

    def share_of_limit(self, T2: Array, Q: Array, confidence: float) -> Array:
        """A sample is accepted up to 1."""
        if self.yardstick:
            return self.yardstick.total(T2, Q) / self.yardstick.limit(confidence)
        return np.where(Q > 0, np.inf, T2 / self.limit(confidence) ** 2)

    def log_density(self, X: Array) -> Array:
        """Of a normal cloud with these variances, and the usual Q spread evenly across the rest."""
        (T2, Q), across = self.distances(X), X.shape[1] - self.a
        noise = self.usual[1].mean() / max(across, 1)
        off = Q / noise + across * np.log(noise) if noise else 0
        return np.asarray(-(T2 + np.log(self.axes[0]).sum() + off) / 2)

    def accepts(self, T2: Array, Q: Array, confidence: float) -> np.ndarray:
        return self.share_of_limit(T2, Q, confidence) <= 1
