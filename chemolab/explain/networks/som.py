"""A self-organising map: the winner, its neighbourhood, the move, and the map unfolding."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.som import Epoch, Map, Presented, Stage
from chemolab.checks import choice
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.networks import som_pictures as pictures
from chemolab.explain.sample_map import SampleMap
from chemolab.explain.story import BY_HAND, Story, corner
from chemolab.explain.words import operand, squared_gaps, vector
from chemolab.numerals import number
from chemolab.translation import later, say, say_count

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SHARE = Formula(r"h=e^{-g^2/2\sigma^2}")
MOVE = Formula(r"\mathbf{w}\leftarrow\mathbf{w}+\eta\,h\,(\mathbf{x}-\mathbf{w})")


class MapOfUnitsStory(Story[Map]):
    plot_options = ("show",)

    def __init__(self, run: Map) -> None:
        super().__init__(run)
        self.units = [f"U{u + 1}" for u in range(len(run.W))]
        self.first = sum(isinstance(step, Stage) for step in run.steps[:12])
        self.steps_in_print = self.first == len(run.steps)

    @property
    def title(self) -> str:
        rows, columns = self.run.shape
        return say_count(
            "A {rows} by {columns} map of {count:,} sample",
            "A {rows} by {columns} map of {count:,} samples",
            len(self.run.samples),
            rows=rows,
            columns=columns,
        )

    def played(self) -> Sequence[int]:
        before = len(self.run.steps) - len(self.run.table)  # epoch e is step before + e
        kept = (before + epoch for epoch in self.run.snapshots)
        return [*range(1, self.first + 1), *(k for k in kept if k > self.first)]

    def opening(self) -> Frame:
        text = say(
            "Each unit has a fixed place on the map, and a weight for each variable, which moves."
        )
        table = corner(
            say("Weights"), self.units, self.run.samples.variables, self.run.snapshots[0]
        )
        key = Sentence(
            say("The squares are the units. Lines join those that are neighbours on the map."),
            tone="key",
        )
        return Frame(say("Start"), [Sentence(text), table, key])

    def worked(self, k: int) -> Frame:
        step = self.run.steps[k - 1]
        if isinstance(step, Epoch):
            earlier = [e for e in self.run.snapshots if 0 < e < step.number][-4:]
            return Frame(
                say("After epoch {number:,}", number=step.number),
                self._history([*earlier, step.number]),
                say("How has the net changed?"),
            )
        assert isinstance(step, Stage)
        return {"winner": self._winner, "neighbourhood": self._neighbourhood, "move": self._move}[
            step.name
        ](step.presented)

    def _shown(self, nearness: np.ndarray) -> list[int]:
        return sorted(
            np.argsort(nearness, kind="stable")[
                : BY_HAND if len(nearness) <= BY_HAND else 5
            ].tolist()
        )

    def _winner(self, step: Presented) -> Frame:
        x, name = self.run.samples.X[step.sample], self.run.samples.names[step.sample]
        shown = self._shown(step.squares)
        rows = [
            [
                Cell(self.units[u]),
                Cell(vector(step.W[u], 3)),
                Cell(number(step.squares[u]), True, "chosen" if u == step.winner else ""),
            ]
            for u in shown
        ]
        text = say(
            "{name} is presented: x = {x}. The nearest unit wins.", name=name, x=vector(x, 3)
        )
        blocks: list[Block] = [
            Sentence(text),
            Grid(
                "" if len(rows) == len(self.units) else say("The nearest units"),
                ["", "w", "d²"],
                rows,
            ),
            Working(
                [
                    f"d²({self.units[step.winner]})",
                    squared_gaps(x, step.W[step.winner]),
                    number(step.squares[step.winner]),
                ]
            ),
        ]
        if (step.squares == step.squares.min()).sum() > 1:
            text = say("Several units are equally near. The first of them wins.")
            blocks.append(Sentence(text, True, "caution"))
        return Frame(say("The winner"), blocks, say("Which unit is nearest?"))

    def _neighbourhood(self, step: Presented) -> Frame:
        g = np.linalg.norm(self.run.places - self.run.places[step.winner], axis=1)
        rows = [
            [
                Cell(self.units[u]),
                Cell(number(g[u])),
                Cell(number(step.h[u]), True, share=step.h[u]),
            ]
            for u in self._shown(g)
        ]
        text = later(
            "g counts steps on the map from the winner, {winner}. The radius is σ = {radius}."
        )
        blocks: list[Block] = [
            Sentence(say(text, winner=self.units[step.winner], radius=float(step.radius)))
        ]
        if step.radius:
            sums, h = f"exp(−1 / (2 × {operand(step.radius)}²))", np.exp(-0.5 / step.radius**2)
            blocks += [SHARE, Working([say("h one step away"), sums, number(h)])]
        table = Grid(
            "" if len(rows) == len(self.units) else say("The nearest on the map"),
            ["", "g", "h"],
            rows,
        )
        key = Sentence(say("The larger a unit's halo, the larger its share h."), True, "key")
        return Frame(
            say("The neighbourhood"), [*blocks, table, key], say("Which units share in the move?")
        )

    def _move(self, step: Presented) -> Frame:
        shown, x, variables = (
            self._shown(-step.h),
            self.run.samples.X[step.sample],
            self.run.samples.variables,
        )
        blocks: list[Block] = [
            Sentence(say("The rate is η = {rate}.", rate=float(step.rate))),
            MOVE,
            corner(
                say("New weights"),
                [self.units[u] for u in shown],
                variables,
                step.new_W[shown],
                True,
            ),
        ]
        for u in np.argsort(-step.h, kind="stable")[:2]:
            w = operand(step.W[u, 0])
            sums = f"{w} + {operand(step.rate)} × {operand(step.h[u])} × ({number(x[0])} − {w})"
            name = say("{variable} of {unit}", variable=variables[0], unit=self.units[u])
            blocks.append(Working([name, sums, number(step.new_W[u, 0])]))
        return Frame(say("The move"), blocks, say("How far does each unit go?"))

    def _history(self, epochs: Sequence[int]) -> list[Block]:
        rows = [
            [Cell(f"{e:,}"), *(Cell(number(float(f"{x:.3g}"))) for x in self.run.table[e - 1])]
            for e in epochs
        ]
        text = say("The error is the mean distance from a sample to its winner.")
        return [
            Grid("", [say("epoch"), say("rate η"), say("radius σ"), say("error")], rows),
            Sentence(text, tone="aside"),
        ]

    def closing(self) -> Frame:
        last = len(self.run.table)
        return Frame(
            say("The training"), self._history(sorted({1, last // 4, last // 2, last} - {0}))
        )

    def scene(self, figure: Figure) -> str:
        run, nets = self.run, {0: self.run.snapshots[0]}
        ax = draw.one_panel(figure, 4.8, 4.4 if len(run.samples.variables) > 1 else 1.9)
        samples = SampleMap(ax, run.samples, also=nets[0])
        samples.points(ink=draw.BLUE)
        for k in self.played():
            step = run.steps[k - 1]
            if isinstance(step, Epoch) and step.W is not None:
                nets[k] = step.W
            elif isinstance(step, Stage) and step.name == "winner":
                seen = step.presented
                samples.ring([seen.sample], draw.during((k - 0.5, k + 2.5)))
                spots = samples.project(seen.W)
                ax.plot(
                    *spots[seen.winner],
                    "s",
                    c=draw.ORANGE,
                    ms=9,
                    zorder=4,
                    url=draw.during((k, k + 2)),
                )
                for u in np.argsort(-seen.h)[:60]:  # a halo as large as the unit's share
                    size, url = 26 * seen.h[u] ** 0.5, draw.during((k + 1, k + 2))
                    ax.plot(*spots[u], "o", ms=size, c=draw.ORANGE, alpha=0.3, mew=0, url=url)
                nets[k + 2] = seen.new_W
        for W, url in zip(nets.values(), draw.in_turn(nets), strict=True):
            pictures.net(samples, run, W, url)
        return say("The samples, and the net of units as it spreads among them.")

    def plot(self, ax: Axes, **options: Any) -> None:
        pictures.PLOTS[choice("show", options.get("show", "samples"), pictures.PLOTS)](ax, self.run)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        if options.get("show") == "planes":
            rows, across = pictures.layout_of_planes(self.run)
            return draw.WIDTH, 0.9 * draw.WIDTH * rows / across
        return draw.WIDTH, 5.0
