"""A figure of a large table draws no more than can be seen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from chemolab.explain.drawing import COLOURS
from chemolab.progress import progress
from chemolab.run import Array, Positions
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

FEW = 600  # points or strokes, which are all drawn
GRAIN = 0.7  # in points: less than a line's width
FAINT, HAIR = 0.3, 0.6  # the opacity and the width of one curve among many
MOST_POINTS = 50_000  # of such curves; more are painted as an image
BATCH = 100  # curves that are painted at a time


def one_each(places: Array) -> Positions:
    """Of the rows that round to the same whole numbers, the first."""
    cells = places.round()
    order = np.lexsort(cells.T)
    return np.sort(order[np.append(True, (np.diff(cells[order], axis=0) != 0).any(axis=1))])


def thin(figure: Figure) -> None:
    """Drop the markers that others cover, and the wiggles of a curve within its own width."""
    for ax in figure.axes:
        ax.get_xlim()  # which settles the scales
        for line in ax.lines:
            xy = np.asarray(line.get_xydata())
            if len(xy) <= FEW or not line.get_visible():
                continue
            spots = line.get_transform().transform(xy) * 72 / figure.dpi / GRAIN
            x, y = spots.T
            if line.get_linestyle() == "None" and line.get_alpha() is None:
                line.set_data(xy[one_each(spots / 1.5)].T)  # the least marker is 2 points wide
            elif line.get_marker() == "None" and _is_curve(x, y):
                order = np.lexsort([y, columns := x.round()])
                lowest = np.flatnonzero(np.diff(columns[order], prepend=np.nan))
                kept = [0, *order[lowest], *order[lowest - 1], len(x) - 1]
                line.set_data(xy[np.unique(kept)].T)


def _is_curve(x: Array, y: Array) -> bool:
    return bool(np.isfinite(y).all() and ((np.diff(x) > 0).all() or (np.diff(x) < 0).all()))


def faint_curves(ax: Axes, x: Array, Y: Array, codes: Positions) -> None:
    """A curve for each row of Y, in the colour of its code."""
    from matplotlib.collections import LineCollection

    inks = {COLOURS[c]: codes % len(COLOURS) == c for c in np.unique(codes % len(COLOURS))}
    if len(Y) * (len(x) + 10) > MOST_POINTS and len(x) > 1 and np.ptp(Y):
        order = x.argsort()
        _paint(ax, x[order], Y[:, order], inks)
        return
    for ink, rows in inks.items():
        curves = [np.column_stack([x, y]) for y in Y[rows]]
        ax.add_collection(LineCollection(curves, colors=ink, lw=HAIR, alpha=FAINT))


def _paint(ax: Axes, x: Array, Y: Array, inks: dict[str, np.ndarray]) -> None:
    """A pixel is as wide as a curve, and as dark as all the curves that cross it would make it."""
    from matplotlib.colors import to_rgba
    from matplotlib.image import AxesImage

    width, height = (np.array(ax.bbox.size) * 72 / ax.figure.dpi / HAIR).astype(int).clip(2, 2000)
    bottom, top = float(np.min(Y)), float(np.max(Y))
    Y = ((Y - bottom) / (top - bottom) * (height - 1) + 0.5).astype(np.float32)
    image = np.zeros((height, width, 4))  # with its colours multiplied by their opacity
    with progress(len(Y), say("sample")) as turn:
        for ink, rows in inks.items():
            counts = np.zeros((height, width))
            for batch in np.array_split(Y[rows], rows.sum() // BATCH + 1):
                counts += _crossings(x, batch, height, width)
                for _ in batch:
                    turn()
            image += (1 - (1 - FAINT) ** counts[..., None]) * (to_rgba(ink) - image)
    image[..., :3] /= image[..., 3:].clip(1e-9)
    picture = AxesImage(ax, origin="lower", interpolation="none", extent=(x[0], x[-1], bottom, top))
    picture.set_data((255 * image).round().astype(np.uint8))
    ax.add_image(picture)
    ax.update_datalim([(x[0], bottom), (x[-1], top)])


def _crossings(x: Array, Y: Array, height: int, width: int) -> Array:
    """How many curves cross each pixel. Y is in pixels."""
    edges = np.linspace(x[0], x[-1], width + 1)
    after = x.searchsorted(edges, "right").clip(1, len(x) - 1)
    share = ((edges - x[after - 1]) / (x[after] - x[after - 1])).astype(np.float32)
    at_edges = Y[:, after - 1] * (1 - share) + Y[:, after] * share
    turning = np.flatnonzero(np.diff(after))  # the columns that hold points of the curves
    changes = np.zeros((height + 1) * width)
    for extreme, change in ((np.minimum, 1), (np.maximum, -1)):
        ends = extreme(at_edges[:, :-1], at_edges[:, 1:])
        within = extreme.reduceat(Y[:, :-1], after[turning], axis=1)
        ends[:, turning] = extreme(ends[:, turning], within)
        pixels = (ends.astype(int) + (change < 0)) * width + np.arange(width)
        changes += change * np.bincount(pixels.ravel(), minlength=len(changes))
    return changes.reshape(-1, width).cumsum(axis=0)[:-1]
