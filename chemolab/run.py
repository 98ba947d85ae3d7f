"""What recording means: a method yields steps, and a run keeps them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating[Any]]
Positions = NDArray[np.intp]

TIE = 1e-9  # distances this close, relatively, are equal: 0.3 - 0.2 must tie with 0.2 - 0.1


def read_only(values: ArrayLike) -> Array:
    """A copy that no later step can overwrite."""
    return frozen(np.array(values, dtype=float))


def frozen(fresh: Array) -> Array:
    """An array that nothing else holds needs no copy to be kept."""
    fresh.setflags(write=False)
    return fresh


@dataclass(frozen=True, eq=False)
class Step:
    """One step of a hand calculation: its intermediates, under the textbook's names."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray) and value.flags.writeable:
                copy = value.copy()
                copy.setflags(write=False)
                object.__setattr__(self, name, copy)


S = TypeVar("S", bound=Step, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Run(Generic[S]):
    """A finished calculation. Left as a cell's last line, it shows its work."""

    steps: Sequence[S]

    def _repr_html_(self) -> str:
        from chemolab.display.static import as_html

        return as_html(self)

    def __repr__(self) -> str:
        from chemolab.display.static import as_text

        return as_text(self)


AnyRun = Run[Any]


class OnDemand(Sequence[S]):
    """Steps that do not depend on each other and are too many to keep: each is worked when read."""

    def __init__(self, count: int, work: Callable[[int], S]) -> None:
        self._numbers = range(count)
        self._work = work

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> S: ...
    @overload
    def __getitem__(self, index: slice) -> list[S]: ...
    def __getitem__(self, index: int | slice) -> S | list[S]:
        if isinstance(index, slice):
            return [self._work(number) for number in self._numbers[index]]
        return self._work(self._numbers[index])
