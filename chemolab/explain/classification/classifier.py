"""What the classifiers' stories share: the training set, and a map of the classes' regions."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED, Classifier, Training
from chemolab.algorithms.network import Network
from chemolab.explain import drawing as draw
from chemolab.explain.frame import Cell, Grid, Sentence
from chemolab.explain.sample_map import SampleMap
from chemolab.explain.story import Story
from chemolab.explain.words import first_of
from chemolab.inputs import Samples
from chemolab.progress import progress
from chemolab.run import AnyRun, Array
from chemolab.translation import later, say

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

R = TypeVar("R", bound=AnyRun)
MOST_CLASSES = 10  # rows of a table
PIXELS = 180


def class_name(known: Training, code: int) -> str:
    return say("undecided") if code == UNDECIDED else str(known.labels[code])


def class_table(known: Training, columns: dict[str, list[Cell]]) -> Grid:
    """A row for each class."""
    rows = [
        [Cell(str(label)), *(column[c] for column in columns.values())]
        for c, label in enumerate(known.labels[:MOST_CLASSES])
    ]
    return Grid(first_of(len(rows), len(known.labels)), [say("class"), *columns], rows)


def sizes_column(known: Training) -> dict[str, list[Cell]]:
    return {say("samples"): [Cell(str(size)) for size in known.sizes]}


def if_far(known: Training, sample: Samples) -> list[Sentence]:
    """A caution, if the sample is farther outside the training set than that set is wide."""
    X, x = known.samples.X, sample.X[0]
    outside = np.maximum(X.min(axis=0) - x, x - X.max(axis=0)).clip(0)
    if np.linalg.norm(outside) <= np.linalg.norm(np.ptp(X, axis=0)):
        return []
    text = say("This sample lies far outside the training set. Is it on the same scale?")
    return [Sentence(text, tone="caution")]


def map_height(known: Training) -> float:
    return 2.4 if len(known.samples.variables) == 1 else 4.4


def class_map(ax: Axes, known: Training, also: Array | None = None) -> SampleMap:
    """The training samples, with a key to their classes above."""
    samples = SampleMap(ax, known.samples, framed=True, also=also)
    samples.points(known.codes)
    names = [str(label) for label in known.labels]
    if all(len(name) <= 2 and name.isascii() for name in names):  # 真品 is a name already
        names = [say("class {name}", name=name) for name in names]
    columns = max(1, min(len(names), 48 // (max(map(len, names)) + 5)))
    place = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "borderaxespad": 0}
    draw.class_legend(ax, names, ncols=columns, columnspacing=0.6, **place)
    return samples


def regions(samples: SampleMap, model: Classifier[Any] | Network) -> np.ndarray | None:
    """The class of every point of a map, as an image; None if the map is not the whole space."""
    from matplotlib.colors import to_rgba

    m = len(samples.samples.variables)
    if m > 2:
        return None
    centres = (np.arange(PIXELS) + 0.5) / PIXELS
    (left, right), (bottom, top) = samples.ax.get_xlim(), samples.ax.get_ylim()
    x, y = np.meshgrid(
        left + centres * (right - left),
        bottom + centres[:: 1 if m == 2 else PIXELS] * (top - bottom),
    )
    points, codes = np.column_stack([x.ravel(), y.ravel()])[:, :m], []
    strips = np.array_split(points, len(x) if len(samples.xy) > 1000 else 1)
    # A point with no shape has no cosine: it is undecided.
    with np.errstate(invalid="ignore"), progress(len(strips), say("row")) as turn:
        for strip in strips:
            codes.append(model.decide(strip))
            turn()
    tints = [to_rgba(draw.colour(c), 0.2) for c in range(len(model.training.labels))]
    palette = (255 * np.array([*tints, (0, 0, 0, 0)])).astype(np.uint8)
    return np.take(palette, np.concatenate(codes).reshape(x.shape), axis=0)


def shade(ax: Axes, image: np.ndarray | None, url: str | None = None) -> None:
    if image is not None:
        extent = (*ax.get_xlim(), *ax.get_ylim())
        aspect = ax.get_aspect()
        ax.imshow(
            image, extent=extent, origin="lower", interpolation="none", aspect=aspect, url=url
        )


def star(samples: SampleMap, x: Array, code: int = UNDECIDED, url: str | None = None) -> None:
    """A new sample: hollow, or filled with the colour of the class that it was given."""
    fill = draw.PAPER if code == UNDECIDED else draw.colour(code)
    samples.ax.plot(*samples.project(x).T, "*", ms=17, mfc=fill, mec=draw.INK, zorder=4, url=url)


class MapStory(Story[R]):
    """A story whose one picture serves both the player and a report."""

    description = later("The samples, marked by class.")

    @property
    @abstractmethod
    def known(self) -> Training: ...

    @abstractmethod
    def picture(self, ax: Axes, final: bool) -> None:
        """Draw every step with its tags, or if `final`, only the outcome."""

    def scene(self, figure: Figure) -> str:
        self.picture(draw.one_panel(figure, height=map_height(self.known)), final=False)
        return say(self.description)

    def plot(self, ax: Axes, **options: Any) -> None:
        self.picture(ax, final=True)

    def plot_size(self, **options: Any) -> tuple[float, float]:
        return draw.WIDTH, 1.1 * map_height(self.known)
