"""Converting a trained network to integers, and its answers to new samples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil, log
from typing import TYPE_CHECKING

import numpy as np

from chemolab.algorithms import integers
from chemolab.algorithms.classifier import just_one, sole_winner
from chemolab.algorithms.integers import Passage, Stage, as_integers, exponent, through
from chemolab.algorithms.layers import logistic, relu
from chemolab.algorithms.network import Network
from chemolab.algorithms.preparation import as_unknowns
from chemolab.algorithms.roles import Role, method, plain_call
from chemolab.checks import InputError, whole_number
from chemolab.inputs import Samples, Table
from chemolab.labelled import frame, series
from chemolab.run import Array, Positions, Run, Step
from chemolab.translation import later, say

if TYPE_CHECKING:
    import pandas as pd

FEWEST_BITS, MOST_BITS = 2, 16
# A bias gets up to 48 bits, and 200,000 products of 16 by 16 bits take 49: int64 holds any sum.
BIAS_BITS = 48
FLOAT_BYTES = 4
NO_TABLE = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Entry(Step):
    """The inputs get their scale."""

    inputs: Array
    e: int


@dataclass(frozen=True, eq=False)
class Summed(Passage):
    """A passage as far as its accumulators."""


@dataclass(frozen=True, eq=False, repr=False)
class FixedPoint(Run[Step]):
    network: Network
    bits: int
    stages: Sequence[Stage]
    largest: Sequence[float]  # in training: of the inputs, and then of each layer's outputs

    @property
    def samples(self) -> Samples:
        return self.network.samples

    @property
    def weights(self) -> list[pd.DataFrame]:
        """The integers, laid out as the network's own weights are."""
        w = np.concatenate([stage.W for stage in self.stages], axis=None)
        return [table.astype(np.int64) for table in self.network.as_tables(w)]

    @property
    def input_scale(self) -> float:
        return 2.0 ** self.stages[0].e_inputs

    @property
    def accumulator(self) -> int:
        """How many bits it needs, so that no sample whatever can overflow it."""
        return max(self.bits, *(stage.accumulator(self.bits) for stage in self.stages))

    @property
    def stored(self) -> list[tuple[int, int]]:
        """How many numbers, of how many bits: the weights, the biases, and the tables' rows."""
        weights = sum(stage.W[:, :-1].size for stage in self.stages)
        biases = sum(len(stage.W) for stage in self.stages) * self.network.shape.bias
        tables = {stage.e_net: stage.table.size for stage in self.stages if stage.table.size}
        return [(weights, self.bits), (biases, self.accumulator), (sum(tables.values()), self.bits)]

    @property
    def bytes(self) -> int:
        return sum(ceil(count * bits / 8) for count, bits in self.stored)

    @property
    def float_bytes(self) -> int:
        """What the network's weights and biases take in 32-bit floating point."""
        return FLOAT_BYTES * sum(count for count, _ in self.stored[:2])

    def passages(self, X: Array) -> list[Passage]:
        x = as_integers(self.network.inputs(X), self.stages[0].e_inputs, self.bits)
        return [*through(self.stages, x, self.bits)]

    def answers(self, X: Array) -> Array:
        """The last accumulators, read as the network's outputs."""
        last, coding = self.passages(X)[-1], self.network.coding
        net = np.ldexp(last.sums.astype(float), -last.stage.e_sums)
        return coding.centre + coding.spread * last.stage.layer.activation(net)

    def decide(self, X: Array) -> Positions:
        """The logistic function only rises, so the largest accumulator has the largest output."""
        sums = self.passages(X)[-1].sums
        if sums.shape[1] == 1:  # two classes share a unit
            sums = np.column_stack([-sums, sums])
        return sole_winner(sums == sums.max(axis=1, keepdims=True))

    def cut_off(self, X: Array) -> Positions:
        """For each sample, how many of its inputs saturate, and how many ReLU outputs."""
        low, high = integers.limits(self.bits)
        x = integers.rounded(self.network.inputs(X), self.stages[0].e_inputs)
        inside = np.zeros(len(X), dtype=int)
        for each in self.passages(X)[:-1]:
            if each.stage.layer.activation is relu:  # a logistic unit is flat out there anyway
                inside += (integers.shifted(each.sums, each.stage.shift) > high).sum(axis=1)
        return np.column_stack([((x < low) | (x > high)).sum(axis=1), inside])

    @plain_call
    def saturated(self, new: Table | float) -> pd.Series:
        """How many of each sample's values were too large for their scale."""
        samples = as_unknowns(new, self.samples)
        return series(self.cut_off(samples.X).sum(axis=1), samples.names, "saturated")

    @plain_call
    def outputs(self, new: Table | float) -> pd.DataFrame:
        """What each output unit gives; for a property, in that property's own unit."""
        samples = as_unknowns(new, self.samples)
        return frame(self.answers(samples.X), samples.names, self.network.coding.units)

    @plain_call
    def predict(self, new: Table | float) -> pd.Series | pd.DataFrame:
        """As the network's own. The samples with a saturated value are named below it too."""
        samples = as_unknowns(new, self.samples)
        saturated = self.cut_off(samples.X).sum(axis=1) > 0
        return self.network.reported(self, samples, saturated=saturated)

    @plain_call
    def explain(self, sample: Table | float) -> FixedAnswer:
        """One sample's way through the integers, with one unit of each layer worked in full."""
        one = just_one(as_unknowns(sample, self.samples))
        steps: list[Step] = [Entry(self.network.inputs(one.X[0]), self.stages[0].e_inputs)]
        for passage in self.passages(one.X[0]):
            steps += [Summed(**vars(passage)), passage] if passage.stage.W.size else [passage]
        return FixedAnswer(steps, self, one)


@dataclass(frozen=True, eq=False, repr=False)
class FixedAnswer(Run[Step]):
    model: FixedPoint
    sample: Samples


def conversion(network: Network, bits: int, largest: Sequence[float]) -> Iterator[Stage]:
    """Each scale is the finest at which the largest value still fits."""
    shape, e_inputs = network.shape, exponent(largest[0], bits)
    for layer, W, seen in zip(shape.layers, shape.tables(network.w), largest[1:], strict=True):
        if not W.size:  # pooling only picks, so the scale stays
            yield Stage(layer, W.astype(np.int64), NO_TABLE, e_inputs, 0, e_inputs, e_inputs)
            continue
        squashes = layer.activation is logistic
        reach = bits * log(2) if squashes else seen or 1.0  # beyond it, a logistic rounds to 0 or 1
        weights, biases = W[:, :-1], W[:, -1]
        finest = exponent(max(abs(biases).max(), reach), BIAS_BITS) - e_inputs
        e_weights = min(exponent(abs(weights).max(), bits), finest)
        e_sums = e_inputs + e_weights
        whole = [as_integers(weights, e_weights, bits), as_integers(biases, e_sums, BIAS_BITS)]
        e_net = min(exponent(reach, bits), e_sums)
        table = integers.logistic_table(e_net, bits) if squashes else NO_TABLE
        e_outputs = bits - 1 if squashes else e_net
        yield Stage(layer, np.column_stack(whole), table, e_inputs, e_weights, e_net, e_outputs)
        e_inputs = e_outputs


def converted(network: Network, bits: int, largest: Sequence[float]) -> FixedPoint:
    *hidden, last = conversion(network, bits, largest)
    stages = (*hidden, replace(last, table=NO_TABLE, e_net=last.e_sums, e_outputs=last.e_sums))
    X = network.examples.X
    entry = Entry(X[abs(X).max(axis=1).argmax()], stages[0].e_inputs)
    return FixedPoint((entry, *(s for s in stages if s.W.size)), network, bits, stages, largest)


@method(Role.JUDGEMENT)
def fixed_point(network: Network, bits: int = 8) -> FixedPoint:
    """A network from `backprop` or `convnet`, converted to run in integers.

    bits: of each input, weight and hidden output, from 2 to 16. The accumulator is wider.
    """
    if not isinstance(network, Network):
        text = later(
            "This needs a trained network, as cl.backprop(table) or cl.convnet(table) returns; it "
            "was given an object of type {name}."
        )
        raise InputError(say(text, name=type(network).__name__))
    bits = whole_number("bits", bits, FEWEST_BITS, MOST_BITS)
    network.log.check_sound()
    values = network.shape.values(network.w, network.examples.X)
    return converted(network, bits, tuple(float(abs(layer).max()) for layer in values))
