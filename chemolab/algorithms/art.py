"""Fuzzy ART: a sample joins the best cluster that is like enough, or else founds its own."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.preparation import Scale, as_unknowns, prepared
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.algorithms.scaling import range_scale
from chemolab.checks import InputError, as_typed, real_number
from chemolab.inputs import Samples, Table, as_samples, numbered_samples
from chemolab.labelled import Names, counted, frame, series
from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions, Run, Step, read_only
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

IN_FULL, LISTED = 200, 6  # samples whose search is recorded, and clusters of each search
MOST_CLUSTERS = 5_000


def complement(X: Array) -> Array:
    """Each value with what it lacks of 1, so that every pattern adds up to the same."""
    return np.concatenate([X, 1 - X], axis=-1)


@dataclass(frozen=True, eq=False)
class Search(Step):
    """The clusters, in the order of their choice values T."""

    order: Positions
    overlaps: Array  # |I ∧ w|
    sizes: Array  # |w|
    T: Array
    winner: int | None  # the first to pass the vigilance test


def search(W: Array, pattern: Array, vigilance: float, a: float) -> Search:
    overlaps, sizes = np.minimum(pattern, W).sum(axis=1), W.sum(axis=1)
    T = overlaps / (a + sizes)
    order = np.argsort(-T.round(12), kind="stable")  # of equals, the oldest first
    passing = order[overlaps[order] / pattern.sum() >= vigilance * (1 - TIE)]
    winner = int(passing[0]) if len(passing) else None
    return Search(order, overlaps[order], sizes[order], T[order], winner)


@dataclass(frozen=True, eq=False)
class Joined(Step):
    sample: int
    cluster: int
    founded: bool


@dataclass(frozen=True, eq=False)
class Learnt(Joined):
    search: Search
    w: Array | None  # the cluster's weights before
    new_w: Array


def resonate(X: Array, W: Array, vigilance: float, beta: float, a: float) -> Iterator[Learnt]:
    for i, pattern in enumerate(complement(X)):
        found = search(W, pattern, vigilance, a)
        if (j := found.winner) is None:
            W = np.vstack([W, pattern])
            yield Learnt(i, len(W) - 1, True, found, None, pattern)
        else:
            w = W[j].copy()
            W[j] = beta * np.minimum(pattern, w) + (1 - beta) * w
            yield Learnt(i, j, False, found, w, W[j])


@dataclass(frozen=True, eq=False, repr=False)
class ART(Run[Joined]):
    samples: Samples  # those of these steps
    vigilance: float
    beta: float
    a: float
    first_W: Array
    W: Array
    seen: Names  # every sample so far
    clusters: tuple[int, ...]  # in which each was placed when it came, counted from 1

    @property
    def groups(self) -> pd.Series:
        return series(self.clusters, self.seen, "group")

    @property
    def boxes(self) -> pd.DataFrame:
        """Each cluster's lowest and highest value of every variable."""
        import pandas as pd

        low, lack = np.hsplit(self.W, 2)
        columns = pd.MultiIndex.from_product([["low", "high"], self.samples.variables.as_index()])
        numbers = counted(len(self.W), "group")
        return frame(np.hstack([low, 1 - lack]), numbers, columns)

    def checked(self, new: Table | float) -> Samples:
        """Past the ends of our own scaling a value is merely extreme, and the rules still hold."""
        samples = as_unknowns(new, self.samples)
        return samples if samples.preparation else _within_one(samples)

    @plain_call
    def predict(self, new: Table | float) -> pd.Series:
        """The cluster that would take each sample, missing if none would. Nothing is learnt."""
        samples = self.checked(new)
        patterns = watched(complement(samples.X), len(samples), say("sample"))
        found = [search(self.W, p, self.vigilance, self.a).winner for p in patterns]
        return series(found, samples.names, "group", "Int64") + 1

    @plain_call
    def learn(self, new: Table | float) -> ART:
        """A run that goes on from this one, with more samples. This one stays as it is."""
        samples = self.checked(new)
        if samples.names[0] == "x1" and not samples.has_header:  # number on from the others
            samples = replace(samples, names=numbered_samples(len(samples), len(self.seen) + 1))
        samples = replace(self.samples, X=samples.X, names=samples.names, classes=samples.classes)
        return _run(samples, self.W, self.vigilance, self.beta, self.a, self)


@method(Role.CLUSTERING, flags={"vigilance": later("From 0 to 1.")})
def art(
    table: Table, vigilance: float = 0.75, beta: float = 1, a: float = 0.001, *, scale: Scale = None
) -> ART:
    """Cluster the rows one by one, in their order. Every value must lie from 0 to 1.

    vigilance: how like a cluster a sample must be, from 0 (one cluster) to 1 (identical).
    beta: the learning rate. At 1 a cluster grows at once to hold the sample.
    a: the choice parameter, which makes the smaller of two boxes that hold a sample win.
    scale: a scaling onto 0 to 1, such as cl.range_scale. New samples get it too.
    """
    samples = _within_one(prepared(as_samples(table, fewest=1), scale))
    if not 0 <= real_number("vigilance", vigilance) <= 1:
        raise InputError(
            say("vigilance must be from 0 to 1, not {vigilance!s}.", vigilance=vigilance)
        )
    if not 0 < real_number("beta", beta) <= 1 or real_number("a", a) <= 0:
        raise InputError(
            say(
                "beta must be above 0 and at most 1, and a above 0; not {beta!s} and {a!s}.",
                beta=beta,
                a=a,
            )
        )
    no_clusters = np.empty((0, 2 * len(samples.variables)))
    return _run(samples, no_clusters, float(vigilance), float(beta), float(a), None)


def _run(
    samples: Samples, W: Array, vigilance: float, beta: float, a: float, earlier: ART | None
) -> ART:
    steps: list[Joined] = []
    weights = dict(enumerate(W))
    learning = resonate(samples.X, W.copy(), vigilance, beta, a)
    for step in watched(learning, len(samples), say("sample")):
        weights[step.cluster] = step.new_w
        if len(weights) > MOST_CLUSTERS:
            raise InputError(
                say("That makes over {most:,} clusters. Lower the vigilance.", most=MOST_CLUSTERS)
            )
        if len(steps) < IN_FULL:
            found = step.search
            kept = (np.arange(len(found.order)) < LISTED - 1) | (found.order == found.winner)
            columns = (found.order, found.overlaps, found.sizes, found.T)
            steps.append(replace(step, search=Search(*(c[kept] for c in columns), found.winner)))  # type: ignore[call-arg]
        else:
            steps.append(Joined(step.sample, step.cluster, step.founded))
    seen, clusters = samples.names, tuple(step.cluster + 1 for step in steps)
    if earlier:
        seen, clusters = Names([*earlier.seen, *seen], seen.heading), earlier.clusters + clusters
    return ART(
        tuple(steps), samples, vigilance, beta, a, W, read_only([*weights.values()]), seen, clusters
    )


def _within_one(samples: Samples) -> Samples:
    if (outside := abs(samples.X - 0.5) > 0.5 + TIE).any():
        i, k = np.argwhere(outside)[0]
        raise InputError(
            say(
                "Fuzzy ART needs values from 0 to 1, but '{variable!s}' of '{sample!s}' is "
                "{value:g}. Give the table as it was measured, with {option}.",
                variable=samples.variables[k],
                sample=samples.names[i],
                value=samples.X[i, k],
                option=as_typed(scale=range_scale),
            )
        )
    return replace(samples, X=read_only(samples.X.clip(0, 1)))
