"""What a marking found and what it rested on, so that stale marks can be told later."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from chemolab.checks import InputError
from chemolab.homework.corrections import FILES, Correction, read_corrections
from chemolab.homework.key import Key
from chemolab.homework.results import Result
from chemolab.homework.storage import RECEIPT, digest
from chemolab.translation import later, say

RECORD = ".standing.json"
Standing = dict[str, float | str]  # by id: the total, or else the status


def write_record(
    marks: Path, results: Sequence[Result], corrections: dict[str, Correction]
) -> None:
    papers = {r.student.paper: r.status if r.total is None else r.total for r in results}
    record = {"papers": papers, "corrections": _plain(corrections)}
    (marks / RECORD).write_text(json.dumps(record))


def _plain(corrections: dict[str, Correction]) -> dict[str, object]:
    return {id: asdict(correction) for id, correction in corrections.items()}


def read_standing(folder: Path, key: Key) -> Standing:
    """The marks, if marking the same submissions again would give them."""
    marks = folder / "marks"
    try:
        record = json.loads((marks / RECORD).read_bytes())
        papers, applied = dict(record["papers"]), record["corrections"]
        written = dict(json.loads((marks / RECEIPT).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        text = later("{folder} has not been marked, or its record is gone. Run {command} on it.")
        raise InputError(say(text, folder=folder, command="chemolab grade")) from error  # not said
    if papers.keys() != key.by_paper.keys():
        text = later("The students of {folder} have changed since it was marked. Mark it again.")
        raise InputError(say(text, folder=folder))
    if applied != _plain(read_corrections(folder, key)):
        text = later("The corrections of {folder} have changed since it was marked. Mark it again.")
        raise InputError(say(text, folder=folder))
    for path in filter(Path.exists, (marks / "grades.csv", marks / "grades.xlsx")):
        if digest(path.read_bytes()) != written.get(path.name):
            text = later("{path} has been edited. Put the changes in {file}, and mark again.")
            raise InputError(say(text, path=path, file=FILES[0]))
    return {student.id: papers[student.paper] for student in key.students}
