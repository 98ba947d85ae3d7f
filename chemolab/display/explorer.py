"""What every explorer is: some dials, a line for messages, and a view that changes in place."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, floor, log10
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from chemolab.checks import InputError
from chemolab.display.html import frame_html, render
from chemolab.display.player import Player
from chemolab.display.svg import compact, drawing, inline_svg
from chemolab.explain.frame import Frame
from chemolab.translation import say_in


class Explorer(widgets.VBox):  # type: ignore[misc]
    """Calls `update` with the dials' values whenever one changes. It may return a remark.

    The dials named in `swept` also turn on a page with no kernel, which holds all their views.
    Lists of names turn one list at a time.
    """

    def __init__(
        self,
        view: widgets.Widget,
        update: Callable[..., str | None],
        swept: Sequence[str] | Sequence[Sequence[str]] = (),
        **dials: widgets.Widget,
    ) -> None:
        self.view, self.dials, self.swept, self._update = view, dials, swept, update
        self.message = widgets.HTML()
        row = widgets.Box(list(dials.values())).add_class("cl-dials")
        styles = widgets.HTML(render("styles.html"), layout={"display": "none"})
        super().__init__([styles, row, self.message, view])
        self.add_class("cl-box")
        for dial in dials.values():
            dial.observe(self.refresh, "value")
        self.refresh()

    def refresh(self, change: dict[str, Any] | None = None) -> None:
        is_typed = change and isinstance(change["owner"], widgets.Text | widgets.Textarea)
        try:
            with self.view.hold_sync():
                remark = self._update(**{name: dial.value for name, dial in self.dials.items()})
                if is_typed and isinstance(self.view, Player):
                    self.view.step = 0  # or new numbers would come with their answer
        except InputError as error:
            self.message.value = render("message.html", text=error, tone="caution")
            self.view.add_class("cl-stale")  # the last good picture stays, greyed
        else:
            self.message.value = render("message.html", text=remark or "", tone="aside")
            self.view.remove_class("cl-stale")


class Board(widgets.HTML):  # type: ignore[misc]
    """A frame beside a figure. Both are swapped in one go, so nothing blanks.

    Axes, their layout and their ticks are most of matplotlib's work. So whatever the figure holds
    when it is handed over is drawn just once, as a backdrop, with the scales that no dial changes
    (`fixed`: "x", "y" or "xy").

    The `layout` gives the figure a "narrow", "half" or "wide" share.
    """

    def __init__(
        self, figure: Figure, description: str, fixed: str = "", layout: str = "narrow"
    ) -> None:
        super().__init__()
        self._figure, self._description = figure, description
        self._fixed, self._layout = fixed, layout
        self._scenery = {artist for ax in figure.axes for artist in _contents(ax)}
        self._backdrop: str | None = None

    def show(self, frame: Frame, draw: Callable[[], object]) -> None:
        """`draw` is called once the last picture is wiped from the figure."""
        with drawing():
            for artist in self._drawn():
                artist.remove()
            for ax in self._figure.axes if self._fixed != "xy" else []:
                ax.relim()
            draw()
            if self._backdrop is None:
                self._backdrop = self._draw_backdrop()
            picture = self._backdrop + inline_svg(self._figure, self._description)
        frame_ = frame_html(frame)
        self.value = render("explorer.html", frame=frame_, picture=picture, layout=self._layout)

    def _drawn(self) -> list[Artist]:
        return [a for ax in self._figure.axes for a in _contents(ax) if a not in self._scenery]

    def _draw_backdrop(self) -> str:
        inline_svg(self._figure)  # which lays the figure out, for good
        self._figure.set_layout_engine(None)
        still, changing = list(self._scenery), self._drawn()
        for ax in self._figure.axes:
            (still if "x" in self._fixed else changing).append(ax.xaxis)
            (still if "y" in self._fixed else changing).append(ax.yaxis)
            (still if self._fixed == "xy" else changing).extend(ax.spines.values())
        changing = [artist for artist in changing if artist.get_visible()]
        _set_visible(changing, False)
        backdrop = compact(inline_svg(self._figure))  # it is sent with every view
        _set_visible(changing, True)
        _set_visible(still, False)
        return backdrop


def _set_visible(artists: Iterable[Artist], visible: bool) -> None:
    for artist in artists:
        artist.set_visible(visible)


def _contents(ax: Axes) -> list[Artist]:
    furniture = {ax.xaxis, ax.yaxis, ax.patch, *ax.spines.values()}
    return [artist for artist in ax.get_children() if artist not in furniture]


def menu(label: str, options: Iterable[Any], value: object = None) -> widgets.Dropdown:
    dial = widgets.Dropdown(description=label, options=list(options))
    if value is not None:
        dial.value = value
    return dial


def option_name(value: str) -> str:
    """What a menu shows. Functions, and names such as Adam, are the same in every language."""
    return {
        "none": say_in("scaling", "none"),
        "autoscale": say_in("scaling", "autoscale"),
        "range_scale": say_in("scaling", "range_scale"),
        "together": say_in("how ties merge", "together"),
        "pairwise": say_in("how ties merge", "pairwise"),
        "plain": say_in("rule of descent", "plain"),
        "momentum": say_in("rule of descent", "momentum"),
        "rows": say_in("samples are in", "rows"),
        "columns": say_in("samples are in", "columns"),
        "zero": say_in("a value below a limit counts as", "zero"),
        "half": say_in("a value below a limit counts as", "half"),
        "limit": say_in("a value below a limit counts as", "limit"),
        "drop_samples": say_in("if values are missing", "drop_samples"),
        "drop_variables": say_in("if values are missing", "drop_variables"),
    }.get(value, value)


def named(values: Iterable[str], name: Callable[[str], str] = option_name) -> list[tuple[str, str]]:
    return [(name(value), value) for value in values]


def slider(label: str, low: float, high: float, value: float) -> widgets.FloatSlider:
    """A slider in round steps, of which there are 20 to 200."""
    decimals = -floor(log10((high - low) / 20))
    step = 10.0**-decimals
    return widgets.FloatSlider(
        value,
        min=ceil(low / step) * step,
        max=floor(high / step) * step,
        step=step,
        description=label.replace("$", "＄"),  # a label is read for formulas
        readout_format=f".{max(decimals, 0)}f" if abs(decimals) < 6 else ".2e",
    )
