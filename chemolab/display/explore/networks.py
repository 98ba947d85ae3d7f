"""Explorers of descent and of networks."""

from functools import lru_cache
from math import floor, log10

import ipywidgets as widgets
import numpy as np

from chemolab.algorithms.art import art
from chemolab.algorithms.backprop import backprop
from chemolab.algorithms.classifier import Labels, as_measured
from chemolab.algorithms.descend import descend
from chemolab.algorithms.network import Network
from chemolab.algorithms.optimisers import RULES
from chemolab.checks import InputError, choice, real_number, whole_number
from chemolab.data import dataset
from chemolab.display.explore.dials import LogSlider
from chemolab.display.explorer import Board, Explorer, menu, named, option_name
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.explain.networks.art import box_map, clusters_frame, outcome
from chemolab.explain.networks.descend import contours
from chemolab.explain.networks.training import ending
from chemolab.explain.words import percent
from chemolab.inputs import Samples, Table
from chemolab.numerals import number
from chemolab.translation import later, say, say_count

RACERS = [rule for rule in RULES if rule != "traingdx"]
COPIES = 100  # of each letter, for the share that is right


def race(table: Table, target: Labels, rate: float = 0.1, epochs: int = 30) -> Explorer:
    """Six rules descend the same loss from the same start, at the rate that you set."""
    x, y = _curve(table, target)
    first = descend(x.X, y.X, rate=rate, epochs=epochs)
    paths = np.vstack([descend(x.X, y.X, rule, rate, epochs).log.path for rule in RACERS])
    lowest = first.line.loss(first.line.least_squares())
    with drawing():
        (figure := page_figure()).set_size_inches(draw.WIDTH, 4.0)
        panels = figure.subplots(2, 3, sharex=True, sharey=True).ravel()
        for ax, rule in zip(panels, RACERS, strict=True):
            contours(ax, first.line, paths)
            ax.set_title(option_name(rule))
            ax.label_outer()
    board = Board(figure, say("Each rule's path over the contours of the loss."), "xy", "wide")

    def update(rate: float, epochs: int) -> None:
        runs = [descend(x.X, y.X, rule, float(f"{rate:.2g}"), epochs) for rule in RACERS]

        def paint() -> None:
            for ax, run in zip(panels, runs, strict=True):
                ax.plot(*run.log.path.T, ".-", c=draw.BLUE, lw=0.9, ms=3)
                ax.plot(*run.log.path[-1], "o", c=draw.ORANGE, zorder=4)

        losses = [
            Cell(say("diverged") if r.diverged else number(float(f"{r.log.table[-1, 1]:.3g}")))
            for r in runs
        ]
        title = say_count(
            "After {count} update. The least possible loss is {lowest}",
            "After {count} updates. The least possible loss is {lowest}",
            epochs,
            lowest=float(f"{lowest:.3g}"),
        )
        text = later(
            "The dot is where each ends, and the star the goal. Any momentum is β = {beta}."
        )
        key = Sentence(say(text, beta=float(first.log.settings.momentum)), tone="key")
        rows = [[Cell(option_name(rule)), loss] for rule, loss in zip(RACERS, losses, strict=True)]
        board.show(Frame(title, [Grid("", ["", say("loss")], rows), key]), paint)

    updates = widgets.IntSlider(epochs, min=1, max=max(100, epochs), description=say("Updates"))
    return Explorer(board, update, ["rate"], rate=_rate_dial(rate), epochs=updates)


def curve(
    table: Table, target: Labels, hidden: int = 5, rate: float = 0.05, rule: str = "adam"
) -> Explorer:
    """Fit a curve with one hidden layer, and change its size and the rate."""
    x, y = _curve(table, target)
    fine, span = np.linspace(x.X.min(), x.X.max(), 120), np.ptp(y.X) or 1
    with drawing():
        ax = draw.one_panel(figure := page_figure(), 5.6, 3.8)
        ax.plot(x.X, y.X, "o", c=draw.INK, ms=4)
        ax.set_ylim(y.X.min() - 0.2 * span, y.X.max() + 0.2 * span)
        draw.label_axes(ax, x.variables[0] if x.has_header else "x", y.variables[0])
    board = Board(
        figure, say("The samples, and the network's curve during and after training."), "xy", "wide"
    )

    @lru_cache(maxsize=128)  # dials come back to where they have been
    def trained(hidden: int, rule: str, rate: float) -> Network:
        return backprop(x.X, None, hidden, rule, rate, 1000, target=y.X)

    def update(hidden: int, rate: float, rule: str) -> None:
        run = trained(hidden, rule, float(f"{rate:.2g}"))
        early = min(run.log.weights, key=lambda epoch: abs(epoch - 100))
        shown = sorted({0, early, run.epoch})

        def paint() -> None:
            for epoch, look in zip(shown[::-1], ("-", "--", ":"), strict=False):
                outputs = run.shape.outputs(run.log.weights[epoch], fine[:, None])
                ink = draw.ORANGE if look == "-" else draw.GREY
                ax.plot(
                    fine, run.coding.centre + run.coding.spread * outputs, look, c=ink, scalex=False
                )

        errors = np.sqrt(2 * run.log.table[shown, 1]) * run.coding.spread
        looks = [say("dotted"), say("dashed"), say("solid")][-len(shown) :]
        rows = [
            [Cell(f"{e:,}"), Cell(look), Cell(number(float(f"{error:.2g}")))]
            for e, look, error in zip(shown, looks, errors, strict=True)
        ]
        table = Grid("", [say("epoch"), say("curve"), say("RMS error")], rows)
        board.show(Frame(say("The fit"), [table, *ending(run.log)]), paint)

    size = whole_number("hidden", hidden)
    return Explorer(
        board,
        update,
        [["hidden"], ["rule", "rate"]],
        hidden=widgets.IntSlider(
            size, min=1, max=max(20, size), description=say("Hidden units"), continuous_update=False
        ),
        rate=_rate_dial(rate, continuous_update=False),
        rule=menu(say("Rule"), named(RULES), choice("rule", rule, RULES)),
    )


def letters(network: Network, noise: float = 0.2) -> Explorer:
    """Add noise to the 26 letters, and see what a network that was trained on them reads."""
    clean = dataset("letters")
    names, X = clean.pop("class").to_numpy(), clean.to_numpy(float)
    if not (
        isinstance(network, Network) and network.coding.of_classes and network.shape.sizes[0] == 35
    ):
        raise InputError(say("This explorer needs what cl.backprop returns for the letters."))
    specks = np.random.default_rng().normal(size=(COPIES, *X.shape))  # fresh: it has seen none
    with drawing():
        ax = draw.one_panel(figure := page_figure(), draw.WIDTH, 3.7)
        ax.set(xlim=(-1, 9 * 6 + 1), ylim=(36, -1))
        ax.axis("off")
    board = Board(
        figure, say("The letters with noise, each above what the network reads."), "xy", "wide"
    )

    def update(noise: float) -> None:
        noisy = X + noise * specks
        read = network.predict(noisy.reshape(-1, 35)).to_numpy().reshape(COPIES, -1)
        sheet = np.full((3 * 12, 9 * 6 + 1), np.nan)
        sheet[np.arange(36) % 12 < 9] = -1  # white margins, or a dark page would swallow the ink

        def paint() -> None:
            for i, (pixels, answer) in enumerate(zip(noisy[0], read[0], strict=True)):
                top, left = i // 9 * 12 + 1, i % 9 * 6 + 1
                sheet[top : top + 7, left : left + 5] = pixels.reshape(7, 5)
                text, ink = (
                    (answer, draw.INK) if answer == names[i] else (f"{answer} ✗", draw.ORANGE)
                )
                ax.text(left + 2, top + 9, text, c=ink, ha="center", va="center", weight="bold")
            ax.imshow(sheet, "Greys", vmin=-0.2, vmax=1.2, interpolation="none", aspect="auto")
            ax.set(xlim=(-1, 9 * 6 + 1), ylim=(36, -1))

        title = say(
            "{share} of {count:,} fresh letters are read rightly",
            share=percent((read == names).mean()),
            count=read.size,
        )
        blocks: list[Block] = [
            Sentence(say("The first 26 are shown, each above its reading."), tone="key")
        ]
        board.show(Frame(title, blocks), paint)

    dial = widgets.FloatSlider(
        real_number("noise", noise), min=0, max=1, step=0.01, description=say("Noise")
    )
    return Explorer(board, update, ["noise"], noise=dial)


def vigilance(table: Table, vigilance: float = 0.75) -> Explorer:
    """Turn Fuzzy ART's vigilance, or reverse the order of the samples, and see the clusters."""
    first = art(table, vigilance)
    rows = first.samples.table(first.samples.X)
    with drawing():
        samples = box_map(draw.one_panel(figure := page_figure(), 4.8, 4.4), first)
    board = Board(
        figure, say("The samples, marked by cluster, with each cluster's box."), "xy", "half"
    )
    spots = samples.xy

    def update(vigilance: float, order: int) -> None:
        run, samples.xy = art(rows[::order], round(vigilance, 2)), spots[::order]
        board.show(clusters_frame(run), lambda: outcome(samples, run))

    return Explorer(
        board,
        update,
        ["vigilance", "order"],
        vigilance=widgets.FloatSlider(
            vigilance, min=0, max=1, step=0.01, description=say("Vigilance")
        ),
        order=menu(say("Order"), [(say("as given"), 1), (say("reversed"), -1)]),
    )


def _curve(table: Table, target: Labels) -> tuple[Samples, Samples]:
    x, y = as_measured(table, target, None)
    if len(x.variables) > 1 or len(y.variables) > 1:
        raise InputError(say("This explorer takes one variable, and one target."))
    return x, y


def _rate_dial(rate: float, **options: bool) -> LogSlider:
    if real_number("rate", rate) <= 0:
        raise InputError(say("rate must be more than 0, not {rate}.", rate=rate))
    middle = floor(log10(rate))
    return LogSlider(rate, middle - 2, middle + 3, 2, description=say("Rate"), **options)
