"""Text as rows of cells."""

import csv
import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, pairwise

from chemolab.checks import InputError
from chemolab.data.doubt import DoubtError
from chemolab.data.headings import NAME, says
from chemolab.data.numbers import NUMBER, TEXT, parsed
from chemolab.data.texts import BETWEEN
from chemolab.translation import say

DELIMITERS = [",", ";", "\t", "|"]
ONE_COLUMN = re.compile(r"\s*([^\d,;\t\r\n][^,;\t\r\n]*[\r\n]+)?(-?\d+(,\d+)?([\r\n]+|$))+\s*")


def split_text(text: str, delimiters: list[str]) -> tuple[list[str], str]:
    """The rows, with BETWEEN in place of the delimiter, and which of the `delimiters` that was."""
    from clevercsv import Detector
    from clevercsv import Error as DialectError

    try:
        dialect = Detector().detect(text[:20_000], delimiters=delimiters)
        delimiter, rows = (dialect and dialect.delimiter) or delimiters[0], []
        for line in (lines := iter(_lines(text))):
            if '"' in line:  # a quoted cell may hold delimiters, and go on over more lines
                rest = (more + "\n" for more in chain([line], lines))
                cells = next(csv.reader(rest, delimiter=delimiter, skipinitialspace=True))
                rows.append(BETWEEN.join(cells))
            elif delimiter == " ":
                rows.append(BETWEEN.join(line.split()))
            else:
                rows.append(line.replace(delimiter, BETWEEN))
    except (DialectError, csv.Error) as error:
        raise InputError(say("It cannot be read as a table ({error}).", error=error)) from error
    return rows, delimiter


def _lines(text: str) -> list[str]:
    if "\r" in (text := text.replace("\0", "")):
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.split("\n")


def split_measurements(
    text: str, delimiter: str | None, decimal: str | None
) -> tuple[list[str], str]:
    """The same, with each heading over its own numbers."""
    if not delimiter and ONE_COLUMN.fullmatch(text) and "," in text:
        if text.strip()[0].isdecimal() and decimal != ",":
            raise DoubtError(
                say("Is this one column or two?"),
                ({"decimal": ","}, say("one column, with decimal commas")),
                ({"delimiter": ","}, say("two columns of whole numbers")),
            )
        delimiter = ";"
    rows, delimiter = split_text(text, [delimiter] if delimiter else [*DELIMITERS, "，", " "])
    if _lacks_corner(rows, text.startswith('"'), delimiter):
        rows[0] = BETWEEN + rows[0]
    if delimiter == " " and len(lines := _lines(text)) == len(rows):
        _align(rows, lines)
    return rows, delimiter


def _lacks_corner(rows: list[str], is_quoted: bool, delimiter: str) -> bool:
    """R's write.table puts no heading over the names, so its header is one cell short."""
    top, body = rows[0].split(BETWEEN), [row for row in rows[1:] if row]
    if not body or any(row.count(BETWEEN) != len(top) or row[-1] == BETWEEN for row in body):
        return False
    names = {row.partition(BETWEEN)[0] for row in body}
    if len(names) < len(body) or NUMBER not in parsed(body[:1])[1]:
        return False
    # Without R's quotes it could be a title, or decimal commas could have split the numbers.
    is_plain = len(top) > 1 and {*parsed(top)[1]} == {TEXT} and delimiter != ","
    return is_quoted or (is_plain and not says(top[0], NAME))


def _align(rows: list[str], lines: list[str]) -> None:
    """Between spaces, a heading of two words or a blank would shift the cells after it."""
    widths = [row.rstrip(BETWEEN).count(BETWEEN) + 1 for row in rows]
    if not (with_numbers := [i for i, line in enumerate(lines) if line.rstrip()[-1:].isdecimal()]):
        return
    width = Counter(widths[i] for i in reversed(with_numbers)).most_common(1)[0][0]
    model = next(lines[i] for i in with_numbers if widths[i] == width)
    spans = [word.span() for word in re.finditer(r'"[^"]*"|\S+', model)]
    for i, row in enumerate(rows):
        if row and widths[i] != width:
            ways = (
                _cut(lines[i], [start for start, _ in spans[1:]], str.lstrip),
                _cut(lines[i], [end for _, end in spans[:-1]], str.rstrip),
                re.split(r"\s{2,}", lines[i].strip()),
                re.split(r"\s+(?![\s(\[])", lines[i].strip()),  # a unit stays with its heading
                lines[i].strip().rsplit(maxsplit=width - 1) if _is_long_name(row, width) else [],
            )
            rows[i] = BETWEEN.join(next((way for way in ways if len(way) == width), [lines[i]]))


def _is_long_name(row: str, width: int) -> bool:
    kinds = parsed([row])[1]
    return 1 < width < len(kinds) and kinds[0] == TEXT and {*kinds[1 - width :]} == {NUMBER}


def _cut(line: str, cuts: list[int], strip: Callable[[str], str]) -> list[str]:
    """The line's cells, if the cuts fall between words, and each cell is flush with its cut."""
    cells = [line[a:b] for a, b in pairwise([0, *cuts, None])]
    splits_a_word = any(re.fullmatch(r"\S\S", line[k - 1 : k + 1]) for k in cuts)
    inner = cells[1:] if strip is str.lstrip else cells[:-1]
    is_flush = all(strip(cell) in (cell, "") for cell in inner)
    return cells if is_flush and not splits_a_word else []
