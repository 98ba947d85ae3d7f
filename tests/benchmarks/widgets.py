"""Key press to paint in JupyterLab, for our widgets and for their peers."""

import random
import statistics
import tempfile
from pathlib import Path

from tests.benchmarks.kit import row
from tests.browser.lab import chromium, serve

PAINT = Path(__file__).with_name("paint.js").read_text()
ROUNDS, PRESSES = 4, 8

SETUP = """
import chemolab as cl, matplotlib.pyplot as plt
from IPython.display import HTML
from ipywidgets import interact
from chemolab.explain.clustering.cluster_scenes import cuttable_tree
from chemolab.explain.likeness.distances import DistanceStory
small = cl.cluster([1, 2, 5, 7, 9, 10])
wine = cl.dataset("wine")
wines = cl.cluster(cl.autoscale(wine).table, "ward")
from chemolab.explain.classification.pnn_pictures import spread_panels
near = cl.knn(cl.autoscale(wine[["class", "alcohol", "flavanoids"]]).table)
blends, unknown = cl.dataset("blends"), cl.dataset("blends_unknown")
network = cl.pnn(blends)
def shown(draw, **figure):
    draw(plt.figure(**figure))
    plt.show()
"""
SLIDER, MENU = ".noUi-handle", "select >> nth=-1"

# name: (cell, its control)
CASES = {
    "bare slider": (
        'HTML(\'<input type="range" data-lm-suppress-shortcuts="true" '
        'oninput="this.nextSibling.value = this.value"><output>50</output>\')',
        "input",
    ),
    "player, example 3": ("cl.player(small, step=1)", ".cl-player"),
    "player, wines": ("cl.player(wines, step=100)", ".cl-player"),
    "player, red wines": (
        'cl.player(cl.cluster(cl.autoscale(cl.dataset("red_wine")).table, "ward"), step=900)',
        ".cl-player",
    ),
    "threshold, example 3": ("cl.explore.threshold(small, 1.9)", SLIDER),
    "interact threshold, example 3": (
        "interact(lambda h=1.9: shown(lambda f: cuttable_tree(f, small)(h)), h=(0, 3.3, 0.1));",
        SLIDER,
    ),
    "threshold, wines": ("cl.explore.threshold(wines, 12)", SLIDER),
    "interact threshold, wines": (
        "interact(lambda h=12: shown(lambda f: cuttable_tree(f, wines)(h)), h=(0, 39));",
        SLIDER,
    ),
    "linkage, wines": ('cl.explore.clustering(wine, "autoscale")', MENU),
    "interact linkage, wines": (
        "def tree(linkage):\n"
        "    run = cl.cluster(cl.autoscale(wine).table, linkage)\n"
        "    shown(lambda f: cl.plot(run, f.add_subplot(), groups=3), figsize=(6.4, 4.2))\n"
        'interact(tree, linkage=["single", "complete"]);',
        MENU,
    ),
    "metric, wines": ("cl.explore.distance(wine)", MENU),
    "interact metric, wines": (
        "def pair(to):\n"
        '    shown(DistanceStory(cl.distances(wine).explain("W001", to)).scene)\n'
        'interact(pair, to=["W178", "W177"]);',
        MENU,
    ),
    "neighbours, wines": ("cl.explore.neighbours(near)", SLIDER + " >> nth=0"),
    "interact neighbours, wines": (
        "from chemolab.explain.classification import classifier, knn\n"
        "def vote(f, x):\n"
        "    samples = classifier.class_map(f.add_subplot(), near.training)\n"
        "    classifier.shade(samples.ax, classifier.regions(samples, near))\n"
        "    knn.VoteStory(near.explain([x, 0])).outcome(samples)\n"
        "interact(lambda x=0.0: shown(lambda f: vote(f, x), figsize=(4.8, 4.4)), x=(-2, 2, 0.1));",
        SLIDER,
    ),
    "spread, blends": ("cl.explore.spread(cl.pnn(blends, spread=200), unknown)", SLIDER),
    "interact spread, blends": (
        "def panels(f, spread):\n"
        "    model, new = cl.pnn(blends, spread=spread), network.checked(unknown)\n"
        "    spread_panels(f, model.training, network.steps, new)(model, model.decide(new.X))\n"
        "interact(lambda s=200: shown(lambda f: panels(f, s)), s=(10, 1000, 10));",
        SLIDER,
    ),
}


def measure():
    """The median milliseconds for each case. Cases take turns, so that all meet the same load."""
    times = {name: [] for name in CASES}
    pause = random.Random(0)
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as lab, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        lab.run(page, lab.write("speed.ipynb", SETUP, *(cell for cell, _ in CASES.values())))
        for _ in range(ROUNDS):
            for i, (name, (_, control)) in enumerate(CASES.items(), 1):
                cell = page.locator(".jp-CodeCell").nth(i)
                cell.evaluate("cell => cell.scrollIntoView()")
                output = cell.locator(".jp-OutputArea").first
                output.locator(control).focus()
                page.wait_for_timeout(500)
                for press in range(PRESSES):
                    output.evaluate(PAINT)
                    # At any moment of the screen's refresh, as a person presses.
                    page.wait_for_timeout(100 + 17 * pause.random())
                    if control == MENU:
                        output.locator(control).select_option(index=1 - press % 2)
                    else:
                        page.keyboard.press("ArrowLeft" if press % 2 else "ArrowRight")
                    times[name].append(page.evaluate("window.painted"))
    return {name: statistics.median(values) for name, values in times.items()}


def main():
    times = measure()
    for name, ours in times.items():
        if name.startswith("player"):
            row(f"{name}, against a bare slider", ours, times["bare slider"])
            if peer := times.get(name.replace("player", "interact threshold")):
                row(f"{name}, against interact", ours, peer)
        elif peer := times.get(f"interact {name}"):
            row(f"{name}, against interact", ours, peer)
