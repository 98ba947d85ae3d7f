"""Building a player beside drawing one figure."""

import io
import json

from matplotlib.figure import Figure
from scipy.cluster import hierarchy

import chemolab as cl
from tests.benchmarks.kit import race


def main():
    for name in ("wine", "red_wine"):
        run = cl.cluster(cl.autoscale(cl.dataset(name)).table, "ward")

        Z = run.to_scipy()

        def dendrogram(Z=Z):
            figure = Figure()
            hierarchy.dendrogram(Z, ax=figure.add_subplot())
            figure.savefig(io.BytesIO())

        size = len(json.dumps(cl.player(run).reel, ensure_ascii=False).encode()) / 1e6
        what = f"building the player, {name} ({size:.1f} MB), against one dendrogram"
        race(what, lambda run=run: cl.player(run), dendrogram, rounds=3)
