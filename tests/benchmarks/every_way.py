"""Every declared method by every way in, on a small, a tall and a wide table.

It prints the worst of each way, and with ALL=1 in the environment every one.
"""

import gc
import io
import os
import sys
import time
from collections import defaultdict
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import chemolab as cl
from chemolab.algorithms.roles import Role, methods
from chemolab.analysis import METHODS
from chemolab.run import Run
from chemolab.solve_command import solve
from tests.benchmarks.kit import row
from tests.examples import SMALL

SHAPES = (20, 11), (2000, 13), (100, 2000)
FOLDS = 5
PATIENCE = 5000  # milliseconds for a call, which validation would repeat for minutes


def simulated(n, m):
    """Noisy mixtures of six bands, in two classes, and the amount of the first band."""
    rng, x = np.random.default_rng(0), np.linspace(0, 1, m)
    codes = np.arange(n) % 2
    amounts = rng.random((n, 6)) + 0.6 * np.eye(6)[codes]
    bands = np.exp(-(((x - np.linspace(0.1, 0.9, 6)[:, None]) / 0.08) ** 2))
    X = amounts @ bands + rng.normal(0, 0.02, (n, m))
    table = pd.DataFrame((X - X.min()) / np.ptp(X), columns=900.0 + np.arange(m)).round(5)
    table["class"] = np.array(["A", "B"])[codes]
    return table.rename(index="S{}".format), amounts[:, 0]


def boxes(n):
    """Around peaks: as a detector found them, and as they are."""
    rng = np.random.default_rng(0)
    truth = pd.DataFrame({"start": 10.0 * np.arange(n), "end": 10.0 * np.arange(n) + 5})
    return truth.add(rng.normal(size=n), axis=0).assign(score=rng.random(n)), truth


def timed(call):
    """The result, and the milliseconds; of a quick call, the least of three."""
    times = []
    while len(times) < 3 and sum(times) < 50:
        start = time.process_time()
        result = call()
        times.append(1e3 * (time.process_time() - start))
    return result, min(times)


def plain_figure(X):
    figure = Figure((7, 4.2), dpi=200, layout="constrained")
    figure.add_subplot().plot(X.T if X.shape[1] > len(X) else X, lw=0.6)
    figure.savefig(io.BytesIO())


def arguments(method, table, amount):
    """What the method cannot do without."""
    known = SMALL | {"table": table, "target": amount, "method": cl.knn}
    known |= dict.fromkeys(["groups", "classes"], table["class"])
    known |= dict(zip(["found", "truth"], boxes(len(table)), strict=True))
    known["boxes"] = known["found"]
    if "network" in method.parameters:
        known["network"] = cl.backprop(table, epochs=3)
    needed = [name for name, p in method.parameters.items() if p.default is p.empty]
    needed += ["table"] * ("table" in method.parameters)
    return {name: known.get(name) for name in needed if name != "options"}


def ways(name, method, given, folder, peers):
    """Yields each way, what it is measured against, and both figures."""
    run, call = timed(partial(method.function, **given))
    yield "the call", "scikit-learn's PCA", call, peers["pca"]
    if is_slow := call > PATIENCE:
        print(f"Not validated or solved: a call of {name} took {call:,.0f} ms.", file=sys.stderr)
    elif {Role.CLASSIFIER, Role.REGRESSION} & {*method.roles}:
        validate = partial(cl.cross_validate, method.function, folds=FOLDS, **given)
        yield f"{FOLDS} folds", f"{FOLDS} calls", timed(validate)[1], FOLDS * call
    if not isinstance(run, Run):
        return
    yield "showing the run", "pandas showing the table", timed(run._repr_html_)[1], peers["html"]
    pictures = {
        "the player": lambda: cl.player(run).close(),
        "`plot`": lambda: cl.plot(run).savefig(io.BytesIO()),
        "`save` as a page": partial(cl.save, run, folder / "run.html"),
    }
    if max(len(given.get("table", ())), len(run.steps)) <= 20:  # a slide for each step
        pictures["`save` as slides"] = partial(cl.save, run, folder / "run.pptx")
    for way, draw in pictures.items():
        yield way, "a plain figure", timed(draw)[1], peers["figure"]
    yield "the page's size", "the aim", (folder / "run.html").stat().st_size / 1e6, 5
    if name in METHODS and not is_slow:
        flags = {flag: given[flag] for flag in method.flags if flag in given}
        flags["target" if "target" in given else "ignore"] = "amount"
        with redirect_stdout(io.StringIO()):
            _, ours = timed(partial(solve, name, folder / "t.csv", folder / "run.html", **flags))
        yield "`solve`", "pandas' reading and a plain figure", ours, peers["csv"] + peers["figure"]


def measure(n, m, folder):
    table, amount = simulated(n, m)
    table.assign(amount=amount).to_csv(folder / "t.csv", index_label="sample")
    X = table.drop(columns="class").to_numpy()
    peers = {
        "pca": partial(PCA().fit, X),
        "html": table._repr_html_,
        "figure": partial(plain_figure, X),
        "csv": partial(pd.read_csv, folder / "t.csv"),
    }
    peers = {name: min(timed(peer)[1] for _ in range(3)) for name, peer in peers.items()}
    for name, method in methods().items():
        case = f"`{name}` on {n:,} by {m:,}"
        given = arguments(method, table, amount)
        if lacking := [option for option, value in given.items() if value is None]:
            print(f"Left out: {case} needs {', '.join(lacking)}.", file=sys.stderr)
            continue
        try:
            for way, *figures in ways(name, method, given, folder, peers):
                yield way, case, *figures
        except cl.InputError as error:
            print(f"Refused: {case}. {error}", file=sys.stderr)


@threadpool_limits.wrap(1)
def main():
    found = defaultdict(list)
    with TemporaryDirectory() as folder:
        cl.save(cl.cluster([1, 2, 4]), Path(folder, "warm.pptx"))  # imports are not timed
        gc.freeze()  # nor is searching them for garbage
        for shape in SHAPES:
            for way, *result in measure(*shape, Path(folder)):
                found[way].append(result)
    for way, results in found.items():
        results.sort(key=lambda result: result[2] / result[3])
        shown = {"the median": results[len(results) // 2], "the worst": results[-1]}
        for rank, (case, against, ours, peer) in (
            enumerate(results, 1) if os.environ.get("ALL") else shown.items()
        ):
            what = f"{way}, {rank} of {len(results)} ({case}), against {against}"
            row(what, ours, peer, "MB" if "size" in way else "ms")
