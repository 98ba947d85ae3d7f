"""The marks as a table: CSV, and a workbook in which Excel cannot take an id for a number."""

import csv
from collections.abc import Sequence
from pathlib import Path

from xlsxwriter import Workbook

from chemolab.data.cells import as_safe_text
from chemolab.homework.plan import Plan
from chemolab.homework.results import Result

Row = list[str | float | None]


def write_gradebook(folder: Path, plan: Plan, results: Sequence[Result]) -> None:
    header: Row = ["id", "name", "status", "total", *(item.column for item in plan.items), "note"]
    rows = [header, *(_row(plan, result) for result in results)]
    # The byte-order mark tells Excel that this is UTF-8.
    with (folder / "grades.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_for_csv, row) for row in rows)
    as_text = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    with Workbook(folder / "grades.xlsx", as_text) as book:
        sheet, bold = book.add_worksheet("grades"), book.add_format({"bold": True})
        for i, row in enumerate(rows):
            for k, value in enumerate(row):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(i, k, value, None if i else bold)
        sheet.freeze_panes(1, 2)
        sheet.autofit()


def _row(plan: Plan, result: Result) -> Row:
    student, points = result.student, [result.points.get(item.label) for item in plan.items]
    return [student.id, student.name, result.status, result.total, *points, " ".join(result.notes)]


def _for_csv(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")
    return as_safe_text(value)
