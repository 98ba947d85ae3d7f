"""One spectrum's way through the kernels, ReLU and pooling: its frames, and its picture."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, cast

import numpy as np

from chemolab.algorithms.convnet import ConvNet, Pooled, Slide
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.words import dot, first_of, joined, operand, tidy
from chemolab.numerals import number
from chemolab.run import Array, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import FigureBase

RELU = Formula(later(r"\text{ReLU}(s)=\max(0,\,s)"))
SHOWN, DRAWN = 5, 6  # columns of a table, and kernels of a picture


def layout(network: ConvNet) -> list[Block]:
    """What the layers are."""
    text = later(
        "A kernel of {width} weights slides along the points, and gives a sum at each window. "
        "ReLU turns a negative sum into 0. Of every {size} in a row, pooling keeps the largest."
    )
    width, size = network.convolution.width, network.pooling.size
    blocks: list[Block] = [Sentence(say(text, width=width, size=size))]
    if isinstance((centring := network.centring).mean, np.ndarray):
        text = later("Each spectrum first loses the mean spectrum, and is divided by {spread}.")
        if centring.damping:
            text = later(
                "Each spectrum first loses the mean spectrum and {share:.0%} of its own offset, "
                "and is divided by {spread}."
            )
        text = say(text, spread=centring.spread, share=centring.damping)
        blocks.insert(0, Sentence(text, tone="aside"))
    return blocks


class Sliding:
    """The first steps of a run, under the weights w. It follows the kernel that finds most."""

    def __init__(self, network: ConvNet, w: Array, steps: Sequence[Step]) -> None:
        self.network, self.K = network, network.shape.tables(w)[0]
        self.count = next(k for k, step in enumerate(steps, 1) if isinstance(step, Pooled))
        *slides, pooled = steps[: self.count]
        assert isinstance(pooled, Pooled)
        self.slides, self.pooled = [step for step in slides if isinstance(step, Slide)], pooled
        self.kernel = int(pooled.kept.sum(axis=0).argmax())
        self.name = network.unit_names[1][self.kernel]

    def frame(self, k: int) -> Frame:
        return self._pooling() if k == self.count else self._window(self.slides[k - 1])

    def _window(self, step: Slide) -> Frame:
        *weights, bias = self.K[self.kernel]
        points = [*map(str, self.network.samples.variables[step.first : step.first + SHOWN])]
        shown, place = min(len(weights), SHOWN), step.first + 1
        rows = [
            [Cell(name), *(Cell(number(value)) for value in values[:shown])]
            for name, values in (("x", step.x), (self.name, weights))
        ]
        terms = dot(weights, step.x) + f" + {operand(bias)}" * self.network.shape.bias
        total = tidy(step.sums, abs(step.x).max())[self.kernel]
        text = later("The window has moved on, and the weights are the same.")
        if not step.first:
            text = later("Multiply each point by the weight below it, and add.")
        blocks: list[Block] = [
            Sentence(say(text)),
            Grid(first_of(shown, len(weights)), ["", *points[:shown]], rows),
            Working([f"s({place})", terms, number(total)]),
        ]
        if len(self.K) > 1:
            blocks.append(Sentence(say("The other kernels do the same."), tone="aside"))
        title = say("Window {number} of {count}", number=place, count=len(self.pooled.sums))
        return Frame(title, blocks, say("What sum does the kernel give here?"))

    def _pooling(self) -> Frame:
        size, kept = self.network.pooling.size, self.pooled.kept[:, self.kernel]
        sums = tidy(self.pooled.sums[:, self.kernel])
        first = min(int(kept.argmax()), max(len(kept) - 2, 0))  # where there is something to see
        windows = range(first * size, len(sums))[: 2 * size if size < 4 else min(size, 8)]
        rows = [
            [Cell("s"), *(Cell(number(sums[j])) for j in windows)],
            [Cell(say("after ReLU")), *(Cell(number(max(sums[j], 0)), True) for j in windows)],
        ]
        blocks: list[Block] = [
            RELU,
            Grid("", [say("window"), *(str(j + 1) for j in windows)], rows),
        ]
        for group in range(first, len(kept))[: 2 if size < 4 else 1]:
            members = joined(map(number, sums[group * size :][:size].clip(0)), ", ")
            name = self.network.unit_names[2][group * len(self.K) + self.kernel]
            blocks.append(Working([name, *[f"max{{{members}}}"] * (size > 1), number(kept[group])]))
        key = Sentence(say("The rings are the values that pooling keeps."), True, "key")
        return Frame(say("ReLU and pooling"), [*blocks, key], say("Which values go on?"))

    def picture(self, figure: FigureBase, later_on: dict[int, Array]) -> Axes:
        """The spectrum, on the axes returned, above its sums. `later_on` has weights by step."""
        above, below = figure.subplots(2, sharex=True)
        x, width = draw.variable_axis(below, self.network.samples.variables), self.K.shape[1] - 1
        look = "o-" if len(x) <= 20 else "-"
        above.plot(x, self.pooled.x, look, c=draw.INK, lw=1.2, ms=5)
        above.set_ylabel(say("input"))
        for k, step in enumerate(self.slides, 1):
            self.shade(above, step.first, draw.posed_in(k))
        centres, ink = window_centres(x, width), draw.colour(self.kernel)
        until, done = min(later_on, default=1e9), 0
        for k, step in enumerate(self.slides, 1):
            part, done = slice(done, step.first + 1), step.first
            sums, url = self.pooled.sums[part, self.kernel], draw.during((k, self.count))
            below.plot(centres[part], sums, look, c=ink, lw=1.2, ms=5, url=url)
            below.plot(centres[done], sums[-1], "o", c=draw.ORANGE, ms=8, url=draw.answer_to(k))
        found(below, self.network, x, self.pooled, draw.during((self.count, until)), self.kernel)
        for w, url in zip(
            later_on.values(), draw.in_turn(later_on) if later_on else [], strict=True
        ):
            found(below, self.network, x, self.network.pooled(w, self.pooled.x), url)
        below.axhline(0, c=draw.GREY, lw=0.8)
        below.set_ylabel(say("sums"))
        return cast("Axes", above)

    def shade(self, ax: Axes, window: int, url: str) -> None:
        x = np.asarray(ax.lines[0].get_xdata())
        inside = x[window : window + self.network.convolution.width]
        half = np.ptp(x) / max(len(x) - 1, 1) / 2
        span = inside.min() - half, inside.max() + half
        ax.axvspan(*span, color=draw.ORANGE, alpha=0.2, lw=0, url=url)


def window_centres(x: Array, width: int) -> Array:
    return np.convolve(x, np.ones(width) / width, "valid")


def kernels(network: ConvNet) -> Iterator[tuple[int, str]]:
    return enumerate(network.unit_names[1][:DRAWN])


def found(
    ax: Axes, network: ConvNet, x: Array, step: Pooled, url: str | None, ringed: int | None = None
) -> None:
    """Each kernel's sums after ReLU, with rings on what pooling keeps of one."""
    centres, size = window_centres(x, network.convolution.width), network.pooling.size
    look = "o-" if len(x) <= 20 else "-"
    for i, name in kernels(network):
        values = step.sums[:, i].clip(0)
        ax.plot(centres, values, look, c=draw.colour(i), lw=1.2, ms=5, label=name, url=url)
    if ringed is not None:
        sums, groups = step.sums[:, ringed], len(step.kept)
        ax.plot(centres, sums, ":", c=draw.colour(ringed), lw=1, url=url)
        winners = sums[: groups * size].clip(0).reshape(groups, size).argmax(axis=1)
        spots = centres[winners + size * np.arange(groups)], step.kept[:, ringed]
        ms = 11 if groups <= 10 else 5 if groups <= 50 else 0
        ax.plot(*spots, "o", mfc="none", mec=draw.INK, ms=ms, url=url)
