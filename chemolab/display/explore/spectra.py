"""An explorer of smoothing."""

from typing import Any

import ipywidgets as widgets
import numpy as np

from chemolab.algorithms.savgol import savgol
from chemolab.algorithms.scaling import as_spectra
from chemolab.checks import InputError, whole_number
from chemolab.display.explorer import Board, Explorer
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Cell, Frame, Grid
from chemolab.explain.words import percent
from chemolab.inputs import Table
from chemolab.numerals import number
from chemolab.translation import say

WIDEST = 81


def window(spectrum: Table, degree: int = 2, truth: Any = None) -> Explorer:
    """Widen a Savitzky-Golay window on one spectrum, and watch the noise go, and then the peak.

    truth: the same spectrum without noise, if it is simulated.
    """
    samples = as_spectra(spectrum, fewest_points=5).rows(np.array([0]))
    measured, narrowest = samples.X[0], whole_number("degree", degree, 0) // 2 * 2 + 3
    savgol(samples, narrowest, degree)  # which refuses what cannot be smoothed
    ideal = None if truth is None else as_spectra(truth, fewest_points=5).X[0]
    if ideal is not None and len(ideal) != len(measured):
        raise InputError(say("truth needs a value for each of the spectrum's points."))
    original = measured if ideal is None else ideal
    top, base = int(original.argmax()), np.median(original)
    with drawing():
        ax = draw.one_panel(figure := page_figure(), 5.2, 3.4)
        ax.plot(
            x := draw.variable_axis(ax, samples.variables),
            measured,
            c=draw.GREY,
            lw=0.8,
            label=say("measured"),
        )
        if ideal is not None:
            ax.plot(x, ideal, "--", c=draw.INK, lw=1, label=say("without noise"))
        ax.plot([], [], c=draw.ORANGE, lw=2, label=say("smoothed"))
        ax.legend(
            loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0, columnspacing=0.8
        )
    board = Board(figure, say("The spectrum as measured, and as smoothed."), "xy", "wide")

    def update(points: int) -> None:
        run = savgol(samples, points, degree)
        z = run.scaled(samples.X)[0]
        peak = (run.scaled(original[None])[0, top] - base) / (original[top] - base or np.nan)
        shares = {
            say("noise left"): np.linalg.norm(run.weights),
            say("peak height"): peak,
        }
        rows = [
            [Cell(name), Cell(percent(float(s)), share=float(np.nan_to_num(s).clip(0, 1)))]
            for name, s in shares.items()
        ]
        if ideal is not None:
            rows.append([Cell(say("RMS error")), Cell(number(np.mean((z - ideal) ** 2) ** 0.5))])
        frame = Frame(
            say("A window of {count} points", count=points),
            [Grid("", ["", say("after smoothing")], rows)],
        )
        board.show(frame, lambda: ax.plot(x, z, c=draw.ORANGE, lw=2, scalex=False, scaley=False))

    widest = min(WIDEST, len(measured) - 1 + len(measured) % 2)
    dial = widgets.IntSlider(
        narrowest, min=narrowest, max=widest, step=2, description=say("Window")
    )
    return Explorer(board, update, ["points"], points=dial)
