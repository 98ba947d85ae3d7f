"""Writing so that a crash leaves the old or the new, and no work of the teacher's is lost."""

import json
import re
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from chemolab.checks import InputError
from chemolab.data.cells import CLUTTER
from chemolab.files import write_whole
from chemolab.translation import say

Totals = dict[str, float]  # by id
RECEIPT = ".as_written.json"
DRAFT = ".draft-"


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()


def file_name(id: str) -> str:
    """An id as part of a file name. Different ids stay different."""
    name = re.sub(r"[^\w-]", lambda odd: f"%{odd[0].encode().hex().upper()}", id)
    if len(name.encode()) > 120:
        return f"{name[:25]}%%{digest(id.encode())[:16]}"
    return name


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, text.encode())


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A name beside `path`. Whatever still has that name afterwards is removed."""
    draft = path.with_name(f"{DRAFT}{secrets.token_hex(4)}")
    try:
        yield draft
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """One command at a time in a homework's folder. Any draft there is of one that was killed."""
    try:
        held = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(
            say(
                "Another chemolab command is at work in {folder}. Try again when it has finished.",
                folder=folder,
            )
        ) from error
    with held:
        for draft in [*folder.glob(f"{DRAFT}*"), *folder.glob(f"*/{DRAFT}*")]:
            _remove(draft)
        yield


def publish(draft: Path, marks: Path, totals: Totals, corrected: Collection[str]) -> Path | None:
    """Put the new marks in place. Old ones that hold more are kept: the result says where."""
    (draft / RECEIPT).write_text(json.dumps({"totals": totals, "files": _digests(draft)}))
    if not marks.exists():
        draft.rename(marks)
        return None
    names = (marks.with_name(f"{marks.name}_earlier_{n}") for n in count(1))
    earlier = marks.rename(next(name for name in names if not name.exists()))
    draft.rename(marks)
    if _holds_more(earlier, totals, corrected):
        return earlier
    shutil.rmtree(earlier)
    return None


def _holds_more(marks: Path, totals: Totals, corrected: Collection[str]) -> bool:
    """Has the teacher changed or added a file, or has a total fallen without their say?"""
    try:
        receipt = json.loads((marks / RECEIPT).read_bytes())
    except (OSError, ValueError):
        return True
    untouched = _digests(marks).items() <= receipt["files"].items()
    was = receipt["totals"].items()
    lost = [id for id, total in was if totals.get(id, -1) < total]
    return not untouched or any(id not in corrected or id not in totals for id in lost)


def _digests(folder: Path) -> dict[str, str]:
    files = [p for p in folder.rglob("*") if p.is_file() and not CLUTTER.fullmatch(p.name)]
    return {p.relative_to(folder).as_posix(): digest(p.read_bytes()) for p in files}
