"""A student's page: their answers, where they first went wrong, and the worked solution."""

from collections.abc import Iterator
from typing import Any

from markupsafe import Markup

from chemolab.display.html import frame_html
from chemolab.explain.story import place_of, story_of
from chemolab.homework.key import Key
from chemolab.homework.marker import Outcome
from chemolab.homework.pages import page
from chemolab.homework.plan import Plan
from chemolab.homework.results import Result
from chemolab.homework.storage import file_name
from chemolab.homework.trees import tree_lines
from chemolab.practice.marking import PartMark
from chemolab.practice.parts import Choice, Part
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable, Written


def feedback_file(key: Key, id: str) -> str:
    """Where a student's page lies among the marks."""
    return f"feedback/{key.stem}_{file_name(id)}.html"


def feedback_page(plan: Plan, result: Result) -> str:
    return page(
        "feedback.html",
        plan=plan,
        result=result,
        worked=_worked,
        shown=lambda mark: [_shown(mark.part, cell) for cell in mark.given],
        typed=_typed,
        tree_lines=tree_lines,
    )


def _worked(question: Question) -> Iterator[Markup]:
    if run := question.solved:
        story = story_of(run)
        count = question.setting.last_step or len(run.steps)
        yield from (frame_html(story.frame(k), place_of(k, count)) for k in range(count + 1))
        if not question.setting.last_step and (closing := story.closing()):
            yield frame_html(closing)


def _shown(part: Part, cell: Any) -> str:
    if cell is None or isinstance(cell, Unreadable):
        return ""
    if isinstance(cell, float):
        return (cell.text if isinstance(cell, Written) else f"{cell:.10g}").replace("-", "−")
    return str(part.label(cell) if isinstance(part, Choice) else part.written(cell))


def _typed(outcome: Outcome, mark: PartMark) -> str:
    """What was written, where it could not be read."""
    answer = outcome.answers.get(mark.part.name) if outcome.answers else None
    if isinstance(answer, Unreadable):
        return ""
    try:
        return str(answer).strip()[:300]
    except ValueError:  # a number with thousands of digits
        return ""
