"""The class list, and other lists that a teacher keeps in a spreadsheet."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from chemolab.checks import InputError, chained, listed
from chemolab.data.cells import Rows, read_sheets
from chemolab.translation import later, say

MOST_STUDENTS = 10_000
LONGEST_ID, LONGEST_NAME = 64, 200
# Headings, without their case, spaces or punctuation.
ID = ("id", "studentid", "studentnumber", "studentno", "idnumber", "学号", "學號", "学生学号")
NAME = ("name", "fullname", "studentname", "姓名", "学生姓名", "全名")
FIRST = ("firstname", "givenname", "名", "名字")
LAST = ("lastname", "surname", "familyname", "姓", "姓氏")
# What an LMS knows a student by, who has no id there. The first such column counts.
SPARE = {
    "login": ("sisloginid", "username", "用户名"),
    "email": ("emailaddress", "email", "电子邮件地址", "电子邮件", "email地址", "邮箱"),
    "identifier": ("identifier", "标识符", "識別碼"),  # Moodle's "Participant 123"
}
HEADINGS = {"id": (*ID, "id号"), "name": NAME, "firstname": FIRST, "lastname": LAST, **SPARE}
# Canvas's "ID" is its own number for a student, and "SIS User ID" is the university's.
HEADINGS |= {"sis": ("sisuserid",), "student": ("student",)}
ENOUGH = [["id", "name"], ["id", "student"], ["identifier", "name"]]
ENOUGH += [[id, "firstname", "lastname"] for id in ("id", "login", "email")]
AND = later("{names} and {name}")

Records = dict[int, dict[str, str]]  # by the row's number in the file


@dataclass(frozen=True)
class Table:
    sheet: str
    rows: Rows  # the whole sheet
    top: int  # the index of the headings
    places: dict[str, int]  # of the wanted columns that it has
    records: Records

    @property
    def header(self) -> list[str]:
        return [as_text(cell) for cell in self.rows[self.top]]

    def cell(self, row: int, place: int) -> str:
        cells = self.rows[row - 1]
        return as_text(cells[place]) if place < len(cells) else ""

    @property
    def is_canvas(self) -> bool:
        return "sis" in self.places or (
            self.header[0] in ("Student", "LastName") and "Section" in self.header  # not said
        )


def students_in(table: Table) -> Records:
    """The rows of students, each with a whole name. Canvas's own number moves to "canvas"."""
    students, is_canvas = {}, table.is_canvas
    for row, record in table.records.items():
        name = record["name"] or _full_name(record["firstname"], record["lastname"])
        student = record | {"name": name or record["student"], "canvas": ""}
        if is_canvas:
            student |= {"id": record["sis"], "canvas": record["id"]}
            # Its rows of points have neither number, and its test student has only its own.
            is_test = student["name"] in ("Student, Test", "Test Student")  # not said
            if not record["sis"] and (is_test or not record["id"]):
                continue
        students[row] = student
    return students


def read_roster(
    path: Path, encoding: str | None = None, notes: list[str] | None = None
) -> dict[str, str]:
    """Names by id, in the roster's order. `notes` is told what stands in for missing ids."""
    tables = tables_in(path, read_sheets(path, encoding), HEADINGS, ENOUGH)
    classes = {frozenset(record["id"] for record in t.records.values()) for t in tables}
    is_repeated = len(classes) == 1 and "学号/工号" in tables[0].header  # 学习通's statistics
    table = tables[0] if is_repeated else sole(path, tables)
    records = students_in(table)
    spares = [*SPARE] if table.places.keys() & {"identifier", "lastname"} else []
    if table.is_canvas:
        spares = ["canvas"] if any(r["id"] for r in records.values()) else ["login", "canvas"]
    for spare in spares:
        lacking = [record for record in records.values() if record[spare] and not record["id"]]
        for record in lacking:
            record["id"] = record[spare]
        if lacking and notes is not None:
            text = later("{file} has no student id for {names}. Their id is under “{heading}”.")
            heading = table.header[table.places.get(spare, table.places.get("id", 0))]
            names = listed((record["name"] for record in lacking), 3)
            notes.append(say(text, file=path.name, names=names, heading=heading))
    if not 0 < len(records) <= MOST_STUDENTS:
        text = later("{file} lists {count:,} students. It must have from 1 to {most:,}.")
        raise InputError(say(text, file=path.name, count=len(records), most=MOST_STUDENTS))
    first_rows: dict[str, int] = {}
    for row, record in records.items():
        at = {"file": path.name, "row": row}
        if not record["id"]:
            raise InputError(say("{file}, row {row}: the id is empty.", **at))
        if not record["name"]:
            raise InputError(say("{file}, row {row}: the name is empty.", **at))
        if len(record["id"]) > LONGEST_ID:
            text = later("{file}, row {row}: the id is over {most} characters long.")
            raise InputError(say(text, most=LONGEST_ID, **at))
        if len(record["name"]) > LONGEST_NAME:
            text = later("{file}, row {row}: the name is over {most} characters long.")
            raise InputError(say(text, most=LONGEST_NAME, **at))
        if (first := first_rows.setdefault(folded(record["id"]), row)) != row:
            text = later("{file} has the id {id} twice, in rows {first} and {row}.")
            raise InputError(say(text, id=record["id"], first=first, **at))
    return {record["id"]: record["name"] for record in records.values()}


def _full_name(first: str, last: str) -> str:
    is_chinese = re.fullmatch("[\u3400-\u9fff]+", first + last)
    return last + first if is_chinese else f"{first} {last}".strip()


def folded(id: str) -> str:
    """Ids that differ only in case or width are one id, as they would be one file name."""
    return unicodedata.normalize("NFKC", id).casefold().strip()


def spellings(name: str) -> set[str]:
    """Two names are one if they share a spelling. Systems differ on which part comes first."""
    words = re.findall(r"\w+", folded(name[:LONGEST_NAME]).replace("_", " "))
    return {"".join(words[k:] + words[:k]) for k in range(len(words))}


def unpadded(id: str) -> str:
    """What is left of an id that a spreadsheet has taken for a number."""
    return folded(id).lstrip("0")


def sole(path: Path, tables: Sequence[Table]) -> Table:
    if len(tables) > 1:
        text = later("{file} has a list on each of the sheets {sheets}. Keep one.")
        raise InputError(say(text, file=path.name, sheets=listed(t.sheet for t in tables)))
    return tables[0]


def tables_in(
    path: Path,
    sheets: dict[str, Rows],
    headings: Mapping[str, Collection[str]],
    needed: Sequence[Sequence[str]],
) -> list[Table]:
    """One for each sheet that has the headings, and at least one."""
    found = [
        t for name, rows in sheets.items() if (t := _table(path, name, rows, headings, needed))
    ]
    if not found:
        first = next((row for rows in sheets.values() for row in rows if any(row)), [])
        text = later("{file} has no row with the headings {headings}.")
        lack = say(text, file=path.name, headings=chained(AND, needed[0]))
        cells = listed(repr(cell)[:30] for cell in first)
        begins = say("It begins: {cells}. Rename its columns so.", cells=cells)
        raise InputError(f"{lack} {begins if first else say('It is empty.')}")
    return found


def _table(
    path: Path,
    sheet: str,
    rows: Rows,
    headings: Mapping[str, Collection[str]],
    needed: Sequence[Sequence[str]],
) -> Table | None:
    found = (places_in(row, headings) for row in rows)
    heads = (i for i, at in enumerate(found) if any(all(map(at.get, way)) for way in needed))
    if (top := next(heads, None)) is None:
        return None
    header, places = rows[top], places_in(rows[top], headings)
    for column, at in places.items():
        if len(at) > 1 and column not in SPARE:
            text = later("{file}: {headings} could each be the {wanted} column. Rename one.")
            rivals = chained(AND, [str(header[k]) for k in at])
            raise InputError(say(text, file=path.name, headings=rivals, wanted=column))
    records: Records = {}
    for number, row in enumerate(rows[top + 1 :], top + 2):
        if any(as_text(cell) for cell in row[len(header) :]):
            text = later("{file}, row {row} has more cells than headings. Put its text in quotes.")
            raise InputError(say(text, file=path.name, row=number))
        cells = {
            column: row[at[0]] if at and at[0] < len(row) else "" for column, at in places.items()
        }
        record = {column: as_text(cell) for column, cell in cells.items()}
        for column in cells.keys() & {"id", "sis", "login"}:
            if _is_rounded(id := cells[column]):
                text = later(
                    "{file}, row {row}: the id {id} has been rounded by a spreadsheet. Format that "
                    "column as text, and enter the ids again."
                )
                raise InputError(say(text, file=path.name, row=number, id=str(id)))
            # Excel's ways to keep zeros.
            record[column] = re.sub(r'^\'|^="(.*)"$', r"\1", record[column])
        if any(record.values()) and row != header:  # long lists repeat their header
            records[number] = record
    return Table(sheet, rows, top, {column: at[0] for column, at in places.items() if at}, records)


def places_in(row: list[object], headings: Mapping[str, Collection[str]]) -> dict[str, list[int]]:
    """For each column that is wanted, the cells that could head it. "学号 (ID)" is one."""
    said = [folded(str(cell)) for cell in row]
    words = [{re.sub(r"[\W_]", "", way) for way in (s, re.split(r"[(/]", s)[0])} for s in said]
    return {
        column: [k for k, ways in enumerate(words) if not ways.isdisjoint(names)]
        for column, names in headings.items()
    }


def _is_rounded(id: object) -> bool:
    if isinstance(id, str):
        return re.fullmatch(r"\d([.,]\d+)?[Ee]\+\d+", id.strip()) is not None
    return isinstance(id, int | float) and id >= 1e15


def as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return " ".join(re.sub("[\0-\x1f\x7f]", " ", re.sub("[\u200b\ufeff]", "", str(cell))).split())
