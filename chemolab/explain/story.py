"""What every method tells about its runs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, reduce
from importlib import import_module
from itertools import pairwise, product
from operator import attrgetter
from pkgutil import walk_packages
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_args

import numpy as np

from chemolab.algorithms.classifier import Classifier
from chemolab.checks import InputError
from chemolab.explain.drawing import WIDTH
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.inputs import Samples
from chemolab.labelled import Names
from chemolab.numerals import number, typed
from chemolab.run import AnyRun, Array
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

R = TypeVar("R", bound=AnyRun)
Heads = Sequence[object] | Names

BY_HAND = 8  # samples or variables that a table shows in full
MOST_FRAMES = 300  # in a file
DATA = ("samples.X", "sample.X", "training.samples.X", "y", "line.y")  # where runs keep their input
_TELLERS: dict[type, type[Story[Any]]] = {}


class Story(ABC, Generic[R]):
    plot_options: Sequence[str] = ()
    steps_in_print = True  # False where the closing frame is itself a table of the steps
    most_frames: int | None = None

    def __init_subclass__(cls) -> None:
        """A story tells the kind of run that it names, as in `Story[Clustering]`."""
        for base in vars(cls).get("__orig_bases__", ()):
            if isinstance(kind := get_args(base)[0], type):
                _TELLERS[kind] = cls

    def __init__(self, run: R) -> None:
        self.run = run

    @property
    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def opening(self) -> Frame:
        """The problem, before any step is taken."""

    @abstractmethod
    def worked(self, k: int) -> Frame:
        """Step k, counted from 1."""

    def closing(self) -> Frame | None:
        """The result, where the last step does not show it."""
        return None

    @abstractmethod
    def scene(self, figure: Figure) -> str:
        """Draw every step at once, each artist tagged with when it shows; say what is drawn."""

    @abstractmethod
    def plot(self, ax: Axes, **options: Any) -> None:
        """Draw the result for a report."""

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return WIDTH, 4.0

    def frame(self, k: int) -> Frame:
        if k:
            with typed(self._is_datum):
                return self.worked(k)
        opening = self.opening()
        return replace(opening, blocks=[*how_scaled(self.run), *opening.blocks])

    @cached_property
    def _inputs(self) -> Array:
        """The size of every number in the run's tables, in order."""
        found = [np.array([np.inf])]
        for run, place in product((self.run, getattr(self.run, "model", None)), DATA):
            with suppress(AttributeError):
                found.append(np.ravel(attrgetter(place)(run)))
        if getattr(self.run, "metric", True) is None:  # a tree of given distances
            found.append(vars(self.run)["D0"])
        return np.unique(abs(np.concatenate(found)))

    def _is_datum(self, x: float) -> bool:
        return bool(self._inputs[self._inputs.searchsorted(abs(x))] == abs(x))

    def played(self) -> Sequence[int]:
        """The steps that a player holds."""
        return ends(len(self.run.steps), self.most_frames or MOST_FRAMES)

    def stretches(self) -> list[range]:
        """All the steps: each that is played alone, and together those that are skipped."""
        last = len(self.run.steps)
        stops = sorted({0, last, *(k - back for k in self.played() for back in (0, 1))})
        return [range(a + 1, b + 1) for a, b in pairwise(stops)]


@cache
def stories() -> dict[type, type[Story[Any]]]:
    for module in walk_packages(import_module(str(__package__)).__path__, f"{__package__}."):
        if module.name.rpartition(".")[0] != __package__:  # the kit may need matplotlib
            import_module(module.name)
    return _TELLERS


def story_of(run: object, most_frames: int | None = None) -> Story[Any]:
    if type(run) not in stories():
        text = later(
            "This needs a run, which is what a method such as cl.cluster(table) returns; it was "
            "given an object of type {name}."
        )
        raise InputError(say(text, name=type(run).__name__))
    story = stories()[type(run)](run)
    story.most_frames = most_frames
    return story


def ends(count: int, most: int) -> list[int]:
    """Steps 1 to count, or if they are too many, the first and the last of them."""
    steps = range(1, count + 1)
    return list(steps) if count <= most else [*steps[: most // 2], *steps[-(most // 2) :]]


def how_scaled(run: AnyRun) -> list[Block]:
    """What a model's scale= did before the first step, to a new sample or to the known ones."""
    new = getattr(run, "sample", None)
    known = run.training if isinstance(run, Classifier) else run
    samples = new or getattr(known, "samples", None)
    if not isinstance(samples, Samples) or samples.preparation is None:
        return []
    measured, names = samples.preparation.measured, samples.preparation.names
    steps = reduce(lambda a, b: say("{scaling}, then {another}", scaling=a, another=b), names)
    if not new:
        text = later(
            "The samples first go through {scalings}, and so will any new one. All here is scaled."
        )
        return [Sentence(say(text, scalings=steps))]
    text = later(
        "The new sample first goes through {scalings}, as the known ones did. All else here is "
        "scaled."
    )
    table = measurements(measured, measured.X, say("As measured"))
    return [table, Sentence(say(text, scalings=steps))]


def measurements(samples: Samples, values: Array, caption: str) -> Grid:
    return corner(caption, samples.names, samples.variables, values)


def corner(caption: str, heads: Heads, header: Heads, values: Array, outcome: bool = False) -> Grid:
    """A table of numbers, or the corner of a large one."""
    n, m = values.shape
    rows = range(n if n <= BY_HAND else 5)
    columns = range(m if m <= BY_HAND else 4)
    return Grid(
        part_of(caption, len(rows), n, len(columns), m),
        ["", *(str(header[k]) for k in columns)],
        [
            [Cell(str(heads[i])), *(Cell(number(values[i, k]), outcome) for k in columns)]
            for i in rows
        ],
    )


def part_of(caption: str, rows: int, n: int, columns: int, m: int) -> str:
    """The caption of a table of n by m, which says so if only a corner is shown."""
    if (rows, columns) == (n, m):
        return caption
    text = later("{rows} of {n:,} rows, {columns} of {m:,} columns")
    if columns == m:
        text = later("{rows} of {n:,} rows")
    elif rows == n:
        text = later("{columns} of {m:,} columns")
    part = say(text, rows=rows, n=n, columns=columns, m=m)
    return say("{caption}: {part}", caption=caption, part=part) if caption else part


def place_of(k: int, count: int) -> str:
    return say("Step {k:,} of {count:,}", k=k, count=count) if k and count > 1 else ""


def left_out(first: int, last: int) -> str:
    return say_count(
        "Step {first:,} was worked too, but is not shown here.",
        "Steps {first:,} to {last:,} were worked too, but are not shown here.",
        last - first + 1,
        first=first,
        last=last,
    )


def omissions(steps: Sequence[int], count: int) -> list[str]:
    """What to say where only these steps, from 0 on, are shown."""
    gaps = [(a + 1, b - 1) for a, b in pairwise([*steps, count + 1]) if b > a + 1]
    if len(gaps) < 3:
        return [left_out(*gap) for gap in gaps]
    text = later("All {count:,} steps were worked, and {held:,} of them are shown here.")
    return [say(text, held=len(steps) - 1, count=count)]
