"""Worksheets of boxes: decoding, suppressing and matching them."""

from collections.abc import Iterator

import numpy as np

from chemolab.algorithms.boxes import ranked
from chemolab.algorithms.detector import CELL
from chemolab.algorithms.traces import WIDTH
from chemolab.explain.frame import Block, Frame, Sentence
from chemolab.explain.instrument import detection, matching
from chemolab.explain.instrument.suppression import IOU, SuppressionStory, box_headings
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import LINE, boxes, start, step
from chemolab.inputs import Samples
from chemolab.numerals import number
from chemolab.translation import say

BEST_CELLS = 6


def _rounds(count: int) -> Frame:
    header = ["", say("kept"), say("IoU"), say("suppressed")]
    table = boxes("", header, range(1, count + 1), long=[2])
    return step(say("The rounds"), "", table, kit.until_done())


@posed.register
def _suppression(story: SuppressionStory) -> Iterator[Frame]:
    given = story.run.samples
    yield start(story, kit.table(say("The boxes"), given.names, box_headings(), given.X))
    yield _rounds(min(len(given), kit.MOST_ROWS))


@posed.register
def _detection(story: detection.DetectionStory) -> Iterator[Frame]:
    cells, trace = story.cells, story.trace
    best = np.sort(ranked(cells.boxes)[:BEST_CELLS])
    values = np.column_stack([cells.middles, cells.outputs])[best]
    sizes = say(
        "The usual width is {width}, and a cell is {share} of it. No box goes beyond the trace.",
        share=f"{CELL}/{WIDTH}",
        width=number(trace.width),
    )
    table = kit.table(say("The best cells"), [*best + 1], [say("middle"), *"abc"], values)
    yield start(story, IOU, Sentence(sizes), table)
    blank = boxes("", [say("cell"), *box_headings()], [""] * BEST_CELLS)
    yield step(say("The boxes"), "", detection.SCORE, detection.BOX, LINE, blank)
    yield _rounds(BEST_CELLS)


@posed.register
def _matching(story: matching.MatchingStory) -> Iterator[Frame]:
    run, header = story.run, box_headings()

    def given(caption: str, traces: list[object], table: Samples) -> Block:
        pairs = zip(table.names, traces, strict=True)
        names = [name if trace is None else f"{name} ({trace})" for name, trace in pairs]
        return kit.table(caption, names, header[: table.X.shape[1]], table.X)

    found = given(say("Found"), run.traces, run.samples)
    yield start(story, IOU, found, given(say("True peaks"), run.true_traces, run.truth))
    columns = ["", say("box"), say("IoU"), say("hits"), say("precision"), say("recall")]
    yield step(say("The boxes"), "", boxes("", columns, range(1, len(run.samples) + 1), long=[2]))
