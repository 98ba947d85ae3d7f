"""A user's table becomes checked numbers, with the names of its samples and variables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from numbers import Real
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from chemolab.checks import InputError, listed, whole_number
from chemolab.labelled import Names, frame, is_frame, is_missing, is_series
from chemolab.run import Array, Positions, Run, frozen, read_only
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    import pandas as pd

Table = Union["pd.DataFrame", "pd.Series", np.ndarray, Sequence[Any], "Samples"]

PAIRWISE_LIMIT = 10_000  # samples; their table of distances takes 0.8 GB
LARGEST = 1e100  # sums of squares of larger numbers could overflow


@dataclass(frozen=True, eq=False)
class Samples:
    """A checked table: X[i, k] is variable k of sample i."""

    X: Array
    names: Names
    variables: Names
    classes: Names | None = None
    has_header: bool = True  # False when the variables' names are ours: v1, v2, ...
    forms: Sequence[Samples] = ()  # of a table that we scaled: as measured, and after each step
    preparation: Preparation | None = None  # if a model scaled them itself

    def __len__(self) -> int:
        return len(self.X)

    def table(self, values: Array) -> pd.DataFrame:
        """Values shaped like X, with its names and classes."""
        table = frame(values, self.names, self.variables)
        if self.classes is not None:
            table.insert(0, "class", self.classes.as_index().array)
        if self.forms:
            table.attrs["scaled"] = Stamp(self.forms)
        return table

    def scaled_to(self, X: Array, variables: Names) -> Samples:
        """The same samples in their next form."""
        scaled = Samples(X, self.names, variables, self.classes, self.has_header)
        return replace(scaled, forms=(*(self.forms or [self]), scaled))

    def only(self, columns: Sequence[int]) -> Samples:
        return replace(self, X=self.X[:, columns], variables=self.variables[[*columns]])

    def rows(self, rows: Positions) -> Samples:
        classes = None if self.classes is None else self.classes[rows]
        X = frozen(self.X.T.take(rows, axis=1).T if self.X.flags.f_contiguous else self.X[rows])
        return replace(self, X=X, names=self.names[rows], classes=classes)

    def laid_lengthwise(self) -> Samples:
        """The same, with the longer side in one piece in memory, where NumPy is quickest."""
        order: Any = "F" if len(self) > len(self.variables) else "C"
        return replace(self, X=frozen(np.array(self.X, order=order)))

    def class_codes(self) -> tuple[Positions, Names]:
        if self.classes is None:
            return np.zeros(len(self), dtype=int), Names()
        return self.classes.coded()

    def position(self, name: Hashable) -> int:
        """The row of the sample with this name."""
        rows = [i for i, known in enumerate(self.names) if known == name]
        if not rows:
            raise InputError(
                say(
                    "No sample is named {name!r}. The names are {names}.",
                    name=name,
                    names=listed(self.names),
                )
            )
        if len(rows) > 1:
            raise InputError(
                say(
                    "{count} samples are named {name!r}. Give each its own name.",
                    count=len(rows),
                    name=name,
                )
            )
        return rows[0]


@dataclass(frozen=True, eq=False)
class Preparation:
    """What a model's scale= did."""

    measured: Samples
    steps: Sequence[Any]  # as fitted to the known samples
    names: Sequence[str]


class Stamp(str):
    """Keeps a scaled table's forms in its attrs. To pandas, which copies those, it is a word."""

    forms: Sequence[Samples]

    def __new__(cls, forms: Sequence[Samples]) -> Stamp:
        stamp = super().__new__(cls, "yes")
        stamp.forms = forms
        return stamp

    def __deepcopy__(self, _: object) -> Stamp:
        return self

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return str, ("yes",)


def as_samples(table: Table, *, fewest: int = 2, most: int | None = None) -> Samples:
    """Check a table that has a row for each sample and a column for each variable."""
    if isinstance(table, Run):
        raise InputError(
            say(
                "This is a whole calculation, not a table. Pass on its result: the .table of a "
                "scaling, or distances=run.matrix for distances."
            )
        )
    if not (isinstance(table, Samples) or is_frame(table) or _is_row(table)):
        text = say(
            "A table is a pandas DataFrame, an array or a list of rows, such as [[1, 2], [3, 4]]; "
            "this is of type {type}.",
            type=type(table).__name__,
        )
        hints = [say("Make it one with pd.DataFrame(...).")] * isinstance(table, dict)
        raise InputError(" ".join([text, *hints]))
    if most is not None and len(table) > most:
        raise InputError(
            say(
                "The table has {count:,} samples. This method takes at most {most:,}.",
                count=len(table),
                most=most,
            )
        )
    samples = table if isinstance(table, Samples) else with_numbers(_unchecked(table))
    if len(samples) < fewest:
        raise InputError(
            say_count(
                "The table has only {count} sample, and at least {fewest} are needed. Samples go "
                "in rows, variables in columns.",
                "The table has only {count} samples, and at least {fewest} are needed. Samples go "
                "in rows, variables in columns.",
                len(samples),
                fewest=fewest,
            )
        )
    return samples


def as_new_samples(new: Table | float, known: Samples) -> Samples:
    """Check samples against the table that a method was fitted on, and order their variables."""
    if isinstance(new, int | float | np.number):
        new = [new]
    if isinstance(new, dict) and not any(map(_is_row, new.values())):
        new = frame([[*new.values()]], ["x1"], [*new])
    if is_series(new):
        if len(known.variables) > 1 or known.variables[0] in new.index:  # a row of a table
            new = new.to_frame("x1" if new.name is None else new.name).T.infer_objects()
    elif len(known.variables) > 1 and _is_row(new) and not any(map(_is_row, new)):  # type: ignore[arg-type]
        new = [new]  # a flat list cannot be one variable here
    samples = as_samples(new, fewest=1)
    if samples.variables == known.variables:
        return replace(samples, variables=known.variables)
    if samples.has_header and known.has_header:
        places = samples.variables.places(known.variables)
        missing = known.variables[places < 0]
        extra = samples.variables[known.variables.places(samples.variables) < 0]
        if missing or extra:
            said = [say("The new samples must have the same variables as the original table.")]
            said += [say("Missing: {names}.", names=listed(missing))] * bool(missing)
            said += [say("Not in the original: {names}.", names=listed(extra))] * bool(extra)
            raise InputError(" ".join(said))
        samples = replace(samples, X=samples.X[:, places])
    elif len(samples.variables) != len(known.variables):
        raise InputError(
            say_count(
                "The new samples have {count} variable, but the original table has {wanted}: "
                "{variables}.",
                "The new samples have {count} variables, but the original table has {wanted}: "
                "{variables}.",
                len(samples.variables),
                wanted=len(known.variables),
                variables=listed(known.variables),
            )
        )
    return replace(samples, variables=known.variables)


def random_generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(whole_number("seed", seed, 0))


def numbered_samples(count: int, first: int = 1) -> Names:
    """Names for samples that came without any."""
    return Names.numbered("x", count, "sample", first)


def _is_row(item: object) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    return isinstance(item, list | tuple | range) or is_series(item)


def _unchecked(table: Any) -> Samples:
    """The table's parts. Its X may still hold anything."""
    if is_series(table):
        samples = _of_frame(table.to_frame("v1" if table.name is None else table.name))
        return replace(samples, has_header=table.name is not None)
    if is_frame(table):
        return _of_frame(table)
    if isinstance(table, np.ndarray):
        if table.ndim > 2:
            raise InputError(
                say(
                    "A table has rows and columns; this array has {count} dimensions.",
                    count=table.ndim,
                )
            )
        X = np.where(table.mask, np.nan, table) if hasattr(table, "mask") else np.asarray(table)
    elif len(table) and all(map(is_series, table)):  # rows picked from a table
        return _of_frame(frame(list(table), None))
    else:
        rows = [list(row) if _is_row(row) else [row] for row in table]
        for i, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise InputError(
                    say_count(
                        "Row {row} has {count} value, but row 1 has {wanted}. Every sample needs "
                        "one value for each variable.",
                        "Row {row} has {count} values, but row 1 has {wanted}. Every sample needs "
                        "one value for each variable.",
                        len(row),
                        row=i,
                        wanted=len(rows[0]),
                    )
                )
        X = np.fromiter((value for row in rows for value in row), dtype=object)
    X = X.reshape(len(table), X.size // max(len(table), 1))
    return Samples(X, numbered_samples(len(X)), Names.numbered("v", X.shape[1]), None, False)


def _of_frame(table: pd.DataFrame) -> Samples:
    variables, forms = Names(table.columns), getattr(table.attrs.get("scaled"), "forms", ())
    has_header, classes = not variables.is_numbering, None
    headers = [h.strip().lower() if isinstance(h, str) else h for h in variables]
    if "sample" in headers:  # numbered samples would otherwise pass for a measurement
        column = variables[headers.index("sample")]
        raise InputError(
            say(
                "The column '{column}' holds names, not measurements. Make it the index: "
                "table.set_index('{column}').",
                column=column,
            )
        )
    if headers.count("class") > 1:
        several = listed(variables[[header == "class" for header in headers]])
        raise InputError(say("The table has several class columns: {names}.", names=several))
    if "class" in headers:
        table = table.copy(deep=False)
        classes = Names(table.pop(variables[headers.index("class")]).copy())
        variables = Names(table.columns)
    if not variables.is_unique:
        repeated = [name for name, count in Counter(variables).items() if count > 1]
        raise InputError(
            say("Several variables share a name: {names}. Rename them.", names=listed(repeated))
        )
    is_numeric = all(dtype.kind in "biuf" for dtype in {*table.dtypes.tolist()})
    X = table.to_numpy(float, na_value=np.nan) if is_numeric else table.to_numpy(object)
    return Samples(X, Names(table.index), variables, classes, has_header, forms)


def with_numbers(samples: Samples) -> Samples:
    X: Any = samples.X
    if not X.size:
        raise InputError(
            say("The table is empty: it needs rows of samples and columns of numbers.")
        )
    if X.dtype.kind not in "biuf" and {*map(type, X.flat)} - {int, float}:
        columns = zip(samples.variables, X.T.tolist(), strict=True)
        if faults := [f for name, x in columns if (f := _not_a_number(name, x, samples.names))]:
            if (rest := len(faults) - 5) > 0:
                faults[5:] = [
                    say_count(
                        "{count:,} more variable has such a value.",
                        "{count:,} more variables have such values.",
                        rest,
                    )
                ]
            advice = say(
                "Correct or drop them. A column of sample names belongs in the index, by "
                "table.set_index(column), and classes in a column named 'class'."
            )
            raise InputError(" ".join([say("Variables must be numbers."), *faults, advice]))
        X = np.where(np.vectorize(is_missing)(X), np.nan, X)
    return usable(replace(samples, X=read_only(X)))


def usable(samples: Samples) -> Samples:
    """Refuse gaps and huge values."""
    X = samples.X
    if np.vdot(flat := X.ravel("K"), flat) < LARGEST**2:
        return samples
    if (unusable := ~(np.abs(X) <= LARGEST)).any():
        i, k = np.unravel_index(unusable.argmax(), X.shape)
        text = (
            later("The value of variable '{variable!s}' for sample '{sample!s}' is missing.")
            if np.isnan(X[i, k])
            else later(
                "The value of variable '{variable!s}' for sample '{sample!s}' is {value:g}, "
                "beyond ±{most:g}."
            )
        )
        variable, sample, count = samples.variables[k], samples.names[i], unusable.sum()
        said = [say(text, variable=variable, sample=sample, value=X[i, k], most=LARGEST)]
        said += [say("Correct it, or drop that sample or variable.")]
        said += [say("In all, {count:,} values are unusable.", count=count)] * bool(count > 1)
        raise InputError(" ".join(said))
    return samples


def _not_a_number(variable: Hashable, values: list[Any], names: Names) -> str | None:
    """Where a column holds something else than numbers and gaps, if it does."""
    odd = [
        i
        for i, value in enumerate(values)
        if _is_row(value) or not (isinstance(value, Real | Decimal | np.bool_) or is_missing(value))
    ]
    if not odd:
        return None
    # One "n.d." makes text of a file's whole column, so point past the values that look fine.
    i = next((i for i in odd if str(values[i]).strip("0123456789.e+- ")), odd[0])
    text = later("'{variable!s}' holds '{value!s}' for sample '{sample!s}'.")
    if isinstance(values[i], str):
        text = later("'{variable!s}' holds the text '{value!s}' for sample '{sample!s}'.")
    return say(text, variable=variable, value=values[i], sample=names[i])
