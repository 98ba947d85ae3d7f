"""Four views of a trained map: its net, its samples, its U-matrix and its component planes."""

from __future__ import annotations

from math import ceil, sqrt
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.som import Map
from chemolab.explain import drawing as draw
from chemolab.explain.sample_map import NAMED, SampleMap
from chemolab.run import Array
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.image import AxesImage

MOST_PLANES = 16
GOLDEN_ANGLE = 2.39996


def net(samples: SampleMap, run: Map, W: Array, url: str | None = None) -> None:
    spots = samples.project(W).reshape(*run.shape, 2)
    lines = [np.vstack([line, [np.nan] * 2]) for line in (*spots, *spots.swapaxes(0, 1))]
    few = len(W) <= NAMED
    samples.ax.plot(
        *np.vstack(lines).T,
        "s-" if len(W) <= 150 else "-",
        c=draw.GREY if few else draw.INK,
        mec=draw.INK,
        mfc=draw.PAPER,
        ms=7 if few else 2.5,
        lw=1 if few else 0.6,
        zorder=3,
        url=url,
    )
    for u, spot in enumerate(spots.reshape(-1, 2) if len(W) <= 6 else ()):
        draw.label(samples.ax, f"U{u + 1}", spot, (0, -16), ha="center", size=9, url=url)


def net_among_samples(ax: Axes, run: Map) -> None:
    (samples := SampleMap(ax, run.samples)).points(ink=draw.BLUE)
    net(samples, run, run.W)
    draw.class_legend(ax, draw.class_codes(run.samples)[1])


def samples_on_units(ax: Axes, run: Map) -> None:
    """Each sample in its winner's square. Those that share one are set out in a spiral."""
    placed, (rows, columns) = run.place(), run.shape
    shared = placed.groupby("unit")["unit"]
    turn, most = shared.cumcount().to_numpy(), max(shared.size().max(), 6)
    reach = 0.42 * np.sqrt(turn / most)
    x = placed["column"].to_numpy() + reach * np.cos(GOLDEN_ANGLE * turn)
    y = placed["row"].to_numpy() + reach * np.sin(GOLDEN_ANGLE * turn)
    codes, names = draw.class_codes(run.samples)
    size = min(8, 150 / max(run.shape) / np.sqrt(most))
    for c in np.unique(looks := codes % 90):
        ax.plot(x[looks == c], y[looks == c], draw.marker(c), c=draw.colour(c), ms=size, mew=0)
    for name, *spot in zip(placed.index, x, y, strict=True) if len(x) <= NAMED else ():
        draw.label(ax, name, spot, (5, 3))
    ax.hlines(np.arange(rows + 1) + 0.5, 0.5, columns + 0.5, draw.GREY, lw=0.5)
    ax.vlines(np.arange(columns + 1) + 0.5, 0.5, rows + 0.5, draw.GREY, lw=0.5)
    _as_map(ax, run)
    draw.class_legend(ax, names)


def u_matrix(ax: Axes, run: Map) -> None:
    image = _shaded(ax, run, run.u_matrix.to_numpy(), "Greys")
    ax.figure.colorbar(
        image, ax=ax, shrink=0.7, label=say("mean distance to the neighbouring units")
    )
    _as_map(ax, run)


def layout_of_planes(run: Map) -> tuple[int, int]:
    """Rows and columns, about as many of each, since a phone would shrink a long row."""
    count = min(len(run.samples.variables), MOST_PLANES)
    across = max(ceil(sqrt(count)), 2)
    return ceil(count / across), across


def planes(ax: Axes, run: Map) -> None:
    """One small map for each variable, shaded by the units' weights for it."""
    variables = run.samples.variables
    shown = np.unique(np.linspace(0, len(variables) - 1, MOST_PLANES).round().astype(int))
    rows, across = layout_of_planes(run)
    ax.axis("off")
    for i, k in enumerate(shown):
        inset = ax.inset_axes(
            (i % across / across, 1 - (i // across + 0.97) / rows, 0.74 / across, 0.82 / rows)
        )
        image = _shaded(inset, run, run.W[:, k].reshape(run.shape), "Blues")
        bar = ax.figure.colorbar(image, cax=inset.inset_axes((1.03, 0, 0.05, 1)))
        bar.ax.tick_params(labelsize=8)
        bar.ax.locator_params(nbins=4)
        inset.set(xticks=[], yticks=[])
        inset.set_title(str(variables[k]), size=10, **draw.as_typed())


def _shaded(ax: Axes, run: Map, values: Array, colours: str) -> AxesImage:
    rows, columns = run.shape
    ax.spines[:].set_visible(True)
    return ax.imshow(
        values, colours, extent=(0.5, columns + 0.5, rows + 0.5, 0.5), interpolation="none"
    )


def _as_map(ax: Axes, run: Map) -> None:
    rows, columns = run.shape
    ax.set(xlim=(0.5, columns + 0.5), ylim=(rows + 0.5, 0.5), aspect=1)
    draw.label_axes(ax, say("column"), say("row"))
    ax.locator_params(integer=True, min_n_ticks=1)


PLOTS = {
    "samples": samples_on_units,
    "u_matrix": u_matrix,
    "planes": planes,
    "net": net_among_samples,
}
