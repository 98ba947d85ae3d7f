"""Cross-validation: fold by fold, the confusion matrix fills in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED
from chemolab.algorithms.cross_validation import CrossValidation, PropertyValidation, Validation
from chemolab.checks import listed
from chemolab.explain import drawing as draw
from chemolab.explain.classification.classifier import (
    MOST_CLASSES,
    class_map,
    class_name,
    map_height,
)
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import Story, ends
from chemolab.explain.words import first_of, joined, operand, percent
from chemolab.numerals import number
from chemolab.run import Positions
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SCHEMES = {
    "leave-one-out": later(
        "Each of the {n:,} samples is left out in turn, and predicted from the rest."
    ),
    "folds": later(
        "The {n:,} samples are dealt into {folds} folds, with any classes shared out evenly. Each "
        "fold in turn is predicted from the rest."
    ),
    "groups": later(
        "The {n:,} samples form {folds} folds, which never split a group. Each fold in turn is "
        "predicted from the rest."
    ),
}
RMSE = Formula(r"\text{RMSE}=\sqrt{\frac{1}{n}\sum (\hat{y}-y)^2}")
LISTED = 3  # samples of a fold


V = TypeVar("V", bound=Validation)


class FoldByFold(Story[V]):
    steps_in_print = False
    key: str

    @property
    def title(self) -> str:
        return say("Validating {method}", method=self.run.method)

    def played(self) -> Sequence[int]:
        return ends(len(self.run.steps), 600)

    def tested(self) -> Iterator[tuple[int, Positions, np.ndarray]]:
        """A step, with the rows that were left out since the one before and their predictions."""
        for steps in self.stretches():
            folds = [self.run.steps[k - 1] for k in steps]
            test = np.concatenate([fold.test for fold in folds])
            yield steps[-1], test, np.concatenate([fold.predicted for fold in folds])

    def opening(self) -> Frame:
        run, X = self.run, self.run.samples.X
        if run.scheme in SCHEMES:
            text = say(SCHEMES[run.scheme], n=len(X), folds=len(run.steps))
        else:
            text = say_count(
                "Of the {n:,} samples, {count:,} is held out, and predicted from the rest.",
                "Of the {n:,} samples, {count:,} are held out, and predicted from the rest.",
                len(run.steps[0].test),
                n=len(X),
            )
        blocks: list[Block] = [Sentence(text)]
        if run.scale:
            text = later(
                "The scaling ({scale}) is worked out afresh each time, from the rest alone."
            )
            blocks.append(Sentence(say(text, scale=run.scale)))
        if run.scheme != "groups" and (repeats := len(X) - len(np.unique(X, axis=0))):
            text = later(
                "Rows that repeat another exactly: {repeats:,}. A sample can be tested on its own "
                "copy, which flatters the result; groups= keeps copies together."
            )
            blocks.append(Sentence(say(text, repeats=repeats), tone="caution"))
        return Frame(say("Start"), [*blocks, Sentence(say(self.key), tone="key")])

    def fold_frame(self, k: int, blocks: list[Block]) -> Frame:
        count = len(self.run.steps[k - 1].test)
        rest = len(self.run.samples) - count
        title = say("Training on {rest:,}, testing {count:,}", rest=rest, count=count)
        return Frame(title, blocks, say("What will the others make of what is left out?"))


class PropertyStory(FoldByFold[PropertyValidation]):
    key = later(
        "Each dot is a sample, predicted while it was left out. On the line it would be right."
    )

    def worked(self, k: int) -> Frame:
        run, fold = self.run, self.run.steps[k - 1]
        rows = [
            [
                Cell(str(run.samples.names[i])),
                Cell(number(run.y[i])),
                *(Cell(number(x), True) for x in (found, found - run.y[i])),
            ]
            for i, found in zip(fold.test[:LISTED], fold.predicted, strict=False)
        ]
        header = [say("left out"), say("measured"), say("predicted"), say("error")]
        table = Grid(first_of(len(rows), len(fold.test)), header, rows)
        return self.fold_frame(k, [table, RMSE, self._rmse(k, say("RMSE so far"))])

    def closing(self) -> Frame:
        text = later("Guessing the mean for every sample would give an RMSE of {rmse}.")
        aside = Sentence(say(text, rmse=self.run.y.std()), tone="aside")
        return Frame(say("The error of prediction"), [RMSE, self._rmse(None, "RMSE"), aside])

    def _rmse(self, folds: int | None, name: str) -> Working:
        errors = self.run.errors(folds)
        squares = joined((f"{operand(error)}²" for error in errors), most=4)
        return Working([name, f"√[({squares}) / {len(errors)}]", number(np.mean(errors**2) ** 0.5)])

    def scene(self, figure: Figure) -> str:
        self.plot(draw.one_panel(figure, 4.8, 4.4))
        return say("Each sample's predicted value against its measured one.")

    def plot(self, ax: Axes, **options: Any) -> None:
        run, size = self.run, 7 if len(self.run.y) < 40 else 4
        for k, test, predicted in self.tested():
            ax.plot(run.y[test], predicted, "o", c=draw.BLUE, ms=size, mew=0, url=draw.since(k))
        ax.axline((run.y.mean(), run.y.mean()), slope=1, c=draw.GREY, zorder=1)
        draw.label_axes(
            ax, say("{name}, measured", name=run.target), say("predicted when left out")
        )

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return 5.0, 4.6


class ValidationStory(FoldByFold[CrossValidation]):
    key = later("A ring marks what is left out, and a cross what has been classified wrongly.")

    def worked(self, k: int) -> Frame:
        fold, known = self.run.steps[k - 1], self.run.training
        rows = []
        for i, code in zip(fold.test[:LISTED], fold.predicted, strict=False):
            given = class_name(known, code) + (" ✓" if code == known.codes[i] else " ✗")
            true = class_name(known, known.codes[i])
            rows.append([Cell(str(known.samples.names[i])), Cell(true), Cell(given, outcome=True)])
        count = len(fold.test)
        counts = self.run.counts(k)
        changed = set(zip(known.codes[fold.test].tolist(), fold.predicted.tolist(), strict=True))
        blocks: list[Block] = [
            Grid(
                first_of(len(rows), count),
                [say("left out"), say("true class"), say("predicted")],
                rows,
            ),
            *self._confusion(counts, changed),
            self._accuracy(counts, say("right so far")),
        ]
        return self.fold_frame(k, blocks)

    def closing(self) -> Frame:
        counts = self.run.counts()
        text = say(
            "Sensitivity: the share of a class that is recognised. Specificity: the share of the "
            "other samples that is kept out of it."
        )
        blocks: list[Block] = [*self._confusion(counts), self._accuracy(counts, say("accuracy"))]
        blocks.append(Sentence(text, tone="aside"))
        predicted = self.run.predicted
        if len(undecided := predicted.index[predicted.isna()]):
            text = later("Undecided, and so counted as not right: {names}.")
            blocks.append(Sentence(say(text, names=listed(undecided)), tone="caution"))
        return Frame(say("The confusion matrix"), blocks)

    def _accuracy(self, counts: Positions, name: str) -> Working:
        right, tested = counts.trace(), counts.sum()
        return Working([name, f"{right} / {tested}", percent(right / tested)])

    def _confusion(
        self, counts: Positions, changed: set[tuple[int, int]] | None = None
    ) -> list[Grid]:
        """With the cells that a fold `changed` marked, or else with each class's rates."""
        names = [str(label) for label in self.run.training.labels]
        if len(names) > MOST_CLASSES + 2:
            return []
        numbered = sum(map(len, names)) > 20 and max(map(len, names)) > 2
        header = [str(c + 1) for c in range(len(names))] if numbered else names.copy()
        columns = list(range(len(names)))
        if counts[:, UNDECIDED].any():
            header, columns = [*header, say("undecided")], [*columns, UNDECIDED]
        rates = [] if changed else [self.run.sensitivity, self.run.specificity]
        header += [] if changed else [say("sensitivity"), say("specificity")]
        rows = []
        for true, name in enumerate(names):
            cells = [Cell(f"{true + 1}  {name}" if numbered else name)]
            for c in columns:
                marked = (true, c) in changed if changed else true == c
                count = counts[true, c]
                cells.append(Cell(str(count), mark="new" if marked else "" if count else "faint"))
            rows.append([*cells, *(Cell(percent(rate.iloc[true])) for rate in rates)])
        return [Grid("", [say("true ↓  predicted →"), *header], rows, outcome=True)]

    def scene(self, figure: Figure) -> str:
        known = self.run.training
        samples = class_map(draw.one_panel(figure, height=map_height(known)), known)
        played = set(self.played())
        for k, test, predicted in self.tested():
            if k in played:
                samples.ring(test, draw.posed_in(k))
            if len(wrong := test[predicted != known.codes[test]]):
                samples.cross(wrong, draw.since(k))
        return say("The samples by class. Rings mark those left out, and crosses those got wrong.")

    def plot(self, ax: Axes, **options: Any) -> None:
        table = self.run.confusion
        columns = [*table.index, say("undecided")][: table.shape[1]]
        draw.count_table(ax, table.set_axis(columns, axis=1))
        title = say("{accuracy} right", accuracy=percent(self.run.accuracy))
        draw.label_axes(ax, say("predicted class"), say("true class"), title)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        side = min(2.6 + 0.45 * len(self.run.training.labels), 8)
        return side + 0.4, side
