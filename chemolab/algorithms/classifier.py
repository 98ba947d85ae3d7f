"""What all classifiers share: a training set with known classes, and predictions from it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from chemolab.algorithms.preparation import Scale, as_unknowns, prepared
from chemolab.algorithms.roles import plain_call
from chemolab.checks import InputError, as_typed, choice, listed, real_number
from chemolab.inputs import Samples, Table, as_samples, with_numbers
from chemolab.labelled import Names, is_frame, is_list, is_missing, is_series, series
from chemolab.run import AnyRun, Array, Positions, Run, S, read_only
from chemolab.translation import later, say, say_in

if TYPE_CHECKING:
    import pandas as pd

# A value for each sample, or the name of the table's column that holds them.
Labels = Union[Sequence[Hashable], np.ndarray, "pd.Series", "pd.Index", Names, str]
Priors = Union[str, Mapping[Hashable, float], "pd.Series"]
UNDECIDED = -1

# The faults of a list that has an entry for each sample, by what it lists.
NOT_FLAT = {
    "class": later("Give the class of each sample in one flat list, not {given!r:.40}."),
    "group": later("Give the group of each sample in one flat list, not {given!r:.40}."),
    "target": later("Give the target of each sample in one flat list, not {given!r:.40}."),
}
MISCOUNTED = {
    "class": later("There are {samples} samples, but a class for {given}."),
    "group": later("There are {samples} samples, but a group for {given}."),
    "target": later("There are {samples} samples, but a target for {given}."),
}
REORDERED = {
    "class": later("The table's rows and the class of each are numbered in different orders."),
    "group": later("The table's rows and the group of each are numbered in different orders."),
    "target": later("The table's rows and the target of each are numbered in different orders."),
}
UNNAMED = {
    "class": later("No class is given under the name of {names}."),
    "group": later("No group is given under the name of {names}."),
    "target": later("No target is given under the name of {names}."),
}
BLANK = {
    "class": later("The class is missing for {names}."),
    "group": later("The group is missing for {names}."),
    "target": later("The target is missing for {names}."),
}


@dataclass(frozen=True, eq=False)
class Training:
    """Samples of known class. Sample i is of class labels[codes[i]]."""

    samples: Samples
    codes: Positions
    labels: Names

    @property
    def sizes(self) -> Positions:
        return np.bincount(self.codes)

    @property
    def shares(self) -> Array:
        return self.sizes / len(self.codes)

    def named(self, codes: Positions, index: Names) -> pd.Series:
        """The classes that codes stand for. An undecided sample's is missing."""
        classes = series(self.labels.as_index().array.take(codes), index, "class")
        undecided = codes == UNDECIDED
        return classes.astype(object).mask(undecided) if undecided.any() else classes


def as_training(
    table: Table,
    classes: Labels | None,
    scale: Scale = None,
    most: int | None = None,
    one_will_do: bool = False,
) -> Training:
    table, classes = split_off(table, classes, "classes")
    samples = as_samples(table, most=most)
    if classes is None and samples.classes is None and one_will_do:
        classes = [say_in("class", "known")] * len(samples)
    if classes is None and samples.classes is None:
        raise InputError(
            say(
                "A classifier learns from samples of known class. Put the classes in a column "
                "named 'class', or give them as classes=[...]."
            )
        )
    given: Any = samples.classes if classes is None else classes
    known = one_for_each(samples, given, "class")
    samples = replace(samples, classes=known)
    codes, labels = samples.class_codes()
    check_spelling(labels)
    if len(labels) < 2 and not one_will_do:
        raise InputError(
            say(
                "Every sample is of class '{name!s}'. At least 2 classes are needed.",
                name=labels[0],
            )
        )
    return Training(prepared(samples, scale), codes, labels)


def as_measured(table: Table, target: Any, scale: Scale) -> tuple[Samples, Samples]:
    """The samples, and one or more measured properties of each."""
    table, target = split_off(table, target, "target")
    samples = as_samples(table, fewest=1)
    if is_frame(target) or _dimensions(target) == 2:
        given = as_samples(target, fewest=1)
        named = is_frame(target)
        columns = {
            v: target[v] if named else x for v, x in zip(given.variables, given.X.T, strict=True)
        }
        inputs = Names(table.columns if is_frame(table) else ())
        if named and (both := [name for name in given.variables if name in inputs]):
            raise InputError(
                say(
                    "{names} would be both an input and a target. Drop it from one.",
                    names=listed(both),
                )
            )
    else:
        name = getattr(target, "name", None)
        columns = {"score" if name == "class" else name or "y": target}
    cells = np.column_stack([_cells(samples, column) for column in columns.values()])
    measured = with_numbers(Samples(cells, samples.names, Names(columns)))
    return prepared(samples, scale), measured


def _dimensions(target: Any) -> int:
    return int(getattr(target, "ndim", 0) or np.array(target, dtype=object).ndim)


def _cells(samples: Samples, column: Labels) -> np.ndarray:
    is_plain = type(column) is np.ndarray and column.dtype == float
    if is_plain and (y := np.asarray(column)).shape == (len(samples),) and np.isfinite(y).all():
        return y
    return np.fromiter(one_for_each(samples, column, "target"), object)


def refuse_the_answer(samples: Samples, y: Array) -> None:
    """A target that was given as bare numbers may still be a column of the table."""
    samples = samples.preparation.measured if samples.preparation else samples
    is_own = y[0] == samples.X[0]
    is_own[is_own] = (y[:, None] == samples.X[:, is_own]).all(axis=0)
    if is_own.any() and len(is_own) > 1 and len(np.unique(y)) > 3:  # a few may agree by chance
        text = later("The variable {name!s} is the target itself. Drop it, or give {option}.")
        name = samples.variables[int(is_own.argmax())]
        raise InputError(say(text, name=name, option=as_typed(target=name)))


def check_spelling(labels: Names) -> None:
    spellings = [str(label).strip().casefold() for label in labels]
    if len({*spellings}) < len(spellings):
        alike = listed(map(repr, labels[[spellings.count(each) > 1 for each in spellings]]))
        raise InputError(
            say("Are these one class or several: {names}? Spell each class one way.", names=alike)
        )


def split_off(table: Table, labels: Labels | None, option: str) -> tuple[Table, Labels | None]:
    """If the labels are a column of the table, take it out, or it would give the answer away."""
    if is_series(labels) and is_frame(table):
        is_column = labels.name in table.columns and labels.name != "class"
        return table.drop(columns=labels.name) if is_column else table, labels
    if not isinstance(labels, str):
        return table, labels
    if not is_frame(table) or labels not in table.columns:
        raise InputError(
            say(
                "The table has no column named '{name}'. {option}= takes a column's name, or a "
                "list with one entry for each sample.",
                name=labels,
                option=option,
            )
        )
    return table.drop(columns=labels), table[labels]


def one_for_each(samples: Samples, labels: Labels, what: str) -> Names:
    """A label for each sample: matched by name if the labels have names, or else in order."""
    if isinstance(labels, Run):
        raise InputError(
            say("This is a whole calculation. Pass its .groups, or its .cut(groups=3).")
        )
    if not is_list(labels) or is_frame(labels) or any(map(is_list, _first(labels))):
        advice = say("Any other option needs its name, as in k=3.")
        raise InputError(" ".join([say(NOT_FLAT[what], given=labels), advice]))
    if is_series(labels) and len(labels) > len(samples) and not samples.names.is_numbering:
        index = Names(labels.index)  # it may be for other samples too
        if index.is_unique and (places := index.places(samples.names)).min() >= 0:
            labels = labels.iloc[places]
    if len(labels) != len(samples):
        raise InputError(say(MISCOUNTED[what], samples=len(samples), given=len(labels)))
    found = labels if isinstance(labels, Names) else Names(labels)
    if is_series(labels) and (index := Names(labels.index)) != samples.names:
        places = index.places(samples.names)
        strangers = samples.names[places < 0]
        if not strangers and (index.is_numbering or samples.names.is_numbering):
            advice = say("Put them in one table, or pass a plain list in the order of the rows.")
            raise InputError(" ".join([say(REORDERED[what]), advice]))
        if not strangers and index.is_unique:
            found = found[places]
        elif samples.has_header and not hasattr(labels.index, "step"):  # as a range has
            raise InputError(say(UNNAMED[what], names=listed(strangers)))
    if any(map(_is_blank, found if what == "target" else found[found.firsts])):
        raise InputError(say(BLANK[what], names=listed(samples.names[[*map(_is_blank, found)]])))
    return found


def _first(labels: Any) -> Names:
    return (labels if isinstance(labels, Names) else Names(labels))[np.arange(min(len(labels), 1))]


def _is_blank(label: object) -> bool:
    return is_missing(label) or (isinstance(label, str) and not label.strip())


def as_groups(samples: Samples, groups: Labels | None) -> Positions:
    """A number for each sample, which replicates share."""
    if groups is None:
        return np.arange(len(samples))
    return one_for_each(samples, groups, "group").coded(False)[0]


def as_priors(priors: Priors, known: Training) -> Array | None:
    """Each class's prior probability, or None if they are to follow the classes' sizes."""
    labels = known.labels
    if isinstance(priors, str):
        by_size = choice("priors", priors, ("size", "equal")) == "size"
        return None if by_size else read_only(np.full(len(labels), 1 / len(labels)))
    if not (isinstance(priors, Mapping) or is_series(priors)):
        raise InputError(
            say(
                "priors is 'size', 'equal', or a number under each class's name: {classes}.",
                classes=listed(labels),
            )
        )
    given = listed(map(repr, dict(priors)))
    if lacking := [repr(label) for label in labels if label not in priors]:
        raise InputError(
            say(
                "No prior is given for the class {names}, only for {given}.",
                names=listed(lacking),
                given=given,
            )
        )
    # A fold of a validation may lack a class, which is then still one of its categories.
    possible = [*getattr(labels.items, "categories", labels)]
    if strange := [repr(name) for name in dict(priors) if name not in possible]:
        raise InputError(
            say(
                "A prior is given for {names}, but there is no such class. The classes are "
                "{classes}.",
                names=listed(strange),
                classes=listed(map(repr, labels)),
            )
        )
    values = np.array([real_number(f"priors[{c!r}]", priors[c]) for c in labels])
    if values.min() <= 0:
        raise InputError(
            say("The prior of {name!s} must be more than 0.", name=labels[int(values.argmin())])
        )
    return read_only(values / values.sum())


def sole_winner(leading: np.ndarray) -> Positions:
    """In each row, the one class that leads, or UNDECIDED if several do."""
    return np.where(leading.sum(axis=-1) > 1, UNDECIDED, leading.argmax(axis=-1))


def softmax(scores: Array) -> Array:
    """Probabilities in proportion to exp(score), along each row."""
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def just_one(samples: Samples) -> Samples:
    if len(samples) != 1:
        raise InputError(
            say(
                "explain works through one sample, and was given {count}. Pick one, as in "
                "table.loc[name].",
                count=len(samples),
            )
        )
    if samples.names[0] == "x1" and not samples.has_header:  # it would be taken for a known one
        return replace(samples, names=Names([say("the unknown")]))
    return samples


@dataclass(frozen=True, eq=False, repr=False)
class Classifier(Run[S], ABC):
    training: Training

    @plain_call
    def predict(self, new: Table | float) -> pd.Series:
        """The class of each new sample; missing where the method cannot decide."""
        samples = self.checked(new)
        return self.training.named(self.decide(samples.X), samples.names)

    @plain_call
    def explain(self, sample: Table | float) -> AnyRun:
        """The decision on one new sample, step by step."""
        return self.worked(just_one(self.checked(sample)))

    def checked(self, new: Table | float) -> Samples:
        return as_unknowns(new, self.training.samples)

    @abstractmethod
    def decide(self, X: Array) -> Positions:
        """Each row's class code, or UNDECIDED. Nothing is recorded."""

    @abstractmethod
    def worked(self, sample: Samples) -> AnyRun: ...
