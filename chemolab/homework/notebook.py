"""A student's notebook: their own numbers, and a cell for each answer."""

import json
from collections.abc import Iterator, Mapping
from textwrap import wrap
from typing import Any

from chemolab import translation
from chemolab.checks import listed
from chemolab.homework.key import Key, Student
from chemolab.homework.pages import first_line, model_answer, page
from chemolab.homework.plan import Item
from chemolab.practice.group_parts import Grouping, Merge
from chemolab.practice.number_parts import Numbers, Triangle
from chemolab.practice.parts import Choice, Part
from chemolab.practice.question import Question
from chemolab.practice.topic import OWN_TEXT, OWN_TITLE
from chemolab.translation import closed_up, later, say

Cell = dict[str, Any]
KERNEL_NAME = "Python 3 (ipykernel)"  # not said
KERNEL = {"display_name": KERNEL_NAME, "language": "python", "name": "python3"}


def notebook(key: Key, student: Student, pictures: Mapping[str, str], solved: bool) -> str:
    cells = [
        _markdown(page("opening.md", plan=key.plan, solved=solved)),
        _code(
            "# " + say("These lines tell whose work this is. Leave them as they are."),
            f"student_id = {student.id!r}",
            f"student_name = {student.name!r}",
            f"paper = {student.paper!r}",
        ),
    ]
    for item, question in key.paper(student):
        png = pictures.get(item.label)
        text = _markdown(
            page("question.md", item=item, question=question, paper=student.paper, png=png)
        )
        if png:
            text["attachments"] = {f"{item.label}.png": {"image/png": png}}
        cells += [text, *_answer_cells(item, question, solved)]
    questions = [f"    {item.label}={_shape(item, student)!r}," for item in key.plan.items]
    call = f"cl.check_answers(\n    {student.paper!r},"
    speak = [f'cl.language("{translation.code}")'] * (translation.code != "en")
    cells += [
        _markdown(page("closing.md")),
        _code("import chemolab as cl\n", *speak, call, *questions, ")"),  # not said
    ]
    numbered = [{"id": f"cell-{k}", "metadata": {}, **cell} for k, cell in enumerate(cells)]
    whole = {
        "cells": numbered,
        "metadata": {"kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(whole, ensure_ascii=False, indent=1) + "\n"


def _shape(item: Item, student: Student) -> object:
    """What the last cell needs to read the answers. It says nothing of which are right."""
    if not item.is_own:
        return item.name
    hidden = {"answer": 0, "why": "", "ties": "pairwise", OWN_TEXT: "", OWN_TITLE: ""}
    return item.name, {k: hidden.get(k, v) for k, v in student.problems[item.label].items()}


def _answer_cells(item: Item, question: Question | None, solved: bool) -> Iterator[Cell]:
    if question is None:
        advice = say("Your code goes here, ending with: {code}", code="return ...")
        empty = [first_line(item.name), f"    # {advice}", "    pass"]
        yield _code(model_answer(item.name)) if solved else _code(*empty)
        return
    for part in question.parts.values() if solved else question.form:
        labelled = not part.roomy
        comments = [
            f"# {line}"
            for text in _asked(part, labelled)
            for line in wrap(closed_up(text), 84, subsequent_indent="   ")
        ]
        yield _code(*comments, f"{item.label}_{part.name} = {_answer(part, labelled, solved)}")


def _asked(part: Part, labelled: bool) -> list[str]:
    """The prompt, and how to write the answer."""
    match part:
        case Triangle() if labelled:
            names = [f"{g} = {m}" for g, m in zip(part.columns, part.members, strict=False)]
            order = say(
                "Along each row: the distance to {columns}, in turn.",
                columns=", ".join(part.columns[:-1]),
            )
            return [part.prompt, *([", ".join(names)] if names else []), order]
        case Triangle():
            how = say("Give the entries below the diagonal, as before.")
        case Numbers() if len(part.columns) > 1:
            return [part.prompt, say("In this order: {columns}.", columns=", ".join(part.columns))]
        case Numbers():
            return [part.prompt]
        case Choice(by_name=True):
            how = say(
                "Write one of these: {choices}.", choices=listed(part.labels, len(part.labels))
            )
        case Choice():
            options = (f"  {a}. {part.label(id)}" for a, id in part.lettered.items())
            return [f"{part.prompt} {say('Give the letter.')}", *options]
        case Merge() | Grouping(one_group=True):
            how = say("Name them in braces: {example}", example="{..., ...}")
        case _:
            text = later("Give every group its own braces, a lone sample too: {example}")
            how = say(text, example="{..., ...} {...}")
    return [f"{part.prompt} {how}"]


def _answer(part: Part, labelled: bool, solved: bool) -> str:
    """Between quotes, where no way of writing a number is a syntax error."""
    entries = (
        [str(part.rounded(x)) for x in part.cells(part.right)]
        if isinstance(part, Numbers)
        else [part.written(part.right)]
    )
    if not solved:
        entries = ["?"] * len(entries)
    if not isinstance(part, Triangle):
        return json.dumps(", ".join(entries), ensure_ascii=False)
    each = iter(entries)
    rows = [
        (f"{name}:  " if labelled else "") + "  ".join(next(each) for _ in range(i))
        for i, name in enumerate(part.columns[1:], 1)
    ]
    return "\n".join(['"""', *rows, '"""'])


def _markdown(text: str) -> Cell:
    return {"cell_type": "markdown", "source": text.strip().splitlines(keepends=True)}


def _code(*lines: str) -> Cell:
    source = "\n".join(lines).splitlines(keepends=True)
    return {"cell_type": "code", "execution_count": None, "outputs": [], "source": source}
