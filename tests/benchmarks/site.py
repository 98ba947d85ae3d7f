"""`chemolab site` again after an edit, beside a whole build. It takes some minutes."""

import shutil
import tempfile
from pathlib import Path

import nbformat

from tests.benchmarks.homework import timed
from tests.benchmarks.kit import row
from tests.browser.lab import COMMAND
from tests.tidy import COURSE


def edit(lesson, kind):
    notebook = nbformat.read(lesson, 4)
    [cell for cell in notebook.cells if cell.cell_type == kind][-1].source += "\n\n# Edited"
    nbformat.write(notebook, lesson)


def main():
    with tempfile.TemporaryDirectory() as folder:
        course = Path(folder, "course")
        for part in ("notebooks", "exercises"):
            shutil.copytree(COURSE / part, course / part)
        command = COMMAND, "site", Path(folder, "pages"), "--course", course
        whole = timed(*command) / 1e3
        for number, kind in ((3, "markdown"), (3, "code"), (15, "code")):
            edit(*course.glob(f"notebooks/{number:02}_*.ipynb"), kind)
            what = f"the site after an edit to lesson {number}'s {kind}, against a whole build"
            row(what, timed(*command) / 1e3, whole, "s")
