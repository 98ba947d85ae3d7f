"""A reactor under control, minute by minute: what is in it, what is read, and what is fed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import floor, log10
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.algorithms.control import GAINS, NEAR, RUNAWAY, Control
from chemolab.algorithms.tuner import REACH
from chemolab.checks import choice
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.instrument import control_pictures as pictures
from chemolab.explain.story import Story
from chemolab.explain.words import dot, first_of, joined, operand, vector
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PID = Formula(r"\Delta u=K_p\,\Delta e+K_i\,e+K_d\,\Delta^2 e")
SMITH = Formula(r"p(k)=y(k)+m(k)-m(k-d)")
BLAME = Formula(r"g=-\epsilon\times b\times t")
IN_A_ROW, LATER, LISTED = 41, 24, 13  # minutes: played from the start, played after, in the table


class ControlStory(Story[Control]):
    plot_options = ("show",)
    steps_in_print = False

    @property
    def title(self) -> str:
        if self.run.tuner:
            return say("A simulated reactor, with gains tuned by a network")
        if self.run.loop.model:
            return say("A simulated reactor, with Smith's predictor")
        return say("A simulated reactor under PID control")

    def played(self) -> Sequence[int]:
        count = len(self.run.steps)
        after = np.linspace(min(IN_A_ROW, count), count, LATER + 1).round().astype(int).tolist()
        return sorted({*range(1, after[0]), *after})

    def shown(self, x: float) -> float:
        """A signal to a fixed number of places, so that a dying error ends as 0."""
        return round(float(x) * (1 + 1e-12), 4 - floor(log10(self.run.size)))  # halves go up

    def opening(self) -> Frame:
        key = say("The controller sees the readings, and never the concentration itself.")
        return Frame(say("Start"), [*self._reactor(), *self._rule(), Sentence(key, tone="key")])

    def _reactor(self) -> Iterator[Block]:
        loop, reactor = self.run.loop, self.run.loop.reactor
        text = later(
            "Each minute the concentration c becomes {keeps} c + {effect} u, where u is the feed. "
            "Both start at 0. The analyser's reading y has a delay of {delay} min."
        )
        yield Sentence(say(text, keeps=reactor.keeps, effect=reactor.effect, delay=reactor.delay))
        yield Sentence(say("The set point is {values}.", values=_schedule(loop.set_points)))
        if loop.disturbances.any():
            text = later("A disturbance adds to the feed, unknown to the controller: {values}.")
            yield Sentence(say(text, values=_schedule(loop.disturbances)))
        if self.run.noise:
            text = later("The readings have noise, with a standard deviation of {noise}.")
            yield Sentence(say(text, noise=self.run.noise))

    def _rule(self) -> Iterator[Block]:
        text = later(
            "The error e is the set point less the reading, and was 0 before the start. Δ is the "
            "change in a minute."
        )
        if model := self.run.loop.model:
            about = later(
                "The model's m becomes {keeps} m + {effect} u, and its delay is d = {delay} min."
            )
            yield Sentence(say(about, keeps=model.keeps, effect=model.effect, delay=model.delay))
            yield SMITH
            text = later(
                "The error e is the set point less the prediction p, and was 0 before the start. "
                "Δ is the change in a minute."
            )
        yield Sentence(say(text))
        yield PID
        gains = vector(self.run.loop.gains)
        if not (tuner := self.run.tuner):
            yield Sentence(say("The gains Kp, Ki and Kd are {gains}.", gains=gains))
            return
        text = later(
            "The gains start at {gains}, and a 3-{hidden}-3 network sets them, up to {reach} times "
            "that. A gain's gradient g is from the last move: ε is what that missed by, b the "
            "feed's effect, and t the gain's term."
        )
        yield Sentence(say(text, gains=gains, hidden=tuner.shape.sizes[1], reach=REACH))
        yield BLAME

    def worked(self, k: int) -> Frame:
        now = k - 1
        blocks = [*self._before(now), *self._reading(now), *self._tuning(now), *self._move(now)]
        if k == len(self.run.steps):
            blocks.append(verdict(self.run))
        return Frame(say("Minute {k}", k=now), blocks, say("What is the feed set to?"))

    def _before(self, k: int) -> list[Block]:
        """The earlier minutes that this one's sums use."""
        loop = self.run.loop
        back = {1, 2, loop.reactor.delay, (loop.model or loop.reactor).delay}
        minutes = sorted(k - d for d in back if 0 < d <= k)
        return [self._table("", minutes)] if minutes else []

    @property
    def symbols(self) -> list[str]:
        return ["c", "y", *["m", "p"] * bool(self.run.loop.model), "e", "u"]

    def _table(self, caption: str, minutes: Sequence[int]) -> Grid:
        def row(k: int) -> list[Cell]:
            values = (getattr(self.run.steps[k], symbol) for symbol in self.symbols)
            return [Cell(str(k)), *(Cell(number(self.shown(x))) for x in values)]

        return Grid(caption, [say("minute"), *self.symbols], [*map(row, minutes)])

    def _sum(self, name: str, pattern: str, values: Sequence[float], result: float) -> Working:
        first, *rest = map(self.shown, values)
        write = number if pattern.startswith("{}") else operand
        sides = [pattern.format(write(first), *map(operand, rest)), number(self.shown(result))]
        return Working([name, *sides])

    def _reading(self, k: int) -> Iterator[Block]:
        loop, steps = self.run.loop, self.run.steps
        reactor, model, now, last = loop.reactor, loop.model, steps[k], steps[k - 1]
        if k:
            extra = float(loop.disturbances[k - 1])
            feed = f"({{}} + {operand(extra)})" if extra else "{}"
            pattern = f"{number(reactor.keeps)} × {{}} + {number(reactor.effect)} × {feed}"
            yield self._sum("c", pattern, [last.c, last.u], now.c)
        text = later("The analyser reports on minute {then}: y = {y}.")
        if k < reactor.delay:
            text = later("The analyser still reports on the time before the start: y = {y}.")
        yield Sentence(say(text, then=k - reactor.delay, y=self.shown(now.y)), outcome=True)
        if model:
            if k:
                pattern = f"{number(model.keeps)} × {{}} + {number(model.effect)} × {{}}"
                yield self._sum("m", pattern, [last.m, last.u], now.m)
            late = steps[k - model.delay].m if k >= model.delay else 0
            yield self._sum("p", "{} + {} − {}", [now.y, now.m, late], now.p)
        yield self._sum("e", "{} − {}", [now.r, now.p], now.e)

    def _tuning(self, k: int) -> Iterator[Block]:
        now = self.run.steps[k]
        if not (learnt := now.learnt):
            return
        yield self._sum("ε", "{} − {}", [self.run.steps[k - 1].r, now.p], learnt.miss)
        miss, terms = self.shown(learnt.miss), np.array([*map(self.shown, learnt.terms)])
        g = learnt.blame(learnt.miss) * self.run.size**2 * (miss != 0) * (terms != 0)
        product = f"−{operand(miss)} × {number(learnt.tuner.effect)} × {operand(terms[1])}"
        yield Working(["g(Ki)", product, number(g[1])])
        rows = {say("last term t"): terms, "g": g, say("new gain"): now.gains}
        cells = [[Cell(name), *(Cell(number(x)) for x in row)] for name, row in rows.items()]
        yield Grid(say("The network goes down g, and chooses again"), ["", *GAINS], cells, True)

    def _move(self, k: int) -> Iterator[Block]:
        steps, now = self.run.steps, self.run.steps[k]
        e1, e2 = (steps[k - i].e if k >= i else 0 for i in (1, 2))
        used = 3 if self.run.loop.gains[2] else 2  # without D, its term is only clutter
        yield self._sum("Δe", "{} − {}", [now.e, e1], now.terms[0])
        if used == 3:
            yield self._sum("Δ²e", "{} − {}", [now.terms[0], e1 - e2], now.terms[2])
        products = dot(now.gains[:used], map(self.shown, now.terms[:used]))
        before = number(self.shown(steps[k - 1].u if k else 0))
        yield Working(["u", f"{before} + {products}", number(self.shown(now.u))])

    def closing(self) -> Frame:
        count = len(self.run.steps)
        first = range(min(count, LISTED))
        blocks: list[Block] = [self._table(first_of(len(first), count), first), verdict(self.run)]
        if not self.run.stopped:
            text = later("On average the concentration was {gap} from the set point.")
            blocks.append(Sentence(say(text, gap=float(f"{self.run.mean_gap:.3g}"))))
        if self.run.tuner:
            gains = vector(self.run.steps[-1].gains)
            blocks.append(Sentence(say("The last gains were {gains}.", gains=gains)))
        return Frame(say("How it went"), blocks)

    def scene(self, figure: Figure) -> str:
        shows = ["concentration", "gains" if self.run.tuner else "feed"]
        for ax, show in zip(draw.panels(figure, 2.7, 1.8), shows, strict=True):
            pictures.SHOWS[show](ax, self.run, self.played())
        return say("The simulated reactor and its controller, minute by minute.")

    def plot(self, ax: Axes, **options: Any) -> None:
        show = choice("show", options.get("show", "concentration"), pictures.SHOWS)
        pictures.SHOWS[show](ax, self.run, None)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 3.2


def verdict(run: Control) -> Sentence:
    if run.stopped:
        text = later(
            "The loop is unstable. It was stopped at minute {k}, when the concentration had passed "
            "±{limit}. Try lower gains."
        )
    elif not run.stable and run.tuner:
        text = later("With the network's last gains the loop is unstable: its swings would grow.")
    elif not run.stable:
        text = later("The loop is unstable: its swings grow without end. Try lower gains.")
    elif run.settled is None:
        text = later("The loop is stable, but it has not settled within {near} of the set point.")
    else:
        text = later("From minute {since} on, it stays within {near} of the set point.")
    limit, near = RUNAWAY * run.size, NEAR * run.size
    said = say(text, k=len(run.steps) - 1, since=run.settled, limit=limit, near=near)
    return Sentence(said, outcome=True, tone="plain" if run.stable else "caution")


def _schedule(values: Array) -> str:
    changes = np.flatnonzero(np.diff(values, prepend=0)).tolist()
    if changes in ([], [0]):
        return number(values[0])
    each = (say("{value} from minute {k}", value=float(values[k]), k=k) for k in changes)
    return joined(each, say("; "), 12)
