"""Exam papers in several versions, and their keys. All follows from the file and one seed."""

import json
import secrets
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from string import ascii_uppercase

from chemolab import translation
from chemolab.checks import InputError, listed, whole_number
from chemolab.display.paper import Paper
from chemolab.display.word import as_docx
from chemolab.explain.frame import Block, Cell, Grid, Sentence
from chemolab.files import put_whole
from chemolab.homework.figures import picture
from chemolab.homework.pages import page
from chemolab.homework.paper import BLANK, Dealt, answered, posed
from chemolab.homework.plan import Item, Plan, unlike
from chemolab.homework.storage import digest, file_name, sole_use, write_file
from chemolab.practice.parts import Choice
from chemolab.practice.question import Question
from chemolab.translation import later, say, say_in

KEYS = "keys"  # the folder of all that students must not see
GUESSABLE = 10**8  # a seed below this may be a date, or a favourite number
IN_A_ROW = 9  # questions, in the table of points


@dataclass(frozen=True)
class Record:
    """How the papers in a folder were made, and the digest of each file as it was written."""

    seed: int | None = None
    language: str = ""
    files: dict[str, str] = field(default_factory=dict)


def read_record(folder: Path, stem: str) -> Record:
    if not (path := _record_path(folder, stem)).exists():
        return Record()
    try:
        stored = json.loads(path.read_bytes())
        language = translation.code_of(stored["language"]) or "en"
        return Record(int(stored["seed"]), language, dict(stored["files"]))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        text = later("{path} is damaged. Delete it, and give --seed as it is printed on the keys.")
        raise InputError(say(text, path=path)) from error


def _record_path(folder: Path, stem: str) -> Path:
    return folder / KEYS / f"{file_name(stem)}.json"


def exam(plan: Plan, stem: str, folder: Path, versions: int, seed: int | None) -> Iterator[str]:
    """Write the papers and their keys. Yields what to tell."""
    letters = ascii_uppercase[: whole_number("--versions", versions, 1, len(ascii_uppercase))]
    seed = None if seed is None else whole_number("--seed", seed, 0)
    folder.mkdir(parents=True, exist_ok=True)
    with sole_use(folder):
        old = read_record(folder, stem)
        # Students have this program and the shipped files, so only the seed can be a secret.
        seed = next(s for s in (seed, old.seed, _secret()) if s is not None)
        dealt, files = deal(plan, seed, letters), {}
        for letter, questions in dealt.items():
            name, (paper, key) = (
                f"{file_name(stem)}_{letter}",
                papers(plan, letter, questions, seed),
            )
            for path, each in ((name, paper), (f"{KEYS}/{name}_key", key)):
                files[f"{path}.docx"] = as_docx(each)
                files[f"{path}.html"] = page("exam.html", paper=each).encode()
        kept = _publish(files, old, folder, file_name(stem))
        record = Record(seed, translation.code, {n: digest(data) for n, data in files.items()})
        write_file(_record_path(folder, stem), json.dumps(asdict(record), indent=1) + "\n")
    yield say(
        "Papers {letters} are in {folder}, and their keys in {keys}. Each is out of {points:g}.",
        letters=listed(letters, len(letters)),
        folder=folder,
        keys=folder / KEYS,
        points=plan.points,
    )
    text = later("The seed is {seed}. Keep it secret: --seed {seed} gives these papers again.")
    yield say(text, seed=seed)
    if seed < GUESSABLE:
        yield say("A student could guess so short a seed. For a real exam, give twelve digits.")
    if old.seed not in (None, seed):
        yield say("They replace the papers of seed {seed}.", seed=old.seed)
    if kept:
        yield say("Left as you edited them: {files}.", files=listed(kept, len(kept)))
    yield from _sameness(plan, dealt)


def _secret() -> int:
    return 10**11 + secrets.randbelow(9 * 10**11)


def deal(plan: Plan, seed: int, letters: str) -> dict[str, Dealt]:
    """A question's numbers do not depend on its place, so others can be added around it."""
    dealt: dict[str, Dealt] = {}
    taken: dict[str, set[str]] = defaultdict(set)
    for letter in letters:
        questions: list[tuple[Item, Question | None]] = []
        seen = Counter[str]()
        for item in plan.items:
            seen[kind := f"{item.name} {item.is_own}"] += 1
            which = f"{kind} {seen[kind]}"
            pool = taken[which if item.is_own else kind]
            salts = (f"{seed} {letter} {which} {k}".encode() for k in count())
            seeds = (int(digest(salt)[:15], 16) for salt in salts)
            questions.append((item, None if item.is_task else unlike(item, seeds, pool)))
        dealt[letter] = questions
    return dealt


def _sameness(plan: Plan, dealt: dict[str, Dealt]) -> Iterator[str]:
    for k, item in enumerate(plan.items if len(dealt) > 1 else ()):
        questions = [paper[k][1] for paper in dealt.values()]
        variants = len({question and json.dumps(question.problem) for question in questions})
        if variants == 1:
            yield say("Question {number} is the same on every paper.", number=item.number)
        elif all(isinstance(p, Choice) for q in questions if q for p in q.parts.values()):
            text = later("Question {number} differs only in the order of its choices.")
            yield say(text, number=item.number)
        elif variants < len(dealt):
            yield say("Question {number} is the same on some of the papers.", number=item.number)


def papers(plan: Plan, letter: str, dealt: Dealt, seed: int) -> tuple[Paper, Paper]:
    """One version, and its key."""
    whose = say("Paper {letter}", letter=letter)
    asked = [posed(item, q, picture(q, 200) if q else "", for_exam=True) for item, q in dealt]
    blanks = [say_in("exam", "Class"), say_in("exam", "Name"), say_in("exam", "Student no.")]
    front: list[Block] = [*_points(plan), *map(Sentence, plan.instructions.splitlines())]
    how = say(
        "Within a question, every box or answer counts the same. What follows rightly from a "
        "student's own earlier numbers earns its points."
    )
    remarks = [Sentence(text, tone="aside") for text in (how, say("Seed: {seed}", seed=seed))]
    answers = [answered(item, question, for_exam=True) for item, question in dealt]
    return (
        Paper(plan.title, whose, asked, front, blanks),
        Paper(say("{title}: key", title=plan.title), whose, answers, remarks),
    )


def _points(plan: Plan) -> Iterator[Grid]:
    columns = [(str(item.number), item.points) for item in plan.items]
    columns.append((say_in("exam", "Total"), plan.points))
    for k in range(0, len(columns), IN_A_ROW):
        names, points = zip(*columns[k : k + IN_A_ROW], strict=True)
        rows = [
            [Cell(say("Points")), *(Cell(f"{each:g}") for each in points)],
            [Cell(say_in("exam", "Score")), *[BLANK] * len(names)],
        ]
        yield Grid("", [say_in("exam", "Question"), *names], rows)


def _publish(files: dict[str, bytes], old: Record, folder: Path, stem: str) -> list[str]:
    """Write all or nothing, so that papers and keys agree. Gives the edited files, which stay."""
    # Those of versions that are no longer wanted would not fit the seed that is recorded.
    others = (p for f in (folder, folder / KEYS) for p in f.glob(f"{stem}_*"))
    stale = {path.relative_to(folder).as_posix() for path in others} & old.files.keys() - {*files}
    new = {name: digest(content) for name, content in files.items()}
    now = {n: digest(p.read_bytes()) for n in [*new, *sorted(stale)] if (p := folder / n).exists()}
    edited = [name for name in now if now[name] not in (old.files.get(name), new.get(name))]
    if clashing := [name for name in edited if old.files.get(name) != new.get(name)]:
        raise InputError(
            say(
                "Nothing was written. These were edited, or are your own, and would be lost: "
                "{files}. Move them out of {folder}, or choose another folder for --out.",
                files=listed(clashing, len(clashing)),
                folder=folder,
            )
        )
    due = [n for n in [*new, *sorted(stale)] if n not in edited and now.get(n) != new.get(n)]
    for name in due:
        if name in now:
            (folder / name).open("r+b").close()  # Windows refuses while Word has it open
    for name in due:
        if name in stale:
            (folder / name).unlink()
        else:
            put_whole(folder / name, files[name])
    return edited
