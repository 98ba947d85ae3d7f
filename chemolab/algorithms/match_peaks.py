"""Judging a detector: its boxes are matched to the true ones, from the highest score down."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.boxes import COLUMNS, as_boxes, iou, ranked, share
from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError
from chemolab.inputs import Samples, Table
from chemolab.labelled import frame
from chemolab.run import TIE, Array, Run, Step
from chemolab.translation import say

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Matched(Step):
    box: int
    peak: int | None  # the unclaimed true box that it overlaps most, if any
    iou: float
    is_hit: bool
    hits: int  # so far


def claim(
    found: Array, traces: list[Any], truth: Array, true_traces: list[Any], overlap: float
) -> Iterator[Matched]:
    unclaimed, hits = defaultdict(list), 0
    for row, trace in enumerate(true_traces):
        unclaimed[trace].append(row)
    for box in ranked(found):
        free = unclaimed[traces[box]]
        ious = iou(found[box], truth[free])
        best = float(ious.max(initial=0))
        peak = free[ious.argmax()] if best else None
        if is_hit := peak is not None and best >= overlap - TIE:
            free.remove(peak)  # a second box on this peak will be false
            hits += 1
        yield Matched(box, peak, best, is_hit, hits)


@dataclass(frozen=True, eq=False, repr=False)
class Matching(Run[Matched]):
    samples: Samples  # the boxes that were found
    traces: list[Any]
    truth: Samples
    true_traces: list[Any]
    overlap: float

    @property
    def hits(self) -> int:
        return self.steps[-1].hits if self.steps else 0

    @property
    def precision(self) -> float:
        """The share of the boxes that are true."""
        return self.hits / len(self.samples) if self.steps else np.nan

    @property
    def recall(self) -> float:
        """The share of the true peaks that were found."""
        return self.hits / len(self.truth)

    @property
    def f1(self) -> float:
        """Their harmonic mean."""
        return 2 * self.hits / (len(self.samples) + len(self.truth))

    @property
    def curve(self) -> pd.DataFrame:
        """The precision and recall with each score as the threshold, from the highest down."""
        rows = {
            self.samples.X[step.box, 2]: (step.hits / k, step.hits / len(self.truth))
            for k, step in enumerate(self.steps, 1)
        }
        return frame([*rows.values()], [*rows], ["precision", "recall"]).rename_axis("threshold")


@method(Role.JUDGEMENT)
def match_peaks(found: Table, truth: Table, overlap: float = 0.5) -> Matching:
    """Precision and recall of boxes (start, end, score) against the true ones (start, end).

    With several traces, both tables have a column `sample`.
    overlap: the intersection over union that a box needs with a true one.
    """
    (boxes, traces), (true, true_traces) = as_boxes(found, COLUMNS), as_boxes(truth, COLUMNS[:2])
    if not len(true):
        raise InputError(say("There are no true boxes to match."))
    if None in traces or None in true_traces:
        if max(len({*traces}), len({*true_traces})) > 1:
            raise InputError(say("With several traces, both tables need the column 'sample'."))
        traces, true_traces = [None] * len(boxes), [None] * len(true)
    overlap = share("overlap", overlap)
    steps = tuple(claim(boxes.X, traces, true.X, true_traces, overlap))
    return Matching(steps, boxes, traces, true, true_traces, overlap)
