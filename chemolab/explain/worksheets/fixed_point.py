"""Worksheets of a network in integers: its conversion, and one sample's way through it."""

from collections.abc import Iterator

import numpy as np

from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.fixed_point import FixedPoint
from chemolab.algorithms.layers import logistic, relu
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence
from chemolab.explain.instrument.fixed_answer import FixedAnswerStory
from chemolab.explain.instrument.fixed_point import FixedPointStory, scale
from chemolab.explain.networks.network import LOGISTIC
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import LINE, boxes, find, start, step
from chemolab.run import Array
from chemolab.translation import later, say, say_in

RELU = Formula(later(r"\text{output}=\max(\text{net},0)"))


def _layers(model: FixedPoint) -> Iterator[tuple[int, list[str], list[str], Array]]:
    """Those with weights: each one's number, units, columns and weights in floating point."""
    network, names = model.network, model.network.unit_names
    for k, W in enumerate(network.shape.tables(network.w), 1):
        if W.size:
            columns = [*names[k - 1], *[say("bias")] * network.shape.bias]
            yield k, names[k], columns, W[:, : len(columns)]


def _weights(model: FixedPoint) -> Iterator[Block]:
    for k, units, columns, W in _layers(model):
        yield kit.table(say("Weights into layer {layer}", layer=k), units, columns, W)
    text = say(
        "A bias takes the accumulator's scale: that of the inputs times that of the weights."
    )
    yield from [Sentence(text)] * model.network.shape.bias


@posed.register
def _conversion(story: FixedPointStory) -> Iterator[Frame]:
    model, a_scale = story.run, say_in("of integers", "scale")
    names, largest, notes = [say("The inputs")], [model.largest[0]], list[Block]()
    for k, stage in enumerate(model.stages[:-1], 1):
        if stage.table.size:
            text = later("The outputs of logistic units have the scale {scale}.")
            notes = [Sentence(say(text, scale=scale(stage.e_outputs)))]
        elif stage.W.size:
            names.append(say("What layer {layer} gives", layer=k))
            largest.append(model.largest[k])
    seen = kit.table("", names, [say("largest in training")], np.array(largest)[:, None])
    yield start(story, seen, *notes, *_weights(model))
    question = say("What is the largest scale at which they all fit?")
    yield step(question, "", boxes("", ["", a_scale], names))
    for k, units, columns, _ in _layers(model):
        title = say("Weights into layer {layer}", layer=k)
        yield step(title, "", *find(a_scale), boxes(say("in integers"), ["", *columns], units))


def _scales(model: FixedPoint) -> Grid:
    rows = []
    for k, stage in enumerate(model.stages, 1):
        exponents = stage.e_inputs, stage.e_weights, stage.e_net, stage.e_outputs
        if stage.W.size:
            rows.append([Cell(str(k)), *(Cell(scale(e)) for e in exponents)])
    header = [say("layer"), say("input"), say("weight"), "net", say("output")]
    return Grid(say("The scales"), header, rows)


@posed.register
def _answer(story: FixedAnswerStory) -> Iterator[Frame]:
    model, network, sample = story.model, story.network, story.run.sample
    coding, inputs = network.coding, story.floats[0][None]
    givens = [kit.table(say("The inputs"), sample.names, sample.variables, inputs), _scales(model)]
    givens += _weights(model)
    used = {layer.activation for layer in network.shape.layers}
    givens += [rule for function, rule in ((relu, RELU), (logistic, LOGISTIC)) if function in used]
    if coding.of_classes:
        units = [
            [Cell(u), Cell(str(c))]
            for u, c in zip(network.unit_names[-1], coding.units, strict=True)
        ]
        givens.append(Grid("", ["", say("class")], units[: kit.MOST_ROWS]))
    elif network.shape.linear:
        scaling = np.column_stack([coding.centre, coding.spread])
        givens.append(kit.table(say("Targets"), coding.names, [say("mean"), "s"], scaling))
    yield start(story, *givens)
    integer = [say("integer")]
    yield step(say("The inputs become integers"), "", boxes("", ["", *sample.variables], integer))
    for k, stage in enumerate(model.stages, 1):
        names, layer = network.unit_names[k], stage.layer
        if isinstance(layer, Pooling):
            text = say("Keep the largest of every {count} in a row.", count=layer.size)
            yield step(
                say("Layer {layer}: pooling", layer=k), text, boxes("", ["", *integer], names)
            )
            continue
        columns = [*network.unit_names[k - 1], *[say("bias")] * network.shape.bias]
        weights = boxes(say("Weights into layer {layer}", layer=k), ["", *columns], names)
        if isinstance(layer, Convolution):  # a row for each kernel on each window
            firsts = sample.variables[: len(story.floats[k]) // layer.kernels]
            names = [f"{kernel} ({first})" for first in firsts for kernel in names]
        header = ["", "", say("accumulator"), *["net", say("output")] * (k < len(model.stages))]
        title = say("Layer {layer}: the accumulator", layer=k)
        yield step(title, "", weights, boxes("", header, names, long=[1]))
    yield step(say("What is its answer?"), "", LINE)
