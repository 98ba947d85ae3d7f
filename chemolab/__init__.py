"""Pattern recognition for chemometrics, with every calculation showing its work."""

from chemolab.algorithms.cluster import cluster
from chemolab.algorithms.distances import distances
from chemolab.algorithms.scaling import autoscale, range_scale, snv
from chemolab.data import dataset
from chemolab.display import explore
from chemolab.display.export import plot, save
from chemolab.display.player import player
from chemolab.display.source import source
from chemolab.inputs import InputError

__all__ = [
    "InputError",
    "autoscale",
    "cluster",
    "dataset",
    "distances",
    "explore",
    "player",
    "plot",
    "range_scale",
    "save",
    "snv",
    "source",
]
