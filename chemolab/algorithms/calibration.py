"""Calibration: a measured property from the variables, by MLR, PCR or PLS."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.classifier import (
    Labels,
    as_measured,
    just_one,
    refuse_the_answer,
    split_off,
)
from chemolab.algorithms.how_many import Trial, with_components
from chemolab.algorithms.latent import Finder, Latent, centred, fit, nipals, principal
from chemolab.algorithms.preparation import Scale, as_unknowns
from chemolab.algorithms.region import Axes, Region
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.algorithms.scaling import constants, is_constant
from chemolab.checks import InputError, listed
from chemolab.inputs import Samples, Table, as_samples
from chemolab.labelled import counted, frame, series
from chemolab.run import Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

CONFIDENCE = 0.99
COMPONENTS = {"components": later("By default, cross-validation chooses.")}


@dataclass(frozen=True, eq=False)
class Centred(Step):
    x_mean: Array
    y_mean: Array


@dataclass(frozen=True, eq=False)
class Summed(Step):
    XtX: Array
    Xty: Array


@dataclass(frozen=True, eq=False)
class Solved(Step):
    b: Array
    intercept: float


def least_squares(X: Array, y: Array) -> Iterator[Step]:
    x_mean, y_mean = X.mean(axis=0), y.mean()
    yield Centred(x_mean, np.array([y_mean]))
    X, y = centred(X, x_mean), y - y_mean
    yield Summed(X.T @ X, X.T @ y)
    unit = np.linalg.norm(X, axis=0).clip(1e-300)
    b = np.linalg.lstsq(X / unit, y)[0] / unit  # solves XᵀX b = Xᵀy, and loses fewer figures
    yield Solved(b, y_mean - x_mean @ b)


@dataclass(frozen=True, eq=False)
class Predicted(Step):
    terms: Array  # b × (x − mean) for each variable
    value: float


@dataclass(frozen=True, eq=False)
class Compared(Step):
    T2: float
    Q: float
    unlike: bool


@dataclass(frozen=True, eq=False, repr=False)
class Prediction(Run[Step]):
    """One sample's predicted value, and whether the calibration holds for it."""

    model: Calibration
    sample: Samples


@dataclass(frozen=True, eq=False, repr=False)
class Calibration(Run[Step]):
    samples: Samples
    target: str
    y: Array
    solved: Solved
    latent: Latent

    @property
    def coefficients(self) -> pd.Series:
        """Of the variables, after any scaling."""
        return series(self.solved.b, self.samples.variables, "coefficient")

    @property
    def intercept(self) -> float:
        return float(self.solved.intercept)

    @property
    def components(self) -> int:
        """For MLR, one for each variable that varies."""
        return len(self.latent)

    @property
    def rmsec(self) -> float:
        """The error on the calibration set itself, which flatters the model."""
        return rmse(self.values(self.samples.X) - self.y)

    @plain_call
    def rmsep(self, new: Table, target: Labels) -> float:
        """The error on new samples, whose property was measured too."""
        samples, y = self.tested(new, target)
        return rmse(self.values(samples.X) - y)

    @cached_property
    def region(self) -> Region:
        return region_of(self.samples.X, self.y[:, None], self.latent, self.finder, self.groups)

    @property
    def finder(self) -> Finder:
        return principal

    @property
    def groups(self) -> Positions | None:
        return None

    def values(self, X: Array) -> Array:
        return np.asarray(self.y.mean() + (X - self.latent.x_mean) @ self.solved.b)

    def checked(self, new: Table | float) -> Samples:
        """A table may still have the target's column, or gaps in it."""
        if self.target in getattr(new, "columns", ()) and self.target not in self.samples.variables:
            new = split_off(new, self.target, "target")[0]  # type: ignore[arg-type]
        return as_unknowns(new, self.samples)

    def tested(self, new: Table, target: Labels) -> tuple[Samples, Array]:
        samples, measured = as_measured(new, target, None)
        return as_unknowns(samples, self.samples), measured.X[:, 0]

    def unjudged(self, new: Table) -> Array:
        """For a validation, which needs the values alone."""
        return self.values(self.checked(new).X)

    @plain_call
    def predict(self, new: Table | float) -> pd.Series:
        """Each new sample's property. Those unlike the calibration set are named below it."""
        from chemolab.algorithms.marked import marked

        table = self.verdicts(new)
        return marked(table["predicted"].rename(self.target), unlike=table["unlike"].to_numpy())

    @plain_call
    def verdicts(self, new: Table | float, confidence: float = CONFIDENCE) -> pd.DataFrame:
        """Each prediction, whether its sample is unlike the calibration set, and its T² and Q."""
        samples = self.checked(new)
        T2, Q = self.region.distances(samples.X)
        unlike = ~self.region.accepts(T2, Q, confidence)
        columns = {"predicted": self.values(samples.X), "unlike": unlike, "T2": T2, "Q": Q}
        return frame(columns, samples.names)

    @plain_call
    def explain(self, sample: Table | float) -> Prediction:
        """One sample's prediction, step by step."""
        one = just_one(self.checked(sample))
        terms, (T2, Q) = (
            (one.X[0] - self.latent.x_mean) * self.solved.b,
            self.region.distances(one.X),
        )
        compared = Compared(T2[0], Q[0], not self.region.accepts(T2, Q, CONFIDENCE)[0])
        return Prediction((Predicted(terms, self.y.mean() + terms.sum()), compared), self, one)


@dataclass(frozen=True, eq=False, repr=False)
class OnComponents(Calibration):
    trial: Trial

    @property
    def finder(self) -> Finder:
        return self.trial.finder

    @property
    def groups(self) -> Positions:
        return self.trial.groups

    @property
    def rmsecv(self) -> float:
        """With this number of components. If that was chosen here, it is a little too low."""
        return float(self.trial.validated.rmsecv[self.components])

    @property
    def scores(self) -> pd.DataFrame:
        return frame(self.latent.T, self.samples.names, counted(self.components, "component"))

    @plain_call
    def errors(self, new: Table | None = None, target: Labels | None = None) -> pd.DataFrame:
        """RMSEC and RMSECV for each number of components; with a test set, RMSEP too."""
        longest = self.trial.longest

        def curve(X: Array, y: Array) -> list[float]:
            return [*map(rmse, longest.predictions(X, len(longest))[:, 1:, 0].T - y)]

        curves = {"RMSEC": curve(self.samples.X, self.y), "RMSECV": self.trial.validated.rmsecv[1:]}
        if new is not None:
            samples, y = self.tested(new, self.target if target is None else target)
            curves["RMSEP"] = curve(samples.X, y)
        return frame(curves, counted(len(longest), "components"))


def rmse(errors: Array) -> float:
    return float(np.sqrt(np.mean(errors**2)))


def region_of(
    X: Array, Y: Array, latent: Latent, finder: Finder, groups: Positions | None = None
) -> Region:
    axes = (latent.T.var(axis=0, ddof=1), latent.R, latent.P)
    return Region(X, axes, partial(_axes, finder, Y), groups)


def _axes(finder: Finder, Y: Array, X: Array, rows: Positions, a: int) -> Axes:
    latent = fit(finder, X[rows], Y[rows], a)
    scores = (X[rows] - latent.x_mean) @ latent.R
    return scores.var(axis=0, ddof=1), latent.R, latent.P


def _known(table: Table, target: Any, scale: Scale) -> tuple[Samples, str, Array]:
    samples, measured = as_measured(table, target, scale)
    if len(measured.variables) > 1:
        raise InputError(say("Calibrate one target at a time."))
    if is_constant(y := as_samples(measured).X[:, 0]):
        raise InputError(
            say("The target is {value} in every sample: there is no line to fit.", value=y[0])
        )
    refuse_the_answer(samples, y)
    return samples, str(measured.variables[0]), y


@method(Role.REGRESSION, unit_free=True, narrow=True)
def mlr(table: Table, target: Labels, *, scale: Scale = None) -> Calibration:
    """Multiple linear regression: the least-squares plane through all the variables.

    target: a column's name, or a value for each sample. A Series is matched by name.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    """
    samples, name, y = _known(table, target, scale)
    X, varies = samples.X, ~constants(samples.X)
    if not 0 < varies.sum() < len(X):
        raise InputError(
            say(
                "MLR needs more samples than variables that vary, and has {samples:,} for "
                "{variables:,}: countless equations would fit them. Use PLS, or fewer variables.",
                samples=len(X),
                variables=varies.sum(),
            )
        )
    s = np.where(varies, X.std(axis=0), np.inf)  # so that no unit decides what is collinear
    latent = fit(principal, X / s, y[:, None], len(s))
    if len(latent) < varies.sum():
        tied = varies & ((latent.P**2).sum(axis=1) < 1 - 1e-9)
        raise InputError(
            say(
                "These variables follow from one another, so MLR cannot tell their coefficients "
                "apart: {names}. Drop one of them, or use PLS.",
                names=listed(samples.variables[tied]),
            )
        )
    *steps, solved = least_squares(X, y)
    assert isinstance(solved, Solved)
    P = latent.P * X.std(axis=0)[:, None]
    latent = replace(latent, x_mean=X.mean(axis=0), R=latent.R / s[:, None], P=P)
    return Calibration((*steps, solved), samples, name, y, solved, latent)


def _on_components(
    finder: Finder, table: Table, target: Any, components: int | None, scale: Scale, groups: Any
) -> OnComponents:
    table, groups = split_off(table, groups, "groups")
    samples, name, y = _known(table, target, scale)
    trial, latent, why = with_components(finder, samples, y[:, None], components, scale, groups)
    solved = Solved(b := latent.B[:, 0], y.mean() - latent.x_mean @ b)
    steps = (*why, Centred(latent.x_mean, latent.y_mean), *chain(*latent.components), solved)
    return OnComponents(steps, samples, name, y, solved, latent, trial)


@method(Role.REGRESSION, flags=COMPONENTS, slow=True)
def pcr(
    table: Table,
    target: Labels,
    components: int | None = None,
    *,
    scale: Scale = None,
    groups: Labels | None = None,
) -> OnComponents:
    """Principal component regression. Its options are those of `pls`."""
    return _on_components(principal, table, target, components, scale, groups)


@method(Role.REGRESSION, flags=COMPONENTS, slow=True)
def pls(
    table: Table,
    target: Labels,
    components: int | None = None,
    *,
    scale: Scale = None,
    groups: Labels | None = None,
) -> OnComponents:
    """Partial least squares, by NIPALS. The variables are centred, and not scaled unless asked.

    target: a column's name, or a value for each sample. A Series is matched by name.
    components: by default, the fewest whose RMSECV is within one standard error of the lowest.
    scale: a scaling, such as cl.snv, or a list of them. New samples get it too.
    groups: a label that replicates share, so that they are always left out together.
    """
    return _on_components(nipals, table, target, components, scale, groups)
