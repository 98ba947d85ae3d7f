"""The teacher's own decisions. They lie beside the key, so every regrading applies them."""

from dataclasses import dataclass, field
from pathlib import Path

from xlsxwriter import Workbook

from chemolab.checks import InputError, listed
from chemolab.data.cells import read_sheets
from chemolab.homework.key import Key
from chemolab.homework.roster import ID, sole, tables_in
from chemolab.practice.reading import Unreadable, read_number
from chemolab.translation import later, say

FILES = ("corrections.xlsx", "corrections.csv")
HEADINGS = {  # written as they are in every language, since they are read back
    "id": ID,
    "question": ("question", "题号", "题目"),
    "points": ("points", "分数", "得分"),
    "file": ("file", "文件"),
    "note": ("note", "notes", "备注"),
}


@dataclass
class Correction:
    """All that the teacher has decided for one student."""

    points: dict[str, float] = field(default_factory=dict)  # by the label of the question
    total: float | None = None
    file: str = ""  # the one to mark
    notes: list[str] = field(default_factory=list)


def provide_corrections(folder: Path) -> None:
    """An empty list, as a workbook: there, unlike in CSV, Excel leaves ids as they are typed."""
    if not any((folder / name).exists() for name in FILES):
        with Workbook(folder / FILES[0]) as book:
            sheet = book.add_worksheet("corrections")
            sheet.set_column(0, len(HEADINGS) - 1, 22, book.add_format({"num_format": "@"}))
            sheet.write_row(0, 0, list(HEADINGS), book.add_format({"bold": True}))


def read_corrections(folder: Path, key: Key) -> dict[str, Correction]:
    corrections: dict[str, Correction] = {}
    for path in filter(Path.exists, (folder / name for name in FILES)):
        tables = tables_in(path, read_sheets(path), HEADINGS, [["id", "question", "points"]])
        for row, record in sole(path, tables).records.items():
            try:
                if not (student := key.with_id(record["id"])):
                    raise InputError(say("no student has the id {id!r}.", id=record["id"]))
                _add(corrections.setdefault(student.id, Correction()), record, key)
            except InputError as error:
                text = say("{file}, row {row}: {error}", file=path.name, row=row, error=error)
                raise InputError(text) from error
    return corrections


def _add(correction: Correction, record: dict[str, str], key: Key) -> None:
    if record["note"]:
        correction.notes.append(record["note"])
    if record["file"]:
        if correction.file:
            raise InputError(say("an earlier row also chooses this student's file."))
        correction.file = record["file"].replace("\\", "/")
    if not (record["question"] or record["points"]):
        return
    items = key.plan.items
    item = {name: i for i in items for name in (i.label, i.column.lower(), str(i.number))}.get(
        question := record["question"].lower()
    )
    if not item and question not in ("total", "总分"):
        text = later("the question must be {total} or one of {labels}; not {given!r}.")
        labels = listed(item.label for item in items)
        raise InputError(say(text, total="total", labels=labels, given=question))
    points = _points(record["points"], item.points if item else key.plan.points)
    if item.label in correction.points if item else correction.total is not None:
        raise InputError(
            say("an earlier row also corrects this student's {question}.", question=question)
        )
    if item:
        correction.points[item.label] = points
    else:
        correction.total = points


def _points(text: str, most: float) -> float:
    try:
        # "+1", "3/4" and "50%" are numbers too, but not the ones that a teacher means by them.
        if not set("+/%＋／％") & set(text) and 0 <= (points := read_number(text)) <= most:
            return round(points, 2)
    except Unreadable:
        pass
    rule = later("the points must be a plain number from 0 to {most:g}; not {given!r}.")
    raise InputError(say(rule, most=most, given=text))
