"""Distances between many rows at once. SciPy is loaded only for a table that repays it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chemolab.progress import watched
from chemolab.run import Array
from chemolab.translation import say

FEW = 4_000  # differences, up to which NumPy is as quick
BLOCK = 100_000  # numbers worked on at once, which bounds the memory of a prediction


def blocks(rows: int, width: int) -> Iterator[slice]:
    size = max(BLOCK // width, 1)
    starts = range(0, rows, size)
    return watched((slice(i, min(i + size, rows)) for i in starts), len(starts), say("block"))


def between(A: Any, B: Any, p: float = 2, root: bool = True) -> Array:
    """Minkowski's distance of power p from each row of A to each of B, or else its square."""
    if len(A) * np.size(B) > FEW:
        from scipy.spatial.distance import cdist

        if len(A) > 2:  # it repays laying each row out in one piece
            A, B = np.ascontiguousarray(A), np.ascontiguousarray(B)
        return np.asarray(cdist(A, B, **_as_scipy(p, root)))
    gaps = abs(np.asarray(A, dtype=float)[:, None] - B)
    if p == np.inf:
        return np.asarray(gaps.max(axis=2))
    sums = (gaps**p).sum(axis=2)
    return np.asarray(sums ** (1 / p) if root else sums)


def squares(A: Array, B: Array) -> Array:
    return between(A, B, root=False)


def all_pairs(X: Array, p: float = 2, root: bool = True) -> Array:
    """In condensed order: the upper triangle, by rows."""
    if len(X) * X.size > FEW:
        from scipy.spatial.distance import pdist

        return np.asarray(pdist(np.ascontiguousarray(X), **_as_scipy(p, root)))
    return condensed(between(X, X, p, root))


def _as_scipy(p: float, root: bool) -> dict[str, Any]:
    named = {1: "cityblock", 2: "euclidean" if root else "sqeuclidean", np.inf: "chebyshev"}
    return {"metric": named[p]} if p in named else {"metric": "minkowski", "p": p}


def condensed(D: Array) -> Array:
    return np.concatenate([row[i + 1 :] for i, row in enumerate(D)])


def square(d: Array, n: int) -> Array:
    if len(d) > FEW:
        from scipy.spatial.distance import squareform

        return np.asarray(squareform(d), float)
    D = np.zeros((n, n))
    D[np.triu_indices(n, 1)] = d
    return D + D.T
