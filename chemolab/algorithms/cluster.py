"""Hierarchical clustering: merge the nearest clusters until one is left."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import squareform

from chemolab.algorithms.blackboard import Blackboard
from chemolab.algorithms.distance_table import as_distance_table, refuse_distances
from chemolab.algorithms.linkage import LINKAGES, Linkage
from chemolab.algorithms.metrics import fit_metric
from chemolab.algorithms.tree import Cluster, Clustering, MergeStep
from chemolab.inputs import PAIRWISE_LIMIT, InputError, Table, as_samples, choice
from chemolab.run import Array

TIES = ("together", "pairwise")


def agglomerate(D0: Array, linkage: Linkage, together: bool = True) -> Iterator[MergeStep]:
    board = Blackboard(D0)
    G = {row: Cluster(row + 1, row) for row in range(len(D0))}  # every sample starts alone
    r = len(G)
    while len(G) > 1:
        # Find the smallest distance, and the sets of clusters that it connects.
        height, sets, tied, contested = board.minimum(together)
        merges = []
        for rows in sets:
            # Each set becomes a new cluster Gr, whose distances D_rk replace those of its parts.
            r += 1
            D_rk = board.replace(rows, linkage.new_row(board.D, rows, board.sizes))
            first, parts = rows[0], tuple(map(G.pop, rows))
            G[first] = Cluster(r, first, int(board.sizes.item(first)), height, parts, D_rk)
            merges.append(G[first])
        yield MergeStep(height, tuple(merges), tied, contested)


def cluster(
    table: Table | None = None,
    linkage: str = "single",
    metric: str = "euclidean",
    ties: str = "together",
    *,
    distances: Table | None = None,
    p: float | None = None,
) -> Clustering:
    """Cluster the rows of a table, or the samples of a square table of `distances`.

    linkage: single, complete, average, weighted, centroid, median or ward.
    metric, p: as for `distances`.
    ties: "together" merges all that share the minimum in one step; "pairwise" one pair a step.
    """
    rule, ties = LINKAGES[choice("linkage", linkage, LINKAGES)], choice("ties", ties, TIES)
    if table is not None and distances is None:
        samples = as_samples(table, most=PAIRWISE_LIMIT)
        refuse_distances(samples)
        measure = fit_metric(metric, samples, p)
        if rule.geometric and measure.name != "euclidean":
            raise InputError(
                f"The {rule.name} linkage works with the centres of clusters, so it needs "
                f"metric='euclidean'. With {measure.name} distances choose single, complete, "
                "average or weighted linkage."
            )
        D0 = measure.all_pairs(samples.X)
    elif distances is not None and table is None:
        if metric != "euclidean" or p is not None:
            raise InputError("With distances= the distances are given: leave out metric and p.")
        measure, (samples, D0) = None, as_distance_table(distances, rule)
    else:
        raise InputError("Give either a table of samples or distances=, a square table.")
    D0.setflags(write=False)
    steps = tuple(agglomerate(np.asarray(squareform(D0), float), rule, together=ties == "together"))
    return Clustering(steps, samples, rule, measure, ties, D0)
