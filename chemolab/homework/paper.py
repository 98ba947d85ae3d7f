"""What a printed question and its key hold, for homework and exams alike.

A question is made from `Question.form`, whose steps and sizes say nothing of the answers.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from markupsafe import Markup

from chemolab.display.paper import Paper, Picture, Piece, Room, Section, Step
from chemolab.explain.frame import Cell, Formula, Grid, Sentence
from chemolab.explain.story import story_of
from chemolab.homework import figures
from chemolab.homework.key import Student
from chemolab.homework.pages import FOR_SPARE, FOR_TABLES, first_line, model_answer, page, worth
from chemolab.homework.plan import Item, Plan
from chemolab.homework.trees import tree_lines
from chemolab.practice.feedback import key_in_words
from chemolab.practice.number_parts import Numbers, Triangle
from chemolab.practice.parts import Choice, Part
from chemolab.practice.question import Question
from chemolab.practice.tasks import TASKS
from chemolab.translation import say

BLANK = Cell(mark="blank")
MOST_COLUMNS = 9  # of boxes in a row
Dealt = Sequence[tuple[Item, Question | None]]


def sheets(plan: Plan, student: Student, dealt: Dealt, pngs: dict[str, str]) -> tuple[Paper, Paper]:
    """A student's homework and its key. There is one for each of a class, so they save paper."""
    whose, title = f"{student.id} · {student.name}", say("{title}: key", title=plan.title)
    asked = [posed(item, question, pngs.get(item.label, "")) for item, question in dealt]
    front = [*map(Sentence, plan.instructions.splitlines())]
    return (
        Paper(plan.title, whose, asked, front, number=student.paper),
        Paper(title, whose, [answered(item, question) for item, question in dealt]),
    )


def posed(item: Item, question: Question | None, png: str, for_exam: bool = False) -> Section:
    if question is None:
        room = Room(16 if for_exam else 6, first_line(item.name))
        return _section(item, [Sentence(TASKS[item.name].statement), room])
    form = question.form
    is_tree = any(part.roomy and isinstance(part, Triangle) for part in form)
    has_spare = is_tree or any(part.spare for part in form)
    remarks = [question.precision, say(FOR_TABLES) * is_tree, say(FOR_SPARE) * has_spare]
    pieces: list[Piece] = [*question.setting.blocks]
    if png:
        pieces.append(Picture(png, say("The figure that goes with the table"), 9))
    if any(remarks):
        pieces.append(Sentence(" ".join(filter(None, remarks)), tone="aside"))
    pieces += _steps(form, {})
    if question.setting.ends_on_tree:
        pieces.append(Sentence(say("Draw the dendrogram. Name the samples, and mark a scale.")))
        pieces.append(Picture(figures.empty_axes(question), say("Empty axes for the tree"), 13))
    if for_exam and (boxes := sum(p.size for p in form if isinstance(p, Numbers))):
        caption = say("Your working for question {number}:", number=item.number)
        pieces.append(Room(min(3 + boxes // 4, 8), caption=caption))
    return _section(item, pieces)


def answered(item: Item, question: Question | None, for_exam: bool = False) -> Section:
    if question is None:
        return _section(item, [Room(0, model_answer(item.name))])
    pieces: list[Piece] = [*question.setting.blocks, *_rules(question)] if for_exam else []
    pieces += _steps([*question.parts.values()], marks(question, item.points))
    if question.setting.ends_on_tree:
        pieces.append(Sentence(say("The dendrogram. Its marks are those of the heights.")))
        if for_exam:
            pieces.append(Picture(figures.tree(question, 200), say("The finished tree"), 9))
        else:  # a class's keys are only a page, and matplotlib would take seconds over them
            pieces.append(Sentence(Markup(page("key_tree.html", tree=tree_lines(question)))))
    return _section(item, pieces)


def marks(question: Question, points: float) -> dict[str, float]:
    """Each box counts the same, as in marking. The running total is rounded, so they add up."""
    counts = [*accumulate((p.size for p in question.parts.values()), initial=0)]
    totals = [round(points * (count / counts[-1]) + 1e-9, 2) for count in counts]
    return {
        name: round(b - a, 2) for name, (a, b) in zip(question.parts, pairwise(totals), strict=True)
    }


def _section(item: Item, pieces: list[Piece]) -> Section:
    return Section(f"{item.number}. {item.title}", worth(item.points), pieces)


def _rules(question: Question) -> list[Formula]:
    """The formulas that the worked solution uses, and the question does not state."""
    if question.setting.pictured or not question.solved:
        return []
    story = story_of(question.solved)
    steps = [0, *story.played()[: question.setting.last_step]]
    used = {b: b for k in steps for b in story.frame(k).blocks if isinstance(b, Formula)}
    return [formula for formula in used if formula not in question.setting.blocks]


def _steps(parts: Sequence[Part], earned: dict[str, float]) -> Iterator[Step]:
    """With marks, it is the key. Many like steps in a row, as of a training, are one table."""
    steps: list[list[Part]] = []
    for part in parts:
        if part.beside and steps:
            steps[-1].append(part)
        else:
            steps.append([part])
    for shape, alike in groupby(steps, key=_shape):
        series = list(alike)
        if shape and len(series) > 2:
            yield Step("", [_series(series, earned)])
        else:
            yield from (_step(part, earned) for step in series for part in step)


def _shape(step: list[Part]) -> list[int]:
    sizes = [len(part.columns) for part in step if type(part) is Numbers]
    return sizes if len(sizes) == len(step) > 1 and sum(sizes) <= MOST_COLUMNS else []


def _series(series: list[list[Part]], earned: dict[str, float]) -> Grid:
    header = []
    for parts in zip(*series, strict=True):
        labels = zip(*(part.layout.labels for part in parts), strict=True)
        header += ["", *(each[0] * (len({*each}) == 1) for each in labels)]
    rows = [
        [cell for part in step for cell in (Cell(part.prompt), *_boxes(part, bool(earned)))]
        for step in series
    ]
    if earned:
        header.append(say("Points"))
        for row, step in zip(rows, series, strict=True):
            row.append(Cell(" + ".join(f"{earned[part.name]:g}" for part in step)))
    return Grid("", header, rows)


def _step(part: Part, earned: dict[str, float]) -> Step:
    points = worth(earned[part.name]) if earned else ""
    if type(part) is Numbers and part.size == 1:
        (box,) = _boxes(part, bool(earned))
        return Step(part.prompt, answer=box.text, marks=points, name=part.columns[0])
    if isinstance(part, Numbers):
        return Step(part.prompt, [*_tables(part, bool(earned))], marks=points)
    if not isinstance(part, Choice):
        return Step(part.prompt, answer=key_in_words([part])[0][1] if earned else "", marks=points)
    options = {id: f"{a}. {part.label(id)}" for a, id in part.lettered.items()}
    if not earned:
        return Step(part.prompt, options=[*options.values()])
    right = " / ".join(words for id, words in options.items() if part.agrees(id, part.right))
    return Step(part.prompt, answer=right, marks=points)


def _boxes(part: Part, filled: bool) -> list[Cell]:
    assert isinstance(part, Numbers)
    values = (str(part.rounded(x)).replace("-", "−") for x in part.cells(part.right))
    return [Cell(value, mark="new") if filled else BLANK for value in values]


def _tables(part: Numbers, filled: bool) -> Iterator[Grid]:
    boxes, layout = _boxes(part, filled), part.layout
    if not isinstance(part, Triangle):
        for k in range(0, len(boxes), MOST_COLUMNS):
            yield Grid("", layout.labels[k : k + MOST_COLUMNS], [boxes[k : k + MOST_COLUMNS]])
        return
    header = layout.header
    rows = [[boxes[e] if isinstance(e, int) else Cell(e) for e in row] for row in layout.rows]
    if part.roomy and not filled:
        header = ["", *["G___"] * len(header[1:])]
        rows = [[Cell("G___"), *row[1:]] for row in rows]
    yield Grid("", header, rows)
