"""Object detection in one dimension: a network proposes boxes, and the best of them are kept."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms.boxes import Kept, keep_the_best, share
from chemolab.algorithms.detector import CELL, SHAPE, middles, padded, trained
from chemolab.algorithms.layers import logistic
from chemolab.algorithms.roles import Role, method
from chemolab.algorithms.scaling import as_spectra
from chemolab.algorithms.traces import Prepared, axis_of, finest, prepare
from chemolab.algorithms.training import Log
from chemolab.checks import InputError, as_typed, real_number, whole_number
from chemolab.inputs import Samples, Table
from chemolab.labelled import frame
from chemolab.progress import progress
from chemolab.run import Array, Positions, Run, Step, read_only
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

LOWEST = 0.01  # threshold; below it, every cell of bare baseline would have a box
ONLY_SIMULATED = later(
    "The network has seen only simulated peaks. It misses those that are very small, or far "
    "wider or narrower than the rest, and may box a tail. Check the boxes against the trace."
)


@dataclass(frozen=True, eq=False)
class Proposed(Step):
    """A row for each cell of the grid."""

    middles: Array
    outputs: Array  # a, b and c
    centres: Array
    boxes: Array  # start, end and score


def propose(w: Array, trace: Prepared, last: float) -> Proposed:
    outputs = SHAPE.outputs(w, padded(trace.x)).reshape(-1, 3)
    a, b, c = outputs.T
    places = trace.first + trace.spacing * middles(len(outputs))
    centres = (places + b * CELL * trace.spacing).clip(trace.first, last)
    reach = trace.width * np.exp(c)
    starts, ends = np.clip([centres - reach, centres + reach], trace.first, last)
    return Proposed(places, outputs, centres, np.column_stack([starts, ends, logistic(a)]))


@dataclass(frozen=True, eq=False, repr=False)
class Detection(Run[Prepared | Proposed | Kept]):
    """Its steps are those of the first trace."""

    samples: Samples
    threshold: float
    overlap: float
    log: Log
    rows: Positions  # the trace that each peak is in
    found: Array  # its start, centre, end and score
    rulers: Array  # each trace's width and noise

    @property
    def peaks(self) -> pd.DataFrame:
        """A row for each peak, by sample and then along the axis, in the axis's units."""
        table = frame(self.found, None, ["start", "centre", "end", "score"])
        table.insert(0, "sample", self.samples.names[self.rows].as_index().to_flat_index())
        return table

    @property
    def scales(self) -> pd.DataFrame:
        """What was taken as each trace's usual width at half height, and as its noise."""
        return frame(self.rulers, self.samples.names, ["width", "noise"])

    @property
    def history(self) -> pd.DataFrame:
        return self.log.history


@method(
    Role.DETECTION,
    flags={
        "threshold": later("The score that a box must reach."),
        "overlap": later("The intersection over union above which two boxes are one peak."),
        "peak_width": later("Of a usual peak at half its height, in the axis's units."),
        "seed": later("Of the simulated traces, and of the first weights."),
    },
    unit_free=True,
    spectral=True,
)
def detect_peaks(
    table: Table,
    threshold: float = 0.5,
    overlap: float = 0.5,
    peak_width: float | None = None,
    epochs: int = 8,
    seed: int = 0,
) -> Detection:
    """Box the peaks of each trace. A trace is a row, and the headings are its axis.

    The first call trains a network on simulated traces, which takes a few seconds.
    threshold: the score that a box must reach.
    overlap: a box is dropped if its intersection over union with a better one is above this.
    peak_width: of a usual peak at half height, in the axis's units. If left out, it is measured.
    """
    samples = as_spectra(table, fewest_points=5)
    order = (axis := axis_of(samples.variables)).argsort()
    axis = axis[order]
    width = None if peak_width is None else _checked_width(peak_width, axis)
    threshold, overlap = share("threshold", threshold, LOWEST), share("overlap", overlap)
    log = trained(whole_number("epochs", epochs, 1, 1_000), whole_number("seed", seed, 0))
    steps, found, rulers = list[Prepared | Proposed | Kept](), [], []
    with progress(len(samples), say("sample")) as turn:
        for y in samples.X:
            trace = prepare(axis, y[order], width)
            cells = propose(log.w, trace, axis[-1])
            rounds = [*keep_the_best(cells.boxes, threshold, overlap)]
            steps = steps or [trace, cells, *rounds]
            kept = sorted((step.best for step in rounds), key=cells.centres.__getitem__)
            found.append(np.insert(cells.boxes[kept], 1, cells.centres[kept], axis=1))
            rulers.append((trace.width, trace.noise))
            turn()
    rows = np.repeat(np.arange(len(samples)), [*map(len, found)])
    peaks = read_only(np.vstack(found))
    return Detection(tuple(steps), samples, threshold, overlap, log, rows, peaks, read_only(rulers))


def _checked_width(width: float, axis: Array) -> float:
    least = 2 * finest(axis)
    if not least <= real_number("peak_width", width) <= np.ptp(axis):
        text = later(
            "{option} is in the axis's units. It must lie between twice the points' spacing, "
            "{least:.4g}, and the trace's length, {most:.4g}."
        )
        option = as_typed(peak_width=width)
        raise InputError(say(text, option=option, least=least, most=np.ptp(axis)))
    return float(width)
