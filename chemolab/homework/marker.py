"""Marking one notebook, question by question."""

from dataclasses import dataclass

from chemolab.homework.answers import AnswersTo, Conflict
from chemolab.homework.functions import forbidden
from chemolab.homework.key import Key, Student
from chemolab.homework.matching import Program, Submission
from chemolab.homework.pages import function_name
from chemolab.homework.plan import Item
from chemolab.homework.sandbox import CPU_SECONDS, CannotRun, Sandbox
from chemolab.inputs import listed
from chemolab.practice.marking import Mark
from chemolab.practice.programming import Check, agrees, failed, passed
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable
from chemolab.practice.tasks import TASKS


@dataclass(frozen=True)
class Outcome:
    item: Item
    points: float | None  # None if it could not be marked
    note: str = ""  # for the teacher and the student alike
    attempted: bool = True
    question: Question | None = None
    answers: AnswersTo | None = None
    mark: Mark | None = None
    code: str = ""
    check: Check | None = None


class Marker:
    def __init__(self, key: Key, sandbox: Sandbox | CannotRun) -> None:
        self.key, self.sandbox = key, sandbox
        self.calls = {
            item: TASKS[item.name].all_calls(key.trials[item.label])
            for item in key.plan.items
            if item.is_task
        }

    def mark(self, student: Student, work: Submission) -> list[Outcome]:
        return [self._outcome(item, student, work) for item in self.key.plan.items]

    def _outcome(self, item: Item, student: Student, work: Submission) -> Outcome:
        try:
            if item.is_task:
                return self._by_program(item, work.programs.get(item.name))
            return _by_hand(item, student.question(item), work)
        except (Conflict, CannotRun) as error:
            return Outcome(item, None, f"Not marked: {error}")
        except Exception as error:  # one odd answer must not cost the class its marks
            return Outcome(
                item, None, f"Not marked: it stopped the marker ({type(error).__name__})."
            )

    def _by_program(self, item: Item, program: Program | None) -> Outcome:
        name = function_name(item.name)
        if isinstance(program, Conflict):
            raise program
        if isinstance(program, Unreadable):
            return Outcome(item, 0, f"Could not read {name}. {program}")
        if not program:
            note = f"The notebook has no function {name}." if program is None else ""
            return Outcome(item, 0, note, attempted=False)
        sources, calls = [statement.source for statement in program], self.calls[item]
        code = "\n\n".join(sources)
        if modules := forbidden(program):
            return Outcome(item, 0, f"It uses {listed(modules)}, which is not allowed.", code=code)
        if isinstance(self.sandbox, CannotRun):
            raise CannotRun(self.sandbox)
        results = self.sandbox.run(sources, name, [[*call.arguments.values()] for call in calls])
        for count, call in enumerate(calls):
            if count == len(results):
                note = f"Stopped: it ran for over {CPU_SECONDS} seconds, or passed another limit."
                return Outcome(item, 0, note, code=code, check=failed(call, "nothing", count))
            if not agrees(results[count].get("value"), call.expected):
                yours = results[count].get("error") or repr(results[count].get("value"))
                return Outcome(item, 0, code=code, check=failed(call, str(yours), count))
        return Outcome(item, item.points, code=code, check=passed(len(calls)))


def _by_hand(item: Item, question: Question, work: Submission) -> Outcome:
    answers = AnswersTo(item.label, work.answers, question.parts)
    mark = question.mark(answers, strict=False)
    asked = {name.lower() for name in [*mark.parts, *question.parts]}
    faults = {
        "Could not read": mark.unreadable,
        "No cell sets": [name for name in mark.parts if name not in answers],
        "Nothing asks for": [n for n, given in answers.items() if n not in asked and given],
    }
    notes = [
        f"{fault} {listed((f'{item.label}_{name[:30]}' for name in names), 4)}."
        for fault, names in faults.items()
        if names
    ]
    attempted = any(value is not None for value in answers.values())
    points = round(item.points * mark.score + 1e-9, 2)  # halves go up
    return Outcome(item, points, " ".join(notes), attempted, question, answers, mark)
