"""A topic: numbers drawn at random, and a generator that asks for one step after another.

The generator is sent the value to go on from. Sent the right ones, it yields the key; sent a
student's own, it yields what follows from them. That is all there is to carrying errors forward.
"""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import islice, repeat
from random import Random
from typing import Any

from chemolab.explain.frame import Block, Cell, Grid, Sentence
from chemolab.inputs import Samples
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.practice.parts import Part
from chemolab.run import AnyRun, read_only
from chemolab.translation import say

Problem = dict[str, Any]  # plain data, which JSON can hold
# A lecturer's entries in a problem. No topic's argument can have such a name.
OWN_TOPIC, OWN_TEXT, OWN_TITLE = "own-topic", "own-text", "own-title"


@dataclass(frozen=True)
class Setting:
    """What a question gives. A topic yields it first."""

    blocks: Sequence[Block]
    solution: Callable[[], AnyRun] | None = None
    pictured: bool = False  # the solution's figure is part of what is given
    last_step: int | None = None  # where the question ends, if the solution goes on
    ends_on_tree: bool = False  # on paper, the student draws it
    room: Callable[[], "Steps"] | None = None  # a paper's parts, if their number is to be found


Steps = Generator[Setting | Part, Any, None]


@dataclass(frozen=True)
class Topic:
    english_title: str
    lesson: int
    draw: Callable[[Random], Problem | None]  # None: these numbers do not suit, so draw again
    steps: Callable[..., Steps]  # takes the problem's entries as its arguments

    @property
    def is_ours(self) -> bool:
        return self.steps.__module__.startswith("chemolab.")

    @property
    def title(self) -> str:
        return say(self.english_title)


TOPICS: dict[str, Topic] = {}


def topic(
    title: str, lesson: int, draw: Callable[[Random], Problem | None]
) -> Callable[[Callable[..., Steps]], Callable[..., Steps]]:
    """List a generator as a topic, under its own name."""

    def listed(steps: Callable[..., Steps]) -> Callable[..., Steps]:
        TOPICS[steps.__name__] = Topic(title, lesson, draw, steps)
        return steps

    return listed


class Walk:
    """One pass through a topic's parts."""

    def __init__(self, topic: Topic, problem: Problem, on_paper: bool = False) -> None:
        self._start, self._sent = (topic, problem, on_paper), list[Any]()
        self._steps = topic.steps(**{k: v for k, v in problem.items() if k.isidentifier()})
        setting = next(self._steps)
        assert isinstance(setting, Setting)
        if text := problem.get(OWN_TEXT):
            setting = replace(setting, blocks=[*map(Sentence, text.split("\n")), *setting.blocks])
        if on_paper and setting.room:
            self._steps = setting.room()
        self.setting, self.part = setting, next_part(self._steps, None)

    def go_on(self, value: Any) -> None:
        self._sent.append(copy(value))  # a topic may change an array that it is sent
        self.part = next_part(self._steps, value)

    def copy(self) -> "Walk":
        other = Walk(*self._start)
        for value in self._sent:
            other.go_on(copy(value))
        return other

    def rightly(self) -> Iterator[Part]:
        """The parts, each going on from the right answer to the one before."""
        while part := self.part:
            yield part
            self.go_on(part.right)


def next_part(steps: Steps, value: Any) -> Part | None:
    try:
        part = steps.send(value)
    except StopIteration:
        return None
    assert isinstance(part, Part)
    return part


def whole_numbers(rng: Random, rows: int, columns: int, low: int, high: int) -> list[list[int]]:
    numbers = endless(rng, low, high)
    return [[*islice(numbers, columns)] for _ in range(rows)]


def endless(rng: Random, low: int, high: int) -> Iterator[int]:
    """The very numbers that `randint` would give, several times sooner."""
    count = high - low + 1
    return (low + k for k in map(rng.getrandbits, repeat(count.bit_length())) if k < count)


def summing_to_0(rng: Random, count: int, reach: int) -> list[int]:
    """Deviations from a mean. The last may be beyond the reach."""
    first = [rng.randint(-reach, reach) for _ in range(count - 1)]
    return [*first, -sum(first)]


def named(
    X: Any, names: Iterable[str], variables: Iterable[str], classes: Iterable[str] = ()
) -> Samples:
    """A table for the method that works a solution."""
    names = Names(names)
    X = read_only(X).reshape(len(names), -1)
    return Samples(X, names, Names(variables), Names(classes) or None)


def given(header: Sequence[str], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Grid:
    def cell(value: Any) -> Cell:
        return Cell(value if isinstance(value, str) else number(value))

    return Grid(
        "", header, [[Cell(n), *map(cell, row)] for n, row in zip(names, rows, strict=True)]
    )
