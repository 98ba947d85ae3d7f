"""Worksheets of distances and scalings."""

from collections.abc import Iterator
from typing import Any

from chemolab.algorithms.scaling import Stretched
from chemolab.explain.frame import Block, Frame, Sentence
from chemolab.explain.likeness.distances import METRICS, DistanceStory
from chemolab.explain.likeness.scaling import ByVariable, stretch_formula
from chemolab.explain.story import BY_HAND, omissions
from chemolab.explain.worksheets import kit, posed
from chemolab.explain.worksheets.kit import MOST_COLUMNS, boxes, find, start, step
from chemolab.numerals import number
from chemolab.translation import say


def _left_out(shown: int, count: int) -> Iterator[Frame]:
    for note in omissions(range(shown + 1), count):
        yield Frame("", [Sentence(note, tone="aside")])


@posed.register
def _distances(story: DistanceStory) -> Iterator[Frame]:
    samples, metric = story.run.samples, story.run.metric
    words, formula, heading = METRICS[metric.name]
    givens = [kit.samples(samples), *kit.inverse(metric.whitening, samples.variables)]
    givens += [Sentence(f"p = {number(metric.p)}")] if metric.name == "minkowski" else []
    yield start(story, Sentence(say(words)), formula, *givens, stated=False)
    names = [*map(str, samples.names[:BY_HAND])]
    pairs = [(a, b) for j, b in enumerate(names) for a in names[:j]]
    for a, b in pairs:
        heads = [a, b] * metric.by_shape + ["Δ"] + [heading] * bool(heading)
        lengths = [say("length of {sample}", sample=name) for name in (a, b)] * metric.by_shape
        yield step(
            say("From {a} to {b}", a=a, b=b),
            "",
            *find(*lengths),
            boxes("", ["", *samples.variables], [*heads, say("share")]),
            *find(f"d({a}, {b})"),
        )
    if len(pairs) > 1:
        yield step(say("The table of distances"), "", kit.triangle("", names))
    yield from _left_out(len(pairs), len(story.run.steps))


@posed.register(ByVariable)
def _scaling(story: ByVariable[Any]) -> Iterator[Frame]:
    yield start(story, kit.samples(story.run.samples))
    titles, names = story.names
    for title, each in zip(titles[:MOST_COLUMNS], story.run.steps, strict=False):
        blocks: list[Block] = [*find(say("mean"), "s")]
        columns = [say("x − mean"), say("(x − mean)²")]
        if isinstance(each, Stretched):
            blocks = [stretch_formula(each), *find("max − min")]
            columns = ["max − x" if each.reverse else "x − min"]
        table = boxes("", ["", "x", *columns, "z"], names)
        yield step(str(title), say("What do these values become?"), table, *blocks)
    yield from _left_out(min(len(titles), MOST_COLUMNS), len(titles))
