"""A block of a file's cells, which remembers where in the file each one is."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import numpy as np
from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from chemolab.checks import InputError
from chemolab.data.numbers import EMPTY, NUMBER, TEXT, as_texts, parsed
from chemolab.data.texts import Texts
from chemolab.run import Array
from chemolab.translation import say

ALL = slice(None)


@dataclass(frozen=True)
class Sheet:
    text: Texts
    value: Array
    kind: np.ndarray
    rows: np.ndarray  # their numbers in the file, from 1
    columns: np.ndarray
    is_turned: bool = False

    @classmethod
    def of(cls, lines: list[str]) -> "Sheet":
        text = Texts.of(lines)
        value, kind = (array.reshape(text.at.shape) for array in parsed(text))
        rows, columns = (np.arange(count) + 1 for count in text.at.shape)
        return cls(text, value, kind, rows, columns)

    def __len__(self) -> int:
        return len(self.rows)

    def part(self, rows: Any = ALL, columns: Any = ALL) -> "Sheet":
        rows, columns = _sliced(rows, len(self.rows)), _sliced(columns, len(self.columns))
        at, value, kind = (a[rows][:, columns] for a in (self.text.at, self.value, self.kind))
        text = self.text.placed(at)
        return Sheet(text, value, kind, self.rows[rows], self.columns[columns], self.is_turned)

    def turned(self) -> "Sheet":
        return Sheet(
            self.text.placed(self.text.at.T),
            self.value.T,
            self.kind.T,
            self.columns,
            self.rows,
            True,
        )

    def trimmed(self) -> "Sheet":
        filled = self.kind != EMPTY
        return self.part(filled.any(axis=1), filled.any(axis=0))

    def within(self, cells: str) -> "Sheet":
        """A range as a spreadsheet writes it: B3:F20, or whole columns, B:F."""
        corners = re.fullmatch(r"([A-Z]{1,3})(\d*):([A-Z]{1,3})(\d*)", re.sub(r"[$ ]", "", cells))
        if not corners:
            raise InputError(say("{cells} is no range of cells, such as B3:F20.", cells=cells))
        left, right = (xl_cell_to_rowcol(corners[k] + "1")[1] + 1 for k in (1, 3))
        rows = (int(corners[2] or 1) <= self.rows) & (self.rows <= float(corners[4] or "inf"))
        return self.part(rows, (left <= self.columns) & (self.columns <= right))

    def row(self, i: int) -> list[str]:
        return as_texts(self.text.cells(self.text.at[i]))

    def column(self, k: int) -> list[str]:
        return as_texts(self.text.cells(self.text.at[:, k]))

    def count(self, kind: int, axis: int) -> np.ndarray:
        return np.asarray((self.kind == kind).sum(axis, np.int32))

    def words(self) -> np.ndarray:
        """Which columns hold more text than numbers."""
        return self.count(TEXT, 0) > self.count(NUMBER, 0)

    def place(self, axis: int, index: int) -> str:
        """What the file calls a row (axis 0) or a column. Options may call it that too."""
        number = int((self.columns if axis else self.rows)[index])
        return f"row {number}" if axis == self.is_turned else f"column {_letters(number)}"

    def range(self) -> str:
        left, right = map(_letters, self.columns[[0, -1]])
        return f"{left}{self.rows[0]}:{right}{self.rows[-1]}"

    def corner(self) -> str:
        """The first rows and columns, as they were split."""
        shown = self.part(slice(6), slice(6))
        lines = [["", *map(_letters, shown.columns)]]
        lines += [[str(n), *shown.row(i)] for i, n in enumerate(shown.rows)]
        lines = [[c if len(c) <= 14 else c[:13] + "…" for c in line] for line in lines]
        widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "".join(
                f"  {c}{' ' * (w - _width(c))}" for c, w in zip(line, widths, strict=True)
            ).rstrip()
            for line in lines
        )


def _sliced(chosen: Any, length: int) -> Any:
    """An unbroken stretch needs no copy."""
    if isinstance(chosen, slice):
        return chosen
    at = np.arange(length)[chosen]
    return slice(at[0], at[-1] + 1) if len(at) and (np.diff(at) == 1).all() else at


def _letters(column: int) -> str:
    return str(xl_col_to_name(int(column) - 1))


def _width(text: str) -> int:
    return len(text) + sum(unicodedata.east_asian_width(c) in "WF" for c in text)
