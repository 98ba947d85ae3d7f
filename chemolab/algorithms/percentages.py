"""Parts of a whole, such as percentages. One of them is spare: it follows from the others.

Once they are rounded their sum is no longer quite constant, and a Mahalanobis distance would count
that wobble for as much as any real difference.
"""

from contextlib import suppress

import numpy as np

from chemolab.inputs import Samples
from chemolab.run import Array

WHOLES = np.array([1, 100, 200, 1000])  # 200 is two sets of percentages


def spare_columns(samples: Samples) -> list[int]:
    """A column to leave out for each set of columns that add up to a whole, as measured."""
    raw = samples.forms[0] if samples.forms else samples
    places = raw.variables.places(samples.variables)
    X = raw.X[:, places] if places.min() >= 0 else samples.X
    spare: list[int] = []
    free = np.flatnonzero((X.min(axis=0) >= 0) & (np.ptp(X, axis=0) > 0))
    while 1 < len(free) < len(X) and (parts := _parts(X[:, free])) is not None:
        # The last, unless it is a trace, whose changes the rounded others could not give back.
        widths = X[:, free[parts]].std(axis=0)
        spare.append(int(free[parts][widths >= widths.max() / 2][-1]))
        free = free[free != spare[-1]]
    return spare


def _parts(X: Array) -> np.ndarray | None:
    """Which columns add up to a whole, give or take their rounding."""
    # Among other variables, the parts get equal weights in the sum that comes nearest to 1.
    weights = _nearest_to_1(X)
    usual = weights[(weights * X.mean(axis=0)).argmax()]
    for parts in (np.ones(X.shape[1], dtype=bool), abs(weights - usual) < usual / 2):
        sums = X[:, parts].sum(axis=1)
        whole = WHOLES[abs(WHOLES - sums.mean()).argmin()]
        miss, widest = abs(sums - whole).max(), np.ptp(X[:, parts], axis=0).max(initial=0)
        if miss < widest / 4 and miss <= sum(map(_rounding, X[:, parts].T)) + 1e-9 * whole:
            return parts
    return None


def _nearest_to_1(X: Array) -> Array:
    """By least squares. The normal equations are quicker, if no column follows from others."""
    if X.size > 10_000:
        with suppress(np.linalg.LinAlgError):
            XtX = X.T @ X
            if (np.linalg.cholesky(XtX).diagonal() ** 2 > 1e-8 * XtX.diagonal().max()).all():
                return np.linalg.solve(XtX, X.sum(axis=0))
    return np.linalg.lstsq(X, np.ones(len(X)))[0]


def _rounding(x: Array) -> float:
    """Half a unit in the last place of the largest values, which may have the fewest decimals."""
    top = x[x >= 10 ** np.floor(np.log10(x.max()))]
    units = (10.0**-places for places in range(9))
    return next((u / 2 for u in units if np.allclose(top / u, np.round(top / u), 0, 1e-4)), 0.0)
