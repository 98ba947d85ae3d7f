"""Marking a class: read every file, mark every student, and only then replace the marks."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from chemolab.checks import InputError
from chemolab.homework import Progress
from chemolab.homework import corrections as corrected
from chemolab.homework.feedback import feedback_file, feedback_page
from chemolab.homework.files import File, entries
from chemolab.homework.gradebook import write_gradebook
from chemolab.homework.key import KEY, Key, Student, read_key
from chemolab.homework.lms import Export, fill_export, read_export
from chemolab.homework.marker import Marker
from chemolab.homework.matching import Submission, identify
from chemolab.homework.moodle import write_feedback_zip
from chemolab.homework.record import write_record
from chemolab.homework.report import Findings, class_report
from chemolab.homework.results import Result, result_of, tally
from chemolab.homework.sandbox import CannotRun, Sandbox, find_sandbox
from chemolab.homework.storage import draft_of, publish, sole_use
from chemolab.homework.uploads import named_in, sort_uploads
from chemolab.homework.web_page import PAGE
from chemolab.translation import later, say


def grade(
    folder: Path,
    sources: Sequence[Path],
    trust_code: bool,
    progress: Progress,
    gradebook: Path | None = None,
    column: str | None = None,
) -> Iterator[str]:
    """Write the folder's marks. Yields what to tell the teacher."""
    if not (folder / KEY).is_file():
        read_key(folder)  # which says so, before anything is written there
    if column is not None and not gradebook:
        text = later("{column} names a column of the LMS's export. Give {gradebook} too.")
        raise InputError(say(text, column="--column", gradebook="--gradebook"))
    for source in filter(None, [*sources, gradebook]):
        if source.resolve().is_relative_to(folder.resolve() / "marks"):
            text = later("{source} is among the marks, which marking replaces. Move it.")
            raise InputError(say(text, source=source))
    with sole_use(folder):
        key = read_key(folder)
        export = read_export(gradebook, column, key) if gradebook else None
        yield from _grade(folder, key, sources, export, trust_code, progress)


def _grade(
    folder: Path,
    key: Key,
    sources: Sequence[Path],
    export: Export | None,
    trust_code: bool,
    progress: Progress,
) -> Iterator[str]:
    marks = folder / "marks"
    corrections = corrected.read_corrections(folder, key)
    submissions = _read(folder, sources, key, progress)
    chosen = {id: _named(c.file, id, submissions) for id, c in corrections.items() if c.file}
    rest = [each for each in submissions if not any(each is one for one in chosen.values())]
    files, notes = sort_uploads(rest, key, len(sources))
    files |= {id: [submission] for id, submission in chosen.items()}
    strays = [each for each in rest if not each.owners]

    sandbox: Sandbox | CannotRun = CannotRun()
    if key.trials:
        try:
            sandbox = find_sandbox([folder, *sources], trust_code)
        except CannotRun as error:
            sandbox = error
            yield say("Programs are left for review: {error}", error=error)
            yield error.remedy
    marker, hints = Marker(key, sandbox), _hints(strays, key)

    def result(student: Student) -> Result:
        correction = corrections.get(student.id, corrected.Correction())
        found = result_of(student, files.get(student.id, []), correction, marker)
        more = [*notes.get(student.id, [])[:3], *hints.get(student.id, [])[:3]]
        return replace(found, notes=[*found.notes, *more])

    results, findings = [], Findings()
    with draft_of(marks) as draft, ExitStack() as stack:
        (draft / "feedback").mkdir(parents=True)
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        stack.callback(pool.shutdown, cancel_futures=True)
        # Threads help only in waiting for the sandboxes.
        marked = pool.map(result, key.students) if key.trials else map(result, key.students)
        for _, done in zip(progress(key.students, say("Marking")), marked, strict=True):
            findings.add(done)
            results.append(replace(done, outcomes=()))
            path = draft / feedback_file(key, done.student.id)
            path.write_text(feedback_page(key.plan, done), "utf-8", "replace")
        write_gradebook(draft, key.plan, results)
        write_record(draft, results, corrections)
        lms = [*fill_export(export, draft, key, results)] if export else []
        lms += write_feedback_zip(draft, key, export, submissions)
        report = class_report(key, results, findings, strays, lms)
        (draft / "report.html").write_text(report, "utf-8")
        totals = {r.student.id: r.total for r in results if r.total is not None}
        earlier = publish(draft, marks, totals, corrections)

    yield tally(results)
    if strays:
        count = say("Files that match nobody: {count:,}.", count=len(strays))
        yield " ".join([count, *(stray.trouble for stray in strays[:3])])
    yield from lms
    if earlier:
        yield say(
            "The earlier marks hold edits, or totals that are now lower or gone. They are kept in "
            "{folder}.",
            folder=earlier,
        )
    yield say("The marks are in {folder}. Start with {report}.", folder=marks, report="report.html")


def _read(folder: Path, sources: Sequence[Path], key: Key, progress: Progress) -> list[Submission]:
    home = folder.resolve()
    own = {home / name for name in (KEY, "students", "solutions", "print", PAGE, *corrected.FILES)}
    own |= {*home.glob("marks"), *home.glob("marks_earlier_*")}
    with ExitStack() as stack:
        found = []
        for source in sources:
            prefix = f"{source.resolve().name}/" if len(sources) > 1 else ""
            found += entries(source, prefix, own - {source.resolve()}, stack)
        read = progress(found, say("Reading"))
        return [_identify(file, key) for entry in read for file in entry.files()]


def _identify(file: File, key: Key) -> Submission:
    try:
        return identify(file, key)
    except Exception as error:  # one bad file must not stop the batch
        fault = say("It stopped the reader ({error}).", error=type(error).__name__)
        return identify(replace(file, fault=fault), key)


def _named(name: str, id: str, submissions: list[Submission]) -> Submission:
    """The file with this name, with or without the folders that it lies in."""
    found = [each for each in submissions if each.name == name] or [
        each
        for each in submissions
        if f"/{' '.join(each.name.split())}".endswith(f"/{name}") or name.endswith(f"/{each.name}")
    ]
    if len(found) != 1:
        text = later(
            "The corrections choose the file {file} for {id}, and {count} submissions have that "
            "name. Write it as the report does."
        )
        raise InputError(say(text, file=name, id=id, count=len(found)))
    if [owner.id for owner in found[0].owners] not in ([], [id]) and not found[0].doubt:
        text = later("The corrections choose the file {file} for {id}, but it is {owner}'s.")
        raise InputError(say(text, file=name, id=id, owner=found[0].owners[0].id))
    return found[0]


def _hints(strays: list[Submission], key: Key) -> dict[str, list[str]]:
    """A file's name decides nothing, but it may tell the teacher where to look."""
    hints: dict[str, list[str]] = {}
    for stray in strays:
        for id in named_in(stray.name, key):
            guess = say("{file} may be theirs, by its name.", file=stray.name)
            hints.setdefault(id, []).append(f"{guess} {stray.fault or stray.doubt}")
    return hints
