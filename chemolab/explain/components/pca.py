"""Principal components: centring, covariance, axes, scores and reconstruction."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.pca import PCA
from chemolab.checks import choice
from chemolab.explain import drawing as draw
from chemolab.explain.components import pca_pictures as pictures
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.sample_map import NAMED
from chemolab.explain.story import BY_HAND, Story, corner, measurements
from chemolab.explain.words import dot, first_of, joined, mean_of, operand, percent, tidy
from chemolab.numerals import SUBSCRIPT, number
from chemolab.run import Array
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

COVARIANCE = Formula(r"s_{kl}=\frac{1}{n-1}\sum_i (x_{ik}-\bar{x}_k)(x_{il}-\bar{x}_l)")
EIGEN = Formula(r"\mathbf{S}\,\mathbf{p}=\lambda\,\mathbf{p}")
SCORE = Formula(r"t=\sum_k (x_k-\bar{x}_k)\,p_k")
REBUILD = Formula(r"\hat{\mathbf{x}}=\bar{\mathbf{x}}+t_1\mathbf{p}_1+t_2\mathbf{p}_2+\dots")
SHOWN = 4  # components in a table


class PCAStory(Story[PCA]):
    plot_options = ("show", "components")

    def __init__(self, run: PCA) -> None:
        super().__init__(run)
        self.deviations = tidy(run.centred.deviations, abs(run.samples.X).max(axis=0))
        self.P, self.T = tidy(run.components.P), tidy(run.scored.T)
        self.names, self.variables, self.pcs = run.samples.names, run.samples.variables, run.names

    @property
    def title(self) -> str:
        n, m = self.run.samples.X.shape
        return say_count(
            "Principal components of {n:,} samples in {count} variable",
            "Principal components of {n:,} samples in {count:,} variables",
            m,
            n=n,
        )

    def opening(self) -> Frame:
        text = say(
            "We look for new axes, at right angles, each along the widest spread that is left."
        )
        table = measurements(self.run.samples, self.run.samples.X, say("Measurements"))
        return Frame(say("Start"), [Sentence(text), table])

    def worked(self, k: int) -> Frame:
        return (self._centring, self._covariance, self._axes, self._scores, self._rebuilt)[k - 1]()

    def _centring(self) -> Frame:
        x, mean = self.run.samples.X[:, 0], shown_mean(self.run)
        name = say("mean of {variable}", variable=self.variables[0])
        blocks: list[Block] = [
            Sentence(
                say("Subtract each variable's mean. The origin moves to the middle of the cloud.")
            ),
            corner(say("Means"), [say("mean")], self.variables, mean[None], outcome=True),
            corner(say("Centred"), self.names, self.variables, self.deviations, outcome=True),
            Working([name, mean_of(x), number(mean[0])]),
            Sentence(say("The orange cross is the mean."), True, "key"),
        ]
        return Frame(say("Centring"), blocks, say("Where is the middle of the cloud?"))

    def _covariance(self) -> Frame:
        step, d, m = self.run.covariance, self.deviations, len(self.variables)
        S = tidy(step.S, np.sqrt(np.outer(step.S.diagonal(), step.S.diagonal())))
        shown = self.variables[: m if m <= 5 else 3]
        caption = "S" if len(shown) == m else say("S: the corner of {m:,} by {m:,}", m=m)
        text = say(
            "The diagonal holds the variances. The rest says how variables rise and fall together."
        )
        blocks: list[Block] = [
            Sentence(text),
            COVARIANCE,
            corner(caption, shown, shown, S[: len(shown), : len(shown)], True),
        ]
        for k in range(min(m, 2)):
            name = f"s1{k + 1}".translate(SUBSCRIPT)
            blocks.append(
                Working([name, f"({dot(d[:, 0], d[:, k])}) / {len(d) - 1}", number(S[0, k])])
            )
        variances = d.var(axis=0, ddof=1)
        blocks.append(
            Working([say("total variance"), joined(map(number, variances)), number(step.total)])
        )
        if m > 2 and variances.max() > 0.9 * step.total:
            text = later(
                "{variable} alone has {share} of the variance, so PC1 will be little else. If the "
                "variables have different units, autoscale first."
            )
            name, share = str(self.variables[variances.argmax()]), variances.max() / step.total
            blocks.append(Sentence(say(text, variable=name, share=percent(share)), True, "caution"))
        blocks.append(Sentence(say("The oval is the shape that S describes."), True, "key"))
        return Frame(say("Covariance"), blocks, say("Do the variables rise together?"))

    def _axes(self) -> Frame:
        eigenvalues, total = self.run.components.eigenvalues, self.run.covariance.total
        shares, (m, kept) = eigenvalues / total, self.P.shape
        rows = [
            [
                Cell(f"PC{a + 1}"),
                Cell(number(eigenvalues[a])),
                Cell(percent(shares[a]), share=shares[a]),
                Cell(percent(shares[: a + 1].sum())),
            ]
            for a in range(min(len(shares), SHOWN + 1))
        ]
        caption = first_of(len(rows), len(shares)) or say("Variances")
        text = say(
            "The axes are the eigenvectors p of S. Each eigenvalue λ is the variance along one."
        )
        blocks: list[Block] = [
            Sentence(text),
            EIGEN,
            Grid(caption, ["", "λ", say("share"), say("so far")], rows, True),
        ]
        if m <= BY_HAND:
            blocks.append(
                corner(say("Loadings"), self.variables, self.pcs[:SHOWN], self.P[:, :SHOWN], True)
            )
        ratio = f"{number(eigenvalues[0])} / {operand(total)}"
        blocks.append(Working([say("share of PC1"), ratio, percent(shares[0])]))
        if len(eigenvalues) < m:
            text = later(
                "The samples vary in only {rank} of the {m:,} directions. Across the others the "
                "cloud is flat."
            )
            blocks.append(Sentence(say(text, rank=len(eigenvalues), m=m), True, "aside"))
        if (equal := np.flatnonzero(np.diff(np.log(eigenvalues[: kept + 1])) > -1e-9)).size:
            text = later(
                "PC{a} and PC{b} are equally wide, so any two axes at right angles in their plane "
                "would do as well."
            )
            blocks.append(Sentence(say(text, a=equal[0] + 1, b=equal[0] + 2), True, "caution"))
        text = say("Each axis points the way that makes its largest loading positive.")
        blocks.append(Sentence(text, True, "aside"))
        return Frame(say("The axes"), blocks, say("In which direction is the cloud widest?"))

    def _scores(self) -> Frame:
        blocks: list[Block] = [
            Sentence(say("A score t is a sample's position along an axis.")),
            SCORE,
            corner(say("Scores"), self.names, self.pcs, self.T, outcome=True),
        ]
        for a, pc in enumerate(self.pcs[:2]):
            name = say("{sample} on {pc}", sample=self.names[0], pc=pc)
            blocks.append(
                Working([name, dot(self.deviations[0], self.P[:, a]), number(self.T[0, a])])
            )
        blocks += self._key(say("Each orange dot is a sample, dropped onto PC1."))
        return Frame(
            say("The scores"), blocks, say("Where along the new axes does each sample lie?")
        )

    def _rebuilt(self) -> Frame:
        run, kept = self.run, len(self.pcs)
        rebuilt = tidy(run.rebuilt.X, abs(run.samples.X).max(axis=0))
        name = say("{variable} of {sample}", variable=self.variables[0], sample=self.names[0])
        lost = run.components.eigenvalues[kept:].sum() / run.covariance.total
        text = say("With every component kept nothing is lost: the cloud has only been turned.")
        if lost:
            text = say(
                "With {kept} of {rank} components, {share} of the variance is left behind as "
                "residuals.",
                kept=kept,
                rank=len(run.components.eigenvalues),
                share=percent(lost),
            )
        sum_ = f"{number(shown_mean(run)[0])} + {dot(self.T[0], self.P[0])}"
        blocks: list[Block] = [
            REBUILD,
            measurements(run.samples, run.samples.X, say("Measured"))
            if len(self.variables) <= 3
            else Sentence(say("Start at the mean, and go along each axis by the score.")),
            corner(say("Rebuilt"), self.names, self.variables, rebuilt, outcome=True),
            Working([name, sum_, number(rebuilt[0, 0])]),
            Sentence(text, True),
        ]
        blocks += self._key(say("Each square is a sample, as rebuilt."))
        return Frame(
            say("Reconstruction"), blocks, say("How much of the table do the scores give back?")
        )

    def _key(self, text: str) -> list[Sentence]:
        """For marks that are drawn only among few samples."""
        return [Sentence(text, True, "key")] if len(self.names) <= NAMED else []

    def scene(self, figure: Figure) -> str:
        pictures.steps(figure, self.run)
        cloud = say("The samples, with their mean, their spread and the principal axes.")
        below = say("Below, each variable's loadings.")
        return f"{cloud} {below}" if len(self.variables) > 2 else cloud

    def plot(self, ax: Axes, **options: Any) -> None:
        show = choice("show", options.get("show", "scores"), pictures.PLOTS)
        pictures.PLOTS[show](ax, self.run, pictures.chosen(self.run, options.get("components")))

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 4.0 if options.get("show", "scores") == "scores" else 3.4


def shown_mean(run: PCA) -> Array:
    """That of a scaled table is 0, and is to be shown so."""
    return tidy(run.centred.mean, abs(run.samples.X).max(axis=0))
