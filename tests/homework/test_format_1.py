"""A key and a notebook as format 1 stored them. Every later release must mark them alike."""

import shutil
from pathlib import Path

import nbformat

from tests.homework.classroom import command, grades

STORED = Path(__file__).with_name("format_1")


def test_the_stored_solutions_earn_every_point(tmp_path):
    shutil.copy(STORED / "key.json", tmp_path)
    command("grade", tmp_path, STORED / "notebook.json", "--trust-code")
    row = grades(tmp_path / "marks")["001"]
    assert (row["total"], row["note"]) == ("250", "")  # 21 topics and 4 tasks


def test_the_stored_notebooks_last_cell_still_runs(tmp_path, monkeypatch):
    shutil.copy(STORED / "notebook.json", tmp_path / "work.ipynb")
    monkeypatch.chdir(tmp_path)
    imports, call = nbformat.read("work.ipynb", 4).cells[-1].source.split("\n\n")
    exec(imports, names := {})
    assert set(eval(call, names).states.values()) == {"Can be read."}
