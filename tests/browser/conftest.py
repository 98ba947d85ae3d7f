import os
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock

from tests.browser.lab import CHROMIUM, COMMAND, chromium, cut_off, serve


@pytest.fixture(scope="package")
def browser(missing):
    if not CHROMIUM:
        missing("no browser: put chromium on PATH, or name one in the variable CHROMIUM")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def lab(browser, kernels, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab"), **kernels) as lab:
        yield lab


@pytest.fixture(scope="package")
def site(browser, course, kernels):
    """The whole course, built once for all workers, unless CHEMOLAB_SITE names a built one."""
    if built := os.environ.get("CHEMOLAB_SITE"):
        return Path(built).resolve()
    home = course.parent
    with FileLock(home / "built.lock"):
        if not (home / "begun").exists():
            (home / "begun").touch()
            command = [COMMAND, "site", home / "built", "--course", course]
            subprocess.run(command, check=True, env=os.environ | kernels)
            (home / "built").rename(home / "U 盘")  # it works wherever it is copied to
    assert (home / "U 盘").is_dir(), "the site failed to build, in an earlier test"
    return home / "U 盘"


@pytest.fixture(scope="package")
def window(browser):
    with browser.new_page() as page:
        yield page


@pytest.fixture
def page(browser, request):
    """The tests in JupyterLab share one, as a lecturer's lessons do."""
    size = {"width": 1280, "height": 900}
    if "lab" in request.fixturenames:
        page, failures = request.getfixturevalue("window"), request.session.testsfailed
        page.set_viewport_size(size)
        yield page
        if request.session.testsfailed > failures:  # it may have left a dialog open
            page.goto("about:blank")
    else:
        with browser.new_page(viewport=size) as page:
            yield page


@pytest.fixture
def offline(page):
    yield cut_off(page, faults := [])
    assert faults == []
