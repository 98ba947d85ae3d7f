"""All that the player's script needs, with or without a kernel behind it."""

from typing import Any

from markupsafe import Markup

from chemolab.display.handout import handouts
from chemolab.display.html import frame_html, render
from chemolab.explain.story import omissions, place_of, story_of
from chemolab.run import AnyRun

# A page prints every step of a short run or a hand example, and an excerpt of any other.
SHORT, HAND_STEPS, HAND_SAMPLES = 12, 60, 20


def reel_with(run: AnyRun, picture: str, most_frames: int | None = None) -> dict[str, Any]:
    """The picture is given, since there may be no matplotlib to draw it."""
    story = story_of(run, most_frames)
    steps, count = [0, *story.played()], len(run.steps)
    notes = omissions(steps, count)
    is_by_hand = count <= HAND_STEPS and len(getattr(run, "samples", ())) <= HAND_SAMPLES
    on_paper = handouts(run)[0].frames if count <= SHORT or is_by_hand else []
    return {
        "title": story.title,
        "shell": render("player.html", title=story.title, picture=Markup(picture), notes=notes),
        "steps": steps,
        "frames": [frame_html(story.frame(k), place_of(k, count), ask=True) for k in steps],
        "handout": "".join(frame_html(frame, place) for place, frame in on_paper),
    }
