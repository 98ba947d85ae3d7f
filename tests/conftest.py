import json
import os
import shutil
import sys
from contextlib import nullcontext
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from filelock import FileLock

import chemolab as cl
from chemolab.edition import translated
from tests.breadth import IN_FULL, is_tried_in_chinese
from tests.tidy import COURSE, NOTEBOOKS
from tests.warm import warm_kernels


@pytest.fixture(scope="session")
def reference():
    """Values from other programs and from publications, each with its source."""
    return json.loads(Path(__file__).with_name("reference.json").read_text())


@pytest.fixture
def wine():
    return cl.dataset("wine")


@pytest.fixture
def example_3():
    return cl.cluster([1, 2, 5, 7, 9, 10])


@pytest.fixture
def odd_names():
    """Names that a page or a figure could mistake for markup, or have no font for."""
    return pd.DataFrame(
        {
            "class": ["酱香 $", "_<i>x</i>", "酱香 $", "_<i>x</i>"],
            "乙醇 $x$": [0, 10, 5, 30],
            "β<1 {0}": [0, 1, 9, 2],
        },
        index=["茅台", "α-蒎烯", r"$5 \frac{ $6", "</script><b>a&b"],
    )


@pytest.fixture(scope="session")
def course(tmp_path_factory):
    """One new copy for all workers, so that a notebook runs once for its test and for the site."""
    base = tmp_path_factory.getbasetemp()
    copy = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "site/course"
    copy.parent.mkdir(exist_ok=True)
    with FileLock(copy.with_suffix(".lock")):
        if not copy.exists():
            for part in ("notebooks", "exercises"):
                shutil.copytree(COURSE / part, copy / part)
                (copy / "zh" / part).mkdir(parents=True)
            for name in (path.relative_to(COURSE) for path in NOTEBOOKS):
                prose = translated(nbformat.read(copy / name, 4), "zh")
                if prose and not is_tried_in_chinese(name.as_posix()):  # its page needs no run
                    prose.cells = [cell for cell in prose.cells if cell.cell_type != "code"]
                    nbformat.write(prose, copy / "zh" / name)
    return copy


@pytest.fixture(scope="session")
def kernels():
    """The variables under which kernels start. CI starts each one from nothing."""
    with nullcontext({}) if IN_FULL or sys.platform != "linux" else warm_kernels() as variables:
        yield variables


@pytest.fixture
def warm(kernels, monkeypatch):
    for name, value in kernels.items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="session")
def missing():
    """Skips a test for want of a program. CI installs them all, so there it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
