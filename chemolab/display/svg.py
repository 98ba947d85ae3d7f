"""A matplotlib figure as SVG: its text stays text, and its artists keep their step tags."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from markupsafe import Markup, escape
from matplotlib.figure import Figure

from chemolab.display.renderer import svg_of
from chemolab.explain.crowds import thin
from chemolab.explain.drawing import INK, PAPER, TAG, one_panel, style
from chemolab.explain.story import story_of
from chemolab.run import AnyRun
from chemolab.translation import say

# Users' text has its < and > escaped, so a match that reaches ">" first is inside a tag.
IN_A_TAG = r"(?=[^<>]*>)"
# A run of markers in one style, which a group can hand down. It cannot hand down its opacity.
MARKERS = re.compile(r'<use [^<>]*?( style="(?![^"]*[^-]opacity)[^"<>]*")/>(?:<use [^<>]*?\1/>)+')


@contextmanager
def drawing() -> Iterator[None]:
    """Figures are made and written within this."""
    with style(), warnings.catch_warnings():
        # The browser draws the text, in its own fonts; matplotlib only measures it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        yield


def page_figure() -> Figure:
    """A figure with no background, to be shown by `inline_svg`."""
    return Figure(layout="constrained", dpi=72, frameon=False)


def inline_svg(figure: Figure, description: str = "") -> Markup:
    """An element for a page, in the page's own colours. Without a description it is decoration."""
    for ax in figure.axes:
        ax.patch.set_visible(False)
    thin(figure)
    svg = svg_of(figure)
    svg = svg[svg.index("<svg") :]
    for pattern, replacement in (
        (r"<style.*?</style>", ""),  # it would style the whole page
        (rf'<a xlink:href="{TAG}([^"]*)"[^>]*>', r'<g data-steps="\1">'),
        (r"</a>", "</g>"),
        (INK + IN_A_TAG, "currentColor"),
        (PAPER + IN_A_TAG, "var(--cl-paper)"),
    ):
        svg = re.sub(pattern, replacement, svg)
    role = f'role="img" aria-label="{escape(description)}"' if description else 'aria-hidden="true"'
    width, height = 72 * figure.get_size_inches()  # so that a style can keep the labels legible
    size = f'style="--width:{width:.0f}px;--height:{height:.0f}px"'
    return Markup(svg.replace("<svg", f"<svg {role} {size}", 1))


def result_svg(run: AnyRun, size: tuple[float, float] | None = None, **options: Any) -> Markup:
    """The figure that `cl.plot` draws, for a page."""
    story = story_of(run)
    with drawing():
        ax = one_panel(figure := page_figure(), *(size or story.plot_size(**options)))
        story.plot(ax, **options)
        labels = ", ".join(filter(None, [ax.get_xlabel(), ax.get_ylabel()]))
        description = say("The figure that goes with the tables.")
        if labels:
            description += " " + say("Axes: {labels}.", labels=labels)
        return compact(inline_svg(figure, description))


def compact(svg: Markup) -> Markup:
    """About half the size: a hundredth of a point is finer than any screen."""

    def shorter(path: re.Match[str]) -> str:
        return re.sub(r"(?<=\.\d\d)\d+|\n|(?<=[ML]) | (?=\n)", "", path[0])

    def together(markers: re.Match[str]) -> str:
        return f"<g{markers[1]}>{markers[0].replace(markers[1], '')}</g>"

    text = re.sub(r'font-family: [^;"]*;? ?' + IN_A_TAG, "", svg)  # the page has its own
    text = re.sub(r'(<path d| x| y)="[^"<>]*"' + IN_A_TAG, shorter, text)
    return Markup(MARKERS.sub(together, re.sub(r">\n\s*<", "><", text)))
