"""Distances between many rows at once. SciPy is loaded only for a table that repays it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions
from chemolab.translation import say

FEW = 4_000  # differences, up to which NumPy is as quick
BLOCK = 50_000  # numbers worked on at once, which bounds the memory of a prediction
MANY = 2_000_000  # differences, from which products of matrices are quicker
CLOSE = 1e-3  # of a sample's squared length: in a smaller d², products would lose three figures


def blocks(rows: int, width: int, fewest: int = 1) -> Iterator[slice]:
    size = max(BLOCK // width, fewest)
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


class Cloud:
    """Samples that many are measured against, by |a − b|² = |a|² + |b|² − 2 a·b.

    Close pairs are measured directly, so every square is good to well within TIE, and 0 is 0.
    """

    def __init__(self, X: Array, precision: type = float) -> None:
        some = np.sort(X[:: len(X) // 9 + 1], axis=0)
        self.X, self.centre = X, some[len(some) // 2]  # unlike a mean, it keeps whole numbers whole
        self.precision = precision
        self._terms = self._lengthened(X)
        self._terms *= -2

    def _lengthened(self, X: Array) -> Array:
        """Each sample from the centre, then its squared length, and 1."""
        terms: Array = np.empty_like(X, self.precision, shape=(len(X), X.shape[1] + 2))
        x = np.subtract(X, self.centre, out=terms[:, :-2])
        terms[:, -2], terms[:, -1] = np.einsum("ik,ik->i", x, x), 1
        return terms

    def products(self, A: Array, first: int = 0) -> tuple[Array, Array]:
        """The squares as products give them; and A's squared lengths, which their error goes by."""
        terms = self._lengthened(A)
        terms[:, -2:] = terms[:, [-1, -2]] / -2
        return terms @ self._terms[first:].T, -2 * terms[:, -1:]

    def squares(self, A: Array, first: int = 0) -> Array:
        """From each row of A to each of the samples, from the `first` on."""
        (D, lengths), B = self.products(A, first), self.X[first:]
        close = np.flatnonzero(CLOSE * lengths >= D)
        if len(close) > D.size // 8:
            return squares(A, B)
        for start in range(0, len(close), size := BLOCK // A.shape[1] + 1):
            i, j = np.divmod(close[start : start + size], len(B))
            D[i, j] = np.einsum("ik,ik->i", gaps := A[i] - B[j], gaps)
        return D


def in_blocks(
    A: Array, B: Array, p: float = 2, root: bool = True, upper: bool = False
) -> Iterator[tuple[slice, Array]]:
    """`between`, for some rows of A at a time. If `upper`, from the block's diagonal on."""
    m = A.shape[1]
    cloud = Cloud(B) if p == 2 and m > 4 and len(A) > 16 and len(A) * B.size > MANY else None
    B = B if cloud or len(A) <= 2 else np.ascontiguousarray(B)
    for rows in blocks(len(A), len(B) + m, min(m, 256) if cloud else 1):
        first = rows.start * upper
        if cloud:
            D = cloud.squares(A[rows], first)
            yield rows, np.sqrt(D, out=D) if root else D
        else:
            yield rows, between(A[rows], B[first:], p, root)


def roughly_nearest(
    A: Array, B: Array, count: int, p: float
) -> tuple[Positions, np.ndarray] | None:
    """For each row of A, so many rows of B, nearest first; and whether each is surely nearer than
    the next, and all after it. None if there is no quicker way than to measure everything.
    """
    m = A.shape[1]
    if len(B) > 50 * 2 ** min(m, 30):  # a tree then skips most of the samples
        from scipy.spatial import KDTree

        d, near = map(np.asarray, KDTree(B, balanced_tree=False).query(A, count, p=p))
        return near, np.diff(d) > 2 * TIE * d[:, 1:]
    if p != 2 or count > 32:
        return None
    near, d = np.empty((len(A), count), int), np.empty((len(A), count))
    with np.errstate(over="ignore", invalid="ignore"):  # what overflows is not sure
        cloud, lengths = Cloud(B, np.float32), np.empty((len(A), 1))
        for rows in blocks(len(A), (len(B) + m) // 2, min(m, 128)):
            D, lengths[rows] = cloud.products(A[rows])
            each = np.arange(len(D))
            for rank in range(count):
                near[rows, rank] = j = D.argmin(axis=1)
                d[rows, rank], D[each, j] = D[each, j], np.inf
        rounding = (4 + 2 * m**0.5) * np.finfo(np.float32).eps * (8 * lengths + 2 * d[:, -1:])
        return near, (np.diff(d) > rounding + 1e-30) & np.isfinite(d).all(axis=1, keepdims=True)


def all_pairs(X: Array, p: float = 2, root: bool = True) -> Array:
    """In condensed order: the upper triangle, by rows."""
    n, work = len(X), len(X) * X.size
    if work <= FEW:
        return condensed(between(X, X, p, root))
    if work <= 10 * MANY or (X.shape[1] < 32 and work <= 100 * MANY):
        from scipy.spatial.distance import pdist

        return np.asarray(pdist(np.ascontiguousarray(X), **_as_scipy(p, root)))
    d, done = np.empty(n * (n - 1) // 2), 0
    for _, D in in_blocks(X, X, p, root, upper=True):
        part = condensed(D)
        d[done : (done := done + len(part))] = part
    return d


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
