"""Millions of cells as one run of bytes. A cell becomes a string only when it is looked at."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from chemolab.checks import InputError
from chemolab.translation import say

BETWEEN = "\0"  # the cells of a line
MOST_CELLS = 5_000_000


def separators(lines: list[str]) -> list[int]:
    """How many each line has, unless the lines span too many cells."""
    counts = [line.count(BETWEEN) for line in lines]
    if len(lines) * (max(counts, default=0) + 1) > MOST_CELLS:
        raise InputError(
            say("Its rows and columns span more than {most:,} cells.", most=MOST_CELLS)
        )
    return counts


@dataclass(frozen=True)
class Texts:
    """Indexed like an array of strings."""

    data: bytes
    bounds: np.ndarray  # cell c is between the separators at bounds[c] and bounds[c + 1]
    at: np.ndarray  # which cell is in each place

    @classmethod
    def of(cls, lines: list[str]) -> "Texts":
        most = max(counts := separators(lines), default=0)
        even = (line + BETWEEN * (most - count) for line, count in zip(lines, counts, strict=True))
        data = BETWEEN.join(["", *even, ""]).encode(errors="replace")
        bounds = np.flatnonzero(np.frombuffer(data, np.uint8) == 0)
        return cls(data, bounds, np.arange(len(bounds) - 1).reshape(-1, most + 1))

    def __getitem__(self, index: Any) -> Any:
        at = self.at[index]
        cells = self.cells(np.ravel(at))
        return np.fromiter(cells, object, len(cells)).reshape(at.shape) if at.ndim else cells[0]

    def cells(self, at: np.ndarray) -> list[str]:
        starts, lengths = self.bounds[at], self.bounds[at + 1] - self.bounds[at]
        places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(
            lengths.sum()
        )
        return bytes(np.frombuffer(self.data, np.uint8)[places]).decode().split(BETWEEN)[1:]

    def placed(self, at: np.ndarray) -> "Texts":
        return replace(self, at=at)

    def holding(self, character: str) -> np.ndarray:
        if character.encode() not in self.data:
            return np.zeros(self.at.shape, bool)
        found = np.frombuffer(self.data, np.uint8)[:-1] == ord(character)
        return np.asarray(np.logical_or.reduceat(found, self.bounds[:-1])[self.at])
