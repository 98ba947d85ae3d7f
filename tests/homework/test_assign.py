import json
import re
from pathlib import Path

import nbformat
import pytest

import chemolab as cl
from chemolab.homework.answers import read_answers, read_cells
from chemolab.homework.key import FORMAT, read_key
from chemolab.homework.storage import sole_use
from chemolab.practice.parts import Choice
from chemolab.practice.reading import is_blank
from tests.homework.classroom import command, grades, plan, refusal, standing

SHIPPED = sorted(Path(__file__).parents[2].glob("exercises/homework/*.toml"))


def contents(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*.ipynb")}


def test_on_every_topic_the_solutions_earn_all_and_the_notebooks_nothing(room):
    topics = cl.exercise_topics()
    room.assign(plan(*topics))
    room.hand_in("a", room.solved("001"))
    room.hand_in("b", room.blank("002"))
    rows = room.grade()
    assert standing(rows) == {
        "001": ("graded", str(10 * len(topics))),
        "002": ("graded", "0"),
        "003": ("missing", ""),
    }
    assert [row["note"] for row in rows.values()] == ["", "Handed in with no answers.", ""]
    for path in room.folder.rglob("*.ipynb"):
        nbformat.validate(nbformat.read(path, 4))


def test_a_notebook_gives_nothing_away(room):
    worked = [topic for topic in cl.exercise_topics() if not topic.endswith("concepts")]
    room.assign(plan(*(topic for topic in worked if topic != "threshold")))
    code = [
        [cell["source"] for cell in room.blank(id)["cells"] if cell["cell_type"] == "code"][1:-1]
        for id in ("001", "002", "003")
    ]
    assert code[0] == code[1] == code[2]  # so no label or size depends on the answers
    text = (room.folder / "students/hw_001.ipynb").read_bytes()
    answers = read_answers(read_cells(text))
    assert answers.pop("student_id") == ["001"]
    assert all(is_blank(value) for (value,) in answers.values())
    assert b"seed" not in text
    printed = (room.folder / "print/questions.html").read_text("utf-8")
    assert "G7" not in re.sub('base64,[^"]*', "", printed)


def test_a_choices_letter_is_never_another_options_words():
    for topic in cl.exercise_topics():
        for part in cl.exercise(topic, 0).parts.values():
            if isinstance(part, Choice):
                assert [part.read(a)[0] for a in "ABCDEFGH"[: len(part.options)]] == [*part.options]


def test_each_student_has_their_own_numbers(room):
    room.assign(plan("autoscaling", "autoscaling"), map(str, range(60)))
    problems = [p for student in read_key(room.folder).students for p in student.problems.values()]
    assert len({json.dumps(problem) for problem in problems}) == 120


def test_the_printed_sheets_hold_each_students_numbers_and_key(scaling):
    questions, keys = (
        (scaling.folder / f"print/{name}.html").read_text("utf-8").split("<article")[2]
        for name in ("questions", "keys")
    )
    x = scaling.question("002").problem["x"]
    assert "002 · Student 002" in questions
    assert "".join(f"<td>{value}</td>" for value in x) in questions
    assert keys.partition("What is the mean?")[2].split("<b>")[1].startswith(f"{sum(x) // 5}<")


def test_a_late_enrolment_leaves_the_others_untouched(scaling):
    before, old = contents(scaling.folder), read_key(scaling.folder).students
    said = scaling.assign(plan("autoscaling", "manhattan"), ["001", "late", "002", "003"]).output
    assert "added to the key: 1" in said
    students = read_key(scaling.folder).students
    assert [students[0], *students[2:]] == old
    assert before.items() < contents(scaling.folder).items()

    said = scaling.assign(plan("autoscaling", "manhattan"), ["later"]).output
    assert "still in the key: 001, late, 002, 003" in said
    assert read_key(scaling.folder).students[:4] == students
    scaling.assign(plan("autoscaling", "manhattan"), ["new", "003", "002", "001"])
    assert [s.id for s in read_key(scaling.folder).students][:4] == ["new", "003", "002", "001"]


@pytest.mark.parametrize("roster", [["001", "002", "003", "late"], ["001"], ["other"]])
@pytest.mark.parametrize("moved", [False, True], ids=["in place", "handed out"])
def test_an_older_key_is_refused(scaling, roster, moved):
    same, key = plan("autoscaling", "manhattan"), scaling.folder / "key.json"
    older = key.read_bytes()
    scaling.assign(same, ["late"])
    key.write_bytes(older)
    for path in scaling.folder.glob("*/hw_late.ipynb") if moved else ():
        path.unlink()
    said = refusal(scaling.assign(same, roster))
    assert "older copy" in said and key.read_bytes() == older
    for name in said.split("move away ")[1].split(", and run")[0].split(", "):
        (scaling.folder / name).unlink()
    assert scaling.assign(same, roster).exit_code == 0
    assert {*standing(scaling.grade(source=scaling.folder / "solutions")).values()} == {
        ("graded", "20")
    }


def test_two_commands_at_once(scaling):
    scaling.hand_in("a", scaling.solved("001"))
    before = (scaling.folder / "key.json").read_bytes()
    with sole_use(scaling.folder):
        assert "at work" in refusal(scaling.assign(plan("autoscaling", "manhattan"), ["late"]))
        assert "at work" in refusal(command("grade", scaling.folder, scaling.inbox))
    assert (scaling.folder / "key.json").read_bytes() == before


def test_a_printed_key_has_the_tree_with_its_heights(room):
    room.assign(plan("single_linkage"), ["1"])
    page = (room.folder / "print/keys.html").read_text("utf-8")
    (tree,) = re.findall(r'<svg[^>]*"The finished tree".*?</svg>', page, re.DOTALL)
    written = [*map(str, room.question("1").key["heights"]), *"ABCDE"]
    assert sorted(re.findall(r">([^<]*)</text>", tree)) == sorted(written)


def test_an_interrupted_assign_is_finished_by_the_next(room, monkeypatch):
    def stopping(items, label):
        yield items[0]
        if label == "Writing":
            raise KeyboardInterrupt
        yield from items[1:]

    with monkeypatch.context() as patch:
        patch.setattr("chemolab.cli.progress", stopping)
        said = room.assign(plan("manhattan"))
    assert said.exit_code == 130 and "Nothing is lost" in said.stderr
    key, first = (room.folder / "key.json").read_bytes(), room.blank("001")
    assert room.assign(plan("manhattan")).exit_code == 0
    assert ((room.folder / "key.json").read_bytes(), room.blank("001")) == (key, first)
    assert len([*room.folder.glob("students/*")]) == 3


def test_what_a_killed_command_left_is_cleared_away(scaling):
    (scaling.folder / ".draft-0123abcd/feedback").mkdir(parents=True)
    (scaling.folder / "students/.draft-0123abcd").touch()
    scaling.hand_in("a", scaling.solved("001"))
    scaling.grade()
    assert not [*scaling.folder.rglob(".draft*")]


def test_a_late_student_gets_a_shipped_homework_as_it_was_set(room):
    (room.home / "networks.toml").write_text('title = "Neural networks"\n' + plan("kohonen"))
    options = ["--roster", "example_roster.csv", "--out", room.folder]
    command("assign", room.home / "networks.toml", *options)
    assert command("assign", "networks", *options).exit_code == 0
    assert [item.name for item in read_key(room.folder).plan.items] == ["kohonen"]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_homework_gives_no_points_for_what_practice_prints(path):
    assert "concepts" not in path.read_text("utf-8")


def test_a_key_is_never_replaced(scaling):
    key = scaling.folder / "key.json"
    before = key.read_bytes()
    assert "key to other homework" in refusal(scaling.assign(plan("ward")))
    same = plan("autoscaling", "manhattan")
    assert "id 1 where the key has 001" in refusal(scaling.assign(same, ["1", "2", "3"]))
    assert key.read_bytes() == before
    key.write_bytes(before[:200])
    assert "damaged" in refusal(scaling.assign(same))
    key.write_text(json.dumps(json.loads(before) | {"format": FORMAT + 1}))
    assert "later chemolab" in refusal(scaling.assign(same))
    key.unlink()
    assert "a new key would not fit" in refusal(scaling.assign(same))


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        (plan("ward", "wards"), "question 2: Unknown topic 'wards'. Did you mean 'ward'?"),
        (plan("ward").replace("10", "-1"), "question 1: points must be"),
        (plan("ward").replace("points", "point"), "Did you mean 'points'?"),
        (plan("vote", "vote", kind="task"), "set twice"),
        ('[[question]]\ntopic = "ward"', "needs points"),
        ('title = "x"', "[[question]]"),
        ("title = x", "line 1"),
    ],
)
def test_a_fault_in_the_plan_is_one_line_and_writes_nothing(room, toml, message):
    assert message in refusal(room.assign(toml))
    assert not room.folder.exists()


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_homework_by_name_from_any_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command("assign", path.stem, "--roster", "example_roster.csv", "--out", "hw", "--solutions")
    command("grade", "hw", "hw/solutions", "--trust-code")
    assert list(standing(grades(tmp_path / "hw/marks")).values()) == [("graded", "100")] * 5
    missing = command("assign", f"mine/{path.name}", "--roster", "example_roster.csv", "--out", "x")
    assert "There is no file" in refusal(missing)


def test_names_stay_text(room):
    names = {"../a": "=1+1", "a/b": "<script>x</script>", "a%2Fb": "'\"\\ ;@x", "学" * 64: "李四"}
    room.assign('title = "<b>$x$"\n' + plan("autoscaling"), names)
    notebooks = [*(room.folder / "students").iterdir()]
    assert len(notebooks) == len([*room.home.rglob("students/**/*.ipynb")]) == 4
    found = {}
    for path in notebooks:
        cells = nbformat.read(path, 4).cells
        assert "<b>" not in cells[0].source and "$" not in cells[0].source
        exec(cells[1].source, variables := {})
        found[variables["student_id"]] = variables["student_name"]
    assert found == names

    rows = room.grade(source=room.folder / "solutions")
    assert [row["name"] for row in rows.values()][::2] == ["'=1+1", "'\"\\ ;'@x"]
    assert {row["total"] for row in rows.values()} == {"10"}
    for page in room.folder.rglob("*.html"):
        assert b"<script>" not in page.read_bytes()
        assert b"<b>$" not in page.read_bytes()
