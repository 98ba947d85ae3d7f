"""One sample's way through a network of integers, with one unit of each layer worked in full."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from math import ldexp
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms import integers
from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.fixed_point import Entry, FixedAnswer, Summed
from chemolab.algorithms.integers import Passage, limits
from chemolab.algorithms.layers import relu
from chemolab.explain import drawing as draw
from chemolab.explain.classification import classifier as shared
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence, Working
from chemolab.explain.instrument import fixed_point as told
from chemolab.explain.instrument.fixed_point import SHOWN, scale, unrounded, whole
from chemolab.explain.story import Story
from chemolab.explain.words import first_of, joined, operand
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def held(n: Any) -> str:
    return f"({whole(n)})" if n < 0 else whole(n)


class FixedAnswerStory(Story[FixedAnswer]):
    def __init__(self, run: FixedAnswer) -> None:
        super().__init__(run)
        self.model, self.network, self.bits = run.model, run.model.network, run.model.bits

    @cached_property
    def floats(self) -> list[Array]:
        """The inputs, and each layer's outputs, in the network that was converted."""
        return self.network.shape.values(self.network.w, self.network.inputs(self.run.sample.X[0]))

    @property
    def title(self) -> str:
        text = later("{name} through integers of {bits} bits")
        return say(text, name=self.run.sample.names[0], bits=self.bits)

    def opening(self) -> Frame:
        return told.the_start(self.model)

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        if isinstance(step, Entry):
            return self._entry(step)
        assert isinstance(step, Passage)
        i = self.model.stages.index(step.stage)
        if isinstance(step, Summed):
            title = say("Layer {layer}: the accumulator", layer=i + 1)
            return Frame(title, [*self._sum(step, i)], say("Will the sum fit in so few bits?"))
        if k == len(self.run.steps):
            return Frame(say("Reading the answer"), [*self._read(step)], say("What is its answer?"))
        if isinstance(step.stage.layer, Pooling):
            title = say("Layer {layer}: pooling", layer=i + 1)
            return Frame(title, self._pool(step, step.stage.layer), say("Which one is kept?"))
        title = say("Layer {layer}: the shift", layer=i + 1)
        return Frame(title, [*self._shift(step, i)], say("Which integer goes on?"))

    def _entry(self, step: Entry) -> Frame:
        x, count = step.inputs, int(self.model.cut_off(self.run.sample.X)[0, 0])
        text = later("The inputs have the scale {scale}, which was fixed by the training samples.")
        blocks: list[Block] = [
            Sentence(say(text, scale=scale(step.e))),
            told.as_integers(
                self.run.sample.variables, x, step.e, self.bits, told.around_largest(x)
            ),
        ]
        return Frame(
            say("The inputs become integers"),
            [*blocks, *self._caution(count, len(x))],
            say("Do they all fit?"),
        )

    def _caution(self, count: int, of: int) -> list[Sentence]:
        text = later("Too large for the scale, and so saturated: {count:,} of {of:,}.")
        return [Sentence(say(text, count=count, of=of), True, "caution")] * bool(count)

    def _followed(self, step: Passage) -> int:
        """The first unit; but of windows, and of classes, the one with the largest sum."""
        is_vote = self.network.coding.of_classes and step.stage is self.model.stages[-1]
        is_window = isinstance(step.stage.layer, Convolution)
        return int(step.sums.argmax()) if is_vote or is_window else 0

    def _sum(self, step: Passage, i: int) -> Iterator[Block]:
        stage, place, names = step.stage, self._followed(step), self.network.unit_names
        (window, unit), x = divmod(place, len(stage.W)), step.inputs
        name, heads = names[i + 1][unit], names[i]
        if isinstance(stage.layer, Convolution):
            x = stage.layer.windows(x)[window]
            heads = [*map(str, self.run.sample.variables[window : window + len(x)])]
            text = later("We follow the largest sum: {unit}, on the window from {first}.")
            yield Sentence(say(text, unit=name, first=heads[0]))
        (*w, bias), real = stage.W[unit], self.network.shape.tables(self.network.w)[i][unit]
        shown = min(len(x), SHOWN)
        rows = {
            say("weight"): map(number, real[:shown]),
            f"× {scale(stage.e_weights)} ≈": map(whole, w[:shown]),
            say("input"): map(whole, x[:shown]),
        }
        cells = [[Cell(head), *map(Cell, row)] for head, row in rows.items()]
        yield Grid(first_of(shown, len(x)), [name, *heads[:shown]], cells)
        terms = joined((f"{held(a)} × {held(b)}" for a, b in zip(w, x, strict=True)), most=9)
        if self.network.shape.bias:
            yield told.bias_working(stage, real[-1], unit)
            terms += f" + {held(bias)}"
        total = int(step.sums[place])
        yield Working([say("accumulator"), terms, whole(total)])
        text = later("This sum takes {needed} bits. The accumulator has {bits}: room for any sum.")
        needed = max(total, ~total).bit_length() + 1
        yield Sentence(say(text, needed=needed, bits=self.model.accumulator), True)

    def _shift(self, step: Passage, i: int) -> Iterator[Block]:
        stage, place = step.stage, self._followed(step)
        total, output = int(step.sums[place]), int(step.outputs[place])
        text = later(
            "The accumulator holds {sum}, on the scale {inputs} × {weights}. A shift of {shift} "
            "brings it to the scale {net}."
        )
        scales = {"inputs": stage.e_inputs, "weights": stage.e_weights, "net": stage.e_net}
        named = {name: scale(e) for name, e in scales.items()}
        yield Sentence(say(text, sum=whole(total), shift=stage.shift, **named))
        quotient = unrounded(ldexp(total, -stage.shift))
        yield Working(["net", f"{whole(total)} / {scale(stage.shift)}", quotient])
        near = integers.shifted(step.sums, stage.shift)[place]
        net = integers.saturated(near, self.bits)
        text = later("That rounds to {near}, which fits.")
        if net != near:
            text = later("That rounds to {near}, which does not fit, and saturates at {net}.")
        yield Sentence(say(text, near=whole(near), net=whole(net)), True)
        if stage.table.size:
            yield from self._look_up(stage.table, int(net), output)
        elif stage.layer.activation is relu:
            yield Sentence(say("ReLU gives {output}.", output=whole(output)), True)
            count = int((integers.shifted(step.sums, stage.shift) > limits(self.bits)[1]).sum())
            yield from self._caution(count, len(step.sums))
        value = number(ldexp(output, -stage.e_outputs))
        yield Working([say("value"), f"{whole(output)} / {scale(stage.e_outputs)}", value])
        text = later("In floating point, this unit gives {value}.")
        yield Sentence(say(text, value=number(self.floats[i + 1][place])), True, "aside")

    def _look_up(self, table: integers.Whole, net: int, output: int) -> Iterator[Block]:
        low, gap = limits(self.bits)[0], 1 << integers.spare_bits(self.bits)
        row = (net - low) // gap
        shown = range(max(row - 1, 0), min(row + 2, len(table)))
        used = (row, row + 1) if net % gap else (row,)
        cells = [Cell(whole(table[j]), mark="chosen" if j in used else "") for j in shown]
        header = ["net", *(whole(low + j * gap) for j in shown)]
        yield Grid(say("From the look-up table"), header, [[Cell(say("output")), *cells]], True)
        if net % gap:
            a, b = table[row : row + 2]
            between = f"{a} + ({b} − {a}) × {net % gap} / {gap} ≈ {output}"
            yield Working([say("output"), between])

    def _pool(self, step: Passage, layer: Pooling) -> list[Block]:
        place = int(step.outputs.argmax())
        group = joined(
            map(whole, layer.members(step.inputs).reshape(layer.size, -1)[:, place]), ", "
        )
        text = later(
            "Pooling only compares, so nothing is rounded and the scale stays. One group holds "
            "{group}."
        )
        return [
            Sentence(say(text, group=group)),
            Sentence(say("It keeps {output}.", output=whole(step.outputs[place])), True),
        ]

    def _read(self, step: Passage) -> Iterator[Block]:
        coding, X, e = self.network.coding, self.run.sample.X, step.stage.e_sums
        ours, theirs = self.model.answers(X)[0], self.network.answers(X)[0]
        if coding.of_classes:
            text = later("The class with the largest accumulator wins. No shift is needed.")
            if len(step.sums) == 1:
                text = later("Above 0 the accumulator means “{second}”, and below 0 “{first}”.")
            yield Sentence(say(text, first=coding.names[0], second=coding.names[1]))
            order = np.argsort(-step.sums, kind="stable")[:SHOWN]
            rows = [[Cell(str(coding.units[j])), Cell(whole(step.sums[j]))] for j in order]
            yield Grid("", ["", say("accumulator")], rows)
            winner, before = (
                shared.class_name(self.network.training, int(model.decide(X)[0]))
                for model in (self.model, self.network)
            )
            yield Sentence(say("The answer is “{winner}”.", winner=winner), True)
            text = later("In floating point, it is “{winner}”.")
            yield Sentence(say(text, winner=before), True, "aside")
            return
        text = later("The last accumulator holds {sum}. Only now is its scale taken off.")
        yield Sentence(say(text, sum=whole(step.sums[0])))
        net = ldexp(int(step.sums[0]), -e)
        yield Working(["net", f"{whole(step.sums[0])} / {scale(e)}", number(net)])
        centre, spread = (np.ravel(each)[0] for each in (coding.centre, coding.spread))
        back = f"1 / (1 + exp({number(-net)}))"
        if self.network.shape.linear:
            back = f"{number(centre)} + {operand(spread)} × {operand(net)}"
        yield Working([str(coding.names[0]), back, number(ours[0])])
        answers = zip(coding.names[:SHOWN], ours, theirs, strict=False)
        rows = [[Cell(str(name)), Cell(number(a)), Cell(number(b))] for name, a, b in answers]
        caption = first_of(len(rows), len(ours))
        yield Grid(caption, ["", say("in integers"), say("in floating point")], rows, True)

    def _pictures(self) -> Iterator[tuple[int, str, Array, Array]]:
        """The steps that give integers of so few bits: with a title, exactly, and as held."""
        entry, first = self.run.steps[:2]
        assert isinstance(entry, Entry) and isinstance(first, Passage)
        yield 1, say("The inputs"), entry.inputs * 2.0**entry.e, first.inputs
        for k, step in enumerate(self.run.steps[:-1], 1):
            if isinstance(step, Passage) and not isinstance(step, Summed):
                i = self.model.stages.index(step.stage) + 1
                exact, found = np.ldexp(self.floats[i], step.stage.e_outputs), step.outputs
                layer = step.stage.layer  # a signal is drawn channel by channel
                count = layer.channels if isinstance(layer, Pooling) else len(step.stage.W)
                title = say("What layer {layer} gives", layer=i)
                yield k, title, exact.reshape(-1, count).T, found.reshape(-1, count).T

    def scene(self, figure: Figure) -> str:
        ax, pictures = draw.one_panel(figure, 4.8, 3.3), [*self._pictures()]
        told.integer_axes(ax, self.bits)
        starts = [-1, *(k for k, *_ in pictures[1:]), 1e9]
        for (k, title, exact, found), start, end in zip(pictures, starts, starts[1:], strict=False):
            urls = draw.during((start, end)), draw.during((k, end))
            told.draw_integers(ax, title, exact, found, self.bits, *urls)
        return say("The values of each step as integers, between the two limits.")

    def plot(self, ax: Axes, **options: Any) -> None:
        told.integer_axes(ax, self.bits)
        told.draw_integers(ax, *next(self._pictures())[1:], self.bits, None, None)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 6.0, 3.6
