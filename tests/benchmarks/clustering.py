"""Recorded clustering beside SciPy."""

import tracemalloc
from functools import partial
from itertools import product

import numpy as np
from scipy.cluster import hierarchy
from threadpoolctl import threadpool_limits

import chemolab as cl
from chemolab.algorithms.linkage import LINKAGES
from tests.benchmarks.kit import race, row


@threadpool_limits.wrap(1)
def main():
    rng = np.random.default_rng(0)
    X, wide = rng.normal(size=(5000, 13)), rng.normal(size=(200, 2000))
    for table, name in product((X[:2000], wide), LINKAGES):
        what = "{} linkage, {:,} by {:,}, against SciPy".format(name, *table.shape)
        race(what, partial(cl.cluster, table, name), partial(hierarchy.linkage, table, name))
    tracemalloc.start()
    cl.cluster(X, "ward")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    row(
        "peak memory, 5,000 samples, against one n-by-n matrix", peak / 1e6, 8 * 5000**2 / 1e6, "MB"
    )
