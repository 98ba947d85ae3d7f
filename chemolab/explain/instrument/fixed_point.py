"""A trained network is converted to integers: each scale, and what the result costs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil, ldexp
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.fixed_point import Entry, FixedPoint
from chemolab.algorithms.integers import Stage, exponent, limits, rounded, saturated
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import Story
from chemolab.explain.words import first_of, operand
from chemolab.labelled import Names
from chemolab.numerals import SUPERSCRIPT, number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHOWN, DRAWN = 5, 400  # values in a table, and in a picture
RULE = Formula(later(r"\text{integer}\approx\text{value}\times\text{scale}"))


def whole(n: Any) -> str:
    """With all its digits."""
    return (str(int(n)) if abs(n) < 2**53 else number(n)).replace("-", "−")


def scale(e: int) -> str:
    return str(1 << e) if 0 <= e <= 16 else f"2{str(e).translate(SUPERSCRIPT)}"


def unrounded(x: float) -> str:
    """With enough decimals to show which way it will round."""
    if not 1 <= abs(x) < 1e9:
        return number(x)
    decimals = next((d for d in range(2, 6) if round(x, d) % 1 != 0.5), 6)
    return f"{x:.{decimals}f}".rstrip("0").rstrip(".").replace("-", "−")


def the_start(model: FixedPoint) -> Frame:
    text = later(
        "With {bits} bits, an integer runs from {low} to {high}. Each value is multiplied by a "
        "power of two, its scale, and rounded. Halves go upwards, and what does not fit stays at "
        "the limit."
    )
    (low, high), x = map(whole, limits(model.bits)), model.samples.X[:1]
    blocks: list[Block] = [Sentence(say(text, bits=model.bits, low=low, high=high)), RULE]
    if not np.array_equal(model.network.inputs(x), x):
        text = later("The inputs are first centred, as in training. That is still floating point.")
        blocks.insert(0, Sentence(say(text), tone="aside"))
    key = say("A ring is a floating-point value times its scale, and a dot is the integer.")
    return Frame(say("Start"), [*blocks, Sentence(key, tone="key")])


def as_integers(names: Sequence[object] | Names, x: Array, e: int, bits: int, first: int) -> Grid:
    """A few values, from the first on, and what becomes of them."""
    shown = range(first, min(first + SHOWN, len(x)))
    near = rounded(x, e)
    held = saturated(near, bits)
    rows = [
        [Cell(say("value")), *(Cell(number(x[i])) for i in shown)],
        [Cell(f"× {scale(e)}"), *(Cell(unrounded(x[i] * 2.0**e), True) for i in shown)],
        [
            Cell(say("integer")),
            *(Cell(whole(held[i]), True, "new" if held[i] == near[i] else "chosen") for i in shown),
        ],
    ]
    part = say("{columns} of {m:,} columns", columns=len(shown), m=len(x))
    return Grid(part * (len(shown) < len(x)), ["", *(str(names[i]) for i in shown)], rows)


def around_largest(x: Array) -> int:
    return int(np.clip(abs(x).argmax() - SHOWN // 2, 0, max(len(x) - SHOWN, 0)))


def bias_working(stage: Stage, bias: float, unit: int) -> Working:
    times = f"{operand(bias)} × {scale(stage.e_inputs)} × {scale(stage.e_weights)}"
    return Working([say("bias"), f"{times} ≈ {whole(stage.W[unit, -1])}"])


def integer_axes(ax: Axes, bits: int) -> None:
    low, high = limits(bits)
    for limit in (low, high):
        ax.axhline(limit, c=draw.GREY, ls="--", lw=1)
    ax.set(xlim=(-0.02, 1.02), ylim=(1.3 * low, -1.3 * low), xticks=[])
    ax.set_yticks(sorted({low, low // 2, 0, -low // 2, high}))
    ax.set_title(" ")  # keeps room for the title of each step
    draw.label_axes(ax, say("one value after another"), say("integer"))


def draw_integers(
    ax: Axes, title: str, exact: Array, held: Array, bits: int, url: str | None, then: str | None
) -> None:
    """Rings for the values times their scale, and `then` dots for the integers."""
    low, high = limits(bits)
    exact, held = exact.ravel()[:DRAWN], held.ravel()[:DRAWN]
    x, size = (np.arange(len(held)) + 0.5) / len(held), 3 if len(held) > 40 else 6
    ax.text(0, 1.02, title, transform=ax.transAxes, va="bottom", weight="bold", url=url)
    rings = exact.clip(1.25 * low, -1.25 * low)
    ax.plot(x, rings, "o", ms=1.8 * size, mfc="none", mec=draw.GREY, mew=0.7, url=url)
    beyond = (exact >= high + 0.5) & (held == high) | (exact < low - 0.5) & (held == low)
    for chosen, look, colour in ((~beyond, "o", draw.BLUE), (beyond, "s", draw.ORANGE)):
        ax.plot(x[chosen], held[chosen], look, ms=size, mew=0, c=colour, url=then)


class FixedPointStory(Story[FixedPoint]):
    @property
    def title(self) -> str:
        return say("A network in integers of {bits} bits", bits=self.run.bits)

    def opening(self) -> Frame:
        return the_start(self.run)

    def _trials(self, largest: float, e: int) -> Iterator[Block]:
        if largest and e == exponent(largest, self.run.bits):
            header = ["", f"× {scale(e)}", f"× {scale(e + 1)}"]
            products = [unrounded(ldexp(largest, each)) for each in (e, e + 1)]
            row = [Cell(number(largest)), Cell(products[0], mark="chosen"), Cell(products[1])]
            yield Grid(say("The largest, times the scale"), header, [row], True)

    def worked(self, k: int) -> Frame:
        run, step = self.run, self.run.steps[k - 1]
        question = say("What is the largest scale at which they all fit?")
        if isinstance(step, Entry):
            text = later("In training, no input was farther from 0 than {largest}.")
            x = step.inputs
            table = as_integers(run.samples.variables, x, step.e, run.bits, around_largest(x))
            blocks = [
                Sentence(say(text, largest=number(run.largest[0]))),
                *self._trials(run.largest[0], step.e),
                replace(table, outcome=True),
            ]
            return Frame(say("The scale of the inputs"), blocks, question)
        assert isinstance(step, Stage)
        i, network = run.stages.index(step), run.network
        W, names = network.shape.tables(network.w)[i], network.unit_names
        sizes = abs(W[:, :-1])
        unit, largest = int(sizes.max(axis=1).argmax()), float(sizes.max())
        w = W[unit, :-1]
        table = as_integers(names[i], w, step.e_weights, run.bits, around_largest(w))
        text = later("The weight farthest from 0 is one of {unit}'s, at {largest}.")
        blocks = [
            Sentence(say(text, unit=names[i + 1][unit], largest=number(largest))),
            *self._trials(largest, step.e_weights),
            replace(table, outcome=True),
            *[bias_working(step, W[unit, -1], unit)] * network.shape.bias,
            Sentence(self._afterwards(i), True),
        ]
        return Frame(say("Weights into layer {layer}", layer=i + 1), blocks, question)

    def _afterwards(self, i: int) -> str:
        stage = self.run.stages[i]
        text = later(
            "The sums will have the scale {sums}. In training the outputs reached {largest}, so a "
            "shift of {shift} brings them to the scale {net}."
        )
        if stage.table.size:
            text = later(
                "The sums will have the scale {sums}. A shift of {shift} brings them to {net}, and "
                "a table of {rows} rows then stands in for the logistic function."
            )
        elif stage is self.run.stages[-1]:
            text = later("The sums will have the scale {sums}. They are read as they are.")
        scales = {"sums": scale(stage.e_sums), "net": scale(stage.e_net)}
        largest = number(self.run.largest[i + 1])
        return say(text, **scales, largest=largest, shift=stage.shift, rows=stage.table.size)

    def closing(self) -> Frame:
        run, coding, X = self.run, self.run.network.coding, self.run.samples.X
        kinds = say("weight"), say("bias"), say("look-up table")
        rows = [
            [Cell(kind), Cell(f"{count:,}"), Cell(str(bits)), Cell(f"{ceil(count * bits / 8):,}")]
            for kind, (count, bits) in zip(kinds, run.stored, strict=True)
            if count
        ]
        text = later("That makes {bytes:,} bytes, against {floats:,} in floating point.")
        blocks: list[Block] = [
            Grid("", ["", say("how many"), say("bits"), say("bytes")], rows),
            Sentence(say(text, bytes=run.bytes, floats=run.float_bytes)),
        ]
        if coding.of_classes:
            text = later(
                "Of the {count:,} training samples, {same:,} get the same class as before."
            )
            same = int((run.decide(X) == run.network.decide(X)).sum())
            return Frame(say("Result"), [*blocks, Sentence(say(text, count=len(X), same=same))])
        gaps = np.sqrt(((run.answers(X) - run.network.answers(X)) ** 2).mean(axis=0))
        text = later("On the training samples, {name} moves by {gap} (root mean square).")
        for name, gap in zip(coding.names[:SHOWN], gaps, strict=False):
            blocks.append(Sentence(say(text, name=name, gap=number(gap))))
        if cut := first_of(min(SHOWN, len(gaps)), len(gaps)):
            blocks.append(Sentence(cut, tone="aside"))
        return Frame(say("Result"), blocks)

    def scene(self, figure: Figure) -> str:
        run, ax = self.run, draw.one_panel(figure, 4.8, 3.3)
        integer_axes(ax, run.bits)
        tables, count = run.network.shape.tables(run.network.w), len(run.steps)
        for k, step in enumerate(run.steps, 1):
            if isinstance(step, Stage):
                i = run.stages.index(step)
                title = say("Weights into layer {layer}", layer=i + 1)
                x, e = tables[i][:, :-1], step.e_weights
            else:
                assert isinstance(step, Entry)
                title, x, e = say("The inputs"), step.inputs, step.e
            url = draw.answer_to(k) if k < count else draw.since(k)
            draw_integers(ax, title, np.ldexp(x, e), rounded(x, e), run.bits, url, url)
        return say("The values of each step as integers, between the two limits.")

    def plot(self, ax: Axes, **options: Any) -> None:
        X = self.run.samples.X
        floats = self.run.network.answers(X)
        ax.plot(*[[floats.min(), floats.max()]] * 2, c=draw.GREY, lw=1)
        ax.plot(floats.ravel(), self.run.answers(X).ravel(), "o", ms=4, mew=0, c=draw.BLUE)
        draw.label_axes(ax, say("in floating point"), say("in integers"), self.title)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 4.8, 4.2
