"""Simulated tables of any shape."""

import numpy as np


def simulated(n, m, seed=0):
    """Three classes in up to ten hidden factors, with noise, all positive; and a property."""
    rng = np.random.default_rng(seed)
    classes, a = np.arange(n) % 3, min(m, 10)
    factors = rng.normal(size=(n, a)) + 0.7 * rng.normal(size=(3, a))[classes]
    X = 50 + factors @ rng.normal(size=(a, m)) + rng.normal(size=(n, m))
    return X, classes, factors[:, 0] + 0.1 * rng.normal(size=n)
