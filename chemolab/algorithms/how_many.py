"""How many components? Cross-validate each number, and take the fewest that do about as well."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from chemolab.algorithms.classifier import Labels, as_groups
from chemolab.algorithms.latent import NOTHING_LEFT, Finder, Latent, fit, nipals
from chemolab.algorithms.preparation import Scale, as_unknowns, prepared
from chemolab.algorithms.region import dealt
from chemolab.checks import InputError, as_typed, whole_number
from chemolab.inputs import Samples
from chemolab.resuming import in_turn
from chemolab.run import Array, Positions, Step
from chemolab.translation import later, say, say_count

MOST_TRIED = 20  # components
ONE_BY_ONE = 200  # of more samples, a tenth are left out at a time


@dataclass(frozen=True, eq=False)
class Validated(Step):
    """Each has an entry for 0 components, which is guessing the mean; for 1; and so on."""

    rmsecv: Array
    standard_errors: Array
    lowest: int
    chosen: int


def one_standard_error(errors: Array) -> Validated:
    """`errors` are by sample, by number of components, and by column of Y."""
    rmsecv = np.sqrt((errors**2).mean(axis=(0, 2)))
    standard_errors = np.sqrt(errors.var(axis=0, ddof=1).mean(axis=1) / len(errors))
    lowest = int(rmsecv.argmin())
    as_good = rmsecv - standard_errors <= rmsecv[lowest] + 1e-9 * rmsecv[0]
    return Validated(rmsecv, standard_errors, lowest, chosen=int(as_good.argmax()))


@dataclass(frozen=True, eq=False)
class Trial:
    """All that is needed to fit a model again, with any number of components."""

    finder: Finder
    samples: Samples  # as prepared
    Y: Array
    scale: Scale
    groups: Positions  # rows that share a number are left out together
    most: int

    @cached_property
    def longest(self) -> Latent:
        return fit(self.finder, self.samples.X, self.Y, self.most)

    @cached_property
    def folds(self) -> Positions:
        return dealt(self.groups, self.Y[:, 0], ONE_BY_ONE)

    @cached_property
    def left_out(self) -> Array:
        """As `Latent.predictions`, each by models that never saw that sample."""
        if self.folds.max() == 0:
            text = later("Choosing the components takes two groups to learn from. Give {option}.")
            raise InputError(say(text, option=as_typed(components=...)))
        most, preparation = len(self.longest), self.samples.preparation
        learns = preparation and not all(getattr(s, "by_row", False) for s in preparation.steps)
        X = self.samples.X
        if X.shape[1] > len(X) and not learns:  # the same cloud, turned into fewer columns
            X = np.asarray(np.linalg.qr((X - X.mean(axis=0)).T, "r")).T
        if self.finder is nipals and not learns:
            return all_folds_at_once(X, self.Y, self.folds, most)
        predicted = np.empty((len(X), most + 1, self.Y.shape[1]))
        outs = [np.flatnonzero(self.folds == fold) for fold in range(self.folds.max() + 1)]
        work = partial(Trial._predicted_without, self, None if learns else X, most)
        predicted[np.concatenate(outs)] = np.concatenate(in_turn(work, outs, say("fold")))
        return predicted

    def _predicted_without(self, X: Array | None, most: int, out: Positions) -> Array:
        """X is None if it must be prepared afresh."""
        rest = np.delete(np.arange(len(self.Y)), out)
        if X is None:
            assert self.samples.preparation
            measured = self.samples.preparation.measured
            samples = prepared(measured.rows(rest), self.scale)
            known, new = samples.X, as_unknowns(measured.rows(out), samples).X
        else:
            known, new = X[rest], X[out]
        return fit(self.finder, known, self.Y[rest], most).predictions(new, most)

    @cached_property
    def validated(self) -> Validated:
        return one_standard_error(self.left_out - self.Y[:, None])


def all_folds_at_once(X: Array, Y: Array, folds: Positions, most: int) -> Array:
    """What `nipals` gives in each fold. Scores are cleared of earlier ones, in place of X."""
    X = X - X.mean(axis=0)
    known = (folds != np.arange(folds.max() + 1)[:, None]).astype(float)  # by fold, then by sample
    count, own = known.sum(axis=1, keepdims=True), (folds, np.arange(len(X)))
    predicted = [(known @ Y / count)[folds]]
    left = (Y - (known @ Y / count)[:, None]) * known[..., None]
    earlier = np.empty((len(known), most + 1, len(X)))  # scores, of length 1 on the known samples
    earlier[:, 0] = count**-0.5  # to be cleared of a constant is to be centred
    floor = NOTHING_LEFT * np.linalg.norm(X) * np.linalg.norm(left[0])
    for a in range(1, most + 1):
        covariances = np.tensordot(left, X, (1, 0))
        best = np.linalg.eigh(covariances @ covariances.mT)[1][..., -1:]
        w = (covariances * best).sum(axis=1)
        t = w @ X.T
        for _ in range(2):  # the second time, of what rounding left
            t -= (earlier[:, :a].mT @ (earlier[:, :a] @ (t * known)[..., None]))[..., 0]
        is_real = (np.linalg.norm(w, axis=1, keepdims=True) > floor) & (a < count)
        length = np.where(is_real, np.linalg.norm(t * known, axis=1, keepdims=True), np.inf)
        earlier[:, a] = t = t / length
        gain = t[..., None] * (t[:, None] @ left)
        left = left - gain * known[..., None]
        predicted.append(predicted[-1] + gain[own])
    return np.stack(predicted, axis=1)


def with_components(
    finder: Finder,
    samples: Samples,
    Y: Array,
    components: int | None,
    scale: Scale,
    groups: Labels | None,
) -> tuple[Trial, Latent, Sequence[Step]]:
    """The model with so many components, or with those that cross-validation chooses; and why."""
    asked = None if components is None else whole_number("components", components, 1)
    units = as_groups(samples, groups)
    trial = Trial(finder, samples, Y, scale, units, max(MOST_TRIED, asked or 0))
    why = [] if asked or not len(trial.longest) else [trial.validated]
    latent = fit(finder, samples.X, Y, asked or max([1, *(step.chosen for step in why)]))
    if not len(latent):
        raise InputError(
            say("No variable varies with what is to be predicted, so there is no model.")
        )
    if len(latent) < (asked or 0):
        raise InputError(
            say_count(
                "After {count} component there is nothing left to fit, so there cannot be {asked}. "
                "The samples are too few, or some variables follow from others.",
                "After {count} components there is nothing left to fit, so there cannot be "
                "{asked}. The samples are too few, or some variables follow from others.",
                len(latent),
                asked=asked,
            )
        )
    return trial, latent, why
