"""k nearest neighbours: a sample takes the class of the known samples most like it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from chemolab.algorithms.classifier import (
    UNDECIDED,
    Classifier,
    Labels,
    as_training,
    sole_winner,
)
from chemolab.algorithms.metrics import Metric, check_shapes, fit_metric
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError, whole_number
from chemolab.inputs import Samples, Table
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say

ONE_BY_ONE = 10  # new samples; more are classified all at once
MANY = 200  # of more, the neighbours are found roughly, and only close calls are measured


@dataclass(frozen=True, eq=False)
class Measured(Step):
    d: Array  # to each training sample


@dataclass(frozen=True, eq=False)
class Ranked(Step):
    order: Positions  # nearest first


@dataclass(frozen=True, eq=False)
class Chosen(Step):
    neighbours: Positions  # more than k, if several tie for k-th place


@dataclass(frozen=True, eq=False)
class Voted(Step):
    votes: Positions  # for each class
    tied: bool
    winner: int


def nearest_neighbours(d: Array, classes: Positions, k: int) -> Iterator[Step]:
    yield Measured(d)
    order = np.argsort(d, stable=True)
    yield Ranked(order)
    neighbours = order[d[order] <= d[order[k - 1]] * (1 + TIE)]  # and any tied for k-th place
    yield Chosen(neighbours)
    yield vote(d[neighbours], classes[neighbours], classes.max() + 1)


def vote(d: Array, classes: Positions, class_count: int) -> Voted:
    """The neighbours, at distances d, each vote for their own class."""
    votes = np.bincount(classes, minlength=class_count)
    leading = votes[classes] == votes.max()  # the neighbours whose class has most votes
    nearest = leading & (d <= d[leading].min() * (1 + TIE))  # a tie goes to the nearest of them
    winners = set(classes[nearest].tolist())
    winner = winners.pop() if len(winners) == 1 else UNDECIDED
    return Voted(votes, bool((votes == votes.max()).sum() > 1), winner)


def _winner(*steps: Any) -> int:
    return int(steps[-1].winner)


@dataclass(frozen=True, eq=False, repr=False)
class KNN(Classifier[Step]):
    """It only keeps the training set, so it has no steps until there is a sample to explain."""

    k: int
    metric: Metric

    def checked(self, new: Table | float) -> Samples:
        samples = super().checked(new)
        check_shapes(self.metric, samples)
        return samples

    def worked(self, sample: Samples) -> "NeighbourVote":
        d = self.metric.between(sample.X, self.training.samples.X)[0]
        steps = nearest_neighbours(d, self.training.codes, self.k)
        return NeighbourVote(tuple(steps), self, sample)

    def decide(self, X: Array) -> Positions:
        known = self.training.samples.X
        if len(X) <= ONE_BY_ONE:
            table = self.metric.between(X, known)
            return np.array(
                [_winner(*nearest_neighbours(d, self.training.codes, self.k)) for d in table]
            )
        codes, winners, left = self.training.codes, np.empty(len(X), int), np.arange(len(X))
        k, is_large = self.k, len(X) > MANY and len(known) > self.k
        if is_large and (found := self.metric.roughly_nearest(X, known, k + 1)):
            classes, is_clear = codes[found[0][:k]], found[1]
            ballots = classes * len(X) + left
            winners = classes[np.bincount(ballots.ravel())[ballots].argmax(axis=0), left]
            is_clear[:-1] |= classes[:-1] == classes[1:]  # their order is of no account
            X = X[left := np.flatnonzero(~is_clear.all(axis=0))]
        for rows, D in self.metric.in_blocks(X, known):
            winners[left[rows]] = self._votes(D)
        return winners

    def _votes(self, D: Array) -> Positions:
        """`vote`, for many samples at once."""
        kth = D.min(axis=1) if self.k == 1 else np.partition(D, self.k - 1)[:, self.k - 1]
        i, j = np.divmod(np.flatnonzero(kth[:, None] * (1 + TIE) >= D), D.shape[1])
        shape, ballots = (len(self.training.labels), len(D)), self.training.codes[j] * len(D) + i
        votes, nearest = np.bincount(ballots, None, prod(shape)), np.full(prod(shape), np.inf)
        np.minimum.at(nearest, ballots, D[i, j])
        votes = votes.reshape(shape)
        d = np.where(votes == votes.max(axis=0), nearest.reshape(shape), np.inf)
        return sole_winner((d <= d.min(axis=0) * (1 + TIE)).T)


@dataclass(frozen=True, eq=False, repr=False)
class NeighbourVote(Run[Step]):
    """One sample's distances, their ranking, its neighbours and their vote."""

    model: KNN
    sample: Samples


@method(
    Role.CLASSIFIER,
    flags={
        "k": later("The number of neighbours."),
        "metric": later("Such as euclidean or manhattan."),
    },
)
def knn(
    table: Table,
    classes: Labels | None = None,
    k: int = 1,
    metric: str = "euclidean",
    p: float | None = None,
    *,
    scale: Scale = None,
) -> KNN:
    """A classifier that lets the k nearest training samples vote.

    metric, p: as for `distances`.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    training = as_training(table, classes, scale)
    n = len(training.samples)
    if not 1 <= whole_number("k", k) <= n:
        raise InputError(
            say(
                "k must be from 1 to {count}, the number of training samples, not {k}.",
                count=n,
                k=k,
            )
        )
    return KNN((), training, int(k), fit_metric(metric, training.samples, p))
