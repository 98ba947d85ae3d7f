"""Every topic and task in the pseudo-language, which changes the words and never a mark."""

import re
from random import Random

import numpy as np
import pytest

import chemolab as cl
from chemolab import translation
from chemolab.display.player import reel
from chemolab.display.sheet_html import sheet_html
from chemolab.display.static import as_html
from chemolab.display.svg import result_svg
from chemolab.practice import known_mistakes
from chemolab.practice.attempt import Attempt
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.tasks import TASKS
from tests.homework.classroom import simulated_answers
from tests.words.pseudo import Pseudo, english_in, visible

every_topic = pytest.mark.parametrize("topic", cl.exercise_topics())
# The call that makes a question, and the Python names of its parts.
CODE = re.compile(r'<small>cl\.exercise.*?</small>|(?<=aria-label=")\w+: ')


def boxes(part, value):
    if isinstance(part, Numbers):
        return [str(part.rounded(x)) for x in part.cells(value)]
    return [value if isinstance(part, Choice) else part.written(value)]


def labelled(part, names):
    pairs = [*zip(names, boxes(part, part.right), strict=True)]
    return "; ".join(f"{name} = {number}" for name, number in reversed(pairs))


@every_topic
def test_a_sheet_and_its_remarks_leave_no_english(topic, pseudo):
    attempt = Attempt(question := cl.exercise(topic, 1))
    said = [sheet_html(attempt)]
    for name, part in question.parts.items():
        right = boxes(part, part.right)
        faulty = [boxes(part, value) for _, value in part.mistakes]
        for typed in (*faulty, ["@"] * len(right), ["77", *right[1:]], ["", *right[1:]], right):
            attempt.act("check", {name: typed})
            attempt.act("hint", {})
            said.append(sheet_html(attempt))
        said += [part.hint, *(mistake.name + mistake.advice for mistake, _ in part.mistakes)]
        for odd in (
            "1 " * 1001,
            "1, 2",
            "A=1, A=2",
            "G1",
            "G1 G6",
            [[0, 1, 2], [3, 0, 4], [5] * 3],
        ):
            said.append(question.mark({name: odd}).parts[name].remark)
    attempt.act("solution", {})
    assert english_in(visible(CODE.sub("", " ".join([*said, sheet_html(attempt)])))) == set()


@every_topic
def test_a_solution_leaves_no_english(topic, pseudo):
    if solution := cl.exercise(topic, 1).setting.solution:
        made = reel(run := solution())
        pages = [*made["frames"], as_html(run), result_svg(run)]
        assert english_in(visible(" ".join(pages))) == set()


def test_mistakes_marks_and_refusals_leave_no_english(pseudo):
    said = [f"{mistake.name} {mistake.advice}" for mistake in known_mistakes()]
    question = cl.exercise("euclidean", 1)
    said.append(repr(question.mark({"sums": [1, 2, 3]})))
    for answers in ([], {"x": 1}):
        with pytest.raises(cl.InputError) as refusal:
            question.mark(answers)
        said.append(str(refusal.value))
    assert english_in(" ".join(said), "sums nearest") == set()


@pytest.mark.parametrize("name", TASKS)
def test_a_task_leaves_no_english(name, pseudo):
    task = TASKS[name]
    calls = task.all_calls(task.problems(np.random.default_rng(1)))
    right = iter(call.expected for call in calls)
    functions = lambda *_: next(right), lambda *_: None, lambda *_: -1
    said = [cl.check(name, function, seed=1)._repr_html_() for function in functions]
    text = visible(" ".join([task.title, task.statement, *said]))
    assert english_in(text, *calls[0].arguments, "ale gin rum") == set()


@every_topic
def test_the_language_changes_no_number_order_or_mark(topic, monkeypatch):
    def marked(question):
        marks = [question.mark(answers).parts for answers in papers]
        return [{n: (m.verdicts, m.mistake, m.earned) for n, m in each.items()} for each in marks]

    early = cl.exercise(topic, 2)
    papers = [simulated_answers(early, Random(seed)) for seed in range(12)]
    for name, part in early.parts.items():
        if isinstance(part, Choice):
            for letter, id in zip("ABC", part.options, strict=False):
                papers += [early.key | {name: way} for way in (letter, id, part.label(id))]
        elif isinstance(part, Numbers) and len(part.layout.labels) > 1:
            papers.append(early.key | {name: labelled(part, part.layout.labels)})
            assert early.mark(papers[-1]).score == 1
    key, marks = early.key, marked(early)
    monkeypatch.setattr(translation, "catalogue", Pseudo())
    late = cl.exercise(topic, 2)
    assert (late.problem, late.key) == (early.problem, key)
    assert marked(late) == marked(early) == marks
    assert sheet_html(Attempt(early)) == sheet_html(Attempt(late))


@every_topic
def test_an_answer_may_use_the_words_that_are_shown(topic, pseudo):
    question = cl.exercise(topic, 2)
    for part in question.parts.values():
        if isinstance(part, Choice):
            for letter, id in zip("ABC", part.options, strict=False):
                ways = id, part.label(id), f"{letter}. {part.label(id)}"
                assert [part.read(way) for way in ways] == [[id]] * 3
        elif isinstance(part, Numbers) and len(part.layout.labels) > 1:
            assert part.read(labelled(part, part.layout.labels)) == part.read(
                question.key[part.name]
            )
