"""Marking one notebook, question by question."""

from dataclasses import dataclass

from chemolab.homework.answers import AnswersTo, Conflict
from chemolab.homework.functions import forbidden
from chemolab.homework.key import Key, Student
from chemolab.homework.matching import Program, Submission
from chemolab.homework.pages import function_name
from chemolab.homework.plan import Item
from chemolab.homework.sandbox import CPU_SECONDS, CannotRun, Job, Results, Sandbox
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
        tried = self._try_programs(work)
        outcomes = []
        for item in self.key.plan.items:
            try:
                if item.is_task:
                    outcome = self._by_program(item, work.programs.get(item.name), tried)
                else:
                    outcome = _by_hand(item, student.question(item), work)
            except Conflict as error:
                outcome = Outcome(item, None, f"Not marked: {error}")
            except Exception as error:  # one odd answer must not cost the class its marks
                outcome = Outcome(item, None, f"Not marked: it caused a {type(error).__name__}.")
            outcomes.append(outcome)
        return outcomes

    def _try_programs(self, work: Submission) -> dict[Item, Results] | CannotRun:
        jobs = {}
        for item, calls in self.calls.items():
            if isinstance(program := work.programs.get(item.name), list) and program:
                arguments = [[*call.arguments.values()] for call in calls]
                jobs[item] = Job([s.source for s in program], function_name(item.name), arguments)
        if isinstance(self.sandbox, CannotRun):
            return self.sandbox
        try:
            return dict(zip(jobs, self.sandbox.run([*jobs.values()]), strict=True))
        except CannotRun as error:
            return error

    def _by_program(
        self, item: Item, program: Program | None, tried: dict[Item, Results] | CannotRun
    ) -> Outcome:
        name = function_name(item.name)
        if isinstance(program, Conflict):
            raise program
        if isinstance(program, Unreadable):
            return Outcome(item, 0, f"Could not read {name}. {program}")
        if not program:
            note = f"The notebook has no function {name}." if program is None else ""
            return Outcome(item, 0, note, attempted=False)
        code = "\n\n".join(statement.source for statement in program)
        if isinstance(tried, CannotRun):
            return Outcome(item, None, f"Not marked: {tried}", code=code)
        results, calls = tried[item], self.calls[item]
        for count, call in enumerate(calls):
            if count == len(results):
                note = f"Stopped: it ran for over {CPU_SECONDS} seconds, or passed another limit."
                return Outcome(item, 0, note, code=code, check=failed(call, "nothing", count))
            if not agrees(results[count].get("value"), call.expected):
                yours = results[count].get("error") or repr(results[count].get("value"))
                note = f"It may not use {listed(used)}." if (used := forbidden(program)) else ""
                return Outcome(item, 0, note, code=code, check=failed(call, str(yours), count))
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
