"""Worksheets of the networks. A long training is posed for its first few steps only."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from chemolab.algorithms.network import Network
from chemolab.algorithms.som import Stage
from chemolab.algorithms.training import Log
from chemolab.explain.frame import Block, Frame, Sentence, Working
from chemolab.explain.networks import descend, network, som, training
from chemolab.explain.networks.art import ARTStory
from chemolab.explain.networks.network_answer import AnswerStory
from chemolab.explain.story import BY_HAND
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import GAP, LINE, boxes, find, start, step
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import say

UPDATES = 3
RUNNING = {"adagrad": ["s"], "rmsprop": ["s"], "adam": ["m̂", "ŝ"]}  # what else a rule works out


def _updates(log: Log, names: Names) -> Iterator[tuple[int, Names]]:
    """Each one's number, and its samples."""
    return enumerate((names[update.rows] for update in log.updates[:UPDATES]), 1)


def changes(log: Log, weights: list[str]) -> Block:
    columns = ["w", "g", *RUNNING.get(log.settings.rule, []), "Δw", say("new w")]
    return boxes("", ["", *columns], weights)


@posed.register
def _descent(story: descend.DescentStory) -> Iterator[Frame]:
    samples, log = story.run.samples, story.log
    weights = [say("slope")] if story.is_plane else [*map(str, samples.variables)]
    weights.append(say("intercept"))
    yield start(
        story,
        descend.LOSS,
        *training.plan(log, len(samples)),
        kit.samples(samples),
        kit.table(say("Targets"), samples.names, ["y"], story.run.line.y[:, None]),
        kit.table(say("Weights"), weights, ["w"], log.weights[0][:, None]),
        stated=False,
    )
    for k, rows in _updates(log, samples.names):
        yield step(
            say("Update {number}", number=k),
            say("Which way is downhill, and how far does it go?"),
            boxes("", ["", "ŷ", "ŷ − y"], rows),
            changes(log, weights),
            *find("E"),
        )


def _weights(model: Network, w: Array) -> Iterator[Block]:
    names = model.unit_names
    for layer, W in enumerate(model.shape.tables(w), 1):
        inputs = [*names[layer - 1], *[say("bias")] * model.shape.bias]
        caption = say("Weights into layer {layer}", layer=layer)
        yield kit.table(caption, names[layer], inputs, W[:, : len(inputs)])


def _units(model: Network, rows: Names, *columns: str) -> list[Block]:
    """One sample has room for its sums. Several have a row each."""
    units = [*chain(*model.unit_names[1:])]
    if len(rows) > 1:
        return [boxes(column, ["", *units], rows) for column in columns]
    return [boxes(str(rows[0]), ["", "", *columns], units, long=[1])]


@posed.register
def _backpropagation(story: network.NetworkStory) -> Iterator[Frame]:
    run, log = story.run, story.log
    targets = kit.table(say("Targets t"), run.samples.names, story.names[-1], run.examples.Y)
    rules = [network.LOGISTIC, network.LINEAR_DELTAS if run.shape.linear else network.DELTAS]
    yield start(story, *rules, kit.samples(run.samples), targets, *_weights(run, log.weights[0]))
    wires = [name for _, name, *_ in story.wires()]
    for k, rows in _updates(log, run.samples.names):
        yield step(
            say("Update {number}: forward", number=k),
            say("What comes out?"),
            *_units(run, rows, "net", say("output")),
            *find(say("loss E")),
        )
        blame = say("How much is each unit to blame?")
        yield step(say("Update {number}: backward", number=k), blame, *_units(run, rows, "δ"))
        text = say("A weight's gradient g is its unit's δ times the value that it carries.")
        if len(rows) > 1:
            text = say(
                "A weight's gradient g is its unit's δ times the value that it carries, averaged "
                "over the samples."
            )
        yield step(say("Update {number}: the weights change", number=k), text, changes(log, wires))


def answer_givens(model: Network) -> Iterator[Block]:
    """How to read the outputs."""
    yield network.meaning(model)
    if isinstance((coding := model.coding).spread, np.ndarray):
        scaling = np.column_stack([coding.centre, coding.spread])
        yield kit.table(say("Targets"), coding.names, [say("mean"), "s"], scaling)


@posed.register
def _answer(story: AnswerStory) -> Iterator[Frame]:
    model = story.run.model
    yield start(story, *answer_givens(model), kit.new(story.run.sample), *_weights(model, model.w))
    yield step(
        say("What does each unit give?"),
        "",
        *_units(model, story.run.sample.names, "net", say("output")),
    )
    yield step(say("What is its answer?"), "", LINE)


@posed.register
def _map(story: som.MapOfUnitsStory) -> Iterator[Frame]:
    run, units = story.run, story.units
    weights = kit.table(say("Weights, row by row"), units, run.samples.variables, run.snapshots[0])
    yield start(story, som.SHARE, som.MOVE, kit.samples(run.samples), weights)
    for stage in run.steps[: story.first]:
        if isinstance(stage, Stage) and stage.name == "winner":
            turn = stage.presented
            text = say(
                "The nearest unit wins, and g counts steps on the map from it. The rate is "
                "η = {rate}, and the radius σ = {radius}.",
                rate=float(turn.rate),
                radius=float(turn.radius),
            )
            yield step(
                say("Sample {name}", name=run.samples.names[turn.sample]),
                text,
                boxes("", ["", "d²", "g", "h", say("new w")], units, long=[4]),
                Working([say("The winner"), GAP]),
            )


@posed.register
def _resonance(story: ARTStory) -> Iterator[Frame]:
    run, known = story.run, len(story.run.first_W)
    rule = "I ∧ w"
    if run.beta != 1:
        rule = f"{number(run.beta)} (I ∧ w) + {number(1 - run.beta)} w"
    givens = [Sentence(f"{say('new w')} = {rule}"), kit.samples(run.samples)]
    if known:
        places = range(1, run.first_W.shape[1] + 1)
        givens.append(kit.table(say("Weights"), Names.numbered("C", known), places, run.first_W))
    yield start(story, *givens)
    for before, name in enumerate(run.samples.names[: kit.MOST_COLUMNS], known):
        # There is a row for each cluster that there could be by now.
        table = boxes("", ["", "|I ∧ w|", "|w|", "T", say("match")], ["C……"] * min(before, BY_HAND))
        yield step(
            say("Sample {name}", name=name),
            say("Will it join a cluster, or found one?"),
            Working(["I", 3 * GAP]),
            *[table] * bool(before),
            Working([f"C……: {say('new w')}", 3 * GAP]),
        )
