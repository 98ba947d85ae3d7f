"""The worksheet of a control loop: its first few minutes."""

from collections.abc import Iterator

from chemolab.algorithms.control import GAINS
from chemolab.explain.frame import Block, Frame
from chemolab.explain.instrument.control import ControlStory
from chemolab.explain.worksheets import kit, posed
from chemolab.run import read_only
from chemolab.translation import say

MINUTES = 10


@posed.register
def _control(story: ControlStory) -> Iterator[Frame]:
    run, loop = story.run, story.run.loop
    minutes, givens = range(min(MINUTES, len(loop.set_points))), list[Block]()
    if run.noise:
        noise = read_only([[story.shown(loop.noise[k])] for k in minutes])
        givens.append(kit.table(say("Noise, by minute"), minutes, [say("added to y")], noise))
    if run.tuner:  # the network's own sums would fill a page for each minute
        gains = read_only([step.gains for step in run.steps[:MINUTES]])
        givens.append(kit.table(say("Gains, by minute"), range(len(gains)), GAINS, gains))
    yield kit.start(story, *givens)
    *signals, feed = story.symbols
    columns = [*signals, "Δe", *["Δ²e"] * bool(loop.gains[2]), "Δu", feed]
    table = kit.boxes("", [say("minute"), *columns], minutes)
    yield kit.step(say("Minute by minute"), say("What is the feed set to?"), table)
    yield kit.step(say("Is the concentration settling, or swinging?"), "", kit.LINE)
