"""A run for use elsewhere: a figure for a report, or the player as one file."""

from io import StringIO
from os import PathLike
from pathlib import Path
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chemolab.display.html import render
from chemolab.display.player import reel
from chemolab.display.svg import drawing
from chemolab.explain import story_of
from chemolab.inputs import InputError, choice
from chemolab.run import AnyRun


class ReportFigure(Figure):
    """A figure that shows itself once in a notebook, with no need of pyplot."""

    def _ipython_display_(self) -> None:
        svg = StringIO()
        with drawing():
            self.savefig(svg, format="svg")
        display({"image/svg+xml": svg.getvalue(), "text/plain": repr(self)}, raw=True)


def plot(run: AnyRun, ax: Axes | None = None, **options: Any) -> Figure:
    """The result of a run as a matplotlib figure, drawn in `ax` if that is given.

    A clustering takes height= or groups= to draw a cut, and names=True to name every sample.
    """
    story = story_of(run)
    for option in options:
        choice("option for this plot", option, ["ax", *story.plot_options])
    if not isinstance(ax, Axes | None):
        raise InputError("ax is matplotlib's axes to draw in. Name any option, as in height=2.5.")
    with drawing():
        if ax is None:
            ax = ReportFigure(
                story.plot_size(**options), dpi=200, layout="constrained"
            ).add_subplot()
        story.plot(ax, **options)
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def save(run: AnyRun, path: str | PathLike[str]) -> None:
    """Write the player as one .html file, which needs neither Python nor a network."""
    page = render("page.html", reel=reel(run))
    path = Path(path).expanduser()
    if path.suffix.lower() != ".html":
        raise InputError(f"Cannot save '{path.name}': the name must end in .html.")
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
