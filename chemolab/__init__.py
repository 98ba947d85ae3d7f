"""Pattern recognition for chemometrics, with every calculation showing its work."""

from chemolab.algorithms.cluster import cluster
from chemolab.algorithms.cross_validation import cross_validate
from chemolab.algorithms.distances import distances
from chemolab.algorithms.knn import knn
from chemolab.algorithms.learning_machine import learning_machine
from chemolab.algorithms.pnn import pnn
from chemolab.algorithms.scaling import autoscale, range_scale, snv
from chemolab.data import dataset
from chemolab.display import explore
from chemolab.display.export import plot, save
from chemolab.display.player import player
from chemolab.display.source import source
from chemolab.homework.self_check import check_answers
from chemolab.inputs import InputError
from chemolab.practice.programming import check
from chemolab.practice.question import exercise, exercise_topics

__all__ = [
    "InputError",
    "autoscale",
    "check",
    "check_answers",
    "cluster",
    "cross_validate",
    "dataset",
    "distances",
    "exercise",
    "exercise_topics",
    "explore",
    "knn",
    "learning_machine",
    "player",
    "plot",
    "pnn",
    "range_scale",
    "save",
    "snv",
    "source",
]
