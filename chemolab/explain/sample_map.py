"""The samples as points on a line or a plane."""

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import ConvexHull

from chemolab.explain.drawing import INK, class_codes, colour, label_axes, marker
from chemolab.explain.words import say
from chemolab.inputs import Samples
from chemolab.run import Array

NAMED = 12  # more samples than this would hide each other's names


class SampleMap:
    """One variable is a line and two are a plane. More are seen from their widest side."""

    def __init__(self, ax: Axes, samples: Samples) -> None:
        self.ax, self.samples = ax, samples
        X, m = samples.X, len(samples.variables)
        names = [str(name) if samples.has_header or m > 1 else "x" for name in samples.variables]
        if m == 1:
            self.xy = np.column_stack([X[:, 0], np.zeros(len(X))])
            label_axes(ax, names[0])
            ax.set_yticks([])
            ax.spines["left"].set_visible(False)
        elif m == 2:
            self.xy = X
            label_axes(ax, *names)
        else:
            U, widths, axes = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
            signs = np.sign(axes[[0, 1], np.abs(axes[:2]).argmax(axis=1)])
            self.xy = U[:, :2] * widths[:2] * signs
            label_axes(ax, say("{m} variables, seen along their two widest directions", m=m))
            ax.xaxis.label.set_fontsize(9)
            ax.set(xticks=[], yticks=[])
        self.margin = (np.ptp(self.xy, axis=0).max() or 1) * (0.045 if len(X) <= NAMED else 0.018)
        room = (2.6 if len(X) <= NAMED else 1.5) * self.margin
        ax.update_datalim([self.xy.min(axis=0) - [room, room / 2], self.xy.max(axis=0) + room])
        ax.margins(0)
        # Equal scales, so that what looks near is near.
        ax.set_aspect("equal", adjustable="box" if m == 1 else "datalim")

    def points(self, codes: np.ndarray | None = None) -> None:
        """Draw the samples, told apart by these codes, or else by their known classes."""
        plain = codes is None and self.samples.classes is None
        codes = class_codes(self.samples)[0] if codes is None else codes
        n = len(codes)
        size = 8 if n <= NAMED else 4 if n <= 400 else 2
        for c in np.unique(looks := codes % 90):  # colours and markers then start again
            x, y = self.xy[looks == c].T
            self.ax.plot(x, y, marker(c), color=INK if plain else colour(c), ms=size, mew=0)
        if n <= NAMED:
            spots: dict[tuple[float, ...], list[str]] = {}
            for name, spot in zip(self.samples.names, self.xy, strict=True):
                spots.setdefault(tuple(spot), []).append(str(name))
            for (x, y), names in spots.items():
                self.ax.text(x, y + 1.1 * self.margin, ", ".join(names), ha="center", va="bottom")

    def outline(self, rows: list[int]) -> Array:
        """A rounded line around these samples."""
        angles = np.linspace(0, 2 * np.pi, 24 if len(self.xy) <= NAMED else 8, endpoint=False)
        circle = 0.9 * self.margin * np.column_stack([np.cos(angles), np.sin(angles)])
        return hull((self.xy[rows, None] + circle).reshape(-1, 2))


def hull(points: Array) -> Array:
    spread = np.ptp(points, axis=0).max() or 1
    # "QJ" jogs the points a little, which lets Qhull cope with any that coincide.
    return points[ConvexHull((points - points[0]) / spread, qhull_options="QJ").vertices]
