"""Scaling, worked one variable (or one spectrum) at a time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chemolab.algorithms.scaling import SNV, Scaling, Standardised, Stretched, Transform
from chemolab.explain import drawing as draw
from chemolab.explain.crowds import faint_curves
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import BY_HAND, Story, ends, measurements
from chemolab.explain.words import joined, operand
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STANDARDISE = Formula(r"z = \frac{x - \bar{x}}{s}, \quad s^2 = \frac{\sum (x - \bar{x})^2}{n - 1}")
DRAWN = 60  # samples that the player's picture holds


def stretch_formula(step: Stretched) -> Formula:
    tex = r"x_{\max} - x" if step.reverse else r"x - x_{\min}"
    start = ""
    if (step.low, step.high) != (0, 1):
        start = f"{number(step.low)} + {operand(step.high - step.low)} × "
    return Formula(rf"z = {start}\frac{{{tex}}}{{x_{{\max}} - x_{{\min}}}}")


R = TypeVar("R", bound=Transform[Any])


class ByVariable(Story[R]):
    """A step is a variable."""

    @property
    def title(self) -> str:
        if isinstance(self.run.steps[0], Stretched):
            return say("Range scaling of {n:,} samples", n=len(self.run.samples))
        return say("Autoscaling of {n:,} samples", n=len(self.run.samples))

    @property
    def names(self) -> tuple[Names, Names]:
        """What the steps are called, and what the values in a step are called."""
        return self.run.samples.variables, self.run.samples.names

    def rule(self) -> list[Block]:
        first = self.run.steps[0]
        if isinstance(first, Stretched):
            text = later(
                "Range scaling (极差标准化) stretches each variable to run from {low} to {high}."
            )
            return [Sentence(say(text, low=first.low, high=first.high))]
        text = say(
            "Autoscaling (标准差标准化) takes each variable in turn, subtracts its mean and "
            "divides by its standard deviation s."
        )
        return [Sentence(text), STANDARDISE]

    def opening(self) -> Frame:
        samples = self.run.samples
        return Frame(
            say("Start"), [*self.rule(), measurements(samples, samples.X, say("As measured"))]
        )

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        blocks = self._stretched(step) if isinstance(step, Stretched) else self._standardised(step)
        return Frame(str(self.names[0][k - 1]), blocks, say("What do these values become?"))

    def closing(self) -> Frame:
        samples = self.run.samples
        return Frame(
            say("Result"), [measurements(samples, self.run.scaled(samples.X), say("Scaled"))]
        )

    def _grid(self, x: Array, columns: dict[str, Array]) -> Grid:
        shown = range(len(x) if len(x) <= BY_HAND else 5)
        rows = [
            [
                Cell(str(self.names[1][i])),
                Cell(number(x[i])),
                *(Cell(number(v[i]), True, "new" if h == "z" else "") for h, v in columns.items()),
            ]
            for i in shown
        ]
        text = "" if len(rows) == len(x) else later("The first {rows} of {n:,} values")
        return Grid(say(text, rows=len(rows), n=len(x)), ["", "x", *columns], rows)

    def _standardised(self, step: Standardised) -> list[Block]:
        x, n, squares = step.x, len(step.x), step.deviations**2
        columns = {say("x − mean"): step.deviations, say("(x − mean)²"): squares, "z": step.z}
        blocks: list[Block] = [
            self._grid(x, columns),
            STANDARDISE,
            Working([say("mean"), f"({joined(map(operand, x))}) / {n}", number(step.mean)]),
            Working(["s", f"√[({joined(map(number, squares))}) / {n - 1}]", number(step.s)]),
        ]
        if not step.s:
            text = say(
                "All values are the same, so s is 0. With nothing to divide by, every z is 0."
            )
            return [*blocks, Sentence(text, True, "caution")]
        sum_ = f"({number(x[0])} − {operand(step.mean)}) / {operand(step.s)}"
        return [*blocks, Working([f"z({self.names[1][0]})", sum_, number(step.z[0])])]

    def _stretched(self, step: Stretched) -> list[Block]:
        x, gain = step.x, "max − x" if step.reverse else "x − min"
        span = f"{number(step.largest)} − {operand(step.smallest)}"
        blocks: list[Block] = [
            self._grid(x, {gain: step.gain(x), "z": step.z}),
            stretch_formula(step),
            Working(["max − min", span, number(step.span)]),
        ]
        if step.reverse:
            blocks.insert(0, Sentence(say("Less is better here, so the scale is turned round.")))
        if not step.span:
            text = later("All values are the same. With no range to divide by, every z is {low}.")
            return [*blocks, Sentence(say(text, low=step.low), True, "caution")]
        top, bottom = (step.largest, x[0]) if step.reverse else (x[0], step.smallest)
        sum_ = f"({number(top)} − {operand(bottom)}) / {operand(step.span)}"
        if (step.low, step.high) != (0, 1):
            sum_ = f"{number(step.low)} + {operand(step.high - step.low)}×{sum_}"
        return [*blocks, Working([f"z({self.names[1][0]})", sum_, number(step.z[0])])]

    def played(self) -> Sequence[int]:
        return ends(len(self.run.steps), 400)

    def panels(self, figure: Figure) -> tuple[Axes, Axes, Array]:
        is_slanted = 4 < len(self.run.samples.variables) <= 20  # such names take room
        figure.set_size_inches(4.8, 4.8 if is_slanted else 4.1)
        before, after = figure.subplots(2, sharex=True)
        x = draw.variable_axis(after, self.run.samples.variables)
        before.set_title(say("As measured"))
        after.set_title(say("Scaled"))
        return before, after, x

    def scene(self, figure: Figure) -> str:
        from matplotlib.collections import LineCollection

        before, after, x = self.panels(figure)
        for ax, field, when in ((before, "x", draw.posed_in), (after, "z", draw.answer_to)):
            strips, steps = [], self.played()
            urls = [draw.since(k if ax is after else 0) for k in steps]
            for k, url in zip(steps, urls, strict=True):
                values = np.sort(getattr(self.run.steps[k - 1], field))
                strips.append([(x[k - 1], values[0]), (x[k - 1], values[-1])])
                if len(x) <= 20:
                    dots = values[np.unique(np.linspace(0, len(values) - 1, DRAWN).astype(int))]
                    size, place = 7 if len(values) <= BY_HAND else 3, np.full(len(dots), x[k - 1])
                    ax.plot(place, dots, "o", c=draw.BLUE, ms=size, mew=0, zorder=3, url=url)
            ranges = LineCollection(strips, colors=draw.BLUE, linewidths=1)
            ranges.set_urls(urls)
            current = LineCollection(strips, colors=draw.ORANGE, alpha=0.45, capstyle="round")
            current.set(linewidth=14 if len(x) <= 20 else 4)
            current.set_urls([when(k) for k in steps])
            ax.add_collection(current)
            ax.add_collection(ranges)
            ax.margins(y=0.1)
        return say("The range of each variable as measured, and below, as scaled so far.")

    def plot(self, ax: Axes, **options: Any) -> None:
        """Every sample's scaled profile."""
        samples = self.run.samples
        x, Z = draw.variable_axis(ax, samples.variables), self.run.scaled(samples.X)
        codes, classes = draw.class_codes(samples)
        if not classes and len(samples) <= BY_HAND:
            codes, classes = np.arange(len(samples)), [str(name) for name in samples.names]
        shared = np.bincount(codes)[codes] > 1
        faint_curves(ax, x, Z[shared], codes[shared])
        for c in np.unique(codes):
            every = len(x) // 21 + 1  # a class's mean, with markers to tell it by
            look: dict[str, Any] = {
                "marker": draw.marker(c),
                "markevery": every,
                "mec": draw.PAPER,
                "mew": 0.5,
            }
            ax.plot(x, Z[codes == c].mean(axis=0), c=draw.colour(c), lw=2, zorder=3, **look)
        ax.set_ylabel(say("scaled value, z"))
        draw.class_legend(ax, classes)


class ScalingStory(ByVariable[Scaling]):
    """Autoscaling and range scaling."""


class SNVStory(ByVariable[SNV]):
    """A step is a spectrum."""

    @property
    def title(self) -> str:
        return say("Standard normal variate")

    @property
    def names(self) -> tuple[Names, Names]:
        return self.run.samples.names, self.run.samples.variables

    def rule(self) -> list[Block]:
        text = say(
            "SNV (标准正态变量变换) takes each spectrum in turn, subtracts its own mean and "
            "divides by its own standard deviation s. Here n counts the points of one spectrum."
        )
        return [Sentence(text), STANDARDISE]

    def played(self) -> Sequence[int]:
        return ends(len(self.run.steps), DRAWN)

    def scene(self, figure: Figure) -> str:
        before, after, x = self.panels(figure)
        for k in self.played():
            step = self.run.steps[k - 1]
            before.plot(x, step.x, c=draw.BLUE, lw=1, alpha=0.6)
            after.plot(x, step.z, c=draw.BLUE, lw=1, alpha=0.6, url=draw.since(k))
            before.plot(x, step.x, c=draw.ORANGE, lw=2, zorder=3, url=draw.posed_in(k))
            after.plot(x, step.z, c=draw.ORANGE, lw=2, zorder=3, url=draw.answer_to(k))
        return say("The spectra as measured, and below, those scaled so far.")
