"""One page for the whole class. A student's id finds their entry in it, and unmasks it."""

import json
import re
import secrets
from base64 import b64encode
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import Any
from unicodedata import east_asian_width

from chemolab.explain.frame import Block, Cell, Frame, Grid
from chemolab.homework.boxes import samples_of
from chemolab.homework.key import Key
from chemolab.homework.pages import page
from chemolab.homework.plan import Item
from chemolab.homework.roster import folded, unpadded
from chemolab.homework.trees import tree_lines
from chemolab.practice.question import Question

PAGE = "homework.html"
ROUNDS = 5_000  # of SHA-256: a moment for a phone
PIECE = re.compile(r"(<[^>]*>|−?\d+(?:\.\d+)?)")
WIDEST = 36  # characters of a table that fit a phone
SHORT = 12  # characters; a longer piece is stored once, and referred to by its number


def question_html(item: Item, question: Question | None) -> str:
    if question is None:
        return page("boxes.html", item=item, question=None)
    return page(
        "boxes.html",
        item=item,
        question=question,
        setting=Frame("", [*map(_narrow, question.setting.blocks)]),
        tree=tree_lines(question) if question.setting.pictured else None,
        samples_of=samples_of,
    )


def _narrow(block: Block) -> Block:
    """A table that is too wide is turned, so that its columns are rows."""
    if not (isinstance(block, Grid) and len(block.header) > len(block.rows) + 1):
        return block
    columns = list(zip(map(Cell, block.header), *block.rows, strict=True))
    if sum(max(_width(cell.text) for cell in column) + 2 for column in columns) <= WIDEST:
        return block
    return Grid(block.caption, [cell.text for cell in columns[0]], columns[1:])


def _width(text: str) -> int:
    return len(text) + sum(east_asian_width(sign) in "WF" for sign in text)


def web_page(key: Key, papers: Sequence[Sequence[str]]) -> str:
    """`papers` holds the HTML of each question, for each student of the key."""
    skeletons: list[list[str | int]] = []
    own: list[list[list[Any]]] = [[] for _ in papers]
    for variants in zip(*papers, strict=True):
        alike: dict[int, dict[int, list[str]]] = defaultdict(dict)
        for k, pieces in enumerate(map(PIECE.split, variants)):
            alike[len(pieces)][k] = pieces
        for group in alike.values():
            differs = [len(set(column)) > 1 for column in zip(*group.values(), strict=True)]
            for k, pieces in group.items():
                holes = (piece for piece, hole in zip(pieces, differs, strict=True) if hole)
                own[k].append([len(skeletons), *holes])
            skeletons.append(_skeleton(next(iter(group.values())), differs))
    long = sorted({p for paper in own for _, *pieces in paper for p in pieces if len(p) > SHORT})
    numbers = {piece: number for number, piece in enumerate(long)}

    salt, entries = secrets.token_hex(16), {}
    namesakes = Counter(unpadded(student.id) for student in key.students)
    for student, paper in zip(key.students, own, strict=True):
        short = unpadded(student.id)
        secret = _stretched(
            salt, f"0{short}" if namesakes[short] == 1 else f"={folded(student.id)}"
        )
        questions = [[numbers.get(piece, piece) for piece in each] for each in paper]
        entry = {"id": student.id, "paper": student.paper, "questions": questions}
        entries[sha256(secret).hexdigest()[:24]] = _masked(entry, secret)
    data = {"salt": salt, "rounds": ROUNDS, "stem": key.stem, "skeletons": skeletons, "long": long}
    return page(PAGE, plan=key.plan, data=data | {"entries": dict(sorted(entries.items()))})


def _skeleton(pieces: Iterable[str], differs: Iterable[bool]) -> list[str | int]:
    """What all have in common, with 0 where each has a piece of their own."""
    skeleton: list[str | int] = []
    for piece, hole in zip(pieces, differs, strict=True):
        if not hole and skeleton and skeleton[-1] != 0:
            piece = f"{skeleton.pop()}{piece}"
        skeleton.append(0 if hole else piece)
    return skeleton


def _stretched(salt: str, id: str) -> bytes:
    secret = (salt + id.upper()).encode()  # JavaScript has no casefold, but agrees on capitals
    for _ in range(ROUNDS):
        secret = sha256(secret).digest()
    return secret


def _masked(entry: object, secret: bytes) -> str:
    text = json.dumps(entry, ensure_ascii=False, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 32)
    mask = b"".join(sha256(secret + b"%d" % k).digest() for k in range(len(text) // 32))
    return b64encode(bytes(a ^ b for a, b in zip(text, mask, strict=True))).decode()
