"""After Gp and Gq merge into Gr: how far is Gr from each other cluster Gk?

Each rule takes the old distances and the clusters' sizes, and works on every k at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chemolab.run import Array


def single(D_pk: Array, D_qk: Array, D_pq: float, n_p: float, n_q: float, n_k: Array) -> Array:
    return np.minimum(D_pk, D_qk)


def complete(D_pk: Array, D_qk: Array, D_pq: float, n_p: float, n_q: float, n_k: Array) -> Array:
    return np.maximum(D_pk, D_qk)


def average(D_pk: Array, D_qk: Array, D_pq: float, n_p: float, n_q: float, n_k: Array) -> Array:
    return (n_p * D_pk + n_q * D_qk) / (n_p + n_q)


def centroid(D_pk: Array, D_qk: Array, D_pq: float, n_p: float, n_q: float, n_k: Array) -> Array:
    w_p, w_q = n_p / (n_p + n_q), n_q / (n_p + n_q)
    return root(w_p * D_pk**2 + w_q * D_qk**2 - w_p * w_q * D_pq**2)


def ward(D_pk: Array, D_qk: Array, D_pq: float, n_p: float, n_q: float, n_k: Array) -> Array:
    squares = (n_p + n_k) * D_pk**2 + (n_q + n_k) * D_qk**2 - n_k * D_pq**2
    return root(squares / (n_p + n_q + n_k))


def root(squares: Array) -> Array:
    """Where two centres coincide, rounding can leave a square just below zero."""
    return np.sqrt(np.maximum(squares, 0.0))


@dataclass(frozen=True)
class Linkage:
    name: str
    rule: Callable[[Array, Array, float, float, float, Array], Array]
    by_size: bool = True  # False: each merging cluster counts once, however many members it has
    geometric: bool = False  # True: it speaks of centres, so distances must be Euclidean

    def new_row(self, D: Array, parts: Sequence[int], sizes: Array) -> Array:
        """Distances from the union of these rows of D to every row.

        Taking in one part after another gives the variable-group method of Fernández and Gómez
        (2008), whatever the order of the parts.
        """
        p = parts[0]
        row: Array = D[p]
        n_p = sizes.item(p) if self.by_size else 1
        for q in parts[1:]:
            n_q = sizes.item(q) if self.by_size else 1
            row = self.rule(row, D[q], row.item(q), n_p, n_q, sizes)
            n_p += n_q
        return row


LINKAGES = {
    linkage.name: linkage
    for linkage in (
        Linkage("single", single),
        Linkage("complete", complete),
        Linkage("average", average),
        Linkage("weighted", average, by_size=False),
        Linkage("centroid", centroid, geometric=True),
        Linkage("median", centroid, by_size=False, geometric=True),
        Linkage("ward", ward, geometric=True),
    )
}
