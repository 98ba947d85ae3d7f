"""Explorers of the classifiers."""

from dataclasses import replace
from functools import cache
from math import ceil, floor, log10

import ipywidgets as widgets
import numpy as np

from chemolab.algorithms.knn import KNN
from chemolab.algorithms.learning_machine import LearningMachine, learning_machine
from chemolab.algorithms.pnn import PNN, candidate_spreads, try_spreads
from chemolab.checks import InputError
from chemolab.display.explore.dials import LogSlider
from chemolab.display.explorer import Board, Explorer, menu, slider
from chemolab.display.player import player
from chemolab.display.svg import drawing, page_figure
from chemolab.display.typed import read_numbers, read_typed
from chemolab.explain.classification.classifier import class_map, regions, shade
from chemolab.explain.classification.knn import VoteStory
from chemolab.explain.classification.pnn import spread_frame
from chemolab.explain.classification.pnn_pictures import spread_panels
from chemolab.explain.drawing import one_panel
from chemolab.explain.frame import Frame
from chemolab.inputs import Table, as_new_samples
from chemolab.labelled import Names
from chemolab.translation import say, say_count

LECTURE_PATTERNS = "A: 1 0 1\nA: 0 1 1\nB: 1 1 0\nB: 0 1 0"


def neighbours(model: KNN, sample: Table | None = None) -> Explorer:
    """Move a new sample, and k, over the regions of a k-NN classifier of two variables."""
    if not isinstance(model, KNN) or len(model.training.samples.variables) != 2:
        raise InputError(say("This explorer draws a plane: pass cl.knn(table) for 2 variables."))
    known = model.training.samples
    start = (
        as_new_samples(np.median(known.X, axis=0), known)
        if sample is None
        else model.checked(sample)
    )
    with drawing():
        ax = one_panel(figure := page_figure(), 4.8, 4.4)
        samples = class_map(ax, model.training, also=start.X)
    board = Board(
        figure, say("The classes' regions, and the new sample with its neighbours."), "xy", "half"
    )
    image = cache(lambda k: regions(samples, replace(model, k=k)))

    def update(x: float, y: float, k: int) -> None:
        story = VoteStory(replace(model, k=k).worked(as_new_samples([x, y], known)))

        def draw() -> None:
            shade(ax, image(k))
            story.outcome(samples)

        board.show(Frame(say("The neighbours vote"), [story.ranks(True), *story.verdict()]), draw)

    return Explorer(
        board,
        update,
        ["k"],
        x=slider(str(known.variables[0]), *ax.get_xlim(), start.X[0, 0]),
        y=slider(str(known.variables[1]), *ax.get_ylim(), start.X[0, 1]),
        k=widgets.IntSlider(model.k, min=1, max=min(len(known), max(25, model.k)), description="k"),
    )


def own_patterns(text: str = LECTURE_PATTERNS, start: str | list[float] = "") -> Explorer:
    """Type patterns, each after its class and a colon, and step through a learning machine."""

    def trained(text: str, start: str, rate: float) -> LearningMachine:
        table = read_typed(text)
        if any(line.strip() and not {":", "："} & set(line) for line in text.splitlines()):
            raise InputError(say("Start each line with its class and a colon, as in 'A: 1 0 1'."))
        alpha = read_numbers(start, say("First α")) if start.strip() else None
        if alpha and len(alpha) != table.shape[1] + 1:
            needs = say(
                "First α needs {count} numbers: a weight for each variable, and then the constant.",
                count=table.shape[1] + 1,
            )
            raise InputError(needs)
        first = min(table.index)  # so that moving a line does not swap ω1 and ω2
        return learning_machine(table.to_numpy(), list(table.index), alpha, rate, first, passes=200)

    def update(text: str, start: str, rate: float) -> str:
        view.load(run := trained(text, start, rate))
        if run.converged:
            return say_count(
                "Converged after {count:,} presentation.",
                "Converged after {count:,} presentations.",
                len(run.steps),
            )
        return say("Separable, but not yet converged.") if run.separable else say("Not separable.")

    start = start if isinstance(start, str) else " ".join(map(str, start))
    view = player(trained(text, start, 1))
    return Explorer(
        view,
        update,
        text=widgets.Textarea(text, description=say("Patterns"), rows=len(text.splitlines()) + 1),
        start=widgets.Text(
            start, description=say("First α"), placeholder=say("all zeros; the constant is last")
        ),
        rate=menu(say("Rate"), [0.1, 0.5, 1, 2], 1),
    )


def spread(model: PNN, new: Table | None = None) -> Explorer:
    """Turn a PNN's spread, and see its densities, its score and the `new` samples' classes."""
    if not isinstance(model, PNN):
        raise InputError(say("This explorer needs a network: pass what cl.pnn(table) returns."))
    known, unknown = model.training, None if new is None else model.checked(new)
    ends = [log10(value) for value in (*candidate_spreads(known.samples.X), model.spread)]
    low, high = floor(min(ends)), ceil(2 * max(ends) + 0.01) / 2
    trials = tuple(try_spreads(known, np.logspace(low, high, 40).tolist(), model.chosen_priors))
    with drawing():
        show = spread_panels(figure := page_figure(), known, trials, unknown)
    board = Board(
        figure,
        say("The samples, the classes' densities and the leave-one-out curve."),
        "xy",
        "half",
    )
    X = np.empty((0, 0)) if unknown is None else unknown.X
    names = Names() if unknown is None else unknown.names

    def decided(network: PNN) -> np.ndarray:
        return network.decide(X) if len(X) else np.empty(0, dtype=int)

    at_first = decided(model)

    def update(spread: float) -> None:
        network = replace(model, spread=float(f"{spread:.3g}"))  # as the slider shows it
        (trial,), codes = (
            try_spreads(known, [network.spread], model.chosen_priors),
            decided(network),
        )
        board.show(spread_frame(model, trial, names, at_first, codes), lambda: show(network, codes))

    dial = LogSlider(model.spread, low, high, 3, description=say("Spread"))
    return Explorer(board, update, ["spread"], spread=dial)
