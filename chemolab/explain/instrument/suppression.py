"""Non-maximum suppression, one kept box at a time."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chemolab.algorithms.boxes import Kept, Suppression, ranked
from chemolab.checks import listed
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import BY_HAND, Heads, Story, corner, ends
from chemolab.explain.words import first_of
from chemolab.numerals import number
from chemolab.run import AnyRun, Array, Positions
from chemolab.translation import later, say, say_count, say_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

IOU = Formula(later(r"\text{IoU} = \frac{\text{intersection}}{\text{union}}"))
MOST_ROUNDS, MOST_DRAWN, MOST_NAMED = 100, 400, 10
R = TypeVar("R", bound=AnyRun)


class BoxStory(Story[R]):
    """Of a run that takes one box at a step."""

    def played(self) -> Sequence[int]:
        return ends(len(self.run.steps), MOST_ROUNDS)


def box_row(name: object, values: Iterable[float]) -> list[Cell]:
    return [Cell(str(name)), *(Cell(number(x)) for x in values)]


def box_headings() -> list[str]:
    return [say_in("of a box", "start"), say_in("of a box", "end"), say_in("of a box", "score")]


def rule(threshold: float, overlap: float) -> Sentence:
    text = later(
        "Set aside the boxes that score below {threshold}. Keep the best that is left, and drop "
        "any whose intersection over union (IoU) with it is above {overlap}. Repeat."
    )
    return Sentence(say(text, threshold=number(threshold), overlap=number(overlap)))


def iou_working(name: str, one: Array, other: Array, iou: float) -> Working:
    both = number(min(one[1], other[1]) - max(one[0], other[0]))
    union = f"{number(one[1] - one[0])} + {number(other[1] - other[0])} − {both}"
    return Working([name, f"{both} / ({union})", number(iou)])


def round_frame(count: int, step: Kept, boxes: Array, names: Heads) -> Frame:
    best, rivals = names[step.best], step.rivals[: BY_HAND - 1]
    rows = [box_row(names[i], boxes[i]) for i in (step.best, *rivals)]
    rows[0].append(Cell())
    for row, i, iou in zip(rows[1:], rivals, step.ious, strict=False):
        row.append(Cell(number(iou), True, "chosen" if i in step.dropped else ""))
    caption = first_of(len(rows), len(step.rivals) + 1)
    blocks: list[Block] = [Grid(caption, [say("box"), *box_headings(), say("IoU")], rows)]
    for i, iou in zip(rivals[:3], step.ious, strict=False):
        name = f"{say('IoU')}({best}, {names[i]})"
        blocks.append(iou_working(name, boxes[step.best], boxes[i], iou))
    if len(step.dropped):
        dropped = listed(names[i] for i in step.dropped)
        said = say("Box {best} is kept, and suppresses {names}.", best=best, names=dropped)
    else:
        said = say("Box {best} is kept, and suppresses none.", best=best)
    key = say("Grey boxes wait, blue ones are kept, and dotted ones are out.")
    blocks += [Sentence(said, True), Sentence(key, tone="key")]
    question = say("Box {best} is the best that is left. Which does it suppress?", best=best)
    return Frame(say("Round {number}", number=count), blocks, question)


def lanes(boxes: Array, room: float) -> Array:
    """Each box goes in the highest row where it is clear of those before it."""
    found = np.zeros(len(boxes))
    for i, (start, end, *_) in enumerate(boxes):
        taken = found[:i][(boxes[:i, 0] < end + room) & (boxes[:i, 1] > start - room)]
        found[i] = min({*range(i + 1)} - {*taken})
    return found


def draw_rounds(
    ax: Axes,
    boxes: Array,
    names: Heads,  # or none, for no labels
    shown: Positions,
    rounds: Sequence[Kept],
    first: int | None,
) -> None:
    """The rounds are the steps from `first` on. With None, only their result is drawn."""
    shown = shown[:MOST_DRAWN]
    span = float(np.ptp(boxes[:, :2])) if len(boxes) else 1
    is_named = len(names) and len(shown) <= MOST_NAMED
    rows = -lanes(boxes[shown], span * (0.03 if is_named else 0))
    times = {i: k for k, step in enumerate(rounds, first or 0) for i in (step.best, *step.dropped)}
    kept, appears = {step.best for step in rounds}, (first or 0) - 1
    for i, row in zip(shown, rows, strict=True):
        line, time = (boxes[i, :2], [row, row]), times.get(i, appears)
        bar: dict[str, Any] = {"lw": 7, "solid_capstyle": "butt"}
        if first and i in times:
            ax.plot(*line, c=draw.GREY, url=draw.during((appears, time)), **bar)
        look = {"c": draw.BLUE, **bar} if i in kept else {"c": draw.GREY, "ls": ":", "lw": 2}
        ax.plot(*line, url=draw.since(time) if first else None, **look)
        if is_named:
            url = draw.since(appears) if first else None
            spot = boxes[i, :2].mean(), row
            draw.label(ax, names[i], spot, (0, 6), ha="center", va="bottom", fontsize=10, url=url)
    ax.set(yticks=[], ylim=(rows.min(initial=-1) - 0.6, 0.9))
    ax.spines["left"].set_visible(False)


class SuppressionStory(BoxStory[Suppression]):
    @property
    def title(self) -> str:
        return say_count(
            "Non-maximum suppression of {count:,} box",
            "Non-maximum suppression of {count:,} boxes",
            len(self.run.samples),
        )

    def opening(self) -> Frame:
        run, boxes = self.run, self.run.samples
        table = corner("", boxes.names, box_headings(), boxes.X)
        return Frame(say("Start"), [rule(run.threshold, run.overlap), IOU, table])

    def worked(self, k: int) -> Frame:
        return round_frame(k, self.run.steps[k - 1], self.run.samples.X, self.run.samples.names)

    def closing(self) -> Frame:
        names = [self.run.samples.names[step.best] for step in self.run.steps]
        said = say("Kept: {names}.", names=listed(names, 40))
        return Frame(say("Result"), [Sentence(said if names else say("No box is kept."))])

    def scene(self, figure: Figure) -> str:
        self._draw(draw.one_panel(figure, 4.8, 2.8), first=1)
        return say("The boxes, as bars along the axis.")

    def plot(self, ax: Axes, **options: Any) -> None:
        self._draw(ax, None)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 2.8

    def _draw(self, ax: Axes, first: int | None) -> None:
        boxes = self.run.samples
        draw_rounds(ax, boxes.X, boxes.names, ranked(boxes.X), self.run.steps, first)
        draw.label_axes(ax, say("position on the measured axis"))
