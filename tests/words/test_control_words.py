"""The rarer frames and figures of a control loop, in the pseudo-language."""

import pytest

import chemolab as cl
from chemolab.display.html import frame_html
from chemolab.display.svg import result_svg
from chemolab.explain.story import story_of
from chemolab.explain.worksheets import worksheet
from tests.algorithms.test_control import RARE
from tests.words.pseudo import english_in, visible


@pytest.mark.parametrize("options", RARE)
def test_a_loop_leaves_no_english(options, pseudo):
    story = story_of(run := cl.control(minutes=12, **options))
    frames = [*map(story.frame, [0, *story.played()]), story.closing(), *worksheet(story)]
    assert english_in(visible(" ".join([*map(frame_html, frames), result_svg(run)]))) == set()
