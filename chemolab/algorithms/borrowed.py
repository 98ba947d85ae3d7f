"""Limits for a model that has none of its own: those of PLS on the same samples."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from chemolab.algorithms.calibration import CONFIDENCE, region_of
from chemolab.algorithms.how_many import with_components
from chemolab.algorithms.latent import nipals, principal
from chemolab.algorithms.region import Region
from chemolab.checks import InputError
from chemolab.inputs import Samples
from chemolab.run import Array

FEWEST = 3  # samples: fewer show no scatter to go by


class Borrower:
    samples: Samples

    @property
    def targets(self) -> Array:
        """A row for each of the samples."""
        raise NotImplementedError

    @cached_property
    def region(self) -> Region | None:
        samples, Y = replace(self.samples, preparation=None), self.targets
        # A curve, such as y = x², may have no slope for PLS to find.
        for finder in (nipals, principal) if len(samples) >= FEWEST else ():
            try:
                _, latent, _ = with_components(finder, samples, Y, None, None, None)
            except InputError:
                continue
            return region_of(samples.X, Y, latent, finder)
        return None

    def unlike(self, X: Array) -> np.ndarray:
        if self.region is None:
            return np.zeros(len(X), dtype=bool)
        return ~self.region.accepts(*self.region.distances(X), CONFIDENCE)
