"""The marks as a table: CSV, and a workbook in which Excel cannot take an id for a number."""

import csv
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import Path

from xlsxwriter import Workbook

from chemolab.data.cells import as_safe_text
from chemolab.files import put_whole
from chemolab.homework.plan import Plan
from chemolab.homework.results import Result
from chemolab.translation import closed_up

Row = list[str | float | None]
AUTHOR = "chemolab"


def write_gradebook(folder: Path, plan: Plan, results: Sequence[Result]) -> None:
    header: Row = ["id", "name", "status", "total", *(item.column for item in plan.items), "note"]
    rows = [header, *(_row(plan, result) for result in results)]
    # The byte-order mark tells Excel that this is UTF-8.
    with (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_for_csv, row) for row in rows)
    write_workbook(folder / "grades.xlsx", {"grades": rows})


def write_workbook(
    path: Path, sheets: Mapping[str, Sequence[Sequence[object]]], headed: bool = True
) -> None:
    """Text stays text. `headed` sheets have their headings in the first row."""
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}  # not said
    with Workbook(content := BytesIO(), options) as book:
        book.set_properties({"author": AUTHOR})
        bold = book.add_format({"bold": True})
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for i, row in enumerate(rows):
                for k, value in enumerate(row):
                    write = sheet.write_string if value and isinstance(value, str) else sheet.write
                    write(i, k, value, bold if headed and not i else None)
            if headed:
                sheet.freeze_panes(1, 2)
            sheet.autofit()
    put_whole(path, content.getvalue())


def as_mark(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _row(plan: Plan, result: Result) -> Row:
    student, points = result.student, [result.points.get(item.label) for item in plan.items]
    note = closed_up(" ".join(result.notes))
    return [student.id, student.name, result.status, result.total, *points, note]


def _for_csv(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else as_mark(value)
    return as_safe_text(value)
