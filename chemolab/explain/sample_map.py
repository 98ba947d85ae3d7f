"""The samples as points on a line, in a plane or in a box."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.pca import pointing_up, principal_axes
from chemolab.explain.box import Box
from chemolab.explain.drawing import (
    GREY,
    INK,
    ORANGE,
    class_codes,
    colour,
    label,
    label_axes,
    marker,
)
from chemolab.inputs import Samples
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

NAMED = 12  # more samples than this would hide each other's names


class SampleMap:
    """One variable is a line and two are a plane. More are seen on PC1 and PC2.

    A `framed` map is for drawing classes in: its limits are fixed, with room for the points
    `also`, and three variables are a box seen from a corner.
    """

    def __init__(
        self, ax: Axes, samples: Samples, framed: bool = False, also: Array | None = None
    ) -> None:
        self.ax, self.samples = ax, samples
        X, m = samples.X, len(samples.variables)
        everything = X if also is None else np.vstack([X, also])
        names = [str(name) if samples.has_header or m > 1 else "x" for name in samples.variables]
        self.box = Box(everything) if framed and m == 3 else None
        self._origin, self._view = np.zeros(m), np.eye(m, 2)
        if self.box:
            self.box.draw(ax, names)
        elif m == 1:
            label_axes(ax, names[0])
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        elif m == 2:
            label_axes(ax, *names)
        else:
            eigenvalues, P = leading_axes(X)
            self._origin, self._view = (
                X.mean(axis=0),
                np.column_stack([P[:, :2], np.zeros((m, 2))])[:, :2],
            )
            share = eigenvalues[:2].sum() / X.var(axis=0, ddof=1).sum() if len(eigenvalues) else 1
            text = later(
                "{m:,} variables on their first two principal components,\nwhich show {share} of "
                "the variance"
            )
            label_axes(ax, say(text, m=m, share=f"{share:.0%}"))
            ax.xaxis.label.set_fontsize(9)
            ax.set(xticks=[], yticks=[])
        self.xy = self.project(X)
        spots = self.project(everything)
        self.margin = (np.ptp(spots, axis=0).max() or 1) * (0.045 if len(X) <= NAMED else 0.018)
        if not self.box:
            (self._frame if framed else self._fit)(spots)

    def _fit(self, xy: Array) -> None:
        room = (2.6 if len(xy) <= NAMED else 1.5) * self.margin
        self.ax.update_datalim([xy.min(axis=0) - [room, 0.7 * room], xy.max(axis=0) + room])
        self.ax.margins(0)
        # Equal scales, so that what looks near is near.
        on_a_line = len(self.samples.variables) == 1
        self.ax.set_aspect("equal", adjustable="box" if on_a_line else "datalim")

    def _frame(self, xy: Array) -> None:
        spans = np.ptp(xy, axis=0)
        room = np.where(spans > 0, spans, spans.max() or 1) * (0.2 if len(xy) <= NAMED else 0.06)
        (left, bottom), (right, top) = xy.min(axis=0) - room, xy.max(axis=0) + room
        self.ax.set(xlim=(left, right), ylim=(bottom, top))
        if len(self.samples.variables) == 1 or spans.max() <= 3 * spans.min():
            self.ax.set_aspect("equal", adjustable="box")

    def project(self, X: Array) -> Array:
        return self.box.project(X) if self.box else (X - self._origin) @ self._view

    def points(self, codes: np.ndarray | None = None, named: bool = True, ink: str = INK) -> None:
        """Draw the samples, told apart by these codes, or else by their known classes."""
        plain = codes is None and self.samples.classes is None
        codes = class_codes(self.samples)[0] if codes is None else codes
        n = len(codes)
        size = 8 if n <= NAMED else 6 if n <= 40 else 4 if n <= 400 else 2
        if self.box and NAMED < n <= 40:
            self.box.stems(self.ax, self.samples.X)
        for c in np.unique(looks := codes % 90):  # colours and markers then start again
            x, y = self.xy[looks == c].T
            self.ax.plot(x, y, marker(c), color=ink if plain else colour(c), ms=size, mew=0)
        if named:
            self.names()

    def names(self) -> None:
        if len(self.xy) <= NAMED:
            spots: dict[tuple[float, float], list[str]] = {}
            for name, (x, y) in zip(self.samples.names, self.xy, strict=True):
                spots.setdefault((x, y), []).append(str(name))
            lift = 14 if len(self.samples.variables) == 1 else 11  # clear of a cluster's outline
            for spot, names in spots.items():
                label(self.ax, ", ".join(names), spot, (0, lift), ha="center")

    def threads(self, ends: Array, url: str | None = None) -> None:
        """A thin line from each sample to a point of its own."""
        path = np.stack([self.xy, ends, ends * np.nan], axis=1)[:200].reshape(-1, 2)
        self.ax.plot(*path.T, c=GREY, lw=0.8, zorder=1, url=url, scalex=False, scaley=False)

    def ring(self, rows: Sequence[int] | np.ndarray, url: str | None = None) -> None:
        """Draw attention to these samples."""
        size = 17 if len(self.xy) <= NAMED else 11 if len(rows) < 30 else 7
        self.ax.plot(*self.xy[rows].T, "o", ms=size, mfc="none", mec=ORANGE, mew=size / 9, url=url)

    def cross(self, rows: Sequence[int] | np.ndarray, url: str | None = None) -> None:
        """Mark these samples as wrongly classified."""
        size = 11 if len(self.xy) <= NAMED else 6
        self.ax.plot(*self.xy[rows].T, "x", ms=size, color=INK, mew=1.2, url=url)

    def centre(self, spot: Array, code: int, url: str | None = None) -> None:
        """Mark the middle of a class or a group."""
        self.ax.plot(*spot, "X", ms=13, mfc=colour(code), mec=INK, alpha=0.85, zorder=4, url=url)

    def outline(self, rows: list[int]) -> Array:
        """A rounded line around these samples."""
        angles = np.linspace(0, 2 * np.pi, 24 if len(self.xy) <= NAMED else 8, endpoint=False)
        circle = 0.9 * self.margin * np.column_stack([np.cos(angles), np.sin(angles)])
        spots = hull(self.xy[rows]) if len(rows) > 200 else self.xy[rows]
        return hull((spots[:, None] + circle).reshape(-1, 2))


def leading_axes(X: Array) -> tuple[Array, Array]:
    """As `principal_axes`; but of a large table only the two that are drawn, far more quickly."""
    if min(X.shape) <= 100 or (X[0] == X).all():
        return principal_axes(X)
    from scipy.sparse.linalg import svds

    start = np.random.default_rng(0).normal(size=min(X.shape))
    deviations = X - X.mean(axis=0)
    size = abs(deviations).max()
    _, widths, axes = svds(deviations / size, 2, tol=1e-4, v0=start)
    return (size * widths[::-1]) ** 2 / (len(X) - 1), pointing_up(axes[::-1].T)


def hull(points: Array) -> Array:
    from scipy.spatial import ConvexHull

    spread = np.ptp(points, axis=0).max() or 1
    # "QJ" jogs the points a little, which lets Qhull cope with any that coincide.
    return points[ConvexHull((points - points[0]) / spread, qhull_options="QJ").vertices]
