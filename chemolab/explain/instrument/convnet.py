"""A convolutional network's training, and its answer to one spectrum."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from chemolab.algorithms.convnet import ConvAnswer, ConvNet
from chemolab.algorithms.network import Backward, Changed, Forward, Layer
from chemolab.algorithms.training import Epoch
from chemolab.checks import choice
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Frame, Sentence, Working
from chemolab.explain.instrument import sliding
from chemolab.explain.networks import network as dense
from chemolab.explain.networks import training
from chemolab.explain.networks.network_answer import last_layer
from chemolab.explain.story import Story, measurements
from chemolab.explain.words import dot, operand
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure, FigureBase


class ConvNetStory(Story[ConvNet]):
    plot_options = ("show",)

    def __init__(self, run: ConvNet) -> None:
        super().__init__(run)
        self.log, self.first = run.log, len(run.steps) - len(run.log.epochs)
        self.steps_in_print = not self.log.epochs

    @cached_property
    def sliding(self) -> sliding.Sliding:
        return sliding.Sliding(self.run, self.log.updates[0].move.at, self.run.steps)

    @property
    def title(self) -> str:
        return say("Training a convolutional network")

    def played(self) -> Sequence[int]:
        return training.played(self.log, self.first)

    def opening(self) -> Frame:
        run = self.run
        blocks = [*sliding.layout(run), dense.meaning(run)]
        blocks += training.plan(self.log, len(run.samples))
        if len(run.samples) > 1 and self.log.updates:
            text = later("The first steps follow {name}. The other samples go the same way.")
            name = run.samples.names[self.log.updates[0].rows[0]]
            blocks.append(Sentence(say(text, name=name), tone="aside"))
        return Frame(say("Start"), blocks)

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        if isinstance(step, Epoch):
            return training.epoch_frame(self.log, step)
        if isinstance(step, Changed):
            ending = training.ending(self.log) if k == len(self.run.steps) else []
            title = say("Update {number}: the weights change", number=1)
            return Frame(title, [*self._changes(step), *ending], say("Which weights move most?"))
        if isinstance(step, Backward):
            title = say("Update {number}: backward", number=1)
            return Frame(title, self._backward(step), say("Which windows are to blame?"))
        if isinstance(step, Forward):
            V = self.run.shape.tables(step.update.move.at)[2]
            text = later("What pooling kept of {name} goes into the output, as in any network.")
            blocks: list[Block] = [
                Sentence(say(text, name=self.run.samples.names[step.update.rows[0]])),
                *dense.layer_workings(self.run, 2, V, *step.values[2:]),
                dense.loss_working(step),
            ]
            return Frame(say("The output layer"), blocks, say("What comes out?"))
        return self.sliding.frame(k)

    def _blamed(self, step: Backward) -> tuple[list[int], Array]:
        """The followed kernel's windows that have a δ, and the δ of every window."""
        deltas = step.deltas[0].reshape(self.sliding.pooled.sums.shape)[:, self.sliding.kernel]
        return np.flatnonzero(deltas).tolist(), deltas

    def _backward(self, step: Backward) -> list[Block]:
        run, (blamed, deltas) = self.run, self._blamed(step)
        blocks: list[Block] = []
        for name, o, t, delta in zip(
            run.unit_names[3][: dense.WORKED],
            step.values[3],
            step.target,
            step.deltas[2],
            strict=False,
        ):
            error = f"{operand(o)} − {operand(t)}"
            sums = error if run.shape.linear else f"({error}) × {operand(o)} × (1 − {operand(o)})"
            blocks.append(Working([f"δ({name})", sums, number(delta)]))
        text = say(
            "Blame goes back only to the windows that pooling kept, and ReLU lets it through "
            "only where the sum was positive. Every other window has δ = 0."
        )
        blocks.append(Sentence(text, True))
        V = run.shape.tables(step.update.move.at)[2]
        for j in blamed[: dense.WORKED]:
            place = j // run.pooling.size * run.convolution.kernels + self.sliding.kernel
            blocks.append(
                Working([f"δ({j + 1})", dot(V[:, place], step.deltas[2]), number(deltas[j])])
            )
        return blocks

    def wires(self) -> dict[str, int]:
        """Each weight's place in the long list, by name: one kernel's, and then the output's."""
        run, kernel = self.run, self.sliding.kernel
        places, _, kept, outputs = run.unit_names
        K, _, V = run.shape.tables(np.arange(run.shape.count))  # type: ignore[arg-type]
        bias = [say("bias")] * run.shape.bias
        own = zip((f"{self.sliding.name} {w}" for w in [*places, *bias]), K[kernel], strict=False)
        rest = zip((f"{p} → {outputs[0]}" for p in [*kept, *bias]), V[0], strict=False)
        return {name: int(place) for name, place in [*own, *rest]}

    def _changes(self, step: Changed) -> list[Block]:
        update, (blamed, deltas) = step.update, self._blamed(step)
        shown = dict([*self.wires().items()][: sliding.SHOWN])
        name, place = next(iter(shown.items()))
        text = say(
            "A kernel's weight was used at every window. So its gradient g adds up, over the "
            "windows, δ times the point that lay under it."
        )
        gradient = f"g({name})"
        if len(update.rows) > 1:
            text += " " + say("That is then averaged over the samples.")
            gradient = say("this sample’s g({weight})", weight=name)
        d, x = deltas[blamed], step.values[0][blamed]
        count = self.run.shape.count - (not self.run.shape.bias) * sum(self.run.shape.sizes[1:])
        return [
            Sentence(text),
            Working([gradient, *[dot(d, x)] * bool(blamed), number(float(d @ x))]),
            *training.change_workings(self.log, update, place, "w"),
            *training.if_undone(update),
            dense.changes(update, shown, whole=len(shown) == count),
        ]

    def closing(self) -> Frame:
        return Frame(say("The training"), training.summary(self.log))

    def scene(self, figure: Figure) -> str:
        steps = {k: self.run.steps[k - 1] for k in self.played()}
        epochs = {k: step for k, step in steps.items() if isinstance(step, Epoch)}
        if not self.log.updates:  # the very first move ran away
            training.loss_curve(draw.one_panel(figure), self.log)
            return say("The loss, epoch by epoch.")
        figure.set_size_inches(4.8, 5.2 if epochs else 3.8)
        text = say("The spectrum with the window on it, and below, the kernels' sums.")
        if not epochs:
            self._picture(figure, {})
            return text
        grid = figure.add_gridspec(2, height_ratios=[3.4, 1.8])
        above, below = (figure.add_subfigure(grid[i], frameon=False) for i in (0, 1))
        self._picture(above, {k: step.w for k, step in epochs.items() if step.w is not None})
        times = {step.number: k for k, step in epochs.items()}
        training.loss_curve(below.add_subplot(), self.log, times)
        return text + " " + say("Below, the loss epoch by epoch.")

    def _picture(self, figure: FigureBase, later_on: dict[int, Array]) -> None:
        ax, k = self.sliding.picture(figure, later_on), self.first - 1
        blamed, _ = self._blamed(cast(Backward, self.run.steps[k - 1]))
        for window in blamed[: dense.WORKED]:
            self.sliding.shade(ax, window, draw.during((k, k + 1.5)))

    def plot(self, ax: Axes, **options: Any) -> None:
        run = self.run
        kinds = ["loss", "kernels", *["fit"] * (not run.coding.of_classes)]
        match choice("show", options.get("show", "loss"), kinds):
            case "loss":
                training.loss_curve(ax, self.log)
            case "fit":
                dense.fitted_curve(ax, run)
            case "kernels":
                K, places = run.shape.tables(run.w)[0], np.arange(run.convolution.width) + 1
                for i, name in sliding.kernels(run):
                    ax.plot(places, K[i, :-1], marker=draw.marker(i), c=draw.colour(i), label=name)
                ax.axhline(0, c=draw.GREY, lw=0.8)
                ax.locator_params("x", integer=True)
                draw.label_axes(ax, say("place in the window"), say("weight"))
                ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return (5.4, 4.2) if options.get("show") == "fit" else (6.0, 3.3)


class ConvAnswerStory(Story[ConvAnswer]):
    def __init__(self, run: ConvAnswer) -> None:
        super().__init__(run)
        self.sliding = sliding.Sliding(run.model, run.model.w, run.steps)

    @property
    def title(self) -> str:
        return say("{name} through the trained network", name=self.run.sample.names[0])

    def opening(self) -> Frame:
        new = measurements(self.run.sample, self.run.sample.X, say("New"))
        return Frame(say("Start"), [new, *sliding.layout(self.run.model)])

    def worked(self, k: int) -> Frame:
        if isinstance(step := self.run.steps[k - 1], Layer):
            return last_layer(self.run.model, self.run.sample, step)
        return self.sliding.frame(k)

    def scene(self, figure: Figure) -> str:
        figure.set_size_inches(4.8, 3.8)
        self.sliding.picture(figure, {})
        return say("The spectrum with the window on it, and below, the kernels' sums.")

    def plot(self, ax: Axes, **options: Any) -> None:
        x = draw.variable_axis(ax, self.run.sample.variables)
        sliding.found(ax, self.run.model, x, self.sliding.pooled, None)
        ax.set_ylabel(say("sums, after ReLU"))
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 6.0, 3.3
