"""Questions and their marking. No widgets, and no files."""

from chemolab.practice.topics import classifiers, clustering, concepts, distances, scaling

__all__ = ["classifiers", "clustering", "concepts", "distances", "scaling"]
