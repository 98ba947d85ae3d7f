"""What every explorer is: some dials, a line for messages, and a view that changes in place."""

from collections.abc import Callable, Iterable
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from chemolab.display.html import frame_html, render
from chemolab.display.svg import drawing, inline_svg
from chemolab.explain.frame import Frame
from chemolab.inputs import InputError


class Explorer(widgets.VBox):  # type: ignore[misc]
    """Calls `update` with the dials' values whenever one changes. It may return a remark."""

    def __init__(
        self, view: widgets.Widget, update: Callable[..., str | None], **dials: widgets.Widget
    ) -> None:
        self.view, self.dials, self._update = view, dials, update
        self.message = widgets.HTML()
        row = widgets.Box(list(dials.values())).add_class("cl-dials")
        styles = widgets.HTML(render("styles.html"), layout={"display": "none"})
        super().__init__([styles, row, self.message, view])
        self.add_class("cl-box")
        for dial in dials.values():
            dial.observe(self._refresh, "value")
        self._refresh()

    def _refresh(self, change: object = None) -> None:
        try:
            remark = self._update(**{name: dial.value for name, dial in self.dials.items()})
        except InputError as error:
            self.message.value = render("message.html", text=error, tone="caution")
            self.view.add_class("cl-stale")  # the last good picture stays, greyed
        else:
            self.message.value = render("message.html", text=remark or "", tone="aside")
            self.view.remove_class("cl-stale")


class Board(widgets.HTML):  # type: ignore[misc]
    """A frame beside a figure. Both are swapped in one go, so nothing blanks."""

    def __init__(self, description: str, wide: bool = False) -> None:
        super().__init__()
        self._description, self._wide = description, wide

    def show(self, frame: Frame, draw: Callable[[Figure], Any]) -> None:
        with drawing():
            figure = Figure(layout="constrained")
            draw(figure)
            picture = inline_svg(figure, self._description)
        self.value = render(
            "explorer.html", frame=frame_html(frame), picture=picture, wide=self._wide
        )


def menu(label: str, options: Iterable[Any], value: object = None) -> widgets.Dropdown:
    dial = widgets.Dropdown(description=label, options=list(options))
    if value is not None:
        dial.value = value
    return dial
