"""Explorers of distances and clusters."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import ipywidgets as widgets
import pandas as pd

from chemolab.algorithms.cluster import TIES, cluster
from chemolab.algorithms.distances import distances
from chemolab.algorithms.linkage import LINKAGES
from chemolab.algorithms.metrics import METRICS
from chemolab.algorithms.tree import Clustering
from chemolab.analysis import METHODS, SCALINGS
from chemolab.checks import InputError, choice, real_number
from chemolab.display.explorer import Board, Explorer, menu, named, slider
from chemolab.display.player import player
from chemolab.display.svg import drawing, page_figure
from chemolab.display.typed import read_typed
from chemolab.explain.clustering.cluster_scenes import cuttable_tree
from chemolab.explain.clustering.dendrogram import MOST_NAMES, whole_tree
from chemolab.explain.clustering.groups import groups_frame
from chemolab.explain.clustering.linkage import linkage_name
from chemolab.explain.drawing import WIDTH, one_panel
from chemolab.explain.likeness.distances import DistanceStory, metric_name
from chemolab.inputs import PAIRWISE_LIMIT, Samples, Table, as_samples
from chemolab.translation import say, say_count

# Minkowski's needs a power, and at 1 and 2 is in the menu under other names.
MENU_METRICS = [metric for metric in METRICS if metric != "minkowski"]


def threshold(run: Clustering, height: float | None = None) -> Explorer:
    """Slide a threshold along a clustering's tree, and see the groups that it leaves."""
    if not isinstance(run, Clustering):
        raise InputError(say("A threshold cuts a tree: pass what cl.cluster(table) returns."))
    top = 1.1 * max(merge.height for merge in run.merges) or 1.0
    dial = slider(
        say("Threshold"),
        0,
        top,
        float(f"{top / 2:.1g}") if height is None else real_number("height", height),
    )
    with drawing():
        cut = cuttable_tree(figure := page_figure(), run)
    board = Board(figure, say("The samples and their tree, coloured by group."), "xy", "wide")

    def update(height: float) -> None:
        board.show(groups_frame(run, height=height), partial(cut, height))

    return Explorer(board, update, ["height"], height=dial)


def clustering(
    table: Table,
    scaling: str = "none",
    metric: str = "euclidean",
    linkage: str = "single",
    groups: int = 3,
) -> Explorer:
    """Switch the scaling, metric and linkage, and see the tree and its groups."""
    samples = as_samples(table, most=PAIRWISE_LIMIT)
    scaled = _scaler(samples)
    is_named = len(samples) <= MOST_NAMES
    with drawing():
        ax = one_panel(figure := page_figure(), WIDTH, 3.9)
    board = Board(figure, say("The tree for these choices, cut."), "" if is_named else "x", "wide")

    @lru_cache(maxsize=1)  # moving the cut needs no new tree
    def tree(scaling: str, metric: str, linkage: str) -> Clustering:
        return cluster(scaled(scaling), linkage, metric)

    def update(scaling: str, metric: str, linkage: str, groups: int) -> str | None:
        run = tree(scaling, metric, linkage)
        found = min(run.counts, key=lambda count: abs(count - groups))
        draw = partial(whole_tree, ax, run, is_named, groups=found)
        board.show(groups_frame(run, groups=found), draw)
        text = say_count(
            "Tied clusters merge together, so this tree never has {count} group.",
            "Tied clusters merge together, so this tree never has {count} groups.",
            groups,
        )
        return None if found == groups else text

    most = min(len(samples), max(12, groups))
    return Explorer(
        board,
        update,
        ["scaling", "linkage"],
        scaling=_menu("scaling", scaling),
        metric=_menu("metric", metric),
        linkage=_menu("linkage", linkage),
        groups=widgets.IntSlider(groups, min=1, max=most, description=say("Groups")),
    )


def distance(table: Table, scaling: str = "none", metric: str = "euclidean") -> Explorer:
    """Pick two samples, a scaling and a metric, and see their distance worked."""
    samples = as_samples(table, most=PAIRWISE_LIMIT)
    scaled = _scaler(samples)
    with drawing():
        ax = one_panel(figure := page_figure())
    board = Board(figure, say("The two samples' values, and the gaps between them."), "x")
    names = [(str(name), i) for i, name in enumerate(samples.names)]

    def update(first: int, second: int, scaling: str, metric: str) -> None:
        story = DistanceStory(distances(scaled(scaling), metric).between(first, second))
        board.show(story.frame(1), partial(story.profiles, ax))

    return Explorer(
        board,
        update,
        ["scaling", "metric"],
        first=menu(say("From"), names),
        second=menu(say("To"), names, len(names) - 1),
        scaling=_menu("scaling", scaling),
        metric=_menu("metric", metric),
    )


def own_numbers(
    text: str = "1, 2, 5, 7, 9, 10",
    metric: str = "euclidean",
    linkage: str = "single",
    ties: str = "together",
) -> Explorer:
    """Type a few samples, and step through their clustering."""
    view = player(cluster(read_typed(text)))

    def update(text: str, metric: str, linkage: str, ties: str) -> str:
        table = read_typed(text)
        view.load(cluster(table, linkage, metric, ties))
        if table.shape[1] == 1:
            return say("Read {n} samples of one variable.", n=len(table))
        return say("Read {n} samples of {m} variables.", n=len(table), m=table.shape[1])

    hint = say("One line of numbers, or a line for each sample, such as    tap water: 1.5 2")
    return Explorer(
        view,
        update,
        ["linkage"],
        text=widgets.Textarea(
            text,
            description=say("Samples"),
            placeholder=hint,
            rows=max(3, len(text.splitlines()) + 1),
        ),
        metric=_menu("metric", metric),
        linkage=_menu("linkage", linkage),
        ties=_menu("ties", ties),
    )


def _menu(option: str, value: str) -> widgets.Dropdown:
    label, choices = {
        "scaling": (say("Scaling"), named(SCALINGS)),
        "metric": (say("Metric"), named(MENU_METRICS, metric_name)),
        "linkage": (say("Linkage"), named(LINKAGES, linkage_name)),
        "ties": (say("Ties"), named(TIES)),
    }[option]
    return menu(label, choices, choice(option, value, [known for _, known in choices]))


def _scaler(samples: Samples) -> Callable[[str], pd.DataFrame]:
    @cache
    def scaled(scaling: str) -> pd.DataFrame:
        table, scale = samples.table(samples.X), METHODS.get(scaling)
        return scale.function(table).table if scale else table

    return scaled
