"""The teacher's key. It holds the problems themselves, so no later release can draw others."""

import json
import secrets
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any
from zlib import crc32

from chemolab.checks import InputError
from chemolab.homework.plan import Item, Plan, as_plan
from chemolab.homework.roster import folded, unpadded
from chemolab.homework.storage import write_file
from chemolab.practice.mistakes import LESSONS
from chemolab.practice.question import Question
from chemolab.practice.topic import Problem
from chemolab.practice.topics.concepts import QUESTIONS, choices
from chemolab.translation import code_of, later, say

FORMAT = 2
KEY = "key.json"
PAPER_NUMBER = r"\bp-[0-9a-f]{12}\b"


def new_paper_number() -> str:
    return f"p-{secrets.token_hex(6)}"


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    paper: str  # random: it tells this notebook from a classmate's, and from last week's
    problems: dict[str, Problem]  # by the label of the question

    def question(self, item: Item) -> Question:
        return Question(item.name, self.problems[item.label])


@dataclass(frozen=True)
class Key:
    plan: Plan
    stem: str  # of the notebooks' file names
    trials: dict[str, list[Problem]]  # what each task's function is tried on; the same for all
    students: list[Student]
    language: str = "en"  # in which it was set

    def paper(self, student: Student) -> Iterator[tuple[Item, Question | None]]:
        """A student's questions. A task has no numbers of its own."""
        for item in self.plan.items:
            yield item, None if item.is_task else student.question(item)

    def with_id(self, id: str) -> Student | None:
        """The student with this id, or the only one whose id it is but for leading zeros."""
        alike = self._alike.get(("id", unpadded(id)), [])
        exact = [student for student in alike if folded(student.id) == folded(id)]
        return (exact or alike)[0] if len(exact or alike) == 1 else None

    def with_name(self, name: str) -> list[Student]:
        """Systems differ in whether the family name comes first, so only the letters count."""
        return self._alike.get(("name", _letters(name)), []) if name.strip() else []

    @cached_property
    def _alike(self) -> dict[tuple[str, str], list[Student]]:
        found: dict[tuple[str, str], list[Student]] = {}
        for student in self.students:
            for trait in (("id", unpadded(student.id)), ("name", _letters(student.name))):
                found.setdefault(trait, []).append(student)
        return found

    @cached_property
    def by_paper(self) -> dict[str, Student]:
        return {student.paper: student for student in self.students}


def _letters(name: str) -> str:
    return "".join(sorted(filter(str.isalnum, name.casefold())))


def write_key(key: Key, folder: Path) -> None:
    stored = {
        "format": FORMAT,
        "homework": key.plan.written(),
        "stem": key.stem,
        "language": key.language,
        "trials": key.trials,
        "students": [asdict(student) for student in key.students],
    }
    write_file(folder / KEY, json.dumps(stored, ensure_ascii=False) + "\n")


def read_key(folder: Path) -> Key:
    path = folder / KEY
    if not path.is_file():
        text = later("There is no {key} in {folder}. Give the folder that assign wrote.")
        raise InputError(say(text, key=KEY, folder=folder))
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored["format"]) in (1, FORMAT):
            students = [Student(**student) for student in stored["students"]]
            plan, language = as_plan(stored["homework"]), code_of(stored.get("language", ""))
            key = Key(plan, stored["stem"], stored["trials"], students, language or "en")
            for item in key.plan.items:
                held = [key.trials] if item.is_task else [s.problems for s in students]
                if not all(item.label in problems for problems in held):
                    raise KeyError(item.label)
                if version == 1 and item.name.endswith("_concepts"):
                    for old in (student.problems[item.label] for student in students):
                        old["questions"] = [_with_ids(q, old["lesson"]) for q in old["questions"]]
            return key
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(
            say("{path} is damaged ({error}). Restore it from a backup.", path=path, error=error)
        ) from error
    text = later("{path} is of format {version}, from a later chemolab. Upgrade to read it.")
    raise InputError(say(text, path=path, version=version))


def _with_ids(question: dict[str, Any], lesson: int) -> dict[str, Any]:
    """A concept question of format 1, which held only words. It keeps the words that it printed.

    What concepts.toml still says gets the id that it has there; the rest, one made from its words.
    """
    today = next((q for q in QUESTIONS[LESSONS[lesson]] if q["ask"] == question["ask"]), None)
    ids = {
        words: f"was_{crc32(words.encode()):08x}"
        for words in (question["ask"], *question["options"])
    }
    if today:
        ids |= {words: id for id, words in choices(today).items()} | {today["ask"]: today["id"]}
    return question | {
        "id": ids[question["ask"]],
        "right": {"id": ids[question["right"]], "words": question["right"]},
        "wrong": [
            {"id": ids[words], "words": words, "why": why} for words, why in question["wrong"]
        ],
        "options": [ids[words] for words in question["options"]],
    }
