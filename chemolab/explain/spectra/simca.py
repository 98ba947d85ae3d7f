"""SIMCA: each class's model and limit, and a new sample against each."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.simca import SIMCA, Acceptance
from chemolab.checks import InputError, listed
from chemolab.explain import drawing as draw
from chemolab.explain.classification.classifier import class_table, sizes_column
from chemolab.explain.frame import Block, Cell, Formula, Frame, Sentence, Working
from chemolab.explain.spectra import pictures
from chemolab.explain.spectra.prediction import distance_blocks
from chemolab.explain.story import Story, corner
from chemolab.explain.words import mean_of, operand, percent
from chemolab.numerals import number
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WEIGHT = Formula(later(r"N=\frac{2\times\text{mean}^2}{\text{variance}}"))
FEW = 10  # samples in a class


def each_class(ax: Axes, model: SIMCA, has_limits: bool) -> pictures.AcceptancePlot:
    """The classes one after another, the first from the start. A limit may be a step's answer."""
    plot, times = pictures.AcceptancePlot(ax), [0, *np.arange(1, len(model.steps)) + 0.5]
    for c, (step, url) in enumerate(zip(model.steps, draw.in_turn(times), strict=True)):
        plot.limit(step.region, model.confidence, url if has_limits else draw.answer_to(c + 1))
        x, y = plot.place(step.region, *step.region.usual)
        pictures.dots(ax, x, y, c, url=url)
        name = str(model.training.labels[c])
        ax.text(0, 1.02, name, transform=ax.transAxes, weight="bold", url=url, **draw.as_typed())
    return plot


class SIMCAStory(Story[SIMCA]):
    plot_options = ("new", "of")

    @property
    def title(self) -> str:
        return say_count("SIMCA of {count} class", "SIMCA of {count} classes", len(self.run.steps))

    def opening(self) -> Frame:
        known = self.run.training
        text = say(
            "Each class gets a PCA of its own, and a limit on how far from it a sample may lie."
        )
        return Frame(say("Start"), [Sentence(text), class_table(known, sizes_column(known))])

    def worked(self, k: int) -> Frame:
        step, known, share = self.run.steps[k - 1], self.run.training, percent(self.run.confidence)
        region, names = step.region, known.samples.names[known.codes == k - 1]
        held = say_count(
            "{count} component holds {share} of its variance.",
            "{count} components hold {share} of its variance.",
            region.a,
            share=percent(step.share),
        )
        how = say(
            "Each sample's T² and Q are from a model that left it out, as a new one's would be."
        )
        if region.refit is None:
            how = say("T² and Q are from the model that these samples made, so Q is too small.")
        usual = region.yardstick
        blocks: list[Block] = [Sentence(f"{held} {how}" if usual else held)]
        if usual:
            blocks += [corner("", names, ["T²", "Q"], np.column_stack(region.usual), True), WEIGHT]
            for name, u, scatter in zip(
                ("T²", "Q"), region.usual, (usual.T2, usual.Q), strict=True
            ):
                blocks.append(
                    Working([say("usual {name}", name=name), mean_of(u), number(scatter.mean)])
                )
                if variance := u.var(ddof=1):
                    sum_ = f"2 × {operand(scatter.mean)}² / {operand(variance)}"
                    blocks.append(
                        Working([f"N({name})", sum_, number(2 * scatter.mean**2 / variance)])
                    )
            text = later(
                "As whole numbers, the weights are {one} and {other}. The total is then χ² with "
                "their sum for its degrees of freedom, and {share} of that is below {limit}."
            )
            limit = usual.limit(self.run.confidence)
            blocks.append(
                Sentence(say(text, one=usual.T2.N, other=usual.Q.N, share=share, limit=limit), True)
            )
        else:
            text = later("The known samples have no Q. The limit of T², for {share}, is {limit}.")
            blocks.append(
                Sentence(say(text, share=share, limit=region.limit(self.run.confidence) ** 2), True)
            )
        if region.groups is not None and (count := len({*region.groups})) <= region.units.max():
            text = later(
                "The known samples come from only {count} batches, so the limits are uncertain: a "
                "genuine sample of a new batch may well fail."
            )
            blocks.append(Sentence(say(text, count=count), tone="caution"))
        elif len(names) < FEW:
            text = later("A limit from {count} samples is very uncertain. Measure {few} at least.")
            blocks.append(Sentence(say(text, count=len(names), few=FEW), tone="caution"))
        blocks.append(
            Sentence(say("The class accepts what is within the dashed line."), True, "key")
        )
        title = say("The model of {name}", name=known.labels[k - 1])
        return Frame(title, blocks, say("How far out may a sample of this class lie?"))

    def scene(self, figure: Figure) -> str:
        each_class(draw.one_panel(figure, 4.8, 4.0), self.run, has_limits=False).finish()
        return say("The T² and Q of a class's samples, and its limit.")

    def plot(self, ax: Axes, **options: Any) -> None:
        """The acceptance plot `of` one class, with `new` samples or else the other classes."""
        model, labels = self.run, self.run.training.labels
        if (name := options.get("of", labels[0])) not in labels:
            raise InputError(
                say("of= names one of the classes: {classes}.", classes=listed(labels))
            )
        step, plot = model.steps[code := [*labels].index(name)], pictures.AcceptancePlot(ax)
        plot.limit(step.region, model.confidence)
        own = plot.place(step.region, *step.region.usual)
        ax.plot(*own, "o", mfc="none", mec=draw.GREY, ms=5, label=say("known {name}", name=name))
        others = model.training.samples.rows(np.flatnonzero(model.training.codes != code))
        samples = others if options.get("new") is None else model.checked(options["new"])
        codes, classes = draw.class_codes(samples) if len(samples) else (np.zeros(0), [])
        for c in np.unique(codes):
            x, y = plot.place(
                step.region, *step.region.distances(samples.X[codes == c][:, step.columns])
            )
            pictures.dots(ax, x, y, c, label=classes[c] if classes else say("new"))
        plot.finish()
        lines = [line for line in ax.get_lines() if line.get_marker() != "None"][:20]
        ax.legend(
            lines,
            [str(line.get_label()) for line in lines],
            loc="upper left",
            bbox_to_anchor=(1, 1),
        )


class AcceptanceStory(Story[Acceptance]):
    @property
    def title(self) -> str:
        return say("Which classes accept {name}?", name=self.run.sample.names[0])

    def opening(self) -> Frame:
        sample = self.run.sample
        text = say("Each class decides alone. Several may accept the sample, or none.")
        return Frame(
            say("Start"), [Sentence(text), corner("", sample.names, sample.variables, sample.X)]
        )

    def worked(self, k: int) -> Frame:
        step, model = self.run.steps[k - 1], self.run.model
        name = model.training.labels[k - 1]
        blocks = distance_blocks(model.steps[k - 1].region, step.T2, step.Q, model.confidence)
        text = (
            later("{name} accepts it.") if step.share_of_limit <= 1 else later("{name} rejects it.")
        )
        blocks += [
            Sentence(say(text, name=name), True),
            Sentence(say("The star is the new sample."), True, "key"),
        ]
        return Frame(say("Against {name}", name=name), blocks, say("Is that too far?"))

    def closing(self) -> Frame:
        known, shares = (
            self.run.model.training,
            np.array([s.share_of_limit for s in self.run.steps]),
        )
        cells = [Cell(percent(share), mark="chosen" if share <= 1 else "") for share in shares]
        text = say("No class accepts it.")
        if (shares <= 1).any():
            text = say("Accepted by {classes}.", classes=listed(known.labels[shares <= 1]))
        return Frame(
            say("The verdict"),
            [class_table(known, {say("share of the limit"): cells}), Sentence(text)],
        )

    def scene(self, figure: Figure) -> str:
        model = self.run.model
        plot = each_class(draw.one_panel(figure, 4.8, 4.0), model, has_limits=True)
        for k, (each, step) in enumerate(zip(model.steps, self.run.steps, strict=True), 1):
            plot.star(each.region, step.T2, step.Q, draw.answer_to(k))
        plot.finish()
        return say("The T² and Q of a class's samples, its limit, and the new sample as a star.")

    def plot(self, ax: Axes, **options: Any) -> None:
        """Against the class that it is nearest to."""
        model, plot = self.run.model, pictures.AcceptancePlot(ax)
        c = int(np.argmin([step.share_of_limit for step in self.run.steps]))
        plot.known(model.steps[c].region, model.confidence, c)
        plot.star(model.steps[c].region, self.run.steps[c].T2, self.run.steps[c].Q)
        ax.set_title(str(model.training.labels[c]), **draw.as_typed())
        plot.finish()
