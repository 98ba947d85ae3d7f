"""A paper or its key as plain data. The page to print and the Word file both show this shape."""

from collections.abc import Sequence
from dataclasses import dataclass

from chemolab.explain.frame import Block, Grid


@dataclass(frozen=True)
class Picture:
    png: str  # in base 64
    description: str
    width: float  # in cm


@dataclass(frozen=True)
class Step:
    """What is asked. It has tables to fill in, options to choose from, or else a line."""

    prompt: str
    tables: Sequence[Grid] = ()  # a box to write in is marked "blank", and a key's answer "new"
    options: Sequence[str] = ()
    answer: str = ""  # in a key, what goes on the line
    marks: str = ""
    name: str = ""  # of the one number that is asked, whose line then follows the prompt


@dataclass(frozen=True)
class Room:
    """A frame to write in, under any code that is given."""

    lines: int
    code: str = ""
    caption: str = ""


Piece = Block | Picture | Step | Room


@dataclass(frozen=True)
class Section:
    heading: str
    points: str
    pieces: Sequence[Piece]


@dataclass(frozen=True)
class Paper:
    title: str
    whose: str  # the student, or the version
    sections: Sequence[Section]
    front: Sequence[Block] = ()
    blanks: Sequence[str] = ()  # what a student fills in at the top, such as their name
    number: str = ""  # that the homework's key knows it by
