"""Boxes on an axis, each a start and an end: how far two agree, and which of several to keep."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.roles import Role, method
from chemolab.checks import InputError, listed, number_within, real_number
from chemolab.inputs import Samples, Table, as_samples
from chemolab.labelled import Names, frame, is_frame
from chemolab.run import TIE, Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("start", "end", "score")


def iou(box: Array, others: Array) -> Array:
    """Intersection over union: the length in both boxes, over the length in either."""
    start, end, starts, ends = box[0], box[1], others[:, 0], others[:, 1]
    intersection = (np.minimum(end, ends) - np.maximum(start, starts)).clip(min=0)
    union = (end - start) + (ends - starts) - intersection
    return np.asarray(intersection / union)


@dataclass(frozen=True, eq=False)
class Kept(Step):
    best: int
    rivals: Positions  # the boxes still in play that overlap it
    ious: Array
    dropped: Positions


def keep_the_best(boxes: Array, threshold: float, overlap: float) -> Iterator[Kept]:
    """Non-maximum suppression. A box is a row: its start, its end and its score."""
    left = ranked(boxes)
    left = left[boxes[left, 2] >= threshold]
    while len(left):
        best, others = left[0], left[1:]
        ious = iou(boxes[best], boxes[others])
        same_peak = ious > overlap + TIE
        yield Kept(best, others[ious > 0], ious[ious > 0], others[same_peak])
        left = others[~same_peak]


def ranked(boxes: Array) -> Positions:
    """From the highest score down; of equal ones, the first."""
    return np.argsort(-boxes[:, 2], stable=True)


@dataclass(frozen=True, eq=False, repr=False)
class Suppression(Run[Kept]):
    samples: Samples  # the boxes
    threshold: float
    overlap: float

    @property
    def kept(self) -> pd.DataFrame:
        rows = [step.best for step in self.steps]
        return frame(self.samples.X[rows], self.samples.names[rows], COLUMNS)


@method(Role.JUDGEMENT)
def suppress(boxes: Table, threshold: float = 0.5, overlap: float = 0.5) -> Suppression:
    """Non-maximum suppression of one trace's boxes, each a start, an end and a score.

    threshold: the score that a box must reach.
    overlap: a box is dropped if its intersection over union with a kept one is above this.
    """
    given, traces = as_boxes(boxes, COLUMNS)
    if len({*traces}) > 1:
        raise InputError(say("These boxes are of several samples. Give those of one at a time."))
    threshold, overlap = real_number("threshold", threshold), share("overlap", overlap)
    return Suppression(tuple(keep_the_best(given.X, threshold, overlap)), given, threshold, overlap)


def share(option: str, value: object, least: float = 0) -> float:
    return number_within(option, value, least, 1)


def as_boxes(table: Any, columns: tuple[str, ...]) -> tuple[Samples, list[Any]]:
    """The boxes, and the trace that each is in: None, if there is no column `sample`."""
    needs = say("Each box is a row, with these columns: {names}.", names=listed(columns))
    traces = None
    if is_frame(table):
        if not {*columns} <= {*table.columns}:
            raise InputError(needs)
        traces, table = table.get("sample"), table[[*columns]]
    if (is_frame(table) or isinstance(table, list | tuple | np.ndarray)) and not len(table):
        return Samples(np.empty((0, len(columns))), Names(), Names(columns)), []
    boxes = as_samples(table, fewest=1)
    if len(boxes.variables) != len(columns):
        raise InputError(needs)
    if (backwards := boxes.X[:, 1] <= boxes.X[:, 0]).any():
        text = later("A box must end after it starts, and these do not: {names}.")
        raise InputError(say(text, names=listed(boxes.names[backwards])))
    named = Samples(boxes.X, boxes.names, Names(columns))
    return named, [None] * len(boxes) if traces is None else [*traces]
