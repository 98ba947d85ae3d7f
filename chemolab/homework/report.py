"""The class report: where the points were lost, and what to teach again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import mean, median
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from chemolab.display.svg import drawing, inline_svg, page_figure
from chemolab.explain.drawing import BLUE, GREY, ORANGE, PAPER, label_axes, name_ticks, one_panel
from chemolab.homework.feedback import feedback_file
from chemolab.homework.key import Key
from chemolab.homework.marker import Outcome
from chemolab.homework.matching import Submission
from chemolab.homework.pages import page
from chemolab.homework.plan import Item, Plan
from chemolab.homework.results import STATUSES, Result, tally
from chemolab.practice.mistakes import Mistake
from chemolab.practice.parts import Choice
from chemolab.translation import later, say, say_in

# Each verdict's name, colour and hatching.
VERDICTS = {
    "right": (later("right"), BLUE, ""),
    "carried": (later("right from own numbers"), "#56b4e9", ".."),
    "wrong": (later("wrong"), ORANGE, "//"),
    "blank": (later("blank or unreadable"), GREY, ""),
}


@dataclass
class Step:
    verdicts: Counter[str] = field(default_factory=Counter)  # of all students' cells
    first_wrong: int = 0  # students who left the right path here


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
            for name in each.question.parts:
                steps[name].first_wrong += each.mark.first_wrong == name
                if name in each.mark.parts:
                    steps[name].verdicts.update(each.mark.parts[name].verdicts)
        elif each.points is not None:
            verdict = "right" if each.points else "wrong" if each.code else "blank"
            steps[say("function")].verdicts[verdict] += 1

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
    plan, steps = key.plan, {item: found.steps[item.label] for item in key.plan.items}
    totals = [result.total for result in results if result.total is not None]
    scores = {i: [r.points[i.label] for r in results if i.label in r.points] for i in plan.items}
    with drawing():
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
            overview=_overview(plan, totals, scores) if any(scores.values()) else "",
            questions=[
                (item, scores[item], steps[item], _by_step(steps[item])) for item in plan.items
            ],
            mistakes=found.commonest(),
        )


def _overview(plan: Plan, totals: list[float], scores: dict[Item, list[float]]) -> Markup:
    figure = page_figure()
    figure.set_size_inches(9.5, max(2.6, 0.9 + 0.3 * len(scores)))
    left, right = figure.subplots(1, 2)
    left.hist(totals, np.linspace(0, plan.points, 11).tolist(), color=BLUE, edgecolor=PAPER)
    left.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    label_axes(left, say_in("marks", "points"), say("students"), say("Totals"))
    shares = [mean(points) / item.points if points else np.nan for item, points in scores.items()]
    bars = right.barh(range(len(shares)), shares, 0.7, color=BLUE)
    right.bar_label(bars, fmt="{:.0%}", padding=3)
    _as_shares(right, [item.column.replace("_", " ") for item in scores])
    label_axes(right, say("mean share of the points"), title=say("By question"))
    return inline_svg(figure, say("The spread of the totals, and the mean score on each question."))


def _by_step(steps: dict[str, Step]) -> Markup:
    if not steps:
        return Markup()
    ax = one_panel(figure := page_figure(), 9.5, 0.7 + 0.28 * len(steps))
    start = np.zeros(len(steps))
    for verdict, (name, colour, hatch) in VERDICTS.items():
        counts = [step.verdicts for step in steps.values()]
        found = [c[verdict] + c["unreadable"] * (verdict == "blank") for c in counts]
        share = np.divide(found, [c.total() or 1 for c in counts])
        look: dict[str, Any] = {"color": colour, "hatch": hatch, "edgecolor": PAPER}
        ax.barh(range(len(steps)), share, 0.7, start, label=say(name), **look)
        start += share
    _as_shares(ax, list(steps))
    figure.legend(loc="outside upper right", ncols=4)
    return inline_svg(figure, say("For each step, the shares of right, wrong and missing answers."))


def _as_shares(ax: Axes, names: list[str]) -> None:
    name_ticks(ax.yaxis, names)
    ax.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
