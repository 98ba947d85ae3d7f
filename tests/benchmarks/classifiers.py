"""k-NN prediction beside scikit-learn."""

from functools import partial
from itertools import product

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import race


@threadpool_limits.wrap(1)
def main():
    rng = np.random.default_rng(0)
    for name, k in product(("wine", "red_wine"), (1, 5)):
        table = cl.autoscale(cl.dataset(name)).table
        X, y = table.drop(columns="class").to_numpy(), table["class"].to_numpy(str)
        new = rng.choice(X, 10_000) + rng.normal(0, 0.3, (10_000, X.shape[1]))
        race(
            f"{k}-NN on 10,000 new samples, {name}, against scikit-learn",
            partial(cl.knn(table, k=k).predict, new),
            partial(KNeighborsClassifier(k).fit(X, y).predict, new),
        )
    for n, m in ((30, 4), (5000, 2), (5000, 6), (2000, 50), (200, 2000)):
        X, y, _ = simulated(n + 5000, m)
        race(
            f"5-NN on 5,000 new samples, {n:,} by {m:,}, against scikit-learn",
            partial(cl.knn(X[:n], y[:n], 5).predict, X[n:]),
            partial(KNeighborsClassifier(5).fit(X[:n], y[:n]).predict, X[n:]),
            rounds=5,
        )
