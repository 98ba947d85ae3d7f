import random
import re
import statistics
import subprocess
import sys
from urllib.parse import unquote

import pytest
from xlsxwriter import Workbook

from chemolab.data.cells import read_sheets
from chemolab.homework import grade
from tests.homework.classroom import command, grades, plan, refusal, simulate, standing

FULL, MISSING, REVIEW = ("graded", "20"), ("missing", ""), ("needs_review", "")
LESS_ONE_CELL = ("graded", "19.23")  # 10 + 10 × 12/13


def test_the_gradebook_has_every_student_in_roster_order(room):
    room.assign(plan("autoscaling", "ward"), {"09": "张三", "007": "B", "202100010001": "C"})
    room.hand_in("a", room.solved("007"))
    room.grade()
    assert (room.marks / "grades.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffid,name,status,total,q1_autoscaling,q2_ward,note",
        "09,张三,missing,,,,",
        "007,B,graded,20,10,10,",
        "202100010001,C,missing,,,,",
        "",
    ]
    rows = read_sheets(room.marks / "grades.xlsx")["grades"]
    assert [(row[0], row[3]) for row in rows[1:]] == [("09", ""), ("007", 20), ("202100010001", "")]
    assert "mean" not in room.feedback("09").split("<main")[1]  # they may yet hand it in


def test_a_named_mistake_is_carried_and_explained_and_counted(scaling):
    for id in ("001", "002"):
        x = scaling.question(id).problem["x"]
        s = statistics.pstdev(x)
        z = [round((value - statistics.mean(x)) / s, 2) for value in x]
        scaling.hand_in(id, scaling.solved(id).answer(q1_s=round(s, 2), q1_z=z))
    assert standing(scaling.grade())["002"] == LESS_ONE_CELL
    page = scaling.feedback("002")
    assert re.search("first step that went wrong</b></p>\\s*<p>What is the standard dev", page)
    assert f'title="wrong">{round(s, 2):g}<' in page
    assert "n for n − 1" in page and "The worked solution" in page
    assert re.search("n for n − 1</b></th><td>2</td><td>1</td>.*<td>2</td></tr>", scaling.report)
    assert "on 2 of 2 papers: <b>What is the standard deviation?</b>" in scaling.report


def test_file_names_cell_order_and_metadata_do_not_matter(scaling):
    work = scaling.solved("001")
    random.Random(0).shuffle(work["cells"])
    cells = [{"cell_type": c["cell_type"], "source": "".join(c["source"])} for c in work["cells"]]
    scaling.hand_in("Student 002_77_assignsubmission_file_/hw_002.ipynb.txt", {"cells": cells})
    scaling.hand_in(".ipynb", scaling.solved("003").drop("^student_id"))
    scaling.hand_in(".ipynb_checkpoints/old.ipynb", scaling.blank("001"))
    assert standing(scaling.grade()) == {"001": FULL, "002": MISSING, "003": FULL}


@pytest.mark.parametrize(
    "typed",
    [
        "q1_mean = {total}/5",
        "Q1_Mean = {mean}.0  # per cent",
        "q1_mean ＝ “{mean}”",
        "%matplotlib inline\nq1_mean = np.sqrt({mean}**2)",
        "np.sqrt?\n%time q1_mean = {mean}",
        "q1_mean\u200b = {mean}\u200b",
        "# the mean\n  q1_mean = {mean}",
        "q1_mean = 0\nq1_mean: int = {mean}",
    ],
)
def test_ways_of_typing_an_answer(scaling, typed):
    total = sum(scaling.question("001").problem["x"])
    source = typed.format(total=total, mean=total // 5)
    scaling.hand_in("a", scaling.solved("001").type("^q1_mean", source))
    assert standing(scaling.grade())["001"] == FULL


def test_a_cell_that_became_text_or_was_repeated_still_counts(scaling):
    work = scaling.solved("001")
    work.cell("^q1_z")["cell_type"] = "markdown"
    work.add(f"q1_mean = {scaling.question('001').key['mean']}.0").add("q1_s = ?").add("q2_D = '?'")
    work.add("q1_x = 1").add("q1_x = 2").add("q1_s = float(q1_s)").add("q1_mean = -1", "markdown")
    work.add(f"q2_gaps = '{scaling.question('001', 2).key['gaps'][0]}, ?, ?'")
    scaling.hand_in("a", work)
    assert standing(scaling.grade())["001"] == FULL


def test_a_syntax_error_costs_only_that_cell_and_is_noted(scaling):
    scaling.hand_in("a", scaling.solved("001").type("^q1_mean", "q1_mean = (3").add("def ("))
    scaling.hand_in("b", scaling.solved("002").type("^q1_mean", "q1_maen = 3"))
    rows = scaling.grade()
    assert standing(rows)["001"] == standing(rows)["002"] == LESS_ONE_CELL
    assert rows["001"]["note"] == "q1: Could not read q1_mean."
    assert rows["002"]["note"] == "q1: No cell sets q1_mean. Nothing asks for q1_maen."
    assert "syntax error in line 1" in scaling.feedback("001")


def test_nothing_in_a_hand_calculation_is_run(scaling):
    trace = scaling.home / "ran"
    touch = f"open({str(trace)!r}, 'w')"
    work = scaling.solved("001").type("^q1_mean", f"q1_mean = {touch}").add(touch)
    scaling.hand_in("a", work.add("while True: pass"))
    assert standing(scaling.grade("--trust-code"))["001"] == LESS_ONE_CELL
    assert not trace.exists()


@pytest.mark.parametrize(
    "value",
    [
        "9**9**9**9",
        "[" * 900,
        "-" * 5000 + "1",
        "+1" * 20_000,
        "0x" + "f" * 9000,
        r"'\ud800<i>'",
        "1j",
        "'\0'",
    ],
    ids=range(8),
)
def test_an_outlandish_answer_is_only_unreadable(scaling, value):
    scaling.hand_in("a", scaling.solved("001").type("^q1_mean", f"q1_mean = {value}"))
    assert standing(scaling.grade())["001"] == LESS_ONE_CELL
    assert "<i>" not in scaling.feedback("001")


def test_what_cannot_be_marked_has_no_total(scaling):
    whole = (scaling.folder / "solutions/hw_001.ipynb").read_bytes()
    scaling.hand_in("cut.ipynb", whole[: len(whole) // 2])
    scaling.hand_in("bare.ipynb", {"cells": scaling.solved("002")["cells"][:2]})
    scaling.hand_in("two.ipynb", scaling.solved("003").add("q1_mean = -1"))
    rows = scaling.grade()
    assert [*standing(rows).values()] == [("unreadable", ""), ("unreadable", ""), REVIEW]
    assert (rows["002"]["q1_autoscaling"], rows["003"]["q2_manhattan"]) == ("", "10")
    assert "q1_mean has different answers" in rows["003"]["note"]


def test_two_files_for_one_student(scaling):
    for name in ("a", "copy of a"):
        scaling.hand_in(name, scaling.solved("001") | {"metadata": {"saved as": name}})
    scaling.hand_in("first", scaling.blank("002"))
    scaling.hand_in("second", scaling.solved("002"))
    rows = scaling.grade()
    assert standing(rows) == {"001": FULL, "002": REVIEW, "003": MISSING}
    assert "first would score 0. second would score 20." in rows["002"]["note"]
    scaling.correct("002,,,second,")
    assert standing(scaling.grade())["002"] == FULL


def test_a_classmates_paper_under_ones_own_id(scaling):
    scaling.hand_in("a", scaling.solved("001"))
    scaling.hand_in("b", scaling.solved("001").type("^student_id", "student_id = '002'"))
    rows = scaling.grade()
    assert standing(rows) == {"001": FULL, "002": REVIEW, "003": MISSING}
    assert "mixes the ids or papers of 002 and 001" in rows["002"]["note"]
    scaling.hand_in("c", scaling.solved("002"))
    assert standing(scaling.grade())["002"] == FULL
    scaling.correct("003,,,a,")
    assert "it is 001's" in refusal(command("grade", scaling.folder, scaling.inbox))
    assert "002" not in scaling.feedback("001").split("<main")[1].split("<section")[0]


def test_last_weeks_notebook_is_not_marked_on_this_weeks_key(scaling, tmp_path):
    earlier = type(scaling)(tmp_path / "earlier")
    earlier.assign(plan("autoscaling"))
    scaling.hand_in("a", earlier.solved("001"))
    assert standing(rows := scaling.grade())["001"] == REVIEW
    assert "other homework" in rows["001"]["note"]


def test_files_that_match_nobody_are_listed(scaling):
    strays = {
        "hw_002.ipynb": b"",
        "<b>.pdf": b"%PDF\xff",
        "deep": b"[" * 10**5,
        "x": {"cells": [1]},
    }
    for name, content in strays.items():
        scaling.hand_in(name, content)
    scaling.hand_in("good", scaling.solved("001"))
    rows = scaling.grade()
    assert standing(rows) == {"001": FULL, "002": MISSING, "003": MISSING}
    assert "hw_002.ipynb may be theirs" in rows["002"]["note"]
    assert "Files that match nobody: 4" in scaling.report and "&lt;b&gt;.pdf" in scaling.report


def test_tied_merges_taken_one_at_a_time(room):
    room.assign(plan("tied_linkage"))
    x = [value for (value,) in room.question("001").problem["X"]]
    work, runs = room.blank("001"), [[i] for i in range(6)]
    heights = []
    for k in range(5):  # the bottles lie in order along one axis, so only neighbours merge
        table = [[x[b[0]] - x[a[-1]] for a in runs[:i]] for i, b in enumerate(runs)][1:]
        heights.append(min(row[-1] for row in table))
        i = [row[-1] for row in table].index(heights[-1])
        runs[i : i + 2] = [runs[i] + runs[i + 1]]
        work.add(f"q1_D{k} = {table}")
        if k < 4:
            work.add(f"q1_merge{k + 1} = {{{', '.join('ABCDEF'[j] for j in runs[i])}}}")
    room.hand_in("a", work.add(f"q1_heights = {heights}"))
    row = room.grade()["001"]
    assert (row["total"], row["note"]) == ("10", "")


def test_corrections_survive_regrading(scaling):
    scaling.hand_in("a", scaling.solved("001"))
    scaling.hand_in("b", scaling.solved("002").add("q1_mean = -1"))
    with Workbook(scaling.folder / "corrections.xlsx") as book:
        rows = [["ID", "Question", "Points", "Note"], [1, 2, 7.5, "copied?"], ["002", "Q1", 4]]
        sheet = book.add_worksheet()
        for i, row in enumerate(rows):
            sheet.write_row(i, 0, row)
    scaling.correct("003,total,12,,on paper")
    scaling.assign(plan("autoscaling", "manhattan"))
    for _ in range(2):
        rows = scaling.grade()
        assert [row["total"] for row in rows.values()] == ["17.5", "14", "12"]
    assert rows["001"]["note"] == "q2 corrected from 10 to 7.5. copied?"
    assert "7.5 of 10" in scaling.feedback("001") and "copied?" not in scaling.feedback("001")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("009,q1,1,,", "row 2: no student has the id '009'"),
        ("001,q3,1,,", "total or one of q1, q2"),
        ("001,q1,85,,", "from 0 to 10"),
        ("001,q1,+1,,", "plain number"),
        ("001,q1,1,,\n001,1,2,,", "row 3: an earlier row"),
        ("001,,,lost.ipynb,", "0 submissions have that name"),
    ],
)
def test_a_faulty_correction_stops_before_anything_is_written(scaling, row, message):
    scaling.hand_in("a", scaling.solved("001"))
    scaling.correct(row)
    assert message in refusal(command("grade", scaling.folder, scaling.inbox))
    assert not scaling.marks.exists()


def test_regrading_keeps_marks_that_were_edited_or_would_be_lost(scaling):
    first = scaling.hand_in("a", scaling.solved("001"))
    scaling.grade()
    late = scaling.hand_in("b", scaling.solved("002"))
    scaling.grade()
    assert not [*scaling.folder.glob("marks_*")]
    with (scaling.marks / "grades.csv").open("a") as file:
        file.write("004,Visitor,graded,5")
    scaling.grade()
    assert "004" in grades(scaling.folder / "marks_earlier_1")
    scaling.grade(source=late)
    assert standing(grades(scaling.folder / "marks_earlier_2"))["001"] == FULL
    assert "marks_earlier_2" in scaling.said.output
    assert [*standing(scaling.grade(late, source=first)).values()] == [FULL, FULL, MISSING]
    scaling.grade(source=scaling.folder / "students")  # by mistake: all are blank
    assert standing(grades(scaling.folder / "marks_earlier_3"))["002"] == FULL


def test_an_interruption_leaves_the_old_marks_and_the_submissions(scaling, monkeypatch):
    def files():
        return {
            p: (p.read_bytes(), p.stat().st_mtime_ns)
            for p in scaling.home.rglob("*")
            if p.is_file() and p.name != ".lock"
        }

    scaling.hand_in("a", scaling.solved("001"))
    scaling.grade()
    scaling.hand_in("b", scaling.solved("002"))
    before = files()

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(grade, "class_report", disk_full)
    assert "No space left" in refusal(command("grade", scaling.folder, scaling.inbox))
    assert files() == before


def test_a_simulated_class_is_marked_with_no_fault_of_the_marker(room):
    topics = ["single_linkage", "tied_linkage", "ward", "knn", "pnn", "scaling_concepts"]
    room.assign(plan(*topics), map(str, range(30)))
    simulate(room, random.Random(0))
    assert {status for status, _ in standing(room.grade()).values()} == {"graded"}
    assert room.report.count('<dl class="cl-bars">') == 1 + len(topics)


def test_the_report_counts_totals_and_names_steps_as_the_papers_do(room):
    room.assign(plan("threshold"), map(str, range(8)))
    for id in "01234":
        room.hand_in(id, room.solved(id))
    room.hand_in("5", room.blank("5"))
    room.grade()
    assert re.findall(r"<li>(\d+)<i.*<span>(\d+)", room.report) == [("1", "0"), ("5", "9")]
    assert "&nbsp;83%" in room.report and 'title="blank or unreadable 17%"' in room.report
    assert "<dt>Which groups does a threshold of … give?</dt>" in room.report


def test_marking_draws_nothing_with_matplotlib():
    code = "import sys, chemolab.homework.grade; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_report_names_who_is_missing_and_links_to_every_page(room):
    room.assign(plan("manhattan"), {"001": "A", "a#b/c": "<i>B", "张": "C"})
    room.hand_in("a", room.solved("001"))
    room.grade()
    missing = re.search('(?s)<details id="missing">.*?</details>', room.report)[0]
    assert re.findall("</a> · (.*?)</li>", missing) == ["&lt;i&gt;B", "C"]
    links = set(re.findall('<a href="(feedback/[^"#]*)">(.*?)</a>', room.report))
    assert sorted(id for _, id in links) == ["001", "a#b/c", "张"]
    for link, id in links:
        assert f'"cl-whose">{id} ·' in (room.marks / unquote(link)).read_text("utf-8")
