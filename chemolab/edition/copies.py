"""A user's copy of the course. It follows the installed one, except where it has been edited."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from pathlib import Path

from chemolab.checks import listed
from chemolab.edition import translated
from chemolab.edition.fingerprint import fingerprint
from chemolab.files import put_whole
from chemolab.translation import LANGUAGES, later, say, say_count

NOTEBOOKS = ("notebooks/*.ipynb", "exercises/*.ipynb")
HOMEWORK = "exercises/homework"
RECORD = ".chemolab.json"  # in each edition's folder: what was copied there, and by which release


@dataclass
class Changes:
    added: list[Path] = field(default_factory=list)
    updated: list[Path] = field(default_factory=list)
    edited: list[Path] = field(default_factory=list)  # of those that have a newer version
    locked: list[Path] = field(default_factory=list)
    newer_release: str = ""  # which wrote the copy, so that this one must replace nothing


def update_copy(course: Path, folder: Path, code: str) -> Iterator[str]:
    """Make or update the copy, in English, this language and any that it has; say what changed."""
    codes = [each for each in LANGUAGES if each in ("en", code) or (folder / each).is_dir()]
    changes = Changes()
    for each in codes:
        copy_edition(course, folder, each, changes, adding=each in ("en", code))
    added = say_count(
        "The course is in {folder} ({count} file added).",
        "The course is in {folder} ({count} files added).",
        len(changes.added),
        folder=folder,
    )
    yield added if changes.added else say("The course is in {folder}.", folder=folder)
    for paths, text in (
        (changes.updated, later("Brought up to date: {files}.")),
        (changes.locked, later("Not updated, being read-only or in use: {files}.")),
        (
            changes.edited,
            later(
                "Left alone, since they differ from what was copied or hold your answers: {files}. "
                "Each has a newer version. To get it, rename your file and run this command again."
            ),
        ),
    ):
        if paths:
            most = 12 if paths is changes.updated else len(paths)
            yield say(text, files=listed((path.relative_to(folder) for path in paths), most))
    if changes.newer_release:
        yield say(
            "This copy is from chemolab {theirs}, and you are running {ours}. Nothing was "
            "replaced. Upgrade chemolab, or some lessons may not run.",
            theirs=changes.newer_release,
            ours=version("chemolab"),
        )


def copy_edition(
    course: Path, folder: Path, code: str, changes: Changes | None = None, adding: bool = True
) -> Changes:
    """English goes in the folder itself, and another language in a folder named for it."""
    changes, top = changes or Changes(), folder.resolve() / ("" if code == "en" else code)
    if code == "en" and _is_clone(course, top):
        return changes
    release, copied = _read_record(top)
    if is_newer := _order(release) > _order(version("chemolab")):
        changes.newer_release = release
    for name, content in _files(course, code):
        path, new = top / name, fingerprint(content, Path(name).suffix)
        shown = folder / path.relative_to(folder.resolve())
        known = {copied[name]} if name in copied else {*_earlier()[code].get(name, ())}
        if not os.path.lexists(path):
            if not adding:
                continue
            put_whole(path, content)
            changes.added.append(shown)
        elif is_newer or not path.is_file() or path.resolve() != path:  # a link leads elsewhere
            continue
        else:
            try:
                if (present := fingerprint(old := path.read_bytes(), path.suffix)) != new:
                    if present not in known or _holds_answers(path, old, content):
                        changes.edited += [shown] * (known != {new})
                        continue
                    path.open("r+b").close()  # a read-only file could still be renamed over
                    put_whole(path, content)
                    changes.updated.append(shown)
            except OSError:
                changes.locked.append(shown)
                continue
        copied[name] = new
    with suppress(OSError):  # without it, a file is only the more likely to be left alone
        record = {"release": release if is_newer else version("chemolab"), "files": copied}
        put_whole(top / RECORD, json.dumps(record, indent=1).encode())
    return changes


def is_shipped(course: Path, homework: Path) -> bool:
    """Whether this is one of the course's homework files, or an unedited copy of one."""
    paths = (homework, course / HOMEWORK / homework.name)
    return paths[1].is_file() and len({fingerprint(p.read_bytes(), p.suffix) for p in paths}) == 1


def _is_clone(course: Path, folder: Path) -> bool:
    return folder == course.resolve() or (folder / "chemolab" / "cli.py").is_file()


def _files(course: Path, code: str) -> Iterator[tuple[str, bytes]]:
    import nbformat  # it takes most of a second, which assign and exam need not wait

    for pattern in (*NOTEBOOKS, f"{HOMEWORK}/*.*") if code == "en" else NOTEBOOKS:
        for path in sorted(course.glob(pattern)):
            name = path.relative_to(course).as_posix()
            if code == "en":
                yield name, path.read_bytes()
                continue
            with suppress(ValueError, AttributeError, nbformat.ValidationError):  # a clone's draft
                if notebook := translated(nbformat.read(path, 4), code):
                    yield name, f"{nbformat.writes(notebook)}\n".encode()


def _holds_answers(path: Path, old: bytes, new: bytes) -> bool:
    """A sheet's work is in the widgets saved with it, or is found by the id of its cell."""
    if path.suffix != ".ipynb":
        return False
    ours, theirs = json.loads(new), json.loads(old)
    sheets = [cell for cell in theirs["cells"] if "cl.exercise(" in "".join(cell["source"])]
    lost = {cell.get("id") for cell in sheets} - {cell.get("id") for cell in ours["cells"]}
    shelved = " ".join(file.name for file in path.parent.glob(".practice/*"))
    has_widgets = "model_name" in str(theirs["metadata"].get("widgets"))
    return bool(sheets) and (has_widgets or any(f" at {id} " in shelved for id in lost))


def _read_record(top: Path) -> tuple[str, dict[str, str]]:
    try:
        record = json.loads((top / RECORD).read_bytes())
        return str(record["release"]), {name: str(each) for name, each in record["files"].items()}
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return "", {}


@cache
def _earlier() -> dict[str, dict[str, list[str]]]:
    """The fingerprints of all that was shipped before copies had a record, by language and file."""
    return dict(json.loads(Path(__file__).with_name("earlier.json").read_bytes()))


def _order(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", release)[:3]]
