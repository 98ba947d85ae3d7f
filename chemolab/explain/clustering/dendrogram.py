"""The tree of a clustering: its branches, the known classes of its leaves, and a cut."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.tree import Cluster, Clustering
from chemolab.explain import drawing as draw
from chemolab.explain.clustering.linkage import linkage_name
from chemolab.explain.crowds import FEW, one_each
from chemolab.explain.drawing import GREY, INK, PAPER
from chemolab.explain.likeness.distances import metric_name
from chemolab.explain.sample_map import NAMED
from chemolab.run import TIE, Array
from chemolab.translation import say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.collections import LineCollection

MOST_CLASSES = 12  # that get a row of their own under the tree
MOST_NAMES = 20  # that fit beside the tree in a player or an explorer
DOTS = np.array([1500, 500])  # across and up an upright tree, that can be told apart


def is_inversion(merge: Cluster) -> bool:
    return any(part.height > merge.height * (1 + TIE) for part in merge.parts)


def height_name(run: Clustering) -> str:
    if run.linkage.name == "ward":
        return say("Ward distance, √(2ΔW)")
    linkage = linkage_name(run.linkage.name)
    if not run.metric:
        return say("Distance, {linkage}", linkage=linkage)
    return say("{metric} distance, {linkage}", metric=metric_name(run.metric.name), linkage=linkage)


class Dendrogram:
    """With names it lies on its side, so that they read level; without, it stands upright."""

    def __init__(self, ax: Axes, run: Clustering, named: bool) -> None:
        self.ax, self.run, self.named = ax, run, named
        self.order = np.array(run.merges[-1].leaves())
        self.top = max(merge.height for merge in run.merges) or 1.0
        self.place = np.argsort(self.order).astype(float)  # of each sample
        self._places: dict[Cluster, float] = {}
        for merge in run.merges:
            self._places[merge] = (self.at(merge.parts[0]) + self.at(merge.parts[-1])) / 2
        self.codes, self.classes = draw.class_codes(run.samples)
        self.width = 2 if len(self.order) <= NAMED else 1.2 if len(self.order) <= 400 else 0.6
        self.foot = 0.0  # how far below height 0 the drawing reaches

    def at(self, cluster: Cluster) -> float:
        return self._places[cluster] if cluster.parts else self.place.item(cluster.first)

    def xy(self, points: Sequence[Sequence[float]] | Array) -> Array:
        """From (place, height) to the axes' (x, y)."""
        return np.array(points)[..., :: -1 if self.named else 1]

    def _strokes(self, merges: Iterable[Cluster]) -> Array:
        """The two ends of each merge's bar, and then of its leg to every part, however many."""
        ends = []
        for merge in merges:
            places, top = [*map(self.at, merge.parts)], merge.height
            ends.append((places[0], top, places[-1], top))
            ends += [(x, part.height, x, top) for x, part in zip(places, merge.parts, strict=True)]
        return np.array(ends)

    def _path(self, strokes: Array) -> Array:
        """One line that lifts between strokes. Of those that cover each other, it has one."""
        if len(strokes) > FEW and not self.named:
            strokes = strokes[one_each(strokes * np.tile(DOTS / [len(self.order), self.top], 2))]
        return self.xy(np.column_stack([strokes, np.nan * strokes[:, :2]]).reshape(-1, 2))

    def _bracket(self, merge: Cluster) -> Array:
        top = merge.height
        legs = [(self.at(part), y) for part in merge.parts for y in (top, part.height, top)]
        return self.xy(legs[1:-1])

    def _lines(self, paths: list[Array], inks: Any, bolder: float = 0) -> LineCollection:
        from matplotlib.collections import LineCollection

        lines = LineCollection(paths, colors=inks, lw=self.width + bolder, clip_on=False)
        self.ax.add_collection(lines, autolim=False)
        return lines

    def brackets(
        self, groups: Iterable[Sequence[Cluster]], ink: str, bolder: float = 0
    ) -> LineCollection:
        """A path for each group of merges."""
        paths = [self._path(self._strokes(g)) if g[1:] else self._bracket(g[0]) for g in groups]
        return self._lines(paths, ink, bolder)

    def annotate(self, merge: Cluster, text: str, url: str | None = None) -> None:
        beside, lift = merge, 4
        if is_inversion(merge):  # the folded branch is in the way, so use the bar's free end
            beside, lift = min(merge.parts, key=lambda part: part.height), -3
            text = say("{cluster} inversion", cluster=text) if text else say("inversion")
        x, y = self.xy([(self.at(beside), merge.height)])[0]
        draw.label(self.ax, text, (x, y), (5, lift), fontsize=10, url=url)

    def class_marks(self, coloured: bool = True) -> None:
        """The known classes: a marker on each named leaf, or else a row of ticks for each class."""
        from matplotlib.collections import LineCollection

        if not 0 < len(self.classes) <= MOST_CLASSES:
            return
        rows = 1 if self.named else len(self.classes)
        pitch = self.top * (0.04 if self.named else 0.1 if rows <= 4 else 0.075)
        self.foot = pitch * (rows + 0.3)
        inks = [draw.colour(c) if coloured else INK for c in range(len(self.classes))]
        if self.named:
            for c, ink in enumerate(inks):
                places = self.place[self.codes == c]
                self.ax.plot(np.full(len(places), -pitch * 0.6), places, draw.marker(c), color=ink)
            return
        paths, beside = [], self.ax.get_yaxis_transform()
        for c, name in enumerate(self.classes):
            places, y = self.place[self.codes == c], -pitch * (c + 0.8)
            ends = np.broadcast_arrays(places, y - 0.4 * pitch, places, y + 0.4 * pitch)
            paths.append(self._path(np.column_stack(ends)))
            self.ax.text(-0.01, y, name, transform=beside, ha="right", va="center", fontsize=9)
        self.ax.add_collection(LineCollection(paths, colors=inks, lw=self.width), autolim=False)

    def cut_line(self, clusters: Sequence[Cluster], height: float | None) -> None:
        """The threshold, and each group's number where its branch crosses it."""
        if height is None:
            standing = set(clusters)
            below = max(cluster.height for cluster in clusters)
            over = [m.height for m in self.run.merges if not standing.isdisjoint(m.parts)]
            height = (below + min(over, default=1.1 * self.top)) / 2
            crosses = below < height  # not so after an inversion or a tie: no height gives this cut
        else:
            crosses = True
        self.top = max(self.top, height / 1.1)
        if crosses:
            (self.ax.axvline if self.named else self.ax.axhline)(height, c=GREY, ls="--", lw=1.5)
        if len(clusters) <= NAMED:
            spots = self.xy([(self.at(c), height if crosses else c.height) for c in clusters])
            disc = {"boxstyle": "circle,pad=0.25", "fc": PAPER, "ec": INK, "lw": 0.8}
            look: dict[str, Any] = {"ha": "center", "va": "center", "fontsize": 9, "bbox": disc}
            for number, spot in enumerate(spots, 1):
                draw.label(self.ax, number, spot, (0, 0), **look)

    def finish(self) -> None:
        """Scales and labels, once all that needs room is drawn."""
        from matplotlib.ticker import MaxNLocator

        ax, n = self.ax, len(self.order)
        ticks = np.array(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(0, self.top))
        limits = (-self.foot, self.top * 1.12)
        ticks = ticks[(ticks >= 0) & (ticks <= limits[1])]
        if self.named:
            names = self.run.samples.names[self.order]
            draw.name_ticks(ax.yaxis, names, fontsize=11 if n <= NAMED else 8)
            ax.set(xticks=ticks, xlim=limits, ylim=(n - 0.5, -0.7))
            ax.tick_params(axis="y", length=0)
            draw.label_axes(ax, height_name(self.run))
        else:
            ax.set(xticks=[], yticks=ticks, ylim=limits, xlim=(-0.5 - n / 100, n * 1.01 - 0.5))
            draw.label_axes(ax, say("{n:,} samples", n=n))
            ax.text(0.01, 1, height_name(self.run), transform=ax.transAxes, va="top", fontsize=10)
            ax.yaxis.set_label_coords(0, 0)  # or it measures every tick, to place no label
        ax.spines["left" if self.named else "bottom"].set_visible(False)
        ax.spines["bottom" if self.named else "left"].set_bounds(0, limits[1])

    def branches(self, codes: np.ndarray) -> None:
        """The whole tree. A branch has the colour of its samples' code, if they all have one."""
        pure: dict[Cluster, int] = {}
        owners = []  # of each stroke
        for merge in self.run.merges:
            found = [pure[part] if part.parts else codes.item(part.first) for part in merge.parts]
            pure[merge] = found[0] if len(set(found)) == 1 else -1
            owners += [pure[merge], *found]
        looks = np.where(np.less(owners, 0), -1, np.mod(owners, len(draw.COLOURS)))
        strokes, used = self._strokes(self.run.merges), np.unique(looks)
        inks = [INK if look < 0 else draw.colour(look) for look in used]
        paths = [self._path(strokes[looks == look]) for look in used]
        self._lines(paths, inks).set_capstyle("projecting")


def group_codes(run: Clustering, clusters: Sequence[Cluster]) -> np.ndarray:
    codes = np.zeros(len(run.samples), dtype=int)
    for code, cluster in enumerate(clusters):
        codes[cluster.leaves()] = code
    return codes


def whole_tree(
    ax: Axes, run: Clustering, named: bool, height: float | None = None, groups: int | None = None
) -> None:
    """Coloured by known class; or if none is known, by the groups of the cut."""
    tree = Dendrogram(ax, run, named)
    is_cut = height is not None or groups is not None
    clusters = run.clusters_at(height=height, groups=groups) if is_cut else []
    by_class = bool(tree.classes)
    if by_class or is_cut:
        tree.branches(tree.codes if by_class else group_codes(run, clusters))
    else:
        tree.brackets(zip(run.merges) if named else [run.merges], INK)
    tree.class_marks()
    if named and tree.foot:
        draw.class_legend(ax, tree.classes)
    if len(run.samples) <= NAMED:
        for merge in filter(is_inversion, run.merges):
            tree.annotate(merge, "")
    if is_cut:
        tree.cut_line(clusters, height)
    tree.finish()
