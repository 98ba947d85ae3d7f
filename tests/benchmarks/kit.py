"""What the parts share: a row of the table, and the timing of two calls."""

import statistics
import time


def row(what, ours, peer, unit="ms"):
    ratio = f"{ours / peer:.{2 if ours > peer / 10 else 3}f}"
    places = int(min(ours, peer) < 10)
    print(
        f"| {what} | {ours:,.{places}f} {unit} | {peer:,.{places}f} {unit} | {ratio} |", flush=True
    )


def race(what, ours, peer, rounds=9):
    """The two take turns, and the first round only warms them up."""
    times = [], []
    for _ in range(rounds + 1):
        for call, taken in zip((ours, peer), times, strict=True):
            start = time.perf_counter()
            call()
            taken.append(1e3 * (time.perf_counter() - start))
    row(what, *(statistics.median(taken[1:]) for taken in times))
