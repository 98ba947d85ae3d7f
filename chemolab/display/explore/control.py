"""An explorer of a control loop."""

from collections.abc import Sequence

import ipywidgets as widgets

from chemolab.algorithms.control import Control, control
from chemolab.checks import whole_number
from chemolab.display.explorer import Board, Explorer
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Cell, Frame, Grid, Sentence
from chemolab.explain.instrument import control_pictures as pictures
from chemolab.translation import later, say

MINUTES, LONGEST = 60, 8


def reactor(gains: Sequence[float] = (2, 0.5, 0), delay: int = 4) -> Explorer:
    """A simulated reactor, with and without Smith's predictor. Set the delay; spoil the model."""
    first = control(gains, delay=whole_number("delay", delay, 0, LONGEST), minutes=MINUTES)
    looks = {
        say("PID alone"): {"c": draw.ORANGE, "lw": 1.2, "ls": "--"},
        say("with Smith"): {"c": draw.BLUE, "lw": 2},
    }
    with drawing():
        ax = draw.one_panel(figure := page_figure(), 5.2, 3.2)
        ax.axhline(1, ls=":", c=draw.INK, lw=1.2, label=say("set point"))
        for name, look in looks.items():
            ax.plot([], [], label=name, **look)  # type: ignore[arg-type]
        ax.set(xlim=(0, MINUTES), ylim=(-0.5, 2.5))
        pictures.finish(ax, say("concentration"))
    board = Board(
        figure, say("The concentration, with and without Smith's predictor."), "xy", "wide"
    )

    def update(delay: int, delay_error: int, effect_error: int) -> None:
        believed, gains = max(delay + delay_error, 0), first.loop.gains.tolist()
        runs = [
            control(gains, delay=delay, minutes=MINUTES),
            control(
                gains,
                delay=delay,
                minutes=MINUTES,
                smith=True,
                model_delay=believed,
                model_error=effect_error / 100,
            ),
        ]

        def paint() -> None:
            for run, look in zip(runs, looks.values(), strict=True):
                ax.plot([step.c for step in run.steps], **look)  # type: ignore[arg-type]

        rows = [[Cell(name), Cell(_outcome(run))] for name, run in zip(looks, runs, strict=True)]
        text = later(
            "The model has a delay of {delay} min, and {share}% of the feed's true effect."
        )
        model = Sentence(say(text, delay=believed, share=100 + effect_error), tone="aside")
        title = say("A delay of {delay} min", delay=delay)
        board.show(Frame(title, [Grid("", ["", say("the loop")], rows), model]), paint)

    return Explorer(
        board,
        update,
        [["delay", "delay_error"], ["effect_error"]],
        delay=widgets.IntSlider(delay, min=0, max=LONGEST, description=say("Delay")),
        delay_error=widgets.IntSlider(0, min=-2, max=2, description=say("Model's delay ±")),
        effect_error=widgets.IntSlider(
            0, min=-80, max=100, step=20, description=say("Model's effect ± %")
        ),
    )


def _outcome(run: Control) -> str:
    if not run.stable:
        return say("is unstable")
    if run.settled is None:
        return say("has not settled")
    return say("settles in {count} min", count=run.settled)
