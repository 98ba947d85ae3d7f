"""PCA and k-means beside scikit-learn."""

from functools import partial

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import chemolab as cl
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
