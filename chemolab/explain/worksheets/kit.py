"""What worksheets are made of: whole tables of givens, and places to write."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any
from unicodedata import east_asian_width

from chemolab.checks import InputError
from chemolab.explain.frame import Block, Cell, Formula, Frame, Grid, Sentence, Working
from chemolab.explain.story import Story, how_scaled, part_of
from chemolab.inputs import Samples
from chemolab.labelled import Names
from chemolab.numerals import number
from chemolab.run import Array
from chemolab.translation import later, say

MOST_ROWS, MOST_COLUMNS = 40, 12  # that a page holds
WIDEST = 2 * MOST_COLUMNS  # a wider table than a page is folded
NARROWEST = 6  # letters, of a column
GAP = "…………"
BOX, LONG, LINE = Cell(mark="blank"), Cell(3 * GAP, mark="faint"), Sentence(8 * GAP)


class TooLarge(InputError):
    pass


def _parts(header: Sequence[str]) -> list[slice]:
    """The columns after the first, as many at a time as their headings leave room for."""
    firsts, used = [1], 0
    for k, heading in enumerate(header[1:], 1):
        width = max(sum(1 + (east_asian_width(c) == "W") for c in heading) + 2, NARROWEST)
        if used and used + width > MOST_COLUMNS * NARROWEST:
            firsts, used = [*firsts, k], 0
        used += width
    return [slice(*ends) for ends in pairwise([*firsts, len(header)])]


def folded(frame: Frame) -> Frame:
    """A table that is wider than the page goes on below itself, with its rows' headings again."""
    blocks: list[Block] = []
    for block in frame.blocks:
        if not isinstance(block, Grid) or len(parts := _parts(block.header)) < 2:
            blocks.append(block)
            continue
        for part in parts:
            rows = [[row[0], *row[part]] for row in block.rows]
            blocks.append(replace(block, header=[block.header[0], *block.header[part]], rows=rows))
    return replace(frame, blocks=blocks)


def start(story: Story[Any], *givens: Block, stated: bool = True) -> Frame:
    """With the rules that the player's opening states. Its tables and remarks are left out."""
    rules = [
        block
        for block in (story.opening().blocks if stated else ())
        if isinstance(block, Formula) or (isinstance(block, Sentence) and block.tone == "plain")
    ]
    return Frame(say("Start"), [*how_scaled(story.run), *rules, *givens])


def step(title: str, question: str, *blocks: Block) -> Frame:
    return Frame(title, [*[Sentence(question, tone="aside")] * bool(question), *blocks])


def find(*names: str) -> list[Block]:
    return [Working([name, 5 * GAP, GAP]) for name in names]


def boxes(
    caption: str, header: Collection[object], heads: Collection[object], long: Collection[int] = ()
) -> Grid:
    """An empty table, or the corner of a large one. The `long` columns hold sums or lists."""
    first, *columns = map(str, header)
    n, m = len(heads), len(columns)
    names = [*map(str, heads)][: n if n <= MOST_ROWS else 5]
    columns = columns[: m if m <= WIDEST else 4]
    cells = [LONG if k in long else BOX for k in range(1, len(columns) + 1)]
    caption = part_of(caption, len(names), n, len(columns), m)
    return Grid(caption, [first, *columns], [[Cell(name), *cells] for name in names])


def triangle(caption: str, names: Sequence[str]) -> Grid:
    zero = Cell("0", mark="faint")
    rows = [[Cell(name), *[BOX] * i, zero][: len(names)] for i, name in enumerate(names)]
    return Grid(caption, ["", *names[:-1]], rows)


def with_spare(count: int, by: int, most: int) -> range:
    """Numbers for as many steps as are needed and some more, since their count is an answer."""
    return range(1, min((count // by + 1) * by, most) + 1)


def until_done() -> Sentence:
    text = say("Stop when the method does. There may be room to spare, or you may need more paper.")
    return Sentence(text, tone="aside")


def table(
    caption: str,
    names: Collection[object],
    columns: Collection[object],
    values: Array,
    classes: Names | None = None,
) -> Block:
    header = ["", *[say("class")] * bool(classes), *map(str, columns)]
    n, m = len(names), len(header) - 1
    if n > MOST_ROWS or m > WIDEST:
        text = later(
            "This is too large to work by hand: it needs a table of {rows:,} by {columns:,}, and "
            "a worksheet holds at most {most_rows} by {most_columns}. Run the method on a few "
            "samples and variables, and make a worksheet of that."
        )
        raise TooLarge(say(text, rows=n, columns=m, most_rows=MOST_ROWS, most_columns=WIDEST))
    rows = [
        [str(name), *([str(classes[i])] if classes else []), *map(number, values[i])]
        for i, name in enumerate(names)
    ]
    return Grid(caption, header, [[*map(Cell, row)] for row in rows])


def samples(known: Samples, with_classes: bool = False) -> Block:
    classes = known.classes if with_classes else None
    return table(say("The samples"), known.names, known.variables, known.X, classes)


def new(sample: Samples) -> Block:
    return table(say("New"), sample.names, sample.variables, sample.X)


def inverse(whitening: Array | None, variables: Names) -> list[Block]:
    if whitening is None:
        return []
    m = len(whitening) if len(whitening) <= WIDEST else 0  # a larger one is refused
    return [table("S⁻¹", variables, variables, whitening[:m] @ whitening[:m].T)]
