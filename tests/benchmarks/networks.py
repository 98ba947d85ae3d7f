"""Back-propagation and the map beside their peers."""

import time
import tracemalloc
import warnings
from functools import partial

from minisom import MiniSom
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import race, row


@threadpool_limits.wrap(1)
def main():
    wine = cl.autoscale(cl.dataset("wine")).table
    X, y = wine.drop(columns="class").to_numpy(), wine["class"].to_numpy(str)
    warnings.simplefilter("ignore", ConvergenceWarning)
    for batch, epochs in ((178, 500), (16, 100), (1, 10)):
        same = {"batch_size": batch, "max_iter": epochs, "n_iter_no_change": epochs, "alpha": 0}
        race(
            f"13-8-3 network, Adam, {epochs} epochs in batches of {batch}, against scikit-learn",
            partial(cl.backprop, wine, epochs=epochs, batch=batch),
            partial(MLPClassifier(8, "logistic", **same).fit, X, y),
        )
    race(
        "8 by 8 map, 20 epochs, wines, against MiniSom",
        partial(cl.som, wine, (8, 8), 20),
        lambda: MiniSom(8, 8, 13, 4).train(X, 20, random_order=True, use_epochs=True),
    )
    for n, m, epochs in ((20, 3, 50), (5000, 4, 1), (150, 2000, 2)):
        table = simulated(n, m)[0]
        race(
            f"8 by 8 map, {n:,} by {m:,}, against MiniSom",
            partial(cl.som, table, (8, 8), epochs),
            partial(MiniSom(8, 8, m, 4).train, table, epochs, random_order=True, use_epochs=True),
            rounds=3,
        )
    xor = [[0, 0], [1, 1], [0, 1], [1, 0]], list("aabb")
    for name, train in {
        "wines, one at a time": partial(cl.backprop, wine, epochs=562, batch=1),
        "XOR, as 100,000 epochs": partial(cl.backprop, *xor, epochs=100_000),
        "a map of the wines": partial(cl.som, wine, (8, 8), 562),
    }.items():
        tracemalloc.start()
        run = train()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        row(f"100,000 updates, {name}: peak memory, against the aim", peak, 50, "MB")
        start = time.perf_counter()
        cl.player(run)
        row("and building its player, against the aim", 1e3 * (time.perf_counter() - start), 2000)
