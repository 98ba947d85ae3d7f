"""Explorers, reports, worksheets and the site, in the pseudo-language."""

import re
from pathlib import Path

import ipywidgets as widgets
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import chemolab as cl
from chemolab.analysis import METHODS, analyse
from chemolab.data.reader import read
from chemolab.display.player import Player
from chemolab.display.report import report_page, report_text
from chemolab.site.pages import Page, contents_page, lesson_page
from chemolab.site.stills import still
from tests.examples import examples
from tests.words.pseudo import english_in, visible
from tests.words.test_stories import PLAIN

XY, LINE = PLAIN[["x", "y"]], ([0, 1, 2, 3], [1, 3, 4, 8])
CELLS = PLAIN.rename_axis("id").to_csv() + "G,0.5,0.4,?\n"
# Functions, options as they are typed, and the heading in CELLS.
CODE = f"{[*METHODS]} nesterov adagrad rmsprop adam traingdx ward mahalanobis class"
EXPLORERS = {
    "bits": lambda: (cl.backprop(PLAIN, epochs=3), PLAIN),
    "axis": lambda: [XY],
    "centres": lambda: [XY, [[0, 0], [1, 1]]],
    "clustering": lambda: [XY],
    "curve": lambda: LINE,
    "distance": lambda: [XY],
    "letters": lambda: [cl.backprop(cl.dataset("letters"), hidden=3, epochs=2)],
    "neighbours": lambda: [cl.knn(PLAIN)],
    "own_data": lambda: [CELLS],
    "own_numbers": lambda: [],
    "own_patterns": lambda: [],
    "race": lambda: [*LINE, 1.0],
    "reactor": lambda: [],
    "recall": lambda: [[[1, 5, 0.9], [7, 9, 0.4]], [[1, 6]]],
    "spread": lambda: [cl.pnn(PLAIN), XY],
    "threshold": lambda: [cl.cluster(XY)],
    "vigilance": lambda: [XY],
    "window": lambda: [[1, 2, 5, 9, 4, 2, 1], 2, [1, 2, 5, 8, 5, 2, 1]],
}


def shown(widget):
    if isinstance(widget, Player):
        return visible(widget.reel["shell"])
    if isinstance(widget, widgets.HTML):
        return visible(widget.value)
    texts = [getattr(widget, name, "") for name in ("description", "placeholder")]
    texts += [str(o[0] if isinstance(o, tuple) else o) for o in getattr(widget, "options", ())]
    return " ".join([*texts, *map(shown, getattr(widget, "children", ()))])


@pytest.mark.parametrize("name", cl.explore.__all__)
def test_an_explorer_and_its_dials(name, pseudo):
    explorer = getattr(cl.explore, name)(*EXPLORERS[name]())
    texts = [shown(explorer)]
    for dial in explorer.dials.values():
        if isinstance(dial, widgets.Dropdown) and dial.options and name != "own_data":
            dial.index = len(dial.options) - 1
            texts.append(shown(explorer))
    for typed in ("", "1 2\n3", "1,,2", "a: b") if "text" in explorer.dials else ():
        explorer.dials["text"].value = typed
        texts.append(shown(explorer))
    typed = "ascii pasted.txt names none ignore column" * (name == "own_data")
    assert english_in(" ".join(texts), CODE, typed) == set()


@pytest.mark.parametrize(
    ("method", "options"), [("cluster", {"groups": 2}), ("knn", {}), ("pca", {"components": 1})]
)
def test_a_report(method, options, pseudo):
    found = analyse(method, read(CELLS), "autoscale", **options)
    assert english_in(visible(report_page(found, "")) + report_text(found), CODE) == set()


def test_worksheets_and_tex(pseudo, tmp_path):
    run = examples(PLAIN)["cluster clustering"]
    cl.save(run, tmp_path / "a.html", blank=True)
    page = (tmp_path / "a.html").read_text("utf-8")
    assert english_in(visible(page)) == set() and 'lang="en"' not in page
    cl.save(run, tmp_path / "a.tex")
    commands = r"\\(usepackage|documentclass|begin|end|newcommand).*|\\[a-zA-Z]+"
    assert english_in(re.sub(commands, " ", (tmp_path / "a.tex").read_text("utf-8"))) == set()


def test_the_site(pseudo):
    things = [widgets.Button(), cl.explore.own_numbers("1 2"), cl.explore.centres(XY, XY[:2])]
    things.append(cl.exercise("manhattan"))
    outputs = [new_output("display_data", {"text/html": str(still(thing))}) for thing in things]
    outputs.append(new_output("display_data", {"image/png": "AA=="}))
    notebook = new_notebook(cells=[new_markdown_cell("# 1"), new_code_cell("1", outputs=outputs)])
    names = ["notebooks/1", "exercises/1", "exercises/2", "exercises/3"]
    pages = [Page(Path(f"{name}.ipynb"), notebook) for name in names]
    assert english_in(visible(lesson_page(pages[2], pages, []) + contents_page(pages))) == set()
