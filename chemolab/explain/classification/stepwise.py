"""Stepwise selection: each variable's F, and the one that enters or leaves."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.stepwise import Stepwise, Tests, candidates, examine
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import Story
from chemolab.explain.words import operand
from chemolab.numerals import number
from chemolab.translation import later, say, say_count, say_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

F_TEST = Formula(r"F=\frac{(T-W)/(g-1)}{W/(n-g-q)}")
LISTED, DRAWN = 5, 20  # variables in a table, and steps in the figure


class StepwiseStory(Story[Stepwise]):
    steps_in_print = False

    def __init__(self, run: Stepwise) -> None:
        super().__init__(run)
        self.variables, self.g = run.training.samples.variables, len(run.training.labels)

    @property
    def title(self) -> str:
        return say_count(
            "Stepwise selection among {count:,} variable",
            "Stepwise selection among {count:,} variables",
            len(self.variables),
        )

    def opening(self) -> Frame:
        sums = later(
            "T is a variable's sum of squares about the overall mean, and W that within the g = "
            "{g} classes; both after removing what the q other selected variables explain."
        )
        rule = later(
            "A variable enters with an F of {enter} or more, and leaves if its F falls below "
            "{remove}."
        )
        blocks: list[Block] = [
            Sentence(say(sums, g=self.g)),
            F_TEST,
            Sentence(say(rule, enter=self.run.enter, remove=self.run.remove)),
        ]
        return Frame(say("Start"), blocks)

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        tests, j = step.tests, step.variable
        W, T = operand(tests.W[j]), operand(tests.T[j])
        before = operand(self.run.steps[k - 2].wilks if k > 1 else 1)
        text = (
            later("{name} has the largest F, and enters.")
            if step.enters
            else later("The others now explain {name}: its F is below {remove}, and it leaves.")
        )
        others = [i for i in range(len(tests.F)) if i not in tests.selected]
        blocks: list[Block] = [
            self._table(tests, others, j, say("F to enter"))
            if step.enters
            else self._table(tests, tests.selected, j, say("F to remove")),
            Sentence(say(text, name=self.variables[j], remove=self.run.remove), True),
            Working(
                [
                    "F",
                    f"[({T} − {W}) / {self.g - 1}] / [{W} / {tests.freedom[j]}]",
                    number(tests.F[j]),
                ]
            ),
            Working(
                [
                    "Λ",
                    f"{before} × {W} / {T}" if step.enters else f"{before} × {T} / {W}",
                    number(step.wilks),
                ]
            ),
        ]
        if step.enters and tests.selected:
            weakest = min(tests.selected, key=tests.F.item)
            text = later(
                "No variable had to leave first: the least F to remove was {F}, for {name}."
            )
            text = say(text, F=float(tests.F[weakest]), name=self.variables[weakest])
            blocks.append(Sentence(text, tone="aside"))
        title = say("With {count} selected", count=len(tests.selected))
        return Frame(title, blocks, say("Which variable enters, or leaves?"))

    def _table(self, tests: Tests, among: Sequence[int], chosen: int, heading: str) -> Grid:
        able = [j for j in among if not np.isnan(tests.F[j])]
        best = sorted(able, key=lambda j: abs(tests.F[j] - tests.F[chosen]))[:LISTED]
        rows = [
            [
                Cell(str(self.variables[j])),
                *(Cell(number(x)) for x in (tests.W[j], tests.T[j])),
                Cell(number(tests.W[j] / tests.T[j]), True),
                Cell(number(tests.F[j]), True, "chosen" if j == chosen else ""),
            ]
            for j in sorted(best)
        ]
        caption = say("The {shown} likeliest of {count:,}", shown=len(rows), count=len(among))
        return Grid(caption if len(rows) < len(among) else "", ["", "W", "T", "W/T", heading], rows)

    def closing(self) -> Frame:
        rows = []
        for k, (*names, R2, F, p, wilks) in enumerate(self.run.summary(), 1):
            figures = f"{R2:.4f}", f"{F:.2f}", "< 0.0001" if p < 1e-4 else f"{p:.4f}", number(wilks)
            rows.append([Cell(str(x)) for x in (k, *names, *figures)])
        header = [
            say("step"),
            say_in("variables in the model", "in"),
            say("entered"),
            say("removed"),
            say("partial R²"),
            "F",
            "p",
            say("Wilks' Λ"),
        ]
        tests = examine(self.run.training, self.run.columns)
        if (best := candidates(tests)[1]) is None:
            text = later("No other variable has any spread of its own left within the classes.")
        elif tests.F[best] < self.run.enter:
            text = later("The best of the rest, {name}, has F = {F}, which is too little to enter.")
        else:
            text = later("That is as many as were asked for. Next would be {name}, with F = {F}.")
        blocks: list[Block] = [Grid("", header, rows)] if rows else []
        values = {} if best is None else {"name": self.variables[best], "F": float(tests.F[best])}
        blocks.append(Sentence(say(text, **values)))
        if not rows:
            text = say("With no variable selected, every sample is undecided.")
            blocks.append(Sentence(text, tone="caution"))
        else:
            text = say(
                "Each p is that of a winner among many, so it is too small. Cross-validate the "
                "selection."
            )
            blocks.append(Sentence(text, tone="aside"))
        if len(self.run.training.codes) < 5 * len(self.run.columns):
            text = say(
                "There are fewer than 5 samples for each selected variable. Noise alone could fit "
                "so well."
            )
            blocks.append(Sentence(text, tone="caution"))
        return Frame(say("Summary"), blocks)

    def scene(self, figure: Figure) -> str:
        self.plot(draw.one_panel(figure, 4.8, self.plot_size()[1]))
        return say("Wilks' lambda after each step.")

    def plot(self, ax: Axes, **options: Any) -> None:
        steps = self.run.steps[:DRAWN]
        ax.barh(0, 1, 0.7, color=draw.GREY)
        for k, step in enumerate(steps, 1):
            ax.barh(
                k,
                step.wilks,
                0.7,
                color=draw.BLUE if step.enters else draw.ORANGE,
                url=draw.since(k),
            )
            label = f" {'+' if step.enters else '−'} {self.variables[step.variable]}"
            right = step.wilks > 0.55
            ax.text(
                step.wilks,
                k,
                label + " ",
                va="center",
                ha="right" if right else "left",
                color="white" if right else draw.INK,
                url=draw.since(k),
                **draw.as_typed(),
            )
        ax.set(xlim=(0, 1), ylim=(len(steps) + 0.6, -0.6), yticks=range(len(steps) + 1))
        draw.label_axes(ax, say("Wilks' Λ: smaller separates the classes better"), say("step"))

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 1.3 + 0.27 * min(len(self.run.steps), DRAWN)
