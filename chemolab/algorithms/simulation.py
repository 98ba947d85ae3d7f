"""Made-up traces, whose peaks are known. They are all that the detector ever learns from."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from chemolab.checks import whole_number
from chemolab.inputs import numbered_samples, random_generator
from chemolab.labelled import frame
from chemolab.run import Array

if TYPE_CHECKING:
    import pandas as pd

POINTS, MOST_PEAKS = 256, 7


class Simulated(NamedTuple):
    traces: Array
    noise: Array  # the part of them that is noise
    centres: Array
    widths: Array  # at half height; 0 for a peak that is left out


def bell(u: Array) -> Array:
    """A Gaussian, which has half its height at u = ±1."""
    return np.asarray(np.exp2(-np.minimum(u**2, 99)))


def recipe(count: int, rng: np.random.Generator) -> Simulated:
    def between(low: float, high: float, each: int = 1) -> Array:  # evenly, on a scale of ratios
        return np.exp(rng.uniform(np.log(low), np.log(high), (count, each)))

    def sometimes(chance: float, each: int = 1) -> np.ndarray:
        return rng.random((count, each)) < chance

    t = np.arange(POINTS)
    centres = np.sort(rng.uniform(4, POINTS - 5, (count, MOST_PEAKS)))
    widths = between(5.5, 9) * between(0.65, 1.7, MOST_PEAKS)
    heights = 7 * between(1, 300) ** rng.uniform(0, 1, (count, MOST_PEAKS))
    present = sometimes(0.7, MOST_PEAKS) & sometimes(0.85)
    present[:, 1:] &= np.diff(centres) > (widths[:, 1:] + widths[:, :-1]) / 2  # or they are one

    u = (t - centres[..., None]) / (widths[..., None] / 2)
    lean, foot, tail = rng.uniform(0, 1, (3, count, 1, 1))
    u /= 1 + (0.3 * lean - 0.1) * np.sign(u)
    shapes = bell(u) + 0.3 * foot / (1 + u**2 / 3) ** 2 + 0.2 * tail * bell(u / 1.6 - 1.2)
    peaks = ((present * heights)[..., None] * shapes).sum(axis=1)

    drift = between(0.3, 30) * np.sin(t / between(40, 200) + rng.uniform(0, 7, (count, 1)))
    jump = np.tanh((t - rng.uniform(-20, POINTS, (count, 1))) / between(1, 20))
    baseline = drift + jump * between(3, 300) * rng.normal(size=(count, 1)) * sometimes(0.3)
    blurs = bell(np.arange(-8, 9) / between(0.2, 3.5))  # many instruments smooth their noise
    blurs /= np.linalg.norm(blurs, axis=1, keepdims=True)
    noise = np.array([np.convolve(rng.normal(size=POINTS + 16), b, "valid") for b in blurs])
    spikes = between(5, 500) * sometimes(0.002, POINTS)
    spikes += np.roll(spikes, 1, 1) * rng.uniform(-1, 1, spikes.shape).clip(0)  # or two points wide
    return Simulated(peaks + baseline + noise + spikes, noise, centres, widths * present)


def simulate(count: int, seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table of traces whose noise is 1, and a table of their true boxes. No training saw them."""
    names = numbered_samples(whole_number("count", count, 1, 20_000))
    X, _, centres, widths = recipe(count, random_generator(seed))
    boxes = np.stack([centres - widths, centres, centres + widths], axis=-1).clip(0, POINTS - 1)
    truth = frame(boxes[widths > 0], None, ["start", "centre", "end"])
    truth.insert(0, "sample", [*names[np.nonzero(widths)[0]]])
    return frame(X, names, range(POINTS)), truth
