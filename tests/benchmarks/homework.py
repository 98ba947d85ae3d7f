"""`chemolab grade` beside `nbgrader autograde`, each timed as a whole command."""

import random
import subprocess
import tempfile
import time
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from chemolab import cli
from chemolab.homework.key import read_key
from chemolab.homework.pages import model_answer
from chemolab.practice.tasks import TASKS
from tests.benchmarks.kit import row
from tests.browser.lab import COMMAND
from tests.homework.classroom import Classroom, grades, simulate

# In an environment of its own, so that its JupyterLab extensions stay out of the course's.
NBGRADER = ["uv", "run", "--isolated", "--no-project", "--with", "nbgrader,numpy", "nbgrader"]
PEERS_CLASS = 30


def timed(*command, cwd=None):
    start = time.perf_counter()
    subprocess.run(command, cwd=cwd, check=True, capture_output=True)
    return 1e3 * (time.perf_counter() - start)


def ours(home, name, students):
    room = Classroom(home / f"{name}{students}")
    room.assign((cli.COURSE / cli.HOMEWORK / f"{name}.toml").read_text(), map(str, range(students)))
    simulate(room, random.Random(0))
    taken = timed(COMMAND, "grade", room.folder, room.inbox)
    assert {row["status"] for row in grades(room.marks).values()} == {"graded"}
    return taken / students, read_key(room.folder)


def answers_and_tests(key):
    """One student's paper as nbgrader has it: a cell to answer in, and a cell that tests it."""
    for item, question in key.paper(key.students[0]):
        if question:
            answers = {f"{item.label}_{name}": value for name, value in question.key.items()}
            yield from ((f"{n} = {v!r}", f"assert {n} == {v!r}") for n, v in answers.items())
            continue
        calls = TASKS[item.name].all_calls(key.trials[item.label])
        agree = "testing.assert_equal" if item.name == "vote" else "testing.assert_allclose"
        tests = [f"np.{agree}(my_{item.name}(**{c.arguments}), {c.expected!r})" for c in calls]
        yield model_answer(item.name), "\n".join(["import numpy as np", *tests])


def peer(home, key):
    notebook = new_notebook(metadata={"kernelspec": {"name": "python3", "display_name": "Python"}})
    for k, (answer, test) in enumerate(answers_and_tests(key)):
        for source, graded in ((answer, False), (test, True)):
            role = {"grade": graded, "solution": not graded, "locked": graded, "schema_version": 3}
            role |= {"grade_id": f"{k}-{graded}"} | ({"points": 1} if graded else {})
            notebook.cells.append(new_code_cell(source, metadata={"nbgrader": role}))
    for folder in ("source", *(f"submitted/s{n}" for n in range(PEERS_CLASS))):
        (home / folder / "hw").mkdir(parents=True)
        nbformat.write(notebook, home / folder / "hw/work.ipynb")
    timed(*NBGRADER, "generate_assignment", "hw", cwd=home)
    start_up = timed(*NBGRADER, "--version", cwd=home)
    taken = timed(*NBGRADER, "autograde", "hw", cwd=home) - start_up
    assert len([*home.glob("autograded/*/hw/work.ipynb")]) == PEERS_CLASS
    return taken / PEERS_CLASS


def measure():
    with tempfile.TemporaryDirectory() as folder:
        home, each = Path(folder), {}
        for name in ("clustering", "pattern_recognition", "programming"):
            each[name], key = ours(home, name, 300)
            what = f"marking {name}.toml, a submission, against nbgrader"
            yield what, each[name], peer(home / f"nbgrader-{name}", key)
        what = "marking pattern_recognition.toml, a submission among 3,000, against one among 300"
        yield what, ours(home, "pattern_recognition", 3000)[0], each["pattern_recognition"]


def main():
    for what, ours, peer in measure():
        row(what, ours, peer)
