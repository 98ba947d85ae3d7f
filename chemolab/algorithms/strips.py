"""A quick way to the loss and gradient of kernels, ReLU, pooling and an output layer.

A strip is the points on which one pooled value depends. The strips are cut once, a column each, so
that an epoch is a few products of long rows, and no window is ever copied again.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from chemolab.algorithms import layers
from chemolab.algorithms.layers import SLOPES, Examples
from chemolab.run import Array

MOST_POOLED = 16  # in a longer strip, most of what a kernel is multiplied by would be zeros


class Strips(Examples):
    @cached_property
    def _sizes(self) -> tuple[int, int, int]:
        convolution: Any = self.shape.layers[0]
        pooling: Any = self.shape.layers[1]
        return convolution.kernels, convolution.width, pooling.size

    @cached_property
    def _blocks(self) -> Sequence[tuple[Array, Array]]:
        """Strips and targets. A last row of ones carries the bias."""
        (_, width, pool), blocks = self._sizes, []
        size = max(layers.BLOCK // self.X.shape[1], 1)
        for rows in (slice(first, first + size) for first in range(0, len(self), size)):
            cut = sliding_window_view(self.X[rows], width + pool - 1, axis=1)[:, ::pool]
            strips = np.ones((width + pool, *cut.shape[:2]))
            strips[:-1] = cut.transpose(2, 0, 1)
            blocks.append((strips.reshape(len(strips), -1), self.Y[rows]))
        return blocks

    def _passes(self, w: Array) -> Sequence[tuple[Any, Array]]:
        (kernels, width, pool), (K, _, V) = self._sizes, self.shape.tables(w)
        slid = np.zeros((pool, kernels, width + pool))  # each kernel, at each place in a strip
        for place in range(pool):
            slid[place, :, place : place + width], slid[place, :, -1] = K[:, :-1], K[:, -1]
        output, passes = self.shape.layers[-1], []
        for strips, Y in self._blocks:
            sums = (slid.reshape(-1, len(strips)) @ strips).reshape(pool, kernels, -1)
            largest = sums.max(axis=0, initial=0)  # ReLU and pooling at once
            won, free = sums == largest, largest > 0
            for place in won:  # of equal sums, the first
                place &= free
                free ^= place
            kept = largest.T.reshape(len(Y), -1)
            outputs = output.activation(output.net(V, kept))
            passes.append(((strips, won, kept, outputs), outputs - Y))
        return passes

    def gradient(self, w: Array) -> Array:
        (kernels, width, pool), output = self._sizes, self.shape.layers[-1]
        V, g = self.shape.tables(w)[-1], np.zeros_like(w)
        of_kernels, _, of_output = self.shape.tables(g)
        slid = np.zeros((pool, kernels, width + pool))
        for (strips, won, kept, outputs), errors in self.passes(w):
            delta = errors * SLOPES[output.activation](outputs)
            of_output += output.gradient(kept, delta)
            blame = output.blame(V, kept, delta).reshape(-1, kernels).T.copy()
            slid += ((won * blame).reshape(pool * kernels, -1) @ strips.T).reshape(slid.shape)
        for place in range(pool):
            of_kernels[:, :-1] += slid[place, :, place : place + width]
        of_kernels[:, -1] = slid[..., -1].sum(axis=0)
        if not self.shape.bias:
            of_kernels[:, -1] = of_output[:, -1] = 0
        return g / len(self)
