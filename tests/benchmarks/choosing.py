"""The slow choices: of variables, of a spread, and of k."""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks._tables import simulated
from tests.benchmarks.kit import row, timed


@threadpool_limits.wrap(1)
def main():
    noise = np.random.default_rng(0).normal(size=(200, 2000))  # so that nearly 200 variables enter
    for what, call, aim in (
        ("stepwise, 200 by 2,000", partial(cl.stepwise, noise, np.arange(200) % 3), 3200),
        ("pnn's choice of spread, 5,000 by 13", partial(cl.pnn, *simulated(5000, 13)[:2]), 2000),
        ("choose_k, 2,000 by 2,000", partial(cl.choose_k, simulated(2000, 2000)[0]), 5000),
    ):
        row(f"{what}, against the aim", timed(call), aim)
