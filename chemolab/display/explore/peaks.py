"""An explorer of a detector's threshold."""

import ipywidgets as widgets

from chemolab.algorithms.match_peaks import match_peaks
from chemolab.display.explorer import Board, Explorer
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Frame
from chemolab.explain.instrument.matching import curve_axes, points, tally
from chemolab.inputs import Table
from chemolab.translation import say


def recall(found: Table, truth: Table, overlap: float = 0.5) -> Explorer:
    """Move the score that a box must reach along the precision-recall curve.

    found: the .peaks of cl.detect_peaks with a low threshold. The rest is as for cl.match_peaks.
    """
    run = match_peaks(found, truth, overlap)
    curve = points(run)
    with drawing():
        curve_axes(ax := draw.one_panel(figure := page_figure(), 4.6, 3.4))
        ax.plot(*curve, c=draw.BLUE)
        surest = (run.samples.X[:, 2] >= 0.95).sum()
        left, bottom = curve[:, max(surest - 1, 0) :].min(axis=1, initial=0.9)
        ax.set(xlim=(left - 0.1, 1.01), ylim=(bottom - 0.03, 1.01))  # where the dial can reach
    described = say("The precision against the recall, as the threshold falls.")
    board = Board(figure, described, "xy", "half")

    def update(threshold: float) -> None:
        count = int((run.samples.X[:, 2] >= round(threshold, 9)).sum())
        hits = run.steps[count - 1].hits if count else 0
        title = say("Boxes that score at least {threshold:g}", threshold=threshold)
        spot = curve[:, :count][:, -1:]
        frame = Frame(title, [tally(hits, count, len(run.truth))])
        board.show(frame, lambda: ax.plot(*spot, "o", c=draw.ORANGE, ms=10))

    dial = widgets.FloatSlider(0.5, min=0.05, max=0.95, step=0.05, description=say("Threshold"))
    return Explorer(board, update, ["threshold"], threshold=dial)
