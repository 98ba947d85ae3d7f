"""k-means: give each sample to its nearest centre, move each centre to its mean, and repeat."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms import pairs
from chemolab.algorithms.distance_table import refuse_distances
from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError, whole_number
from chemolab.inputs import Samples, Table, as_new_samples, as_samples, random_generator
from chemolab.labelled import Names, counted, frame, is_frame, is_list, series
from chemolab.progress import watched
from chemolab.resuming import in_turn
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say, say_count, say_in

if TYPE_CHECKING:
    import pandas as pd

MOST_CENTRES, MOST_STARTS = 200, 1_000


@dataclass(frozen=True, eq=False)
class State(Step):
    """Where things stand after a step. Sample i belongs to centres[owners[i]]."""

    centres: Array
    owners: Positions


@dataclass(frozen=True, eq=False)
class Assigned(State):
    W: float  # the sum of squared distances from the samples to their centres


@dataclass(frozen=True, eq=False)
class Moved(State):
    pass


@dataclass(frozen=True, eq=False)
class Restarted(State):
    """A centre that had no samples is put on the sample that is worst served."""

    centre: int
    sample: int


def iterate(X: Array, centres: Array) -> Iterator[State]:
    step = assign(X, centres)
    while True:
        yield step
        sizes = np.bincount(step.owners, minlength=len(centres))
        moved = move(X, step) if sizes.all() else restart(X, step, sizes.argmin())
        yield moved
        step = assign(X, moved.centres, moved.owners)
        if (step.owners == moved.owners).all():  # so the centres would not move either
            yield step
            return


def assign(X: Array, centres: Array, before: Positions | None = None) -> Assigned:
    """On a tie a sample stays where it was, or at first goes to the centre listed first."""
    squares = pairs.squares(centres, X)
    least = squares.min(axis=0)
    nearest = squares <= least * (1 + TIE)
    if before is None:
        return Assigned(centres, nearest.argmax(axis=0), least.sum())
    members = before == np.arange(len(centres))[:, None]
    owners, leaving = before.copy(), (~(nearest & members).any(axis=0)).nonzero()[0]
    owners[leaving] = nearest[:, leaving].argmax(axis=0)
    return Assigned(centres, owners, least.sum())


def move(X: Array, state: State) -> Moved:
    members = state.owners == np.arange(len(state.centres))[:, None]
    return Moved(members @ X / np.bincount(state.owners)[:, None], state.owners)


def restart(X: Array, state: State, empty: Any) -> Restarted:
    worst = int(((X - state.centres[state.owners]) ** 2).sum(axis=1).argmax())
    centres = state.centres.copy()
    centres[empty] = X[worst]
    return Restarted(centres, state.owners, int(empty), worst)


def plus_plus(X: Array, k: int, rng: np.random.Generator) -> list[int]:
    """k-means++: draw each start with a chance in proportion to its d² from those so far."""
    chosen, squares = [int(rng.integers(len(X)))], np.full(len(X), np.inf)
    while len(chosen) < k:
        squares = np.minimum(squares, pairs.squares(X[chosen[-1:]], X)[0])
        running = squares.cumsum()
        chosen.append(int(running.searchsorted(rng.random() * running[-1], "right")))
    return chosen


def ending(X: Array, drawn: Sequence[int]) -> Assigned:
    last = deque(iterate(X, X[drawn]), maxlen=1)[0]
    assert isinstance(last, Assigned)
    return last


def endings(cloud: pairs.Cloud, starts: Sequence[list[int]]) -> list[Assigned]:
    """Each start's `ending`. They take their steps together, and add up only what has moved."""
    X, k, found = cloud.X, len(starts[0]), {}
    going, each = np.arange(len(starts)), np.arange(k, dtype=np.uint8)[:, None, None]
    centres = X[np.transpose(starts)]  # by centre, by start, and by variable
    sums, sizes = np.zeros_like(centres), np.zeros(centres.shape[:2])
    before: np.ndarray = np.full((len(starts), len(X)), k, np.uint8)  # in none; k fits in a byte
    while len(going):
        owners, is_close = cloud.rough.nearest(centres)
        for s in np.flatnonzero(is_close.any(axis=1)):
            rows = is_close[s].nonzero()[0]
            was = before[s, rows] if sizes.any() else None
            owners[s, rows] = assign(X[rows], centres[:, s], was).owners
        moved = owners != before
        rows = moved.any(axis=0).nonzero()[0]
        gains = np.subtract(owners.take(rows, 1) == each, before.take(rows, 1) == each, dtype=float)
        movers = X[rows] if len(rows) < len(X) else X
        sums += (gains.reshape(k * len(going), -1) @ movers).reshape(sums.shape)
        sizes += gains.sum(axis=2)
        ended, emptied = ~moved.any(axis=1), sizes.min(axis=0) == 0
        for s in (ended | emptied).nonzero()[0]:
            last = State(centres[:, s], owners[s].astype(int))
            found[going[s]] = ending(X, starts[going[s]]) if emptied[s] else last
        if not (on := ~(ended | emptied)).all():
            going, owners, sums, sizes = going[on], owners[on], sums[:, on], sizes[:, on]
        before, centres = owners, sums / sizes[..., None]
    ends = [found[s] for s in range(len(starts))]
    squares = cloud.squares(np.vstack([end.centres for end in ends])).reshape(len(ends), k, -1)
    W = squares.min(axis=1).sum(axis=1)
    return [Assigned(end.centres, end.owners, W[s]) for s, end in enumerate(ends)]


def best_start(
    X: Array, k: int, starts: int, rng: np.random.Generator
) -> tuple[list[int], Assigned, Array]:
    """The rows that it starts from, where it ends, and the W of every start."""
    drawn = [
        plus_plus(X, k, rng) for _ in watched(range(starts), starts, say_in("k-means", "start"))
    ]
    if X.size <= pairs.FEW:
        ends = [ending(X, rows) for rows in drawn]
    else:
        size = max(pairs.BLOCK * min(X.shape[1] // 4 + 10, 40) // (k * sum(X.shape)), 1)
        lots = [drawn[first : first + size] for first in range(0, starts, size)]
        ends = [*chain(*in_turn(partial(endings, pairs.Cloud(X)), lots, say("block")))]
    W = np.array([end.W for end in ends])
    if X.size > pairs.FEW:  # the same groups, reached another way, differ by rounding
        W[W.min() * (1 + TIE) >= W] = W.min()
    return drawn[W.argmin()], ends[W.argmin()], W


@dataclass(frozen=True, eq=False, repr=False)
class KMeans(Run[State]):
    samples: Samples
    drawn: Sequence[int]  # the rows that k-means++ started from; none if the start was given
    tries: Sequence[float]  # the final W from each start; the steps are those of the lowest

    @property
    def order(self) -> Positions:
        """The centres in the order of their groups, which are numbered as they first appear."""
        return np.array([*dict.fromkeys(self.steps[-1].owners.tolist())])

    @property
    def groups(self) -> pd.Series:
        numbers = self.order.argsort()[self.steps[-1].owners] + 1
        return series(numbers, self.samples.names, "group")

    @property
    def centres(self) -> pd.DataFrame:
        numbers = counted(len(self.order), "group")
        return frame(self.steps[-1].centres[self.order], numbers, self.samples.variables)

    @property
    def sum_of_squares(self) -> float:
        last = self.steps[-1]
        assert isinstance(last, Assigned)
        return float(last.W)


@method(Role.CLUSTERING, flags={"k": later("The number of groups.")})
def kmeans(
    table: Table,
    k: int,
    start: Table | Sequence[Hashable] | None = None,
    *,
    starts: int = 10,
    seed: int = 0,
) -> KMeans:
    """Divide the samples into k groups, each around its own mean.

    start: the k first centres, or the names of the k samples on which they stand.
    starts: without a start, try so many k-means++ starts and keep the best.
    """
    samples = as_samples(table)
    refuse_distances(samples)
    rng, X = random_generator(seed), np.ascontiguousarray(samples.X)
    check_counts(X, k, starts)
    drawn, _, W = best_start(X, k, starts, rng) if start is None else ([], None, np.zeros(1))
    run = KMeans(
        tuple(iterate(X, X[drawn] if drawn else _given(samples, start, k))), samples, drawn, []
    )
    return replace(run, tries=np.where(W.min() == W, run.sum_of_squares, W).tolist())


def check_counts(X: Array, k: int, starts: int) -> None:
    whole_number("k", k, 1, MOST_CENTRES)
    whole_number("starts", starts, 1, MOST_STARTS)
    if (count := distinct(X, k)) < k:
        raise InputError(
            say_count(
                "There is only {count} different sample, too few for {k} groups.",
                "There are only {count} different samples, too few for {k} groups.",
                count,
                k=k,
            )
        )


def distinct(X: Array, enough: int) -> int:
    """How many of the samples are at any distance from each other, counted up to `enough`."""
    if len(X) > 4 * enough and distinct(X[: 4 * enough], enough) == enough:
        return enough
    count = 0
    while len(X) and count < enough:
        count, X = count + 1, X[pairs.squares(X[:1], X)[0] > 0]
    return count


def _given(samples: Samples, start: Any, k: int) -> Array:
    if isinstance(start, str):
        raise InputError(
            say("start is a list of {k} centres or sample names. For k-means++, omit it.", k=k)
        )
    if is_list(start) and not is_frame(start) and all(isinstance(s, str) for s in start):
        by_text = replace(samples, names=Names(map(str, samples.names)))
        centres = samples.X[[by_text.position(name) for name in start]]
    else:
        try:
            centres = as_new_samples(start, samples).X
        except InputError as error:
            raise InputError(
                say(
                    "start needs a row for each centre, or names in quotes, even if they are "
                    "numbers: ['1', '2']. {error}",
                    error=error,
                )
            ) from error
    if len(centres) != k:
        raise InputError(
            say(
                "k is {k}, but start gives {count}. It needs a row for each, or names in quotes, "
                "even if they are numbers: ['1', '2'].",
                k=k,
                count=len(centres),
            )
        )
    return centres
