"""Pictures of a PNN: the network itself, and what its spread does."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED, Training
from chemolab.algorithms.pnn import (
    PNN,
    DecisionLayer,
    PatternLayer,
    SummationLayer,
    Trial,
    log_kernel,
)
from chemolab.explain import drawing as draw
from chemolab.explain.classification.classifier import MOST_CLASSES, class_map, class_name
from chemolab.explain.drawing import GREY, INK, ORANGE, PAPER
from chemolab.explain.words import percent
from chemolab.inputs import Samples
from chemolab.numerals import number
from chemolab.run import Array, Positions
from chemolab.translation import later, say, say_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

UNITS = 30  # of the pattern layer that a diagram has room for


def network(
    ax: Axes, known: Training, pattern: PatternLayer, sums: SummationLayer, decision: DecisionLayer
) -> None:
    """Layer k lights up at step k."""
    from matplotlib.collections import LineCollection

    classes = np.sort(np.argsort(-decision.logs, stable=True)[:MOST_CLASSES])
    variables, n = known.samples.variables[:6], len(known.codes)
    own = [np.flatnonzero(known.codes == c) for c in classes]
    if n > UNITS:
        own = [rows[pattern.d[rows].argsort()[: UNITS // len(classes)]] for rows in own]
    units = np.concatenate(own)
    heights = [_spaced(len(variables)), _spaced(len(units)), _spaced(len(classes)), _spaced(1)]
    member_of = np.repeat(np.arange(len(classes)), [len(rows) for rows in own])
    wires = [
        [[(0, a), (1, b)] for a in heights[0] for b in heights[1]],
        [[(1, a), (2, heights[2][c])] for a, c in zip(heights[1], member_of, strict=True)],
        [[(2, a), (3, 0.5)] for a in heights[2]],
    ]
    ax.add_collection(
        LineCollection([w for layer in wires for w in layer], colors=GREY, lw=0.5, alpha=0.6)
    )
    sizes = [15, min(15, 210 / len(units)), 20, 20]
    layers = say("input"), say_in("layer", "pattern"), say("summation"), say("decision")
    for layer, name in enumerate(layers):
        ax.text(layer, 1.03, name, ha="center", fontweight="bold", fontsize=10)
        ax.plot(
            np.full(len(heights[layer]), layer),
            heights[layer],
            "o",
            ms=sizes[layer],
            mfc=PAPER,
            mec=GREY,
        )
    ax.plot(np.zeros(len(variables)), heights[0], "o", ms=12, c=GREY, url=draw.since(1))
    for y, name in zip(heights[0], variables, strict=True):
        ax.text(-0.15, y, str(name)[:12], ha="right", va="center", fontsize=9)

    def fill(layer: int, logs: Array, codes: Positions) -> None:
        """A disc's area is the unit's output, as a share of the largest in its layer."""
        for y, share, c in zip(heights[layer], np.exp(logs - logs.max()), codes, strict=True):
            size = sizes[layer] * np.sqrt(share)
            ax.plot(layer, y, "o", ms=size, c=draw.colour(c), mew=0, url=draw.since(layer + 1))

    fill(1, pattern.logs[units], known.codes[units])
    fill(2, sums.logs[classes], classes)
    backed: dict[str, Any] = {
        "textcoords": "offset points",
        "ha": "center",
        "fontsize": 9,
        "bbox": {"fc": PAPER, "ec": "none", "pad": 0.5},
    }
    if n <= 12:
        for y, i in zip(heights[1], units, strict=True):
            ax.annotate(str(known.samples.names[i]), (1, y), (0, 10), **backed)
    for y, c in zip(heights[2], classes, strict=True):
        ax.annotate(class_name(known, c), (2, y), (0, 13), **backed)
    winner, verdict = decision.winner, class_name(known, decision.winner)
    if winner != UNDECIDED:
        ax.plot(3, 0.5, "o", ms=20, c=draw.colour(winner), mew=0, url=draw.since(4))
        verdict += "\n" + percent(decision.posteriors[winner])
    ax.text(3, 0.44, verdict, ha="center", va="top", fontweight="bold", url=draw.since(4))
    if len(units) < n or len(variables) < len(known.samples.variables):
        text = later("Drawn: {inputs} of {m:,} inputs, {units} of {n:,} pattern units")
        values = {"inputs": len(variables), "m": len(known.samples.variables), "units": len(units)}
        ax.text(1.5, -0.06, say(text, n=n, **values), ha="center", fontsize=9)
    ax.set(xlim=(-0.6, 3.45), ylim=(-0.07, 1.08))
    ax.set_axis_off()


def _spaced(count: int) -> Array:
    return 1 - (np.arange(count) + 0.5) / count


def trial_curve(ax: Axes, trials: Sequence[Trial], n: int, growing: bool = False) -> None:
    """Samples right by leave-one-out, against the spread."""
    from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

    spreads, right = [trial.spread for trial in trials], [trial.right for trial in trials]
    ax.set_xscale("log")
    ax.xaxis.set_major_formatter(FuncFormatter(lambda x, _: number(x)))
    ax.xaxis.set_minor_locator(NullLocator())
    ax.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
    draw.label_axes(ax, say("spread"), say("right, of {n:,}", n=n))
    if not growing:
        ax.plot(spreads, right, color=INK)
        return
    for k in range(1, len(trials) + 1):
        last = slice(max(k - 2, 0), k)
        ax.plot(spreads[last], right[last], "o-", color=INK, ms=4, url=draw.since(k))
        ax.axvline(spreads[k - 1], color=ORANGE, url=draw.posed_in(k))


def spread_panels(
    figure: Figure, known: Training, trials: Sequence[Trial], new: Samples | None
) -> Callable[[PNN, Positions], None]:
    """Draw what no spread changes, and return a function that draws a network's part."""
    from matplotlib.collections import LineCollection

    figure.set_size_inches(4.8, 6.4)
    top, above, below = figure.subplots(3, height_ratios=(3.3, 1, 1))
    samples = class_map(top, known, None if new is None else new.X)
    trial_curve(below, trials, len(known.codes))
    below.set_title(say("Leave-one-out"))
    below.set(xlim=below.get_xlim(), ylim=below.get_ylim())
    k = int(known.samples.X.var(axis=0).argmax())
    x, name = known.samples.X[:, k], known.samples.variables[k]
    room = 0.25 * np.ptp(x) or 1
    # The samples' own places are included, so that the narrowest kernel still shows.
    line = np.union1d(np.linspace(x.min() - room, x.max() + room, 200), x[:: len(x) // 200 + 1])
    above.set(xlim=(line[0], line[-1]), ylim=(-0.12, 1.05), yticks=[])
    draw.label_axes(above, title=say("Prior × density, along {name}", name=name))
    for c in range(len(known.labels)):
        own = x[known.codes == c]
        above.plot(own, np.full(len(own), -0.06), draw.marker(c), color=draw.colour(c), ms=4, mew=0)

    spots = np.empty((0, 2)) if new is None else samples.project(new.X)

    def show(model: PNN, codes: Positions) -> None:
        kernels = np.exp(log_kernel((line[:, None] - x) ** 2, model.spread))
        curves = [p * kernels[:, known.codes == c].mean(axis=1) for c, p in enumerate(model.priors)]
        paths = [np.column_stack([line, curve / np.max(curves)]) for curve in curves]
        colours = [draw.colour(c) for c in range(len(curves))]
        above.add_collection(LineCollection(paths, colors=colours, lw=1.5), autolim=False)
        below.axvline(model.spread, color=ORANGE)
        for c in np.unique(codes):
            shape, ink = ("*", GREY) if c == UNDECIDED else (draw.marker(c), draw.colour(c))
            samples.ax.plot(*spots[codes == c].T, shape, mfc="none", mec=ink, ms=9, mew=1.4)

    return show
