"""Questions and their marking. No widgets, and no files."""

from chemolab.practice.topics import (
    classifiers,
    clustering,
    competition,
    components,
    concepts,
    discriminants,
    distances,
    networks,
    partitions,
    scaling,
)

__all__ = [
    "classifiers",
    "clustering",
    "competition",
    "components",
    "concepts",
    "discriminants",
    "distances",
    "networks",
    "partitions",
    "scaling",
]
