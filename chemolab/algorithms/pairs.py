"""Distances between many rows at once. SciPy is loaded only for a table that repays it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions
from chemolab.translation import say

FEW = 4_000  # differences, up to which NumPy is as quick
BLOCK = 50_000  # numbers worked on at once, which bounds the memory of a prediction
NARROW = 64  # variables, below which a product costs less than going through its result
MANY = 2_000_000  # differences, from which products of matrices are quicker
SORTED = 512  # distances in a row, up to which a sort may be the quickest way to its least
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
        self._terms = self._lengthened(X, "F" if X.shape[1] < NARROW else "K")
        self._longest = float(self._terms[:, -2].max())
        self._terms *= -2
        self.rounding = (4 + 2 * X.shape[1] ** 0.5) * float(np.finfo(precision).eps)

    @cached_property
    def rough(self) -> "Cloud":
        """In single precision, where that is quicker and the squares fit it."""
        is_worth = self.X.shape[1] < NARROW and 1e-20 < self._longest < 1e30
        return Cloud(self.X, np.float32) if is_worth else self

    def _lengthened(self, X: Array, order: Any = "K") -> Array:
        """Each sample from the centre, then its squared length, and 1."""
        terms: Array = np.empty_like(X, self.precision, order, shape=(len(X), X.shape[1] + 2))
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

    def nearest(self, centres: Array) -> tuple[np.ndarray, np.ndarray]:
        """Each sample's nearest of centres[:, s], for each s; and whether it is too close to call.

        The centres lie among the samples, and their count fits in a byte.
        """
        D = self.products(np.concatenate(centres))[0].reshape(*centres.shape[:2], -1)
        limit = D.min(axis=0)
        limit += (6 * self.rounding + 8 * TIE) * self._longest
        near = (limit >= D).view(np.uint8)
        is_close = near.sum(axis=0, dtype=np.uint8) != 1
        near *= np.arange(len(centres), dtype=np.uint8)[:, None, None]
        return near.max(axis=0), is_close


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
    """A column for each row of A: so many rows of B, nearest first; and whether each is surely
    nearer than all after it. None if there is no quicker way than to measure everything.
    """
    m = A.shape[1]
    if len(B) > 50 * 2 ** min(m, 30):  # a tree then skips most of the samples
        from scipy.spatial import KDTree

        found = KDTree(B, 32, balanced_tree=False).query(A, count, p=p)
        d, near = (np.transpose(each).copy() for each in found)
        return near, d[1:] - d[:-1] > 2 * TIE * d[1:]
    if p != 2 or count > 32:
        return None
    near, d = np.empty((count, len(A)), int), np.empty((count, len(A)))
    with np.errstate(over="ignore", invalid="ignore"):  # what overflows is not sure
        cloud, lengths = Cloud(B, np.float32), np.empty((len(A), 1))
        least = _by_sorting if len(B) <= min(64 * count, SORTED) else _one_by_one
        for rows in blocks(len(A), (len(B) + m) // 2, min(m, 128)):
            D, lengths[rows] = cloud.products(A[rows])
            near[:, rows], d[:, rows] = least(D, count)
        doubt = cloud.rounding * (8 * lengths.T + 2 * d[-1]) + 1e-30
        doubt += (least is _by_sorting) * len(B) * 2.0**-21 * d[-1]
        return near, (d[1:] - d[:-1] > doubt) & np.isfinite(d).all(axis=0)


def _one_by_one(D: Array, count: int) -> tuple[Any, Any]:
    """The places of the least few in each row, and their values; a row for each rank."""
    each, places, values = np.arange(len(D)), [], []
    for _ in range(count):
        places.append(j := D.argmin(axis=1))
        values.append(D[each, j])
        D[each, j] = np.inf
    return places, values


def _by_sorting(D: Array, count: int) -> tuple[Any, Any]:
    """The same for short rows. Each square gives up its last bits to carry its place."""
    keys, place = D.view(np.int32), (1 << (D.shape[1] - 1).bit_length()) - 1
    keys &= 2**31 - 1 - place  # and its sign, which only rounding can give it
    keys |= np.arange(D.shape[1], dtype=np.int32)
    keys.sort()
    first = keys[:, :count].T.copy()
    return first & place, first.view(np.float32)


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
