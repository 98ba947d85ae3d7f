"""Recorded clustering beside SciPy."""

import tracemalloc

import numpy as np
from scipy.cluster import hierarchy

import chemolab as cl
from chemolab.algorithms.linkage import LINKAGES
from tests.benchmarks.kit import race, row


def main():
    X = np.random.default_rng(0).normal(size=(5000, 13))
    for name in LINKAGES:
        race(
            f"{name} linkage, 2,000 by 13, against SciPy",
            lambda name=name: cl.cluster(X[:2000], name),
            lambda name=name: hierarchy.linkage(X[:2000], name),
            rounds=21,
        )
    tracemalloc.start()
    cl.cluster(X, "ward")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        "peak memory, 5,000 samples, against one n-by-n matrix", peak / 1e6, 8 * 5000**2 / 1e6, "MB"
    )
