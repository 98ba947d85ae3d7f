"""The templates of homework's notebooks and pages, and what they share."""

import inspect
import re
from functools import cache
from pathlib import Path

from jinja2 import FileSystemLoader

from chemolab.display.html import ASSETS, TEMPLATES, frame_html, render
from chemolab.explain.frame import Frame
from chemolab.homework import model_answers
from chemolab.practice.feedback import key_in_words
from chemolab.practice.number_parts import Triangle
from chemolab.practice.parts import Part
from chemolab.practice.question import Question
from chemolab.practice.tasks import TASKS
from chemolab.translation import closed_up, later, say, say_count

FOR_TABLES = later(
    "Number each new cluster on from the last G. In every table, order the clusters by their "
    "first member, as the samples are listed."
)
FOR_SPARE = later("There may be room for more steps than you need. Leave the rest blank.")
_source = cache(inspect.getsource)


def function_name(task: str) -> str:
    return f"my_{task}"


def model_answer(task: str) -> str:
    remark = say(model_answers.REMARKS.get(task, ""))
    return _source(getattr(model_answers, function_name(task))).strip() + (
        remark and f"  # {remark}"
    )


@cache
def first_line(task: str) -> str:
    name = function_name(task)
    return f"def {name}({', '.join(inspect.signature(getattr(model_answers, name)).parameters)}):"


def worth(points: float) -> str:
    count = 2 if points % 1 else int(points)  # a fraction takes the plural
    return say_count("{points:g} point", "{points:g} points", count, points=points)


def unlabelled(question: Question) -> list[Part]:
    """The tables that follow a merge. Their labels would give that merge away."""
    return [part for part in question.form if part.roomy and isinstance(part, Triangle)]


def as_markdown(text: object) -> str:
    """Text that stays text. The spans keep MathJax from pairing two dollar signs."""
    return re.sub(
        r"[\\`*\[\]<>&|~#$]|(?<!\w)_", lambda m: f"<span>&#{ord(m[0])};</span>", str(text)
    )


PAGES = TEMPLATES.overlay(
    loader=FileSystemLoader([Path(__file__).parent / "assets", ASSETS]),
    autoescape=lambda name: name is not None and name.endswith(".html"),
)
PAGES.filters = PAGES.filters | {
    "md": as_markdown,
    "closed_up": closed_up,
    "kind": lambda thing: type(thing).__name__,
}
PAGES.globals = PAGES.globals | {
    "FOR_TABLES": FOR_TABLES,
    "FOR_SPARE": FOR_SPARE,
    "TASKS": TASKS,
    "given": lambda question: frame_html(Frame("", question.setting.blocks)),
    **{helper.__name__: helper for helper in (key_in_words, model_answer, unlabelled, worth)},
}


def page(template: str, **values: object) -> str:
    unescaped = {"say": say} if template.endswith(".md") else {}
    return str(render(PAGES.get_template(template), **values | unescaped))
