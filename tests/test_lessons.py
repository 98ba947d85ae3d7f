"""How the lessons are stored, and that they run and give the numbers that they pin."""

import re

import nbformat
import pytest

from chemolab.edition import translated
from chemolab.practice.topic import TOPICS
from chemolab.site import runs
from chemolab.site.page import Page
from chemolab.translation import speaking
from tests.tidy import NOTEBOOKS, tidied

LESSONS = [
    path for path in NOTEBOOKS if path.parent.name == "notebooks" and path.stem != "99_glossary"
]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_only_pinned_text_is_stored_and_links_lead_somewhere(path):
    notebook = nbformat.read(path, 4)
    is_tidy = notebook == tidied(path)
    assert is_tidy, "outputs are stored: run python -m tests.tidy"
    for cell in notebook.cells:
        assert cell.get("outputs") or "nbval-check-output" not in cell.metadata.get("tags", [])
        for target in re.findall(r"\]\(([^)]+\.ipynb)\)", cell.source):
            assert (path.parent / target).exists()


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_it_runs_with_no_warning_and_gives_the_pinned_text(course, warm, path):
    def texts(cell):
        return "".join(each.get("text") or each.data["text/plain"] for each in cell.outputs)

    page = Page(copy := course / path.parent.name / path.name, nbformat.read(copy, 4))
    pinned = [
        (c, texts(c)) for c in page.code if "nbval-check-output" in c.metadata.get("tags", [])
    ]
    beside = sorted(copy.parent.iterdir())
    if not runs.restore(page):
        runs.run(page)
    assert [
        each.text for c in page.code for each in c.outputs if each.get("name") == "stderr"
    ] == []
    for cell, stored in pinned:
        assert texts(cell) == stored, cell.source
    assert sorted(copy.parent.iterdir()) == beside  # an installed course is run where it lies
    assert runs.restore(page), "it would run at every build of the site"


def test_the_start_page_maps_every_lesson():
    start = LESSONS[0].read_text(encoding="utf-8")
    assert [path.name for path in LESSONS[1:] if path.name not in start] == []


@pytest.mark.parametrize("lesson", LESSONS[1:], ids=lambda path: path.stem)
def test_a_lesson_and_its_practice_link_to_each_other(lesson):
    practice = (lesson.parents[1] / "exercises" / lesson.name).read_text(encoding="utf-8")
    assert f"../exercises/{lesson.name}" in lesson.read_text(encoding="utf-8")
    assert f"../notebooks/{lesson.name}" in practice
    topics = [name for name, topic in TOPICS.items() if topic.lesson == int(lesson.name[:2])]
    assert sorted(re.findall(r'cl\.exercise\(\\"(\w+)', practice)) == sorted(topics)


def test_lesson_17_gives_the_same_numbers_in_chinese(capsys):
    """It names clusters by a vote, whose ties must not go by the alphabet."""
    english = nbformat.read(LESSONS[17], 4)

    def numbers(notebook):
        names = {}
        with speaking("en"):  # puts the language back afterwards
            for cell in notebook.cells:
                if cell.cell_type == "code" and not re.search("player|explore", cell.source):
                    exec(cell.source, names)
        printed = re.findall(r"\d+", capsys.readouterr().out)
        return [[*row.values()] for row in names["rows"].values()], printed

    assert numbers(translated(english, "zh")) == numbers(english)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_a_lesson_is_also_slides(lesson):
    cells = [cell for cell in nbformat.read(lesson, 4).cells if cell.cell_type == "markdown"]
    kinds = [cell.metadata.get("slideshow", {}).get("slide_type") for cell in cells]
    assert kinds[0] == "slide" and kinds.count("slide") >= 5
    # With no type, a cell's whole prose would join the slide before it.
    assert set(kinds) <= {"slide", "fragment", "skip"}
    for cell, kind in zip(cells, kinds, strict=True):
        has_slide = '<div class="slide" style="display: none">' in cell.source
        if kind == "slide":
            assert "<header>" in cell.source if has_slide else cell.source.startswith("##")
        else:
            assert has_slide == (kind == "fragment") and "<header>" not in cell.source
