"""The detector beside SciPy's find_peaks, which is tuned on other simulated traces."""

import time
from itertools import product

import pandas as pd
from scipy.signal import find_peaks, savgol_filter

import chemolab as cl
from chemolab.algorithms.detector import trained
from chemolab.algorithms.simulation import simulate

SETTINGS = [*product([3, 5, 7, 9], [3, 4, 5, 6, 7], [2, 3, 4], [25, 41, None], [1, 1.2])]


def by_scipy(table, window, prominence, width, wlen, reach):
    rows = []
    for name, y in zip(table.index, savgol_filter(table, window, 2), strict=True):
        tops, about = find_peaks(y, prominence=prominence, width=width, wlen=wlen)
        for top, half in zip(tops, reach * about["widths"], strict=True):
            rows.append((name, max(top - half, 0), min(top + half, len(y) - 1), 1))
    return pd.DataFrame(rows, columns=["sample", "start", "end", "score"])


def main():
    (tuning, known), (traces, truth) = simulate(200, seed=10), simulate(1_000, seed=11)
    best = max(SETTINGS, key=lambda s: cl.match_peaks(by_scipy(tuning, *s), known).f1)
    start = time.process_time()
    trained(8, 0)
    print(f"Training: {time.process_time() - start:.1f} s. True peaks: {len(truth):,}.")
    calls = {f"find_peaks {best}": lambda: by_scipy(traces, *best)}
    for seed in range(5):
        calls[f"seed {seed}"] = lambda seed=seed: cl.detect_peaks(traces, seed=seed).peaks
        calls[f"seed {seed}, peak_width=7"] = lambda s=seed: (
            cl.detect_peaks(traces, peak_width=7, seed=s).peaks
        )
    for name, call in calls.items():
        start, run = time.process_time(), cl.match_peaks(call(), truth)
        taken = time.process_time() - start
        print(f"| {name} | {run.precision:.3f} | {run.recall:.3f} | {run.f1:.3f} | {taken:.1f} s |")
