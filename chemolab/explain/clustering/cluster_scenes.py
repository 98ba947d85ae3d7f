"""A clustering's tree together with its samples: growing step by step, or cut at a threshold."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.tree import Cluster, Clustering
from chemolab.explain import drawing as draw
from chemolab.explain.clustering.dendrogram import MOST_NAMES, Dendrogram, group_codes
from chemolab.explain.drawing import GREY, INK, ORANGE
from chemolab.explain.sample_map import NAMED, SampleMap, hull
from chemolab.explain.story import BY_HAND
from chemolab.run import Array

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def panels(figure: Figure, run: Clustering) -> list[Axes]:
    """Axes for the tree, and above it for the samples, if we know where they lie."""
    m = len(run.samples.variables)
    if m == 0:
        return [draw.one_panel(figure, 4.8, 3.6)]
    tree = 2.4 if len(run.samples) <= BY_HAND else 3.0  # a phone shrinks a tall figure
    return draw.panels(figure, 1.35 if m == 1 else 2.3, tree)[::-1]


def growing_tree(
    run: Clustering, stretches: Sequence[range], ax: Axes, above: Axes | None = None
) -> None:
    """Each merge appears at its step, in the tree and as an outline around its samples."""
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.colors import to_rgba

    made = {ks[-1]: [m for k in ks for m in run.steps[k - 1].merges] for ks in stretches}
    formed = {merge: k for k, merges in made.items() for merge in merges}
    played = {ks[0]: made[ks[0]] for ks in stretches if len(ks) == 1}
    just_now = [draw.answer_to(k) for k in played]
    tree = Dendrogram(ax, run, named=len(run.samples) <= MOST_NAMES)
    tree.brackets(made.values(), INK).set_urls([draw.since(k) for k in made])
    tree.brackets(played.values(), ORANGE, bolder=1.5).set_urls(just_now)
    tree.class_marks()
    if len(run.samples) <= NAMED:
        for merge, k in formed.items():
            tree.annotate(merge, merge.label, draw.since(k))
    if not tree.named:  # a level line shows how far the tree has grown
        levels = [[(x, run.steps[k - 1].height) for x in (0, len(run.samples))] for k in played]
        level = LineCollection(levels, colors=ORANGE, linewidths=0.8, alpha=0.6)
        level.set_urls(just_now)
        ax.add_collection(level, autolim=False)
    tree.finish()
    if above is None:
        return
    samples = SampleMap(above, run.samples)
    absorbed = {part: k for merge, k in formed.items() for part in merge.parts}
    outlines: dict[Cluster, Array] = {}
    standing = {}
    for merge, k in formed.items():
        if (end := absorbed.get(merge, k + 1)) == k:  # within steps that are skipped
            continue
        pieces = [outlines[part] for part in merge.parts if part in outlines]
        if rest := [i for part in merge.parts if part not in outlines for i in part.leaves()]:
            pieces.append(samples.outline(rest))
        outlines[merge] = hull(np.vstack(pieces)) if len(pieces) > 1 else pieces[0]
        standing[merge] = draw.during((k + 0.5, end))
    new = {m: draw.answer_to(k) for k, merges in played.items() for m in merges}
    for ink, urls, width in ((GREY, standing, 1), (ORANGE, new, 2)):
        shapes = PolyCollection(
            [outlines[m] for m in urls], fc=to_rgba(ink, 0.16), ec=ink, lw=width
        )
        shapes.set(urls=[*urls.values()], zorder=3 if ink == ORANGE and not tree.named else 1)
        above.add_collection(shapes, autolim=False)
    samples.points()
    draw.class_legend(above, tree.classes)


def cuttable_tree(figure: Figure, run: Clustering) -> Callable[[float], None]:
    """Draw what no threshold changes, and return a function that colours the groups of one."""
    from matplotlib.collections import PolyCollection
    from matplotlib.colors import to_rgba

    ax, *above = panels(figure, run)
    maps = [SampleMap(panel, run.samples) for panel in above]
    tree = Dendrogram(ax, run, named=len(run.samples) <= MOST_NAMES)
    if not tree.named:
        tree.class_marks(coloured=False)  # colour is for the groups here
    tree.finish()

    crowded = len(run.samples) > NAMED
    for samples in maps if crowded else []:
        samples.ax.plot(*samples.xy.T, ".", color=INK, ms=3, mew=0)

    @cache
    def outline(cluster: Cluster) -> Array:
        return maps[0].outline(cluster.leaves())

    def cut(height: float) -> None:
        clusters = run.clusters_at(height=height, groups=None)
        groups = group_codes(run, clusters)
        tree.branches(groups)
        tree.cut_line(clusters, height)
        if maps and crowded:
            inks = [draw.colour(code) for code in range(len(clusters))]
            tints = [to_rgba(ink, 0.25) for ink in inks]
            shapes = PolyCollection(list(map(outline, clusters)), fc=tints, ec=inks)
            maps[0].ax.add_collection(shapes, autolim=False)
        elif maps:
            maps[0].points(groups)

    return cut
