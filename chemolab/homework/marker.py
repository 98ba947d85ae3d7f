"""Marking one student's work, question by question."""

from dataclasses import dataclass
from itertools import takewhile

from chemolab.checks import listed
from chemolab.homework.answers import AnswersTo, Conflict
from chemolab.homework.boxes import mark_boxes
from chemolab.homework.functions import UNHIDE, flaw, hides_builtins
from chemolab.homework.key import Key, Student
from chemolab.homework.matching import Submission
from chemolab.homework.pages import function_name
from chemolab.homework.plan import Item
from chemolab.homework.sandbox import CPU_SECONDS, CannotRun, Job, Results, Sandbox
from chemolab.practice.marking import Mark
from chemolab.practice.programming import Check, agrees, failed, passed
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable
from chemolab.practice.tasks import TASKS, Call
from chemolab.translation import later, say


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
                    outcome = self._by_program(item, work, tried)
                else:
                    outcome = _by_hand(item, student.question(item), work)
            except Conflict as error:
                outcome = Outcome(item, None, say("Not marked: {error}", error=error))
            except Exception as error:  # one odd answer must not cost the class its marks
                note = say("Not marked: it caused a {error}.", error=type(error).__name__)
                outcome = Outcome(item, None, note)
            outcomes.append(outcome)
        return outcomes

    def _try_programs(self, work: Submission) -> dict[Item, Results] | CannotRun:
        if isinstance(self.sandbox, CannotRun):
            return self.sandbox
        jobs, again = {}, {}
        for item, calls in self.calls.items():
            if isinstance(program := work.programs.get(item.name), list) and program:
                arguments = [[*call.arguments.values()] for call in calls]
                jobs[item] = job = Job(
                    [s.source for s in program], function_name(item.name), arguments
                )
                if hides_builtins(program):
                    again[item] = job._replace(program=[*job.program, UNHIDE])
        try:
            results = iter(self.sandbox.run([*jobs.values(), *again.values()]))
        except CannotRun as error:
            return error
        tried = {item: next(results) for item in jobs}
        # The function may have been written before another cell took the name sum or max.
        return tried | {
            i: r
            for i, r in zip(again, results, strict=True)
            if _agreeing(r, self.calls[i]) == len(self.calls[i])
        }

    def _by_program(
        self, item: Item, work: Submission, tried: dict[Item, Results] | CannotRun
    ) -> Outcome:
        name, program = function_name(item.name), work.programs.get(item.name)
        if work.page_only:
            note = say("Not marked: the page cannot hold a function, and none came in a notebook.")
            return Outcome(item, None, note, attempted=False)
        if isinstance(program, Conflict):
            raise program
        if isinstance(program, Unreadable):
            note = say("Could not read {names}.", names=name)
            return Outcome(item, 0, f"{note} {program}")
        if not program:
            note = say("The notebook has no function {name}.", name=name) if program is None else ""
            return Outcome(item, 0, note, attempted=False)
        code = "\n\n".join(statement.source for statement in program)
        if isinstance(tried, CannotRun):
            return Outcome(item, None, say("Not marked: {error}", error=tried), code=code)
        results, calls = tried[item], self.calls[item]
        if (count := _agreeing(results, calls)) == len(calls):
            return Outcome(item, item.points, code=code, check=passed(count))
        if count == len(results):
            text = later("Stopped: it ran for over {seconds} seconds, or passed another limit.")
            check = failed(calls[count], say("nothing"), count)
            return Outcome(item, 0, say(text, seconds=CPU_SECONDS), code=code, check=check)
        yours = str(results[count].get("error") or repr(results[count].get("value")))
        damage = say("Another cell with {name} has a syntax error.", name=name)
        note = flaw(program, name) or (damage if name in work.damaged else "")
        return Outcome(item, 0, note, code=code, check=failed(calls[count], yours, count))


def _agreeing(results: Results, calls: list[Call]) -> int:
    """How many calls, from the first, gave what they should."""
    pairs = zip(results, calls, strict=False)
    verdicts = (agrees(result.get("value"), call.expected) for result, call in pairs)
    return sum(takewhile(bool, verdicts))


def _by_hand(item: Item, question: Question, work: Submission) -> Outcome:
    if work.typed is None:
        answers = AnswersTo(item.label, work.answers, question.parts)
        mark = question.mark(answers, strict=False)
    else:
        answers, mark = mark_boxes(work.typed, item.label, question)
    asked = {name.lower() for name in [*mark.parts, *question.parts]}
    faults = [
        (later("Could not read {names}."), mark.unreadable),
        (later("No cell sets {names}."), [name for name in mark.parts if name not in answers]),
        (later("Nothing asks for {names}."), [n for n in answers.written if n not in asked]),
    ]
    notes = [
        say(fault, names=listed((f"{item.label}_{name[:30]}" for name in names), 4))
        for fault, names in faults
        if names
    ]
    points = round(item.points * mark.score + 1e-9, 2)  # halves go up
    return Outcome(item, points, " ".join(notes), bool(answers.written), question, answers, mark)
