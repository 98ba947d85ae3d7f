"""Regression on a few components: those of PLS, by NIPALS, or the principal ones.

Y has a column for a measured property, or one for each class. X and Y come centred.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from chemolab.algorithms.pca import LARGE, pointing_up, principal_axes
from chemolab.run import Array, Step

NOTHING_LEFT = 1e-11  # of what there was at first; the rest is rounding


@dataclass(frozen=True, eq=False)
class Weighted(Step):
    covariances: Array  # XᵀY, of what is left of each
    w: Array


@dataclass(frozen=True, eq=False)
class Scored(Step):
    first: Array  # what is left of the first sample
    t: Array


@dataclass(frozen=True, eq=False)
class Regressed(Step):
    p: Array
    q: Array
    Y: Array  # as the component found it
    left: Array  # and as it leaves it


Component = tuple[Weighted, Scored, Regressed]
Finder = Callable[[Array, Array], Iterator[Component]]


def nipals(X: Array, Y: Array) -> Iterator[Component]:
    X, floor = X.copy(), NOTHING_LEFT * np.linalg.norm(X) * np.linalg.norm(Y)
    while np.linalg.norm(covariances := X.T @ Y) > floor:
        w = direction(covariances)  # weigh each variable by how it goes with Y
        t = X @ w  # each sample's score
        p = X.T @ t / (t @ t)  # the slope of each variable on t
        q = Y.T @ t / (t @ t)  # and that of Y
        left = Y - np.outer(t, q)
        yield Weighted(covariances, w), Scored(X[0], t), Regressed(p, q, Y, left)
        X -= np.outer(t, p)  # the next component works on what is left
        Y = left


def nipals_of_large(X: Array, Y: Array) -> Iterator[Component]:
    """`nipals` for a large X. What is left of it is X − T Pᵀ, which is never written out."""
    floor = NOTHING_LEFT * np.linalg.norm(X) * np.linalg.norm(Y)
    T, P = X.T[:0], X[:0]  # a row for each component
    while np.linalg.norm(covariances := (Y.T @ X - (T @ Y).T @ P).T) > floor:
        w = direction(covariances)
        t = X @ w - P @ w @ T
        p, q = (t @ X - T @ t @ P) / (t @ t), t @ Y / (t @ t)
        left = Y - np.outer(t, q)
        yield Weighted(covariances, w), Scored(X[0] - T[:, 0] @ P, t), Regressed(p, q, Y, left)
        T, P, Y = np.vstack([T, t]), np.vstack([P, p]), left


def direction(covariances: Array) -> Array:
    """Of length 1. With several columns, the one direction that serves them best."""
    if covariances.shape[1] == 1:
        return np.asarray(covariances[:, 0] / np.linalg.norm(covariances))
    return pointing_up(np.linalg.svd(covariances, full_matrices=False)[0][:, :1])[:, 0]


def principal(X: Array, Y: Array, most: int | None = None) -> Iterator[Component]:
    for p in principal_axes(X, most)[1].T:  # found from X alone: Y has no say
        t = X @ p
        q = Y.T @ t / (t @ t)
        left = Y - np.outer(t, q)
        yield Weighted(Y[:0], p), Scored(X[0], t), Regressed(p, q, Y, left)
        Y = left


@dataclass(frozen=True, eq=False)
class Latent:
    """Components put together. A centred sample x has the scores x R, and is rebuilt by P."""

    components: list[Component]
    x_mean: Array
    y_mean: Array
    R: Array
    P: Array
    Q: Array

    def __len__(self) -> int:
        return len(self.components)

    @property
    def T(self) -> Array:
        return np.column_stack([scored.t for _, scored, _ in self.components])

    @property
    def B(self) -> Array:
        """The coefficients: a row for each variable, and a column for each of Y."""
        return np.asarray(self.R @ self.Q.T)

    def predictions(self, X: Array, most: int) -> Array:
        """By sample, by number of components from 0 to `most`, and by column of Y."""
        gains = np.zeros((len(X), most + 1, len(self.y_mean)))
        gains[:, 1 : len(self) + 1] = (((X - self.x_mean) @ self.R)[..., None] * self.Q.T)[:, :most]
        return np.asarray(self.y_mean + gains.cumsum(axis=1))


def centred(X: Array, mean: Array) -> Array:
    """A constant becomes exactly 0."""
    deviations = X - mean
    noise = 1e-14 * abs(mean)
    doubtful = np.flatnonzero(deviations[:: len(X) // 8 + 1].max(axis=0) <= noise)
    deviations[:, doubtful[deviations[:, doubtful].max(axis=0) <= noise[doubtful]]] = 0
    return np.asarray(deviations)


def fit(finder: Finder, X: Array, Y: Array, most: int) -> Latent:
    """So many components, or as many as there are."""
    x_mean, y_mean = X.mean(axis=0), Y.mean(axis=0)
    if X.size > 3 * LARGE:
        quicker: dict[Finder, Finder] = {
            nipals: nipals_of_large,
            principal: partial(principal, most=most),
        }
        finder = quicker.get(finder, finder)
    found = [*islice(finder(centred(X, x_mean), Y - y_mean), min(most, len(X) - 1))]
    W = np.reshape([weighted.w for weighted, _, _ in found], (-1, len(x_mean))).T
    P = np.reshape([regressed.p for _, _, regressed in found], (-1, len(x_mean))).T
    Q = np.reshape([regressed.q for _, _, regressed in found], (-1, len(y_mean))).T
    R = W @ np.linalg.inv(np.triu(P.T @ W))  # each w was for what was left, and R is for X itself
    return Latent(found, x_mean, y_mean, R, P, Q)
