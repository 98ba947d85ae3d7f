"""Names in a figure that make way for each other. Where they fit is known only when it is drawn."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox, IdentityTransform

from chemolab.explain.drawing import GREY, spans
from chemolab.run import Array

# Above, below, right, left, and then the directions between.
TURNS = np.radians([90, 270, 0, 180, 45, 135, 315, 225, 68, 112, 22, 158, 292, 248, 338, 202])
WAYS = np.column_stack([np.cos(TURNS), np.sin(TURNS)])
GAPS = (8, 15, 25, 36, 48)  # in points, from a spot to its label. Beyond the first, a thread leads
CROWD = 300  # markers, among which a label need not look for a free place


class Label(Annotation):
    """It stands at its offset if that is free, or else nearby. With no room it is left out."""

    box: Array | None = None  # left, bottom, right and top
    thread: Array | None = None
    _measured: tuple[object, Array] | None = None

    def __init__(self, text: str, spot: Array, offset: tuple[float, float], **style: Any) -> None:
        super().__init__(text, (spot[0], spot[1]), offset, textcoords="offset points", **style)
        self.offset = offset
        self.set_annotation_clip(False)  # `arrange` sees to that

    def spot(self) -> Array | None:
        """On the page, unless it is outside the axes."""
        assert isinstance(self.axes, Axes)
        spot = self.axes.transData.transform(self.xy)
        return spot if self.axes.bbox.padded(self.axes.figure.dpi / 72).contains(*spot) else None

    def get_tightbbox(self, renderer: Any = None) -> Bbox:
        """The text is measured once, though a layout asks again and again."""
        assert self.figure is not None
        if (spot := self.spot()) is None:
            return Bbox.null()
        anchor = spot + np.multiply(self.xyann, self.figure.dpi / 72)
        how = type(renderer), self.figure.dpi, self.get_text(), hash(self.get_fontproperties())
        if self._measured is None or self._measured[0] != how:
            self._measured = how, self.get_window_extent(renderer).get_points() - anchor
        return Bbox(self._measured[1] + anchor)

    def draw(self, renderer: RendererBase) -> None:
        assert isinstance(self.axes, Axes)
        if not self.get_visible():
            return
        if self is next(t for t in self.axes.texts if isinstance(t, Label) and t.get_visible()):
            arrange(self.axes, renderer)
        if self.thread is not None:
            look: dict[str, Any] = {"color": GREY, "lw": 0.7, "url": self.get_url()}
            Line2D(*self.thread.T, transform=IdentityTransform(), **look).draw(renderer)
        if self.box is not None:
            super().draw(renderer)


def arrange(ax: Axes, renderer: RendererBase) -> None:
    """A hidden label keeps its place: in an explorer, it has been drawn on the backdrop."""
    point = ax.figure.dpi / 72
    labels = [text for text in ax.texts if isinstance(text, Label)]
    fixed = [*(t for t in ax.texts if not isinstance(t, Label)), *filter(None, [ax.get_legend()])]
    taken = [(_when(a), np.array([a.get_window_extent(renderer).extents])) for a in fixed]
    taken += [(_when(a), a.box[None]) for a in labels if not a.get_visible() and a.box is not None]
    markers = [*_markers(ax, point)]
    page, inside = ax.figure.bbox.padded(point), ax.bbox
    # To the left and below are the scales.
    left = inside.x0 if ax.axison and len(ax.get_yticks()) else page.x0
    clear = Bbox.from_extents(left, inside.y0 - point, page.x1, page.y1)
    for label in filter(Label.get_visible, labels):
        label.xyann, label.box, label.thread = label.offset, None, None
        if (spot := label.spot()) is None:
            continue
        when = _when(label)
        if (patch := label.get_bbox_patch()) is None:
            wanted = label.get_tightbbox(renderer).padded(point)
        else:
            label.update_positions(renderer)
            label.update_bbox_position_size(renderer)
            corners = patch.get_transform().transform(patch.get_path().vertices)
            wanted = Bbox([corners.min(axis=0), corners.max(axis=0)])  # curves are slow to measure
        half, middle = np.array(wanted.size) / 2, wanted.get_points().mean(axis=0)
        edge = WAYS * (half / abs(WAYS).clip(1e-9)).min(axis=1, keepdims=True)
        centres = np.vstack([middle, *(spot + edge + gap * point * WAYS for gap in GAPS)])
        boxes = np.hstack([centres - half, centres + half])
        cost = np.arange(len(boxes)) + 100.0 * _outside(boxes, clear)
        cost += 1e4 * _outside(boxes, page) * (np.arange(len(boxes)) > 0)
        cost += 1e6 * _hits(boxes, taken, when)
        if any(label.offset):  # one that sits on its spot is meant to cover what is there
            cost += 40 * _hits(boxes, markers, when).clip(0, 2)
        if cost[best := int(cost.argmin())] >= 1e4:
            continue
        label.xyann = tuple(label.offset + (centres[best] - middle) / point)
        label.box = boxes[best]
        taken.append((when, boxes[best : best + 1]))
        if best > len(WAYS) * any(label.offset):
            label.thread = np.array([spot, spot.clip(boxes[best, :2], boxes[best, 2:])])


Times = list[tuple[float, float]]


def _when(artist: Artist) -> Times:
    return spans(artist.get_url())


def _markers(ax: Axes, point: float) -> Iterator[tuple[Times, Array]]:
    lines = [line for line in ax.lines if line.get_marker() not in ("None", "", None)]
    if sum(len(np.asarray(line.get_xydata())) for line in lines) <= CROWD:
        for line in lines:
            spots = line.get_transform().transform(line.get_xydata())
            reach = min(line.get_markersize(), 9) * point / 2  # a ring may be written over
            yield _when(line), np.hstack([spots - reach, spots + reach])


def _outside(boxes: Array, room: Bbox) -> Array:
    return np.asarray(((boxes[:, :2] < room.min) | (boxes[:, 2:] > room.max)).any(axis=1), float)


def _hits(boxes: Array, things: list[tuple[Times, Array]], when: Times) -> Array:
    """How many of the things that show at the same time lie under each box."""
    shown = [at for times, at in things if any(a < d and c < b for a, b in times for c, d in when)]
    left, bottom, right, top = np.concatenate([np.empty((0, 4)), *shown]).T[..., None]
    x0, y0, x1, y1 = boxes.T
    return np.asarray(((x0 < right) & (left < x1) & (y0 < top) & (bottom < y1)).sum(axis=0), float)
