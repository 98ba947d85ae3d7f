"""PLS beside scikit-learn."""

from functools import partial

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks.kit import race


@threadpool_limits.wrap(1)
def main():
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(200, 20)) @ rng.normal(size=(20, 2000)) + rng.normal(size=(200, 2000))
    meats = cl.dataset("meats").loc[:"M172"].to_numpy()
    fat = cl.dataset("meat_contents").loc[:"M172", "fat"].to_numpy()
    for name, X, y in (("meats", meats, fat), ("200 by 2,000", wide, wide[:, :50].sum(axis=1))):

        def curve(X=X, y=y):
            for a in range(1, 16):
                cross_val_predict(PLSRegression(a, scale=False), X, y, cv=LeaveOneOut())

        peer = partial(PLSRegression(15, scale=False).fit, X, y)
        race(f"PLS, 15 components, {name}, against scikit-learn", partial(cl.pls, X, y, 15), peer)
        what = f"its leave-one-out RMSECV curve, {name}, against a loop of `cross_val_predict`"
        race(what, lambda X=X, y=y: cl.pls(X, y, 15).errors(), curve, rounds=0)
