"""A scene as it stands at one step, as a PNG."""

from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave

from chemolab.display.svg import drawing
from chemolab.explain.drawing import TAG
from chemolab.explain.story import Story
from chemolab.progress import progress
from chemolab.translation import say

DPI = 160


def shows(url: str | None, time: float) -> bool:
    """As player.js decides it."""
    if not (url and url.startswith(TAG)):
        return True
    spans = (span.split(":") for span in url.removeprefix(TAG).split(",") if span)
    return any(float(start) <= time < float(stop) for start, stop in spans)


def snapshots(story: Story[Any], steps: Sequence[int]) -> tuple[dict[int, bytes], str]:
    """A picture for each of these steps, and what the scene shows, in words."""
    pictures = {}
    with drawing(), progress(len(steps), say("picture")) as turn:
        figure = Figure(layout="constrained", dpi=DPI)
        description = story.scene(figure)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for k in steps:
            figure.draw(renderer := _renderer(figure, k))
            imsave(png := BytesIO(), np.asarray(renderer.buffer_rgba()), format="png", dpi=DPI)
            pictures[k] = png.getvalue()
            turn()
    return pictures, description


def _renderer(figure: Figure, time: float) -> RendererAgg:
    """It passes over what does not show, at the very places where SVG would get the tags."""

    def if_it_shows(draw: Callable[..., None], gc: Any, *rest: Any, **options: Any) -> None:
        if shows(gc.get_url(), time):
            draw(gc, *rest, **options)

    renderer = RendererAgg(int(figure.bbox.width), int(figure.bbox.height), DPI)
    for name in ("draw_path", "draw_markers", "draw_text", "draw_image"):
        setattr(renderer, name, partial(if_it_shows, getattr(renderer, name)))
    # Agg's own would draw a collection whole; this one draws its members, each with its tag.
    vars(renderer)["draw_path_collection"] = partial(RendererBase.draw_path_collection, renderer)
    return renderer
