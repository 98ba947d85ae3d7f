"""Where the table is on a sheet: its header and rows, among titles, units and footnotes."""

import re
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from chemolab.data.cells import Rows
from chemolab.data.numbers import Cell, as_cell, as_number, as_text, is_number, is_text
from chemolab.inputs import InputError, listed

Grid = dict[int, list[Cell]]  # rows of equal length that hold anything, by their number

# Headings, in lower case and without punctuation.
NAME_HEADING = re.compile(
    r"(sample|specimen)s?(name|id|no|number|code)?|name|id|no|number|index|code|unnamed0|"
    r"(样品|样本|试样)(名称?|编号|号)?|编号|序号|名称|"
)
CLASS_HEADING = re.compile(r"class(es|name|label)?|类别|類別|已知类别")
OTHER_CLASS_HEADING = re.compile(r"label|category|group|type|species|分类|类型|种类|组别|分组")
VARIABLE_HEADING = re.compile(
    r"(variable|element|analyte|parameter|indicator)s?|变量|元素|指标|项目"
)
REMARK_HEADING = re.compile(r"(remark|note|comment)s?|date|operator|analyst|备注|说明|日期")
AXIS_HEADING = re.compile(
    r"wave.*|ramanshift.*|retentiontime.*|nm|cm1|ppm|mz|2theta.*|波长.*|波数.*|保留时间.*"
)
UNIT = re.compile(
    r"[\[(（].*[\])）]|%|‰|wt ?%|[mµμunk]?(g|mol|M)(/\w+.?)?|pp[mbt]|°C|a\.?u\.?|[mn]m|min|-|"
)
SUMMARY = re.compile(
    r"mean|average|total|sum|sd|std|stdev|rsd|median|min|max|平均值?|均值|合计|总计|标准差"
)
SPECTRUM = 20  # points on an axis, beyond which it is surely one


@dataclass(frozen=True)
class Layout:
    header: list[Cell] | None
    rows: list[list[Cell]]
    places: list[str]  # where each row is in the file


def heading(cell: Cell) -> str:
    return re.sub(r"[\W_]", "", as_text(cell).casefold())


def as_grid(rows: Rows, last_row: int | None = None) -> Grid:
    cells = {n: [*map(as_cell, row)] for n, row in enumerate(rows[:last_row], 1)}
    cells = {n: row for n, row in cells.items() if any(cell != "" for cell in row)}
    columns = [c for c in zip_longest(*cells.values(), fillvalue="") if any(x != "" for x in c)]
    return dict(zip(cells, map(list, zip(*columns, strict=True)), strict=True))


def is_axis(cells: list[Cell]) -> bool:
    """Numbers that only rise, or only fall."""
    values = [as_number(c, "," if "," in str(c) else ".") for c in cells]
    if len(values) < 3 or None in values:
        return False
    steps = {(b > a) - (b < a) for a, b in pairwise(v for v in values if v is not None)}
    return steps in ({1}, {-1})


def locate(
    grid: Grid, header: int | None, samples: str | None, name: str, notes: list[str]
) -> Layout:
    numeric = _numeric_columns(grid)
    data = [n for n, row in grid.items() if _is_data(row, numeric) and n > (header or 0)]
    if not data:
        raise InputError("No rows of numbers were found.")
    if header and header not in grid:
        raise InputError(
            f"header= is the number of the row of headings, and row {header} is empty."
        )
    end = _last_row(grid, numeric, data[-1])
    top, first = (
        (header or None, (header or 0) + 1)
        if header is not None
        else _header(grid, numeric, data[0])
    )
    axes = [cell for cell in grid[top] if AXIS_HEADING.fullmatch(heading(cell))] if top else []
    if len(set(axes)) < len(axes):
        raise InputError(
            f"The column {axes[0]} comes {len(axes)} times, so each spectrum has its own axis, and "
            "they are not one table. Export a file for each into one folder, and read that with "
            "interpolate=True."
        )
    if (samples or _orientation(grid, top, first, end)) == "columns":
        return _turned(grid, min(top or first, first), end, name, notes)

    heads, numbers = grid[top] if top else None, [n for n in grid if first <= n <= end]
    if heads and numbers and _is_units(grid[numbers[0]], numeric):
        notes.append(f"Row {numbers.pop(0)} holds units.")
    numbers = [n for n in numbers if grid[n] != heads]  # a long table repeats its header
    for n in numbers:
        if _is_header(grid[n], numeric) and n < data[-1]:
            raise InputError(
                f"Row {n} looks like the header of a second table. Choose one: last_row={n - 1} "
                f"for the first, or header={n} for the second."
            )
        if n >= end - 3 and SUMMARY.fullmatch(heading(grid[n][0])):
            raise InputError(
                f"Row {n}, {as_text(grid[n][0])}, looks like a summary and not a sample. Leave it "
                f"out with last_row={n - 1}, or rename it."
            )
    notes.append(f"The headings are in row {top}." if top else "There is no row of headings.")
    _note_outside(grid, top or first, end, notes)
    return Layout(heads, [grid[n] for n in numbers], [f"row {n}" for n in numbers])


def _numeric_columns(grid: Grid) -> list[int]:
    """Those that hold more numbers than text. A column of gaps has neither, and goes with them."""
    counts = [
        (sum(map(is_number, c)), sum(map(is_text, c))) for c in zip(*grid.values(), strict=True)
    ]
    most = max((numbers for numbers, _ in counts), default=0)
    return [k for k, (numbers, texts) in enumerate(counts) if numbers > most / 2 or numbers > texts]


def _is_data(row: list[Cell], numeric: list[int]) -> bool:
    return 2 * sum(row[k] != "" and not is_text(row[k]) for k in numeric) > len(numeric)


def _is_header(row: list[Cell], numeric: list[int]) -> bool:
    texts, numbers = (sum(test(row[k]) for k in numeric) for test in (is_text, is_number))
    return (
        2 * texts >= len(numeric)
        and texts > numbers
        and sum(c != "" for c in row) >= min(2, len(row))
    )


def _is_units(row: list[Cell], numeric: list[int]) -> bool:
    is_no_sample = row[0] in ("", "-") or any(is_text(row[k]) for k in numeric)
    units = [as_text(row[k]) for k in numeric]
    return is_no_sample and any(units) and all(map(UNIT.fullmatch, units))


def _header(grid: Grid, numeric: list[int], start: int) -> tuple[int | None, int]:
    """The row of the headings, if there is one, and the first row below it."""
    above = [n for n in grid if n < start]
    row, first = grid[start], start
    words = [heading(cell) for cell in row if is_text(cell)]
    says_so = any(CLASS_HEADING.fullmatch(w) or NAME_HEADING.fullmatch(w) for w in words)
    on_an_axis = is_axis(axis := [cell for cell in row if is_number(cell)])
    if says_so and (on_an_axis or not above or not _is_header(grid[above[-1]], numeric)):
        return start, start + 1  # its headings are wavelengths
    for n in reversed(above):
        if _is_header(grid[n], numeric) or _is_units(grid[n], numeric):
            higher = [m for m in above if m < n and _is_header(grid[m], numeric)]
            top = higher[-1] if higher and _is_units(grid[n], numeric) else n
            return top, top + 1
        if any(is_text(grid[n][k]) and k == 0 for k in numeric):
            break
        if any(is_number(grid[n][k]) for k in numeric):  # a sample with many gaps
            first = n
    if first == start and on_an_axis and (row[0] == "" or len(axis) >= SPECTRUM):
        return start, start + 1
    return None, first


def _last_row(grid: Grid, numeric: list[int], last: int) -> int:
    """A row with few numbers is still a sample. A sentence is not, nor a word after a space."""
    for n in (n for n in grid if n > last):
        filled = [as_text(cell) for cell in grid[n] if cell != ""]
        has_values = len(filled) > 1 and any(
            grid[n][k] != "" and not is_text(grid[n][k]) for k in numeric
        )
        is_short = all(
            len(text) < 25 and text.count(" ") < 2 and not re.search(r"^[*#]|[:：]", text)
            for text in filled
        )
        if has_values or (n == last + 1 and is_short and 0 not in numeric):
            last = n
    return last


def _orientation(grid: Grid, top: int | None, first: int, end: int) -> str:
    labels = [row[0] for n, row in grid.items() if first <= n <= end]
    words = [heading(grid[top][0])] if top else []
    words += [heading(label) for label in labels[:3] if is_text(label)]
    axis = [label for label in labels if is_number(label)]
    has_axis = is_axis(axis) and len(axis) >= len(labels) - 3
    if has_axis and any(map(AXIS_HEADING.fullmatch, words)):
        return "columns"
    if (top and VARIABLE_HEADING.fullmatch(words[0])) or any(
        CLASS_HEADING.fullmatch(heading(c)) for c in labels if c != (top and grid[top][0])
    ):
        return "columns"
    is_count = has_axis and as_text(axis[0]) in ("0", "1") and as_text(axis[1]) in ("1", "2")
    is_named = bool(top and words[0] and NAME_HEADING.fullmatch(words[0]))
    if has_axis and len(axis) >= SPECTRUM and not (is_count or is_named):
        if not top and len(grid[end]) == 2:
            return "columns"  # an instrument's export of one spectrum
        raise InputError(
            "The first column rises or falls all the way, like a wavelength. If each other column "
            "is a spectrum, say samples='columns'; if each row is a sample, samples='rows'."
        )
    return "rows"


def _turned(grid: Grid, first: int, end: int, name: str, notes: list[str]) -> Layout:
    width = sum(cell != "" for cell in grid[end])
    for n in reversed([n for n in grid if n < first]):  # more rows that describe the samples
        if width < 3 or sum(cell != "" for cell in grid[n][1:]) < width - 1:
            break
        first = n
    notes.append("Each column is a sample.")
    _note_outside(grid, first, end, notes)
    rows = [row for n, row in grid.items() if first <= n <= end]
    if len(rows) > 1 and all(UNIT.fullmatch(as_text(c)) for c in rows[1]):
        del rows[1]
    header, *samples = (
        [*column] for column in zip(*rows, strict=True) if any(c != "" for c in column)
    )
    for k, label in enumerate(header[:4]):
        # Beside the corner, or beside the axis's own heading, stand the names or the classes.
        word, cells = heading(label), [row[k] for row in samples]
        is_corner = k == 0 and (any(map(is_text, cells)) or VARIABLE_HEADING.fullmatch(word))
        if AXIS_HEADING.fullmatch(word) or (is_corner and not CLASS_HEADING.fullmatch(word)):
            header[k] = "class" if k and len(set(cells)) < len(cells) else "sample"
    if is_number(header[0]) and len(samples) == 1 and name:
        header, samples = ["sample", *header], [[name, *samples[0]]]
    return Layout(header, samples, [f"column {k}" for k in range(2, len(samples) + 2)])


def _note_outside(grid: Grid, first: int, last: int, notes: list[str]) -> None:
    for where, numbers in (
        ("above", [n for n in grid if n < first]),
        ("below", [n for n in grid if n > last]),
    ):
        if numbers:
            begins = next(as_text(cell) for cell in grid[numbers[0]] if cell != "")[:40]
            notes.append(f"Passed over {where} the table: row {listed(numbers, 5)} (“{begins}”).")
