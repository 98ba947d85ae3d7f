"""Worksheets of a convolutional network: one spectrum forward, and for a training, back again."""

from collections.abc import Iterator

from chemolab.algorithms.convnet import ConvNet
from chemolab.explain.frame import Block, Frame
from chemolab.explain.instrument.convnet import ConvAnswerStory, ConvNetStory
from chemolab.explain.instrument.sliding import RELU
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import LINE, boxes, find, start, step
from chemolab.explain.worksheets.networks import answer_givens, changes
from chemolab.run import Array
from chemolab.translation import say


def _givens(model: ConvNet, w: Array, name: object, x: Array) -> list[Block]:
    (places, kernels, kept, outputs), (K, _, V) = model.unit_names, model.shape.tables(w)
    bias, end = [say("bias")] * model.shape.bias, None if model.shape.bias else -1
    return [
        RELU,
        kit.table(say("What goes in"), [name], model.samples.variables, x[None]),
        kit.table(say("The kernels"), kernels, [*places, *bias], K[:, :end]),
        kit.table(say("The output's weights"), outputs, [*kept, *bias], V[:, :end]),
    ]


def _windows(model: ConvNet, caption: str) -> Block:
    count = len(model.samples.variables) - model.convolution.width + 1
    return boxes(caption, [say("window"), *model.unit_names[1]], range(1, count + 1))


def _forward(model: ConvNet) -> Iterator[Frame]:
    _, kernels, kept, outputs = model.unit_names
    groups = [f"p{j + 1}" for j in range(len(kept) // len(kernels))]
    yield step(say("The kernels"), say("What sum does each window give?"), _windows(model, "s"))
    yield step(
        say("ReLU and pooling"), say("Which values go on?"), boxes("", ["", *kernels], groups)
    )
    yield step(say("The output layer"), say("What comes out?"), *find(*outputs[:5]))


@posed.register
def _training(story: ConvNetStory) -> Iterator[Frame]:
    run, log = story.run, story.log
    row = log.updates[0].rows[0] if log.updates else 0
    name, outputs = run.samples.names[row], run.unit_names[3]
    targets = kit.table(say("Targets t"), [name], outputs, run.examples.Y[[row]])
    yield start(story, *_givens(run, log.weights[0], name, run.examples.X[row]), targets)
    yield from _forward(run)
    yield step(
        say("Update {number}: backward", number=1),
        say("Which windows are to blame?"),
        *find(*(f"δ({name})" for name in outputs[:5])),
        _windows(run, "δ"),
    )
    if log.settings.batch == 1:  # or the gradient needs all the other samples too
        places, kernels, kept, _ = run.unit_names
        bias = [say("bias")] * run.shape.bias
        weights = [f"{k} {w}" for k in kernels for w in [*places, *bias]]
        weights += [f"{p} → {o}" for o in outputs for p in [*kept, *bias]]
        yield step(say("Update {number}: the weights change", number=1), "", changes(log, weights))


@posed.register
def _answer(story: ConvAnswerStory) -> Iterator[Frame]:
    model, name = story.run.model, story.run.sample.names[0]
    yield start(
        story, *answer_givens(model), *_givens(model, model.w, name, story.sliding.pooled.x)
    )
    yield from _forward(model)
    yield step(say("What is its answer?"), "", LINE)
