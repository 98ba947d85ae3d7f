"""A reactor's curves against time: whole, or growing with the steps that a player holds."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.control import GAINS, Control
from chemolab.explain import drawing as draw
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Played = Sequence[int] | None
MARGIN = 6  # times the size of the signals: a wider swing leaves the picture


def curve(ax: Axes, values: Sequence[float], played: Played, label: str, **style: Any) -> None:
    points = np.column_stack([np.arange(len(values)), values])
    if played is None:
        ax.plot(*points.T, label=label, **style)
        return
    from matplotlib.collections import LineCollection

    pieces = [points[max(a - 1, 0) : b] for a, b in pairwise([0, *played])]
    ax.add_collection(LineCollection(pieces, urls=[*map(draw.since, played)], **style))
    x, y = points[np.array(played) - 1].T
    spots = ax.scatter(x, y, s=18, color=style["color"], zorder=3)
    spots.set_urls(draw.in_turn(played))
    ax.plot([], [], label=label, **style)


def set_point(ax: Axes, run: Control) -> None:
    r = run.loop.set_points[: len(run.steps)]
    ax.plot(r, ":", c=draw.INK, lw=1.2, drawstyle="steps-post", label=say("set point"))


def finish(ax: Axes, quantity: str) -> None:
    draw.label_axes(ax, say("minute (simulated)"), quantity)
    ax.locator_params(axis="x", integer=True)
    if ax.get_legend_handles_labels()[0]:
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
        ax.legend(ncols=3, columnspacing=0.8, handlelength=1.4, **place)


def concentration(ax: Axes, run: Control, played: Played) -> None:
    set_point(ax, run)
    curve(ax, [s.c for s in run.steps], played, say("in the reactor"), color=draw.BLUE, lw=2)
    if run.loop.reactor.delay or run.noise:
        curve(ax, [s.y for s in run.steps], played, say("reading"), color=draw.ORANGE, lw=1)
    (low, high), r, margin = ax.get_ylim(), run.loop.set_points, MARGIN * run.size
    ax.set_ylim(max(low, r.min() - margin), min(high, r.max() + margin))
    finish(ax, say("concentration"))


def feed(ax: Axes, run: Control, played: Played) -> None:
    curve(ax, [s.u for s in run.steps], played, "", color=draw.colour(2), lw=1.5)
    finish(ax, say("feed"))


def gains(ax: Axes, run: Control, played: Played) -> None:
    for i, (name, dashes) in enumerate(zip(GAINS, ("-", "--", ":"), strict=True)):
        values = [s.gains[i] for s in run.steps]
        curve(ax, values, played, name, color=draw.colour(i + 1), lw=1.8, linestyle=dashes)
    finish(ax, say("gain"))


SHOWS = {"concentration": concentration, "feed": feed, "gains": gains}
