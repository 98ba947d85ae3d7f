"""A network's arithmetic on a chip that has only integers.

A number x is held as the integer nearest to x × 2ᵉ. That power of two is its scale, and e the
scale's exponent. Halves always round upwards.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import frexp, ldexp
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chemolab.algorithms.layers import Layer, logistic
from chemolab.run import Array, Step

Whole = NDArray[Any]  # of int64; the layers' own `net` takes it as it is
TABLE_BITS = 8  # so many of a net input's bits choose a row of the look-up table


def limits(bits: int) -> tuple[int, int]:
    return -(1 << (bits - 1)), (1 << (bits - 1)) - 1


def exponent(largest: float, bits: int) -> int:
    """Of the largest scale at which this value still fits."""
    e = bits - 1 - frexp(largest)[1]
    return e - (ldexp(largest, e) > limits(bits)[1])


def saturated(values: Whole, bits: int) -> Whole:
    return np.clip(values, *limits(bits))


def rounded(x: Array, e: int) -> Array:
    with np.errstate(over="ignore"):  # infinity saturates like any other large number
        return np.floor(np.ldexp(x, e) + 0.5)


def as_integers(x: Array, e: int, bits: int) -> Whole:
    return saturated(rounded(x, e), bits).astype(np.int64)


def shifted(sums: Whole, places: int) -> Whole:
    """Divide by a power of two, and round: add half the divisor, and drop the last bits."""
    quotient: Whole = (sums + 2**places // 2) >> places
    return quotient


def spare_bits(bits: int) -> int:
    """Those of a net input that say where it lies between two rows of the table."""
    return max(bits - TABLE_BITS, 0)


def logistic_table(e: int, bits: int) -> Whole:
    """The output for each net input, from the lowest up. Its scale makes 1 the upper limit."""
    (low, high), step = limits(bits), 1 << spare_bits(bits)
    nets = np.arange(low, high + step, step, dtype=float)
    return as_integers(logistic(np.ldexp(nets, -e)), bits - 1, bits)


def looked_up(table: Whole, net: Whole, bits: int) -> Whole:
    spare = spare_bits(bits)
    row, rest = np.divmod(net - limits(bits)[0], 1 << spare)
    rise = table[row + (rest > 0)] - table[row]
    output: Whole = table[row] + shifted(rise * rest, spare)
    return output


@dataclass(frozen=True, eq=False)
class Stage(Step):
    """A layer as the chip holds it, with the exponents of its scales."""

    layer: Layer
    W: Whole  # its biases are on the accumulator's scale
    table: Whole  # empty, unless the units are logistic
    e_inputs: int
    e_weights: int
    e_net: int
    e_outputs: int

    @property
    def e_sums(self) -> int:
        return self.e_inputs + self.e_weights

    @property
    def shift(self) -> int:
        return self.e_sums - self.e_net

    def accumulator(self, bits: int) -> int:
        """The bits that hold any sum, even with every input at its limit."""
        worst = abs(self.W[:, :-1]).sum(axis=1) * -limits(bits)[0] + abs(self.W[:, -1])
        return (int(worst.max(initial=0)) + (1 << self.shift) // 2).bit_length() + 1


@dataclass(frozen=True, eq=False)
class Passage(Step):
    stage: Stage
    inputs: Whole
    sums: Whole
    outputs: Whole


def through(stages: Sequence[Stage], x: Whole, bits: int) -> Iterator[Passage]:
    *hidden, last = stages
    for stage in hidden:
        sums = stage.layer.net(stage.W, x)  # in the wide accumulator
        net = saturated(shifted(sums, stage.shift), bits)
        y = looked_up(stage.table, net, bits) if stage.table.size else stage.layer.activation(net)
        yield Passage(stage, x, sums, y)
        x = y
    sums = last.layer.net(last.W, x)  # no layer follows, so these keep all their bits
    yield Passage(last, x, sums, sums)
