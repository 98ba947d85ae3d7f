"""The player: every frame is made once, and the browser switches between them."""

from typing import Any

import anywidget
import traitlets

from chemolab.checks import InputError, whole_number
from chemolab.display.html import asset
from chemolab.display.reel import reel_with
from chemolab.display.svg import compact, drawing, inline_svg, page_figure
from chemolab.explain.story import story_of
from chemolab.run import AnyRun
from chemolab.translation import later, say

LIVE_FRAMES = 2_000


def scene_svg(run: AnyRun, most_frames: int | None = None) -> str:
    with drawing():
        figure = page_figure()
        return compact(inline_svg(figure, story_of(run, most_frames).scene(figure)))


def reel(run: AnyRun, most_frames: int | None = None) -> dict[str, Any]:
    return reel_with(run, scene_svg(run, most_frames), most_frames)


class Player(anywidget.AnyWidget):
    """A widget whose `step` runs from 0, before anything is done, to the number of steps."""

    _esm = str(asset("player.js"))
    _css = str(asset("style.css") + asset("player.css"))

    reel = traitlets.Dict().tag(sync=True)
    step = traitlets.Int(0).tag(sync=True)
    predict = traitlets.Bool(False).tag(sync=True)

    def load(self, run: AnyRun) -> None:
        """Show another run in place, at the same step, or at its end if the last was at its end."""
        new = reel(run, LIVE_FRAMES)
        with self.hold_sync():
            at_end = 0 < self.step == self.reel["steps"][-1]
            self.reel = new
            self.step = max(k for k in new["steps"] if at_end or k <= self.step)

    @traitlets.validate("step")
    def _held(self, proposal: dict[str, int]) -> int:
        step, steps = proposal["value"], self.reel["steps"]
        if step not in steps:
            text = later("This player has no step {step}. Its last step is {last}.")
            raise InputError(say(text, step=step, last=steps[-1]))
        return step


def player(run: AnyRun, step: int = 0, predict: bool = False) -> Player:
    """Step through a run. With `predict`, each step's outcome is hidden until asked for."""
    widget = Player(reel=reel(run, LIVE_FRAMES), predict=predict)
    widget.step = whole_number("step", step)
    return widget
