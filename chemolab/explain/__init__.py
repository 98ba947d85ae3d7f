"""From a run to what a learner reads and sees: sentences, formulas, tables and figures."""

from typing import Any

from chemolab.algorithms.distances import Distances
from chemolab.algorithms.scaling import SNV, Scaling
from chemolab.algorithms.tree import Clustering
from chemolab.explain.cluster import ClusterStory
from chemolab.explain.distances import DistanceStory
from chemolab.explain.scaling import ScalingStory, SNVStory
from chemolab.explain.story import Story
from chemolab.inputs import InputError

STORIES: dict[type, type[Story[Any]]] = {
    Distances: DistanceStory,
    Scaling: ScalingStory,
    SNV: SNVStory,
    Clustering: ClusterStory,
}


def story_of(run: object) -> Story[Any]:
    if type(run) not in STORIES:
        raise InputError(
            "This needs a run, which is what a method such as cl.cluster(table) returns; "
            f"it was given an object of type {type(run).__name__}."
        )
    return STORIES[type(run)](run)
