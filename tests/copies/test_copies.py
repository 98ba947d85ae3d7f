"""first_release.json is practice 8 as the first release copied it. Never write it again."""

import json
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from chemolab.edition import copies
from tests.tidy import COURSE

LESSON, PRACTICE = "notebooks/03_clustering.ipynb", "exercises/08_validation.ipynb"
PLAN, ROSTER = "exercises/homework/clustering.toml", "exercises/homework/example_roster.csv"
WIDGETS = {"application/vnd.jupyter.widget-state+json": {"state": {"a": {"model_name": "Any"}}}}


@pytest.fixture
def course(tmp_path):
    for name in (LESSON, PRACTICE, PLAN, ROSTER):
        (path := tmp_path / "course" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(COURSE / name, path)
    return tmp_path / "course"


@pytest.fixture
def copy(course, tmp_path):
    assert "4 files added" in lab(course, tmp_path / "copy")
    return tmp_path / "copy"


def lab(course, folder, code="en"):
    return "\n".join(copies.update_copy(course, folder, code))


def change(path, how):
    how(notebook := nbformat.read(path, 4))
    nbformat.write(notebook, path)


def release(course):
    for name in (LESSON, PRACTICE):
        change(course / name, lambda book: book.cells.append(new_markdown_cell("News")))
    for name in (PLAN, ROSTER):
        (course / name).write_bytes((course / name).read_bytes() + b"# News\n")


def has_news(path):
    return b"News" in path.read_bytes()


def run_and_save(book):
    book.metadata.language_info.version = "3.12.1"
    book.metadata.kernelspec.display_name = "chemolab"
    for count, cell in enumerate(book.cells):
        cell.metadata = {"editable": True, "slideshow": {"slide_type": ""}, "tags": []} | (
            cell.metadata
        )
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = count, [new_output("stream", text="3")]
            cell.metadata["scrolled"] = True
    book.cells.append(new_code_cell())


def test_what_was_only_run_and_saved_is_updated_once(course, copy):
    change(copy / LESSON, run_and_save)
    change(copy / LESSON, lambda book: book.metadata.update(widgets=WIDGETS))
    change(copy / PRACTICE, run_and_save)
    (copy / PLAN).write_bytes((copy / PLAN).read_bytes().replace(b"\n", b"\r\n"))
    saved = (copy / LESSON).read_bytes()
    assert lab(course, copy) == f"The course is in {copy}."
    assert (copy / LESSON).read_bytes() == saved  # its outputs stay until there is news
    release(course)
    said = lab(course, copy)
    for name in (LESSON, PRACTICE, PLAN, ROSTER):
        assert has_news(copy / name) and name in said
    assert lab(course, copy) == f"The course is in {copy}."


EDITS = {
    "prose": lambda book: book.cells[0].update(source="Mine"),
    "cell": lambda book: book.cells.append(new_code_cell("1")),
    "fewer": lambda book: book.cells.pop(),
    "order": lambda book: book.cells.reverse(),
    "slide": lambda book: book.cells[0].metadata.update(slideshow={"slide_type": "notes"}),
    "picture": lambda book: book.cells[0].update(attachments={"a.png": {"image/png": "AA=="}}),
    "author": lambda book: book.metadata.update(authors=[{"name": "Li"}]),
    "kernel": lambda book: book.metadata.kernelspec.update(name="mine"),
}


@pytest.mark.parametrize("edit", [*EDITS.values(), b"", b'{"cells": [', b"[1]", b"\xff\xfe{"])
def test_an_edited_or_damaged_lesson_stays_and_is_named_when_there_is_news(course, copy, edit):
    change(copy / LESSON, edit) if callable(edit) else (copy / LESSON).write_bytes(edit)
    mine = (copy / LESSON).read_bytes()
    assert LESSON not in lab(course, copy)
    release(course)
    for _ in range(2):
        last = lab(course, copy).splitlines()[-1]
        assert LESSON in last and "rename" in last and (copy / LESSON).read_bytes() == mine
    (copy / LESSON).rename(copy / "notebooks/mine.ipynb")
    assert "1 file added" in lab(course, copy) and has_news(copy / LESSON)


@pytest.mark.parametrize("name", [PLAN, ROSTER])
def test_edited_homework_stays(course, copy, name):
    assert copies.is_shipped(course, copy / name)
    (copy / name).write_text("mine")
    assert not copies.is_shipped(course, copy / name)
    release(course)
    assert name in lab(course, copy).splitlines()[-1] and (copy / name).read_text() == "mine"


def test_answers_saved_in_a_notebook_stay(course, copy):
    change(copy / PRACTICE, lambda book: book.metadata.update(widgets=WIDGETS))
    release(course)
    assert PRACTICE in lab(course, copy).splitlines()[-1] and not has_news(copy / PRACTICE)


@pytest.mark.parametrize("keeps_id", [True, False])
def test_answers_on_the_shelf_are_not_parted_from_their_cell(course, copy, keeps_id, monkeypatch):
    from chemolab.display import shelf
    from chemolab.practice.attempt import Attempt
    from chemolab.practice.question import exercise

    cells = nbformat.read(copy / PRACTICE, 4).cells
    k = next(k for k, cell in enumerate(cells) if "cl.exercise" in cell.source)
    monkeypatch.chdir(copy / "exercises")
    shelf.keep(Attempt(exercise("validation_concepts", 1)), f"{cells[k].id} 1")
    release(course)
    if not keeps_id:
        change(course / PRACTICE, lambda book: book.cells[k].update(id="another"))
    lab(course, copy)
    assert has_news(copy / PRACTICE) == keeps_id


@pytest.mark.parametrize("record", [None, "", "[]", '{"release": 1, "files": 2}'])
def test_a_copy_of_the_first_release_needs_no_record(course, copy, record):
    (copy / copies.RECORD).unlink() if record is None else (copy / copies.RECORD).write_text(record)
    shutil.copyfile(Path(__file__).with_name("first_release.json"), copy / PRACTICE)
    change(copy / PRACTICE, run_and_save)
    change(copy / LESSON, EDITS["prose"])
    release(course)
    updated, kept = lab(course, copy).splitlines()[1:]
    assert PRACTICE in updated and has_news(copy / PRACTICE)
    assert LESSON in kept and not has_news(copy / LESSON)


def test_chinese_follows_in_whichever_language_the_course_is_opened(course, copy):
    assert "2 files added" in lab(course, copy, "zh")
    change(copy / "zh" / PRACTICE, EDITS["cell"])
    release(course)
    assert f"zh/{PRACTICE}" in lab(course, copy).splitlines()[-1]
    assert has_news(copy / "zh" / LESSON) and not has_news(copy / "zh" / PRACTICE)
    assert 'cl.language(\\"zh\\")' in (copy / "zh" / LESSON).read_text("utf-8")


def test_a_clone_gets_only_its_chinese_written(course):
    before = {*course.rglob("*")}
    lab(course, course, "zh")
    release(course)
    (course / "notebooks/19_draft.ipynb").write_text("{")
    lab(course, course, "zh")
    assert has_news(course / "zh" / LESSON)
    written = {path.relative_to(course).parts[0] for path in {*course.rglob("*")} - before}
    assert written == {"zh", "notebooks"} and not (course / copies.RECORD).exists()


def test_another_clone_is_not_written_either(course, copy):
    (copy / "chemolab").mkdir()
    (copy / "chemolab/cli.py").touch()
    release(course)
    lab(course, copy)
    assert not has_news(copy / LESSON)


def test_links_are_not_followed_except_to_the_copy_itself(course, copy, tmp_path):
    (copy / LESSON).symlink_to((copy / LESSON).rename(tmp_path / "shared.ipynb"))
    (copy / copies.HOMEWORK).symlink_to((copy / copies.HOMEWORK).rename(tmp_path / "homework"))
    (tmp_path / "link").symlink_to(copy)
    release(course)
    lab(course, tmp_path / "link")
    assert (copy / LESSON).is_symlink() and not has_news(copy / LESSON)
    assert not has_news(copy / PLAN) and has_news(copy / PRACTICE)


@pytest.mark.parametrize("fault", [OSError, KeyboardInterrupt])
def test_an_interrupted_update_leaves_whole_files_and_is_finished_later(
    course, copy, monkeypatch, fault
):
    release(course)
    before, writes = (copy / PRACTICE).read_bytes(), iter([None])

    def fsync(_):
        if next(writes, fault):
            raise fault

    with monkeypatch.context() as patch:
        patch.setattr(copies.os, "fsync", fsync)
        try:
            assert f"Not updated, being read-only or in use: {PRACTICE}" in lab(course, copy)
        except KeyboardInterrupt:
            assert fault is KeyboardInterrupt
    assert has_news(copy / LESSON) and (copy / PRACTICE).read_bytes() == before
    assert not [*copy.rglob(".draft-*")]
    assert "rename" not in lab(course, copy) and has_news(copy / PRACTICE)


def test_an_older_release_replaces_nothing(course, copy):
    record = json.loads((copy / copies.RECORD).read_text()) | {"release": "10.0.0"}
    (copy / copies.RECORD).write_text(json.dumps(record))
    release(course)
    for _ in range(2):
        assert "from chemolab 10.0.0" in lab(course, copy) and not has_news(copy / LESSON)
