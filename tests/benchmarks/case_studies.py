"""PCA and k-means beside scikit-learn."""

from functools import partial

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import race


@threadpool_limits.wrap(1)  # on tables this small, threads slow scikit-learn down
def main():
    for name in ("wine", "olive_oils", "red_wine", "oregano", "chromatograms"):
        table = cl.dataset(name).drop(columns="class", errors="ignore").rename(columns=str)
        what = f"PCA, {name}, against scikit-learn"
        race(what, partial(cl.pca, table), partial(PCA().fit_transform, table), rounds=41)
        if name != "chromatograms":
            table = cl.autoscale(table).table
            what = f"k-means, k = 4, 10 starts, {name}, against scikit-learn"
            peer = KMeans(4, n_init=10, tol=0, random_state=0)
            race(what, partial(cl.kmeans, table, 4), partial(peer.fit, table), rounds=21)
    for n, m in ((30, 4), (10_000, 3), (20_000, 50), (500, 400), (200, 2000)):
        X, shape = simulated(n, m)[0], f"{n:,} by {m:,}, against scikit-learn"
        race(f"PCA, {shape}", partial(cl.pca, X), partial(PCA().fit_transform, X))
        peer = partial(KMeans(4, n_init=10, tol=0, random_state=0).fit, X)
        race(f"k-means, k = 4, 10 starts, {shape}", partial(cl.kmeans, X, 4), peer, rounds=3)
