"""Back-propagation: values forward, errors back, and each weight's change."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.network import Backward, Changed, Forward, Network
from chemolab.algorithms.training import Epoch, Update
from chemolab.checks import InputError, choice
from chemolab.explain import drawing as draw
from chemolab.explain.classification import classifier as shared
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.networks import training
from chemolab.explain.networks.network_diagram import NUMBERED, Diagram
from chemolab.explain.story import Story
from chemolab.explain.words import dot, joined, operand, squared_gaps, vector
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LOGISTIC = Formula(later(r"\text{output}=\frac{1}{1+e^{-\text{net}}}"))
DELTAS = Formula(r"\delta_o=(o-t)\,o\,(1-o)\qquad\delta_h=\Big(\sum w\,\delta\Big)\,h\,(1-h)")
LINEAR_DELTAS = Formula(r"\delta_o=o-t\qquad\delta_h=\Big(\sum w\,\delta\Big)\,h\,(1-h)")
WORKED, LISTED = 2, 9  # units of a layer, and weights of an update


def layer_workings(
    network: Network, layer: int, W: Array, inputs: Array, outputs: Array
) -> Iterator[Working]:
    is_linear = network.shape.linear and layer == len(network.shape.sizes) - 2
    for name, w, output in zip(network.unit_names[layer + 1][:WORKED], W, outputs, strict=False):
        net = w[:-1] @ inputs + w[-1]
        sums = dot(w[:-1], inputs) + (f" + {operand(w[-1])}" if network.shape.bias else "")
        yield Working([name if is_linear else f"net({name})", sums, number(net)])
        if not is_linear:
            yield Working([name, f"1 / (1 + exp({number(-net)}))", number(output)])


def meaning(network: Network) -> Sentence:
    coding = network.coding
    if not coding.of_classes:
        text = (
            later("The output only adds up. Its target t is {names}, autoscaled.")
            if isinstance(coding.spread, np.ndarray)
            else later("The output's target t is the given value of {names}.")
        )
        return Sentence(say(text, names=joined(map(str, coding.names), ", ")))
    if len(coding.names) == 2:
        text = later("The target t is 0 for “{first}”, and 1 for “{second}”.")
        return Sentence(say(text, first=coding.names[0], second=coding.names[1]))
    return Sentence(
        say("Each class has an output unit, whose target t is 1 for that class and else 0.")
    )


def loss_working(step: Forward) -> Working:
    o, t = step.values[-1], step.target
    squares = squared_gaps(o, t, most=3)
    return Working([say("loss E"), f"[{squares}] / 2", number(((o - t) ** 2).sum() / 2)])


def changes(update: Update, places: dict[str, int], whole: bool) -> Grid:
    """The named weights, before and after."""
    move = update.move
    rows = [
        [
            Cell(name),
            Cell(number(update.w[i])),
            *(Cell(number(x[i]), True) for x in (move.g, move.change)),
            Cell(number(update.w[i] + move.change[i]), True, "new"),
        ]
        for name, i in places.items()
    ]
    caption = "" if whole else say("The first {count} weights", count=len(rows))
    return Grid(caption, ["", "w", "g", "Δw", say("new w")], rows)


class NetworkStory(Story[Network]):
    plot_options = ("show",)

    def __init__(self, run: Network) -> None:
        super().__init__(run)
        self.log, self.names, self.first = run.log, run.unit_names, 3 * len(run.log.updates)
        self.steps_in_print = not self.log.epochs

    @property
    def title(self) -> str:
        return say(
            "Back-propagation in a {shape} network", shape="-".join(map(str, self.run.shape.sizes))
        )

    def played(self) -> Sequence[int]:
        return training.played(self.log, self.first)

    def opening(self) -> Frame:
        blocks: list[Block] = [meaning(self.run), *training.plan(self.log, len(self.run.samples))]
        if (largest := abs(self.run.samples.X).max()) > 30:
            text = later(
                "The inputs reach {largest}. Such values hold a logistic unit at 0 or 1, where it "
                "cannot learn. Scale the table first."
            )
            blocks.append(Sentence(say(text, largest=float(largest)), tone="caution"))
        key = say("A wider wire has a larger weight, and a broken one is negative.")
        if self.run.shape.bias:
            key += " " + say("Biases are not drawn.")
        return Frame(say("Start"), [*blocks, Sentence(key, tone="key")])

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        if isinstance(step, Epoch):
            return training.epoch_frame(self.log, step)
        assert isinstance(step, Forward)
        layers, count = self.run.shape.tables(step.update.move.at), (k + 2) // 3
        if isinstance(step, Changed):
            ending = training.ending(self.log) if k == len(self.run.steps) else []
            return Frame(
                say("Update {number}: the weights change", number=count),
                [*self._changes(step), *ending],
                say("Which weights move most?"),
            )
        if isinstance(step, Backward):
            return Frame(
                say("Update {number}: backward", number=count),
                self._backward(step, layers),
                say("How much is each unit to blame?"),
                say(
                    "Out came {o}, and the target is {t}.",
                    o=joined(map(number, step.values[-1]), ", ", 4),
                    t=joined(map(number, step.target), ", ", 4),
                ),
            )
        return Frame(
            say("Update {number}: forward", number=count),
            self._forward(step, layers),
            say("What comes out?"),
        )

    def _forward(self, step: Forward, layers: list[Array]) -> list[Block]:
        rows = step.update.rows
        name = self.run.samples.names[rows[0]]
        text = say("{name} goes in as {x}.", name=name, x=vector(step.values[0], 4))
        if len(rows) > 1:
            rest = later("The rest of the {count:,} samples in this update go the same way.")
            text += " " + say(rest, count=len(rows))
        blocks: list[Block] = [Sentence(text), LOGISTIC]
        for layer, W in enumerate(layers):
            blocks += layer_workings(self.run, layer, W, step.values[layer], step.values[layer + 1])
        return [*blocks, loss_working(step)]

    def _backward(self, step: Backward, layers: list[Array]) -> list[Block]:
        linear = self.run.shape.linear
        text = say(
            "A unit's δ says how fast the loss rises with its net input. Start at the output, and "
            "go back."
        )
        blocks: list[Block] = [Sentence(text), LINEAR_DELTAS if linear else DELTAS]
        for layer in reversed(range(len(layers))):
            is_last = layer == len(layers) - 1
            for j, name in enumerate(self.names[layer + 1][:WORKED]):
                value = operand(step.values[layer + 1][j])
                blame = (
                    f"{value} − {operand(step.target[j])}"
                    if is_last
                    else dot(layers[layer + 1][:, j], step.deltas[layer + 1])
                )
                sums = blame if linear and is_last else f"({blame}) × {value} × (1 − {value})"
                blocks.append(Working([f"δ({name})", sums, number(step.deltas[layer][j])]))
        text = say("The δs go back through the old weights. No weight has changed yet.")
        return [*blocks, Sentence(text, tone="aside")]

    def wires(self) -> Iterator[tuple[int, str, int, int, int]]:
        """Each weight's place in the long list, its name, its layer, its unit and its input."""
        places = self.run.shape.tables(np.arange(self.run.shape.count))  # type: ignore[arg-type]
        for layer in reversed(range(len(places))):
            sources = [*self.names[layer], *[say("bias")] * self.run.shape.bias]
            for j, unit in enumerate(self.names[layer + 1]):
                for i, source in enumerate(sources):
                    yield int(places[layer][j, i]), f"{source} → {unit}", layer, j, i

    def _changes(self, step: Changed) -> list[Block]:
        update = step.update
        wires = list(islice(self.wires(), 13))
        shown = wires if len(wires) <= 12 else wires[:LISTED]
        place, name, layer, j, i = wires[0]
        own = step.deltas[layer][j] * step.values[layer][i]
        product = f"{operand(step.deltas[layer][j])} × {operand(step.values[layer][i])}"
        text = say("A weight's gradient g is its unit's δ times the value that it carries.")
        gradient = f"g({name})"
        if len(update.rows) > 1:
            text = say(
                "A weight's gradient g is its unit's δ times the value that it carries, averaged "
                "over the samples."
            )
            gradient = say("this sample’s g({weight})", weight=name)
        return [
            Sentence(text),
            Working([gradient, product, number(own)]),
            *training.change_workings(self.log, update, place, "w"),
            *training.if_undone(update),
            changes(update, {name: i for i, name, *_ in shown}, whole=shown is wires),
        ]

    def closing(self) -> Frame:
        return Frame(say("The training"), training.summary(self.log))

    def scene(self, figure: Figure) -> str:
        played, log = self.played(), self.log
        if log.epochs:
            ax, below = draw.panels(figure, 3.3, 2)
        else:
            ax = draw.one_panel(figure, 4.2, 3.2)
        diagram, weights, times = Diagram(ax, self.run), {0: log.weights[0]}, {}
        for k in played:
            step = self.run.steps[k - 1]
            if isinstance(step, Epoch):
                times[step.number] = k
                weights |= {} if step.w is None else {k: step.w}
            elif isinstance(step, Changed):
                weights[k] = step.update.w + step.update.move.change
            elif isinstance(step, Backward):
                diagram.deltas(step.deltas, draw.during((k, k + 1.5)))
            elif isinstance(step, Forward):
                diagram.values(step.values[:1], 0, draw.during((k - 0.5, k + 2.5)))
                diagram.values(step.values[1:], 1, draw.during((k, k + 2.5)))
        for w, url in zip(weights.values(), draw.in_turn(weights), strict=True):
            diagram.weights(w, url)
        if log.epochs:
            training.loss_curve(below, log, times)
        network = say("The network's units and wires, with their values and weights.")
        return network + " " + say("Below, the loss epoch by epoch.") if log.epochs else network

    def plot(self, ax: Axes, **options: Any) -> None:
        run = self.run
        show = choice("show", options.get("show", "loss"), ["loss", "network", "fit"])
        if show == "loss":
            training.loss_curve(ax, self.log)
        elif show == "network":
            Diagram(ax, run).weights(run.w)
        elif run.coding.of_classes:
            shared.shade(ax, shared.regions(shared.class_map(ax, run.training), run))
        else:
            fitted_curve(ax, run)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        if options.get("show") == "network" and max(self.run.shape.sizes) <= NUMBERED:
            return 4.6, 2.8
        return (5.4, 4.2) if options.get("show") == "fit" else (draw.WIDTH, 3.3)


def fitted_curve(ax: Axes, run: Network) -> None:
    """The curve through the samples or, for several variables, predicted against measured."""
    if len(run.coding.names) > 1:
        raise InputError(say("A fit is drawn for one target, and this network has several."))
    X, y = run.samples.X, (run.coding.centre + run.coding.spread * run.examples.Y)[:, 0]
    if X.shape[1] == 1:
        x = np.linspace(X.min(), X.max(), 200)
        ax.plot(X, y, "o", c=draw.INK, ms=4)
        ax.plot(x, run.answers(x[:, None]), c=draw.ORANGE)
        draw.label_axes(
            ax, run.samples.variables[0] if run.samples.has_header else "x", run.coding.names[0]
        )
    else:
        ax.plot(y, run.answers(X), "o", c=draw.BLUE, ms=3, alpha=0.5)
        ax.axline((y.mean(), y.mean()), slope=1, c=draw.GREY)
        draw.label_axes(ax, say("{name}, measured", name=run.coding.names[0]), say("predicted"))
