"""One sample's way through a trained network."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from chemolab.algorithms.network import Answer, Layer, Network
from chemolab.explain import drawing as draw
from chemolab.explain.classification import classifier as shared
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.explain.networks.network import LOGISTIC, layer_workings, meaning
from chemolab.explain.networks.network_diagram import Diagram
from chemolab.explain.story import Story, corner, measurements
from chemolab.inputs import Samples
from chemolab.numerals import number
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def last_layer(model: Network, sample: Samples, step: Layer) -> Frame:
    coding = model.coding
    outputs = [*zip(coding.units, model.answers(sample.X)[0], strict=True)]
    *before, W = model.shape.tables(model.w)
    blocks: list[Block] = [*layer_workings(model, len(before), W, step.inputs, step.outputs)]
    blocks.append(meaning(model))
    if coding.of_classes:
        outputs = sorted(outputs, key=lambda unit: -unit[1])[:5]
    header = ["", say("output") if coding.of_classes else say("in its own unit")]
    blocks.append(Grid("", header, [[Cell(str(n)), Cell(number(x))] for n, x in outputs], True))
    if coding.of_classes:
        winner = shared.class_name(model.training, int(coding.decide(step.outputs[None])[0]))
        blocks += [
            Sentence(say("The answer is “{winner}”.", winner=winner), True),
            *shared.if_far(model.training, sample),
        ]
    return Frame(say("The output layer"), blocks, say("What is its answer?"))


class AnswerStory(Story[Answer]):
    @property
    def title(self) -> str:
        return say("{name} through the trained network", name=self.run.sample.names[0])

    def opening(self) -> Frame:
        return Frame(
            say("Start"), [measurements(self.run.sample, self.run.sample.X, say("New")), LOGISTIC]
        )

    def worked(self, k: int) -> Frame:
        model, step = self.run.model, self.run.steps[k - 1]
        if k == len(self.run.steps):
            return last_layer(model, self.run.sample, step)
        W = model.shape.tables(model.w)[k - 1]
        table = corner("", [say("output")], model.unit_names[k], step.outputs[None], outcome=True)
        return Frame(
            say("Hidden layer {number}", number=k),
            [*layer_workings(model, k - 1, W, step.inputs, step.outputs), table],
            say("What does each unit give?"),
        )

    def scene(self, figure: Figure) -> str:
        self.plot(draw.one_panel(figure, 4.8, 3.3))
        return say("The network, with each unit's output.")

    def plot(self, ax: Axes, **options: Any) -> None:
        diagram = Diagram(ax, self.run.model)
        diagram.weights(self.run.model.w)
        diagram.values([self.run.steps[0].inputs])
        for k, step in enumerate(self.run.steps, 1):
            diagram.values([step.outputs], k, draw.since(k))

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 6.0, 3.6
