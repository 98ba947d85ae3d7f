"""A run for use elsewhere: a figure, the player and its handout as one page, slides, or LaTeX."""

import warnings
from io import BytesIO, StringIO
from os import PathLike
from pathlib import Path
from typing import Any

from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chemolab.checks import InputError, choice
from chemolab.display.handout import handouts
from chemolab.display.html import render
from chemolab.display.player import reel
from chemolab.display.svg import drawing, result_svg
from chemolab.display.tex import as_tex
from chemolab.explain.crowds import thin
from chemolab.explain.story import story_of
from chemolab.explain.worksheets import worksheet
from chemolab.files import write_whole
from chemolab.run import AnyRun
from chemolab.translation import say

FIGURES = (".svg", ".png", ".pdf")


class ReportFigure(Figure):
    """A figure that shows itself once in a notebook, with no need of pyplot."""

    description = ""  # for those who cannot see it

    def _ipython_display_(self) -> None:
        svg = StringIO()
        with drawing():
            self.savefig(svg, format="svg")
        shown = {"image/svg+xml": svg.getvalue(), "text/plain": repr(self)}
        display(shown, raw=True, metadata={"alt": self.description})


def plot(run: AnyRun, ax: Axes | None = None, **options: Any) -> Figure:
    """The result of a run as a matplotlib figure, drawn in `ax` if that is given.

    A clustering takes height= or groups= to draw a cut, and names=True to name every sample.
    """
    story = story_of(run)
    for option in options:
        choice(say("option for this plot"), option, ["ax", *story.plot_options])
    if not isinstance(ax, Axes | None):
        raise InputError(
            say("ax is matplotlib's axes to draw in. Name any option, as in height=2.5.")
        )
    with drawing():
        if ax is None:
            own = ReportFigure(story.plot_size(**options), dpi=200, layout="constrained")
            own.description, ax = story.title, own.add_subplot()
        story.plot(ax, **options)
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def save(run: AnyRun, path: str | PathLike[str], blank: bool = False, **options: Any) -> None:
    """Write a run to a file, whose ending says what it is to hold.

    .html is the player, which prints as a handout; .svg, .png and .pdf are the figure, with
    `plot`'s options; .pptx is a slide for each step; .tex is the worked tables. With `blank`, an
    .html or .tex file is a worksheet, and holds no answers.
    """
    story = story_of(run)
    if not isinstance(path, str | PathLike):
        raise InputError(say('Give the name of a file in quotation marks, as in "steps.html".'))
    path = Path(path).expanduser()
    kind = path.suffix.lower()
    if kind not in (".html", ".pptx", ".tex", *FIGURES):
        raise InputError(
            say(
                "Cannot save '{name}': the name must end in .html, .pptx, .svg, .png, .pdf or "
                ".tex.",
                name=path.name,
            )
        )
    for option in options:
        choice("option", option, ["blank", *story.plot_options])
    if not isinstance(blank, bool):
        raise InputError(say("blank is True or False, not {blank!r}.", blank=blank))
    if blank and kind in FIGURES:
        raise InputError(
            say("A figure has no cells to leave blank. Save a worksheet as .html or .tex.")
        )
    if kind == ".pptx" and (blank or options):
        option = "blank" if blank else next(iter(options))
        raise InputError(say("Slides show the worked steps, and take no {option}.", option=option))
    if options and (blank or kind == ".tex"):
        raise InputError(
            say("{option} is for the figure, and this file has none.", option=next(iter(options)))
        )

    if blank:
        worksheet(story, strict=True)  # refuses one that is too large to work by hand
    if kind in FIGURES:
        content = _picture(plot(run, **options), kind[1:])
    elif kind == ".pptx":
        from chemolab.display.powerpoint import as_pptx

        content = as_pptx(run)
    elif kind == ".tex":
        content = as_tex(handouts(run)[blank]).encode()
    else:
        content = _page(run, blank, options).encode()
    try:
        write_whole(path, content)
    except OSError as error:
        raise InputError(
            say("Cannot write {path}: {reason}.", path=path, reason=error.strerror)
        ) from error


def _page(run: AnyRun, blank: bool, options: dict[str, Any]) -> str:
    worked, sheet = handouts(run)
    if blank:
        return render("worksheet.html", worksheet=sheet)
    picture = result_svg(run, **options)
    return render("saved.html", reel=reel(run), worked=worked, worksheet=sheet, picture=picture)


def _picture(figure: Figure, kind: str) -> bytes:
    with drawing():
        if kind != "png":
            thin(figure)
        if kind != "svg":  # whose text is drawn by whatever opens it
            warnings.filterwarnings("error", "Glyph .* missing from font")
        try:
            figure.savefig(content := BytesIO(), format=kind)
        except UserWarning as warning:
            raise InputError(
                say(
                    "A name cannot be drawn. {warning} Save the figure as .svg, or install a font "
                    "that has it, such as Noto Sans CJK for Chinese.",
                    warning=warning,
                )
            ) from warning
    return content.getvalue()
