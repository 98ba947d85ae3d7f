"""matplotlib's SVG with fewer elements, which are what a browser spends its time on."""

# mypy: allow-untyped-calls

from functools import lru_cache
from io import StringIO
from typing import Any

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import IdentityTransform, Transform

_measured = lru_cache(4096)(text_to_path.get_text_width_height_descent)


@lru_cache(64)
def _heights(prop: FontProperties) -> tuple[float | None, ...]:
    """The ascent, the descent and the gap between lines, in points."""
    font = get_font(findfont(prop))
    head, table = font.get_sfnt_table("head"), font.get_sfnt_table("OS/2")
    if not (head and table):
        return None, None, None
    unit = prop.get_size_in_points() / head["unitsPerEm"]
    return (
        unit * table["sTypoAscender"],
        -unit * table["sTypoDescender"],
        unit * table["sTypoLineGap"],
    )


def svg_of(figure: Figure) -> str:
    """Not savefig, which draws everything twice."""
    figure.set_dpi(72)
    no_credits = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    renderer = Renderer(*figure.bbox.size, buffer := StringIO(), metadata=no_credits)
    FigureCanvasSVG(figure).get_renderer = lambda: renderer  # type: ignore[attr-defined]
    figure.draw(renderer)
    renderer.finalize()
    return buffer.getvalue()


class Renderer(RendererSVG):
    def open_group(self, s: str, gid: str | None = None) -> None:
        """An artist needs no group of its own."""

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measured(s, prop.copy(), ismath)  # the same numbers come in figure after figure

    def _get_font_height_metrics(self, prop: FontProperties) -> tuple[float | None, ...]:
        """Without this, matplotlib 3.11 looks up the fonts whenever it places a text."""
        return _heights(prop.copy())

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """Markers of one solid colour are one path, since their overlaps do not show."""
        is_dot, edge = marker_path is Path.unit_circle(), gc.get_linewidth()
        is_solid = rgbFace and rgbFace[3] == 1 and (not edge or rgbFace == gc.get_rgb())
        if not is_solid or len(path) < 4 or (len(marker_path) > 6 and not is_dot):
            super().draw_markers(gc, marker_path, marker_trans, path, trans, rgbFace)
            return
        spots = trans.transform(path.vertices)
        spots = spots[(abs(spots) < 10 * (self.width + self.height)).all(axis=1)]
        shape = marker_trans.transform_path(marker_path)
        if is_dot:  # a stroke of no length, with round ends
            gc.set_linewidth(np.ptp(shape.vertices) + edge)
            gc.set_capstyle("round")
            gc.set_foreground(rgbFace)
            shape, rgbFace = Path(np.zeros((2, 2))), None
        codes = [code for _, code in shape.iter_segments(simplify=False)]
        whole = Path((spots[:, None] + shape.vertices).reshape(-1, 2), np.tile(codes, len(spots)))
        whole.should_simplify = False
        self.draw_path(gc, whole, IdentityTransform(), rgbFace)
