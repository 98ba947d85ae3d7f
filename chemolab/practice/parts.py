"""The kinds of part that a question is made of. Each knows its cells, and how to read them."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from chemolab.explain.words import braces
from chemolab.practice.mistakes import Mistake
from chemolab.practice.reading import (
    Unreadable,
    is_blank,
    plain,
    read_groups,
    read_number,
    read_rows,
)

Cells = list[Any]  # a value for each cell; as read, also None if blank, or an Unreadable
Groups = tuple[frozenset[str], ...]


@dataclass(frozen=True)
class Layout:
    """A table with boxes in it. An entry is given text, or the number of a cell."""

    header: Sequence[str]
    rows: Sequence[Sequence[str | int]]
    labels: Sequence[str]  # what each cell is called


@dataclass(frozen=True, eq=False)
class Part(ABC):
    name: str  # a Python name, so that an answer can be assigned to it
    prompt: str
    right: Any
    _: KW_ONLY
    hint: str
    mistakes: Sequence[tuple[Mistake, Any]] = ()  # what each faulty rule gives here
    beside: bool = False  # it belongs to the same step as the part before

    def cells(self, value: Any) -> Cells:
        return [value]

    def whole(self, cells: Cells) -> Any:
        """The inverse of `cells`."""
        return cells[0]

    @property
    def layout(self) -> Layout:
        return Layout([], [[0]], [self.prompt])

    @property
    def subject(self) -> Hashable:
        """Two parts of one name ask the same thing only if this agrees too."""
        return None

    @abstractmethod
    def entries(self, answer: object) -> list[object]:
        """An answer's entries, one for each cell."""

    @abstractmethod
    def read_cell(self, entry: object) -> Any: ...

    @abstractmethod
    def written(self, value: Any) -> Any:
        """A value as a student would give it."""

    def agrees(self, given: Any, *targets: Any) -> bool:
        return given in targets

    def is_trivial(self, cells: Cells) -> bool:
        """Would this wrong answer spare the student the rest of the work?"""
        return False

    def read(self, answer: object) -> Cells:
        count = len(self.layout.labels)
        if is_blank(answer):
            return [None] * count
        try:
            return [self._read(entry) for entry in self.entries(answer)]
        except Unreadable as error:
            return [error] * count

    def _read(self, entry: object) -> Any:
        try:
            return (
                entry
                if isinstance(entry, Unreadable)
                else None
                if is_blank(entry)
                else self.read_cell(entry)
            )
        except Unreadable as error:
            return error


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers(Part):
    """One number, or a row of them under `columns`."""

    columns: Sequence[str]
    places: int = 2
    trivial: Sequence[float] = (0,)  # for one number: values that would make the rest mere copying

    def cells(self, value: Any) -> Cells:
        return [float(x) for x in np.ravel(value)]

    def whole(self, cells: Cells) -> Any:
        return np.array(cells) if np.ndim(self.right) else cells[0]

    @property
    def subject(self) -> Hashable:
        return tuple(self.columns)

    @property
    def layout(self) -> Layout:
        return Layout(self.columns, [range(len(self.columns))], self.columns)

    def entries(self, answer: object) -> list[object]:
        if len(self.columns) == 1 and isinstance(answer, str):
            return [answer]
        return [entry for row in read_rows(answer, [len(self.columns)]) for entry in row]

    def read_cell(self, entry: object) -> float:
        return read_number(entry)

    def rounded(self, x: float) -> float:
        x = round(x + 1e-12 * np.sign(x).item(), self.places)  # halves go up, as on paper
        return int(x) if x == int(x) else x

    def written(self, value: Any) -> Any:
        numbers = [self.rounded(x) for x in self.cells(value)]
        return numbers if np.ndim(self.right) else numbers[0]

    def agrees(self, given: Any, *targets: Any) -> bool:
        """Between the targets, give or take rounding in the last place."""
        slack = 0.6 * 10.0**-self.places
        return bool(min(targets) - slack <= given <= max(targets) + slack)

    def is_trivial(self, cells: Cells) -> bool:
        if len(cells) == 1:
            return cells[0] in self.trivial
        return bool(self.trivial) and not any(cells)


@dataclass(frozen=True, eq=False, kw_only=True)
class Triangle(Numbers):
    """The lower triangle of a square table of distances, whose rows are named by `columns`."""

    members: Sequence[str] = ()
    other_orders: Sequence[Sequence[int]] = ()  # in which a student may have listed the rows

    def cells(self, value: Any) -> Cells:
        return [float(value[i][j]) for i, j in self._pairs]

    def whole(self, cells: Cells) -> Any:
        D = np.zeros((len(self.columns), len(self.columns)))
        D[np.tril_indices(len(D), -1)] = cells
        return D + D.T

    @property
    def _pairs(self) -> list[tuple[int, int]]:
        return [(i, j) for i in range(len(self.columns)) for j in range(i)]

    @property
    def subject(self) -> Hashable:
        return tuple(self.members)

    @property
    def layout(self) -> Layout:
        names, pairs = self.columns, self._pairs
        heads = [f"{n} = {m}" for n, m in zip(names, self.members, strict=False)] or names
        rows: list[list[Any]] = [
            [head, *(pairs.index((i, j)) for j in range(i)), "0"][: len(names)]
            for i, head in enumerate(heads)
        ]
        return Layout(["", *names[:-1]], rows, [f"{names[i]} to {names[j]}" for i, j in pairs])

    def written(self, value: Any) -> Any:
        return [[self.rounded(x) for x in value[i][:i].tolist()] for i in range(1, len(value))]

    def read(self, answer: object) -> Cells:
        names = list(self.columns)
        if isinstance(answer, pd.DataFrame) and set(answer.index) == set(answer) == set(names):
            return super().read(answer.loc[names, names])
        cells = super().read(answer)
        if isinstance(answer, Boxes):  # under our own labels
            return cells
        readings = [cells]
        for order in self.other_orders:
            theirs = {
                frozenset((order[i], order[j])): x
                for (i, j), x in zip(self._pairs, cells, strict=True)
            }
            readings.append([theirs[frozenset(pair)] for pair in self._pairs])

        def fit(reading: Cells) -> int:
            """Another order is believed only if it explains all, or all but one."""
            pairs = zip(reading, self.cells(self.right), strict=True)
            misses = sum(not (isinstance(x, float) and self.agrees(x, r)) for x, r in pairs)
            return misses if reading is cells or misses < min(2, len(cells) // 3) else len(cells)

        return min(readings, key=fit)

    def entries(self, answer: object) -> list[object]:
        n, count = len(self.columns), len(self._pairs)
        rows = read_rows(answer, [count, count + n - 1, count + n, n * n])
        flat = [entry for row in rows for entry in row]
        lengths = [len(row) for row in rows if row]
        upper = len(lengths) > 1 and lengths[0] > lengths[-1] == 1
        if len(flat) == n * n:
            return self._from_square([flat[i * n : i * n + n] for i in range(n)])
        places = [(i, j) for i in range(n) for j in range(i + (len(flat) > count))]
        if upper:
            places.sort(key=lambda place: place[::-1])
        table = dict(zip(places, flat, strict=False))
        if any(self._read(table.get((i, i))) for i in range(n)):
            raise Unreadable(f"Expected {count} numbers, and found {len(flat)}.")
        return [table[pair] for pair in self._pairs]

    def _from_square(self, rows: list[list[object]]) -> list[object]:
        lower = [self._read(rows[i][j]) for i, j in self._pairs]
        upper = [self._read(rows[j][i]) for i, j in self._pairs]
        halves = [half for half in (lower, upper) if any(isinstance(x, float) and x for x in half)]
        if len(halves) < 2:  # the other is zeros, blanks or dashes
            return (halves or [lower])[0]
        differ = Unreadable("The two halves of the table differ here.")
        return [
            a if a == b or b is None else b if a is None else differ
            for a, b in zip(lower, upper, strict=True)
        ]


class Boxes(list[str]):
    """What was typed into a part's boxes on the answer sheet, in the order of its cells."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Part):
    """One of the `options`, given in words or by its letter."""

    options: Sequence[str]
    also_right: Sequence[str] = ()

    def entries(self, answer: object) -> list[object]:
        return list(answer) if isinstance(answer, list | tuple) and len(answer) == 1 else [answer]

    def read_cell(self, entry: object) -> str:
        said = plain(entry).casefold().strip("().") if isinstance(entry, str) else None
        letters = dict(zip(ascii_uppercase.lower(), self.options, strict=False))
        words = {plain(option).casefold().strip("()."): option for option in self.options}
        if said not in (ways := letters | words):
            short = max(map(len, self.options)) < 15
            raise Unreadable(f"Expected one of {', '.join(self.options if short else letters)}.")
        return ways[said]

    def written(self, value: Any) -> Any:
        return value if len(value) < 15 else ascii_uppercase[self.options.index(value)]

    def agrees(self, given: Any, *targets: Any) -> bool:
        return given in targets or (self.right in targets and given in self.also_right)


@dataclass(frozen=True, eq=False, kw_only=True)
class Grouping(Part):
    """Groups of samples, in any order. `names` holds each way of naming some of them."""

    names: Mapping[str, frozenset[str]]
    one_group: bool = False
    also_right: Sequence[Groups] = ()

    def entries(self, answer: object) -> list[object]:
        return list(answer) if isinstance(answer, Boxes) else [answer]

    def read_cell(self, entry: object) -> Groups:
        groups = [self._members(group) for group in read_groups(entry, self.names)]
        return (frozenset().union(*groups),) if self.one_group else tuple(groups)

    def _members(self, names: Sequence[str]) -> frozenset[str]:
        return frozenset().union(*(self.names[name] for name in names))

    def written(self, value: Any) -> Any:
        return " ".join(braces(sorted(group)) for group in value)

    def agrees(self, given: Any, *targets: Any) -> bool:
        fair = [*targets, *(self.also_right if self.right in targets else ())]
        return set(given) in map(set, fair)


@dataclass(frozen=True, eq=False, kw_only=True)
class Merge(Grouping):
    """What becomes one cluster in a step, named by G-labels or by members."""

    standing: Sequence[frozenset[str]]

    @property
    def subject(self) -> Hashable:
        return tuple(self.standing)

    def read_cell(self, entry: object) -> Groups:
        # The pairs of a tie may be written one after another, the later using the earlier's label.
        count = sum(name.startswith("G") for name in self.names)
        coming = [f"G{count + i}" for i in range(1, len(self.standing))]
        written = read_groups(entry, [*self.names, *coming])
        names, touched = dict(self.names), []
        for group, label in zip(written, [*coming, *[""] * len(written)], strict=False):
            if not set(group) <= set(names):
                raise Unreadable("Expected the clusters that merge, not the label of the new one.")
            members = frozenset().union(*(names[name] for name in group))
            touched.append({cluster for cluster in self.standing if cluster & members})
            names[label] = members
        if min(map(len, touched)) == 1:  # as in "{A, C} + {B}": these are the merge's own parts
            touched = [set().union(*touched)]
        if len(touched[0]) == 1:
            raise Unreadable("Expected at least two clusters, as in {G1, G2}.")
        return connected([frozenset().union(*clusters) for clusters in touched])

    def is_trivial(self, cells: Cells) -> bool:
        """A wrong merge is carried forward only if it is of one pair."""
        return sum(any(c <= group for group in cells[0]) for c in self.standing) > 2


def connected(groups: Sequence[frozenset[str]]) -> Groups:
    """Groups that share a member are one group."""
    found = list(groups)
    for i, j in combinations(range(len(found)), 2):
        if found[i] & found[j]:
            found[i] |= found.pop(j)
            return connected(found)
    return tuple(found)


def each_alone(names: Sequence[str]) -> dict[str, frozenset[str]]:
    return {name: frozenset([name]) for name in names}
