"""The sum of squares and the silhouette, as k grows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.choose_k import ChoiceOfK
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import Story
from chemolab.explain.words import operand, percent
from chemolab.numerals import number
from chemolab.translation import later, say, say_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SILHOUETTE = Formula(r"s=\frac{b-a}{\max(a,\,b)}")
WEAK = 0.25  # Kaufman and Rousseeuw's bound for "no substantial structure"


class ChoiceStory(Story[ChoiceOfK]):
    steps_in_print = False

    @property
    def title(self) -> str:
        return say("How many groups? k-means for k = 1 to {k}", k=len(self.run.steps))

    def opening(self) -> Frame:
        text = say(
            "W is the sum of squares within the groups. A sample's silhouette s compares a, its "
            "mean distance to the rest of its group, with b, that to the nearest other group."
        )
        return Frame(say("Start"), [Sentence(text), SILHOUETTE])

    def worked(self, k: int) -> Frame:
        blocks: list[Block] = [self._table(k)]
        if widths := self.run.steps[k - 1].silhouettes:
            i = int((widths.a > 0).argmax())
            a, b = operand(widths.a[i]), operand(widths.b[i])
            name = say("s of {sample}", sample=self.run.samples.names[i])
            if widths.a[i]:
                blocks.append(Working([name, f"({b} − {a}) / max({a}, {b})", number(widths.s[i])]))
            text = later("Samples that are nearer to another group than to their own: {count}.")
            blocks.append(Sentence(say(text, count=(widths.s < 0).sum()), True))
        return Frame(f"k = {k}", blocks, say("W will fall. Will the silhouette rise?"))

    def closing(self) -> Frame:
        best = self.run.steps[self.run.best - 1]
        text = later("The mean silhouette is highest at k = {k}.")
        blocks: list[Block] = [self._table(None), Sentence(say(text, k=best.k))]
        if best.silhouette <= WEAK:
            text = say(
                "Even that is no more than 0.25. These groups are slices of one cloud, with no "
                "gaps between them."
            )
            blocks.append(Sentence(text, tone="caution"))
        return Frame(say("All together"), blocks)

    def _table(self, k: int | None) -> Grid:
        steps, rows = self.run.steps, []
        for step in steps if k is None else steps[max(k - 6, 0) : k]:
            fall = 1 - step.W / steps[step.k - 2].W if step.k > 1 else np.nan
            texts = (number(step.W), percent(fall), number(round(step.silhouette, 3)))
            marked = step.k == (k or self.run.best)
            rows.append(
                [Cell(str(step.k)), *(Cell(t, step.k == k, "new" if marked else "") for t in texts)]
            )
        return Grid("", ["k", "W", say_in("decrease", "fall"), say("mean s")], rows)

    def scene(self, figure: Figure) -> str:
        self.plot(draw.one_panel(figure))
        return say("The sum of squares and the mean silhouette against k.")

    def plot(self, ax: Axes, **options: Any) -> None:
        history, right = self.run.history, ax.twinx()
        right.spines["right"].set_visible(True)
        for axes, column, look, ink in (
            (ax, "W", "o-", draw.BLUE),
            (right, "silhouette", "s--", draw.ORANGE),
        ):
            for k in history.index:
                axes.plot(history[column].loc[k - 1 : k], look, c=ink, url=draw.since(k))
            axes.set_ylim(min(0, history[column].min()), 1.1 * history[column].max() or 1)
        ax.set(xlabel=say("number of groups, k"), xticks=history.index[:: 1 + len(history) // 16])
        ax.set_ylabel(say("● sum of squares, W"), color=draw.BLUE)
        right.set_ylabel(say("■ mean silhouette"), color=draw.ORANGE)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 3.4
