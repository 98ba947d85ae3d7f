"""The homework page as a file, and the texts that it hands in. tests/browser/ works the page."""

import csv
import html
import io
import json
import random
import re
from pathlib import Path

import pytest
import xlsxwriter

import chemolab as cl
from chemolab.homework.boxes import mark_boxes
from chemolab.homework.hand_ins import hand_ins
from chemolab.homework.key import Key, Student, new_paper_number, read_key
from chemolab.homework.plan import Item, read_plan
from chemolab.homework.web_page import question_html, web_page
from chemolab.practice.question import Question
from chemolab.practice.reading import Unreadable
from chemolab.translation import speaking
from tests.homework.classroom import plan, refusal, standing
from tests.homework.test_assign import SHIPPED
from tests.homework.test_files import FULL, MISSING, zipped
from tests.homework.typing_in import paper_of, points, right_text, text_of, worked
from tests.practice.strategies import variant

UNREADABLE, REVIEW = ("unreadable", ""), ("needs_review", "")


def statuses(room, *options, **source):
    return [*standing(room.grade(*options, **source)).values()]


def workbook(*sheets):
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def test_the_page_names_nobody(room):
    names = {"2027000123": "张三丰", "S-445566": "Ada Lovelace"}
    room.assign(plan(*cl.exercise_topics()), names)
    page = (room.folder / "homework.html").read_text("utf-8")
    for secret in [*names, *names.values(), *read_key(room.folder).by_paper]:
        assert secret.lower() not in page.lower()
    page = page.replace("http://www.w3.org/1998/Math/MathML", "")  # a name, and never fetched
    assert not re.search(r"https?:|\bsrc=|G[78]\b.?<", page)


@pytest.mark.parametrize("topic", cl.exercise_topics())
def test_every_variant_has_the_same_boxes(topic):
    def boxes(seed):
        question = cl.exercise(topic, seed)
        text = question_html(Item(1, topic, 1), question)
        assert ("<svg" in text) == (topic == "threshold")
        text = text[text.index("<fieldset") :]
        for threshold in question.problem.get("thresholds", ()):  # these are given
            text = text.replace(f"threshold of {threshold:g} give", "")
        if topic.endswith("concepts"):  # whose choices are shuffled
            return str(sorted(re.split("[<>]", text)))
        return text

    assert len({boxes(seed) for seed in range(12)}) == 1


def test_the_tree_is_drawn_to_scale_and_no_lines_cross():
    question = Question("threshold", {"x": [20, 35, 21, 31, 23, 41], "thresholds": [1.5, 4]})
    text = question_html(Item(1, "threshold", 1), question)
    assert re.findall(r'y="157">(\w)', text) == [*"ACEBDF"]
    bars = [[*map(int, bar)] for bar in re.findall(r'd="M(\d+) (\d+)H(\d+)', text)]
    assert [(140 - y) / 15 for _, y, _ in bars] == [1, 2, 4, 6, 8]
    assert [(a, b) for a, _, b in bars] == [(30, 80), (55, 130), (180, 230), (205, 280), (92, 242)]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_300_students_take_under_1_mb(path):
    plan = read_plan(path)
    drawn = [[None if i.is_task else variant(i.name, n) for i in plan.items] for n in range(300)]
    students = [Student(f"2027{n:08}", "", new_paper_number(), {}) for n in range(300)]
    papers = [[*map(question_html, plan.items, paper)] for paper in drawn]
    assert len(web_page(Key(plan, "hw", {}, students), papers).encode()) < 1_000_000


def test_functions_alone_get_no_page(room):
    assert "homework.html" not in room.assign(plan("vote", kind="task")).output
    assert not (room.folder / "homework.html").exists()


def test_a_posted_page_is_not_replaced_under_a_new_key(scaling):
    for path in [scaling.folder / "key.json", *scaling.folder.glob("*/*")]:
        path.unlink()
    assert "would not fit" in refusal(scaling.assign(plan("autoscaling", "manhattan")))


def test_every_topic_earns_the_same_by_either_route(room):
    topics, ids = cl.exercise_topics(), [f"00{n}" for n in range(1, 7)]
    room.assign(plan(*topics), ids)
    for n, id in enumerate(ids):
        steps, notebook = worked(room, id, n and random.Random(n))
        room.hand_in(f"page/{n}.txt", text_of(paper_of(room, id), steps).encode())
        room.hand_in(f"notebook/{n}.ipynb", notebook)
    by_page = room.grade(source=room.inbox / "page")
    assert points(by_page) == points(room.grade(source=room.inbox / "notebook"))
    assert (by_page["001"]["total"], by_page["001"]["note"]) == (str(10 * len(topics)), "")
    assert all(0 < float(by_page[id]["total"]) < 10 * len(topics) for id in ids[1:])


# Sugar of 1, 2, 6, 7, 11 and 20: AB and CD at 1; these and E at 4; F at 9.
BOTTLES = Question("tied_linkage", {"X": [[1], [2], [6], [7], [11], [20]]})
D0 = {"d0": "1,5,4,6,5,1,10,9,5,4,19,18,14,13,9"}
TOGETHER = D0 | {
    "merge1": "{A B} {C D}",
    "d1": "4,9,4,18,13,9,,,,",
    "merge2": "{A B C D E}",
    "d2": "9,,,,,",
    "heights": "1,4,9,,",
}
ONE_BY_ONE = D0 | {
    "merge1": "{A B}",
    "d1": "4,5,1,9,5,4,18,14,13,9",
    "merge2": "{C D}",
    "d2": "4,9,4,18,13,9",
    "merge3": "{G7 G8}",
    "d3": "4,13,9",
    "merge4": "{G9 E}",
    "d4": "9",
    "heights": "1,1,4,4,9",
}
SHUFFLED = TOGETHER | {"d1": "13,18,4,9,4,9,,,,"}  # F, CD, AB, E


def verdicts(steps):
    typed = {f"q1_{name}": boxes.split(",") for name, boxes in steps.items()}
    _, mark = mark_boxes(typed, "q1", BOTTLES)
    return [
        v for part in mark.parts.values() for v in part.verdicts if v not in ("right", "carried")
    ]


@pytest.mark.parametrize(
    ("steps", "lost"),
    [
        (TOGETHER, []),
        (ONE_BY_ONE, []),
        (SHUFFLED | {"d1.labels": "G6,G8,G7,G5,"}, []),
        (SHUFFLED | {"d1.labels": ",8,ｇ７,5,"}, []),
        (SHUFFLED | {"d1.labels": "F,{d c},A+B,e,"}, []),
        (TOGETHER | {"d1.labels": "G7,第二,,12 3,"}, []),
        (TOGETHER | {"d1": "4,8 1/1,2 + 2,d = 18,１３,√81,,,,"}, []),
        (TOGETHER | {"d1": "4,9,4,,,,,,,"}, ["blank"] * 3),
        (TOGETHER | {"d1": "4,9 9,4,18,13,9,,,,"}, ["unreadable"]),
        (TOGETHER | {"heights": "1,,,,"}, ["blank"] * 2),
    ],
)
def test_tables_with_room_to_spare(steps, lost):
    assert verdicts(steps) == lost


def test_the_frozen_sample_of_format_1():
    (text,) = hand_ins(Path(__file__).with_name("handin_1.txt").read_text("ascii"))
    assert text.paper == "p-0123456789ab"
    assert text.boxes() == {
        "q1_mean": ["−3/2"],
        "q1_z": ["1,5", "", "√2"],
        "q2_merge1": ["{G1，G2}"],
        "q2_d1": ["4", "9", "4", "", "", ""],
        "q2_d1.labels": ["G6", "G3", "G4", ""],
        "q3_verdict": ["B"],
    }


def every(count, text, between):
    return between.join(text[at : at + count] for at in range(0, len(text), count))


HANDLED = {
    "wrapped": lambda t: every(7, t, "\r\n> ").encode(),
    "one line": lambda t: f"老师好，“{t.replace(chr(10), '')}” 谢谢".encode("gbk"),
    "lower case": lambda t: t.lower().replace("-", " – ").encode("cp1252"),
    "Notepad's Unicode": lambda t: t.encode("utf-16"),
    "full width": lambda t: t.translate({n: n + 0xFEE0 for n in range(33, 127)}).encode(
        "utf-8-sig"
    ),
    "invisible": lambda t: every(5, t, "\u200b\xad").encode(),
    "an editor": lambda t: every(9, t, '<wbr>&nbsp;</p><p dir="ltr">').encode(),
    "escaped twice": lambda t: html.escape(every(9, t, "<br />&nbsp;")).encode(),
}


@pytest.mark.parametrize("handle", HANDLED.values(), ids=HANDLED)
def test_a_text_survives(scaling, handle):
    scaling.hand_in("a.txt", handle(right_text(scaling, "001")))
    assert statuses(scaling) == [FULL, MISSING, MISSING]


def test_no_cut_or_changed_letter_goes_unseen_or_loses_the_owner():
    paper = "p-0123456789ab"
    text = text_of(paper, {"q1_mean": ["3"], "q1_z": ["1", "2"]})
    start, end = text.index("\n"), text.rindex("\n", 0, -1)
    damaged = [text[:at] for at in range(start, end + len("CHEMOLAB-END"))]
    damaged += [text[at:] for at in range(1, end)]
    for at in (at for at in range(end) if text[at].isalnum()):
        other = "3" if text[at] == "2" else "2"
        damaged += [text[:at] + put + text[at + 1 :] for put in ("", other, text[at] + other)]
    for each in set(damaged) - {text.replace("CHEMOLAB", "CHEMOLAB2")}:
        found = list(hand_ins(each))
        assert paper in [piece.paper for piece in found]
        for piece in found:
            with pytest.raises(Unreadable):
                piece.boxes()


def test_texts_in_moodles_download_and_in_word(scaling):
    one, two, three = (right_text(scaling, id) for id in ("001", "002", "003"))
    online = f'<!DOCTYPE html><html><head><meta charset="UTF-8"></head><body><p>{one}</p></body>'
    word = f"<w:document><w:t>{every(11, three, '</w:t><w:t>')}</w:t></w:document>"
    members = {
        "A_11_assignsubmission_onlinetext_/onlinetext.html": online.replace("\n", "<br>").encode(),
        "A_11_assignsubmission_file_/hw_001.txt": one.encode(),
        "B_12_assignsubmission_file_/mine.zip": zipped({"作业": two.encode()}),
        "C_13_assignsubmission_file_/a.docx": zipped({"word/document.xml": word.encode()}),
    }
    rows = scaling.grade(source=scaling.hand_in("all.zip", zipped(members)))
    assert [(row["total"], row["note"]) for row in rows.values()] == [("20", "")] * 3


@pytest.mark.parametrize("name", ["a.xlsx", "a.csv", "a.txt"])
def test_several_texts_in_one_file(scaling, name):
    one, two, three = (right_text(scaling, id) for id in ("001", "002", "003"))
    rows = [["学号", "作答"], [1, one[:-60]], [2, two], [3, three], [4, "没做"]]
    csv.writer(text := io.StringIO()).writerows(rows)
    sheet = workbook(rows[:3], rows[3:]) if "xlsx" in name else text.getvalue().encode("gbk")
    scaling.hand_in(name, sheet)
    assert statuses(scaling) == [UNREADABLE, FULL, FULL]
    assert f"{name}#1: Its text is cut off or altered." in scaling.report


def test_what_is_no_hand_in_of_this_homework(scaling):
    scaling.hand_in("page.html", (scaling.folder / "homework.html").read_bytes())
    scaling.hand_in("old.txt", text_of("p-0123456789ab", {}).encode())
    scaling.hand_in("new.txt", right_text(scaling, "001").replace("-1-", "-2-").encode())
    scaling.hand_in("long.txt", text_of(paper_of(scaling, "002"), {"a": ["1" * 10**6]}).encode())
    scaling.hand_in("many.txt", b"CHEMOLAB-1-BEGIN " * 20_001)
    for name in ("a.xlsx", "a.docx"):
        scaling.hand_in(name, zipped({"a": b""}))
    assert statuses(scaling) == [UNREADABLE, UNREADABLE, MISSING]
    for reason in ("other homework", "later chemolab", "500,000 char", "20,000 texts"):
        assert reason in scaling.report
    assert "match nobody: 5." in scaling.said.output


def test_two_hand_ins_follow_the_notebooks_rule(scaling):
    blank = text_of(paper_of(scaling, "001"), {})
    scaling.hand_in("a.txt", (blank + right_text(scaling, "001")).encode())
    scaling.hand_in("b.txt", right_text(scaling, "002").encode())
    scaling.hand_in("b.ipynb", scaling.solved("002").answer(q1_mean=-1))
    scaling.hand_in("c.txt", (right_text(scaling, "003") * 2).encode())
    assert statuses(scaling) == [REVIEW, REVIEW, FULL]
    scaling.correct("001,,,a.txt#2,")
    assert statuses(scaling)[0] == FULL
    scaling.correct("001,,,a.txt#1,")
    assert statuses(scaling)[0] == ("graded", "0")


def test_a_page_and_a_notebook_of_functions_combine(room):
    room.assign(plan("autoscaling") + plan("vote", kind="task"), ["001", "002", "003", "004"])
    function = room.solved("001").cell("^def my_vote")["source"]
    for id in ("001", "002", "003", "004"):
        room.hand_in(f"{id}.txt", right_text(room, id).encode())
    room.hand_in("one.ipynb", room.blank("001").type("^def my_vote", function))
    room.hand_in("three.ipynb", room.blank("003"))
    room.hand_in("four.ipynb", json.dumps(room.solved("004")).encode()[:-9])
    rows = room.grade("--trust-code")
    assert [*standing(rows).values()] == [FULL, REVIEW, ("graded", "10"), REVIEW]
    assert (rows["002"]["q1_autoscaling"], rows["002"]["q2_vote"]) == ("10", "")
    assert "the page cannot hold a function" in rows["002"]["note"]


def test_feedback_shows_numbers_as_they_were_typed(room):
    room.assign(plan("single_linkage"), ["001", "002"])
    steps = worked(room, "001")[0]
    steps["q1_d0"][:3], steps["q1_heights"][0] = ["13/17", "√2", "1 1/2"], "-2 / 3"
    room.hand_in("a.txt", text_of(paper_of(room, "001"), steps).encode())
    room.hand_in("b.ipynb", room.blank("002").answer(q1_heights="13/17, 2.50, 4, 5"))
    room.grade()
    boxes = {id: re.findall(r'title="[^"]*">([^<]+)', room.feedback(id)) for id in ("001", "002")}
    assert boxes["001"][:3] == ["13/17", "√2", "1.5"] and "−2 / 3" in boxes["001"]
    assert boxes["002"][:2] == ["13/17", "2.50"]


def test_a_table_that_only_its_chinese_makes_too_wide_for_a_phone_is_turned():
    with speaking("zh"):
        assert '<th scope="row">G</th>' in question_html(Item(1, "lda", 1), cl.exercise("lda", 1))
