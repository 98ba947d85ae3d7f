"""A hierarchical clustering, told as on the blackboard."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.tree import Cluster, Clustering, MergeStep
from chemolab.explain.clustering.cluster_scenes import growing_tree, panels
from chemolab.explain.clustering.dendrogram import is_inversion, whole_tree
from chemolab.explain.clustering.linkage import RULES, linkage_name, new_entry
from chemolab.explain.frame import Block, Cell, Frame, Grid, Mark, Sentence, Working
from chemolab.explain.likeness.distances import metric_name
from chemolab.explain.story import BY_HAND, Story
from chemolab.explain.words import braces, joined, operand
from chemolab.numerals import number
from chemolab.run import TIE
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

EXCERPT = 4  # clusters shown of a table that is too large
REPORT_NAMES = 50  # samples that a report's tree names unless asked


class ClusterStory(Story[Clustering]):
    @property
    def title(self) -> str:
        linkage = linkage_name(self.run.linkage.name)
        return say(
            "Clustering {n:,} samples by {linkage}", n=len(self.run.samples), linkage=linkage
        )

    def opening(self) -> Frame:
        run, n = self.run, len(self.run.samples)
        shown = run.clusters(0)[: n if n <= BY_HAND else EXCERPT]
        start = say(
            "Each sample starts as a cluster of its own, G1 to G{n}. D(0) is the given table.", n=n
        )
        if run.metric:
            start = say(
                "Each sample starts as a cluster of its own, G1 to G{n}. D(0) holds the {metric} "
                "distance between every two.",
                n=n,
                metric=metric_name(run.metric.name),
            )
        words, formula = RULES[run.linkage.name]
        lead = say("When Gp and Gq merge into Gr, its distance to any other cluster Gk is:")
        rule: list[Block] = [Sentence(say(words)), Sentence(lead), formula]
        return Frame(say("Start"), [Sentence(start), self._triangle(0, shown), *rule])

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        before = self._shown(k)
        successor = {part: merge for merge in step.merges for part in merge.parts}
        after = list(dict.fromkeys(successor.get(cluster, cluster) for cluster in before))
        after.sort(key=lambda cluster: cluster.first)
        merges = [merge for merge in after if merge in step.merges]
        blocks: list[Block] = [self._triangle(k - 1, before, minimum=step.height)]
        if len(after) > 1:
            blocks.append(self._triangle(k, after, new=merges))
        blocks.append(Sentence(self._what_merges(k), outcome=True))
        blocks += [self._definition(merge) for merge in merges]
        if self.run.linkage.name == "ward":
            blocks += [self._increase(merge) for merge in merges]
        if len(after) > 1:
            blocks.append(RULES[self.run.linkage.name][1])
        for r in merges:
            others = [c for c in after if c not in merges or c.number < r.number]
            blocks += [new_entry(self.run, r, c, c.parts if c in merges else None) for c in others]
        blocks += self._remarks(k, len(merges))
        return Frame(
            say("From D({before}) to D({k})", before=k - 1, k=k)
            if self.run.counts[k] > 1
            else say("The last merge"),
            blocks,
            say("Which clusters merge next, and at what distance?"),
        )

    def scene(self, figure: Figure) -> str:
        growing_tree(self.run, self.stretches(), *panels(figure, self.run))
        return say("The dendrogram, which gains a bar at the height of each merge.")

    def plot(self, ax: Axes, **options: Any) -> None:
        whole_tree(ax, self.run, self._named(options), options.get("height"), options.get("groups"))

    plot_options = ("height", "groups", "names")

    def plot_size(self, **options: Any) -> tuple[float, float]:
        n = len(self.run.samples)
        return (
            (6.0, max(1.2 + 0.3 * min(n, 12), 1 + 0.15 * n)) if self._named(options) else (6.0, 4.2)
        )

    def _named(self, options: dict[str, Any]) -> bool:
        return bool(options.get("names", len(self.run.samples) <= REPORT_NAMES))

    @cached_property
    def _lives(self) -> tuple[list[Cluster], np.ndarray, np.ndarray, np.ndarray]:
        """Every cluster, its place in the tables, and the steps that form it and absorb it."""
        run = self.run
        clusters = [*run.clusters(0), *run.merges]
        formed, absorbed = np.zeros(len(clusters)), np.full(len(clusters), np.inf)
        for k, step in enumerate(run.steps, 1):
            for merge in step.merges:
                formed[merge.number - 1] = k
                absorbed[[part.number - 1 for part in merge.parts]] = k
        return clusters, np.array([cluster.first for cluster in clusters]), formed, absorbed

    def _shown(self, k: int) -> list[Cluster]:
        """The rows of D(k - 1); of a large table, those that merge and their nearest neighbours."""
        if len(self.run.samples) <= BY_HAND:
            return self.run.clusters(k - 1)
        clusters, firsts, formed, absorbed = self._lives
        merges = self.run.steps[k - 1].merges
        shown = [part for merge in merges[:2] for part in merge.parts][:EXCERPT]
        others = np.flatnonzero((formed < k) & (absorbed > k))
        assert merges[0].distances is not None
        nearest = others[merges[0].distances[firsts[others]].argsort()]
        shown += [clusters[i] for i in nearest[: max(EXCERPT - len(shown), 1)]]
        return sorted(shown, key=lambda cluster: cluster.first)

    def _triangle(
        self,
        k: int,
        clusters: Sequence[Cluster],
        minimum: float = -1,
        new: Collection[Cluster] = (),
    ) -> Grid:
        def entry(a: Cluster, b: Cluster) -> Cell:
            D = self.run.distance(a, b)
            is_new = a in new or b in new
            mark: Mark = "chosen" if minimum * (1 + TIE) >= D else "new" if is_new else ""
            return Cell(number(D), mark=mark)

        rows = [
            [
                Cell(a.label, note=self._note(a)),
                *(entry(a, b) for b in clusters[:i]),
                Cell("0", mark="faint"),
            ][: len(clusters)]  # the last column would hold nothing but its 0
            for i, a in enumerate(clusters)
        ]
        count = self.run.counts[k]
        caption = "D({k})" if len(rows) == count else later("D({k}): {rows} of {count:,} rows")
        header = ["", *(cluster.label for cluster in clusters[:-1])]
        return Grid(say(caption, k=k, rows=len(rows), count=count), header, rows, outcome=bool(new))

    @cached_property
    def _sample_names(self) -> list[str]:
        return [str(name) for name in self.run.samples.names]

    def _names(self, cluster: Cluster) -> list[str]:
        return [self._sample_names[i] for i in cluster.members]

    def _note(self, cluster: Cluster) -> str:
        names = ", ".join(self._names(cluster)) if cluster.size <= 3 else ""
        return names if 0 < len(names) <= 8 or not cluster.parts else f"n = {cluster.size}"

    def _definition(self, merge: Cluster) -> Working:
        members = (
            braces(self._names(merge))
            if merge.size <= BY_HAND
            else say("{n:,} samples", n=merge.size)
        )
        return Working([merge.label, braces(part.label for part in merge.parts), members])

    def _increase(self, merge: Cluster) -> Working:
        pairs = combinations(merge.parts, 2)
        if len(merge.parts) == 2:
            sum_, increase = f"{operand(merge.height)}² / 2", merge.height**2 / 2
        else:
            terms = (f"{p.size + q.size}×{operand(self.run.distance(p, q))}²" for p, q in pairs)
            W = self.run.sums_of_squares
            sum_ = f"({joined(terms)}) / {2 * merge.size}"
            increase = W[merge] - sum(W.get(part, 0) for part in merge.parts)
        return Working([f"ΔW({merge.number})", sum_, number(increase)])

    def _what_merges(self, k: int) -> str:
        step = self.run.steps[k - 1]
        p, q = step.merges[0].parts[:2]
        if not step.tied:
            sentence = later("The smallest distance is {D}, between {p} and {q}, so they merge.")
        elif self.run.ties == "pairwise":
            sentence = later(
                "The smallest distance is {D}, and several entries share it. One pair merges at a "
                "time: the first in the table, {p} and {q}."
            )
        elif step.contested:
            sentence = later(
                "The smallest distance is {D}. Several entries share it, and some have a cluster "
                "in common, so all that they connect become one cluster."
            )
        else:
            sentence = later(
                "The smallest distance is {D}, and {count} entries share it, so {count} pairs "
                "merge in the same step."
            )
        return say(sentence, D=step.height, p=p.label, q=q.label, count=len(step.merges))

    def _remarks(self, k: int, merges_shown: int) -> Iterator[Sentence]:
        step = self.run.steps[k - 1]
        if len(step.merges) > merges_shown:
            text = later("{count:,} clusters form in this step; the first are shown.")
            yield Sentence(say(text, count=len(step.merges)), True, "aside")
        if self._tie_matters(step):
            text = (
                say("This tie matters: merging one pair at a time could give another tree.")
                if self.run.ties == "together"
                else say("This tie matters: another order of the rows could give another tree.")
            )
            yield Sentence(text, True, "caution")
        if step.contested and self.run.ties == "together" and self.run.linkage.name != "single":
            parts = next(merge.parts for merge in step.merges if len(merge.parts) > 2)
            p, q = max(combinations(parts[:30], 2), key=lambda pair: self.run.distance(*pair))
            if (D := self.run.distance(p, q)) > step.height * (1 + TIE):
                text = later("{p} and {q} are {D} apart, and join only through the others.")
                yield Sentence(say(text, p=p.label, q=q.label, D=D), True, "aside")
        for merge in [merge for merge in step.merges if is_inversion(merge)][:1]:
            higher = max(merge.parts, key=lambda part: part.height)
            text = later(
                "An inversion: {r} forms at {low}, lower than its own part {p}, at {high}. The "
                "tree folds back here."
            )
            values = {"r": merge.label, "low": merge.height, "p": higher.label}
            yield Sentence(say(text, high=higher.height, **values), True, "caution")
        if self.run.counts[k] == 1:
            yield Sentence(say("One cluster holds every sample: the tree is complete."), True)

    def _tie_matters(self, step: MergeStep) -> bool:
        name = self.run.linkage.name
        if name in ("centroid", "median"):  # a new centre can draw a cluster from another pair
            return step.tied
        # Single linkage reaches the same clusters at the same heights in any order.
        return step.contested and (name != "single" or self.run.ties == "pairwise")
