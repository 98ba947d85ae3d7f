"""The notebook's side of `widgets`: each explorer, and its picture drawn anew under `interact`."""

import io
from functools import lru_cache
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from ipywidgets import Textarea, interact

import chemolab as cl
from chemolab.display.explore import networks
from chemolab.display.explore.classifiers import LECTURE_PATTERNS
from chemolab.display.explore.networks import RACERS
from chemolab.display.explore.own_data import EXAMPLE
from chemolab.display.typed import read_typed
from chemolab.explain.classification import classifier, knn
from chemolab.explain.classification.pnn_pictures import spread_panels
from chemolab.explain.clustering.cluster_scenes import cuttable_tree
from chemolab.explain.story import story_of
from tests.benchmarks.every_way import boxes

wine, red_wine = cl.dataset("wine"), cl.dataset("red_wine")
small, wines = cl.cluster([1, 2, 5, 7, 9, 10]), cl.cluster(cl.autoscale(wine).table, "ward")
two = cl.autoscale(wine[["class", "alcohol", "flavanoids"]]).table
near, unit = cl.knn(two), cl.range_scale(two).table
blends, unknown = cl.dataset("blends"), cl.dataset("blends_unknown")
network, letters = cl.pnn(blends), cl.dataset("letters")
reader = cl.backprop(letters, epochs=100)
spectrum = cl.dataset("meats").iloc[:1]
x = np.linspace(0, 3, 20)
y, START = np.sin(2 * x), [[0, 0], [1, 1], [-1, 1]]
SPECKS = np.random.default_rng(0).normal(size=(100, 26, 35))
found, truth = boxes(200)
LINKAGES = ["single", "complete"]


def peer(draw, dial, start=None, size=(4.8, 4.4)):
    def show(value=start):
        draw(figure := plt.figure(figsize=size), value)
        figure.text(0, 0, repr(value))  # so that every change is seen
        plt.show()

    interact(show, value=dial)


def turned(explorer, **values):
    for name, value in values.items():
        explorer.dials[name].value = value
    return explorer


def plotted(work, **options):
    return lambda figure, value: cl.plot(work(value), figure.add_subplot(), **options)


def worked(work):
    """The steps as tables, and the player's picture."""

    def draw(figure, value):
        display(run := work(value))
        story_of(run).scene(figure)

    return draw


def vote(figure, x):
    samples = classifier.class_map(figure.add_subplot(), near.training)
    classifier.shade(samples.ax, classifier.regions(samples, near))
    knn.VoteStory(near.explain([x, 0])).outcome(samples)


def densities(figure, spread):
    model, new = cl.pnn(blends, spread=spread), network.checked(unknown)
    spread_panels(figure, model.training, network.steps, new)(model, model.decide(new.X))


def axis(figure, angle):
    (above, below), X = figure.subplots(2), two.drop(columns="class").to_numpy()
    turns = np.column_stack([f(np.radians(range(181))) for f in (np.cos, np.sin)])
    variances, feet = (X @ turns.T).var(axis=0), np.outer(X @ turns[angle], turns[angle])
    above.plot(*np.vstack([X, feet]).T, ".")
    below.plot(variances, "-", angle, variances[angle], "o")


def race(figure, epochs):
    for ax, rule in zip(figure.subplots(2, 3).flat, RACERS, strict=True):
        cl.plot(cl.descend(x, y, rule, 0.1, epochs), ax)


def curve(figure, hidden):
    run = cl.backprop(x, None, hidden, "adam", 0.05, 1000, target=y)
    figure.add_subplot().plot(x, y, "o", x, run.predict(x[:, None]))


def forgetful_curve():
    """Or going back and forth between two settings would time no training."""
    with patch.object(networks, "lru_cache", lambda maxsize: lru_cache(0)):
        return explore.curve(x, y)


def noisy_letters(figure, noise):
    X = letters.drop(columns="class").to_numpy() + noise * SPECKS
    read, ax = reader.predict(X.reshape(-1, 35)), figure.add_subplot()
    ax.imshow(X[0].reshape(2, 13, 7, 5).swapaxes(1, 2).reshape(14, 65))
    for i, letter in enumerate(read[:26]):
        ax.text(i % 13 * 5, i // 13 * 7, letter)


def smoothed(figure, points):
    figure.add_subplot().plot(np.vstack([spectrum, cl.savgol(spectrum, points).table]).T)


def reactor(figure, delay):
    ax = figure.add_subplot()
    for smith in (False, True):
        run = cl.control((2, 0.5, 0), delay=delay, minutes=60, smith=smith)
        ax.plot([step.c for step in run.steps])


def bits(figure, count):
    model, (above, below) = cl.fixed_point(reader, count), figure.subplots(2)
    above.plot(count, (model.predict(letters) != letters["class"]).mean(), "o")
    below.plot(count, model.bytes, "o")


def machine(text):
    table = read_typed(text)
    return cl.learning_machine(table.to_numpy(), list(table.index), passes=200)


def pasted(linkage):
    return cl.cluster(pd.read_table(io.StringIO(EXAMPLE), index_col=0), linkage)


explore, NUMBERS = cl.explore, "1, 2, 5, 7, 9, 10"
SLIDER, MENU, BOX = ".noUi-handle >> nth=0", "select >> nth=-1", "textarea"
# name: (the explorer, its control, and the arguments of its peer)
EXPLORERS = {
    "threshold, example 3": (
        lambda: explore.threshold(small, 1.9),
        SLIDER,
        (lambda figure, height: cuttable_tree(figure, small)(height), (0, 3.3, 0.1), 1.9),
    ),
    "threshold, wines": (
        lambda: explore.threshold(wines, 12),
        SLIDER,
        (lambda figure, height: cuttable_tree(figure, wines)(height), (0, 39), 12),
    ),
    "clustering, wines": (
        lambda: explore.clustering(wine, "autoscale"),
        MENU,
        (
            plotted(lambda linkage: cl.cluster(cl.autoscale(wine).table, linkage), groups=3),
            *(LINKAGES, "single", (5.6, 3.9)),
        ),
    ),
    "distance, wines": (
        lambda: explore.distance(wine),
        MENU,
        (plotted(lambda to: cl.distances(wine).explain("W001", to)), ["W178", "W177"], "W178"),
    ),
    "neighbours, wines": (lambda: explore.neighbours(near), SLIDER, (vote, (-2, 2, 0.1), 0)),
    "spread, blends": (
        lambda: explore.spread(cl.pnn(blends, spread=200), unknown),
        SLIDER,
        (densities, (10, 1000, 10), 200),
    ),
    "axis, wines": (lambda: explore.axis(two, 30), SLIDER, (axis, (0, 180), 30, (4.8, 5.8))),
    "centres, wines": (
        lambda: explore.centres(two, START),
        SLIDER,
        (plotted(lambda x: cl.kmeans(two, 3, [[x, 0], *START[1:]])), (-2, 2, 0.1), 0),
    ),
    "race": (lambda: explore.race(x, y), ".noUi-handle >> nth=-1", (race, (1, 99), 30, (5.6, 4.0))),
    "curve": (forgetful_curve, SLIDER, (curve, (1, 20), 5, (5.6, 3.8))),
    "letters": (
        lambda: explore.letters(reader),
        SLIDER,
        (noisy_letters, (0, 1, 0.01), 0.2, (5.6, 3.7)),
    ),
    "vigilance, wines": (
        lambda: explore.vigilance(unit),
        SLIDER,
        (plotted(lambda vigilance: cl.art(unit, vigilance)), (0, 1, 0.01), 0.75),
    ),
    "window": (lambda: explore.window(spectrum), SLIDER, (smoothed, (5, 81, 2), 5, (5.2, 3.4))),
    "reactor": (explore.reactor, SLIDER, (reactor, (0, 8), 4, (5.2, 3.2))),
    "bits": (lambda: turned(explore.bits(reader, letters), count=8), SLIDER, (bits, (2, 16), 8)),
    "recall": (
        lambda: explore.recall(found, truth),
        SLIDER,
        (plotted(lambda t: cl.match_peaks(found[found.score >= t], truth)), (0, 1, 0.05), 0.5),
    ),
    "own_numbers": (
        explore.own_numbers,
        BOX,
        (worked(lambda text: cl.cluster(read_typed(text))), Textarea(NUMBERS), NUMBERS),
    ),
    "own_patterns": (
        explore.own_patterns,
        BOX,
        (worked(machine), Textarea(LECTURE_PATTERNS), LECTURE_PATTERNS),
    ),
    "own_data": (explore.own_data, "select:visible >> nth=2", (worked(pasted), LINKAGES, "single")),
}
