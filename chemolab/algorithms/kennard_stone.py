"""Kennard and Stone's choice of samples: each time, the one farthest from all those chosen."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.preparation import Scale, prepared
from chemolab.algorithms.roles import Role, method
from chemolab.checks import whole_number
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table, as_samples
from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say

RIVALS = 8  # candidates that a step records


@dataclass(frozen=True, eq=False)
class Picked(Step):
    rows: Positions  # two at first, and then one
    distance: float
    candidates: Positions  # those that were farthest from the chosen
    gaps: Array  # from each to its nearest chosen sample


def select(X: Array) -> Iterator[Picked]:
    pair = farthest_pair(X)
    D = pairs.between(X[pair], X)
    yield Picked(pair, D[0, pair[1]], pair[:0], D[0, :0])
    gaps = D.min(axis=0)  # from each sample to its nearest chosen one
    gaps[pair] = -1
    while gaps.max() >= 0:
        row = first_largest(gaps)
        yield Picked(np.array([row]), gaps[row], rivals := leading(gaps, row), gaps[rivals])
        gaps = np.minimum(gaps, pairs.between(X[[row]], X)[0])
        gaps[row] = -1


def first_largest(values: Array) -> int:
    return int((values >= values.max() * (1 - TIE)).argmax())


def leading(gaps: Array, row: int) -> Positions:
    return np.array(sorted({row, *(i for i in np.argsort(-gaps)[:RIVALS] if gaps[i] >= 0)}))


def farthest_pair(X: Array) -> Positions:
    reaches = [D.max(axis=1) for _, D in pairs.in_blocks(X, X)]
    first = first_largest(np.concatenate(reaches))
    others = pairs.between(X[[first]], X)[0]
    others[first] = -1
    return np.array([first, first_largest(others)])


@dataclass(frozen=True, eq=False, repr=False)
class Selection(Run[Picked]):
    samples: Samples

    @property
    def rows(self) -> Positions:
        return np.concatenate([step.rows for step in self.steps])

    @property
    def selected(self) -> list[Hashable]:
        """The chosen samples' names, in the order of choice."""
        return [*self.samples.names[self.rows]]

    @property
    def rest(self) -> list[Hashable]:
        """The others, to test on."""
        return [*self.samples.names[np.delete(np.arange(len(self.samples)), self.rows)]]


@method(Role.SELECTION, flags={"n": later("The number of samples to choose.")})
def kennard_stone(table: Table, n: int, *, scale: Scale = None) -> Selection:
    """Choose n samples that cover the table evenly, by Euclidean distance. A tie goes to the first.

    scale: a scaling, such as cl.autoscale, or a list of them.
    """
    samples = prepared(as_samples(table, most=PAIRWISE_LIMIT), scale)
    n = whole_number("n", n, 2, len(samples))
    steps = islice(select(np.ascontiguousarray(samples.X)), n - 1)
    return Selection((next(steps), *watched(steps, n - 2, say("step"))), samples)
