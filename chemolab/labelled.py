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
        return [*self[:1]] in ([], [0]) and self._list == [*range(len(self))]

    @property
    def distinct(self) -> list[Any]:
        """In order of appearance."""
        return [*dict.fromkeys(self._list)]

    def places(self, names: Iterable[Hashable]) -> Positions:
        """Where each of these names is, or -1."""
        return np.array([self._places.get(name, -1) for name in names], dtype=int)

    def coded(self, by_size: bool = True) -> tuple[Positions, "Names"]:
        """Each as a place in a list, which is in order of appearance or else of number."""
        rows = dict(zip(reversed(self._list), reversed(range(len(self))), strict=True))
        keys = {name: None if is_missing(name) else name for name in self.distinct}
        firsts = {key: rows[name] for name, key in reversed(keys.items())}
        order = sorted(firsts, key=firsts.__getitem__)
        if by_size and all(isinstance(key, Real | None) for key in order):
            order.sort(key=lambda key: np.inf if key is None else key)
        code_of = dict(zip(keys, Names(order).places(keys.values()).tolist(), strict=True))
        codes = np.fromiter(map(code_of.__getitem__, self._list), int, len(self))
        return codes, Names(self.items[[firsts[key] for key in order]])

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
    def items(self) -> Any:
        return _objects([f"{self.stem}{number}" for number in self.numbers])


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
