"""Scaling: subtract a centre, divide by a spread. The methods differ in which, and of what."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from chemolab.algorithms.preparation import as_unknowns
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, listed, real_number
from chemolab.inputs import Samples, Table, as_new_samples, as_samples
from chemolab.labelled import is_list, is_series
from chemolab.run import Array, OnDemand, Run, S, Step, frozen
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

PIECE = 50_000  # numbers, which stay in the processor's cache


def is_constant(x: Array) -> bool:
    """Equal but for floating-point noise, however small the unit."""
    return bool(constants(x.ravel()))


def constants(X: Array) -> np.ndarray:
    """Which columns are constant."""
    low, high = X.min(axis=0), X.max(axis=0)
    return np.asarray(high - low <= 1e-14 * np.maximum(high, -low))


@dataclass(frozen=True, eq=False)
class Standardised(Step):
    """One variable autoscaled, or one spectrum under SNV."""

    x: Array
    mean: float
    deviations: Array
    sum_of_squares: float
    s: float
    z: Array

    def apply(self, x: Array) -> Array:
        return divided(x - self.mean, self.s)


def standardise(x: Array) -> Standardised:
    mean = x.mean()
    deviations = np.zeros_like(x) if is_constant(x) else x - mean
    sum_of_squares = (deviations**2).sum()
    s = np.sqrt(sum_of_squares / (len(x) - 1))
    z = deviations / s if s else deviations  # a constant tells no samples apart: all zeros
    return Standardised(x, mean, deviations, sum_of_squares, s, z)


def mean_and_s(X: Array) -> tuple[Array, Array]:
    """What `standardise` finds, for every column at once."""
    if X.size < PIECE:  # each column is then added up in the same order, to the same last bit
        X = np.asfortranarray(X)
    mean, pieces = X.mean(axis=0), np.array_split(X, min(X.size // PIECE + 1, len(X)))
    s = np.sqrt(sum(((piece - mean) ** 2).sum(axis=0) for piece in pieces) / (len(X) - 1))
    doubtful = np.flatnonzero(s <= 1e-12 * abs(mean))
    s[doubtful[constants(X[:, doubtful])]] = 0
    return mean, s


def standardised(X: Array) -> Array:
    mean, s = mean_and_s(X)
    return divided(X - mean, s)


def divided(fresh: Array, spread: Any) -> Array:
    """In place. Where there is no spread, the result is 0."""
    fresh = np.asarray(fresh, dtype=float)
    fresh /= np.where(spread, spread, 1)
    if not np.all(spread):
        np.copyto(fresh, 0, where=np.equal(spread, 0))
    return fresh


@dataclass(frozen=True, eq=False)
class Stretched(Step):
    """One variable mapped onto the interval from low to high."""

    x: Array
    smallest: float
    largest: float
    span: float
    low: float
    high: float
    reverse: bool

    @property
    def z(self) -> Array:
        return self.apply(self.x)

    def gain(self, x: Array) -> Array:
        return np.where(self.reverse, self.largest - x, x - self.smallest)

    def apply(self, x: Array) -> Array:
        return self.low + (self.high - self.low) * divided(self.gain(x), self.span)


def stretch(x: Array, low: float = 0, high: float = 1, reverse: Any = False) -> Stretched:
    """One variable, or each column of a table."""
    smallest, largest = x.min(axis=0), x.max(axis=0)
    return Stretched(x, smallest, largest, (largest - smallest) * ~constants(x), low, high, reverse)


@dataclass(frozen=True, eq=False, repr=False)
class Transform(Run[S], ABC):
    """A table in another form, which new samples can be put in too."""

    samples: Samples
    by_row: ClassVar[bool] = False  # a sample's new form owes nothing to the others

    @property
    def keeps_unit(self) -> bool:
        """Then the new form cannot be told from the old."""
        return False

    @cached_property
    def result(self) -> Samples:
        return self.samples.scaled_to(frozen(self.scaled(self.samples.X)), self.samples.variables)

    @property
    def table(self) -> pd.DataFrame:
        """The scaled table, with its `class` column if it had one."""
        return self.result.table(self.result.X)

    @plain_call
    def transform(self, new: Table) -> pd.DataFrame:
        """Scale new samples with the centres and spreads of the original table."""
        scaled = self.applied(new)
        return scaled.table(scaled.X)

    def applied(self, new: Table) -> Samples:
        samples = self.checked(new)
        return replace(samples, X=self.scaled(samples.X), forms=self.result.forms)

    def checked(self, new: Table) -> Samples:
        return as_unknowns(new, self.samples)

    @abstractmethod
    def scaled(self, X: Array) -> Array: ...


@dataclass(frozen=True, eq=False, repr=False)
class BySpectrum(Transform[S]):
    by_row: ClassVar[bool] = True

    def checked(self, new: Table) -> Samples:
        return as_new_samples(new, self.samples)


@dataclass(frozen=True, eq=False, repr=False)
class Scaling(Transform[Standardised | Stretched]):
    """A table scaled variable by variable, one step for each."""

    formula: Callable[[Array], Array]  # that of all the steps at once

    def scaled(self, X: Array) -> Array:
        return self.formula(X)


@dataclass(frozen=True, eq=False, repr=False)
class SNV(BySpectrum[Standardised | Stretched], Scaling):
    """A table scaled spectrum by spectrum, so that a new spectrum needs nothing from the rest."""


def as_spectra(table: Table, fewest_points: int, fewest: int = 1) -> Samples:
    """A Series, or a flat list, is one spectrum."""
    is_flat = isinstance(table, list | tuple | np.ndarray) and not any(map(is_list, table[:1]))
    samples = as_samples([table] if is_series(table) or is_flat else table, fewest=fewest)
    if len(samples.variables) < fewest_points:
        text = later("Spectra go in rows, and need at least {fewest} points. These have {count}.")
        raise InputError(say(text, fewest=fewest_points, count=len(samples.variables)))
    return samples


def _standardise_row(rows: Array, i: int) -> Standardised:
    return standardise(rows[i])


def _standardise_by(mean: Array, s: Array, X: Array) -> Array:
    return divided(X - mean, s)


def _standardise_rows(X: Array) -> Array:
    return standardised(X.T).T


def _stretch_column(whole: Stretched, k: int) -> Stretched:
    return stretch(whole.x[:, k], whole.low, whole.high, np.ravel(whole.reverse).item(k))


@method(Role.SCALING, unit_free=True)
def autoscale(table: Table) -> Scaling:
    """Give every variable mean 0 and standard deviation 1 (dividing by n - 1)."""
    samples = as_samples(table)
    steps = OnDemand(len(samples.variables), partial(_standardise_row, samples.X.T))
    return Scaling(steps, samples, partial(_standardise_by, *mean_and_s(samples.X)))


@method(Role.SCALING, unit_free=True)
def snv(table: Table) -> SNV:
    """Standard normal variate: give every spectrum (row) mean 0 and standard deviation 1."""
    one_row = is_series(table)
    samples = as_samples([table] if one_row else table, fewest=1)
    if len(samples.variables) < 2:
        raise InputError(
            say(
                "SNV scales each row by its own spread, so it needs at least 2 variables. Write a "
                "single spectrum as one row: [[0.2, 0.5, 0.4]]."
            )
        )
    steps = OnDemand(len(samples), partial(_standardise_row, samples.X))
    return SNV(steps, samples, _standardise_rows)


@method(Role.SCALING, unit_free=True)
def range_scale(
    table: Table, low: float = 0, high: float = 1, reverse: Sequence[Hashable] = ()
) -> Scaling:
    """Map every variable onto low ... high. Those named in `reverse` give their smallest `high`."""
    samples = as_samples(table)
    low, high = real_number("low", low), real_number("high", high)
    if low >= high:
        raise InputError(
            say("low ({low:g}) must be less than high ({high:g}).", low=low, high=high)
        )
    turned = list(reverse) if is_list(reverse) or isinstance(reverse, set) else [reverse]
    if unknown := [name for name in turned if name not in samples.variables]:
        raise InputError(
            say(
                "reverse= takes names of variables, and there is none called {names}. The "
                "variables are {variables}.",
                names=listed(unknown),
                variables=listed(samples.variables),
            )
        )
    whole = stretch(samples.X, low, high, np.array([name in turned for name in samples.variables]))
    steps = OnDemand(len(samples.variables), partial(_stretch_column, whole))
    return Scaling(steps, samples, whole.apply)
