"""From a trace to its peaks: what the network is given, what it proposes, and what is kept."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.boxes import Kept, ranked
from chemolab.algorithms.detect_peaks import ONLY_SIMULATED, Detection, Proposed
from chemolab.algorithms.detector import CELL, SHAPE, TRACES
from chemolab.algorithms.traces import WIDTH, Prepared, axis_of
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.instrument import suppression
from chemolab.explain.instrument.suppression import BoxStory, box_row
from chemolab.explain.words import first_of, operand
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say, say_count, say_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SCORE = Formula(later(r"\text{score} = 1 / (1 + e^{-a})"))
BOX = Formula(
    later(r"\text{box} = \text{middle} + b \times \text{cell} \ \pm\ \text{width} \times e^{c}")
)
MOST_LISTED, MOST_STACKED = 40, 6


def draw_boxes(
    ax: Axes, axis: Array, y: Array, boxes: Array, colour: str, url: str | None = None
) -> None:
    """Each box, a start and an end, is as tall as the trace within it."""
    from matplotlib.collections import PolyCollection

    corners = []
    for start, end, *_ in boxes:
        inside = [*y[slice(*axis.searchsorted([start, end]))], *np.interp([start, end], axis, y)]
        low, high = min(inside), max(inside) + 0.05 * np.ptp(inside)
        corners.append([(start, low), (end, low), (end, high), (start, high)])
    ax.add_collection(PolyCollection(corners, fc=(colour, 0.15), ec=colour, lw=0.9, urls=[url]))


class DetectionStory(BoxStory[Detection]):
    plot_options = ("sample",)

    def __init__(self, run: Detection) -> None:
        super().__init__(run)
        trace, cells, *rounds = run.steps
        assert isinstance(trace, Prepared) and isinstance(cells, Proposed)
        self.trace, self.cells = trace, cells
        self.rounds = [step for step in rounds if isinstance(step, Kept)]
        self.names = range(1, len(cells.boxes) + 1)  # a box has its cell's number
        self.passing = ranked(cells.boxes)[: (cells.boxes[:, 2] >= run.threshold).sum()]

    @property
    def title(self) -> str:
        return say_count(
            "Finding the peaks of {count:,} trace",
            "Finding the peaks of {count:,} traces",
            len(self.run.samples),
        )

    def opening(self) -> Frame:
        text = say(
            "A convolutional network with {weights:,} weights was trained on {count:,} simulated "
            "traces. It proposes a box, with a score, for each cell of a grid along the trace.",
            weights=SHAPE.count,
            count=TRACES,
        )
        first = say("The steps are those of {name}.", name=self.run.samples.names[0])
        rule = suppression.rule(self.run.threshold, self.run.overlap)
        return Frame(say("Start"), [Sentence(text), rule, Sentence(first, tone="aside")])

    def worked(self, k: int) -> Frame:
        if k > 2:
            return suppression.round_frame(k - 2, self.rounds[k - 3], self.cells.boxes, self.names)
        return self._prepared() if k == 1 else self._proposed()

    def _prepared(self) -> Frame:
        trace = self.trace
        width = say(
            "A usual peak is taken to be {width} wide at half its height. The trace is resampled "
            "to give it {points} points, and {cell} points make a cell.",
            width=number(trace.width),
            points=WIDTH,
            cell=CELL,
        )
        noise = say(
            "The network is given the slopes, as multiples of the noise, which is taken as "
            "{noise}. So the signal's unit and offset do not matter.",
            noise=number(trace.noise),
        )
        cell = [
            say("cell"),
            f"{CELL} × {number(trace.width)} / {WIDTH}",
            number(CELL * trace.spacing),
        ]
        blocks: list[Block] = [Sentence(width), Working(cell), Sentence(noise)]
        return Frame(say("Preparing the trace"), blocks, say("How long is a cell?"))

    def _proposed(self) -> Frame:
        cells, best = self.cells, int(self.cells.boxes[:, 2].argmax())
        (a, b, c), middle = cells.outputs[best], cells.middles[best]
        cell, width = CELL * self.trace.spacing, self.trace.width
        text = later("Cell {best} has the highest a. Its middle is at {middle}.")
        passed = later("Cells that reach the threshold: {passing:,} of {count:,}.")
        centre = f"{number(middle)} + {operand(b)} × {number(cell)}"
        blocks: list[Block] = [
            Sentence(say(text, best=best + 1, middle=number(middle))),
            Grid("", [say("cell"), *"abc"], [box_row(best + 1, (a, b, c))]),
            SCORE,
            BOX,
            Working(
                [
                    say_in("of a box", "score"),
                    f"1 / (1 + exp({number(-a)}))",
                    number(cells.boxes[best, 2]),
                ]
            ),
            Working([say_in("of a box", "centre"), centre, number(middle + b * cell)]),
            Working(
                [
                    say("half the box"),
                    f"{number(width)} × exp({number(c)})",
                    number(width * np.exp(c)),
                ]
            ),
            Sentence(say(passed, passing=len(self.passing), count=len(self.names)), True),
        ]
        return Frame(say("The network proposes"), blocks, say("Which box does this cell propose?"))

    def closing(self) -> Frame:
        run, caution = self.run, Sentence(say(ONLY_SIMULATED), tone="aside")
        if not len(run.found):
            return Frame(say("Result"), [Sentence(say("No peak was found.")), caution])
        start, end, score = suppression.box_headings()
        rows = [
            box_row(run.samples.names[row], peak)
            for row, peak in zip(run.rows[:MOST_LISTED], run.found, strict=False)
        ]
        header = [say("sample"), start, say_in("of a box", "centre"), end, score]
        return Frame(
            say("Result"), [Grid(first_of(len(rows), len(run.found)), header, rows), caution]
        )

    @cached_property
    def _axis(self) -> tuple[Array, Any]:
        axis = axis_of(self.run.samples.variables)
        return np.sort(axis), axis.argsort()

    @property
    def _heading(self) -> object:
        return self.run.samples.variables.heading or say("position on the measured axis")

    def scene(self, figure: Figure) -> str:
        figure.set_size_inches(4.8, 4.2)
        above, between, below = figure.subplots(3, sharex=True, height_ratios=[3, 1.2, 1.8])
        (axis, order), boxes = self._axis, self.cells.boxes
        above.plot(axis, y := self.run.samples.X[0, order], c=draw.INK, lw=1)
        for k, step in enumerate(self.rounds[: suppression.MOST_DRAWN], 3):
            draw_boxes(above, axis, y, boxes[[step.best]], draw.BLUE, draw.since(k))
            middle = self.cells.centres[step.best]
            below.plot(middle, 0.6, "v", c=draw.ORANGE, url=draw.posed_in(k))
        between.step(self.cells.middles, boxes[:, 2], where="mid", c=draw.ORANGE, url=draw.since(2))
        between.axhline(self.run.threshold, c=draw.GREY, ls="--", lw=0.8)
        between.set(ylim=(-0.05, 1.1), yticks=[0, 1], ylabel=say_in("of a box", "score"))
        suppression.draw_rounds(below, boxes, (), self.passing, self.rounds, first=3)
        draw.label_axes(above, y=self.run.samples.names[0])
        draw.label_axes(below, self._heading)
        return say("The trace, the score of each cell, and the boxes that are proposed.")

    def _stacked(self, sample: Hashable = None) -> Sequence[int]:
        samples = self.run.samples
        return range(len(samples))[:MOST_STACKED] if sample is None else [samples.position(sample)]

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 2.2 + 0.8 * len(self._stacked(**options))

    def plot(self, ax: Axes, **options: Any) -> None:
        """Several traces lie one below the other, each stretched to the same height."""
        run, rows, (axis, order) = self.run, self._stacked(**options), self._axis
        for place, row in enumerate(rows):
            y = run.samples.X[row, order]
            if len(rows) > 1:
                y = 0.88 * (y - y.min()) / (np.ptp(y) or 1) - place
            ax.plot(axis, y, c=draw.INK, lw=1)
            draw_boxes(ax, axis, y, run.found[run.rows == row][:, [0, 2]], draw.BLUE)
        if len(rows) > 1:
            names = [str(run.samples.names[row]) for row in rows]
            ax.set_yticks(-np.arange(len(rows)), names, **draw.as_typed())
            draw.label_axes(ax, self._heading, title=first_of(len(rows), len(run.samples)))
        else:
            draw.label_axes(ax, self._heading, run.samples.names[rows[0]])
