"""What the parts share: a row of the table, and the timing of two calls."""

import statistics
import time


def row(what, ours, peer, unit="ms"):
    ratio = f"{ours / peer:.{2 if ours > peer / 10 else 3}f}"
    places = int(min(ours, peer) < 10)
    print(
        f"| {what} | {ours:,.{places}f} {unit} | {peer:,.{places}f} {unit} | {ratio} |", flush=True
    )


def timed(call):
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)


def race(what, ours, peer, rounds=9):
    """The two take turns, and a round before these warms them up, unless it is the only one."""
    times = [], []
    for _ in range(rounds + 1):
        for call, taken in zip((ours, peer), times, strict=True):
            taken.append(timed(call))
    row(what, *(statistics.median(taken[-rounds:]) for taken in times))
