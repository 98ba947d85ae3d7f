"""Convolution and pooling, and the network that is made of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime

from chemolab.algorithms.convolution import Convolution, Pooling
from chemolab.algorithms.layers import Dense, Examples, Shape, linear


@pytest.mark.parametrize(
    ("layers", "outputs"),
    [
        ((Convolution(1, 5, 3), Pooling(3, 4), Dense(12, 2)), 2),
        ((Convolution(1, 1, 1), Pooling(1, 1), Dense(23, 1, linear)), 1),
        (
            (
                Convolution(1, 3, 2),
                Pooling(2, 2),
                Convolution(2, 4, 3),
                Convolution(3, 2, 2, linear),
            ),
            12,
        ),
    ],
)
def test_gradients_against_finite_differences(layers, outputs):
    rng, shape = np.random.default_rng(0), Shape(layers)
    examples = Examples(shape, rng.normal(size=(7, 23)), rng.random((7, outputs)))
    w = shape.random(rng)
    assert abs(examples.gradient(w)).max() > 0.01
    assert_allclose(examples.gradient(w), approx_fprime(w, examples.loss), atol=1e-6)
