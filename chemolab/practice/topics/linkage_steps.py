"""From D(0) to the tree, following whichever merges the student makes."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, takewhile
from typing import Any

import numpy as np

from chemolab.algorithms.linkage import LINKAGES
from chemolab.algorithms.metrics import Metric
from chemolab.practice import mistakes as known
from chemolab.practice.group_parts import (
    G_LABEL,
    Grouping,
    Groups,
    Merge,
    connected,
    each_alone,
    in_braces,
)
from chemolab.practice.labels import numbered
from chemolab.practice.number_parts import Numbers, Triangle
from chemolab.practice.rounding import Rounder, Working
from chemolab.practice.topic import Steps
from chemolab.practice.topics.distances import DISTANCE_HINTS, distance_slips
from chemolab.run import TIE, Array
from chemolab.translation import later, say

Clusters = dict[str, frozenset[str]]  # members by G-label, in the order of the table's rows

# For each linkage: how to get a new entry, and the other linkages that it is mistaken for.
HINTS = {
    "single": later(
        "A new cluster's distance to another is the smallest of its parts' distances to it."
    ),
    "complete": later(
        "A new cluster's distance to another is the largest of its parts' distances to it."
    ),
    "average": later("Average the parts' distances, weighing each by its number of members."),
    "weighted": later("Average the parts' distances, each counting once whatever its size."),
    **dict.fromkeys(
        ("centroid", "median", "ward"),
        later("Put the squares of the old entries into the formula, and take the root."),
    ),
}
CONFUSED = {
    "single": {known.MAX_FOR_MIN: "complete", known.AVERAGED: "weighted"},
    "complete": {known.MIN_FOR_MAX: "single", known.AVERAGED: "weighted"},
    "average": {
        known.MIN_FOR_MEAN: "single",
        known.MAX_FOR_MEAN: "complete",
        known.UNWEIGHTED: "weighted",
    },
    "weighted": {known.OTHER_LINKAGE: "average"},
    "centroid": {known.OTHER_LINKAGE: "average", known.SIZES_LEFT_OUT: "median"},
    "median": {known.OTHER_LINKAGE: "weighted"},
    "ward": {known.OTHER_LINKAGE: "centroid"},
}


def to_the_tree(
    X: Any, names: Sequence[str], linkage: str, metric: str = "manhattan", **options: Any
) -> Steps:
    rows = np.array(X, dtype=float)
    D = yield Triangle(
        "D0",
        say("Write D(0), the Manhattan distances between the samples.")
        if metric == "manhattan"
        else say("Write D(0), the Euclidean distances between the samples."),
        Metric(metric).between(rows, rows),
        columns=[f"G{i}" for i in range(1, len(names) + 1)],
        members=names,
        hint=say(DISTANCE_HINTS[metric]),
        mistakes=distance_slips(metric, X, X) if rows.shape[1] > 1 else [],
    )
    yield from merges(D, names, linkage, **options)


def merges(
    D: Array,
    names: Sequence[str],
    linkage: str,
    ties: str = "together",
    threshold: float | None = None,
) -> Steps:
    clusters = {f"G{i}": frozenset([name]) for i, name in enumerate(names, 1)}
    labels, stages = dict(clusters), [clusters]
    heights: list[float] = []
    while len(clusters) > 2:
        k = len(heights) + 1
        merged = yield _merge(k, D, clusters, labels | each_alone(names), ties)
        inside = [i for i, members in enumerate(clusters.values()) if members <= merged[0]]
        heights.append(min(D[pair] for pair in combinations(inside, 2)))
        new = {f"G{len(labels) + i}": members for i, members in enumerate(merged, 1)}
        labels |= new
        kept = {g: c for g, c in clusters.items() if not any(c <= group for group in merged)}
        after = dict(sorted((kept | new).items(), key=lambda item: min(map(names.index, item[1]))))
        if len(after) == 1:
            break
        by_number = sorted(range(len(after)), key=lambda i: int(list(after)[i][1:]))
        D = yield Triangle(
            f"D{k}",
            say("Write D({k}).", k=k),
            _next_table(D, clusters, after, linkage),
            columns=list(after),
            members=[in_braces(members, names) for members in after.values()],
            roomy=True,
            other_orders=[by_number, [*by_number[-len(new) :], *by_number[: -len(new)]]],
            working=_working(D, clusters, after, linkage),
            hint=say(HINTS[linkage]) + " " + say("The other entries are copied."),
            mistakes=[
                (m, _next_table(D, clusters, after, other))
                for m, other in CONFUSED[linkage].items()
            ],
        )
        stages.append(clusters := after)
    else:
        heights.append(D[1, 0])
    written = yield Numbers(
        "heights",
        say("To draw the dendrogram: at what height does each step merge, the last included?"),
        np.array(heights),
        columns=numbered(later("step {number}"), len(heights)),
        roomy=True,
        hint=say("Each height is the entry, in the table before it, of the clusters that merged."),
    )
    if threshold is not None:
        yield _cut(
            [*(tuple(s.values()) for s in stages), (frozenset(names),)], written, threshold, labels
        )


def _cut(stages: Sequence[Groups], heights: Array, threshold: float, labels: Clusters) -> Grouping:
    def kept(limit: float) -> int:
        return sum(1 for _ in takewhile(lambda height: height <= limit, heights))

    count = kept(threshold * (1 + TIE))
    return Grouping(
        "groups",
        say("Which groups does a threshold of {height} give?", height=f"{threshold:.10g}"),
        stages[count],
        names=_with_numbers(labels | each_alone([name for (name,) in stages[0]])),
        hint=say("Keep the merges at or below the threshold. Write all the groups: {A, B} {C}."),
        mistakes=[
            (known.STRICTLY_BELOW, stages[kept(threshold * (1 - TIE))]),
            (known.ONE_MERGE_TOO_MANY, stages[min(count + 1, len(heights))]),
            (known.LONERS_LEFT_OUT, tuple(group for group in stages[count] if len(group) > 1)),
        ],
    )


def _with_numbers(names: Clusters) -> Clusters:
    """G3 may be written as 3."""
    return names | {name[1:]: members for name, members in names.items() if G_LABEL.fullmatch(name)}


def _merge(k: int, D: Array, clusters: Clusters, names: Clusters, ties: str) -> Merge:
    members = list(clusters.values())
    entries = {members[i] | members[j]: D[i, j] for i, j in combinations(range(len(D)), 2)}
    least = min(entries.values())
    tied = [pair for pair, d in entries.items() if d <= least + abs(least) * TIE]

    def is_fair(groups: Groups) -> bool:
        """Tied pairs may merge together, or some first."""
        return all(connected([p for p in tied if p <= group]) == (group,) for group in groups)

    return Merge(
        f"merge{k}",
        say("Step {k}: which clusters merge?", k=k),
        connected(tied if ties == "together" else tied[:1]),
        names=_with_numbers(names),
        standing=members,
        is_fair=is_fair,
        hint=say(
            "Find the smallest entry of D({k}), and name its row and column in braces.", k=k - 1
        ),
        mistakes=[(known.MERGED_FARTHEST, (max(entries, key=entries.__getitem__),))],
    )


def _working(D: Array, before: Clusters, after: Clusters, linkage: str) -> Working | None:
    if LINKAGES[linkage].geometric:  # its formula is in squares
        return lambda r: np.sqrt(r(_next_table(np.sqrt(r(D**2)), before, after, linkage) ** 2))
    return _by_weights(D, before, after) if linkage == "average" else None


def _by_weights(D: Array, before: Clusters, after: Clusters) -> Working:
    """An average as so much of the nearer part's distance, and so much of the farther's."""

    @cache
    def tables() -> list[Array]:
        return [_next_table(D, before, after, name) for name in ("single", "complete", "average")]

    def working(r: Rounder) -> Any:
        low, high, mean = tables()
        weight = r((mean - low) / np.where(high > low, high - low, 1))
        return r(np.array([(1 - weight) * low, weight * high])).sum(axis=0)

    return working


def _next_table(D: Array, before: Clusters, after: Clusters, linkage: str) -> Array:
    """The library's own step, on whatever numbers the table holds."""
    D, sizes = D.copy(), np.array([len(members) for members in before.values()], dtype=float)
    places = [[i for i, part in enumerate(before.values()) if part <= c] for c in after.values()]
    for parts in (parts for parts in places if len(parts) > 1):
        D[parts[0]] = D[:, parts[0]] = LINKAGES[linkage].new_row(D, parts, sizes).copy()
        sizes[parts[0]] = sizes[parts].sum()
    firsts = [parts[0] for parts in places]
    return D[firsts][:, firsts] * (1 - np.eye(len(firsts)))
