"""From a run to what a learner reads and sees: sentences, formulas, tables and figures."""

from typing import Any

from chemolab.algorithms.cross_validation import CrossValidation
from chemolab.algorithms.distances import Distances
from chemolab.algorithms.knn import KNN, NeighbourVote
from chemolab.algorithms.learning_machine import LearningMachine, SideOfPlane
from chemolab.algorithms.pnn import PNN, ThroughLayers
from chemolab.algorithms.scaling import SNV, Scaling
from chemolab.algorithms.tree import Clustering
from chemolab.explain.cluster import ClusterStory
from chemolab.explain.cross_validation import ValidationStory
from chemolab.explain.distances import DistanceStory
from chemolab.explain.knn import KNNStory, VoteStory
from chemolab.explain.learning_machine import MachineStory, SideStory
from chemolab.explain.pnn import LayersStory, PNNStory
from chemolab.explain.scaling import ScalingStory, SNVStory
from chemolab.explain.story import Story
from chemolab.inputs import InputError

STORIES: dict[type, type[Story[Any]]] = {
    Distances: DistanceStory,
    Scaling: ScalingStory,
    SNV: SNVStory,
    Clustering: ClusterStory,
    KNN: KNNStory,
    NeighbourVote: VoteStory,
    LearningMachine: MachineStory,
    SideOfPlane: SideStory,
    PNN: PNNStory,
    ThroughLayers: LayersStory,
    CrossValidation: ValidationStory,
}


def story_of(run: object) -> Story[Any]:
    if type(run) not in STORIES:
        raise InputError(
            "This needs a run, which is what a method such as cl.cluster(table) returns; "
            f"it was given an object of type {type(run).__name__}."
        )
    return STORIES[type(run)](run)
