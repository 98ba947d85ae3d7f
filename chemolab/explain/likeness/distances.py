"""A distance, with its numbers put in and each variable's share of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.distances import Distances, Pair
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import BY_HAND, Story, measurements
from chemolab.explain.words import joined, operand, percent
from chemolab.numerals import SUPERSCRIPT, number
from chemolab.run import Array, Positions
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PLAYED_SAMPLES = 20  # a player holds every pair among the first so many

# For each metric: what it means, its formula, and the heading of its working column, if any.
METRICS = {
    "manhattan": (
        later(
            "The Manhattan distance (绝对值距离) adds up the gaps between two samples, whatever "
            "their signs."
        ),
        Formula(r"d_{ij} = \sum_k \left|x_{ik} - x_{jk}\right|"),
        "|Δ|",
    ),
    "euclidean": (
        later(
            "The Euclidean distance (欧氏距离) is the straight line between two samples: square "
            "each gap, add up, and take the root."
        ),
        Formula(r"d_{ij} = \sqrt{\sum_k (x_{ik} - x_{jk})^2}"),
        "Δ²",
    ),
    "minkowski": (
        later(
            "The Minkowski distance (闵可夫斯基距离) raises each gap to the power p, adds up, and "
            "takes the p-th root."
        ),
        Formula(r"d_{ij} = \left(\sum_k \left|x_{ik} - x_{jk}\right|^p\right)^{1/p}"),
        "|Δ|ᵖ",
    ),
    "chebyshev": (
        later("The Chebyshev distance (切比雪夫距离) is the largest gap in any one variable."),
        Formula(r"d_{ij} = \max_k \left|x_{ik} - x_{jk}\right|"),
        "|Δ|",
    ),
    "cosine": (
        later(
            "The cosine distance (余弦距离) compares shapes. Each sample is divided by its length, "
            "and Δ is the gap that remains."
        ),
        Formula(
            r"d_{ij} = \frac{1}{2} \sum_k"
            r" \left(\frac{x_{ik}}{|x_i|} - \frac{x_{jk}}{|x_j|}\right)^2"
        ),
        "",
    ),
    "correlation": (
        later(
            "The correlation distance (相关距离) compares shapes. Each sample less its own mean, "
            "c, is divided by its length, and Δ is the gap that remains."
        ),
        Formula(
            r"d_{ij} = 1 - r = \frac{1}{2} \sum_k"
            r" \left(\frac{c_{ik}}{|c_i|} - \frac{c_{jk}}{|c_j|}\right)^2"
        ),
        "",
    ),
    "mahalanobis": (
        later(
            "The Mahalanobis distance (马氏距离) weighs the gaps Δ by the inverse of the "
            "covariance matrix S, so that a move counts for more where the samples seldom vary."
        ),
        Formula(r"d_{ij} = \sqrt{\Delta^T S^{-1} \Delta}, \quad \Delta = x_i - x_j"),
        "S⁻¹Δ",
    ),
}
SHAPES = {
    "cosine": later("Each sample divided by its length"),
    "correlation": later("Each sample less its mean, divided by its length"),
}
NAMES = {
    "manhattan": later("Manhattan"),
    "euclidean": later("Euclidean"),
    "minkowski": later("Minkowski"),
    "chebyshev": later("Chebyshev"),
    "cosine": later("Cosine"),
    "correlation": later("Correlation"),
    "mahalanobis": later("Mahalanobis"),
}


def metric_name(name: str) -> str:
    """As it stands before "distance"."""
    return say(NAMES[name])


class DistanceStory(Story[Distances]):
    @property
    def title(self) -> str:
        names, metric = self.run.samples.names, metric_name(self.run.metric.name)
        if len(names) == 2:
            return say("{metric} distance, {a} to {b}", metric=metric, a=names[0], b=names[1])
        return say("{metric} distances between {n:,} samples", metric=metric, n=len(names))

    def opening(self) -> Frame:
        samples, metric = self.run.samples, self.run.metric
        words, formula, _ = METRICS[metric.name]
        blocks: list[Block] = [Sentence(say(words))]
        if len(samples) > 2:
            blocks += [formula, measurements(samples, samples.X, say("The samples"))]
        if metric.whitening is not None and metric.whitening.shape[1] < len(samples.variables):
            text = say_count(
                "The {m} variables vary in only {count} independent direction, as when they sum "
                "to 100 or one is constant. The distance is measured in that direction.",
                "The {m} variables vary in only {count} independent directions, as when they sum "
                "to 100 or one is constant. The distance is measured in those directions.",
                metric.whitening.shape[1],
                m=len(samples.variables),
            )
            blocks.append(Sentence(text, tone="caution"))
        return Frame(say("Start"), blocks)

    def worked(self, k: int) -> Frame:
        pair, samples = self.run.steps[k - 1], self.run.samples
        a, b = samples.names[pair.i], samples.names[pair.j]
        blocks: list[Block] = [self._shares(pair, _order(pair))]
        if 2 < len(samples) <= BY_HAND:
            blocks.append(self._triangle(k))
        blocks += [METRICS[self.run.metric.name][1], *self.sums(k)]
        if (pair.terms < -1e-9 * pair.terms.sum()).any():
            text = say("A share is negative where a gap is partly expected, given the other gaps.")
            blocks.append(Sentence(text, True, "aside"))
        return Frame(
            say("From {a} to {b}", a=a, b=b),
            blocks,
            say("How far apart are they, and which variable counts most?"),
        )

    def closing(self) -> Frame | None:
        if len(self.run.steps) == 1:
            return None
        n = len(self.run.samples)
        text = later("The first {shown} of {n:,} samples. The whole table is the run's .matrix.")
        aside = [Sentence(say(text, shown=BY_HAND, n=n), tone="aside")] if n > BY_HAND else []
        return Frame(say("The table of distances"), [self._triangle(None), *aside])

    def played(self) -> Sequence[int]:
        n = min(len(self.run.samples), PLAYED_SAMPLES)
        return range(1, n * (n - 1) // 2 + 1)

    def _values(self, i: int) -> Array:
        """What the metric compares of sample i."""
        metric, x = self.run.metric, self.run.samples.X[i]
        return metric.unit(x) if metric.by_shape else x

    def _shares(self, pair: Pair, order: Positions) -> Grid:
        samples, metric = self.run.samples, self.run.metric
        counted = pair.terms
        if metric.name == "chebyshev":
            counted = (pair.terms >= pair.d * (1 - 1e-9)).astype(float)
        shares = counted / counted.sum() if pair.d else np.zeros(len(counted))
        last = metric.weigh(pair.difference) if metric.name == "mahalanobis" else pair.terms
        heading = METRICS[metric.name][2]
        columns = {"Δ": pair.difference} | ({heading: last} if heading else {})

        def share(value: float) -> Cell:
            return Cell(percent(value), outcome=True, share=float(np.clip(value, 0, 1)))

        shown = order if len(order) <= BY_HAND else order[: BY_HAND - 2]
        rows = [
            [
                Cell(str(samples.variables[k])),
                *(Cell(number(values[k])) for values in map(self._values, (pair.i, pair.j))),
                *(Cell(number(values[k]), outcome=True) for values in columns.values()),
                share(shares[k]),
            ]
            for k in shown
        ]
        if len(rest := order[len(shown) :]):
            others = Cell(say("{count:,} others", count=len(rest)))
            rows.append([others, *[Cell()] * (2 + len(columns)), share(shares[rest].sum())])
        names = [str(samples.names[i]) for i in (pair.i, pair.j)]
        # In order of their shares, the very rows of an excerpt give the outcome away.
        header = [say("variable"), *names, *columns, say("share")]
        return Grid(say(SHAPES.get(metric.name, "")), header, rows, outcome=bool(len(rest)))

    def sums(self, step: int) -> list[Working]:
        """A step's distance, with the numbers put in."""
        pair = self.run.steps[step - 1]
        order = _order(pair)
        samples, metric = self.run.samples, self.run.metric
        x, y = samples.X[pair.i], samples.X[pair.j]
        a, b = samples.names[pair.i], samples.names[pair.j]
        total = number(pair.terms.sum())

        def each(form: str, by: str = " + ") -> str:
            return joined((form.format(f"{number(x[k])} − {operand(y[k])}") for k in order), by)

        lengths = []
        match metric.name:
            case "manhattan":
                sides = [each("|{}|"), joined(number(pair.terms[k]) for k in order)]
            case "euclidean":
                sides = [f"√[{each('({})²')}]", f"√{operand(pair.terms.sum())}"]
            case "minkowski":
                power, root = number(metric.p).translate(SUPERSCRIPT), f"^(1/{number(metric.p)})"
                sides = [f"[{each('|{}|' + power)}]{root}", f"({total}){root}"]
            case "chebyshev":
                sides = ["max{" + each("|{}|", ", ") + "}"]
            case "mahalanobis":
                weighed = metric.weigh(pair.difference)
                terms = (f"{operand(pair.difference[k])}×{operand(weighed[k])}" for k in order)
                sides = [f"√[{joined(terms)}]", f"√{operand(abs(pair.terms.sum()))}"]
            case _:
                for name, row in ((a, metric.centred(x)), (b, metric.centred(y))):
                    squares = joined((f"{operand(row[k])}²" for k in order), most=4)
                    length = number(float(np.linalg.norm(row)))
                    label = say("length of {sample}", sample=name)
                    lengths.append(Working([label, f"√[{squares}]", length]))
                sides = [f"[{joined(f'{operand(pair.difference[k])}²' for k in order)}] / 2"]
        return [*lengths, Working([f"d({a}, {b})", *dict.fromkeys([*sides, number(pair.d)])])]

    def _triangle(self, k: int | None) -> Grid:
        """The table of distances as filled in up to step k, or whole."""
        names = [str(name) for name in self.run.samples.names[:BY_HAND]]
        rows = [[Cell(name)] for name in names]
        for step, pair in enumerate(self.run.steps[: len(names) * (len(names) - 1) // 2], 1):
            if step == k:
                rows[pair.j].append(Cell(number(pair.d), outcome=True, mark="new"))
            else:
                done = k is None or step < k
                rows[pair.j].append(Cell(number(pair.d)) if done else Cell("·", mark="faint"))
        zero = Cell("0", mark="faint")
        return Grid("", ["d", *names[:-1]], [[*row, zero][: len(names)] for row in rows])

    def scene(self, figure: Figure) -> str:
        self.profiles(draw.one_panel(figure), self.played())
        return say("The two samples' values, variable by variable, and the gaps between them.")

    def profiles(self, ax: Axes, steps: Sequence[int] = (1,)) -> None:
        samples = self.run.samples
        pairs = {k: self.run.steps[k - 1] for k in steps}
        x = draw.variable_axis(ax, samples.variables)
        few = len(x) <= 20
        roles = [
            ("i", draw.BLUE, "o-", "●", 0.0, "left"),
            ("j", draw.ORANGE, "s--", "■", 1.0, "right"),
        ]
        for role, ink, look, key, corner, side in roles:
            for i in sorted({getattr(pair, role) for pair in pairs.values()}):
                when = [k for k, pair in pairs.items() if getattr(pair, role) == i]
                url = draw.posed_in(*([0] if when[0] == 1 else []), *when)
                ax.plot(x, self._values(i), look if few else look[1:], c=ink, lw=1.4, url=url)
                name = f"{key if few else '──' if role == 'i' else '╌╌'} {samples.names[i]}"
                ax.text(corner, 1.03, name, c=ink, ha=side, transform=ax.transAxes, url=url)
        if few:
            for k, pair in pairs.items():
                gaps = np.column_stack(
                    [self._values(pair.i), self._values(pair.j), x * np.nan]
                ).ravel()
                ax.plot(x.repeat(3), gaps, c=draw.GREY, lw=5, alpha=0.5, solid_capstyle="butt",
                        zorder=1, url=draw.posed_in(k))  # fmt: skip
        ax.set_ylabel(say("value"))

    def plot(self, ax: Axes, **options: Any) -> None:
        """Two samples as profiles; more as a shaded table."""
        samples, n = self.run.samples, len(self.run.samples)
        if n == 2:
            self.profiles(ax)
            return
        codes, classes = draw.class_codes(samples)
        order = np.argsort(codes, kind="stable")
        order = order[:: n // 1001 + 1]  # no page has more dots than that
        D = replace(self.run, samples=samples.rows(order)).matrix.to_numpy()
        image = ax.imshow(D, cmap="cividis", vmin=0)
        label = say("{metric} distance", metric=metric_name(self.run.metric.name))
        ax.figure.colorbar(image, ax=ax, label=label)
        ax.spines[:].set_visible(False)
        if n <= 30:
            size = 11 if n <= BY_HAND else 8
            slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
            draw.name_ticks(ax.xaxis, samples.names[order], fontsize=size, **slant)
            draw.name_ticks(ax.yaxis, samples.names[order], fontsize=size)
        else:
            ax.set(xticks=[], yticks=[], xlabel=say("{n:,} samples", n=n))
        if n <= BY_HAND:
            for (i, j), d in np.ndenumerate(D):
                ink = "white" if d < D.max() * 0.55 else "black"
                ax.text(j, i, number(d), ha="center", va="center", color=ink, fontsize=9)
        for c in range(len(classes)):
            places = np.flatnonzero(codes[order] == c)
            edge = np.full(len(places), -0.5 - 0.025 * len(order))
            ax.plot(places, edge, draw.marker(c), color=draw.colour(c), mew=0, clip_on=False)
        ax.set(xlim=(-0.5, len(order) - 0.5), ylim=(len(order) - 0.5, -0.5))
        draw.class_legend(ax, classes, loc="lower center", bbox_to_anchor=(0.5, 1.03), ncols=3)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return (draw.WIDTH, 3.8) if len(self.run.samples) == 2 else (draw.WIDTH, 4.7)


def _order(pair: Pair) -> Positions:
    """The variables as they stand, or if they are many, those that count most first."""
    sizes = abs(pair.terms)
    if len(sizes) <= BY_HAND:
        return np.arange(len(sizes))
    least = np.partition(sizes, -BY_HAND)[-BY_HAND]  # the rest are never listed, and need no order
    return np.argsort(-sizes * (sizes >= least), stable=True)
