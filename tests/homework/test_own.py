"""Homework with the lecturer's own numbers, wording and choices."""

import ast
from random import Random

import pandas as pd
import pytest

import chemolab as cl
from chemolab.homework.plan import Item
from chemolab.homework.web_page import question_html
from tests.homework.classroom import refusal, standing
from tests.homework.typing_in import paper_of, points, right_text, text_of, worked

OWN = '''
[[question]]
topic = "average_linkage"
points = 30
title = "白酒 <i>"
text = """
Five spirits, at $5 or $6 a *glass*.
<script>alert(1)</script>
"""
data = "spirits.csv"

[[question]]
topic = "learning_machine"
points = 20
data = [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 1, 0]]
classes = [1, 1, 2, 2]

[[question]]
topic = "knn"
points = 10
k = 1
data = [["id", "class", "Fe"], ["P", "C", 1], ["Q", "B", 5], ["R", "B", 6], ["U", "", 2]]

[[question]]
topic = "kmeans"
points = 20
start = ["茅台", "汾酒"]
data = "spirits.csv"

[[question]]
topic = "range_scaling"
points = 10
data = "spirits.csv"
reverse = ["酸"]

[[question]]
text = "Which linkage chains?"
choices = ["Ward", "Single", "Complete"]
answer = "B"
why = "It goes by the nearest members."
points = 10
'''
SPIRITS = "样品;酯;酸\n茅台;1,5;2\n郎酒;2,5;2\n汾酒;6;4\n西凤;7;4\n董酒;9;1\n"
CLASS = [f"{number:03}" for number in range(1, 9)]


@pytest.fixture
def own(room):
    (room.home / "spirits.csv").write_text(SPIRITS, "gbk")
    said = room.assign(OWN, CLASS)
    assert said.exit_code == 0, said.output
    assert "the same for all: question 1, 2, 3, 4, 5." in said.output
    return room


def test_right_work_earns_all_by_notebook_and_by_page_once_the_data_file_is_gone(own):
    (own.home / "spirits.csv").unlink()
    own.hand_in("a.ipynb", own.solved("001"))
    own.hand_in("b.txt", right_text(own, "002").encode())
    own.hand_in("c.ipynb", own.blank("003"))
    found = standing(own.grade())
    assert [found[id] for id in CLASS[:3]] == [("graded", "100")] * 2 + [("graded", "0")]
    assert "It goes by the nearest" not in (own.folder / "homework.html").read_text("utf-8")
    assert len({own.question(id, 6).parts["choice"].labels[0] for id in CLASS}) > 1


def test_slips_earn_the_same_on_the_page_as_in_a_notebook(own):
    rng, pages = Random(0), own.home / "pages"
    pages.mkdir()
    for id in CLASS:
        steps, notebook = worked(own, id, rng)
        own.hand_in(f"{id}.ipynb", notebook)
        (pages / f"{id}.txt").write_text(text_of(paper_of(own, id), steps), "utf-8")
    by_notebook = points(own.grade())
    assert by_notebook == points(own.grade(source=pages))
    assert {row["status"] for row in by_notebook.values()} == {"graded"}


def test_spare_room_may_be_left_as_it_is(own):
    """Two pairs tie, so the tree takes a step fewer than there are cells for."""
    key, work = own.question("001").key, own.blank("001")
    assert "D3" not in key and work.cell("^q1_D3 =")
    work.answer(q1_D0=key["D0"], q1_merge1="{茅台, 郎酒} {汾酒, 西凤}", q1_merge2="G7 + G5")
    work.answer(q1_D1="6.5\n8 5.5\n?  ?  ?", q1_D2="7\n?  ?", q1_heights="1, 5.5, 7, ?")
    own.hand_in("a.ipynb", work)
    steps = {"q1_d0": [str(d) for row in key["D0"] for d in row], "q1_merge1": ["g1g2 g3g4"]}
    steps |= {"q1_d1": ["5.5", "8", "6.5", "", "", ""], "q1_merge2": ["G5 G7"]}
    steps |= {"q1_d1.labels": ["董酒", "西凤 汾酒", "郎酒茅台", ""], "q1_d2": ["7", "", ""]}
    steps |= {"q1_heights": ["1", "5.5", "7", ""]}
    own.hand_in("b.txt", text_of(paper_of(own, "002"), steps).encode())
    rows = own.grade()
    assert rows["001"]["q1_average_linkage"] == rows["002"]["q1_average_linkage"] == "30"


def test_no_paper_tells_how_many_steps_there_are():
    def asked(topic, *tables, **settings):
        questions = [cl.exercise(topic, data=table, **settings) for table in tables]
        assert len({len(question.parts) for question in questions}) == len(tables)
        pages = (question_html(Item(1, each.topic, 1), each) for each in questions)
        return {page[page.index("<fieldset") :] for page in pages}

    assert len(asked("single_linkage", [1, 2, 3, 4], [1, 2, 5, 6], [1, 2, 4, 8])) == 1
    assert len(asked("learning_machine", [1, -1], [2, 0], classes=[1, 2], start=[0, 0])) == 1


def test_her_words_stay_text(own):
    own.hand_in("a.ipynb", own.solved("001"))
    own.grade()
    assert own.feedback("001").count('class="cl-tree"') == 1
    pages = ("homework.html", "print/questions.html", "students/hw_001.ipynb")
    for text in [own.feedback("001"), *((own.folder / p).read_text("utf-8") for p in pages)]:
        assert "<script>alert" not in text and "白酒 <i>" not in text and "白酒" in text


def test_the_last_cell_reads_the_answers_and_holds_none(own, monkeypatch):
    last = "".join(own.blank("001")["cells"][-1]["source"])
    call = ast.parse(last).body[-1].value
    questions = {each.arg: ast.literal_eval(each.value) for each in call.keywords}
    assert (questions["q6"][1]["answer"], questions["q6"][1]["why"]) == (0, "")
    monkeypatch.chdir(own.hand_in("a.ipynb", own.solved("001")).parent)
    assert set(cl.check_answers(paper_of(own, "001"), **questions).faults.values()) == {""}


def test_a_late_student_gets_the_same_numbers_and_changed_data_are_refused(own):
    assert own.assign(OWN, [*CLASS, "009"]).exit_code == 0
    assert own.question("009").key == own.question("001").key
    (own.home / "spirits.csv").write_text(SPIRITS.replace("9", "8"), "utf-8")
    assert "holds the key to other homework" in refusal(own.assign(OWN, CLASS))


def test_a_workbook_pasted_cells_and_rows_give_one_question(room):
    pd.DataFrame({"Name": [*"PQR"], "Fe": [1.5, 4, 9]}).to_excel(room.home / "t.xlsx", index=False)
    ways = [
        '"t.xlsx"',
        '"""\nName  Fe\nP  1.5\nQ  4\nR  9\n"""',
        '[["Name", "Fe"], ["P", 1.5], ["Q", 4], ["R", 9]]',
    ]
    ways.append('[1.5, 4, 9]\nnames = ["P", "Q", "R"]')
    room.assign(
        "".join(f'[[question]]\ntopic = "manhattan"\npoints = 1\nData = {w}\n' for w in ways)
    )
    for number in range(1, 5):
        assert room.question("001", number).key == {"D": [[2.5], [7.5, 5]], "nearest": "{P, Q}"}


@pytest.mark.parametrize(
    ("settings", "why"),
    [
        ('topic = "knn"\ndata = "absent.csv"', "absent.csv"),
        ('topic = "knn"\ndata = 3', "A table is"),
        ('topic = "knn"\ndata = 2027-01-01', "A table is"),
        ('topic = "knn"\ndata = []', "empty"),
        ('topic = "kmeans"\ndata = [1, 2, 3]\nk = "two"', "whole number"),
        ('topic = "kmeans"\ndata = [1, 2, 3]\nstart = {a = 1}', "start"),
        ('topic = "ward"\ndata = [1, 2, 4]\ntext = 5', "text must be text"),
        ('topic = "ward"\ndata = [1, 2, 4]\nnames = 5', "names does not apply"),
        ('topic = "ward"\nown = {}', "Unknown setting 'own'"),
        ('text = "?"\nchoice = ["p", "q"]', "Did you mean 'choices'"),
    ],
)
def test_a_fault_is_told_with_its_question(room, settings, why):
    said = refusal(room.assign(f"[[question]]\npoints = 1\n{settings}\n"))
    assert "question 1" in said and why in said
    assert not (room.folder / "key.json").exists()
