"""The class report: where the points were lost, and what to teach again."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean, median

import numpy as np

from chemolab.homework.feedback import feedback_file
from chemolab.homework.key import Key
from chemolab.homework.marker import Outcome
from chemolab.homework.matching import Submission
from chemolab.homework.pages import page
from chemolab.homework.results import STATUSES, Result, tally
from chemolab.practice.mistakes import Mistake
from chemolab.practice.parts import Choice
from chemolab.translation import say


@dataclass
class Step:
    prompts: set[str] = field(default_factory=set)
    verdicts: Counter[str] = field(default_factory=Counter)  # of all students' cells
    first_wrong: int = 0  # students who left the right path here

    def asks(self, number: int) -> str:
        """What the papers ask here, without the numbers in which they differ."""
        for ways in (self.prompts, {re.sub(r"\d+(\.\d+)?", "…", each) for each in self.prompts}):
            if len(ways) == 1:
                return min(ways)
        return say("step {number}", number=number)


class Findings:
    """What the class's papers show. It is gathered paper by paper, so that none need be kept."""

    def __init__(self) -> None:
        self.steps: dict[str, dict[str, Step]] = defaultdict(lambda: defaultdict(Step))  # by label
        self.made: dict[Mistake, list[tuple[str, int]]] = defaultdict(list)  # who, and where
        self.names: dict[Mistake, str] = {}

    def add(self, result: Result) -> None:
        for each in result.outcomes:
            if each.item.label in result.points:
                self._count(each, self.steps[each.item.label])
            for part in each.mark.parts.values() if each.mark else ():
                if mistake := part.mistake:
                    self.made[mistake].append((result.student.id, each.item.number))
                    if mistake.is_idea and isinstance(part.part, Choice):  # it goes by its words
                        self.names[mistake] = f"“{part.part.label(part.given[0])}”"

    def _count(self, each: Outcome, steps: dict[str, Step]) -> None:
        if each.mark and each.question:
            for name, part in each.question.parts.items():
                steps[name].prompts.add(part.prompt)
                steps[name].first_wrong += each.mark.first_wrong == name
                if name in each.mark.parts:
                    steps[name].verdicts.update(each.mark.parts[name].verdicts)
        elif each.points is not None:
            verdict = "right" if each.points else "wrong" if each.code else "blank"
            steps[""].prompts.add(say("function"))
            steps[""].verdicts[verdict] += 1

    def commonest(self) -> list[tuple[str, Mistake, int, list[int]]]:
        """The known mistakes: each one's name, how many students made it, and where."""
        rows = [
            (self.names.get(m, m.name), m, len({id for id, _ in by}), sorted({q for _, q in by}))
            for m, by in self.made.items()
        ]
        return sorted(rows, key=lambda row: -row[2])[:10]


def class_report(
    key: Key,
    results: Sequence[Result],
    found: Findings,
    strays: Sequence[Submission],
    lms: Sequence[str],
) -> str:
    """`lms` is what there is to say of the files for the LMS."""
    plan = key.plan
    totals = [result.total for result in results if result.total is not None]
    counts, edges = np.histogram(totals, 10, (0, plan.points))
    scores = {i: [r.points[i.label] for r in results if i.label in r.points] for i in plan.items}
    return page(
        "report.html",
        plan=plan,
        results=results,
        strays=strays,
        lms=lms,
        pages={student.id: feedback_file(key, student.id) for student in key.students},
        tally=tally(results),
        STATUSES=STATUSES,
        middle=(round(mean(totals), 1), round(median(totals), 1)) if totals else None,
        spread=[*zip(edges.tolist(), counts.tolist(), strict=False)],
        questions=[
            (item, mean(points), len(points), [*found.steps[item.label].values()])
            for item, points in scores.items()
            if points
        ],
        mistakes=found.commonest(),
    )
