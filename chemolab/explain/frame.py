"""A worked step as plain data. Pages, terminals and players all show this one shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from chemolab.explain.notation import as_plain_text
from chemolab.translation import closed_up, say

Tone = Literal["plain", "aside", "caution", "key"]  # a key explains the figure
Mark = Literal["", "chosen", "new", "faint", "blank"]  # being "chosen" is itself an outcome


@dataclass(frozen=True)
class Sentence:
    text: str
    outcome: bool = False  # "predict first" hides what is an outcome
    tone: Tone = "plain"

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", closed_up(self.text))


@dataclass(frozen=True)
class Formula:
    """A general rule, in symbols. It never holds users' text."""

    source: str  # TeX; one with words in it is marked with `later`

    @property
    def tex(self) -> str:
        return say(self.source)

    @property
    def text(self) -> str:
        return as_plain_text(self.tex)


@dataclass(frozen=True)
class Working:
    """A chain of equals with the numbers put in, from a name to a result. Always an outcome."""

    sides: Sequence[str]

    @property
    def text(self) -> str:
        return " = ".join(self.sides)


@dataclass(frozen=True)
class Cell:
    text: str = ""
    outcome: bool = False
    mark: Mark = ""
    note: str = ""  # small print beside a heading
    share: float | None = None  # from 0 to 1, drawn as a bar


@dataclass(frozen=True)
class Grid:
    """A table. The first cell of each row heads it. Grids in a row stand side by side."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    outcome: bool = False


Block = Sentence | Formula | Working | Grid


@dataclass(frozen=True)
class Frame:
    title: str
    blocks: Sequence[Block]
    question: str = ""  # what a class is asked before it sees the outcome
    recalled: str = ""  # said before the question; it holds an earlier step's outcome
