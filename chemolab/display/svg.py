"""A matplotlib figure as SVG: its text stays text, and its artists keep their step tags."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import StringIO

from markupsafe import Markup, escape
from matplotlib.figure import Figure

from chemolab.explain.drawing import INK, PAPER, TAG, style

# Users' text has its < and > escaped, so a match that reaches ">" first is inside a tag.
IN_A_TAG = r"(?=[^<>]*>)"


@contextmanager
def drawing() -> Iterator[None]:
    with style(), warnings.catch_warnings():
        # The browser draws the text, in its own fonts; matplotlib only measures it.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        warnings.filterwarnings("ignore", "Matplotlib currently does not support .* natively")
        yield


def as_svg(figure: Figure, transparent: bool = False) -> str:
    buffer = StringIO()
    with drawing():
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(buffer, format="svg", metadata=blank, transparent=transparent)
    return buffer.getvalue()


def inline_svg(figure: Figure, description: str) -> Markup:
    """An element for a page, in the page's own colours."""
    svg = as_svg(figure, transparent=True)
    svg = svg[svg.index("<svg") :]
    for pattern, replacement in (
        (r"<style.*?</style>", ""),  # it would style the whole page
        (r'<g id="[^"]*"', "<g"),
        (rf'<a xlink:href="{TAG}([^"]*)"[^>]*>', r'<g data-steps="\1">'),
        (r"</a>", "</g>"),
        (INK + IN_A_TAG, "currentColor"),
        (PAPER + IN_A_TAG, "var(--cl-paper)"),
        (r">\n\s*<", "><"),
    ):
        svg = re.sub(pattern, replacement, svg)
    svg = re.sub(r'(?<=<path d=")[^"]*', _shorter_path, svg)
    return Markup(svg.replace("<svg", f'<svg role="img" aria-label="{escape(description)}"', 1))


def _shorter_path(path: re.Match[str]) -> str:
    """A hundredth of a point is finer than any screen."""
    return re.sub(r"(?<=\.\d\d)\d+|\n", "", path[0])
