import re
import shutil
import subprocess
from xml.etree import ElementTree

import pandas as pd
import pytest

import chemolab as cl
from chemolab.display.handout import handouts
from chemolab.display.text import frame_text
from tests.examples import RUNS

each_kind = pytest.mark.parametrize("kind", RUNS)
BANDS = [[1, 0, 1], [0, 1, 1], [1, 1, 0], [0, 1, 0]]


def texts(run):
    return [
        "\n".join([handout.title, *(frame_text(frame, place) for place, frame in handout.frames)])
        for handout in handouts(run)
    ]


@each_kind
def test_every_kind_of_run_saves_in_every_form(kind, tmp_path):
    starts = {"html": b"<!doctype", "png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml"}
    for ending, start in starts.items():
        cl.save(RUNS[kind], path := tmp_path / f"run.{ending.upper()}")
        assert path.read_bytes().startswith(start)
    assert ElementTree.parse(path).findall(".//{*}text")


@each_kind
@pytest.mark.parametrize("blank", [False, True])
def test_latex_sets_the_tables_within_the_page(kind, blank, tmp_path, missing):
    if not shutil.which("pdflatex"):
        missing("no pdflatex (on Debian: texlive-latex-base)")
    cl.save(RUNS[kind], tmp_path / "run.tex", blank=blank)
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "run.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode("latin-1")
    assert re.findall(r"^(?:!|Overfull \\hbox).*", log, re.MULTILINE) == []
    assert (tmp_path / "run.aux").exists()


def test_latex_has_the_blackboards_tables_and_asks_for_chinese_only_if_needed(
    example_3, odd_names, tmp_path
):
    cl.save(example_3, path := tmp_path / "run.tex")
    tex = path.read_text("utf-8")
    assert r"G6 {\footnotesize x6} & 9 & 8 & 5 & 3 & \fbox{1} \\" in tex
    assert tex.isascii() and "ctex" not in tex
    cl.save(cl.cluster(odd_names), path)
    tex = path.read_text("utf-8")
    assert "ctex" in tex and "茅台" in tex and r"\frac{ " not in tex


def test_a_handout_has_every_step_and_each_row_once(wine):
    worked, _ = texts(cl.learning_machine(BANDS, list("aabb")))
    steps = worked.partition("The presentations")[0]
    assert re.findall(r"^ +(\d+) +Y\d", steps, re.MULTILINE) == [str(i) for i in range(1, 12)]
    assert len(handouts(cl.cluster(cl.autoscale(wine).table, "ward"))[0].frames) == 178
    assert "are not shown" in handouts(cl.distances(wine))[0].notes[0]
    assert "are not shown" in texts(cl.distances(wine[:20]))[1]


def test_a_figure_takes_the_options_of_plot(example_3, tmp_path):
    for name in ("tree.svg", "tree.html"):
        cl.save(example_3, tmp_path / name)
        assert "stroke-dasharray" not in (tmp_path / name).read_text("utf-8")
        cl.save(example_3, tmp_path / name, height=2.5)
        assert "stroke-dasharray" in (tmp_path / name).read_text("utf-8")


def test_chinese_names_are_drawn(odd_names, tmp_path):
    for name in ("tree.png", "tree.pdf"):
        cl.save(cl.cluster(odd_names), tmp_path / name)
        assert (tmp_path / name).stat().st_size


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("old.png", {}, "A name cannot be drawn.*as .svg"),
        ("old.pdf", {}, "A name cannot be drawn"),
        ("old.png", {"blank": True}, "no cells to leave blank"),
        ("old.tex", {"height": 2}, "height is for the figure"),
        ("old.html", {"blanks": True}, "Did you mean 'blank'"),
        ("old.html", {"blank": "no"}, "True or False"),
    ],
)
def test_a_refusal_leaves_the_old_file(name, options, message, tmp_path):
    (path := tmp_path / name).write_text("old")
    with pytest.raises(cl.InputError, match=message):
        cl.save(cl.cluster(pd.Series([1, 2], ["a", "\u13a0"])), path, **options)  # Cherokee
    assert path.read_text() == "old"


def test_a_worksheet_that_is_too_large_to_work_is_refused(tmp_path):
    with pytest.raises(cl.InputError, match="too large to work by hand"):
        cl.save(cl.pca(cl.dataset("wine")), tmp_path / "sheet.html", blank=True)
    assert not [*tmp_path.iterdir()]
