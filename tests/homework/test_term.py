import shutil

import pytest
from xlsxwriter import Workbook

from chemolab.data.cells import read_sheets
from tests.homework.classroom import Classroom, command, plan, refusal


def marked(home, topics, totals, names=None):
    """A total of None is missing work, and "?" is a damaged file."""
    room = Classroom(home)
    room.assign(plan(*topics), dict.fromkeys(totals, "张三") | (names or {}))
    room.hand_in("stray", b"")
    for id in (id for id, total in totals.items() if total == "?"):
        room.hand_in(id, (room.folder / f"solutions/hw_{id}.ipynb").read_bytes()[:-9])
    room.correct(*(f"{id},total,{n},," for id, n in totals.items() if isinstance(n, int)))
    room.grade()
    return room


@pytest.fixture
def weeks(tmp_path):
    """Out of 10 and out of 20."""
    first = {"001": 5, "a2": 8, "003": 10, "004": None}
    second = {"1": 20, "A2": None, "003": "?", "004": None, "005": 10}
    return (
        marked(tmp_path / "a", ["manhattan"], first, {"001": "=1+1"}),
        marked(tmp_path / "b", ["manhattan", "autoscaling"], second),
    )


def term(rooms, *options, out="term.xlsx"):
    out = rooms[0].home.parent / out
    return command("term", *(room.folder for room in rooms), "--out", out, *options)


def table(tmp_path):
    return read_sheets(tmp_path / "term.xlsx")["term"][1:]


@pytest.mark.parametrize(
    ("options", "totals"),
    [
        ([], [75, "", "", "", ""]),
        (["--weights", "1，3"], [87.5, "", "", "", ""]),
        (["--weights", "1,3", "--missing", "zero"], [87.5, 20, "", 0, 37.5]),
        (["--weights", ".25, 0.75", "--missing", "skip"], [87.5, 80, "", "", 50]),
    ],
)
def test_totals(weeks, tmp_path, options, totals):
    said = term(weeks, *options).output
    assert [row[4] for row in table(tmp_path)] == totals
    assert [row[:4] for row in table(tmp_path)] == [
        ["001", "=1+1", 5, 20],
        ["a2", "张三", 8, "missing"],
        ["003", "张三", 10, "unreadable"],
        ["004", "张三", "missing", "missing"],
        ["005", "张三", "not on the roster", 10],
    ]
    assert "missing work: 005." in said and "different names: 001." in said


def test_work_to_review_never_becomes_zero(scaling):
    scaling.hand_in("a", scaling.solved("001").add("q1_mean = -1"))
    scaling.grade()
    command("term", scaling.folder, "--out", scaling.home / "term.xlsx", "--missing", "zero")
    assert [row[2:4] for row in table(scaling.home)[:2]] == [["to review", ""], ["missing", 0]]


def test_ids_that_one_roster_tells_apart_stay_apart(tmp_path):
    first = marked(tmp_path / "a", ["manhattan"], {"7": 1, "007": 2})
    term([first, marked(tmp_path / "b", ["manhattan"], {"007": 4})])
    assert [(row[0], row[4]) for row in table(tmp_path)] == [("7", ""), ("007", 30)]


def test_stale_and_unmarked_folders_are_refused(weeks, tmp_path):
    first = weeks[0]
    first.correct("001,total,6,,")
    assert "corrections of" in refusal(term(weeks))
    first.grade()
    first.assign(plan("manhattan"), ["006"])
    assert "students of" in refusal(term(weeks))
    first.grade()
    with (first.marks / "grades.csv").open("a") as file:
        file.write("007,A,graded,3")
    assert "grades.csv has been edited" in refusal(term(weeks))
    shutil.rmtree(first.marks)
    assert f"{first.folder} has not been marked" in refusal(term(weeks))
    assert "no key.json" in refusal(term([Classroom(tmp_path / "c")]))
    assert "given twice" in refusal(term([weeks[1], weeks[1]]))
    assert not (tmp_path / "term.xlsx").exists()


def test_bad_weights(weeks):
    for weights in ("1", "1,2,3", "1,-1", "0,0", "1,nan", "1,inf", "a,b", "1,", ""):
        assert "for each of the 2 folders" in refusal(term(weeks, "--weights", weights))


def test_only_its_own_workbook_is_replaced(weeks, tmp_path):
    Workbook(tmp_path / "roster.xlsx").close()
    shutil.copy(weeks[0].marks / "grades.xlsx", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    for out in (
        "roster.xlsx",
        "grades.xlsx",
        "a/hw/corrections.xlsx",
        "b/hw/marks/t.xlsx",
        "t.csv",
    ):
        assert out in refusal(term(weeks, out=out))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
    assert [term(weeks).exit_code, term(weeks, "--weights", "1,3").exit_code] == [0, 0]
    assert table(tmp_path)[0][4] == 87.5


def test_it_speaks_the_homeworks_language_unless_another_is_asked_for(tmp_path):
    week, out = tmp_path / "week", ["--out", tmp_path / "term.xlsx"]
    (tmp_path / "hw.toml").write_text(plan("manhattan"))
    setting = [tmp_path / "hw.toml", "--roster", "example_roster", "--out", week, "--solutions"]
    assert "名学生" in command("--language", "zh", "assign", *setting).output
    command("grade", week, week / "solutions")
    assert "加权平均" in command("term", week, *out).output
    assert "weighted mean" in command("--language", "en", "term", week, *out).output
