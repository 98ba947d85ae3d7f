"""SIMCA: each class has a PCA of its own, and accepts the samples that lie near enough to it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.classifier import (
    UNDECIDED,
    Classifier,
    Labels,
    Training,
    as_groups,
    as_training,
    split_off,
)
from chemolab.algorithms.limits import as_share
from chemolab.algorithms.pca import analysed, principal_axes
from chemolab.algorithms.preparation import Scale
from chemolab.algorithms.region import Region
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, choice
from chemolab.inputs import Samples, Table
from chemolab.labelled import frame, series
from chemolab.run import Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

ENOUGH = 0.9  # of a class's variance, if the number of components is not given
LIMITS = ("left_out", "fitted")


@dataclass(frozen=True, eq=False)
class Modelled(Step):
    region: Region
    columns: list[int]  # the variables that it has: of percentages, all but one
    share: float  # of the class's variance that its components hold


@dataclass(frozen=True, eq=False)
class Tested(Step):
    """A new sample against one class."""

    T2: float
    Q: float
    share_of_limit: float


def against_each(x: Array, classes: list[Modelled], confidence: float) -> Iterator[Tested]:
    for each in classes:  # no class's verdict depends on another's
        T2, Q = each.region.distances(x[None, each.columns])
        yield Tested(T2[0], Q[0], each.region.share_of_limit(T2, Q, confidence)[0])


@dataclass(frozen=True, eq=False, repr=False)
class Acceptance(Run[Tested]):
    """One sample against each class."""

    model: SIMCA
    sample: Samples


@dataclass(frozen=True, eq=False, repr=False)
class SIMCA(Classifier[Modelled]):
    confidence: float

    @property
    def components(self) -> pd.Series:
        return series([step.region.a for step in self.steps], self.training.labels, "components")

    @property
    def limits(self) -> pd.DataFrame:
        """For each class, the usual T² and Q, their weights N, and the limit of the total."""
        rows = [
            [y.T2.mean, y.T2.N, y.Q.mean, y.Q.N, y.limit(self.confidence)] if y else [np.nan] * 5
            for y in (step.region.yardstick for step in self.steps)
        ]
        return frame(rows, self.training.labels, ["T2", "N_T2", "Q", "N_Q", "limit"])

    def shares(self, X: Array) -> Array:
        """Each sample's total as a share of each class's limit."""
        regions = [(step.region, X[:, step.columns]) for step in self.steps]
        return np.column_stack(
            [r.share_of_limit(*r.distances(Z), self.confidence) for r, Z in regions]
        )

    def decide(self, X: Array) -> Positions:
        """Of the classes that accept a sample, the likeliest. A loose class accepts too easily."""
        accepted = self.shares(X) <= 1
        densities = np.column_stack([s.region.log_density(X[:, s.columns]) for s in self.steps])
        likeliest = np.where(accepted, densities, -np.inf).argmax(axis=1)
        return np.where(accepted.any(axis=1), likeliest, UNDECIDED)

    @plain_call
    def accepts(self, new: Table | float) -> pd.DataFrame:
        """Samples by classes. A sample may be accepted by several, or by none."""
        samples = self.checked(new)
        return frame(self.shares(samples.X) <= 1, samples.names, self.training.labels)

    @plain_call
    def verdicts(self, new: Table | float) -> pd.DataFrame:
        """`predict` and `accepts`, side by side."""
        table = self.accepts(new)
        table.insert(0, "predicted", self.predict(new).array, allow_duplicates=True)
        return table

    def worked(self, sample: Samples) -> Acceptance:
        return Acceptance(
            tuple(against_each(sample.X[0], [*self.steps], self.confidence)), self, sample
        )


@method(
    Role.CLASSIFIER,
    Role.CLASS_MODEL,
    flags={
        "components": later("For each class. By default, those with 90% of its variance."),
        "confidence": later("The share of its own samples that a class should accept."),
    },
    slow=True,
)
def simca(
    table: Table,
    classes: Labels | None = None,
    components: int | None = None,
    confidence: float = 0.99,
    *,
    limits: str = "left_out",
    scale: Scale = None,
    groups: Labels | None = None,
) -> SIMCA:
    """A model of each class, or of the one class that there is, in the data-driven form.

    components: by default, the fewest that hold 90% of a class's variance.
    limits: from each known sample's distances when "left_out", or as "fitted", the usual rule.
    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    groups: a label that replicates share, so that they are left out together.
    """
    confidence, limits = as_share(confidence), choice("limits", limits, LIMITS)
    table, groups = split_off(table, groups, "groups")
    training = as_training(table, classes, scale, one_will_do=True)
    units = as_groups(training.samples, groups)
    steps = [_modelled(training, c, components, limits, units) for c in range(len(training.labels))]
    return SIMCA(tuple(steps), training, confidence)


def _modelled(
    training: Training, code: int, components: int | None, limits: str, groups: Positions
) -> Modelled:
    own = training.samples.rows(rows := np.flatnonzero(training.codes == code))
    try:
        if len(own) < 3:
            raise InputError(say("It needs at least 3 samples, and has {count}.", count=len(own)))
        model = analysed(own, _enough(own.X) if components is None else components, groups[rows])
        judge = model.judge
    except InputError as error:
        name = training.labels[code]
        raise InputError(
            say("The class '{name!s}' cannot be modelled. {error}", name=name, error=error)
        ) from error
    region = judge.region if limits == "left_out" else replace(judge.region, refit=None)
    return Modelled(region, judge.columns, model.variances.sum() / model.covariance.total)


def _enough(X: Array) -> int:
    """But at most one for every three samples, or their limits would be guesses."""
    variances = principal_axes(X)[0]
    needed = (variances.cumsum() < ENOUGH * variances.sum()).sum() + 1
    return int(min(needed, len(X) // 3))
