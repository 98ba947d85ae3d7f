"""Key press to paint in JupyterLab, for our widgets and for their peers."""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import chemolab as cl
from tests.benchmarks._explorers import BOX, EXPLORERS
from tests.benchmarks.kit import row
from tests.browser.lab import chromium, serve

PAINT = Path(__file__).with_name("paint.js").read_text()
ROUNDS, PRESSES = 4, 8

SETUP = f"""
import sys
sys.path.append({str(Path(__file__).parents[2])!r})
from IPython.display import HTML
from tests.benchmarks._explorers import *
"""

# name: (cell, its control)
CASES = {
    "bare slider": (
        'HTML(\'<input type="range" data-lm-suppress-shortcuts="true" '
        'oninput="this.nextSibling.value = this.value"><output>50</output>\')',
        "input",
    ),
    "player, example 3": ("cl.player(small, step=1)", ".cl-player"),
    "player, wines": ("cl.player(wines, step=100)", ".cl-player"),
    "player, red wines": (
        'cl.player(cl.cluster(cl.autoscale(red_wine).table, "ward"), step=900)',
        ".cl-player",
    ),
}
for name, (_, control, _) in EXPLORERS.items():
    if name.partition(",")[0] not in cl.explore.__all__:
        continue
    CASES[name] = f"EXPLORERS[{name!r}][0]()", control
    CASES[f"interact {name}"] = f"peer(*EXPLORERS[{name!r}][2])", control.partition(" >>")[0]


def measure(cases=CASES):
    """The median milliseconds for each case. Cases take turns, so that all meet the same load."""
    times = {name: [] for name in cases}
    pause = random.Random(0)
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as lab, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        lab.run(page, lab.write("speed.ipynb", SETUP, *(cell for cell, _ in cases.values())))
        for _ in range(ROUNDS):
            for i, (name, (_, control)) in enumerate(cases.items(), 1):
                cell = page.locator(".jp-CodeCell").nth(i)
                cell.evaluate("cell => cell.scrollIntoView()")
                output = cell.locator(".jp-OutputArea").first
                output.locator(control).focus()
                if control == BOX:
                    page.keyboard.press("Control+End")
                page.wait_for_timeout(500)
                keys = ("1", "Backspace") if control == BOX else ("ArrowRight", "ArrowLeft")
                for press in range(PRESSES):
                    output.evaluate(PAINT, "change" if "select" in control else "keydown")
                    # At any moment of the screen's refresh, as a person presses.
                    page.wait_for_timeout(100 + 17 * pause.random())
                    if "select" in control:
                        output.locator(control).select_option(index=1 - press % 2)
                    else:
                        page.keyboard.press(keys[press % 2])
                    times[name].append(page.evaluate("window.painted"))
    return {name: statistics.median(values) for name, values in times.items()}


def main():
    if untimed := {*cl.explore.__all__} - {name.partition(",")[0] for name in EXPLORERS}:
        print(f"Not in _explorers.py: {', '.join(sorted(untimed))}.", file=sys.stderr)
    times = measure()
    for name, ours in times.items():
        if name.startswith("player"):
            row(f"{name}, against a bare slider", ours, times["bare slider"])
        if peer := times.get(f"interact {name.replace('player', 'threshold')}"):
            row(f"{name}, against interact", ours, peer)
