"""An explorer of a network in integers: fewer bits take fewer bytes, and cost accuracy."""

from collections.abc import Callable

import ipywidgets as widgets
import numpy as np
from matplotlib.ticker import LogLocator

from chemolab.algorithms.classifier import Labels, as_measured, one_for_each, split_off
from chemolab.algorithms.fixed_point import FEWEST_BITS, MOST_BITS, FixedPoint, fixed_point
from chemolab.algorithms.network import Network
from chemolab.algorithms.preparation import as_unknowns
from chemolab.checks import InputError, listed
from chemolab.display.explorer import Board, Explorer
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Cell, Frame, Grid
from chemolab.explain.words import percent
from chemolab.inputs import Table
from chemolab.numerals import number
from chemolab.translation import later, say

Judge = Callable[[Network | FixedPoint], float]


def _judge(network: Network, new: Table, truth: Labels | None) -> Judge:
    """A model's error on these samples: the share in a wrong class, or the RMSEP."""
    coding, (new, truth) = network.coding, split_off(new, truth, "truth")
    samples = as_unknowns(new, network.samples)
    if not coding.of_classes and len(coding.names) > 1:
        raise InputError(say("This explorer takes a network with one target, or with classes."))
    if truth is None and not (coding.of_classes and samples.classes):
        raise InputError(say("Give each sample's true class or measured value, as truth=."))
    if not coding.of_classes:
        y = as_measured(new, truth, None)[1].X
        return lambda model: float(np.sqrt(((model.answers(samples.X) - y) ** 2).mean()))
    classes = one_for_each(samples, samples.classes if truth is None else truth, "class")  # type: ignore[arg-type]
    if (codes := coding.names.places(classes)).min() < 0:
        text = later("The network knows no class {names}, only {classes}.")
        strange = dict.fromkeys(classes[codes < 0])
        raise InputError(say(text, names=listed(strange), classes=listed(coding.names)))
    return lambda model: float((model.decide(samples.X) != codes).mean())


def bits(network: Network, new: Table, truth: Labels | None = None) -> Explorer:
    """Give a network fewer bits, and watch its bytes fall and its error on new samples rise.

    truth: their measured property, or their classes if the table has none.
    """
    models = {b: fixed_point(network, b) for b in range(FEWEST_BITS, MOST_BITS + 1)}
    judge, of_classes = _judge(network, new, truth), network.coding.of_classes
    errors, before = {b: judge(model) for b, model in models.items()}, judge(network)
    name, written = (say("wrong"), percent) if of_classes else ("RMSEP", number)
    times, floats = 100 if of_classes else 1, models[MOST_BITS].float_bytes
    with drawing():
        (figure := page_figure()).set_size_inches(5.2, 3.8)
        above, below = figure.subplots(2, sharex=True, height_ratios=[3, 2])
        above.plot([*errors], [times * e for e in errors.values()], ".-", c=draw.BLUE)
        above.axhline(times * before, c=draw.GREY, ls="--", label=say("in floating point"))
        if not of_classes and min(before, *errors.values()) > 0:
            above.set_yscale("log")
            above.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            above.yaxis.set(major_formatter="{x:g}", minor_formatter="")
        above.legend(loc="upper right")
        below.plot([*models], [model.bytes for model in models.values()], ".-", c=draw.BLUE)
        below.axhline(floats, c=draw.GREY, ls="--")
        below.set(xticks=[*models][::2], ylim=(0, 1.15 * max(floats, models[MOST_BITS].bytes)))
        draw.label_axes(above, "", f"{name} / %" if of_classes else name)
        draw.label_axes(below, say("bits"), say("bytes"))
    board = Board(figure, say("The error and the bytes, against the bits."), "xy", "wide")

    def update(count: int) -> None:
        model = models[count]
        rows = [
            [Cell(name), Cell(written(errors[count]), mark="new"), Cell(written(before))],
            [Cell(say("bytes")), Cell(f"{model.bytes:,}", mark="new"), Cell(f"{floats:,}")],
        ]
        table = Grid("", ["", say("in integers"), say("in floating point")], rows)

        def mark() -> None:
            for ax, y in ((above, times * errors[count]), (below, model.bytes)):
                ax.plot(count, y, "o", c=draw.ORANGE, ms=10, scalex=False, scaley=False)

        board.show(Frame(say("A network in integers of {bits} bits", bits=count), [table]), mark)

    dial = widgets.IntSlider(MOST_BITS, min=FEWEST_BITS, max=MOST_BITS, description=say("Bits"))
    return Explorer(board, update, ["count"], count=dial)
