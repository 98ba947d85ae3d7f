"""The probabilistic neural network: how its spread was chosen, and a sample's way through it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, cast

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED, Training
from chemolab.algorithms.pnn import (
    PNN,
    DecisionLayer,
    PatternLayer,
    SummationLayer,
    ThroughLayers,
    Trial,
)
from chemolab.checks import listed
from chemolab.explain import drawing as draw
from chemolab.explain.classification import classifier as shared
from chemolab.explain.classification.classifier import MapStory, class_name, class_table
from chemolab.explain.classification.pnn_pictures import network, trial_curve
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import BY_HAND, Story, measurements
from chemolab.explain.words import from_log, joined, operand, percent
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.run import Positions
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

KERNEL = Formula(later(r"K = 2^{-(d / \text{spread})^2}"))
DENSITY = Formula(r"f_c = \frac{1}{n_c} \sum K")
BAYES = Formula(r"P(c \mid x) = \frac{p_c f_c}{p_1 f_1 + p_2 f_2 + \cdots}")


def priors_column(model: PNN) -> dict[str, list[Cell]]:
    return {say("prior p"): [Cell(number(prior)) for prior in model.prior]}


class PNNStory(MapStory[PNN]):
    description = later(
        "The training samples by class, with the region that each class would claim."
    )
    steps_in_print = False

    @property
    def known(self) -> Training:
        return self.run.training

    @property
    def title(self) -> str:
        return say("A probabilistic neural network of {n:,} kernels", n=len(self.known.samples))

    def opening(self) -> Frame:
        text = (
            later(
                "Each training sample carries a kernel. To choose their spread, we leave out each "
                "sample in turn, and count how many the others classify rightly."
            )
            if self.run.steps
            else later(
                "Each training sample carries a kernel, which falls to ½ at the spread, {spread}."
            )
        )
        table = class_table(self.known, shared.sizes_column(self.known) | priors_column(self.run))
        return Frame(
            say("The training set"), [Sentence(say(text, spread=self.run.spread)), KERNEL, table]
        )

    def worked(self, k: int) -> Frame:
        blocks: list[Block] = [self._trials(range(max(k - 6, 0), k), current=k - 1)]
        if k == len(self.run.steps):
            blocks.append(self._choice())
        title = say("Trying a spread of {spread}", spread=self.run.steps[k - 1].spread)
        return Frame(title, blocks, say("Will it do better or worse than the last?"))

    def closing(self) -> Frame | None:
        spreads = [trial.spread for trial in self.run.steps]
        if not spreads:
            return None
        best = spreads.index(self.run.spread)
        near = range(max(best - 3, 0), min(best + 4, len(spreads)))
        return Frame(
            say("The spreads near the best"), [self._trials(near, current=best), self._choice()]
        )

    def _trials(self, places: range, current: int) -> Grid:
        rows = [
            [
                Cell(number(trial.spread)),
                Cell(str(trial.right), t == current, "new" if t == current else ""),
                Cell(f"{trial.squared_error:.4f}", t == current),
            ]
            for t, trial in zip(places, self.run.steps[places.start : places.stop], strict=True)
        ]
        return Grid(
            "", [say("spread"), say("right, of {n:,}", n=len(self.known.codes)), say("doubt")], rows
        )

    def _choice(self) -> Sentence:
        text = later(
            "The spread chosen is {spread}. It gets the most right, and among equals has the "
            "least doubt: the mean of (1 − the probability given to the true class)²."
        )
        return Sentence(say(text, spread=self.run.spread), True)

    def scene(self, figure: Figure) -> str:
        if not self.run.steps:
            return super().scene(figure)
        trial_curve(draw.one_panel(figure, 4.8, 3.6), self.run.steps, len(self.known.codes), True)
        return say("The number of samples right by leave-one-out, against the spread.")

    def picture(self, ax: Axes, final: bool) -> None:
        shared.shade(ax, shared.regions(shared.class_map(ax, self.known), self.run))


class LayersStory(Story[ThroughLayers]):
    def __init__(self, run: ThroughLayers) -> None:
        super().__init__(run)
        self.known, self.name = run.model.training, str(run.sample.names[0])
        self.pattern, self.summation, self.decision = cast(
            tuple[PatternLayer, SummationLayer, DecisionLayer], run.steps[1:]
        )

    @property
    def title(self) -> str:
        text = later("Classifying {name} by a PNN, spread {spread}")
        return say(text, name=self.name, spread=self.run.model.spread)

    def opening(self) -> Frame:
        text = later(
            "The network has a unit for each variable, a unit for each of the {n:,} training "
            "samples, a unit for each class, and one that decides."
        )
        known = self.known.samples
        tables = [
            class_table(self.known, shared.sizes_column(self.known)),
            measurements(known, known.X, say("Known")),
        ]
        return Frame(say("Start"), [Sentence(say(text, n=len(known))), *tables])

    def worked(self, k: int) -> Frame:
        return (self._input, self._pattern, self._summation, self._decision)[k - 1]()

    def _input(self) -> Frame:
        sample = self.run.sample
        text = say(
            "The input layer works nothing out. It hands these values to every pattern unit."
        )
        blocks: list[Block] = [measurements(sample, sample.X, ""), Sentence(text, True)]
        blocks += shared.if_far(self.known, sample)
        return Frame(say("The input layer"), blocks, say("What goes in?"))

    def _pattern(self) -> Frame:
        d, logs, names = self.pattern.d, self.pattern.logs, self.known.samples.names
        shown = np.arange(len(d)) if len(d) <= BY_HAND else d.argsort(stable=True)[:6]
        rows = [
            [
                Cell(str(names[i])),
                Cell(class_name(self.known, self.known.codes[i])),
                Cell(number(d[i]), True),
                Cell(from_log(logs[i]), True, "new"),
            ]
            for i in shown.tolist()
        ]
        caption = say("The nearest {shown} of {n:,}", shown=len(rows), n=len(d))
        i = int(shown[0])
        power = f"2^(−({operand(d[i])} / {operand(self.run.model.spread)})²)"
        blocks: list[Block] = [
            Sentence(say("Each unit turns its sample's Euclidean distance d into a likeness K.")),
            Grid(
                caption if len(rows) < len(d) else "", [say("sample"), say("class"), "d", "K"], rows
            ),
            KERNEL,
            Working([f"K({names[i]})", power, from_log(logs[i])]),
        ]
        if logs.max() < -745:
            text = say(
                "Every K is too small for a computer's numbers, so their logarithms are used."
            )
            blocks.append(Sentence(text, True, "caution"))
        return Frame(say("The pattern layer"), blocks, say("Which units respond most?"))

    def _summation(self) -> Frame:
        densities = [from_log(log) for log in self.summation.logs]
        column = {say("density f"): [Cell(density, True, "new") for density in densities]}
        blocks: list[Block] = [
            Sentence(say("Each class's unit takes the mean of its own samples' kernels.")),
            class_table(self.known, shared.sizes_column(self.known) | column),
            DENSITY,
        ]
        for c in sorted(np.argsort(-self.decision.logs, stable=True)[:2].tolist()):
            own = self.pattern.logs[self.known.codes == c]
            terms = joined(map(from_log, own if len(own) <= 4 else np.sort(own)[::-1]), most=4)
            label = f"f({class_name(self.known, c)})"
            blocks.append(Working([label, f"({terms}) / {len(own)}", densities[c]]))
        return Frame(say("The summation layer"), blocks, say("Which class is densest here?"))

    def _decision(self) -> Frame:
        step = self.decision
        products = [from_log(log) for log in step.logs]
        columns = priors_column(self.run.model) | {
            say("density f"): [Cell(from_log(log)) for log in self.summation.logs],
            "p × f": [Cell(product, True) for product in products],
            "P(c|x)": [Cell(percent(p), True, share=float(p)) for p in step.posteriors],
        }
        best = int(step.posteriors.argmax() if step.winner == UNDECIDED else step.winner)
        name = class_name(self.known, best)
        blocks: list[Block] = [class_table(self.known, columns), BAYES]
        if step.logs[best] > -1e7:
            share = f"{products[best]} / ({joined(products, most=4)})"
            blocks.append(Working([f"P({name}|x)", share, number(step.posteriors[best])]))
        text = (
            later("Two classes share the largest product, so the sample is undecided.")
            if step.winner == UNDECIDED
            else later("Class “{name}” has the largest product of prior and density, and wins.")
        )
        blocks.append(Sentence(say(text, name=name), True))
        if self.pattern.d.min() > 3 * self.run.model.spread:
            text = say(
                "No training sample is within 3 spreads. The probabilities only compare the known "
                "classes: they do not say that the sample is like any of them."
            )
            blocks.append(Sentence(text, True, "aside"))
        return Frame(say("The decision layer"), blocks, say("Which class wins, and how surely?"))

    def scene(self, figure: Figure) -> str:
        self.plot(draw.one_panel(figure, 4.8, 4.6))
        return say("The four layers of the network. A unit is filled as far as it responds.")

    def plot(self, ax: Axes, **options: Any) -> None:
        network(ax, self.known, self.pattern, self.summation, self.decision)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 5.0


def spread_frame(
    model: PNN, trial: Trial, names: Names, before: Positions, after: Positions
) -> Frame:
    """What another spread does to the training set, and to the classes of some new samples."""
    text = later("Spread {spread}: {right:,} of {n:,} right by leave-one-out")
    title = say(text, spread=trial.spread, right=trial.right, n=len(model.training.codes))
    if not names:
        return Frame(title, [])
    changes = [
        say(
            "{sample} to {new_class}",
            sample=names[i],
            new_class=class_name(model.training, after[i]),
        )
        for i in np.flatnonzero(before != after).tolist()
    ]
    text = later("The hollow marks are the new samples.")
    if changes:
        text = later(
            "The hollow marks are the new samples. Changed from spread {spread}: {changes}."
        )
    elif trial.spread != model.spread:
        text = later("The hollow marks are the new samples. All are classed as at spread {spread}.")
    return Frame(title, [Sentence(say(text, spread=model.spread, changes=listed(changes, 4)))])
