"""A network drawn as units and wires, with numbers on them if it is small."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.network import Network
from chemolab.explain import drawing as draw
from chemolab.run import Array
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DRAWN, NUMBERED = 6, 3  # units of a layer


def brief(x: float, figures: int = 3) -> str:
    return f"{x + 0:.{figures}g}".replace("-", "−")


class Diagram:
    def __init__(self, ax: Axes, network: Network) -> None:
        self.ax, self.shape = ax, network.shape
        sizes = self.shape.sizes
        self.counts = [min(size, DRAWN) for size in sizes]
        self.is_small = max(sizes) <= NUMBERED and len(sizes) <= 3
        self.spots = [
            np.column_stack([np.full(n, x), (n - 1) / 2 - np.arange(n)])
            for x, n in enumerate(self.counts)
        ]
        # Where several units feed three, the wires cross too closely to carry numbers.
        self.wires_numbered = self.is_small and not any(a > 1 and b > 2 for a, b in pairwise(sizes))
        top = max(max(self.counts) / 2, 1)
        ax.set(xlim=(-0.45, len(sizes) - 0.6), ylim=(-top - 0.25 * (not self.is_small) - 0.1, top))
        ax.axis("off")
        self.radius = 19 if self.is_small else 12 if len(sizes) <= 4 else 7  # in points
        for x, (spots, names) in enumerate(zip(self.spots, network.unit_names, strict=True)):
            ax.plot(*spots.T, "o", ms=2 * self.radius, mfc=draw.PAPER, mec=draw.INK, zorder=3)
            for spot, name in zip(spots, names, strict=False):
                if self.is_small:
                    self._write(name[:14], spot, self._outside(spot, 7), size=10, weight="bold")
                elif x in (0, len(sizes) - 1):
                    away = (self.radius + 3) * (1 if x else -1)
                    self._write(name[:9], spot, (away, 0), size=8, ha="left" if x else "right")
            if len(names) > DRAWN:
                more = say("… of {count}", count=len(names))
                self._write(more, spots[-1], (0, -self.radius - 8), size=9)

    def _outside(self, spot: Array, gap: float) -> tuple[float, float]:
        """The offset of a unit's label: away from the middle, where the wires cross."""
        return 0, (self.radius + gap) * (-1 if spot[1] < 0 else 1)

    def _write(
        self, text: str, spot: Array, offset: tuple[float, float] = (0, 0), **look: Any
    ) -> None:
        style: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "zorder": 4,
            **draw.as_typed(),
            **look,
        }
        self.ax.annotate(text, tuple(spot), offset, textcoords="offset points", **style)

    def weights(self, w: Array, url: str | None = None, ink: str = draw.INK) -> None:
        """A wire's width shows its weight's size, and a broken wire is negative."""
        from matplotlib.collections import LineCollection

        wires, values = [], []
        for W, inputs, units in zip(self.shape.tables(w), self.spots, self.spots[1:], strict=False):
            for (i, a), (j, b) in product(enumerate(inputs), enumerate(units)):
                wires.append([a, b])
                values.append(W[j, i])
                if self.wires_numbered:
                    along = 0.5 if a[1] == b[1] or 1 in (len(inputs), len(units)) else 0.3
                    box = {"fc": draw.PAPER, "ec": "none", "pad": 1, "url": url}
                    self._write(
                        brief(W[j, i], 4),
                        a + along * (b - a),
                        size=10,
                        color=ink,
                        bbox=box,
                        url=url,
                    )
        v = np.array(values)
        lines = LineCollection(
            wires,
            lw=0.3 + 2 * np.tanh(abs(v) / 3),
            colors=draw.GREY,
            linestyles=["--" if x < 0 else "-" for x in v],
        )
        lines.set_urls([url])
        self.ax.add_collection(lines, autolim=False)

    def values(self, layers: Sequence[Array], first: int = 0, url: str | None = None) -> None:
        for spots, values in zip(self.spots[first:], layers, strict=False):
            for spot, value in zip(spots, values, strict=False):
                if self.radius > 7:
                    text = brief(value) if self.is_small else f"{value:.2f}"[:5].replace("-", "−")
                    self._write(text, spot, size=10 if self.is_small else 7, url=url)

    def deltas(self, layers: Sequence[Array], url: str) -> None:
        for spots, deltas in zip(self.spots[1:], layers, strict=True):
            self.ax.plot(
                *spots.T,
                "o",
                ms=2 * self.radius,
                mfc="none",
                mec=draw.ORANGE,
                mew=2,
                zorder=3,
                url=url,
            )
            for spot, delta in zip(spots, deltas, strict=False) if self.is_small else ():
                self._write(
                    f"δ = {brief(delta)}",
                    spot,
                    self._outside(spot, 20),
                    size=10,
                    color=draw.ORANGE,
                    url=url,
                )
