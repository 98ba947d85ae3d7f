"""The figures on a paper, as PNG in base 64."""

from base64 import b64encode
from functools import cache
from io import BytesIO

from matplotlib.figure import Figure

from chemolab.display.svg import drawing
from chemolab.explain.clustering.dendrogram import height_name
from chemolab.explain.drawing import label_axes, one_panel
from chemolab.explain.story import story_of
from chemolab.homework.trees import clustering_of
from chemolab.practice.question import Question
from chemolab.translation import say

DIVISIONS = 20


def picture(question: Question, dpi: int = 110) -> str:
    """The figure that a question gives, if any."""
    return tree(question, dpi) if question.setting.pictured else ""


def tree(question: Question, dpi: int) -> str:
    run = clustering_of(question)
    with drawing():
        figure, longest = Figure(dpi=dpi), max(len(str(name)) for name in run.samples.names)
        # Several times quicker than a fitted layout.
        figure.subplots_adjust(min(0.1 + 0.03 * (longest - 1), 0.45), 0.2, 0.96, 0.97)
        story_of(run).plot(one_panel(figure, 4.4, 2.8))
        return _png(figure)


def empty_axes(question: Question) -> str:
    """A line for each sample, and a scale with no numbers, which would hint at the heights."""
    run = clustering_of(question)
    return _axes(len(run.samples), height_name(run), say("sample"))


@cache
def _axes(count: int, across: str, down: str) -> str:
    with drawing():
        ax = one_panel(figure := Figure(dpi=150, layout="constrained"), 6, 0.9 + 0.36 * count)
        ax.set(xlim=(0, DIVISIONS), ylim=(-0.5, count - 0.5))
        ax.set_xticks(range(DIVISIONS + 1), ["0", *[""] * DIVISIONS])
        ax.set_yticks(range(count), ["______"] * count)
        ax.grid(color="#c8c8c8", linewidth=0.5)
        label_axes(ax, across, down)
        return _png(figure)


def _png(figure: Figure) -> str:
    figure.savefig(png := BytesIO(), format="png", metadata={"Software": None})
    return b64encode(png.getvalue()).decode()
