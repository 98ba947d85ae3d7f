"""Time and memory at ten times the size, against those at the usual size times the job's growth."""

import tracemalloc
from functools import partial

from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import row, timed

# name: the call; and by what its time and its memory must grow, with ten times the samples
JOBS = {
    "autoscale": (lambda X, c, y: cl.autoscale(X).table, 10, 10),
    "PCA with its verdicts": (lambda X, c, y: cl.pca(X, 3).accepts(X), 10, 10),
    "k-means": (lambda X, c, y: cl.kmeans(X, 3), 10, 10),
    "PLS with its choice of components": (lambda X, c, y: cl.pls(X, y), 10, 10),
    "SIMCA": (lambda X, c, y: cl.simca(X, c).predict(X), 10, 10),
    "k-NN in ten folds": (
        lambda X, c, y: cl.cross_validate(cl.knn, X, classes=c, folds=10),
        100,
        10,
    ),
    "PNN with its choice of spread": (lambda X, c, y: cl.pnn(X, c), 100, 10),
    "Ward's linkage": (lambda X, c, y: cl.cluster(X, "ward"), 100, 100),
}


def cost(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return min(timed(call), timed(call)), peak


@threadpool_limits.wrap(1)
def main():
    for name, (job, time, memory) in JOBS.items():
        job(*simulated(300, 20))  # for what it imports
        usual = cost(partial(job, *simulated(300, 200)))
        for what, shape, needs in (
            ("samples", (3000, 200), (time, memory)),
            ("variables", (300, 2000), (10, 10)),
        ):
            large = cost(partial(job, *simulated(*shape)))
            for unit, ours, base, need in zip(("ms", "MB"), large, usual, needs, strict=True):
                text = f"{name}, ten times the {what}, against {need} times 300 by 200"
                row(text, ours, need * base, unit)
