"""The convolutional network beside PyTorch, where that is installed: it is no dependency."""

import sys
from functools import partial
from importlib.util import find_spec

import numpy as np
from threadpoolctl import threadpool_limits

import chemolab as cl
from tests.benchmarks.kit import race


def with_torch(X, y, epochs, batch):
    """The same layers, rule and updates, in PyTorch's usual single precision."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    X, y = (torch.tensor((a - a.mean(axis=0)) / a.std(), dtype=torch.float32) for a in (X, y))
    output = nn.Linear((X.shape[1] - 8) // 4 * 4, 1)
    model = nn.Sequential(nn.Conv1d(1, 4, 9), nn.ReLU(), nn.MaxPool1d(4), nn.Flatten(), output)
    adam = torch.optim.Adam(model.parameters(), 0.001)
    for _ in range(epochs):
        for rows in torch.randperm(len(X)).split(batch or len(X)):
            adam.zero_grad()
            (nn.functional.mse_loss(model(X[rows, None])[:, 0], y[rows]) / 2).backward()
            adam.step()


def main():
    if not find_spec("torch"):
        print("PyTorch is not installed, so convnet is not timed.", file=sys.stderr)
        return
    meats, rng = cl.snv(cl.dataset("meats").loc[:"M172"]).table, np.random.default_rng(0)
    fat = cl.dataset("meat_contents")["fat"][meats.index].to_numpy()
    wide = rng.normal(size=(200, 2000)).cumsum(axis=1)
    for name, X, y, epochs, batch in [
        ("meats", meats.to_numpy(), fat, 500, None),
        ("meats in batches of 16", meats.to_numpy(), fat, 100, 16),
        ("200 by 2,000", wide, wide[:, 500:600].std(axis=1), 30, None),
    ]:
        ours = partial(cl.convnet, X, target=y, rate=0.001, epochs=epochs, batch=batch)
        with threadpool_limits(1):
            peer = partial(with_torch, X, y, epochs, batch)
            race(f"convnet, {epochs} epochs, {name}, against PyTorch", ours, peer, rounds=3)
