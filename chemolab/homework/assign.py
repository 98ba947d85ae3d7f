"""Setting homework: the key first, and then everything that follows from it."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import repeat
from pathlib import Path
from random import SystemRandom

import numpy as np

from chemolab import translation
from chemolab.checks import InputError, listed
from chemolab.homework import Progress
from chemolab.homework.corrections import provide_corrections
from chemolab.homework.figures import picture
from chemolab.homework.key import (
    KEY,
    PAPER_NUMBER,
    Key,
    Student,
    new_paper_number,
    read_key,
    write_key,
)
from chemolab.homework.notebook import notebook
from chemolab.homework.pages import page
from chemolab.homework.paper import sheets
from chemolab.homework.plan import Plan, traits, unlike
from chemolab.homework.roster import folded
from chemolab.homework.storage import file_name, sole_use, write_file
from chemolab.homework.web_page import PAGE, question_html, web_page
from chemolab.practice.tasks import TASKS
from chemolab.translation import later, say, translations


def assign(
    plan: Plan, stem: str, roster: dict[str, str], folder: Path, solutions: bool, progress: Progress
) -> Iterator[str]:
    """Write the homework into a folder, or add new students to it. Yields what to tell."""
    folder.mkdir(parents=True, exist_ok=True)
    with sole_use(folder):
        old = _key_so_far(plan, stem, folder)
        _check_nothing_is_newer(old, folder)
        key = replace(_enrol(old, roster, progress), language=translation.code)
        if key != old:
            write_key(key, folder)
        yield from _changes(old, key, roster, folder)
        if key.language != old.language:
            yield say(
                "This homework was set in another language. Its page, printed papers and feedback "
                "now follow this one. Notebooks that were already written stay as they are."
            )

        _write(key, folder, solutions, progress)
    text = later(
        "Post {page} for the whole class, or give each student their own notebook from "
        "{folder}. Keep the rest."
    )
    if all(item.is_task for item in plan.items):
        text = later("Give each student their own notebook from {folder}, and keep the rest.")
    yield say(text, page=folder / PAGE, folder=folder / "students")
    if len({item.is_task for item in key.plan.items}) > 1:
        yield say("The page has no room for functions: for those, students need their notebooks.")


def _write(key: Key, folder: Path, solutions: bool, progress: Progress) -> None:
    plan = key.plan
    kinds = {"students": False}
    if solutions or (folder / "solutions").is_dir():
        kinds["solutions"] = True
    printed, papers = [], []
    for student in progress(key.students, say("Writing")):
        paper = list(key.paper(student))
        pictures = {item.label: picture(question) for item, question in paper if question}
        for kind, solved in kinds.items():
            path = folder / kind / f"{key.stem}_{file_name(student.id)}.ipynb"
            if not path.exists():
                write_file(path, notebook(key, student, pictures, solved))
        printed.append(sheets(plan, student, paper, pictures))
        papers.append([question_html(item, question) for item, question in paper])
    for name, title, each in (
        ("questions", say("{title}: questions", title=plan.title), [one for one, _ in printed]),
        ("keys", say("{title}: keys", title=plan.title), [one for _, one in printed]),
    ):
        write_file(folder / "print" / f"{name}.html", page("print.html", title=title, papers=each))
    provide_corrections(folder)
    if not all(item.is_task for item in plan.items):
        write_file(folder / PAGE, web_page(key, papers))


def as_first_set(shipped: Plan, stem: str, folder: Path) -> Plan:
    """A shipped homework may change with a release. A late student gets what the class got."""
    key = read_key(folder) if (folder / KEY).exists() else None
    if key and key.stem == stem and key.plan.title in translations(shipped.title):
        return key.plan
    return replace(shipped, title=say(shipped.title), instructions=say(shipped.instructions))


def _key_so_far(plan: Plan, stem: str, folder: Path) -> Key:
    if (folder / KEY).exists():
        key = read_key(folder)
        if differing := [k for k, v in plan.written().items() if key.plan.written()[k] != v]:
            raise InputError(
                say(
                    "{folder} holds the key to other homework ({settings} changed). Its students "
                    "may be at work on that, so it stays. Choose another folder for --out.",
                    folder=folder,
                    settings=listed(differing),
                )
            )
        return key
    if any(folder.glob("students/*.ipynb")) or (folder / PAGE).exists():
        raise InputError(
            say(
                "{folder} has students' papers but no {key}, and a new key would not fit them. "
                "Restore the key, or choose another folder for --out.",
                folder=folder,
                key=KEY,
            )
        )
    rng = np.random.default_rng()
    trials = {item.label: TASKS[item.name].problems(rng) for item in plan.items if item.is_task}
    return Key(plan, file_name(stem), trials, [], translation.code)


def _check_nothing_is_newer(key: Key, folder: Path) -> None:
    """A paper that the key lacks may be in a student's hands, and could never be marked."""
    written = [*folder.glob("students/*.ipynb"), *folder.glob("solutions/*.ipynb")]
    strange = [
        path.relative_to(folder).as_posix()
        for path in [*sorted(written), *folder.glob("print/questions.html")]
        if {*re.findall(PAPER_NUMBER, path.read_text("utf-8", "replace"))} - key.by_paper.keys()
    ]
    if strange:
        raise InputError(
            say(
                "{key} lacks papers that were written here, so it is an older copy. Restore the "
                "latest. If that is lost, those students need new papers: move away {files}, "
                "and run this again.",
                key=folder / KEY,
                files=listed(strange),
            )
        )


def _enrol(key: Key, roster: dict[str, str], progress: Progress) -> Key:
    """The key, with papers for the students that it lacks."""
    in_roster = {folded(id) for id in roster}
    for id in roster:
        if (known := key.with_id(id)) and folded(known.id) not in in_roster:
            raise InputError(
                say(
                    "The roster has the id {id} where the key has {stored}. A spreadsheet may have "
                    "dropped the zeros: format that column as text, and put them back.",
                    id=id,
                    stored=known.id,
                )
            )
    students = {folded(student.id): student for student in key.students}
    by_hand = [item for item in key.plan.items if not item.is_task]
    taken = {text for s in key.students for item in by_hand for text in traits(s.question(item))}
    seeds = (SystemRandom().getrandbits(64) for _ in repeat(None))
    for id, name in progress(list(roster.items()), say("Drawing")):
        if known := students.get(folded(id)):
            students[folded(id)] = replace(known, name=name)
        else:
            problems = {i.label: unlike(i, seeds, taken).problem for i in by_hand}
            students[folded(id)] = Student(id, name, new_paper_number(), problems)
    is_whole_class = len(in_roster & {folded(s.id) for s in key.students}) > len(key.students) / 2
    order = dict.fromkeys([*map(folded, roster), *students] if is_whole_class else students)
    return replace(key, students=[students[id] for id in order])


def _changes(old: Key, key: Key, roster: dict[str, str], folder: Path) -> Iterator[str]:
    count, added = len(key.students), len(key.students) - len(old.students)
    if not old.students:
        yield say(
            "Students: {count:,}. Keep a copy of {key}: marking needs it.",
            count=count,
            key=folder / KEY,
        )
    else:
        yield say(
            "Students added to the key: {added:,}. The others keep their questions.", added=added
        )
    if renamed := [s.id for s in old.students if key.by_paper[s.paper].name != s.name]:
        yield say("The gradebook will use the roster's new names for {ids}.", ids=listed(renamed))
    in_roster = {folded(id) for id in roster}
    if absent := [s.id for s in old.students if folded(s.id) not in in_roster]:
        yield say("Not in this roster, and still in the key: {ids}.", ids=listed(absent))
    if same := [item.number for item in key.plan.items if "data" in item.own and item.is_own]:
        yield say(
            "On your own data, and so the same for all: question {numbers}.", numbers=listed(same)
        )
    for item in (item for item in key.plan.items if not (item.is_task or item.is_own)):
        if len({json.dumps(s.problems[item.label]) for s in key.students}) < count:
            yield say(
                "Question {number} ran out of variants, so some students share one.",
                number=item.number,
            )
