"""What `chemolab site` publishes, and what it leaves alone. The pages are in browser/."""

import shutil
import signal
import subprocess
import time

import nbformat
import pytest
import xlsxwriter
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from chemolab.display.html import mathml
from chemolab.site import download, runs, watch
from chemolab.site.build import pages_of
from chemolab.site.page import Page
from tests.browser.lab import COMMAND
from tests.homework.classroom import command, refusal
from tests.warm import LIBRARIES


@pytest.fixture
def lesson(tmp_path, warm, monkeypatch):
    monkeypatch.setenv("CHEMOLAB_CACHE", str(tmp_path / "cache"))

    def write(name, text, *code):
        (tmp_path / "notebooks").mkdir(exist_ok=True)
        cells = [new_markdown_cell(text), *map(new_code_cell, code)]
        nbformat.write(new_notebook(cells=cells), tmp_path / "notebooks" / name)
        return "site", tmp_path / "out", "--course", tmp_path

    return write


def test_a_lecturers_own_lessons_and_no_others(lesson, tmp_path):
    lesson("exam.ipynb", "# Exam")
    lesson("2_withdrawn.ipynb", "# Old")
    arguments = lesson("1 水 #.ipynb", "# A <b> & $x^2$", "print(open('own.txt').read())")
    (tmp_path / "notebooks/own.txt").write_text("<script>beside it")
    assert command(*arguments).exit_code == 0
    assert "&lt;script&gt;beside it" in (tmp_path / "out/notebooks/1 水 #.html").read_text("utf-8")
    contents = (tmp_path / "out/index.html").read_text("utf-8")
    assert '"notebooks/1%20%E6%B0%B4%20%23.html">A &lt;b&gt; &amp;' in contents

    (tmp_path / "notebooks/2_withdrawn.ipynb").unlink()
    (tmp_path / "out/notebooks/3_mine.html").write_text("mine")
    assert command(*arguments).exit_code == 0
    assert {path.stem for path in tmp_path.glob("out/notebooks/*")} == {"1 水 #", "3_mine"}


def test_an_added_lesson_is_listed_after_ours_with_its_picture_and_can_be_found(lesson, tmp_path):
    lesson("03_clustering.ipynb", "# Ours")
    text = "# Mine\n## Twice\nA **kiln**.\n## Twice\n</script>"
    arguments = lesson("04_mine.ipynb", text, "import matplotlib.pyplot as plt\nplt.plot([1, 2]);")
    assert command(*arguments).exit_code == 0
    contents = (tmp_path / "out/index.html").read_text("utf-8")
    order = ["Distances and clusters", "03_clustering", "Going further", "image/png", "04_mine"]
    assert sorted(order, key=contents.index) == order
    index = (tmp_path / "out/search.js").read_text("utf-8")
    assert '04_mine.html#Twice"' in index and "#Twice-2" in index and '"terms":"kiln"' in index


def files_in(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def test_a_second_build_runs_what_has_changed_and_gives_what_a_whole_one_does(lesson, tmp_path):
    lesson("1.ipynb", "# One", "import sys\nprint('private', file=sys.stderr)")
    lesson("2.ipynb", "# Two", "print(open('../' + 'data.txt').read())")
    arguments = lesson("3.ipynb", "# Three", "3")
    (tmp_path / "zh/notebooks").mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=[new_markdown_cell("# 三")]), tmp_path / "zh/notebooks/3.ipynb"
    )
    (tmp_path / "data.txt").write_text("old data")
    assert "run: 3. Kept from the last time: 0." in command(*arguments).output

    lesson("1.ipynb", "# New prose ![](1.png)", "import sys\nprint('private', file=sys.stderr)")
    (tmp_path / "notebooks/1.png").write_bytes(b"old picture")
    (tmp_path / "notebooks/3.ipynb").unlink()
    assert "run: 0. Kept from the last time: 2." in command(*arguments).output
    assert len([*tmp_path.glob("cache/runs/*.run.json")]) == 2
    (tmp_path / "data.txt").write_text("new data")
    (tmp_path / "notebooks/1.png").write_bytes(b"new picture")
    assert "run: 1." in command(*arguments).output
    assert "run: 2." in command(*arguments, "--fresh").output
    shutil.rmtree(tmp_path / "cache")
    assert "run: 2." in command("site", tmp_path / "whole", *arguments[2:]).output
    assert files_in(tmp_path / "out") == files_in(tmp_path / "whole")
    assert {path.name for path in files_in(tmp_path / "out")} == {
        *("index.html", "search.js", "notebooks", "1.html", "2.html")
    }


def test_all_that_a_run_rests_on(lesson, tmp_path, monkeypatch):
    def workbook(number):
        with xlsxwriter.Workbook(tmp_path / "notebooks/own.xlsx") as book:
            book.add_worksheet().write_column(0, 0, ["Fe", 1, 2, number])

    monkeypatch.delenv("PYTHONPATH", raising=False)  # a whole start, for what the imports do
    lesson(
        "1.ipynb",
        "# One",
        f"import os, glob, tempfile, helper, chemolab as cl, {LIBRARIES}",
        "cl.read_table('own' + '.xlsx'), glob.glob('spectra/*'), os.path.exists('later.h5')",
        "tempfile.NamedTemporaryFile().close()",
    )
    (home := tmp_path / "notebooks").joinpath("spectra").mkdir()
    (home / "helper.py").write_text("a = 1")
    workbook(3)
    (page,) = pages_of(tmp_path)
    runs.run(page)
    shutil.copytree(home, tmp_path / "as it was")
    for change in (
        lambda: workbook(4),
        lambda: (home / "own.xlsx").unlink(),
        lambda: (home / "helper.py").write_text("a = 2"),
        lambda: (home / "spectra/new.csv").touch(),
        lambda: (home / "later.h5").touch(),
        lambda: lesson("1.ipynb", "# One", "1", "2", "3"),
    ):
        assert runs.restore(*pages_of(tmp_path))
        change()
        assert not runs.restore(*pages_of(tmp_path))
        shutil.rmtree(home)
        shutil.copytree(tmp_path / "as it was", home)

    monkeypatch.setattr(runs, "_installed", runs._installed.__wrapped__)
    upgraded = shutil.copytree(watch.PACKAGE, tmp_path / "chemolab")
    monkeypatch.setattr(watch, "PACKAGE", upgraded)
    assert runs.restore(page)
    (upgraded / "display/assets/style.css").write_text("")
    assert not runs.restore(page)


def test_notebooks_that_save_files_or_start_programs_always_run(lesson, tmp_path):
    lesson("1.ipynb", "# Saves", "open('made', 'w').write('second')")
    lesson("2.ipynb", "# Reads", "print(open('made').read())")
    arguments = lesson("3.ipynb", "# Starts", "import os\nos.system('echo')")
    (tmp_path / "notebooks/made").write_text("first")
    runs.run(pages_of(tmp_path)[1])
    assert "run: 3." in command(*arguments).output
    assert [*map(runs.restore, pages_of(tmp_path))] == [False, True, False]
    assert "second" in (tmp_path / "out/notebooks/2.html").read_text("utf-8").split("<main")[1]


def test_an_interrupted_build_stops_at_once_and_the_next_goes_on(lesson, tmp_path):
    lesson("1.ipynb", "# One", "1")
    arguments = lesson("2.ipynb", "# Two", "import time\nopen('begun', 'w')\ntime.sleep(500)")
    with subprocess.Popen(
        [COMMAND, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # off in the background
    ) as build:
        while build.poll() is None and not (
            (tmp_path / "notebooks/begun").exists() and any(tmp_path.glob("cache/runs/*.json"))
        ):
            time.sleep(0.05)
        build.send_signal(signal.SIGINT)
        assert build.communicate(timeout=60)[1].strip().startswith("Stopped.")
    assert build.returncode == 130 and not any(tmp_path.glob("out/*"))
    assert "run: 1. Kept from the last time: 1." in command(*lesson("2.ipynb", "# Two", "2")).output


def test_a_failing_cell_is_named_and_nothing_is_written(lesson, tmp_path):
    message = refusal(command(*lesson("1_bad.ipynb", "# Bad", "1", "1 / 0")))
    assert "1_bad.ipynb stops at code cell 2 (ZeroDivisionError" in message
    assert not list(tmp_path.glob("out/*"))


def test_another_sites_page_is_not_replaced(lesson, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/index.html").write_text("my home page")
    assert "Choose an empty folder" in refusal(command(*lesson("1.ipynb", "# One")))
    assert (tmp_path / "out/index.html").read_text() == "my home page"


def test_a_folder_with_no_lessons_or_a_broken_one(lesson, tmp_path):
    assert "no numbered lessons" in refusal(command("site", tmp_path, "--course", tmp_path))
    arguments = lesson("1.ipynb", "# One")
    for content in (b"", b"[]", b"\xff", b'{"nbformat": 4}'):
        (tmp_path / "notebooks/1.ipynb").write_bytes(content)
        assert "1.ipynb is not a notebook" in refusal(command(*arguments))


def test_with_no_network_and_no_cache_practice_is_for_paper(lesson, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    arguments = lesson("1.ipynb", "# One", "import chemolab as cl\ncl.exercise('knn')")
    assert "so the practice pages are for paper" in command(*arguments).output
    page = (tmp_path / "out/notebooks/1.html").read_text("utf-8")
    assert (
        "cl-paper" in page and "cl-runtime" not in page and not (tmp_path / "out/marker").exists()
    )


def test_a_file_with_another_hash_is_never_used(tmp_path, monkeypatch):
    monkeypatch.setenv("CHEMOLAB_CACHE", str(tmp_path))
    for name in download.HASHES:
        (tmp_path / name).write_text("altered")
    monkeypatch.setattr(
        download, "_numpy", lambda folder: (folder / download.NUMPY).write_text("?")
    )
    monkeypatch.setattr(download, "_pyodide", lambda folder: None)
    with pytest.raises(download.DownloadError, match="SHA-256: numpy"):
        download.runtime_files()


def test_a_formula_keeps_its_punctuation_on_its_line(tmp_path):
    html = Page(tmp_path, new_notebook()).as_html("From $a$ to ($b$), and $c$。\n\n$$d$$")
    assert [each.text for each in BeautifulSoup(html, "html.parser").select(".cl-unbroken")] == [
        "(b),",
        "c。",
    ]


def test_formulas_are_set_as_tex_sets_them():
    html = mathml(r"\mathbf S \Lambda = (-19) - 3")
    assert "&#x1D412;" in html and '<mi mathvariant="normal">&#x0039B;' in html
    assert html.count('<mo form="prefix">&#x02212;') == html.count("<mo>&#x02212;") == 1
