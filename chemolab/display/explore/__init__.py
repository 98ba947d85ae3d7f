"""Explorers: turn a dial, and the calculation is done again."""

from chemolab.display.explore.classifiers import neighbours, own_patterns, spread
from chemolab.display.explore.clusters import clustering, distance, own_numbers, threshold
from chemolab.display.explore.components import axis, centres
from chemolab.display.explore.control import reactor
from chemolab.display.explore.fixed_point import bits
from chemolab.display.explore.networks import curve, letters, race, vigilance
from chemolab.display.explore.own_data import own_data
from chemolab.display.explore.peaks import recall
from chemolab.display.explore.spectra import window

__all__ = [
    "axis",
    "bits",
    "centres",
    "clustering",
    "curve",
    "distance",
    "letters",
    "neighbours",
    "own_data",
    "own_numbers",
    "own_patterns",
    "race",
    "reactor",
    "recall",
    "spread",
    "threshold",
    "vigilance",
    "window",
]
