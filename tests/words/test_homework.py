"""Homework in the pseudo-language: no English is left, and no mark depends on the language."""

import json
import random
import re
import shutil
from gettext import NullTranslations

import pytest

import chemolab as cl
from chemolab import translation
from chemolab.data.cells import read_sheets
from chemolab.homework.key import read_key
from chemolab.homework.roster import read_roster
from chemolab.homework.sandbox import ALLOW, INSTALL
from tests.homework.classroom import Classroom, command, plan, refusal, simulated_answers
from tests.homework.test_files import zipped
from tests.words.pseudo import Pseudo, english_in, visible

IDS = [f"00{n}" for n in range(1, 10)]
TOPICS = ["autoscaling", "single_linkage", "knn", "scaling_concepts"]
PLAN = plan(*TOPICS) + plan("vote", kind="task")
FILES = "key json students corrections csv xlsx marks earlier report html roster toml ipynb zip"


@pytest.fixture
def room(tmp_path, pseudo):
    return Classroom(tmp_path)


def assign(room, toml=PLAN, ids=IDS):
    return room.assign(toml, dict.fromkeys(ids, "张三"))


def left(room, text, *allowed):
    """The English, but for paths, paper numbers and the names of answers and functions."""
    code = rf"{re.escape(str(room.home))}|\bp-[0-9a-f]{{12}}|\b(q\d+|my)_\w+|`.*?`"
    code += r"|homework\.html"
    return english_in(re.sub(code, " ", text), FILES, *allowed)


def prose_of(notebook):
    for cell in notebook["cells"]:
        text = "".join(cell["source"])
        yield from re.findall("#.*", text) if cell["cell_type"] == "code" else [visible(text)]


def test_notebooks_and_printed_sheets(room):
    topics = [t for t in cl.exercise_topics() if t in TOPICS or not t.endswith("concepts")]
    toml = plan(*topics) + plan("vote", kind="task")
    said = [assign(room, toml, ["001"]).output, assign(room, toml, ["002"]).output]
    said += [*prose_of(room.blank("001")), *prose_of(room.solved("001"))]
    said += [visible(path.read_text("utf-8")) for path in room.folder.glob("print/*")]
    assert left(room, " ".join(said), "attachment png return") == set()
    assert not re.search("[а-я]", (room.folder / "key.json").read_text("utf-8"))
    for catalogue in (Pseudo(), NullTranslations()):
        translation.catalogue = catalogue
        room.hand_in("a", room.solved("001"))
        assert room.grade("--trust-code")["001"]["total"] == str(10 * len(topics) + 10)


def test_the_self_check(room, monkeypatch):
    assign(room, ids=["001"])
    monkeypatch.chdir(room.inbox)

    def checked():
        paper = read_key(room.folder).students[0].paper
        found = cl.check_answers(paper, q1="autoscaling", q2="single_linkage", q5="vote")
        return " ".join([repr(found), visible(found._repr_html_()), *found.states.values()])

    said = [checked()]
    work = room.solved("001").answer(q1_z="1 2", q1_deviations="1, ?, 3, 4, 5", q1_s="?")
    work.type("^q1_mean", "q1_mean = '3").add("q1_squares = 0, 0, 0, 0, 0")
    for name, body in {"a.ipynb": "print(k)", "b.ipynb": "return zz"}.items():
        room.hand_in(name, work.type("^def my_vote", f"def my_vote(d, c, k): {body}"))
        said.append(checked())
    assert left(room, " ".join(said)) == set()


def hand_in_good_and_bad(room):
    erring, rng = (
        room.blank("002").type("^def my_vote", "def my_vote(*_): return 1"),
        random.Random(0),
    )
    for number in (1, 2, 3):
        for name, value in simulated_answers(room.question("002", number), rng).items():
            erring.add(f"q{number}_{name} = {value!r}")
    idea = room.question("002", 4).parts["idea1"]
    erring.answer(q4_idea1=idea.written(idea.mistakes[0][1]))
    garbled = room.solved("003").answer(q1_z="?!", q1_s=-1).type("^q1_mean", "q1_x = 3")
    files = {
        "a": room.solved("001"),
        "a.p": json.dumps(room.solved("001")).encode()[1:],  # no notebook, and so no rival
        "b/1": erring,
        "b/2": garbled.type("^def my_vote", "def my_vote(:"),
        "c": room.solved("004").add("q1_mean = -1").drop("^def my_vote"),
        "d": room.solved("005"),
        "e": json.dumps(room.solved("005")).encode()[:-9],  # damaged, and so a rival
        "f": room.solved("005").type("^student_id", "student_id = '006'"),
        "g.zip": zipped({"1": room.blank("007"), "../2": b""}),
        "008.zip": b"PK",
        "h": json.dumps(room.solved("009")).encode()[:-9],
    }
    for name, work in files.items():
        room.hand_in(name, work)
    room.correct("001,q1,5,,", "007,total,3,,")
    return idea.label(idea.mistakes[0][1])


def test_marking_says_no_english_and_marks_as_in_english(room):
    assign(room)
    wrong_idea = hand_in_good_and_bad(room)
    rows = room.grade("--trust-code")
    assert f"“{wrong_idea}”" in visible(room.report)
    said = [room.said.output, *(row.pop("note") for row in rows.values())]
    said += [visible(room.feedback(id)) for id in IDS]
    assert left(room, " ".join(said), "distances classes ale gin rum") == set()  # my_vote's input
    assert left(room, visible(room.report)) == set()

    translation.catalogue = NullTranslations()
    english = room.grade("--trust-code")
    assert {id: row | {"note": ""} for id, row in english.items()} == {
        id: row | {"note": ""} for id, row in rows.items()
    }
    statuses = ["graded"] * 3 + ["needs_review"] * 3 + ["graded", "missing", "unreadable"]
    assert [row["status"] for row in rows.values()] == statuses


@pytest.mark.parametrize("bwrap", [None, shutil.which("false")], ids=["missing", "broken"])
def test_the_want_of_a_sandbox(room, monkeypatch, bwrap):
    monkeypatch.setattr(shutil, "which", lambda _: bwrap)
    assign(room, plan("vote", kind="task"), ["001"])
    room.hand_in("a", room.solved("001"))
    note = room.grade()["001"]["note"]
    assert left(room, note + room.said.output, INSTALL, ALLOW) == set()


def test_refusals(room):
    plans = [
        "",
        "[[question]]",
        plan("ward").replace("10", "-1"),
        plan("vote", "vote", kind="task"),
    ]
    said = [refusal(assign(room, toml)) for toml in plans]
    said += [
        refusal(assign(room, ids=ids)) for ids in ([], [""], ["1" * 65], ["a", "A"], ["2E+11"])
    ]
    assign(room, plan("autoscaling"), ["001"])
    said += [refusal(assign(room, plan(topic), ["1"])) for topic in ("ward", "autoscaling")]
    said.append(refusal(command("grade", room.folder, room.inbox)))
    room.hand_in("a", room.solved("001"))
    for row in ("9,q1,1,,", "1,q3,1,,", "1,q1,85,,", "1,1,1,,\n1,1,2,,", "1,,,z,", "1,,,,,7"):
        room.correct(row)
        said.append(refusal(command("grade", room.folder, room.inbox)))
    assert left(room, " ".join(said), "vote question total inbox") == set()


def test_the_lms(room):
    room.assign(plan("manhattan"), dict(zip(IDS, "甲乙丙丁戊", strict=False)))
    room.hand_in("甲_9_assignsubmission_file/a", room.solved("001"))
    room.correct("002,total,1,,")
    export = room.home / "a.csv"
    grade = "grade", room.folder, room.inbox, "--gradebook", export
    head, said = "标识符,全名,成绩,最高分,允许更改成绩\n", []
    for text in (
        head + "参与人1,甲,3,5,是\n参与人2,乙,,5,否\n参与人3,丙,,5,是\n参与人4,己,,5,是",
        "学号,姓名,分数\n001,甲,",
        head + "参与人1,甲,,0,是",
        head + "参与人1,己,,5,是",
        "学号,姓名,一,二\n001,甲,,",
        "学号,姓名\n001,甲",
    ):
        export.write_text(text, "utf-8")
        said.append(command(*grade).output)
    said.append(refusal(command(*grade[:3], "--column", "一")))
    export.write_text("名,姓,邮箱\n三,张,1@2", "utf-8")
    read_roster(export, notes=said)
    assert left(room, " ".join(said), "for lms moodle feedback gradebook column") == set()


def test_the_term(room):
    other, out = Classroom(room.home / "b"), room.home / "t.xlsx"
    assign(room, plan("manhattan"), ["001", "002"])
    other.assign(plan("manhattan"), {"001": "李四"})
    term = "term", room.folder, other.folder, "--out", out
    said = [refusal(command(*term)), refusal(command(*term, "--weights", "1"))]
    for each in (room, other):
        each.hand_in("a", each.solved("001"))
        each.grade()
    for missing in ("empty", "zero", "skip"):
        said.append(command(*term, "--missing", missing).output)
        said += [str(row) for rows in read_sheets(out).values() for row in rows[1:]]
    said.append(refusal(command(*term, room.folder)))
    for path in (room.home / "a", room.folder / "a.xlsx", shutil.copy(room.inbox / "a", out)):
        said.append(refusal(command(*term[:-1], path)))
    (room.marks / "grades.csv").write_text("")
    said.append(refusal(command(*term)))
    room.correct("001,total,1,,")
    said.append(refusal(command(*term)))
    assign(room, plan("manhattan"), ["003"])
    said.append(refusal(command(*term)))
    assert left(room, " ".join(said), "grade grades weights") == set()
