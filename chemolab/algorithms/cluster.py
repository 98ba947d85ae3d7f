"""Hierarchical clustering: merge the nearest clusters until one is left."""

from collections.abc import Iterator

from chemolab.algorithms import pairs
from chemolab.algorithms.blackboard import Blackboard
from chemolab.algorithms.distance_table import as_distance_table, refuse_distances
from chemolab.algorithms.linkage import LINKAGES, Linkage
from chemolab.algorithms.metrics import fit_metric
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.tree import Clustering, MergeStep
from chemolab.checks import InputError, choice
from chemolab.inputs import PAIRWISE_LIMIT, Table, as_samples
from chemolab.progress import watched
from chemolab.run import Array
from chemolab.translation import later, say

TIES = ("together", "pairwise")


def agglomerate(D0: Array, linkage: Linkage, together: bool = True) -> Iterator[MergeStep]:
    D = Blackboard(D0)  # every sample starts as a cluster of its own
    while len(D.clusters) > 1:
        smallest = D.smallest_entry(together)
        merges = []
        for parts in smallest.joins:  # the rows of Gp and Gq; after a tie there may be more
            D_rk = linkage.new_row(D.table, parts, D.sizes)  # from their union Gr to every Gk
            merges.append(D.merge(parts, D_rk, smallest.height))
        yield MergeStep(smallest.height, tuple(merges), smallest.tied, smallest.contested)


@method(
    Role.CLUSTERING,
    flags={
        "metric": later("Such as euclidean or manhattan."),
        "linkage": later("Such as single, average or ward."),
        "ties": later("together or pairwise."),
    },
)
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
                say(
                    "The {linkage} linkage works with the centres of clusters, so it needs "
                    "metric='euclidean'. With {metric} distances choose single, complete, average "
                    "or weighted linkage.",
                    linkage=rule.name,
                    metric=measure.name,
                )
            )
        D0 = measure.all_pairs(samples.X)
    elif distances is not None and table is None:
        if metric != "euclidean" or p is not None:
            raise InputError(
                say("With distances= the distances are given: leave out metric and p.")
            )
        measure, (samples, D0) = None, as_distance_table(distances, rule)
    else:
        raise InputError(say("Give either a table of samples or distances=, a square table."))
    D0.setflags(write=False)
    merging = agglomerate(pairs.square(D0, len(samples)), rule, together=ties == "together")
    steps = tuple(watched(merging, len(samples) - 1, say("step")))
    return Clustering(steps, samples, rule, measure, ties, D0)
