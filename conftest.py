import gc
import os
import shutil
import sys

import pytest

from tests.breadth import is_tried_in_chinese

# Tests run side by side, and NumPy's threads would spin waiting for cores that are taken.
os.environ["OMP_NUM_THREADS"] = "1"
# Without bytecode, each of the hundred Pythons that they start would take 2 s longer.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000)  # the tests keep thousands of questions, which it would search often
os.environ["TQDM_DISABLE"] = "1"  # on a busy machine, a bar would count as a cell's output


os.environ.pop("CHEMOLAB_LANGUAGE", None)
os.environ["LANGUAGE"] = "en"


def pytest_configure(config):
    """The Chinese edition is made afresh, for nbval to run."""
    from chemolab.edition.copies import copy_edition

    if not hasattr(config, "workerinput"):
        shutil.rmtree(config.rootpath / "tests/zh", ignore_errors=True)
        copy_edition(config.rootpath, config.rootpath / "tests", "zh")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs the notebooks while the others have long tests that need no site. The short
    ones come last, so that all end together. What is dear to make is made by one worker."""
    first = (
        "lessons",
        "jupyterlab",
        "questions",
        "tests/homework",
        "tests/browser",
        "tests/display",
    )

    def group(item):
        if "lab" in getattr(item, "fixturenames", ()) or item.name.endswith("[JupyterLab]"):
            return "jupyterlab"
        if item.path.name == "test_lessons.py":
            return "lessons"
        has_variants = item.path.parent.name == "practice" or "300_students_take" in item.name
        return "questions" if has_variants else item.location[0]

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group(item)))
    items.sort(key=lambda item: [not group(item).startswith(name) for name in first])


def pytest_ignore_collect(collection_path):
    """test_lessons.py checks each notebook in the site's run, so nbval need not run them all."""
    address = f"{collection_path.parent.name}/{collection_path.name}"
    return (address.endswith(".ipynb") and not is_tried_in_chinese(address)) or None


def pytest_collectstart(collector):
    """Notebooks pin the plain text of a table, so nbval is to pass over its HTML."""
    if collector.path.suffix == ".ipynb":
        collector.skip_compare += ("text/html",)
