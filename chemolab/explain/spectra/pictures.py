"""The plots of a calibration, and the acceptance plot that it shares with SIMCA."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.region import Region
from chemolab.explain import drawing as draw
from chemolab.inputs import Samples
from chemolab.run import Array
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

LOOKS = {"RMSEC": (draw.GREY, "s--"), "RMSECV": (draw.BLUE, "o-"), "RMSEP": (draw.ORANGE, "^-")}


def errors(ax: Axes, curves: Mapping[Any, Any], kept: int, url: str | None = None) -> None:
    from matplotlib.ticker import MaxNLocator

    for name, curve in curves.items():
        ink, line = LOOKS[name]
        ax.plot(range(1, len(curve) + 1), curve, line, c=ink, ms=4, label=name, url=url)
    ax.axvline(kept, c=draw.INK, lw=0.8, ls=":", url=url)
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    draw.label_axes(ax, say("components"), "RMSE" if len(curves) > 1 else "RMSECV")
    if len(curves) > 1:
        ax.legend()


def profile(ax: Axes, x: Array, values: Array, url: str | None = None) -> None:
    """Bars for a few variables, and for many a curve, like the spectrum that they belong to."""
    if len(x) > 20:
        ax.plot(x, values, c=draw.INK, lw=1.3, url=url)
    else:
        bars = ax.vlines(x, 0, values, colors=draw.INK, lw=min(16, 120 / len(x)))
        bars.set_urls([url])
    ax.axhline(0, c=draw.GREY, lw=0.8, url=url)


def dots(ax: Axes, x: Array, y: Array, code: int = 0, **look: Any) -> None:
    size = 7 if len(x) < 15 else 5 if len(x) < 400 else 2
    ax.plot(x, y, draw.marker(code), c=draw.colour(code), ms=size, mew=0, **look)


def against_measured(ax: Axes, y: Array, target: str) -> None:
    ax.axline((y.mean(), y.mean()), slope=1, c=draw.GREY, zorder=1)
    draw.label_axes(ax, say("{name}, measured", name=target), say("predicted"))


def among(ax: Axes, known: Samples, sample: Samples) -> None:
    """A new sample over the range of the known ones."""
    x = draw.variable_axis(ax, known.variables)
    low, high = known.X.min(axis=0), known.X.max(axis=0)
    if len(x) > 20:
        ax.fill_between(x, low, high, color=draw.BLUE, alpha=0.25, lw=0)
    else:
        ax.vlines(x, low, high, colors=draw.BLUE, alpha=0.25, lw=min(24, 150 / len(x)))
    ax.plot(x, sample.X[0], "-" if len(x) > 20 else "*", c=draw.INK, lw=1.2, ms=12)


class AcceptancePlot:
    """T² and Q as multiples of their usual values. Both scales are squeezed, by log(1 + x)."""

    def __init__(self, ax: Axes) -> None:
        self.ax, self._reach = ax, np.ones(2)
        draw.label_axes(ax, say("T² / usual T²"), say("Q / usual Q"))

    def place(self, region: Region, T2: Any, Q: Any) -> Array:
        usual = region.yardstick
        means = (
            (usual.T2.mean, usual.Q.mean) if usual else (region.a, region.known.var(axis=0).sum())
        )
        spots = np.log1p(np.column_stack([T2, Q]) / means)
        self._reach = np.maximum(self._reach, spots.max(axis=0))
        return np.asarray(spots.T)

    def limit(self, region: Region, confidence: float, url: str | None = None) -> None:
        if usual := region.yardstick:
            share, limit = np.linspace(0, 1, 60), usual.limit(confidence)
            T2, Q = (
                share * limit * usual.T2.mean / usual.T2.N,
                (1 - share) * limit * usual.Q.mean / usual.Q.N,
            )
        else:
            T2, Q = np.array([0, 1, 1]) * region.limit(confidence) ** 2, np.zeros(3)
        x, y = self.place(region, T2, Q)
        self.ax.fill([0, *x], [0, *y], c=draw.ORANGE, alpha=0.1, lw=0, url=url)
        self.ax.plot(x, y, "--", c=draw.ORANGE, url=url)

    def known(self, region: Region, confidence: float, code: int = 0, **look: Any) -> None:
        self.limit(region, confidence)
        x, y = self.place(region, *region.usual)
        dots(self.ax, x, y, code, **look)

    def star(self, region: Region, T2: float, Q: float, url: str | None = None) -> None:
        spot = self.place(region, [T2], [Q])
        self.ax.plot(*spot, "*", ms=17, mfc=draw.PAPER, mec=draw.INK, zorder=4, url=url)

    def finish(self) -> None:
        for axis, reach in zip((self.ax.xaxis, self.ax.yaxis), self._reach, strict=True):
            ticks = np.array([1, 3, 10, 30, 100, 300] if reach < 6 else 10.0 ** np.arange(1, 99))
            ticks = ticks[np.log1p(ticks) < 1.06 * reach]
            ticks = np.append(0, ticks[:: len(ticks) // 7 + 1])
            axis.set_ticks(np.log1p(ticks), [f"{tick:g}" for tick in ticks])
        (left, bottom), (right, top) = -0.03 * self._reach, 1.07 * self._reach
        self.ax.set(xlim=(left, right), ylim=(bottom, top))
