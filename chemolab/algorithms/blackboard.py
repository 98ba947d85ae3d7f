"""The current table D(k) of a clustering, with a quick way to find its smallest entries."""

from typing import NamedTuple

import numpy as np

from chemolab.algorithms.tree import Cluster
from chemolab.run import TIE, Array, frozen


class Minimum(NamedTuple):
    height: float
    joins: list[list[int]]  # the rows to merge, in table order
    tied: bool  # several entries share the minimum
    contested: bool  # a cluster that merges now is in more than one of those entries


class Blackboard:
    """A cluster lives in the row and column of its first member; rubbed-out rows stay in place.

    Searching the whole table at every step would take n³ operations in all. Instead each row
    remembers a floor under its entries, and is read again only when its floor is the lowest.
    """

    def __init__(self, D: Array) -> None:
        """Takes over the square table D, and writes in it."""
        np.fill_diagonal(D, np.inf)
        self.table = D
        self.clusters = {row: Cluster(row + 1, row) for row in range(len(D))}
        self._formed = len(D)
        self.sizes = np.ones(len(D))
        self._record = frozen(D.view())
        self._nearest = (nearest := D.argmin(axis=1)).tolist()  # where each floor was found
        self._floor = D[np.arange(len(D)), nearest]
        self._rubbed_out = np.zeros(len(D))  # infinite where a column is gone
        self._standing = np.ones(len(D), dtype=bool)

    def smallest_entry(self, together: bool) -> Minimum:
        """The smallest entry, and every set of rows that it connects, or only its first pair."""
        while True:
            p = int(self._floor.argmin())
            floor = self._floor.item(p)
            if self._standing[q := self._nearest[p]] and self.table.item(p, q) == floor:
                break
            self._reread(p)
        limit = floor * (1 + TIE)
        candidates = (self._floor <= limit).nonzero()[0]
        if len(candidates) == 2:  # which can only be p and q
            return Minimum(floor, [candidates.tolist()], False, False)
        if not together:
            return self._first_pair(candidates, floor, limit)
        sets = self._connected(candidates, limit)
        contested = any(len(rows) > 2 for rows in sets)
        return Minimum(floor, sets, contested or len(sets) > 1, contested)

    def merge(self, parts: list[int], row: Array, height: float) -> Cluster:
        """Rub out the parts, and write the new cluster's row."""
        r = parts[0]
        for q in parts[1:]:
            self._rubbed_out[q] = self._floor[q] = np.inf
            self._standing[q] = False
            self.sizes[r] += self.sizes[q]
        # Nothing writes in a rubbed-out row again, so the record is kept there, at no cost.
        row = np.add(row, self._rubbed_out, self.table[q])
        row[r] = np.inf
        # Columns are slow to write.
        old_row = self.table[r]
        changed = ((row != old_row) & self._standing).nonzero()[0]
        old_row[:] = row
        self.table[:, r][changed] = row[changed]
        np.minimum(self._floor, row, out=self._floor)
        self._set_floor(r, row)
        self._formed += 1
        old = tuple(map(self.clusters.pop, parts))
        size = int(self.sizes.item(r))
        self.clusters[r] = new = Cluster(self._formed, r, size, height, old, self._record[q])
        return new

    def _reread(self, p: int) -> None:
        """Raise the floor of row p to its smallest entry."""
        self._set_floor(p, self.table[p] + self._rubbed_out)

    def _set_floor(self, p: int, row: Array) -> None:
        self._nearest[p] = q = int(row.argmin())
        self._floor[p] = row.item(q)

    def _partners(self, p: int, limit: float) -> np.ndarray:
        return np.flatnonzero(self.table[p] + self._rubbed_out <= limit)

    def _first_pair(self, candidates: np.ndarray, height: float, limit: float) -> Minimum:
        def at_minimum(row: int) -> bool:
            self._reread(row)
            return bool(self._floor[row] <= limit)

        p = int(next(filter(at_minimum, candidates)))
        q, *rivals = self._partners(p, limit)[:2].tolist()
        contested = bool(rivals) or len(self._partners(q, limit)) > 1
        tied = contested or any(at_minimum(row) for row in candidates if row not in (p, q))
        return Minimum(height, [[p, q]], tied, contested)

    def _connected(self, candidates: np.ndarray, limit: float) -> list[list[int]]:
        sets, seen = [], np.zeros(len(self.table), dtype=bool)
        for first in candidates.tolist():
            if seen[first]:
                continue
            rows, seen[first] = [first], True
            for p in rows:  # which grows as it is read
                partners = self._partners(p, limit)
                rows += partners[~seen[partners]].tolist()
                seen[partners] = True
            if len(rows) > 1:
                sets.append(sorted(rows))
            else:
                self._reread(first)  # its floor was out of date
        return sets
