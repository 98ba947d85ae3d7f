"""MLR, PCR and PLS, from the samples to the equation."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chemolab.algorithms.calibration import CONFIDENCE, Calibration, Centred, OnComponents, Summed
from chemolab.checks import InputError, choice, listed
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Formula, Frame, Sentence, Working
from chemolab.explain.spectra import pictures
from chemolab.explain.spectra.components import ComponentsStory, centring
from chemolab.explain.story import Heads, Story, corner, measurements
from chemolab.explain.words import dot, joined, operand, signed_sum, tidy
from chemolab.numerals import number
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NORMAL = Formula(r"\mathbf{X}^T\mathbf{X}\,\mathbf{b}=\mathbf{X}^T\mathbf{y}")
ONE_COMPONENT = Formula(r"b_k=q\,w_k")
COEFFICIENTS = Formula(r"\mathbf{b}=\mathbf{W}(\mathbf{P}^T\mathbf{W})^{-1}\mathbf{q}")
INTERCEPT = Formula(r"b_0=\bar{y}-\sum_k b_k\,\bar{x}_k")
C = TypeVar("C", bound=Calibration)


class CalibrationStory(Story[C]):
    plot_options = ("show", "new", "target")

    def start(self, text: str) -> Frame:
        run = self.run
        known = corner(
            say("By the reference method"), run.samples.names, [run.target], run.y[:, None]
        )
        table = measurements(run.samples, run.samples.X, say("Measurements"))
        return Frame(say("Start"), [Sentence(text), table, known])

    def equation(self, *how: Block) -> Frame:
        run, b = self.run, tidy(self.run.solved.b)
        means = tidy(run.latent.x_mean, abs(run.samples.X).max(axis=0))
        blocks: list[Block] = [
            *how,
            corner("", ["b"], run.samples.variables, b[None], outcome=True),
            INTERCEPT,
            Working(["b₀", f"{number(run.y.mean())} − ({dot(b, means)})", number(self._intercept)]),
            Sentence(self._written, True),
        ]
        return Frame(
            say("The equation"), blocks, say("What does each variable add to the prediction?")
        )

    @property
    def _intercept(self) -> float:
        return float(tidy(np.array(self.run.intercept), abs(self.run.y).max()))

    @property
    def _written(self) -> str:
        pairs = zip(tidy(self.run.solved.b), self.run.samples.variables, strict=True)
        terms = [f"{number(b)} × {f'x({v})' if str(v)[:1].isdigit() else v}" for b, v in pairs]
        return f"{self.run.target} = {signed_sum([number(self._intercept), *terms])}"

    def closing(self) -> Frame:
        run = self.run
        errors = tidy(run.values(run.samples.X) - run.y, abs(run.y).max())
        squares = joined((f"{operand(error)}²" for error in errors), most=4)
        blocks: list[Block] = [
            Sentence(self._written),
            Working(
                ["RMSEC", f"√[({squares}) / {len(errors)}]", number(np.mean(errors**2) ** 0.5)]
            ),
            Sentence(
                say("RMSEC is the error on the samples that made the model. New ones do worse."),
                tone="aside",
            ),
        ]
        return Frame(say("Result"), blocks)

    def plot(self, ax: Axes, **options: Any) -> None:
        shows = {"predicted": self._predicted, "coefficients": self._coefficients}
        shows |= {"errors": self._errors, "outliers": self._outliers}
        shows[choice("show", options.get("show", "predicted"), shows)](
            ax, options.get("new"), options.get("target")
        )

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 3.6 if options.get("show") in ("errors", "coefficients") else 4.6

    def _predicted(self, ax: Axes, new: Any, target: Any) -> None:
        run = self.run
        pictures.against_measured(ax, run.y, run.target)
        label = say("calibration set, RMSEC {rmse:.3g}", rmse=run.rmsec)
        pictures.dots(ax, run.y, run.values(run.samples.X), label=label)
        if new is not None:
            samples, y = run.tested(new, target := run.target if target is None else target)
            label, found = (
                say("test set, RMSEP {rmse:.3g}", rmse=run.rmsep(new, target)),
                run.values(samples.X),
            )
            pictures.dots(ax, y, found, 1, label=label)
            if (unlike := ~run.region.accepts(*run.region.distances(samples.X), CONFIDENCE)).any():
                label = say("unlike the calibration set")
                ax.plot(y[unlike], found[unlike], "o", ms=12, mfc="none", mec=draw.INK, label=label)
        ax.legend(loc="upper left")

    def _coefficients(self, ax: Axes, *_: Any) -> None:
        pictures.profile(ax, draw.variable_axis(ax, self.run.samples.variables), self.run.solved.b)
        ax.set_ylabel(say("coefficient, b"))

    def _errors(self, ax: Axes, new: Any, target: Any) -> None:
        if not isinstance(self.run, OnComponents):
            raise InputError(say("MLR has no components to draw its errors against."))
        pictures.errors(ax, dict(self.run.errors(new, target).items()), self.run.components)

    def _outliers(self, ax: Axes, new: Any, _: Any) -> None:
        region, plot = self.run.region, pictures.AcceptancePlot(ax)
        plot.known(region, CONFIDENCE, label=say("calibration set"))
        samples, (T2, Q) = self.run.samples, region.usual
        if new is not None:
            T2, Q = region.distances((samples := self.run.checked(new)).X)
            x, y = plot.place(region, T2, Q)
            pictures.dots(ax, x, y, 1, label=say("new"))
        spots, beyond = (
            plot.place(region, T2, Q).T,
            np.flatnonzero(~region.accepts(T2, Q, CONFIDENCE)),
        )
        if len(beyond):
            text = (
                later("Beyond the limit when left out: {names}")
                if new is None
                else later("New, and beyond the limit: {names}")
            )
            text = say(text, names=listed(samples.names[beyond], 5))
            ax.plot(*spots[beyond].T, "o", ms=12, mfc="none", mec=draw.INK)
            ax.set_title(text, fontsize=10, fontweight="normal", **draw.as_typed())
        plot.finish()
        ax.legend()


class MLRStory(CalibrationStory[Calibration]):
    @property
    def title(self) -> str:
        return say_count(
            "Least squares for {target}, on {count} variable",
            "Least squares for {target}, on {count:,} variables",
            len(self.run.samples.variables),
            target=self.run.target,
        )

    def opening(self) -> Frame:
        return self.start(say("We look for the equation whose squared errors add up to least."))

    def worked(self, k: int) -> Frame:
        run, sums = self.run, self.run.steps[1]
        assert isinstance(sums, Summed)
        if isinstance(step := run.steps[k - 1], Centred):
            return centring(run.samples, run.y[:, None], [run.target], step)
        variables, Xty = run.samples.variables, tidy(sums.Xty)
        if step is not sums:
            slope = f"{number(Xty[0])} / {operand(sums.XtX[0, 0])}"
            how = Working(["b", slope, number(run.solved.b[0])]) if len(variables) == 1 else NORMAL
            return self.equation(Sentence(say("Solve for the coefficients b.")), how)
        x = tidy(run.samples.X[:, 0] - run.latent.x_mean[0], abs(run.samples.X[:, 0]).max())
        y = tidy(run.y - run.y.mean(), abs(run.y).max())
        blocks: list[Block] = [
            Sentence(
                say("Multiply each column by each, and add. That gives one equation for each b.")
            ),
            NORMAL,
            corner("XᵀX", variables, variables, tidy(sums.XtX), outcome=True),
            corner("Xᵀy", variables, [run.target], Xty[:, None], outcome=True),
            Working([f"Σ ({variables[0]})²", dot(x, x), number(sums.XtX[0, 0])]),
            Working([f"Σ ({variables[0]}) y", dot(x, y), number(Xty[0])]),
        ]
        return Frame(say("The sums"), blocks, say("Does y rise with the variables?"))

    def scene(self, figure: Figure) -> str:
        run, ax = self.run, draw.one_panel(figure, 4.8, 4.0)
        fitted = run.values(run.samples.X)
        if len(run.samples.variables) > 1:
            pictures.against_measured(ax, run.y, run.target)
            pictures.dots(ax, run.y, 0 * run.y + run.y.mean(), url=draw.during((0, 3)))
            pictures.dots(ax, run.y, fitted, url=draw.since(3))
            return say("Each sample's predicted value against its measured one.")
        x = run.samples.X[:, 0]
        draw.label_axes(ax, run.samples.variables[0], run.target)
        pictures.dots(ax, x, run.y, zorder=3)
        ax.plot(x.mean(), run.y.mean(), "+", c=draw.ORANGE, ms=16, mew=2.5, url=draw.since(1))
        ax.plot(x[ends := [x.argmin(), x.argmax()]], fitted[ends], c=draw.ORANGE, url=draw.since(3))
        errors = ax.vlines(x[:200], run.y[:200], fitted[:200], colors=draw.GREY, lw=1)
        errors.set_urls([draw.since(3)])
        return say("The samples, their mean, and the line with each one's error.")


class ComponentsCalibrationStory(CalibrationStory[OnComponents], ComponentsStory[OnComponents]):
    @property
    def targets(self) -> Heads:
        return [self.run.target]

    @property
    def title(self) -> str:
        return say_count(
            "{method} for {target}, with {count} component",
            "{method} for {target}, with {count} components",
            self.run.components,
            method="PLS" if self.is_pls else "PCR",
            target=self.run.target,
        )

    def opening(self) -> Frame:
        text = later(
            "PCR finds the directions in which the samples vary most, and fits y to those."
        )
        if self.is_pls:
            text = later(
                "PLS finds the directions that go most with y, one by one, and fits y to those."
            )
        return self.start(say(text))

    def worked(self, k: int) -> Frame:
        if k < len(self.run.steps):
            return super().worked(k)
        text = Sentence(say("Put the components together, as one coefficient for each variable."))
        if self.run.components > 1:
            return self.equation(text, COEFFICIENTS)
        (weighted, _, regressed), b = self.latent.components[0], tidy(self.run.solved.b)
        sum_ = f"{number(regressed.q[0])} × {operand(tidy(weighted.w)[0])}"
        return self.equation(
            text, ONE_COMPONENT, Working([f"b({self.samples.variables[0]})", sum_, number(b[0])])
        )

    def closing(self) -> Frame:
        frame = super().closing()
        if self.first == 2:
            return frame
        rmsecv = Working(["RMSECV", number(self.run.rmsecv)])
        return Frame(frame.title, [self.choice(), *frame.blocks, rmsecv])

    def progress(self, ax: Axes) -> None:
        y, count = self.run.y, min(len(self.latent), 30)
        pictures.against_measured(ax, y, self.run.target)
        stages = self.latent.predictions(self.samples.X[:400], count)[..., 0].T
        times = [0, *range(self.first + 2, self.first + 3 * count, 3)]  # at first, the mean for all
        for predicted, url in zip(stages, draw.in_turn(times), strict=True):
            pictures.dots(ax, y[:400], predicted, url=url)
