"""The boxes of the homework page, and what was typed in them as the answers of a notebook."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice

from chemolab.homework.answers import Answers, AnswersTo
from chemolab.practice.group_parts import Grouping, in_braces
from chemolab.practice.labels import squeezed
from chemolab.practice.marking import Mark
from chemolab.practice.number_parts import Numbers, Triangle
from chemolab.practice.parts import Choice, Part
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable, is_blank, plain, read_groups

ONE_WORD = re.compile(r"-?(?:\d|√|sqrt)(?:[\d.+\-*/^()√]|sqrt)*")  # which a table keeps as it is
Typed = Mapping[str, Sequence[str]]  # the boxes of q1_d0; under q1_d1.labels, its rows' labels


def samples_of(part: Grouping) -> list[str]:
    return [name for name in part.names if not re.fullmatch(r"G?[0-9]+", name)]


def mark_boxes(typed: Typed, label: str, question: Question) -> tuple[AnswersTo, Mark]:
    """A table's size follows from the student's own merges, so each marking settles one more."""
    form = {part.name: part for part in question.form}
    names = next((samples_of(part) for part in form.values() if isinstance(part, Grouping)), [])
    parts, answers = form | question.parts, Answers()
    for _ in form:
        before = answers
        answers = {name: [boxes] for name, boxes in typed.items() if "." not in name}
        for part in parts.values():
            name = f"{label}_{part.name}".lower()
            heads = [_head(each, names) for each in typed.get(f"{name}.labels", ())[1:]]
            answers[name] = [_answer(part, typed.get(name, ()), heads)]
        if answers == before:
            break
        mark = question.mark(given := AnswersTo(label, answers, question.parts), strict=False)
        if not any(part.roomy for part in form.values()):
            break
        parts = form | question.parts | {name: each.part for name, each in mark.parts.items()}
    return given, mark


def _answer(part: Part, boxes: Sequence[str], heads: Sequence[str]) -> object:
    if all(map(is_blank, boxes)):
        return ""
    if isinstance(part, Choice):  # the page sends the letter
        return part.lettered.get(boxes[0], boxes[0])
    if not isinstance(part, Numbers):
        return boxes[0]
    filled = max(i for i, box in enumerate(boxes, 1) if not is_blank(box))
    cells = iter(boxes[: max(filled, part.size)])  # without the spare boxes
    if not isinstance(part, Triangle):
        return list(cells)
    rows = [row for size in range(1, filled + len(part.columns)) if (row := [*islice(cells, size)])]
    heads = [*heads, *[""] * len(rows)]
    lines = zip(heads, ([_entry(part, box) for box in row] for row in rows), strict=False)
    return "\n".join("  ".join([head, *row]).strip() for head, row in lines)


def _head(label: str, names: Sequence[str]) -> str:
    """G6, g6 or 6; or the members, in any order. What is neither is passed over."""
    if number := re.match(r"G?([0-9]+)", squeezed(label[:80]).upper()):
        return f"G{number[1]}:"
    try:
        members = {name for group in read_groups(label[:80], names) for name in group}
    except Unreadable:
        return ""
    return in_braces(members, names) + ":"


def _entry(part: Part, box: str) -> str:
    """One word, so that a space or a comma in a box cannot move the numbers after it."""
    try:
        if is_blank(box):
            return "?"
        value, word = part.read_cell(box), plain(box)
    except Unreadable:
        return "#"
    return word if ONE_WORD.fullmatch(word) else repr(value)
