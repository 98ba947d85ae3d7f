"""Making a practice question."""

import time
from itertools import product

import chemolab as cl
from tests.benchmarks.kit import row


def main():
    slowest = 0
    for topic, seed in product(cl.exercise_topics(), range(200)):
        start = time.perf_counter()
        _ = cl.exercise(topic, seed).key
        slowest = max(slowest, 1e3 * (time.perf_counter() - start))
    row("making a question, the slowest of 200 seeds of every topic, against the aim", slowest, 50)
