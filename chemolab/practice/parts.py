"""A part of a question: what it asks, its cells, and how an answer to it is read."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, lru_cache
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from chemolab.practice.labels import english, spellings
from chemolab.practice.mistakes import Mistake
from chemolab.practice.reading import Unreadable, is_blank, plain
from chemolab.translation import say

Cells = list[Any]  # a value for each cell; as read, also None if blank, or an Unreadable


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
    roomy: bool = False  # its size and labels are to be found, so a paper shows neither
    spare: bool = False  # the working may end before it

    def cells(self, value: Any) -> Cells:
        return [value]

    def whole(self, cells: Cells) -> Any:
        """The inverse of `cells`."""
        return cells[0]

    @cached_property
    def layout(self) -> Layout:
        return Layout([], [[0]], [self.prompt])

    @property
    def size(self) -> int:
        """The number of its cells."""
        return len(self.layout.labels)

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

    def may_round_to(self, i: int, given: Any, *targets: Any) -> bool:
        """Could cell i have come out as this, by way of rounded numbers?"""
        return self.agrees(given, *targets)

    def is_like_rounding(self, value: Any, other: Any) -> bool:
        cells = enumerate(zip(self.cells(value), self.cells(other), strict=True))
        return all(self.may_round_to(i, one, another) for i, (one, another) in cells)

    def gap(self, given: Any, target: Any) -> float:
        return 0 if self.agrees(given, target) else 1

    def is_coarse(self, given: Any, right: Any) -> bool:
        """Is this cell right but for being rounded too far?"""
        return False

    def nudged(self, cell: Any, way: int) -> Any:
        """The farthest value, up or down, that would be written as this cell."""
        return cell

    def is_trivial(self, cells: Cells) -> bool:
        """Would this wrong answer spare the student the rest of the work?"""
        return False

    def read(self, answer: object) -> Cells:
        count = self.size
        if is_blank(answer):
            return [None] * count
        if isinstance(answer, Unreadable):
            return [answer] * count
        try:
            return [self._read(entry) for entry in self.entries(answer)]
        except Unreadable as error:
            return [error] * count

    def _read(self, entry: object) -> Any:
        if isinstance(entry, Unreadable):
            return entry
        try:
            return None if is_blank(entry) else self.read_cell(entry)
        except Unreadable as error:
            return error


class Boxes(list[str]):
    """What was typed into a part's boxes on the answer sheet, in the order of its cells."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Part):
    """One of the `options`, given by its letter, its id or its words."""

    options: Sequence[str]  # ids, in the order shown
    labels: Sequence[str] = ()  # their words, if the ids are not shown as they are
    also_right: Sequence[str] = ()
    by_name: bool = False  # its words are letters themselves, so B means the one called B

    def label(self, id: str) -> str:
        return (self.labels or self.options)[self.options.index(id)]

    @property
    def lettered(self) -> dict[str, str]:
        """The options by their letters."""
        return dict(zip(ascii_uppercase, self.options, strict=False))

    def entries(self, answer: object) -> list[object]:
        return list(answer) if isinstance(answer, list | tuple) and len(answer) == 1 else [answer]

    def read_cell(self, entry: object) -> str:
        spelt = (tuple(spellings(name, entry)) for name in self.labels or self.options)
        ways = _ways(tuple(self.options), tuple(spelt), self.by_name)
        entry = str(entry) if type(entry) is int and abs(entry) < 10**9 else entry
        if isinstance(entry, str) and _bare(entry) in ways:
            return ways[_bare(entry)]
        listed = ", ".join(self.lettered)
        raise Unreadable(say("Expected a choice's words or its letter: {letters}.", letters=listed))

    def written(self, value: Any) -> Any:
        """The same in every language, so that it can be marked in any."""
        words = english(self.label(value))
        is_clear = len(words) < 15 and self.read(words) == [value]
        return words if is_clear or self.by_name else ascii_uppercase[self.options.index(value)]

    def agrees(self, given: Any, *targets: Any) -> bool:
        return given in targets or (self.right in targets and given in self.also_right)


@lru_cache(256)
def _ways(
    options: tuple[str, ...], spelt: tuple[tuple[str, ...], ...], by_name: bool
) -> dict[str, str]:
    """The option that is meant by each way of writing one."""
    letters, ways = dict(zip(ascii_lowercase, options, strict=False)), dict[str, str]()
    for names in ([(id,) for id in options], spelt):  # a later way prevails
        words = {(_bare(w), a) for each, a in zip(names, letters, strict=True) for w in each}
        uses = Counter(w for w, _ in words)  # Co and CO are told apart by their letters alone
        ways |= {f"{a}{s} {w}": letters[a] for w, a in words for s in ("", *".):")}
        ways |= {w: letters[a] for w, a in words if uses[w] == 1}
    return ways if by_name else ways | letters


def _bare(words: str) -> str:
    return plain(words).casefold().strip("().。")
