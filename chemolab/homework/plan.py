"""The teacher's TOML file: which questions, for how many points."""

import json
import tomllib
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from typing import Any

from chemolab.checks import InputError, choice, real_number
from chemolab.data.cells import read_text
from chemolab.practice.own import OWN, posed
from chemolab.practice.own.table import is_one_row
from chemolab.practice.parts import Choice
from chemolab.practice.question import Question, deal
from chemolab.practice.tasks import TASKS, Task
from chemolab.practice.topic import OWN_TITLE, OWN_TOPIC, TOPICS, Problem, Topic
from chemolab.translation import say

MOST_QUESTIONS = 100
REDRAWS = 20  # then numbers may repeat: a topic has only so many
SETTINGS = ("topic", "task", "points", "choices")


@dataclass(frozen=True)
class Item:
    """A question of the homework: a topic to work by hand, or a task to program."""

    number: int
    name: str
    points: float
    own: Problem = field(default_factory=dict, hash=False)  # what the lecturer has fixed

    def draw(self, seed: int) -> Question:
        return deal(self.name, self.own, seed)

    @property
    def is_own(self) -> bool:
        """Whether it has the lecturer's numbers or choices, which are the same on every paper."""
        return OWN_TOPIC in self.own

    @property
    def is_task(self) -> bool:
        return self.name in TASKS

    @property
    def title(self) -> str:
        return self.own.get(OWN_TITLE) or self._kind.title

    @property
    def lesson(self) -> int:
        """0 if it belongs to none."""
        return self._kind.lesson

    @property
    def _kind(self) -> Task | Topic:
        return TASKS[self.name] if self.is_task else (OWN if self.is_own else TOPICS)[self.name]

    @property
    def label(self) -> str:
        return f"q{self.number}"

    @property
    def column(self) -> str:
        return f"{self.label}_{self.name}"


@dataclass(frozen=True)
class Plan:
    title: str
    instructions: str
    items: tuple[Item, ...]

    @property
    def points(self) -> float:
        return round(sum(item.points for item in self.items), 2)

    def written(self) -> dict[str, Any]:
        """The inverse of `as_plan`. It needs no other file."""
        questions = [
            {"task" if i.is_task else "topic": i.name, "points": i.points}
            | ({"own": i.own} if i.own else {})
            for i in self.items
        ]
        return {"title": self.title, "instructions": self.instructions, "question": questions}


def unlike(item: Item, seeds: Iterable[int], taken: set[str]) -> Question:
    """Numbers that no paper has and, while there are such, answers that none has."""
    drawn = []
    for seed in islice(seeds, 1 if "data" in item.own and item.is_own else REDRAWS):
        question = item.draw(seed)
        drawn.append(([trait in taken for trait in traits(question)], question))
        if not any(drawn[-1][0]):
            break
    question = min(drawn, key=lambda each: each[0])[1]
    taken.update(traits(question))
    return question


def traits(question: Question) -> list[str]:
    answers = [
        part.options.index(part.right) if isinstance(part, Choice) else question.key[name]
        for name, part in question.parts.items()
    ]
    return [json.dumps(question.problem), json.dumps(answers)]


def read_plan(path: Path) -> Plan:
    text, _ = read_text(path)
    try:
        return as_plan({"title": path.stem} | tomllib.loads(text), path.parent)
    except (tomllib.TOMLDecodeError, InputError) as error:
        said = [say("{file}: {error}", file=path.name, error=error)]
        if isinstance(error, tomllib.TOMLDecodeError):
            said.append(
                say(
                    "Quotation marks, commas and brackets round the values must be plain ASCII "
                    "ones. In a file's path, write / between folders."
                )
            )
        raise InputError(" ".join(said)) from error


def as_plan(settings: dict[str, Any], folder: Path | None = None) -> Plan:
    """`folder` is where the teacher's file lies. A key has none, and holds its data itself."""
    settings = _known(settings, ["title", "instructions", "question"])
    title, instructions = settings["title"], settings.get("instructions", "")
    if not (isinstance(title, str) and isinstance(instructions, str)):
        raise InputError(say("The title and the instructions must be text, in quotes."))
    questions = settings.get("question")
    if not (isinstance(questions, list) and 0 < len(questions) <= MOST_QUESTIONS):
        raise InputError(
            say("Give from 1 to {most} questions, each under [[question]].", most=MOST_QUESTIONS)
        )
    items: list[Item] = []
    for number, question in enumerate(questions, 1):
        try:
            items.append(_item(number, question, items, folder))
        except InputError as error:
            raise InputError(say("question {n}: {error}", n=number, error=error)) from error
    return Plan(" ".join(title.split()), instructions.strip(), tuple(items))


def _item(number: int, question: object, earlier: list[Item], folder: Path | None) -> Item:
    given = {k.lower(): v for k, v in question.items()} if isinstance(question, dict) else {}
    given = ({"topic": "choice"} if "choices" in given else {}) | given
    if "points" not in given or ("topic" in given) == ("task" in given):
        for name in given:
            if get_close_matches(name, SETTINGS, cutoff=0.7):
                choice("setting", name, SETTINGS)  # which names a misspelling
        raise InputError(say("It needs points, and either a topic or a task."))
    points, own = real_number("points", given.pop("points")), Problem()
    if "task" in given:
        name = choice("task", _known(given, ["task", "points"])["task"], TASKS)
        if any(item.name == name for item in earlier):
            raise InputError(say("The task {name} is set twice.", name=name))
    elif folder is None:
        name, own = choice("topic", given["topic"], TOPICS | OWN), given.get("own", own)
    else:
        data = given.get("data")
        if isinstance(data, str) and "\n" not in data.strip() and not is_one_row(data):
            given["data"] = folder / Path(data.strip()).expanduser()
        name, own = posed(given.pop("topic"), given)
    if not 0 < points <= 1000 or points != round(points, 2):
        raise InputError(
            say("points must be from 0.01 to 1000, in hundredths; not {points:g}.", points=points)
        )
    return Item(number, name, points, own)


def _known(settings: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {choice("setting", name, names): value for name, value in settings.items()}
