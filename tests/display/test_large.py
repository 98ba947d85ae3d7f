"""Large tables: a figure draws no more than can be seen, and looks as if it drew all."""

import io
import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.image import imread
from scipy.ndimage import uniform_filter

import chemolab as cl
from chemolab.algorithms.pca import principal_axes
from chemolab.display.player import scene_svg
from chemolab.display.renderer import Renderer, svg_of
from chemolab.display.snapshots import snapshots
from chemolab.display.svg import drawing, page_figure
from chemolab.explain import crowds
from chemolab.explain.sample_map import leading_axes
from chemolab.explain.story import story_of


def noise(*shape):
    return np.random.default_rng(0).normal(size=shape)


def seen(figure):
    """From 0 to 1, and as blurred as at arm's length."""
    figure.set_dpi(100)
    (canvas := FigureCanvasAgg(figure)).draw()
    return uniform_filter(np.asarray(canvas.buffer_rgba()) / 255, (5, 5, 1))


@pytest.mark.parametrize("text", ["1.5", "two\nlines", "样本 x"])
def test_text_is_measured_as_matplotlib_measures_it(text):
    with drawing():
        for size, weight in ((9, "normal"), (11, "bold")):
            label = page_figure().text(0, 0, text, size=size, weight=weight)
            ours, plain = (
                label.get_window_extent(kind(9, 9, io.StringIO())).extents
                for kind in (Renderer, RendererSVG)
            )
            np.testing.assert_allclose(ours, plain)


@pytest.mark.parametrize(("marker", "corners"), [("o", 2), ("s", 4), ("^", 3)])
def test_solid_markers_are_one_path_through_the_places_of_matplotlibs_own(marker, corners):
    ax = (figure := Figure((3, 2))).add_subplot(frame_on=False, xticks=[], yticks=[])
    ax.plot(*np.vstack([noise(9, 2), [np.nan, 0]]).T, marker, ms=6, mew=1, url="tag")
    ax.plot([np.nan] * 5, marker)
    figure.savefig(plain := io.StringIO(), format="svg")
    places = np.array(re.findall(r'<use [^>]* x="(.*?)" y="(.*?)"', plain.getvalue()), float)
    path = fromstring(svg_of(figure)).find(".//{*}a/{*}path")
    shapes = np.array(re.findall(r"[\d.]+", path.get("d")), float).reshape(9, corners, 2)
    np.testing.assert_allclose(shapes.min(axis=1) + shapes.max(axis=1), 2 * places, atol=1e-4)
    assert ("stroke-width: 7; stroke-linecap: round" in path.get("style")) == (marker == "o")
    ax.lines[0].set_alpha(0.5)  # now their overlaps show
    assert svg_of(figure).count("<use") == 9


def test_thinning_keeps_a_spike_and_an_outlier_and_the_look():
    ax = (figure := Figure((3, 2))).add_subplot()
    y, cloud = noise(20_000) / 4, noise(20_000, 2) / 4
    y[7_777], cloud[-1] = 9, (3, 5)
    (curve,) = ax.plot(np.linspace(9, 4, len(y)), y)
    (dots,) = ax.plot(*cloud.T, "o", ms=2)
    before = seen(figure)
    crowds.thin(figure)
    assert len(curve.get_ydata()) < 400 and 9 in curve.get_ydata()
    assert len(dots.get_ydata()) < 2_000 and 5 in dots.get_ydata()
    assert abs(seen(figure) - before).mean() < 0.003


@pytest.mark.parametrize("shape", [(40, 1500), (300, 6)])
def test_painted_curves_look_like_drawn_ones(shape, monkeypatch):
    table = pd.DataFrame(noise(*shape).cumsum(axis=1), columns=np.geomspace(900, 400, shape[1]))
    run = cl.autoscale(table.assign(**{"class": ["a", "b"] * (len(table) // 2)}))
    monkeypatch.setattr(crowds, "MOST_POINTS", 0)
    painted = cl.plot(run)
    monkeypatch.setattr(crowds, "MOST_POINTS", np.inf)
    drawn = cl.plot(run)
    assert painted.axes[0].images and not drawn.axes[0].images
    assert abs(seen(painted) - seen(drawn)).mean() < 0.02


@pytest.mark.parametrize(
    ("method", "shape", "megabytes"),
    [(cl.autoscale, (400, 2000), 3), (cl.snv, (60, 4000), 4), (cl.cluster, (2000, 3), 3)],
)
def test_a_saved_page_is_small(method, shape, megabytes, tmp_path):
    cl.save(method(noise(*shape)), path := tmp_path / "run.html")
    assert path.stat().st_size < megabytes * 1e6


def test_skipped_steps_are_drawn_together_and_change_no_picture():
    run = cl.cluster(noise(30, 2), "ward")
    assert story_of(run, 4).stretches() == [
        range(a, b) for a, b in [(1, 2), (2, 3), (3, 28), (28, 29), (29, 30)]
    ]
    assert {*re.findall(r'data-steps="(\d+)', scene_svg(run, 4))} == {"1", "2", "27", "28", "29"}
    few, whole = (snapshots(story_of(run, most), [2, 27.5, 28])[0] for most in (4, 100))
    for time in whole:
        assert abs(imread(io.BytesIO(few[time])) - imread(io.BytesIO(whole[time]))).mean() < 0.001


def test_a_player_holds_more_steps_than_a_file(monkeypatch):
    monkeypatch.setattr("chemolab.explain.story.MOST_FRAMES", 4)
    assert cl.player(cl.cluster(noise(12, 2)), step=6).reel["steps"] == [*range(12)]


@pytest.mark.parametrize("unit", [1, 1e-30])
def test_the_two_axes_of_a_large_map_are_the_principal_ones(unit):
    X = unit * noise(120, 300).cumsum(axis=1)
    (values, axes), (every_value, every_axis) = leading_axes(X), principal_axes(X)
    assert np.allclose(values / every_value[:2], 1)
    assert np.allclose(axes, every_axis[:, :2], atol=1e-4)
    assert len(leading_axes(np.ones((120, 300)))[0]) == 0


def test_an_interrupted_save_leaves_the_earlier_file(example_3, tmp_path, monkeypatch):
    class Interrupted(io.FileIO):
        def write(self, content):
            super().write(content[:100])
            raise KeyboardInterrupt

    (path := tmp_path / "run.tex").write_text("old")
    real = Path.open
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(
            Path,
            "open",
            lambda p, mode="r", **how: (Interrupted if tmp_path in p.parents else real)(p, mode),
        )
        cl.save(example_3, path)
    assert [*tmp_path.iterdir()] == [path] and path.read_text() == "old"


def test_a_wide_distance_lists_the_variables_that_count_most():
    frame = story_of(cl.distances([np.zeros(50), np.arange(50.0)])).frame(1)
    assert [row[2].text for row in frame.blocks[0].rows] == [*map(str, range(49, 43, -1)), ""]
    assert frame.blocks[0].rows[-1][0].text == "44 others"
