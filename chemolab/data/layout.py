"""Where the table is on a sheet: its headings and rows, among titles, units and footnotes."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from chemolab.checks import InputError
from chemolab.data import headings as usual
from chemolab.data.doubt import DoubtError, Way
from chemolab.data.headings import says
from chemolab.data.numbers import EMPTY, GAP, NUMBER, TEXT, as_text
from chemolab.data.options import Options
from chemolab.data.sheet import Sheet
from chemolab.run import Array
from chemolab.translation import say

SPECTRUM = 20  # points on an axis, beyond which it is surely one
CORNERS = (usual.NAME, usual.VARIABLE, usual.AXIS)


@dataclass(frozen=True)
class Layout:
    sheet: Sheet
    heads: list[int]  # rows: first that of the headings, then any that go on to describe columns
    body: np.ndarray
    names: int | None = None  # the column of names, if the layout itself shows it

    def block(self) -> Sheet:
        return self.sheet.part(np.append(sorted(self.heads), self.body).astype(int)).trimmed()


def is_axis(values: Array, fewest: int = 3) -> bool:
    """Numbers that rise, or fall. A long axis may repeat a point, or step back at a join."""
    steps = np.sign(np.diff(values))
    return len(values) >= fewest and bool(abs(steps.sum()) >= len(steps) - len(values) // 8)


def is_count(values: Array) -> bool:
    return bool(values[0] in (0, 1) and (values % 1 == 0).all() and values[-1] < 1.5 * len(values))


def locate(sheet: Sheet, options: Options) -> Layout:
    header = options.header
    if header and options.cells and header < sheet.rows[0]:
        return locate(sheet, replace(options, header=None))
    if header and header not in sheet.rows:
        raise InputError(say("Row {row} cannot hold the headings: it is empty.", row=header))
    below = sheet.rows > (header or 0)
    counts = ((sheet.kind == NUMBER) | (sheet.kind == GAP))[below].sum(axis=0)
    dense = (2 * counts > counts.max(initial=0)) & (sheet.kind[below] == NUMBER).any(axis=0)
    measured = sheet.part(columns=dense)
    numbers = measured.count(NUMBER, 1)
    is_data = below & (numbers > 0) & (2 * (numbers + measured.count(GAP, 1)) > dense.sum())
    if not is_data.any():
        raise InputError(say("No rows of numbers were found."))
    if header is None and _numbers_the_samples(sheet, dense, first := int(is_data.argmax())):
        return locate(sheet, replace(options, header=int(sheet.rows[first])))
    after, data, before = _chosen_run(sheet, dense, is_data, options)
    if header is None:
        top = _headings(sheet, dense, after, data)
    else:
        top = int(np.searchsorted(sheet.rows, header)) if header else None
    body = np.arange(data[0] if top is None else top + 1, _end(sheet, dense, data, before))
    if top is None:
        return Layout(sheet, [], body)
    k = int(np.flatnonzero(dense)[-1])  # a long table repeats its headings
    alike = body[~is_data[body] | (sheet.value[body, k] == sheet.value[top, k])]
    again = alike[(sheet.text[alike] == sheet.text[top]).all(axis=1)]
    body = body[~np.isin(body, again)]
    heads = [top]
    while len(body) > 1 and _describes(sheet, dense, top, body):
        heads, body = [*heads, int(body[0])], body[1:]
    if not len(body):
        raise InputError(say("There are headings, but no samples below them."))
    if options.cells is None:
        _check_one_table(Layout(sheet, heads, body))
    return Layout(sheet, heads, body)


def _numbers_the_samples(sheet: Sheet, dense: np.ndarray, first: int) -> bool:
    """Headings such as 1, 2, 3, 4 over a row of classes, such as red, red, white, white."""
    part = sheet.part(slice(first + 2), dense & (np.arange(len(dense)) > 0))
    if len(part) < first + 2 or NUMBER in part.kind[-1] or (part.value[first] % 1 > 0).any():
        return False
    label, words = sheet.text[first + 1, 0], part.text[-1, part.kind[-1] == TEXT]
    is_classes = 1 < len({*words}) < len(part.columns) or says(label, usual.CLASS)
    is_top = (2 * part.count(EMPTY, 1)[:first] > len(part.columns)).all()
    return bool(is_classes and is_top and not says(label, usual.AXIS))


def _chosen_run(
    sheet: Sheet, dense: np.ndarray, is_data: np.ndarray, options: Options
) -> tuple[int, np.ndarray, int]:
    """Rows of numbers with no new headings between them, and the bounds of what is around them."""
    data, seen, starts = np.flatnonzero(is_data), set(), {}
    for i in np.flatnonzero(~is_data & (sheet.part(columns=dense).count(TEXT, 1) > 0)).tolist():
        is_new = (row := tuple(sheet.text[i])) not in seen
        seen.add(row)
        is_sample = as_text(row[0]) in [*(options.ignore or ()), *options.keep]
        if data[0] < i < data[-1] and is_new and not is_sample and _could_head(sheet, dense, i):
            starts[int(np.searchsorted(data, i))] = i
    runs = np.split(data, [*starts])
    longest = max(range(len(runs)), key=lambda r: len(runs[r]))
    tops = [None, *starts.values()]

    def is_table(r: int) -> bool:  # and not an instrument's settings, or what heads a spectrum
        is_settings = dense[0] and (sheet.kind[runs[r], 0] == TEXT).all()
        is_headed = r > 0 or (len(runs[r]) > 1 and runs[r][0] > 0)
        return r == longest or (not is_settings and (is_headed or len(runs[r]) > 3))

    if len(tables := [*filter(is_table, range(len(runs)))]) > 1:
        ways: list[Way] = []
        for r in sorted(sorted(tables, key=lambda r: -len(runs[r]))[:6]):
            where = {"last_row": int(sheet.rows[runs[r][-1]])}
            if (top := tops[r]) is not None:
                where = {"header": int(sheet.rows[top])} | where
            ways.append(
                (where, say("the table in {range}", range=sheet.part(runs[r]).trimmed().range()))
            )
        second = next(tops[r] or 0 for r in tables if r)
        is_full = EMPTY not in sheet.kind[second, dense] and not dense[0]
        if is_full and (name := as_text(sheet.text[second, 0])):
            ways.append(
                (options.adding("ignore", [name]), say("all one table, without {name}", name=name))
            )
        raise DoubtError(
            say("Does a second table begin in row {row}?", row=sheet.rows[second]), *ways
        )
    after = int(runs[longest - 1][-1]) + 1 if longest else 0
    return after, runs[longest], [*tops, len(sheet)][longest + 1] or 0


def _could_head(sheet: Sheet, dense: np.ndarray, i: int) -> bool:
    """Different words over most columns, or words between an empty row and numbers."""
    words, kinds = sheet.text[i, dense & (sheet.kind[i] == TEXT)], sheet.kind[i : i + 2]
    if 2 * len(words) > dense.sum() and len({*words}) > 1:
        return True
    opens = np.diff(sheet.rows[i - 1 : i + 2], prepend=0)[1:].clip(max=2).tolist() == [2, 1]
    is_wide = bool((kinds[0, 1:] == TEXT).any())
    return opens and is_wide and NUMBER not in kinds[0] and NUMBER in kinds[1]


def _headings(sheet: Sheet, dense: np.ndarray, after: int, data: np.ndarray) -> int | None:
    """The row that best tells the columns apart."""
    first, used = int(data[0]), (sheet.kind[data] != EMPTY).any(axis=0)
    telling = dense & (np.arange(len(dense)) > 0) if dense[1:].any() else dense
    above = []
    for i in reversed(range(after, first)):
        is_wide = bool((sheet.kind[i, 1:] != EMPTY).any()) or used.sum() == 1
        if is_wide and (TEXT in sheet.kind[i, telling] or says(sheet.text[i, 0], *CORNERS)):
            above.append(i)
        elif dense[0] and sheet.kind[i, 0] == TEXT and is_axis(sheet.value[data, 0], SPECTRUM):
            break
    has_settings = used.sum() == 2 and np.count_nonzero(sheet.kind[:first, used][:, 1] != EMPTY) > 2
    if has_settings and is_axis(sheet.value[data, 0], SPECTRUM):
        return next((i for i in above[:2] if says(sheet.text[i, 0], usual.AXIS)), None)

    def merit(i: int) -> tuple[bool, int, bool, bool]:
        cells = [as_text(cell) for cell in sheet.text[i, used & (sheet.kind[i] != EMPTY)]]
        is_units = all(map(usual.UNIT.fullmatch, cells[1:] or cells)) and i - 1 in above
        is_near = sheet.rows[first] - sheet.rows[i] == first - i
        over_names = bool(sheet.kind[i, 0] == EMPTY and not dense[0])
        has_corner = over_names or says(sheet.text[i, 0], *CORNERS)
        return not is_units, len({*cells}) + over_names, has_corner, is_near

    merits = {i: merit(i) for i in above[:30]}
    best = [i for i in merits if merits[i] == max(merits.values())]
    is_full = bool(best) and 2 * (sheet.kind[best[0], dense] != EMPTY).sum() > dense.sum()
    is_counted = sheet.kind[first, 0] == EMPTY and np.nanmax(sheet.value[first]) < len(used)
    verdict = _heads_with_numbers(sheet, dense, data, is_full or (is_counted and first - 1 in best))
    if verdict:
        return first
    if verdict is None or len(best) > 1:
        rivals = [*sorted(best[:4]), *[first] * (verdict is None)]
        raise DoubtError(
            say("Which row holds the headings?"),
            *(({"header": int(sheet.rows[i])}, ", ".join(sheet.row(i)[:4])) for i in rivals),
            ({"header": 0}, say("none, and the samples begin in row {row}", row=sheet.rows[first])),
        )
    return best[0] if best else None


def _heads_with_numbers(
    sheet: Sheet, dense: np.ndarray, data: np.ndarray, has_rival: bool
) -> bool | None:
    """Headings such as 254, 280 and 320 look like one more sample. None is for a doubt."""
    first, rest = sheet.part(data[:1]), sheet.part(data[1:50])
    at = dense & (first.kind[0] == NUMBER)
    if not len(rest):
        return False
    values, others = first.value[0, at], rest.value[:, at]
    is_far = len(values) > 1 and bool((abs(values) > 10 * np.nanmax(abs(others), initial=0)).all())
    if is_axis(values, SPECTRUM) and (is_far or not is_axis(others[0])):
        return True
    if has_rival:
        return False
    words = [as_text(cell) for cell in first.text[0, first.kind[0] == TEXT]]
    lacks_corner = first.kind[0, 0] == EMPTY and EMPTY not in rest.kind[:, 0]
    if lacks_corner or any(says(word, *CORNERS, usual.CLASS) for word in words):
        return True
    is_unlike = (first.kind[0] == TEXT) & (rest.kind == NUMBER).all(axis=0)
    return None if is_far or is_axis(values) or is_unlike.any() else False


def _describes(sheet: Sheet, dense: np.ndarray, top: int, body: np.ndarray) -> bool:
    """Whether the first row under the headings holds units or the like, and is no sample."""
    kinds, cells = sheet.kind[body[0]], sheet.row(body[0])
    is_spanned = EMPTY in sheet.kind[top, 1:][dense[1:]]
    is_nameless = cells[0] in ("", "-") and EMPTY not in sheet.kind[body[-1:], 0]
    if NUMBER in kinds[dense]:
        return is_spanned and (is_nameless or says(cells[0], usual.NAME, usual.BATCH))
    if TEXT not in kinds[dense] and not is_nameless:
        return False
    is_units = all(usual.UNIT.fullmatch(cells[k]) for k in np.flatnonzero(dense))
    is_unnamed = dense[0] and NUMBER not in kinds
    return is_nameless or is_spanned or is_units or is_unnamed or cells[0] in ("Unit", "单位")


def _end(sheet: Sheet, dense: np.ndarray, data: np.ndarray, before: int) -> int:
    """A row with few numbers is still a sample. A sentence is not, nor a word after a space."""
    last, on_axis = int(data[-1]), dense[0] and is_axis(sheet.value[data[1:], 0], SPECTRUM)
    for i in range(last + 1, before):
        filled, is_next = sheet.kind[i] != EMPTY, sheet.rows[i] == sheet.rows[last] + 1
        if on_axis and sheet.kind[i, 0] == TEXT and not is_count(sheet.value[data[1:], 0]):
            break
        if not is_next and _could_head(sheet, dense, i):
            break
        has_values = filled.sum() > 1 and bool({NUMBER, GAP} & {*sheet.kind[i, dense]})
        is_name = is_next and not dense[0] and not any(map(_is_remark, sheet.row(i)))
        if has_values or is_name or (filled.all() and len(filled) > 2):
            last = i
    return last + 1


def _is_remark(text: str) -> bool:
    return len(text) >= 25 or text.count(" ") >= 2 or bool(re.search(r"^[*#`=]|[:：]", text))


def _check_one_table(table: Layout) -> None:
    """After an empty column, a second table begins with names or with headings seen before."""
    sheet, block = table.sheet, table.block()
    cuts = [0, *np.flatnonzero(np.diff(block.columns) > 1) + 1, len(block.columns)]
    if len(cuts) == 2 or min(np.diff(cuts)) < 2:
        return
    top, words = block.row(0), block.part(slice(len(table.heads), None)).words()
    if any(words[k] or top[k] in top[:k] for k in cuts[1:-1]):
        first = table.heads[0]
        first -= int(first > 0 and sheet.rows[first - 1] == sheet.rows[first] - 1)
        block = sheet.part(slice(first, table.body[-1] + 1), np.isin(sheet.columns, block.columns))
        ranges = [block.part(columns=slice(*cut)).trimmed().range() for cut in pairwise(cuts)]
        raise DoubtError(
            say("Are these tables side by side?"),
            *(({"cells": cells}, say("only this one")) for cells in ranges[:6]),
            ({"cells": block.range()}, say("all one table")),
        )
