"""Leave-one-out with autoscaling, beside a scikit-learn pipeline."""

from functools import partial

from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import race


@threadpool_limits.wrap(1)
def main():
    for n, m in ((30, 6), (178, 13), (1500, 13), (300, 100), (200, 2000), (40, 10_000)):
        X, classes, y = simulated(n, m)
        for name, method, options, peer, answers in (
            ("1-NN", cl.knn, {"classes": classes}, KNeighborsClassifier(1), classes),
            ("LDA", cl.lda, {"classes": classes}, LinearDiscriminantAnalysis(), classes),
            ("PLS", cl.pls, {"target": y, "components": 5}, PLSRegression(5, scale=False), y),
        ):
            if name != "LDA" or n > m:
                pipeline = make_pipeline(StandardScaler(), peer)
                race(
                    f"leave-one-out {name} with scaling, {n:,} by {m:,}, against scikit-learn",
                    partial(cl.cross_validate, method, X, cl.autoscale, **options),
                    partial(cross_val_predict, pipeline, X, answers, cv=LeaveOneOut()),
                    rounds=3 if n < 100 else 1,
                )
