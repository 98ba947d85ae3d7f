"""Names for rows and columns, and the pandas tables that they go into.

Practice runs where there is only NumPy, so pandas is loaded when a table is first asked for.
"""

import sys
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from numbers import Real
from typing import TYPE_CHECKING, Any, TypeGuard, overload

import numpy as np

from chemolab.run import Positions

if TYPE_CHECKING:
    import pandas as pd


def is_frame(thing: object) -> "TypeGuard[pd.DataFrame]":
    return _is_pandas(thing, "DataFrame")


def is_series(thing: object) -> "TypeGuard[pd.Series]":
    return _is_pandas(thing, "Series")


def _is_pandas(thing: object, kind: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(thing, getattr(pandas, kind))


def is_list(thing: object) -> bool:
    """Entries in an order, such as a list, an array or a Series."""
    if isinstance(thing, np.ndarray):
        return thing.ndim > 0
    is_ordered = hasattr(thing, "__len__") and hasattr(thing, "__getitem__")
    return is_ordered and not isinstance(thing, str | bytes | dict)


def is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)


class Names:
    """Of samples, variables or classes. Names that came from pandas go back as they came."""

    def __init__(self, items: Iterable[Any] = (), heading: Hashable = None) -> None:
        if isinstance(items, Names):
            items = items.items
        elif is_series(items):
            items = sys.modules["pandas"].Index(items.array)
        self.items: Any = items if _is_pandas(items, "Index") else _objects(items)
        self.heading = heading or getattr(self.items, "name", None)

    @classmethod
    def numbered(cls, stem: str, count: int, heading: Hashable = None, first: int = 1) -> "Names":
        return _Numbered(stem, range(first, first + count), heading)

    def __len__(self) -> int:
        return len(self.items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._list)

    @overload
    def __getitem__(self, index: int | np.integer[Any]) -> Any: ...
    @overload
    def __getitem__(self, index: slice | list[Any] | np.ndarray) -> "Names": ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, int | np.integer):
            return self._list[index]
        if isinstance(index, np.ndarray):
            return _Picked(self, np.arange(len(self))[index])
        return Names(self.items[index], self.heading)

    def __contains__(self, name: object) -> bool:
        return name in self._list

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Names) and (self.items is other.items or self._list == other._list)

    @cached_property
    def _list(self) -> list[Any]:
        return [*self.items.tolist()]

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        return {name: place for place, name in enumerate(self._list)}

    @property
    def is_unique(self) -> bool:
        return len(self._places) == len(self)

    @property
    def is_numbering(self) -> bool:
        """0, 1, 2, ..., which pandas puts where there are no names."""
        return self._list == [*range(len(self))]

    @cached_property
    def _kinds(self) -> Positions:
        """A number for each, which equal names share, as do all that are missing."""
        kinds = np.fromiter(map(self._places.__getitem__, self._list), int, len(self))
        missing = [place for name, place in self._places.items() if is_missing(name)]
        return np.where(np.isin(kinds, missing), missing[0], kinds) if missing else kinds

    @cached_property
    def firsts(self) -> Positions:
        """Where each different name first appears."""
        firsts = np.full(self._kinds.max(initial=0) + 1, len(self))
        np.minimum.at(firsts, self._kinds, np.arange(len(self)))
        return np.sort(firsts[firsts < len(self)])

    def places(self, names: Iterable[Hashable]) -> Positions:
        """Where each of these names is, or -1."""
        return np.array([self._places.get(name, -1) for name in names], dtype=int)

    def coded(self, by_size: bool = True) -> tuple[Positions, "Names"]:
        """Each as a place in a list, which is in order of appearance or else of number."""
        firsts, names = self.firsts, [*self[self.firsts]]
        if by_size and all(is_missing(name) or isinstance(name, Real) for name in names):
            sizes = [np.inf if is_missing(name) else name for name in names]
            firsts = firsts[sorted(range(len(sizes)), key=sizes.__getitem__)]
        codes = np.zeros(self._kinds.max(initial=0) + 1, dtype=int)
        codes[self._kinds[firsts]] = range(len(firsts))
        return codes[self._kinds], Names(self[firsts].items)

    def as_index(self, heading: Hashable = None) -> "pd.Index":
        import pandas as pd

        index = self.items if isinstance(self.items, pd.Index) else pd.Index(self._list)
        heading = heading or self.heading
        return index if heading is None else index.rename(heading)


class _Numbered(Names):
    """Written out only when they are read, which for a large array may be never."""

    def __init__(self, stem: str, numbers: range, heading: Hashable) -> None:
        self.stem, self.numbers, self.heading = stem, numbers, heading

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def _list(self) -> list[Any]:
        return [f"{self.stem}{number}" for number in self.numbers]

    @cached_property
    def items(self) -> Any:
        return _objects(self._list)


class _Picked(Names):
    """Some of a longer list. The folds of a validation share what is known of that."""

    whole: Names
    rows: Positions

    def __init__(self, whole: Names, rows: Positions) -> None:
        if isinstance(whole, _Picked):
            rows, whole = whole.rows[rows], whole.whole
        self.whole, self.rows, self.heading = whole, rows, whole.heading

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def items(self) -> Any:
        return self.whole.items[self.rows]

    @cached_property
    def _kinds(self) -> Positions:
        return self.whole._kinds[self.rows]


def _objects(items: Iterable[Any]) -> np.ndarray:
    plain = items.tolist() if isinstance(items, np.ndarray) else items
    return np.fromiter(plain, dtype=object)


def frame(values: Any, rows: Any, columns: Any = None) -> "pd.DataFrame":
    """A copy, so that nothing done to it can change a record."""
    import pandas as pd

    return pd.DataFrame(values, _index(rows), _index(columns), copy=True)


def series(values: Any, rows: Any, name: Hashable, dtype: Any = None) -> "pd.Series":
    import pandas as pd

    values = values.as_index().array if isinstance(values, Names) else values
    found: pd.Series = pd.Series(values, _index(rows), dtype, name, copy=True)
    return found


def counted(count: int, heading: str) -> "pd.Index":
    import pandas as pd

    return pd.RangeIndex(1, count + 1, name=heading)


def _index(names: Any) -> Any:
    return names.as_index() if isinstance(names, Names) else names
