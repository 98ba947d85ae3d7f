"""What all figures share: the style, and the tags that say at which steps an artist shows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from itertools import pairwise
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from chemolab.inputs import Samples
from chemolab.labelled import Names, is_missing
from chemolab.run import Array
from chemolab.translation import LOCALE, say

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure

WIDTH = 5.6  # inches. A wider figure shrinks on a phone, or in Word, and its labels with it
# A page swaps these two for the colours of its theme.
INK, PAPER = "#1f2328", "#fffffe"
GREY, BLUE, ORANGE = "#8a9099", "#1c7fc4", "#d55e00"
# After Okabe and Ito, and always paired with a marker or a label.
COLOURS = (BLUE, "#e69f00", "#009e73", "#cc79a7", "#56b4e9", ORANGE, "#8d6ac8", "#999933", GREY)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*")
CIRCLE = np.column_stack([f(np.linspace(0, 2 * np.pi, 73)) for f in (np.cos, np.sin)])
CHINESE_FONTS = (
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC"),  # not said
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Heiti TC"),  # not said
    *("Arial Unicode MS", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),  # not said
)

# Step k's outcome shows at time k. While "predict first" hides it, the time is k - ½.
TAG = "steps:"


def during(*spans: tuple[float, float]) -> str:
    """The URL of an artist that shows from each first time until just before the second."""
    return TAG + ",".join(f"{start:.1f}:{stop:.1f}" for start, stop in spans)


def spans(url: str | None) -> list[tuple[float, float]]:
    """The reverse of `during`. An artist with no tag always shows."""
    times = (span.split(":") for span in (url or since(-1)).removeprefix(TAG).split(","))
    return [(float(start), float(stop)) for start, stop in times]


def since(k: float) -> str:
    return during((k, 1e9))


def in_turn(times: Iterable[float]) -> list[str]:
    """For artists that replace each other: each shows from its time until the next one's."""
    return [during(span) for span in pairwise([*times, 1e9])]


def answer_to(k: int) -> str:
    """Part of step k's outcome, and gone at the next step."""
    return during((k, k + 0.5))


def posed_in(*steps: int) -> str:
    """Part of what these steps ask, so it shows even while their outcome is hidden."""
    return during(*((k - 0.5, k + 0.5) for k in steps))


@cache
def fonts() -> list[str]:
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    if not (chinese := [name for name in CHINESE_FONTS if name in installed]):
        fontManager.addfont(LOCALE / "zh/font.otf")  # the common characters only
        chinese = [fontManager.ttflist[-1].name]
    return ["DejaVu Sans", chinese[0], "sans-serif"]


def style() -> AbstractContextManager[None]:
    import matplotlib as mpl

    inked = ("text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color")
    settings: dict[Any, Any] = {
        **dict.fromkeys(inked, INK),
        "font.family": fonts(),
        "font.size": 11,
        "text.parse_math": False,  # a $ in a name is a dollar
        "text.usetex": False,
        "svg.fonttype": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": False,
        "axes.titlesize": 11,
        "axes.titlelocation": "left",
        "axes.titleweight": "bold",
        "axes.titley": 1.0,
        "legend.frameon": False,
        "legend.fontsize": 10,
        "legend.handletextpad": 0.3,
    }
    return mpl.rc_context(settings)


def one_panel(figure: Figure, width: float = 4.8, height: float = 3.8) -> Axes:
    figure.set_size_inches(width, height)
    return figure.add_subplot()


def panels(figure: Figure, *heights: float) -> list[Axes]:
    """One above the other, each with margins of its own."""
    figure.set_size_inches(4.8, sum(heights))
    grid = figure.add_gridspec(len(heights), height_ratios=heights)
    return [figure.add_subfigure(grid[i], frameon=False).add_subplot() for i in range(len(heights))]


def ellipse(covariance: Array) -> Array:
    """The points of a plane that are one standard deviation from the origin."""
    variances, turn = np.linalg.eigh(covariance)
    return np.asarray((CIRCLE * np.sqrt(variances.clip(0))) @ turn.T)


def as_typed() -> dict[str, Any]:
    """Text properties for users' names, on axes that may have been made outside `style`."""
    return {"parse_math": False, "fontfamily": fonts()}


def label(ax: Axes, text: object, spot: Any, offset: tuple[float, float], **style: Any) -> None:
    """Name a spot, from so many points away, or from wherever nearby no other name is."""
    from chemolab.explain.labels import Label

    ax.add_artist(Label(str(text), spot, offset, clip_on=False, **as_typed(), **style))


def label_axes(ax: Axes, x: object = "", y: object = "", title: str = "") -> None:
    ax.set_xlabel(str(x), **as_typed())
    ax.set_ylabel(str(y), **as_typed())
    if title:
        ax.set_title(title, **as_typed())


def name_ticks(axis: Axis, names: Iterable[object], **text: Any) -> None:
    from matplotlib.ticker import FixedFormatter

    labels = [str(name) for name in names]
    if getattr(axis.get_major_formatter(), "seq", None) != labels:  # an explorer draws again
        axis.set_ticks(range(len(labels)))
        axis.set_major_formatter(FixedFormatter(labels))
        for tick in axis.get_major_ticks():
            for side in (tick.label1, tick.label2):
                side.set(**as_typed(), **text)


def colour(i: int) -> str:
    return COLOURS[i % len(COLOURS)]


def marker(i: int) -> str:
    return MARKERS[i % len(MARKERS)]


def class_codes(samples: Samples) -> tuple[np.ndarray, list[str]]:
    """Each sample's class as a number, and the classes' names; none if classes are unknown."""
    codes, names = samples.class_codes()
    return codes, [say("unknown") if is_missing(name) else str(name) for name in names]


def class_legend(ax: Axes, names: Sequence[str], **place: Any) -> None:
    """A key to the classes, to the right of the axes unless placed otherwise."""
    from matplotlib.lines import Line2D

    if 0 < len(names) <= 20:
        keys = [Line2D([], [], color=colour(c), marker=marker(c), ls="") for c in range(len(names))]
        ax.legend(keys, names, **(place or {"loc": "upper left", "bbox_to_anchor": (1, 1)}))


def count_table(ax: Axes, table: pd.DataFrame, url: str | None = None) -> None:
    """Counts, each row shaded by its shares."""
    counts = table.to_numpy()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    ax.imshow(shares, cmap="Blues", vmin=0, vmax=1, interpolation="none", url=url)
    label_axes(ax, table.columns.name or "", table.index.name or "")
    ax.spines[:].set_visible(False)
    if max(counts.shape) > 40:  # no label could be read
        return
    slant = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    name_ticks(ax.xaxis, table.columns, **(slant if max(len(str(n)) for n in table) > 2 else {}))
    name_ticks(ax.yaxis, table.index)
    for i, j in np.argwhere(counts):
        ink = "white" if shares[i, j] > 0.55 else "black"
        ax.text(j, i, str(counts[i, j]), ha="center", va="center", color=ink, url=url)


def variable_axis(ax: Axes, variables: Names) -> Array:
    """Lay the variables along x, and return where: at their values, if they are wavelengths."""
    m = len(variables)
    if m > 20 and all(isinstance(name, Real) for name in variables):
        x = np.array([*variables], dtype=float)
        if (np.diff(x) > 0).all() or (np.diff(x) < 0).all():
            heading = variables.heading or say("position on the measured axis")
            ax.set_xlabel(str(heading), **as_typed())
            return x
    if m > 20:
        ax.set_xlabel(say("variable number"))
        return np.arange(1.0, m + 1)
    crowded = m * max(len(str(name)) for name in variables) > 36
    slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
    name_ticks(ax.xaxis, variables, fontsize=9 if m > 8 else 11, **slant)
    ax.set_xlim(-0.5, m - 0.5)
    return np.arange(float(m))
