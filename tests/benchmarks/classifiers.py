"""k-NN and its validation beside scikit-learn."""

from functools import partial
from itertools import product

import numpy as np
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import chemolab as cl
from tests.benchmarks.kit import race


def main():
    wine = cl.dataset("wine")
    X, y = wine.drop(columns="class").to_numpy(), wine["class"].to_numpy(str)
    pipeline = make_pipeline(StandardScaler(), KNeighborsClassifier(1))
    race(
        "leave-one-out 1-NN with scaling, wines, against scikit-learn",
        lambda: cl.cross_validate(cl.knn, wine, cl.autoscale),
        lambda: cross_val_predict(pipeline, X, y, cv=LeaveOneOut()),
    )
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
