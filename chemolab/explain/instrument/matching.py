"""Precision and recall, as one box after another is matched."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.match_peaks import Matching
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.instrument.suppression import BoxStory, box_headings, box_row, iou_working
from chemolab.explain.story import corner
from chemolab.explain.words import percent
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PRECISION = Formula(later(r"\text{precision} = \text{hits} / \text{boxes}"))
RECALL = Formula(later(r"\text{recall} = \text{hits} / \text{true peaks}"))


def points(run: Matching) -> Array:
    """The recall and the precision after each box."""
    hits = np.array([step.hits for step in run.steps], dtype=float)
    return np.array([hits / len(run.truth), hits / np.arange(1, len(hits) + 1)])


def curve_axes(ax: Axes) -> None:
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.05))
    draw.label_axes(ax, say("recall"), say("precision"))


def tally(hits: int, boxes: int, peaks: int) -> Grid:
    counts = {
        say("hits"): hits,
        say("false boxes"): boxes - hits,
        say("missed peaks"): peaks - hits,
    }
    shares = {say("precision"): hits / (boxes or np.nan), say("recall"): hits / peaks}
    rows = [[Cell(name), Cell(f"{count:,}")] for name, count in counts.items()]
    for name, share in shares.items():
        rows.append([Cell(name), Cell(percent(share), share=float(np.nan_to_num(share)))])
    return Grid("", ["", say("in all")], rows)


class MatchingStory(BoxStory[Matching]):
    @property
    def title(self) -> str:
        return say_count(
            "Precision and recall of {count:,} box",
            "Precision and recall of {count:,} boxes",
            len(self.run.samples),
        )

    def opening(self) -> Frame:
        found, truth, header = self.run.samples, self.run.truth, box_headings()
        text = say(
            "Take the boxes from the highest score down. A box is a hit if its IoU with a true "
            "peak is at least {overlap}, and no box has claimed that peak before.",
            overlap=number(self.run.overlap),
        )
        tables = [
            corner(say("Found"), found.names, header, found.X),
            corner(say("True peaks"), truth.names, header[:2], truth.X),
        ]
        return Frame(say("Start"), [Sentence(text), PRECISION, RECALL, *tables])

    def worked(self, k: int) -> Frame:
        step, found, truth = self.run.steps[k - 1], self.run.samples, self.run.truth
        name, box, peaks = found.names[step.box], found.X[step.box], len(truth)
        rows = [box_row(name, box)]
        blocks: list[Block] = [Grid("", [say("box"), *box_headings()], rows)]
        if step.peak is None:
            said = later("It overlaps no true peak that is still free, so it is false.")
        else:
            peak = truth.X[step.peak]
            heading = say("true peak {name}", name=truth.names[step.peak])
            rows.append([*box_row(heading, peak), Cell()])
            blocks.append(iou_working(say("IoU"), box, peak, step.iou))
            said = (
                later("It is a hit.") if step.is_hit else later("That is too little: it is false.")
            )
        blocks += [
            Sentence(say(said), True),
            Working([say("precision"), f"{step.hits} / {k}", number(step.hits / k)]),
            Working([say("recall"), f"{step.hits} / {peaks}", number(step.hits / peaks)]),
        ]
        question = say("Is it a hit? What are the precision and the recall now?")
        return Frame(say("Box {name}", name=name), blocks, question)

    def closing(self) -> Frame:
        run = self.run
        return Frame(say("Result"), [tally(run.hits, len(run.samples), len(run.truth))])

    def scene(self, figure: Figure) -> str:
        curve_axes(ax := draw.one_panel(figure, 4.2, 3.4))
        curve, played = points(self.run), self.played()
        for before, k in zip([1, *played], played, strict=False):
            ax.plot(*curve[:, before - 1 : k], ".-", c=draw.BLUE, markevery=[-1], url=draw.since(k))
            ax.plot(*curve[:, k - 1], "o", c=draw.ORANGE, ms=9, zorder=3, url=draw.answer_to(k))
        return say("The precision against the recall, as the threshold falls.")

    def plot(self, ax: Axes, **options: Any) -> None:
        curve_axes(ax)
        ax.plot(*points(self.run), ".-" if len(self.run.steps) < 40 else "-", c=draw.BLUE)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 4.8, 3.8
