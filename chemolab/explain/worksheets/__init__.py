"""Runs posed for working on paper.

A worksheet is made from a problem, and never by rubbing out a solution, whose very layout tells of
the answers. Its opening holds the givens. The rest depends only on names, sizes and options.
"""

from collections.abc import Iterator
from functools import singledispatch
from typing import Any

from chemolab.explain.frame import Frame, Sentence
from chemolab.explain.story import Story
from chemolab.explain.worksheets.kit import LINE, TooLarge, folded, samples, start, step


@singledispatch
def posed(story: Story[Any]) -> Iterator[Frame]:
    """A method with no sheet of its own gets room under each different question that it asks."""
    yield start(story, *([samples(story.run.samples)] if hasattr(story.run, "samples") else []))
    for question in dict.fromkeys(story.frame(k).question for k in story.played()):
        yield step(question, "", LINE, LINE, LINE)


def worksheet(story: Story[Any], strict: bool = False) -> list[Frame]:
    """If the givens are too many for paper, the sheet only says so; or, if `strict`, is refused."""
    try:
        return [*map(folded, posed(story))]
    except TooLarge as error:
        if strict:
            raise
        return [Frame("", [Sentence(str(error), tone="caution")])]
