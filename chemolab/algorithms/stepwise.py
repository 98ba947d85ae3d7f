"""Stepwise discriminant analysis: let variables in, and out again, by what they add to the rest."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np

from chemolab.algorithms.classifier import (
    UNDECIDED,
    Classifier,
    Labels,
    Priors,
    Training,
    as_priors,
    as_training,
)
from chemolab.algorithms.distributions import f_tail
from chemolab.algorithms.lda import LDA, NearestMean, class_means, per_spread, trained
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError, real_number, whole_number
from chemolab.inputs import Samples, Table
from chemolab.labelled import counted, frame, is_frame, is_series
from chemolab.progress import watched
from chemolab.run import TIE, Array, Positions, Step
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd

TOLERANCE = 1e-8  # of a variable's sum of squares; with less left, LDA would divide by nothing
_DEVIATIONS: WeakKeyDictionary[Training, tuple[Array, Array, Array]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Tests(Step):
    """For each variable, what the other selected ones leave unexplained of it."""

    selected: tuple[int, ...]
    W: Array  # sum of squares within the classes
    T: Array  # sum of squares in all
    freedom: Positions
    F: Array  # to remove it if it is selected, or else to enter; NaN if it cannot enter


@dataclass(frozen=True, eq=False)
class Change(Step):
    tests: Tests  # as they stood before it
    variable: int
    enters: bool
    wilks: float  # Λ of the selection after it


def select(known: Training, enter: float, remove: float, most: int) -> Iterator[Change]:
    selected: list[int] = []
    wilks = 1.0
    while True:
        tests = examine(known, selected)
        weakest, strongest = candidates(tests)
        if weakest is not None and tests.F[weakest] < remove * (1 - TIE):
            selected.remove(weakest)
            wilks /= tests.W[weakest] / tests.T[weakest]
            yield Change(tests, weakest, False, wilks)
        elif strongest is not None and tests.F[strongest] >= enter and len(selected) < most:
            selected.append(strongest)
            wilks *= tests.W[strongest] / tests.T[strongest]
            yield Change(tests, strongest, True, wilks)
        else:
            return


def examine(known: Training, selected: Sequence[int]) -> Tests:
    X, classes = known.samples.X, len(known.labels)
    units, within, overall = deviations_of(known)
    W, inverse, along = unexplained(within, selected)
    T, slopes = unexplained(overall, selected)[0], inverse @ along
    inside = np.bincount(np.array(selected, int), minlength=len(W)) > 0
    freedom = len(X) - classes - len(selected) + inside
    with np.errstate(divide="ignore", invalid="ignore"):
        F = (T - W).clip(0) / (classes - 1) / (W / freedom)
        # The least that would be left of it, or of a selected variable, if it entered.
        slopes *= slopes / W
        slopes += 1 / W[[*selected], None]
        left = np.minimum(W, 1 / slopes.max(axis=0, initial=0))
        F[~((left >= TOLERANCE) & (freedom > 0)) & ~inside] = np.nan
        return Tests(tuple(selected), W / units**2, T / units**2, freedom, F)


def deviations_of(known: Training) -> tuple[Array, Array, Array]:
    """The variables' units; and in those, the deviations from the class's mean and from all."""
    if known not in _DEVIATIONS:
        X, units = known.samples.X, per_spread(known.samples.X)
        means = class_means(X, known.codes)[known.codes], X.mean(axis=0)
        within, overall = (np.ascontiguousarray((X - mean) * units) for mean in means)
        _DEVIATIONS[known] = units, within, overall
    return _DEVIATIONS[known]


def unexplained(deviations: Array, selected: Sequence[int]) -> tuple[Array, Array, Array]:
    """Each column's sum of squares after regression on the selected columns, itself apart.

    And two factors, whose product is the slopes of those regressions.
    """
    Q, R = np.linalg.qr(deviations[:, selected])
    inverse, along = np.linalg.inv(R), Q.T @ deviations
    whole = np.einsum("ik,ik->k", deviations, deviations)
    squares = whole - np.einsum("ak,ak->k", along, along)
    slight = np.flatnonzero(squares < 1e-3 * whole)  # there the difference has lost figures
    squares[slight] = ((deviations[:, slight] - Q @ along[:, slight]) ** 2).sum(axis=0)
    squares[[*selected]] = 1 / (inverse**2).sum(axis=1)
    return squares, inverse, along


def candidates(tests: Tests) -> tuple[int | None, int | None]:
    """The selected variable with the least F, and the other with the most: the first, on a tie."""
    others = np.where(np.isnan(tests.F), -1, tests.F)
    others[[*tests.selected]] = -1
    strongest = int((others >= others.max() * (1 - TIE)).argmax()) if others.max() >= 0 else None
    return min(tests.selected, key=tests.F.item, default=None), strongest


@dataclass(frozen=True, eq=False, repr=False)
class Stepwise(Classifier[Change]):
    enter: float
    remove: float
    columns: list[int]
    lda: LDA | None  # on the selected variables; without any, every sample is undecided

    @property
    def selected(self) -> list[Hashable]:
        """The variables that are kept, in order of entry."""
        return list(self.training.samples.variables[self.columns])

    @property
    def history(self) -> pd.DataFrame:
        """A row for each step, as in the summary of SAS's STEPDISC."""
        header = ["number_in", "entered", "removed", "partial_R2", "F", "p", "wilks_lambda"]
        return frame(self.summary(), counted(len(self.steps), "step"), header)

    def summary(self) -> list[tuple[Any, ...]]:
        rows, classes = [], len(self.training.labels)
        for step in self.steps:
            tests, j = step.tests, step.variable
            name, count = self.training.samples.variables[j], len(tests.selected)
            change = (count + 1, name, "") if step.enters else (count - 1, "", name)
            p = f_tail(tests.F[j], classes - 1, tests.freedom[j])
            rows.append((*change, 1 - tests.W[j] / tests.T[j], tests.F[j], p, step.wilks))
        return rows

    def checked(self, new: Table | float) -> Samples:
        """New samples need only the selected variables, if those are given by name."""
        if self.lda is None:
            return super().checked(new)
        by_name = (is_frame(new) or is_series(new)) and set(self.selected) <= {*new.keys()}
        if by_name and not self.training.samples.preparation:  # a scaling needs them all
            return self.lda.checked(new[self.selected])  # type: ignore[call-overload, index]
        return super().checked(new).only(self.columns)

    def decide(self, X: Array) -> Positions:
        return self.lda.decide(X) if self.lda else np.full(len(X), UNDECIDED)

    def worked(self, sample: Samples) -> NearestMean:
        if self.lda is None:
            raise InputError(say("No variable was selected, so there is nothing to classify by."))
        return self.lda.worked(sample)


@method(Role.CLASSIFIER, slow=True, unit_free=True)
def stepwise(
    table: Table,
    classes: Labels | None = None,
    enter: float = 3.84,
    remove: float | None = None,
    most: int | None = None,
    priors: Priors = "size",
    *,
    scale: Scale = None,
) -> Stepwise:
    """Select variables by Wilks' lambda, and classify by LDA on those.

    enter, remove: the F that a variable needs to enter, and to stay (by default 2.71, or `enter`).
    most: stop once so many are selected.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    known = as_training(table, classes, scale)
    enter = real_number("enter", enter)
    remove = min(2.71, enter) if remove is None else real_number("remove", remove)
    if not 0 <= remove <= enter:
        raise InputError(
            say(
                "enter and remove are values of F, with 0 ≤ remove ≤ enter, or a variable could "
                "go in and out for ever. They are {enter:g} and {remove:g}.",
                enter=enter,
                remove=remove,
            )
        )
    most = len(known.codes) if most is None else whole_number("most", most, 1)
    as_priors(priors, known)
    first = examine(known, [])
    if (fixed := np.flatnonzero(np.isnan(first.F) & (first.T > 0))).size:
        _lda_on(known, [fixed[0]], priors)  # which refuses this variable, and says why
    steps = tuple(
        watched(select(known, enter, remove, most), min(most, *known.samples.X.shape), say("step"))
    )
    columns: list[int] = []
    for step in steps:
        columns.append(step.variable) if step.enters else columns.remove(step.variable)
    return Stepwise(steps, known, enter, remove, columns, _lda_on(known, columns, priors))


def _lda_on(known: Training, columns: list[int], priors: Priors) -> LDA | None:
    chosen = replace(known, samples=known.samples.only(columns))
    return trained(chosen, priors, None) if columns else None
