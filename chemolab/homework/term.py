"""Several marked homeworks as one weighted total for each student."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from chemolab.checks import InputError, listed
from chemolab.homework.gradebook import AUTHOR, Row, write_workbook
from chemolab.homework.key import Key, Student, read_key
from chemolab.homework.record import Standing, read_standing
from chemolab.homework.results import STATUSES
from chemolab.homework.roster import folded, spellings, unpadded
from chemolab.translation import closed_up, later, say

Person = dict[int, Student]  # by the place of the homework
WORDS = STATUSES | {"absent": later("not on the roster")}
RULES = {
    "empty": later("Missing work leaves the total empty."),
    "zero": later("Missing work counts as 0."),
    "skip": later("Missing work is left out of the total."),
}


@dataclass(frozen=True)
class Homework:
    name: str
    key: Key
    standing: Standing
    weight: float


def term(folders: Sequence[Path], out: Path, weights: str | None, missing: str) -> Iterator[str]:
    """Write the workbook. Yields what to tell the teacher."""
    homeworks = _read(folders, _weights(weights, len(folders)))
    _check_out(out, folders)
    people = _people([homework.key for homework in homeworks])
    rows = [_row(person, homeworks, missing) for person in people]
    header: Row = ["id", "name", *(homework.name for homework in homeworks), "total", "note"]
    rule = closed_up(say("The total is the weighted mean, out of 100.") + " " + say(RULES[missing]))
    basis: list[Row] = [["homework", "title", "points", "weight"]]
    basis += [[h.name, h.key.plan.title, h.key.plan.points, h.weight] for h in homeworks]
    write_workbook(out, {"term": [header, *rows], "weights": [*basis, [], [rule]]})

    yield rule
    remarks: dict[str, Row] = {
        later("Without a total: {ids}."): [row[0] for row in rows if row[-2] is None],
        later("Not on every roster, which counts as missing work: {ids}."): [
            _first(person).id for person in people if len(person) < len(homeworks)
        ],
        later("Under different names: {ids}."): [_first(p).id for p in people if _other_names(p)],
    }
    yield from (say(text, ids=listed(ids)) for text, ids in remarks.items() if ids)
    yield say("The term's marks are in {file}.", file=out)


def _weights(text: str | None, count: int) -> list[float]:
    given = ["1"] * count if text is None else re.split(r"\s*[,、\s]\s*", folded(text))
    if len(given) != count or not all(
        re.fullmatch(r"\d{0,6}\.?\d{1,6}", w) and float(w) for w in given
    ):
        rule = later(
            "{option} needs a number above 0 for each of the {count} folders; not {given!r}."
        )
        raise InputError(say(rule, option="--weights", count=count, given=text))
    return [*map(float, given)]


def _read(folders: Sequence[Path], weights: Sequence[float]) -> list[Homework]:
    names = [folder.resolve().name for folder in folders]
    homeworks: list[Homework] = []
    for folder, name, weight in zip(folders, names, weights, strict=True):
        key = read_key(folder)
        if any(key.by_paper.keys() & other.key.by_paper.keys() for other in homeworks):
            raise InputError(say("The homework in {folder} is given twice.", folder=folder))
        label = name if names.count(name) == 1 else str(folder)
        homeworks.append(Homework(label, key, read_standing(folder, key), weight))
    return homeworks


def _check_out(out: Path, folders: Sequence[Path]) -> None:
    if out.suffix.lower() != ".xlsx":
        raise InputError(say("The name {file} must end in {kind}.", file=out, kind=".xlsx"))
    if any(out.resolve().is_relative_to(folder.resolve()) for folder in folders):
        raise InputError(say("{file} is in a homework's folder. Choose another place.", file=out))
    if out.exists() and not _is_untouched_term(out):
        text = later("{file} exists, and may hold work of yours. Choose another name.")
        raise InputError(say(text, file=out))


def _is_untouched_term(path: Path) -> bool:
    """A spreadsheet that saves the file puts its own user's name there."""
    try:
        with ZipFile(path) as book:
            is_ours = f"lastModifiedBy>{AUTHOR}<".encode() in book.read("docProps/core.xml")
            return is_ours and b'name="term"' in book.read("xl/workbook.xml")
    except (BadZipFile, KeyError):
        return False


def _people(keys: Sequence[Key]) -> list[Person]:
    """Leading zeros tell ids apart only where one roster has both."""
    counts = [Counter(unpadded(student.id) for student in key.students) for key in keys]
    rivals = {id for count in counts for id, n in count.items() if n > 1}
    people: dict[str, Person] = {}
    for k, key in enumerate(keys):
        for student in key.students:
            id = folded(student.id) if unpadded(student.id) in rivals else unpadded(student.id)
            people.setdefault(id, {})[k] = student
    return [*people.values()]


def _first(person: Person) -> Student:
    return next(iter(person.values()))


def _other_names(person: Person) -> list[str]:
    name = _first(person).name
    others = {student.name for student in person.values()} - {name}
    return sorted(other for other in others if spellings(other).isdisjoint(spellings(name)))


def _row(person: Person, homeworks: Sequence[Homework], missing: str) -> Row:
    marks = [h.standing[person[k].id] if k in person else "absent" for k, h in enumerate(homeworks)]
    earned = weight = 0.0
    is_settled, notes = True, []
    for homework, mark in zip(homeworks, marks, strict=True):
        if not isinstance(mark, str):
            earned += homework.weight * mark / homework.key.plan.points
            weight += homework.weight
        elif mark not in ("missing", "absent") or missing == "empty":
            is_settled = False
        else:
            weight += homework.weight * (missing == "zero")
            notes = [say(RULES[missing])]
    total = round(100 * earned / weight + 1e-9, 2) if is_settled and weight else None
    notes = [] if total is None else notes
    if others := _other_names(person):
        notes.append(say("Also called {names}.", names=listed(others)))
    cells = [say(WORDS[mark]) if isinstance(mark, str) else mark for mark in marks]
    return [_first(person).id, _first(person).name, *cells, total, closed_up(" ".join(notes))]
