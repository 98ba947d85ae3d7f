"""The record of a hierarchical clustering, and what can be read from it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.linkage import Linkage
from chemolab.algorithms.metrics import Metric
from chemolab.checks import InputError, listed, real_number, whole_number
from chemolab.inputs import Samples
from chemolab.labelled import frame, series
from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, slots=True)
class Cluster:
    """G<number>: one sample, or the union of earlier clusters."""

    number: int
    first: int  # the row position of its first member, and so its place in every D(k)
    size: int = 1
    height: float = 0.0
    parts: tuple[Cluster, ...] = field(default=(), repr=False)
    # D to each cluster standing when it was formed, by that cluster's `first`; elsewhere infinite
    distances: Array | None = field(default=None, repr=False)

    @property
    def label(self) -> str:
        return f"G{self.number}"

    @property
    def members(self) -> tuple[int, ...]:
        """The row positions of its samples, counted from 0."""
        return tuple(sorted(self.leaves()))

    def leaves(self) -> list[int]:
        """Its members in an order in which no branches cross."""
        found, waiting = [], [self]
        while waiting:
            cluster = waiting.pop()
            if cluster.parts:
                waiting += reversed(cluster.parts)
            else:
                found.append(cluster.first)
        return found


@dataclass(frozen=True, eq=False)
class MergeStep(Step):
    """From D(k - 1) to D(k)."""

    height: float  # the smallest entry of D(k - 1)
    merges: tuple[Cluster, ...]
    tied: bool  # several entries share that minimum
    contested: bool  # a cluster that merges is in more than one of them

    def __post_init__(self) -> None:
        """It holds no array to be copied, and there are thousands of it."""


@dataclass(frozen=True, eq=False, repr=False)
class Clustering(Run[MergeStep]):
    samples: Samples
    linkage: Linkage
    metric: Metric | None  # None when the distances were given, and so no variables are known
    ties: str
    D0: Array  # in SciPy's condensed order

    @cached_property
    def merges(self) -> tuple[Cluster, ...]:
        """The clusters formed, in order. Each has a `.height`, `.members` and `.parts`."""
        return tuple(merge for step in self.steps for merge in step.merges)

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """The number of clusters in D(0), D(1), ..."""
        lost = [sum(len(merge.parts) - 1 for merge in step.merges) for step in self.steps]
        return tuple((len(self.samples) - np.cumsum([0, *lost])).tolist())

    def clusters(self, k: int) -> list[Cluster]:
        """The clusters of D(k), in the order of its rows."""
        if not 0 <= whole_number("k", k) <= len(self.steps):
            raise InputError(
                say("The tables run from D(0) to D({last}); not D({k}).", last=len(self.steps), k=k)
            )
        return self._tops([merge for step in self.steps[:k] for merge in step.merges])

    def distance(self, a: Cluster, b: Cluster) -> float:
        """D between two clusters of the same table, as it was recorded."""
        older, newer = (a, b) if a.number < b.number else (b, a)
        if older is newer:
            return 0.0
        if newer.distances is not None:
            return newer.distances.item(older.first)
        return self.D0.item(self._entry(older.first, newer.first))

    def matrix(self, k: int) -> pd.DataFrame:
        """D(k), the table after k steps, under its G-labels."""
        import pandas as pd

        clusters = self.clusters(k)
        labels = [cluster.label for cluster in clusters]
        firsts, numbers = np.array([(c.first, c.number) for c in clusters]).T
        D = np.zeros((len(clusters), len(clusters)))
        for i, cluster in enumerate(clusters):
            older = numbers < cluster.number
            if cluster.distances is None:
                D[i, older] = D[older, i] = self.D0[self._entry(firsts[older], cluster.first)]
            else:
                D[i, older] = D[older, i] = cluster.distances[firsts[older]]
        return pd.DataFrame(D, index=labels, columns=labels, copy=False)

    def cut(
        self, *unnamed: float, height: float | None = None, groups: int | None = None
    ) -> pd.Series:
        """Each sample's group, numbered from 1, at a threshold `height` or for so many `groups`."""
        if unnamed:
            raise InputError(say("Say which is meant: cut(height=2.5), or cut(groups=3)."))
        numbers = np.zeros(len(self.samples), dtype=int)
        for number, cluster in enumerate(self.clusters_at(height=height, groups=groups), 1):
            numbers[cluster.leaves()] = number
        return series(numbers, self.samples.names, "group")

    def clusters_at(self, *, height: float | None, groups: int | None) -> list[Cluster]:
        """The clusters that a cut leaves, in the order of their group numbers."""
        if (height is None) == (groups is None):
            raise InputError(say("Cut either at a height or into groups: height=2.5, or groups=3."))
        if groups is not None:
            return self.clusters(self._step_with(whole_number("groups", groups)))
        limit = real_number("height", height) * (1 + TIE)
        if limit < 0:
            raise InputError(
                say("height is a distance, and cannot be negative: {height!s}.", height=height)
            )
        kept: dict[Cluster, None] = {}
        for merge in self.merges:
            # After an inversion a low merge rests on a higher one, and falls with it.
            if merge.height <= limit and all(p in kept or not p.parts for p in merge.parts):
                kept[merge] = None
        return self._tops(list(kept))

    def to_scipy(self) -> Array:
        """The linkage matrix of scipy.cluster.hierarchy. A many-way merge becomes several pairs."""
        n, rows = len(self.samples), []
        index: dict[Cluster, int] = {}
        for merge in self.merges:
            first, *others = merge.parts
            joined, size = index.get(first, first.first), first.size
            for part in others:
                size += part.size
                rows.append([*sorted([joined, index.get(part, part.first)]), merge.height, size])
                joined = n + len(rows) - 1
            index[merge] = joined
        return np.array(rows, dtype=float)

    @property
    def history(self) -> pd.DataFrame:
        """A row for each step, by the number of groups left: the figures for judging that number.

        A figure that would divide by zero is missing.
        """
        n, W = len(self.samples), self.sums_of_squares
        total, within, rows = W[self.merges[-1]], 0.0, []
        for k, (step, g) in enumerate(zip(self.steps, self.counts[1:], strict=True), 1):
            parts = [part for merge in step.merges for part in merge.parts]
            before = sum(W.get(part, 0.0) for part in parts)
            increase = sum(W[merge] for merge in step.merges) - before
            within = within + increase if g > 1 else total
            joins, free = len(parts) - len(step.merges), sum(p.size - 1 for p in parts)
            rows.append(
                {
                    "groups": g,
                    "step": k,
                    "merged": "; ".join(" + ".join(p.label for p in m.parts) for m in step.merges),
                    "height": step.height,
                    "W": within,
                    "delta_W": increase,
                    "R2": 1 - _ratio(within, total),
                    "semipartial_R2": _ratio(increase, total),
                    "pseudo_F": _ratio(_ratio(total - within, g - 1), _ratio(within, n - g)),
                    "pseudo_t2": _ratio(increase / joins, _ratio(before, free)),
                }
            )
        return frame(rows, None).set_index("groups")

    @cached_property
    def sums_of_squares(self) -> dict[Cluster, float]:
        """W of each merge: Σ d² over its pairs / its size, which for Euclid is Σ |x - mean|²."""
        W: dict[Cluster, float] = {}
        members: dict[Cluster, Positions] = {}
        for merge in watched(self.merges, len(self.merges), say("step")):
            squares = sum(W.get(part, 0.0) * part.size for part in merge.parts)
            largest, *others = sorted(merge.parts, key=lambda part: -part.size)
            rows = members.pop(largest, np.array([largest.first]))
            for part in others:
                added = members.pop(part, np.array([part.first]))
                for i in added:
                    d = self.D0[self._entry(np.minimum(i, rows), np.maximum(i, rows))]
                    squares += float(d @ d)
                rows = np.concatenate([rows, added])
            W[merge], members[merge] = squares / merge.size, rows
        return W

    @cached_property
    def _singletons(self) -> list[Cluster]:
        leaves = (part for merge in self.merges for part in merge.parts if not part.parts)
        return sorted(leaves, key=lambda leaf: leaf.first)

    def _tops(self, merges: Sequence[Cluster]) -> list[Cluster]:
        """The clusters that stand once these merges are made."""
        standing = dict(enumerate(self._singletons))
        for merge in merges:
            standing[merge.first] = merge
            for part in merge.parts[1:]:
                del standing[part.first]
        return list(standing.values())

    def _entry(self, i: Positions | int, j: Positions | int) -> Positions:
        """Where D0 keeps the distance between rows i < j."""
        return i * (2 * len(self.samples) - i - 3) // 2 + j - 1  # type: ignore[return-value]

    def _step_with(self, groups: int) -> int:
        if groups in self.counts:
            return self.counts.index(groups)
        if not 1 <= groups <= len(self.samples):
            raise InputError(
                say(
                    "groups must be from 1 to {most}, not {groups}.",
                    most=len(self.samples),
                    groups=groups,
                )
            )
        nearest = sorted(sorted(self.counts, key=lambda g: abs(g - groups))[:10], reverse=True)
        never = say(
            "This tree never has {count} groups, because tied clusters merge in one step.",
            count=groups,
        )
        text = later("The nearest counts that exist are {counts}.")
        if len(nearest) == len(self.counts):
            text = later("The counts that exist are {counts}.")
        advice = say(
            'With ties="pairwise" every count exists, but the order of the rows then decides.'
        )
        raise InputError(" ".join([never, say(text, counts=listed(nearest)), advice]))


def _ratio(top: float, bottom: float) -> float:
    return top / bottom if bottom else np.nan
