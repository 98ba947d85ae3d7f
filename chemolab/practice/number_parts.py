"""Parts that are answered in numbers: one, a row, or a triangle of distances."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product
from math import copysign
from typing import Any

import numpy as np

from chemolab.labelled import is_frame
from chemolab.practice.labels import by_label, english, from_to, spellings, table_order
from chemolab.practice.parts import Boxes, Cells, Layout, Part
from chemolab.practice.reading import Unreadable, is_blank, read_number, read_rows
from chemolab.practice.rounding import Working, either_way, outcomes
from chemolab.translation import say, say_count

Arrange = Callable[[list[object]], list[object]]  # from entries to cells; none if they do not fit


@dataclass(frozen=True, eq=False, kw_only=True)
class Numbers(Part):
    """One number, or a row of them under `columns`."""

    columns: Sequence[str]
    places: int = 2
    working: Working | None = None  # if it has numbers with no box: see `rounding`
    is_share: bool = False  # so that 53% means 0.53
    trivial: Sequence[float] = (0,)  # for one number: values that would make the rest mere copying
    idle: Any = None  # the value before this step, which would end the work if it were kept

    def cells(self, value: Any) -> Cells:
        cells: Cells = np.asarray(value, float).ravel().tolist()
        return cells

    def whole(self, cells: Cells) -> Any:
        return np.array(cells) if np.ndim(self.right) else cells[0]

    @property
    def subject(self) -> Hashable:
        return tuple(map(english, self.columns))

    @cached_property
    def layout(self) -> Layout:
        return Layout(self.columns, [range(len(self.columns))], self.columns)

    def entries(self, answer: object) -> list[object]:
        if len(self.columns) == 1 and isinstance(answer, str) and not self.roomy:
            return [answer]
        names = [spellings(column, answer) for column in self.columns]
        if isinstance(answer, str) and (labelled := by_label(answer, names)):
            return labelled
        flat = [entry for row in read_rows(answer, [len(self.columns)]) for entry in row]
        while self.roomy and len(flat) > len(self.columns) and is_blank(flat[-1]):
            flat.pop()
        return self.fitted(self._once_each(flat) if self.roomy else flat, {len(self.columns): list})

    def _once_each(self, flat: list[object]) -> list[object]:
        """A step's height may be written again for each of its tied merges."""
        right, kept = self.cells(self.right), list[object]()
        for i, entry in enumerate(flat):
            x, due = self._read(entry), right[len(kept) : len(kept) + 1]
            is_repeat = bool(kept) and isinstance(x, float) and x == self._read(kept[-1])
            has_more = len(kept) + len(flat) - i > len(right)
            if not (is_repeat and has_more and not (due and self.agrees(x, *due))):
                kept.append(entry)
        return kept

    def fitted(self, flat: list[object], shapes: Mapping[int, Arrange]) -> list[object]:
        """The cells, by the shape that has so many entries.

        If a number is missing or one too many, that spoils one cell: the one that lets most agree.
        """
        count = min(shapes)
        fault = Unreadable(
            say_count(
                "Expected {count} number, and found {found}.",
                "Expected {count} numbers, and found {found}.",
                count,
                found=len(flat),
            )
        )
        if len(flat) in shapes and (cells := shapes[len(flat)](flat)):
            return cells
        flat, readings = [*map(self._read, flat[: max(shapes) + 2])], []
        for size, arrange in shapes.items():
            spoilt, taken = (size - len(flat), 0) if size > len(flat) else (1, 2)
            if len(flat) - taken + spoilt == size > 2 and (spoilt == 1 or size == count):
                for i in range(len(flat) - taken, -1, -1):
                    readings.append(arrange([*flat[:i], *[fault] * spoilt, *flat[i + taken :]]))
        rules = [self.cells(self.right), *(self.cells(faulty) for _, faulty in self.mistakes)]

        def agreeing(cells: list[object]) -> int:
            numbers = [(i, x) for i, x in enumerate(cells) if isinstance(x, float)]
            return max(sum(self.agrees(x, rule[i]) for i, x in numbers) for rule in rules)

        best = max(filter(None, readings), key=agreeing, default=[])
        if not best or (best.count(fault) > 1 and agreeing(best) <= max(1, len(flat) / 2)):
            raise fault
        return best

    def read_cell(self, entry: object) -> float:
        if isinstance(entry, str) and not self.is_share:  # then per cent is just a unit
            entry = entry.rstrip(" %％")
        return read_number(entry)

    def is_coarse(self, given: Any, right: Any) -> bool:
        near = (
            abs(given - right) <= 0.5 * 10.0**-p + 1e-12 and given == round(given, p)
            for p in range(1, self.places)
        )
        return given != 0 and any(near)

    def nudged(self, cell: Any, way: int) -> Any:
        return cell if cell == round(cell) else cell + way * 0.5 * 10.0**-self.places

    def rounded(self, x: float) -> float:
        x = round(x + copysign(1e-12, x), self.places)  # halves go up, as on paper
        return int(x) if x == int(x) else x

    def written(self, value: Any) -> Any:
        numbers = [self.rounded(x) for x in self.cells(value)]
        return numbers if np.ndim(self.right) else numbers[0]

    def agrees(self, given: Any, *targets: Any) -> bool:
        """Between the targets, give or take rounding in the last place."""
        slack = 0.6 * 10.0**-self.places
        return bool(min(targets) - slack <= given <= max(targets) + slack)

    def may_round_to(self, i: int, given: Any, *targets: Any) -> bool:
        low, high, unit = min(targets), max(targets), 10.0**-self.places
        if low - 2 * unit < given < high + 2 * unit and (
            self.agrees(given, *targets)
            or either_way(low, self.places)[0] <= given <= either_way(high, self.places)[1]
        ):
            return True
        if self.working is None:
            return False
        # One more in the last place allows for working in another order.
        low, high = low - 1.6 * unit, high + 1.6 * unit
        return any(low <= given - shift <= high for shift in self._shifts[i])

    @cached_property
    def _shifts(self) -> list[set[float]]:
        """For each cell, how far it can be moved by rounding the working."""
        assert self.working is not None
        exact, *others = map(self.cells, outcomes(self.working, max(self.places, Numbers.places)))
        return [{other[i] - x for other in others} for i, x in enumerate(exact)]

    def gap(self, given: Any, target: Any) -> float:
        return float(abs(given - target))

    def is_trivial(self, cells: Cells) -> bool:
        if self.idle is not None:
            return cells == self.cells(self.idle)
        if len(cells) == 1:
            return cells[0] in self.trivial
        return bool(self.trivial) and not any(cells)


@dataclass(frozen=True, eq=False, kw_only=True)
class Triangle(Numbers):
    """The lower triangle of a square table of distances, whose rows are named by `columns`."""

    members: Sequence[str] = ()
    other_orders: Sequence[Sequence[int]] = ()  # in which a student may have listed the rows

    def cells(self, value: Any) -> Cells:
        rows = np.asarray(value, float).tolist()
        return [rows[i][j] for i, j in self._pairs]

    def whole(self, cells: Cells) -> Any:
        D = np.zeros((len(self.columns), len(self.columns)))
        for pair, cell in zip(self._pairs, cells, strict=True):
            D[pair] = cell
        return D + D.T

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        return [(i, j) for i in range(len(self.columns)) for j in range(i)]

    @property
    def size(self) -> int:
        return len(self._pairs)

    @property
    def subject(self) -> Hashable:
        return tuple(self.members)

    @cached_property
    def layout(self) -> Layout:
        names, pairs = self.columns, self._pairs
        heads = [f"{n} = {m}" for n, m in zip(names, self.members, strict=False)] or names
        rows: list[list[Any]] = [
            [head, *(pairs.index((i, j)) for j in range(i)), "0"][: len(names)]
            for i, head in enumerate(heads)
        ]
        return Layout(["", *names[:-1]], rows, [from_to(names[i], names[j]) for i, j in pairs])

    def written(self, value: Any) -> Any:
        return [[self.rounded(x) for x in value[i][:i].tolist()] for i in range(1, len(value))]

    def read(self, answer: object) -> Cells:
        names = list(self.columns)
        if is_frame(answer) and set(answer.index) == set(answer) == set(names):
            return super().read(answer.loc[names, names])
        if isinstance(answer, str) and not is_blank(answer):
            lines = answer.strip().splitlines()
            while self.roomy and len(lines) >= len(names) and is_blank(lines[-1]):
                answer = "\n".join(lines := lines[:-1])
            aliases = [*zip(names, self.members or names, strict=True)]
            both_ways = (
                [
                    name
                    for a, b in product(aliases[i], aliases[j])
                    for name in (a + b, b + a, from_to(a, b), from_to(b, a))
                ]
                for i, j in self._pairs
            )
            try:
                if labelled := by_label(answer, both_ways):
                    return [self._read(entry) for entry in labelled]
                answer, order = table_order(answer, aliases)
            except Unreadable as error:
                return super().read(error)
            if order:
                return self._reordered(super().read(answer), order)
        cells = super().read(answer)
        if isinstance(answer, Boxes):  # under our own labels
            return cells
        readings = [cells, *(self._reordered(cells, order) for order in self.other_orders)]
        right = self.cells(self.right)

        def fit(reading: Cells) -> int:
            """Another order is believed only if it explains all, or all but one."""
            pairs = zip(reading, right, strict=True)
            misses = sum(not (isinstance(x, float) and self.agrees(x, r)) for x, r in pairs)
            return misses if reading is cells or misses < min(2, len(cells) // 3) else len(cells)

        return min(readings, key=fit)

    def _reordered(self, cells: Cells, order: Sequence[int]) -> Cells:
        """The cells of a table whose rows were in this order, in ours."""
        pairs = (frozenset((order[i], order[j])) for i, j in self._pairs)
        theirs = dict(zip(pairs, cells, strict=True))
        return [theirs[frozenset(pair)] for pair in self._pairs]

    def entries(self, answer: object) -> list[object]:
        n, count = len(self.columns), len(self._pairs)
        sizes = [count, count + n - 1, count + n, n * n]
        rows = read_rows(answer, sizes)
        lengths = [len(row) for row in rows if row]
        arrange = partial(self._arranged, len(lengths) > 1 and lengths[0] > lengths[-1] == 1)
        return self.fitted([entry for row in rows for entry in row], dict.fromkeys(sizes, arrange))

    def _arranged(self, upper: bool, flat: list[object]) -> list[object]:
        n, count = len(self.columns), len(self._pairs)
        if len(flat) == n * n:
            return self._from_square([flat[i * n : i * n + n] for i in range(n)])
        places = [(i, j) for i in range(n) for j in range(i + (len(flat) > count))]
        if upper:
            places.sort(key=lambda place: place[::-1])
        table = dict(zip(places, flat, strict=False))
        if any(self._read(table.get((i, i))) for i in range(n)):
            return []
        return [table[pair] for pair in self._pairs]

    def _from_square(self, rows: list[list[object]]) -> list[object]:
        lower = [self._read(rows[i][j]) for i, j in self._pairs]
        upper = [self._read(rows[j][i]) for i, j in self._pairs]
        halves = [half for half in (lower, upper) if any(isinstance(x, float) and x for x in half)]
        if len(halves) < 2:  # the other is zeros, blanks or dashes
            return (halves or [lower])[0]
        differ = Unreadable(say("The two halves of the table differ here."))
        return [
            a if a == b or not isinstance(b, float) else differ if isinstance(a, float) else b
            for a, b in zip(lower, upper, strict=True)
        ]
