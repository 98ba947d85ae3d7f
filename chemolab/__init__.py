"""Pattern recognition for chemometrics, with every calculation showing its work."""

from chemolab.algorithms.art import art
from chemolab.algorithms.backprop import backprop
from chemolab.algorithms.choose_k import choose_k, silhouette
from chemolab.algorithms.cluster import cluster
from chemolab.algorithms.cross_table import cross_table
from chemolab.algorithms.cross_validation import cross_validate
from chemolab.algorithms.descend import descend
from chemolab.algorithms.distances import distances
from chemolab.algorithms.kmeans import kmeans
from chemolab.algorithms.knn import knn
from chemolab.algorithms.lda import lda
from chemolab.algorithms.learning_machine import learning_machine
from chemolab.algorithms.pca import pca
from chemolab.algorithms.pnn import pnn
from chemolab.algorithms.scaling import autoscale, range_scale, snv
from chemolab.algorithms.som import som
from chemolab.algorithms.stepwise import stepwise
from chemolab.data import dataset
from chemolab.data.reader import read_table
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
    "art",
    "autoscale",
    "backprop",
    "check",
    "check_answers",
    "choose_k",
    "cluster",
    "cross_table",
    "cross_validate",
    "dataset",
    "descend",
    "distances",
    "exercise",
    "exercise_topics",
    "explore",
    "kmeans",
    "knn",
    "lda",
    "learning_machine",
    "pca",
    "player",
    "plot",
    "pnn",
    "range_scale",
    "read_table",
    "save",
    "silhouette",
    "snv",
    "som",
    "source",
    "stepwise",
]
