import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import chemolab as cl
from chemolab.practice.topic import TOPICS
from tests.homework.classroom import Classroom, grades, standing

ROOT = Path(__file__).parents[1]


def run_examples(page):
    for code in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL):
        exec(code, {})


def test_the_readmes_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples("README.md")
    assert (tmp_path / "steps.html").exists()
    run_examples("docs/spectra.md")


@pytest.mark.parametrize("page", ["README.md", "README.zh.md"])
def test_the_readmes_report_is_of_a_file_that_a_clone_has(page):
    (file,) = re.findall(r"chemolab solve \w+ (\S+)", (ROOT / page).read_text("utf-8"))
    assert len(cl.read_table(ROOT / file)) == 96


def test_the_manuals_files_are_saved(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples("docs/offline.md")
    assert sorted(path.suffix for path in tmp_path.iterdir()) == [".html", ".html", ".pdf", ".tex"]


def test_a_topic_added_as_the_manual_shows_carries_errors(request):
    request.addfinalizer(lambda: TOPICS.pop("range_scaling", None))
    run_examples("docs/practice.md")
    question = cl.exercise("range_scaling", 1)
    x = question.problem["x"]
    mark = question.mark({"span": 80, "z": [(value - min(x)) / 80 for value in x]})
    assert (mark.score, mark.first_wrong) == (4 / 5, "span")


def test_the_manuals_own_questions_are_set(tmp_path):
    run_examples("docs/own_questions.md")
    (tmp_path / "waters.csv").write_text("well,Ca,Mg\nW1,1,2\nW2,6,5\nW3,2,4\nW4,8,7\n")
    page = (ROOT / "docs/own_questions.md").read_text("utf-8")
    toml = "".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
    assert Classroom(tmp_path).assign(toml).exit_code == 0


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]), ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists()


def test_the_homework_walk_through_by_its_very_commands(tmp_path):
    page = (ROOT / "docs/homework.md").read_text("utf-8")
    script = "\n".join(re.findall(r"```sh\n(.*?)```", page.split("## Setting")[0], re.DOTALL))
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | path, check=True)
    assert [*standing(grades(tmp_path / "week3/marks")).values()] == [
        ("graded", "100"),
        ("graded", "0"),
        ("graded", "85"),
        ("missing", ""),
        ("missing", ""),
    ]
    (toml,) = re.findall(r"```toml\n(.*?)```", page, re.DOTALL)
    assert Classroom(tmp_path).assign(toml).exit_code == 0
