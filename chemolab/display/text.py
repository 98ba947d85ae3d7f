"""Frames as plain text, for terminals."""

from itertools import zip_longest
from unicodedata import east_asian_width

from chemolab.explain.frame import Cell, Frame, Grid, Sentence


def frame_text(frame: Frame, place: str = "") -> str:
    lines = [f"{place}: {frame.title}" if place else frame.title]
    for block in frame.blocks:
        if isinstance(block, Grid):
            lines += _grid_lines(block)
        elif not (isinstance(block, Sentence) and block.tone == "key"):  # there is no figure here
            lines.append(block.text)
    return "\n  ".join(lines)


def _grid_lines(grid: Grid) -> list[str]:
    rows = [list(grid.header), *([_cell_text(cell) for cell in row] for row in grid.rows)]
    widths = [max(map(_width, column)) for column in zip_longest(*rows, fillvalue="")]
    lines = [grid.caption] if grid.caption else []
    for row in rows:
        gaps = [" " * (width - _width(text)) for text, width in zip(row, widths, strict=False)]
        cells = [row[0] + gaps[0], *map(str.__add__, gaps[1:], row[1:])]
        lines.append("  " + "  ".join(cells).rstrip())
    return lines


def _cell_text(cell: Cell) -> str:
    text = f"[{cell.text}]" if cell.mark == "chosen" else cell.text
    return f"{text} ({cell.note})" if cell.note else text


def _width(text: str) -> int:
    """A Chinese character takes two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
