"""How mistakes are told apart, worded and named."""

from dataclasses import replace
from random import Random

import pytest

import chemolab as cl
from chemolab.practice import known_mistakes
from chemolab.practice import mistakes as known
from chemolab.practice import topic as topics
from chemolab.practice.mistakes import Mistake
from chemolab.practice.question import Question
from tests.practice.strategies import CALCULATIONS, variants
from tests.practice.test_topics import student

BUILT_IN = known_mistakes()


def test_a_mistake_has_an_id_that_no_other_has():
    assert (known.ZERO_PASSES.id, known.TOO_COARSE.id) == ("zero_passes", "too_coarse")
    questions = [cl.exercise(topic, 1) for topic in cl.exercise_topics()]
    used = [m for q in questions for part in q.parts.values() for m, _ in part.mistakes]
    words = {(m.id, m.name, m.advice) for m in [*used, *BUILT_IN]}
    assert len(words) == len({id for id, *_ in words if id})
    assert {m.id for m in used if not m.is_idea} <= {m.id for m in BUILT_IN}
    assert "same_times.equal_peaks" in {m.id for m in used if m.is_idea}


def test_a_mistake_with_no_id_gets_one_from_its_words():
    one, again, other = (Mistake("Slip", advice, 1) for advice in ("Add.", "Add.", "Divide."))
    assert one.id == again.id != other.id and one == again != other


@pytest.mark.parametrize("mistake", BUILT_IN, ids=lambda mistake: mistake.id)
def test_a_name_says_what_was_done_and_the_advice_what_to_do(mistake):
    orders = "Add Choose Correct Count Divide Give Go Keep Leave Make Measure Merge Move Multiply"
    orders += " Put Raise Round Saturate Square Start Stop Subtract Take Undo Use Work Write"
    assert {"was", "were"} & {*mistake.name.split()}
    assert mistake.advice.split()[0] in orders.split()
    assert mistake.remark == f"Your mistake: {mistake.name}. What to do: {mistake.advice}"


def test_a_wrong_idea_is_answered_and_not_called_a_step_to_redo():
    mark = cl.exercise("distances_concepts", 1).mark({"idea1": "equal_peaks"})
    assert mark.parts["idea1"].remark.startswith("Not so. Reading at common times")


MACHINE = {"X": [[1, 2], [2, 1], [0, 3], [3, 3]], "start": [1, -2, 1]}  # Y1 scores −2
AT_ZERO = MACHINE | {"start": [1, -1, 1]}
LINE = {"x": [0, 2], "y": [2, 6], "start": [0, 0], "beta": 0.5}  # the gradient is (−6, −4)
# h = (0.731, 0.378), net = −0.024, o = 0.494, δ(o) = −0.126, δ(h) = (−0.025, 0.059)
NET = {"x": [1, 1], "hidden": [[0.5, 0.5], [0.5, -1]], "out": [1, -2], "target": 1}
CHAIN = {"W": [[1, 1], [5, 5], [9, 9]], "x": [3, 2]}  # U1 wins


@pytest.mark.parametrize(
    ("topic", "problem", "part", "answer", "id"),
    [
        ("learning_machine", MACHINE, "alpha2", [1, -2, 1], "not_corrected"),
        ("learning_machine", AT_ZERO, "alpha2", [1, -1, 1], "zero_passes"),
        ("momentum", LINE, "w1", [6, 4], "whole_gradient"),
        ("backprop", NET, "output", -0.024, "output_not_squashed"),
        ("backprop", NET, "new_output", [1.092, -1.952], "whole_delta"),
        ("backprop", NET, "new_hidden", [0.525, 0.525, 0.441, -1.059], "whole_delta"),
        ("kohonen", CHAIN, "fractions", [1, 0.607, 0.135], "no_rate"),
        ("kohonen", CHAIN, "U1", [3, 2], "no_rate"),
    ],
)
def test_a_slip_made_on_paper_is_named(topic, problem, part, answer, id):
    question = Question(topic, problem)
    mark = question.mark(question.key | {part: answer})
    assert (mark.first_wrong, mark.parts[part].mistake.id) == (part, id)


@pytest.mark.parametrize("topic", CALCULATIONS)
def test_naming_a_slip_changes_no_mark(topic, monkeypatch):
    def marks():
        marked = (question.mark(answers).parts.values() for question, answers in papers)
        return [[(m.verdicts, m.earned, m.followed) for m in parts] for parts in marked]

    def erring(part):
        return rng.choice([part.right, *(value for _, value in part.mistakes)])

    rng = Random(0)
    papers = [(question, student(question, erring)) for question in variants(topic, count=30)]
    named, send = marks(), topics.next_part

    def without_slips(steps, value):
        part = send(steps, value)
        return part and replace(part, mistakes=[m for m in part.mistakes if not m[0].is_slip])

    monkeypatch.setattr(topics, "next_part", without_slips)
    assert marks() == named
