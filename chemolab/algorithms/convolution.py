"""Two more kinds of layer, for signals: kernels that slide, and pooling.

A row holds a signal point by point, with all the channels of a point side by side.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chemolab.algorithms.layers import Activation, linear, relu
from chemolab.run import Array


@dataclass(frozen=True)
class Convolution:
    """A kernel is one unit, which is shown every window in turn. Each kernel makes a channel."""

    channels: int  # that come in
    width: int  # of a window, in points
    kernels: int
    activation: Activation = relu

    @property
    def table(self) -> tuple[int, int]:
        return self.kernels, self.width * self.channels + 1

    def windows(self, x: Array) -> Array:
        """A row for each window of each sample."""
        size = self.width * self.channels
        windows = sliding_window_view(np.atleast_2d(x), size, axis=1)[:, :: self.channels]
        return windows.transpose(2, 0, 1).reshape(size, -1).T  # quickest copied by columns

    def net(self, W: Array, x: Array) -> Array:
        sums = (self.windows(x) @ W[:, :-1].T).reshape(*x.shape[:-1], -1)
        sums += np.tile(W[:, -1], sums.shape[-1] // self.kernels)
        return sums

    def blame(self, W: Array, x: Array, delta: Array) -> Array:
        """A point lies in several windows, and gets blame from each."""
        blame, by_window = np.zeros_like(x), delta.reshape(-1, self.kernels)
        for start in range(0, self.width * self.channels, self.channels):
            share = (by_window @ W[:, start : start + self.channels]).reshape(*x.shape[:-1], -1)
            blame[..., start : start + share.shape[-1]] += share
        return blame

    def gradient(self, x: Array, delta: Array) -> Array:
        """The windows share their weights, so their gradients add up."""
        by_kernel = delta.reshape(-1, self.kernels).T
        return np.column_stack(
            [by_kernel @ self.windows(x), by_kernel @ np.ones(by_kernel.shape[1])]
        )


@dataclass(frozen=True)
class Pooling:
    """Of every few points it keeps the largest, in each channel. Points left over are dropped."""

    channels: int
    size: int
    activation: Activation = linear
    table = (0, 1)  # it has no weights

    def members(self, x: Array) -> Array:
        """A view of x: the first point of every group, then the second, and so on."""
        whole = x[..., : x.shape[-1] - x.shape[-1] % (self.size * self.channels)]
        groups = whole.reshape(x.size // x.shape[-1], -1, self.size, self.channels)
        return groups.transpose(2, 0, 1, 3)

    def net(self, W: Array, x: Array) -> Array:
        largest: Array = np.ascontiguousarray(self.members(x)).max(axis=0)
        return largest.reshape(*x.shape[:-1], -1)

    def blame(self, W: Array, x: Array, delta: Array) -> Array:
        """Only the point that was kept gets any; of equal ones, the first."""
        blame, members = np.zeros_like(x), np.ascontiguousarray(self.members(x))
        largest = members.max(axis=0)
        kept = members == largest
        for k in range(1, self.size):
            kept[k] &= ~kept[:k].any(axis=0)
        self.members(blame)[:] = kept * delta.reshape(largest.shape)
        return blame

    def gradient(self, x: Array, delta: Array) -> Array:
        return np.empty(self.table)
