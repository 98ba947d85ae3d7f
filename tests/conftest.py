import json
import os
from pathlib import Path

import pandas as pd
import pytest

import chemolab as cl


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
def missing():
    """Skips a test for want of a program. CI installs them all, so there it fails."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
