"""Where a frame's blocks go on a slide, in points, and at what size of type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from html import unescape
from itertools import groupby, zip_longest
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from chemolab.display.office import ems
from chemolab.explain.frame import Block, Cell, Formula, Grid, Sentence, Working

SIZES = (24, 22, 20, 18, 16, 14)  # a step that does not fit at the last goes on to another slide
LINE, ROW, GAP, PADDING = 1.3, 1.5, 0.4, 0.4  # in ems
WORD = re.compile(r"[\u3000-\uffef]|[^ \u3000-\uffef]+ *| +")

Prose = Sequence[Sentence | Working]


@dataclass(frozen=True)
class Placed:
    what: Prose | Formula | Grid
    size: float
    left: float
    top: float
    width: float
    height: float
    flows: bool = False  # text across the whole width


def slides(blocks: Sequence[Block], width: float, height: float) -> list[list[Placed]]:
    """One slide, in the largest type that fits, or else several."""
    for size in SIZES:
        bands = list(_bands(blocks, size, width, height))
        pages = _stacked(bands, height)
        if len(pages) == 1 and all(each.size == size for each in pages[0]):
            break
    return pages


def lines(text: str, room: float) -> int:
    """How many a text takes, where a line has room for so many ems."""
    count, used = 0, 0.0
    for paragraph in text.split("\n"):
        count, used = count + 1, 0
        for word in map(ems, WORD.findall(paragraph)):
            if used and used + word > room:
                count, used = count + 1, 0
            count, used = count + int(word // room), used + word % room
    return count


def cell_text(cell: Cell) -> str:
    return f"{cell.text} {cell.note}" if cell.note else cell.text


def columns(grid: Grid) -> list[float]:
    """Their widths, in ems."""
    rows = [grid.header, *([*map(cell_text, row)] for row in grid.rows)]
    widths = [
        max(0.6, *map(ems, column)) * 1.04 + 2 * PADDING
        for column in zip_longest(*rows, fillvalue="")
    ]
    return [
        width * max(1, (ems(grid.caption) * 1.04 + 2 * PADDING) / sum(widths)) for width in widths
    ]


def _stacked(bands: list[list[Placed]], height: float) -> list[list[Placed]]:
    pages: list[list[Placed]] = [[]]
    top = 0.0
    for band in bands:
        tallest = max(each.height for each in band)
        if pages[-1] and top + tallest > height:
            pages, top = [*pages, []], 0
        if top and band[0].flows and pages[-1][-1].flows:
            last = pages[-1].pop()  # sentences in a row share a box, so that they flow when edited
            joined = [*last.what, *band[0].what]  # type: ignore[misc]
            pages[-1].append(replace(last, what=joined, height=top + tallest - last.top))
        else:
            pages[-1] += [replace(each, top=top) for each in band]
        top += tallest + GAP * band[0].size
    return pages


def _bands(
    blocks: Sequence[Block], size: float, width: float, height: float
) -> Iterator[list[Placed]]:
    """What stands side by side."""
    for kind, group in groupby(blocks, key=type):
        run = list(group)
        if kind is Grid:
            grids = (block for block in run if isinstance(block, Grid))
            yield from _abreast([t for g in grids for t in _tables(g, size, width, height)], width)
            continue
        workings = [block for block in run if isinstance(block, Working)]
        widest = max((ems(each.text) + 1.5 for each in workings), default=0) * size
        if len(workings) > 2 and (count := int(width // widest)) > 1 and len(run) <= 8 * count:
            deep = -(-len(run) // count)
            yield [
                Placed(workings[k : k + deep], size, k // deep * widest, 0, widest, tall)
                for k in range(0, len(run), deep)
                for tall in [(deep * (LINE + GAP) - GAP) * size]
            ]
            continue
        for block in run:
            if isinstance(block, Formula):
                across, tall = _formula_extent(block.tex)
                own = min(size, width // across)
                yield [Placed(block, own, 0, 0, across * own, tall * own)]
            elif not isinstance(block, Grid):
                tall = lines(block.text, width / size) * LINE * size
                yield [Placed([block], size, 0, 0, width, tall, flows=True)]


def _abreast(tables: list[Placed], width: float) -> Iterator[list[Placed]]:
    band: list[Placed] = []
    for table in tables:
        left = band[-1].left + band[-1].width + table.size if band else 0
        if band and left + table.width > width:
            yield band
            band, left = [], 0
        band.append(replace(table, left=left))
    yield band


@cache
def _formula_extent(tex: str) -> tuple[float, float]:
    return _extent(convert_to_element(tex))


def _extent(node: Element) -> tuple[float, float]:
    """A formula's width and height in ems. LibreOffice stretches it to fill its box."""
    text = unescape(node.text or "")
    widths, heights = zip(*map(_extent, node), strict=True) if len(node) else ((0,), (1.3,))
    match node.tag:
        case "mfrac":
            return max(widths) + 0.3, sum(heights)
        case "msub" if "∑" in unescape(node[0].text or ""):
            return 1.6, 2.5
        case "msub" | "msup" | "msubsup":
            return widths[0] + 0.75 * max(widths[1:]), heights[0] + 0.25
        case "mover":
            return widths[0], heights[0]
        case "mspace":
            return 2.0 * (float(node.get("width", "0").rstrip("em")) >= 1), 0
    spaced = text in ("=", "+", "−", "←", "∧", "∑") or node.tag == "msqrt"
    return sum(widths) + ems(text) + 0.5 * spaced, max(heights)


def _tables(grid: Grid, size: float, width: float, height: float) -> Iterator[Placed]:
    """A table that is too wide gets smaller type. One that is too long is cut in lengths."""
    across, heads = sum(columns(grid)), 1 + bool(grid.caption)
    size = min(size, width // across or 1)
    most = int(height // (ROW * size)) - heads
    for first in range(0, len(grid.rows) or 1, most):
        part = replace(grid, rows=grid.rows[first : first + most])
        yield Placed(
            part, size, 0, 0, sum(columns(part)) * size, (len(part.rows) + heads) * ROW * size
        )
