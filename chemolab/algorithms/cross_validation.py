"""Cross-validation: judge a classifier only on samples that it has not seen."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from inspect import signature
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.classifier import (
    UNDECIDED,
    Classifier,
    Labels,
    Training,
    as_groups,
    as_measured,
    as_training,
    one_for_each,
    refuse_the_answer,
    split_off,
)
from chemolab.algorithms.preparation import (
    Scale,
    as_frame,
    fit_in_turn,
    handed_to,
    is_ours,
    name_of,
    scalers,
    transform_in_turn,
)
from chemolab.algorithms.roles import Role, has_role, method
from chemolab.checks import InputError, chained, choice, listed, real_number, whole_number
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table, as_samples, random_generator
from chemolab.labelled import Names, frame, series
from chemolab.resuming import in_turn
from chemolab.run import Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

OWN_OPTIONS = ("scale", "folds", "holdout", "groups", "classes", "target", "seed")


@dataclass(frozen=True, eq=False)
class Fold(Step):
    test: Positions  # the rows left out
    predicted: np.ndarray  # their class codes, or UNDECIDED; or their property


def validate(learner: Learner, tests: Sequence[Positions]) -> Iterator[Fold]:
    everything = np.arange(len(learner.samples))
    for test in tests:
        rest = np.delete(everything, test)
        model = learner.train_on(rest)  # the scaling too: the test samples have no say in it
        yield Fold(test, learner.predict(model, test))


@dataclass(frozen=True, eq=False)
class Learner:
    """A method with its options and its scaling, and the samples that it may learn from."""

    method: Any  # a function of a table, or an estimator with .fit and .predict
    options: dict[str, Any]
    scale: Scale
    samples: Samples
    y: Array | Positions  # each sample's property, or the code of its class
    labels: Names | None  # of the classes
    groups: Names | None  # for a method that validates within itself, to choose its options

    def train_on(self, rows: Positions) -> tuple[list[Any], Any]:
        table: Any = self.samples.rows(rows)
        if self.labels is not None and not np.bincount(self.y[rows], None, len(self.labels)).all():
            # A class that is left out whole must still be one that a prior may name.
            table = as_frame(table)
            table["class"] = table["class"].astype("category").cat.set_categories([*self.labels])
        scalings, table = fit_in_turn(self.scale, table)
        if hasattr(self.method, "fit"):
            fresh = getattr(self.method, "__sklearn_clone__", partial(deepcopy, self.method))()
            known = as_samples(table, fewest=1)
            fresh.fit(known.X, self.y[rows] if self.labels is None else [*(known.classes or ())])
            return scalings, fresh
        target = {"target": self.y[rows]} if self.labels is None else {}
        groups = {} if self.groups is None else {"groups": self.groups[rows]}
        return scalings, self.method(
            handed_to(self.method, table), **self.options, **target, **groups
        )

    def predict(self, trained: tuple[list[Any], Any], rows: Positions) -> np.ndarray:
        (scalings, model), new = trained, replace(self.samples.rows(rows), classes=None)
        if not hasattr(model, "predict"):
            raise InputError(
                say("Only a method that predicts, such as cl.knn, can be cross-validated.")
            )
        table = transform_in_turn(scalings, new)
        if isinstance(model, Classifier) and is_ours(model) and self.labels is not None:
            codes = model.decide(model.checked(table).X)  # among the classes that it has seen
            return np.append(self.labels.places(model.training.labels), UNDECIDED)[codes]
        predict = getattr(model, "unjudged", model.predict)
        given = as_frame(table).to_numpy() if hasattr(model, "fit") else handed_to(model, table)
        found = np.ravel(predict(given))
        return found.astype(float) if self.labels is None else self.labels.places(found.tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Run[Fold]):
    samples: Samples
    scheme: str  # "leave-one-out", "folds", "hold-out" or "groups"
    method: str
    scalings: Sequence[str]

    @property
    def scale(self) -> str | None:
        return chained(later("{names}, then {name}"), self.scalings) or None

    @cached_property
    def _outcome(self) -> tuple[Positions, Positions]:
        rows = np.concatenate([fold.test for fold in self.steps])
        return np.sort(rows), np.concatenate([f.predicted for f in self.steps])[rows.argsort()]


@dataclass(frozen=True, eq=False, repr=False)
class PropertyValidation(Validation):
    target: str
    y: Array

    @property
    def predicted(self) -> pd.Series:
        """The value given to each tested sample while it was left out."""
        rows, values = self._outcome
        return series(values, self.samples.names[rows], self.target)

    def errors(self, folds: int | None = None) -> Array:
        """Predicted minus measured, over all folds or the first few."""
        return np.concatenate([fold.predicted - self.y[fold.test] for fold in self.steps[:folds]])

    @property
    def rmse(self) -> float:
        """The root of the mean squared error, in the property's own unit."""
        return float(np.sqrt(np.mean(self.errors() ** 2)))


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation(Validation):
    training: Training

    @property
    def predicted(self) -> pd.Series:
        """The class given to each tested sample while it was left out; missing if undecided."""
        rows, codes = self._outcome
        return self.training.named(codes, self.training.samples.names[rows])

    @property
    def right(self) -> int:
        rows, codes = self._outcome
        return int((self.training.codes[rows] == codes).sum())

    @property
    def accuracy(self) -> float:
        """The share of tested samples that are right. An undecided sample is not."""
        return self.right / len(self._outcome[0])

    def counts(self, folds: int | None = None) -> Positions:
        """True classes by predicted, the undecided last, over all folds or the first few."""
        done, c = self.steps[:folds], len(self.training.labels)
        counts = np.zeros((c, c + 1), dtype=int)
        true = self.training.codes[np.concatenate([fold.test for fold in done])]
        np.add.at(counts, (true, np.concatenate([fold.predicted for fold in done])), 1)
        return counts

    @property
    def confusion(self) -> pd.DataFrame:
        """Rows are true classes and columns predicted ones, with `undecided` if any sample is."""
        counts, labels = self.counts(), self.training.labels
        table = frame(counts[:, :UNDECIDED], labels.as_index("true"), labels.as_index("predicted"))
        if counts[:, UNDECIDED].any():
            table.insert(len(labels), "undecided", counts[:, UNDECIDED], allow_duplicates=True)
        return table

    @property
    def sensitivity(self) -> pd.Series:
        """Of each class's samples, the share given to it."""
        counts = self.counts()
        found = series(counts.diagonal(), self.training.labels, "sensitivity")
        return found.div(counts.sum(axis=1))

    @property
    def specificity(self) -> pd.Series:
        """Of the samples outside each class, the share not given to it."""
        counts = self.counts()
        intruders = counts.sum(axis=0)[:UNDECIDED] - counts.diagonal()
        others = counts.sum() - counts.sum(axis=1)
        return series(others - intruders, self.training.labels, "specificity").div(others)


@method(Role.JUDGEMENT)
def cross_validate(
    method: Any,
    table: Table,
    scale: Scale = None,
    *,
    classes: Labels | None = None,
    target: Labels | None = None,
    folds: int | None = None,
    holdout: float | Sequence[Hashable] | None = None,
    groups: Labels | None = None,
    seed: int = 0,
    **options: Any,
) -> Any:
    """Leave some samples out, train `method` with its `options` on the rest, and test on those.

    By default each sample is left out in turn.
    method: one of ours, or a scikit-learn estimator.
    target: a measured property to predict, in place of the classes.
    folds: split into so many parts, each with its share of every class.
    holdout: test just once, on this share of every class, or on the samples with these names.
    groups: keep together the samples that share a label, such as replicates of one bottle.
    """
    _check_call(method, options, target is not None)
    scaled_by = [*map(name_of, scalers(scale))]
    table, groups = split_off(table, groups, "groups")
    if target is None:
        known = as_training(
            table, classes, None, PAIRWISE_LIMIT, has_role(method, Role.CLASS_MODEL)
        )
        samples, strata = known.samples, known.codes
        learner = Learner(method, options, scale, samples, known.codes, known.labels, None)
    else:
        samples, measured = as_measured(table, target, None)
        samples = as_samples(replace(samples, classes=None), most=PAIRWISE_LIMIT)
        if classes is not None or len(measured.variables) > 1:
            raise InputError(say("Validate either the classes, or one target at a time."))
        refuse_the_answer(samples, measured.X[:, 0])
        strata = np.zeros(len(samples), dtype=int)
        learner = Learner(method, options, scale, samples, measured.X[:, 0], None, None)
    if groups is not None and callable(method) and "groups" in signature(method).parameters:
        learner = replace(learner, groups=one_for_each(samples, groups, "group"))
    scheme, tests = _split(samples, strata, folds, holdout, groups, random_generator(seed))
    learner = replace(learner, samples=samples.laid_lengthwise())
    # Once it has freed a block this large, Linux's malloc keeps each fold's memory for the next.
    np.empty(min(4 * samples.X.size, 4_000_000))
    steps = in_turn(partial(_fold, learner), tests, say("fold"))
    settings = ", ".join(f"{name}={value!r}" for name, value in options.items())
    title = type(method).__name__ if hasattr(method, "fit") else name_of(method)
    record = tuple(steps), samples, scheme, title + f" ({settings})" * bool(settings), scaled_by
    if target is None:
        return CrossValidation(*record, known)
    return PropertyValidation(*record, str(measured.variables[0]), measured.X[:, 0])


def _fold(learner: Learner, test: Positions) -> Fold:
    try:
        return next(validate(learner, [test]))
    except InputError as error:
        learner.train_on(np.arange(len(learner.samples)))  # a fault of the whole comes first
        left_out = listed(learner.samples.names[test], 1)
        raise InputError(
            say("With {names} left out: {error}", names=left_out, error=error)
        ) from error


def _check_call(method: Any, options: dict[str, Any], for_property: bool) -> None:
    if hasattr(method, "fit"):
        if isinstance(method, type) or options:
            raise InputError(
                say(
                    "Give an estimator with its brackets, and its options inside them, as in "
                    "KNeighborsClassifier(3)."
                )
            )
        return
    if not callable(method):
        raise InputError(
            say(
                "method must be a function, such as cl.knn, with no brackets after it: it is "
                "called afresh for every fold."
            )
        )
    taken = signature(method).parameters
    if any(parameter.kind == parameter.VAR_KEYWORD for parameter in taken.values()):
        return
    for option in options:
        choice("option", option, dict.fromkeys([*list(taken)[1:], *OWN_OPTIONS]))
    if for_property and "target" not in taken:
        raise InputError(
            say(
                "{method} takes no target, so it cannot predict a property.", method=name_of(method)
            )
        )
    if not for_property and "target" in taken and "classes" not in taken:
        raise InputError(
            say(
                "{method} predicts a measured property. Name it with target=.",
                method=name_of(method),
            )
        )


def _split(
    samples: Samples,
    codes: Positions,
    folds: int | None,
    holdout: float | Sequence[Hashable] | None,
    groups: Labels | None,
    rng: np.random.Generator,
) -> tuple[str, list[Positions]]:
    """The scheme's name, and the rows that each fold tests."""
    if holdout is not None:
        if folds is not None or groups is not None:
            raise InputError(say("holdout= tests once: use it without folds= and groups=."))
        return "hold-out", [held_out(samples, codes, holdout, rng, "holdout")]
    rows = np.arange(len(codes))
    unit = as_groups(samples, groups)
    units = np.split(unit.argsort(stable=True), np.bincount(unit).cumsum()[:-1])
    if len(units) < 2:
        raise InputError(say("All the samples are in one group, so none is left to train on."))
    if folds is None:
        return "leave-one-out" if groups is None else "groups", units
    if not 2 <= whole_number("folds", folds) <= len(units):
        text = later("folds must be from 2 to {count}, the number of samples.")
        if groups is not None:
            text = later("folds must be from 2 to {count}, the number of groups.")
        raise InputError(say(text, count=len(units)))
    # Deal the units like cards, largest first, each to the fold that has least of its class.
    held = np.zeros((folds, codes.max() + 1))
    fold_of = np.zeros(len(units), dtype=int)
    for u in sorted(rng.permutation(len(units)), key=lambda u: -len(units[u])):
        brings = np.bincount(codes[units[u]], minlength=codes.max() + 1)
        fold_of[u] = np.lexsort([held.sum(axis=1), held @ brings])[0]
        held[fold_of[u]] += brings
    return "folds" if groups is None else "groups", [rows[fold_of[unit] == f] for f in range(folds)]


def held_out(
    samples: Samples,
    codes: Positions,
    holdout: float | Sequence[Hashable],
    rng: np.random.Generator,
    option: str,
) -> Positions:
    n = len(codes)
    if isinstance(holdout, Iterable) and not isinstance(holdout, str):
        test = [samples.position(name) for name in holdout]
    elif 0 < (share := real_number(option, holdout)) < 1:
        order = rng.permutation(n)
        each_class = (order[codes[order] == c] for c in range(codes.max() + 1))
        test = [i for own in each_class for i in own[: min(round(share * len(own)), len(own) - 1)]]
    else:
        raise InputError(
            say(
                "{option} is a share between 0 and 1, or a list of names; not {value!s}.",
                option=option,
                value=holdout,
            )
        )
    if not 0 < len(set(test)) < n:
        raise InputError(
            say("{option} must leave some samples to test, and some to train on.", option=option)
        )
    return np.unique(test)
