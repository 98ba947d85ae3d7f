"""How many groups? k-means for each k, judged by its sum of squares and its silhouette."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.classifier import Labels, one_for_each, split_off
from chemolab.algorithms.distance_table import refuse_distances
from chemolab.algorithms.kmeans import Assigned, best_start, check_counts, distinct
from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError, whole_number
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table, as_samples, random_generator
from chemolab.labelled import frame, series
from chemolab.resuming import in_turn
from chemolab.run import Array, Positions, Run, Step
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

MOST_K = 30


@dataclass(frozen=True, eq=False)
class Silhouettes(Step):
    a: Array  # each sample's mean distance to the others of its group
    b: Array  # and to the nearest other group
    s: Array


def silhouettes(X: Array, *groupings: Positions) -> list[Silhouettes]:
    """The distances are measured once, for all the groupings."""
    members = [codes[:, None] == np.arange(codes.max() + 1) for codes in groupings]
    every = np.hstack(members).astype(float)
    sums = np.vstack([D @ every for _, D in pairs.in_blocks(X, X)])
    return [*map(_widths, np.hsplit(sums, np.cumsum([m.shape[1] for m in members])[:-1]), members)]


def _widths(sums: Array, own: np.ndarray) -> Silhouettes:
    """From each sample's sum of distances to each group."""
    sizes, codes = own.sum(axis=0), own.argmax(axis=1)
    a = sums[own] / np.maximum(sizes[codes] - 1, 1)
    b = np.where(own, np.inf, sums / sizes).min(axis=1)
    judged = (sizes[codes] > 1) & (a + b > 0)  # a sample alone in its group scores 0
    return Silhouettes(a, b, np.divide(b - a, np.maximum(a, b), np.zeros(len(a)), where=judged))


@method(Role.JUDGEMENT)
def silhouette(table: Table, groups: Labels) -> pd.Series:
    """How well each sample sits in its group: from 1, deep inside, to −1, nearer to another."""
    table, labels = split_off(table, groups, "groups")
    samples = as_samples(table, most=PAIRWISE_LIMIT)
    codes = one_for_each(samples, groups if labels is None else labels, "group").coded()[0]
    if codes.max() == 0:
        raise InputError(
            say("A silhouette compares a sample's group with another: it needs 2 or more.")
        )
    return series(silhouettes(samples.X, codes)[0].s, samples.names, "silhouette")


@dataclass(frozen=True, eq=False)
class Tried(Step):
    k: int
    W: float
    silhouettes: Silhouettes | None  # one group has none

    @property
    def silhouette(self) -> float:
        return float(self.silhouettes.s.mean()) if self.silhouettes else np.nan


@dataclass(frozen=True, eq=False, repr=False)
class ChoiceOfK(Run[Tried]):
    samples: Samples

    @property
    def history(self) -> pd.DataFrame:
        rows = [(step.k, step.W, step.silhouette) for step in self.steps]
        return frame(rows, None, ["k", "W", "silhouette"]).set_index("k")

    @property
    def best(self) -> int:
        """The k with the highest mean silhouette."""
        return max(self.steps[1:], key=lambda step: step.silhouette).k


@method(Role.JUDGEMENT)
def choose_k(table: Table, most: int = 8, *, starts: int = 10, seed: int = 0) -> ChoiceOfK:
    """Run k-means for k = 1 to `most`, or as far as there are different samples."""
    samples = as_samples(table, fewest=3, most=PAIRWISE_LIMIT)
    refuse_distances(samples)
    if not 2 <= whole_number("most", most) <= MOST_K:
        raise InputError(
            say(
                "most is the largest k to try, from 2 to {limit}; not {value}.",
                limit=MOST_K,
                value=most,
            )
        )
    X = np.ascontiguousarray(samples.X)
    counts = range(1, max(2, min(distinct(X, most), len(X) - 1)) + 1)
    ends = in_turn(partial(_best, X, starts, seed), counts, "k")
    widths = [None, *silhouettes(X, *(end.owners for end in ends[1:]))]
    return ChoiceOfK(tuple(map(Tried, counts, (float(end.W) for end in ends), widths)), samples)


def _best(X: Array, starts: int, seed: int, k: int) -> Assigned:
    rng = random_generator(seed)
    check_counts(X, k, starts)
    return best_start(X, k, starts, rng)[1]
