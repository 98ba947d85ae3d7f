"""Explorers of principal components and k-means."""

import ipywidgets as widgets
import numpy as np

from chemolab.algorithms.kmeans import Assigned, kmeans
from chemolab.algorithms.pca import pca
from chemolab.checks import InputError, real_number
from chemolab.display.explorer import Board, Explorer, slider
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.clustering.kmeans import centre_names, mark_centres, trails
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.explain.sample_map import SampleMap
from chemolab.explain.words import percent, vector
from chemolab.inputs import Samples, Table, as_samples
from chemolab.numerals import number
from chemolab.translation import later, say

MOST_PLACED = 4  # centres, at two sliders each


def axis(table: Table, angle: float = 0) -> Explorer:
    """Turn an axis through a cloud of two variables, and watch the variance along it."""
    samples = _in_a_plane(table)
    run = pca(table)
    mean, S, total = run.centred.mean, run.covariance.S, run.covariance.total
    reach = 1.15 * np.linalg.norm(run.centred.deviations, axis=1).max()

    def direction(degrees: np.ndarray | float) -> np.ndarray:
        return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])

    with drawing():
        (figure := page_figure()).set_size_inches(4.8, 5.8)
        above, below = figure.subplots(2, height_ratios=(3, 2))
        cloud = SampleMap(above, samples, also=mean + reach * np.array([[1, 1], [-1, -1]]) * 0.85)
        cloud.points()
        turns = direction(angles := np.arange(181))
        below.plot(angles, (turns * (S @ turns)).sum(axis=0), c=draw.GREY)
        below.set(
            xlabel=say("angle, in degrees"),
            ylabel=say("variance along the axis"),
            ylim=(0, 1.05 * total),
            xticks=range(0, 181, 45),
        )
    board = Board(
        figure, say("The samples dropped onto the axis, and its variance by angle."), "xy", "half"
    )

    def update(angle: int) -> None:
        p = direction(angle).round(12)
        along, feet = p @ S @ p, mean + np.outer(run.centred.deviations @ p, p)

        def paint() -> None:
            above.plot(
                *(mean + np.outer([-reach, reach], p)).T, c=draw.ORANGE, scalex=False, scaley=False
            )
            above.plot(*feet[:200].T, "o", c=draw.ORANGE, ms=4, scalex=False, scaley=False)
            cloud.threads(feet)
            below.plot(angle, along, "o", c=draw.ORANGE, ms=9, scalex=False, scaley=False)

        parts = {
            say("along the axis"): along,
            say("across it"): max(total - along, 0),
            say("together"): total,
        }
        rows = [
            [Cell(n), Cell(number(v)), Cell(percent(v / total), share=v / total)]
            for n, v in parts.items()
        ]
        board.show(
            Frame(
                say("The axis points along {vector}", vector=vector(p.round(2))),
                [Grid("", ["", say("variance"), say("share")], rows)],
            ),
            paint,
        )

    dial = widgets.IntSlider(
        round(real_number("angle", angle)) % 180, min=0, max=180, description=say("Angle")
    )
    return Explorer(board, update, ["angle"], angle=dial)


def centres(table: Table, start: Table) -> Explorer:
    """Place the starting centres of k-means in a plane, and see where they end."""
    samples = _in_a_plane(table)
    if not (hasattr(start, "__len__") and 2 <= (k := len(start)) <= MOST_PLACED):
        raise InputError(
            say("start holds from 2 to {most} centres, as in [[1, 2], [5, 5]].", most=MOST_PLACED)
        )
    first, names = kmeans(table, k, start).steps[0].centres, centre_names(k)
    best = kmeans(table, k, starts=50).sum_of_squares
    with drawing():
        ax = draw.one_panel(figure := page_figure(), 4.8, 4.2)
        plane = SampleMap(ax, samples, framed=True, also=first)
        plane.names()
    board = Board(
        figure, say("The centres' paths, and the groups in which they end."), "xy", "half"
    )

    def update(**places: float) -> None:
        start = np.reshape(list(places.values()), (k, 2))
        run = kmeans(samples.X, k, start)
        last, rounds = run.steps[-1], [step for step in run.steps if isinstance(step, Assigned)]

        def paint() -> None:
            plane.points(last.owners, named=False)
            trails(plane, [step.centres for step in rounds])
            ax.plot(*start.T, "o", ms=13, mfc="none", mec=draw.INK)
            mark_centres(plane, last.centres, names)

        shown = [*enumerate(rounds, 1)]
        rows = [[Cell(str(i)), Cell(number(step.W))] for i, step in shown[:4] + shown[4:][-1:]]
        stuck = run.sum_of_squares > best * (1 + 1e-9)
        text = (
            later("Stuck in a local optimum: another start reaches W = {best}.")
            if stuck
            else later("None of 50 other starts ends lower.")
        )
        blocks: list[Block] = [
            Grid("", [say("round"), "W"], rows),
            Sentence(say(text, best=best), tone="caution" if stuck else "plain"),
            Sentence(say("Rings mark the starts, and crosses the ends."), tone="key"),
        ]
        board.show(Frame(say("It ends at W = {W}", W=run.sum_of_squares), blocks), paint)

    limits = ax.get_xlim(), ax.get_ylim()
    dials = {
        f"{'xy'[v]}{j + 1}": slider(f"{names[j]} {'↔↕'[v]}", *limits[v], first[j, v])
        for j in range(k)
        for v in range(2)
    }
    for dial in dials.values():
        dial.layout.flex = "1 1 45%"  # a row for each centre
    return Explorer(board, update, [[name] for name in dials], **dials)


def _in_a_plane(table: Table) -> Samples:
    samples = as_samples(table)
    if len(samples.variables) != 2:
        raise InputError(
            say(
                "This explorer draws a plane, so it needs 2 variables, not {count}. Pick two, or "
                "take cl.pca(table, components=2).table.",
                count=len(samples.variables),
            )
        )
    return samples
