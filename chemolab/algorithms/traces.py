"""A trace as the detector sees it: with peaks of one width, and measured in its own noise."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from chemolab.labelled import Names
from chemolab.run import Array, Step

WIDTH = 7  # points across a usual peak, at half its height
NARROWEST = 2.1  # measured points; anything narrower is a spike
RANGE = 2_000  # the noise counts as at least the trace's range over this
STANDS_OUT = 12  # times the noise, for a peak to be worth measuring
FEWEST_TURNS = 16


@dataclass(frozen=True, eq=False)
class Prepared(Step):
    width: float  # of a usual peak at half its height, in the axis's units
    noise: float
    first: float  # where the first point lies
    x: Array  # what the network is given

    @property
    def spacing(self) -> float:
        return self.width / WIDTH


def prepare(axis: Array, y: Array, width: float | None) -> Prepared:
    """The axis must rise."""
    y = y - np.median(y)
    width = width or usual_width(axis, y)
    even, noise = resampled(axis, y, width / WIDTH)
    return Prepared(width, noise, axis[0], squeezed_slopes(even, noise))


def squeezed_slopes(y: Array, noise: float) -> Array:
    """A slope knows no offset, and asinh, like a logarithm, lets small peaks show beside large."""
    slopes = np.append(0, np.diff(y) - np.median(np.diff(y)))  # less the baseline's own
    return np.asarray(np.arcsinh(slopes / (2 * noise)) / 2 if noise else 0 * y)


def noise_of(y: Array, most: float = np.inf) -> float:
    """A standard deviation. Peaks inflate any measure of it, so the lowest is taken.

    Each divisor makes its measure 1 for normal noise of size 1.
    """
    least = float(np.ptp(y)) / RANGE
    if (by_bumps := bump_size(y)) == np.inf:  # there may be no bare baseline, but only roughness
        return max(least, _quantile(abs(np.diff(y, 3)), 0.5) / 3.02)
    bent = abs(np.diff(y, 2)) > 1e-6 * least  # a straight stretch is a gap, or padding
    changes = (y[4:] - y[:-4])[bent[1:-1]]  # over several points, since noise may be smooth
    by_quiet = _quantile(abs(changes - _quantile(changes, 0.5)), 0.25) / 0.451
    return max(least, min(by_quiet, 1.4 * by_bumps, most))


def bump_size(y: Array) -> float:
    """The noise, from the smaller swings between a top and a bottom. Too few tell nothing."""
    y = y[np.append(True, np.diff(y) != 0)]
    turns = y[1:-1][np.diff(np.sign(np.diff(y))) != 0]
    return _quantile(abs(np.diff(turns)), 0.35) / 1.23 if len(turns) >= FEWEST_TURNS else np.inf


def _quantile(values: Array, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))]) if len(values) else 0.0


def finest(axis: Array) -> float:
    """The spacing of the measurements. A far outlier on the axis must not fill the memory."""
    return float(max(np.median(np.diff(axis)), np.ptp(axis) / (10 * len(axis))))


def resampled(axis: Array, y: Array, spacing: float) -> tuple[Array, float]:
    """Evenly spaced points, each the mean of those around it; and their noise."""
    count, each = int(np.ptp(axis) / spacing + 1e-6) + 1, ceil(spacing / finest(axis) - 1e-6)
    places = np.arange(count)[:, None] + (np.arange(each) + 0.5) / each - 0.5
    even = np.interp(axis[0] + spacing * places, axis, y).mean(axis=1)
    last_digit = np.diff(np.unique(y)).min(initial=np.ptp(y))  # a flicker in it is noise too
    return even, max(noise_of(even, 2 * bump_size(y)), float(last_digit / 2 / each**0.5))


def usual_width(axis: Array, y: Array) -> float:
    """Measure the peaks that stand out, space the points to suit them, and measure again."""
    from scipy.signal import find_peaks

    spacing, width = finest(axis), None
    for _ in range(12):
        even, noise = resampled(axis, y, spacing)
        _, clear = find_peaks(even, prominence=STANDS_OUT * noise, width=NARROWEST, wlen=200)
        if len(heights := clear["prominences"]):
            widths = np.sort(clear["widths"][heights >= heights.max() / 20])
            width = float(widths[(len(widths) - 1) // 2] * spacing)
            if width < 1.5 * WIDTH * spacing:
                break
            spacing = width / WIDTH
        elif width or len(even) < 100:
            break
        else:
            spacing *= 3  # a low, wide peak shows once more points are averaged
    return width or WIDTH * finest(axis)


def axis_of(variables: Names) -> Array:
    """The headings, if they are numbers that all differ; or else 1, 2, 3, ..."""
    try:
        axis = np.array([*variables], dtype=float)
    except (TypeError, ValueError):
        axis = np.empty(0)
    is_axis = len(np.unique(axis[np.isfinite(axis)])) == len(variables)
    return axis if is_axis else np.arange(1.0, len(variables) + 1)
