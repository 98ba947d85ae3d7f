"""Principal component analysis: new axes through the cloud of samples, the widest first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.classifier import Labels, as_groups, just_one, split_off
from chemolab.algorithms.preparation import Scale, as_unknowns, prepared
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, whole_number
from chemolab.inputs import Samples, Table, as_samples
from chemolab.labelled import Names, frame, series
from chemolab.progress import awaited
from chemolab.run import TIE, Array, Positions, Run, Step, frozen
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    import pandas as pd

    from chemolab.algorithms.placing import Judge, Placing

CORNER = 8  # variables whose covariances are recorded: a spectrum has millions of them
LARGE = 10_000  # entries of a table, from which there are quicker ways than the plain one
SLOW = 5e8  # multiplications, from which finding the axes may take long enough to show
CLEAR = 1e-7  # of the largest eigenvalue: one above this keeps nine figures


@dataclass(frozen=True, eq=False)
class Centred(Step):
    mean: Array
    deviations: Array


@dataclass(frozen=True, eq=False)
class Covariance(Step):
    S: Array  # of the first few variables
    total: float  # the variances of all the variables, added up


@dataclass(frozen=True, eq=False)
class Components(Step):
    eigenvalues: Array  # of every direction in which the samples vary, kept or not
    P: Array  # the loadings: a column for each component that is kept


@dataclass(frozen=True, eq=False)
class Scored(Step):
    T: Array


@dataclass(frozen=True, eq=False)
class Rebuilt(Step):
    X: Array


def analyse(X: Array, components: int | None) -> Iterator[Step]:
    mean = X.mean(axis=0)
    deviations = X - mean
    yield Centred(mean, deviations)

    S = deviations.T @ deviations / (len(X) - 1)
    yield Covariance(S, total=S.trace())

    eigenvalues, eigenvectors = np.linalg.eigh(S)
    widest_first = np.argsort(-eigenvalues, stable=True)
    P = pointing_up(eigenvectors[:, widest_first[:components]])
    yield Components(eigenvalues[widest_first], P)

    T = deviations @ P
    yield Scored(T)
    yield Rebuilt(mean + T @ P.T)


def analyse_without_s(X: Array, components: int | None) -> Iterator[Step]:
    """The same, where S would be huge, or its smallest eigenvalues lost in rounding."""
    mean = X.mean(axis=0) if X.flags.f_contiguous else np.einsum("ik->k", X) / len(X)  # quicker
    deviations = frozen(X - mean)
    first, freedom = deviations[:, :CORNER], len(X) - 1
    eigenvalues, P = _axes_of(deviations, mean)
    T = frozen(deviations @ (P := frozen(pointing_up(P[:, :components]))))
    yield Centred(mean, deviations)
    yield Covariance(first.T @ first / freedom, eigenvalues.sum())
    yield from (Components(eigenvalues, P), Scored(T))
    yield Rebuilt(X if P.shape[1] == len(eigenvalues) else frozen(mean + T @ P.T))


def principal_axes(X: Array, needed: int | None = None) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of the covariance matrix, or the first that are needed."""
    eigenvalues, P = _axes_of(X - (mean := X.mean(axis=0)), mean, needed)
    return eigenvalues[:needed], pointing_up(P[:, :needed])


def _axes_of(deviations: Array, mean: Array, needed: int | None = None) -> tuple[Array, Array]:
    n = len(deviations)
    widths, axes = widths_and_axes(deviations, min(needed or n, n - 1))
    size = np.sqrt(widths @ widths + n * mean @ mean)  # of the table itself
    rank = min((widths > 20 * np.finfo(float).eps * size).sum(), n - 1)  # the rest is rounding
    return widths[:rank] ** 2 / (n - 1), axes[:rank].T


def widths_and_axes(A: Array, needed: int) -> tuple[Array, Array]:
    """A's singular values and right vectors, in rows: the first that are needed, or more.

    The smaller of AᵀA and AAᵀ gives them far sooner, unless squaring would drown one in rounding.
    """
    work = partial(_widths_and_axes, A, min(needed, *A.shape))
    return awaited(work, say("principal components")) if A.size * min(A.shape) > SLOW else work()


def _widths_and_axes(A: Array, needed: int) -> tuple[Array, Array]:
    n, m = A.shape
    if A.size > LARGE and needed < 0.9 * max(n, m):  # a square table has some very narrow axes
        squares, vectors = _largest(A.T @ A if n > m else A @ A.T, needed)
        squares, vectors = squares[::-1][:needed], vectors[:, ::-1][:, :needed].T.copy()
        if squares[-1] > max(CLEAR * squares[0], 1e-280):
            widths = np.sqrt(squares)
            return widths, vectors if n > m else vectors / widths[:, None] @ A
        if n < m:  # LAPACK is quicker on it upright
            axes, widths, _ = np.linalg.svd(A.T, full_matrices=False)
            return widths, axes.T
    fewer = np.linalg.qr(A, "r") if n > 2 * m else A  # the same covariances from far fewer rows
    return np.linalg.svd(fewer, full_matrices=False)[1:]


def _largest(S: Array, needed: int) -> tuple[Array, Array]:
    """As `eigh`, but of a large matrix perhaps only the last few."""
    if len(S) > 200 + 15 * needed:
        from scipy.sparse.linalg import ArpackError, eigsh

        start, size = np.random.default_rng(0).normal(size=len(S)), S.trace() or 1
        with suppress(ArpackError, np.linalg.LinAlgError):
            squares, vectors = eigsh(rest := S / size, needed, which="LA", v0=start, maxiter=100)
            rest -= vectors * squares @ vectors.T
            rest.flat[:: len(S) + 1] -= squares[0] * (1 + TIE)
            np.linalg.cholesky(-rest)  # which fails if one of several equal ones was missed
            return squares * size, vectors
    return np.linalg.eigh(S)


def pointing_up(P: Array) -> Array:
    """An axis has two ends. Take the one at which its largest loading, or the first such, is +."""
    sizes = abs(P)
    largest = (sizes >= sizes.max(axis=0) * (1 - TIE)).argmax(axis=0)
    return np.asarray(P * np.sign(P[largest, range(P.shape[1])]))


@dataclass(frozen=True, eq=False, repr=False)
class PCA(Run[Step]):
    samples: Samples
    groups: Positions  # of replicates, for the limits
    centred: Centred
    covariance: Covariance
    components: Components
    scored: Scored
    rebuilt: Rebuilt

    @cached_property
    def names(self) -> Names:
        return Names.numbered("PC", self.components.P.shape[1])

    @property
    def variances(self) -> Array:
        return self.components.eigenvalues[: len(self.names)]

    @cached_property
    def result(self) -> Samples:
        return self.samples.scaled_to(self.scored.T, self.names)

    @cached_property
    def judge(self) -> Judge:
        from chemolab.algorithms.placing import judge_by  # which builds on this module

        return judge_by(self)

    @property
    def scores(self) -> pd.DataFrame:
        """Where each sample lies along each component."""
        return frame(self.scored.T, self.samples.names, self.names)

    @property
    def table(self) -> pd.DataFrame:
        """The scores with the `class` column, as a table for another method."""
        return self.result.table(self.scored.T)

    @property
    def loadings(self) -> pd.DataFrame:
        """How much of each variable goes into each component."""
        return frame(self.components.P, self.samples.variables, self.names)

    @property
    def eigenvalues(self) -> pd.Series:
        """The variance along each component."""
        return series(self.variances, self.names, "eigenvalue")

    @property
    def shares(self) -> pd.Series:
        """Each component's share of all the variance."""
        return (self.eigenvalues / self.covariance.total).rename("share")

    def checked(self, new: Table | None) -> Samples:
        return self.samples if new is None else as_unknowns(new, self.samples)

    @plain_call
    def transform(self, new: Table) -> pd.DataFrame:
        """The scores of new samples, on the same axes."""
        scores = self.applied(new)
        return frame(scores.X, scores.names, self.names)

    def applied(self, new: Table) -> Samples:
        samples = self.checked(new)
        T = (samples.X - self.centred.mean) @ self.components.P
        return Samples(T, samples.names, self.names)

    @plain_call
    def reconstruct(self, new: Table | None = None) -> pd.DataFrame:
        """The samples, or new ones, as rebuilt from their scores alone."""
        T = self.scores if new is None else self.transform(new)
        X = self.centred.mean + T.to_numpy() @ self.components.P.T
        return frame(X, T.index, self.samples.variables)

    @plain_call
    def residuals(self, new: Table | None = None) -> pd.Series:
        """How far each sample is from its reconstruction: what the components do not see."""
        samples = self.checked(new)
        gaps = samples.X - self.reconstruct(new).to_numpy()
        return series(np.linalg.norm(gaps, axis=1), samples.names, "residual")

    @plain_call
    def mahalanobis(self, new: Table | None = None) -> pd.Series:
        """Each sample's distance from the mean, in standard deviations along the components."""
        samples = self.checked(new)
        return series(np.sqrt(self.judge.distances(samples.X)[0]), samples.names, "distance")

    def limit(self, confidence: float = 0.99) -> float:
        """The Mahalanobis distance within which this share of new samples of their kind lie."""
        return self.judge.region.limit(confidence)

    @plain_call
    def verdicts(self, new: Table, confidence: float = 0.99) -> pd.DataFrame:
        """Each new sample's T² and Q, their total and its limit, and whether it passes."""
        samples = self.checked(new)
        return frame(self.judge.verdicts(samples, confidence), samples.names)

    @plain_call
    def accepts(self, new: Table, confidence: float = 0.99) -> pd.Series:
        """Whether each new sample is like the known ones, on the components and off them."""
        return self.verdicts(new, confidence)["passes"]

    @plain_call
    def explain(self, sample: Table, confidence: float = 0.99) -> Placing:
        """One sample's scores, its distance, its residual and the verdict, step by step."""
        return self.judge.worked(just_one(self.checked(sample)), confidence)


@method(Role.CLASS_MODEL, flags={"components": later("Principal components to keep.")})
def pca(
    table: Table,
    components: int | None = None,
    *,
    scale: Scale = None,
    groups: Labels | None = None,
) -> PCA:
    """Centre the table, and keep so many components: by default, all.

    scale: a scaling, such as cl.autoscale, or a list of them. New samples get it too.
    groups: a label that replicates share. Without it, their likeness makes the limits too tight.
    """
    table, groups = split_off(table, groups, "groups")
    samples = prepared(as_samples(table), scale)
    return analysed(samples, components, as_groups(samples, groups))


def analysed(samples: Samples, components: int | None, groups: Positions) -> PCA:
    components = None if components is None else whole_number("components", components, 1)
    X = samples.X
    is_small = X.shape[1] <= CORNER and X.size <= LARGE
    steps: tuple[Any, ...] = tuple(analyse(X, components)) if is_small else ()
    if not steps or steps[2].eigenvalues[-1] <= 1e-6 * steps[1].total + 1e-20 * np.vdot(X, X):
        steps = tuple(analyse_without_s(X, components))
    run = PCA(steps, samples, groups, *steps)
    rank = len(run.components.eigenvalues)
    if rank == 0:
        raise InputError(say("All the samples are the same, so there is no variance to share out."))
    if rank < (components or 0):
        n, m = samples.X.shape
        text = say_count(
            "These {samples:,} samples of {variables:,} variables vary in only {count} "
            "independent direction, so there cannot be {components} components.",
            "These {samples:,} samples of {variables:,} variables vary in only {count} "
            "independent directions, so there cannot be {components} components.",
            rank,
            samples=n,
            variables=m,
            components=components,
        )
        why = [say("Some variables follow from others, or samples repeat.")]
        raise InputError(" ".join([text, *why * (rank < min(n - 1, m))]))
    return run
