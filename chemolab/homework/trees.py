"""A question's dendrogram, as lines for a page to draw."""

from typing import Any

from chemolab.algorithms.tree import Clustering
from chemolab.numerals import number
from chemolab.practice.question import Question


def clustering_of(question: Question) -> Clustering:
    run = question.solved
    assert isinstance(run, Clustering)
    return run


def tree_lines(question: Question) -> dict[str, Any]:
    """The lines of a dendrogram. Matplotlib's, for every student, would make megabytes."""
    run = clustering_of(question)
    merges = [(set(merge.members), float(merge.height)) for merge in run.merges]
    leaves = sorted(
        merges[-1][0], key=lambda i: [*(min(m) for m, _ in reversed(merges) if i in m), i]
    )
    tips = {frozenset([i]): (30 + 50 * k, 140) for k, i in enumerate(leaves)}
    names = [(x, run.samples.names[i]) for (i,), (x, _) in tips.items()]
    joins, top = [], max(height for _, height in merges) or 1
    for members, height in merges:
        below = sorted(tips.pop(part) for part in list(tips) if part <= members)
        x, y = (below[0][0] + below[-1][0]) // 2, round(140 - 120 * height / top)
        tips[frozenset(members)] = (x, y)
        joins.append((below, x, y, number(height)))
    return {"names": names, "joins": joins, "width": 10 + 50 * len(leaves)}
