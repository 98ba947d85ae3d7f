"""Practice on the site: what is transferred, and Enter to a painted verdict."""

import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.kit import row
from tests.benchmarks.widgets import PAINT
from tests.browser.lab import COMMAND, chromium
from tests.tidy import COURSE


def measure():
    """Megabytes; and milliseconds for the marker's start, a check, and a player's step."""
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        (home := Path(folder, "exercises")).mkdir()
        shutil.copy(COURSE / "exercises/03_clustering.ipynb", home)
        site = Path(folder, "site")
        subprocess.run([COMMAND, "site", site, "--course", folder], check=True, capture_output=True)
        page, start = browser.new_page(), time.perf_counter()
        page.goto((site / "exercises/03_clustering.html").as_uri())
        page.wait_for_selector("[data-marker=ready]", timeout=120_000)
        ready = 1e3 * (time.perf_counter() - start)
        sheet, solved = (page.locator(f"[data-topic={t}_linkage]") for t in ("single", "tied"))
        solved.get_by_role("button", name="Worked solution").click()
        checks, steps, pause = [], [], random.Random(0)
        for turn in range(24):
            sheet.locator("input").first.fill(str(turn))
            for place, key, times in (
                (sheet, "Enter", checks),
                (solved.locator(".cl-player"), "ArrowLeft" if turn % 2 else "ArrowRight", steps),
            ):
                if times is steps:
                    place.focus()
                place.evaluate(PAINT, "keydown")
                page.wait_for_timeout(100 + 17 * pause.random())
                page.keyboard.press(key)
                times.append(page.evaluate("window.painted"))
        size = sum(path.stat().st_size for path in site.glob("marker/*")) / 1e6
    return size, ready, statistics.median(checks), statistics.median(steps)


def main():
    size, ready, check, step = measure()
    row("the browser's marker, transferred once, against the aim", size, 10, "MB")
    row("a check on the site, against a player's step", check, step)
    print(f"The marker was ready after {ready:,.0f} ms.", file=sys.stderr)
