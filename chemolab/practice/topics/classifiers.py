"""The classifiers by hand."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations, islice
from math import log
from random import Random

import numpy as np

from chemolab.algorithms.classifier import UNDECIDED
from chemolab.algorithms.knn import knn as classifier
from chemolab.algorithms.knn import vote
from chemolab.algorithms.learning_machine import augment, correct, scores, train
from chemolab.algorithms.learning_machine import learning_machine as machine
from chemolab.algorithms.pnn import log_kernel
from chemolab.algorithms.pnn import pnn as network
from chemolab.explain.frame import Sentence
from chemolab.explain.words import vector
from chemolab.inputs import Samples
from chemolab.numerals import SUBSCRIPT
from chemolab.practice import mistakes as known
from chemolab.practice.group_parts import Grouping, each_alone
from chemolab.practice.labels import label, numbered
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.topic import (
    Problem,
    Setting,
    Steps,
    endless,
    given,
    named,
    topic,
    whole_numbers,
)
from chemolab.practice.topics.distances import MANHATTAN, manhattan_slips
from chemolab.run import Array
from chemolab.translation import later, say, say_in

KINDS = ["genuine", "fake"]


def kinds() -> list[str]:
    return [label(later("genuine")), label(later("fake"))]


def _labelled(X: list[list[int]], codes: list[int], columns: Iterable[str]) -> Samples:
    return named(X, "ABCDEF"[: len(X)], columns, [kinds()[code] for code in codes])


def six_honeys(rng: Random) -> Problem | None:
    X, new = whole_numbers(rng, 6, 2, 1, 12), whole_numbers(rng, 1, 2, 4, 9)[0]
    d = [abs(a - new[0]) + abs(b - new[1]) for a, b in X]
    codes = [int(sum(x) > sorted(map(sum, X))[2]) for x in X]
    first, second, third = (codes[i] for i in sorted(range(6), key=d.__getitem__)[:3])
    suits = len(set(d)) == 6 and min(d) > 0 and sum(codes) == 3
    # The nearest is outvoted half the time, and the vote is never unanimous.
    suits = suits and (first != second == third or (second != third and rng.random() < 0.3))
    return {"X": X, "codes": codes, "new": new} if suits else None


@topic(later("Nearest neighbours"), lesson=5, draw=six_honeys)
def knn(X: list[list[int]], codes: list[int], new: list[int]) -> Steps:
    names, markers = list("ABCDEF"), numbered(later("marker {number}"), 2)
    story = later(
        "Six honeys of known class have these peak heights for two marker compounds. A new honey "
        "has {first} and {second}. Classify it by its 3 nearest neighbours."
    )
    rows = [[kinds()[code], *x] for code, x in zip(codes, X, strict=True)]
    yield Setting(
        [
            Sentence(say(story, first=new[0], second=new[1])),
            given([say("honey"), say("class"), *markers], names, rows),
        ],
        lambda: classifier(_labelled(X, codes, markers), k=3, metric="manhattan").explain(new),
    )
    right = MANHATTAN.between(np.array([new], dtype=float), np.array(X, dtype=float))[0]
    first, second, third = np.array(codes)[right.argsort()[:3]]
    d = yield Numbers(
        "distances",
        say("What is its Manhattan distance to each?"),
        right,
        columns=names,
        hint=say("Add up the two gaps without their signs."),
        mistakes=manhattan_slips([new], X),
    )

    def group(rows: tuple[int, ...] | np.ndarray) -> tuple[frozenset[str]]:
        return (frozenset(names[i] for i in rows),)

    ranked = np.sort(d)
    (neighbours,) = yield Grouping(
        "neighbours",
        say("Which honeys are its neighbours?"),
        group(np.flatnonzero(d <= ranked[2])),
        names=each_alone(names),
        one_group=True,
        also_right=[
            group(c) for c in combinations(range(6), 3) if d[[*c]].sum() == ranked[:3].sum()
        ],
        hint=say("Name the three with the smallest distances, as in {A, B, C}."),
        mistakes=[(known.FARTHEST, group(d.argsort()[-3:]))],
    )
    voters = [names.index(name) for name in sorted(neighbours)]
    winner = vote(d[voters] - d.min(), np.array(codes)[voters], 2).winner
    yield Choice(
        "verdict",
        say("What is its class?"),
        KINDS[winner],
        options=KINDS,
        labels=kinds(),
        also_right=KINDS if winner == UNDECIDED else [],
        hint=say("Each neighbour has one vote."),
        mistakes=[(known.NEAREST_ONLY, KINDS[codes[d.argmin()]])]
        if first != second == third
        else [],
    )


SIGNS = [1, -1, 1, -1]


def four_patterns(rng: Random) -> Problem | None:
    """One score is 0, one later pattern passes, and the training ends before long."""
    X, start = (
        whole_numbers(rng, 4, 2, 0, 5),
        [rng.choice([-4, -3, -2, -1, 1, 2, 3, 4]) for _ in range(3)],
    )
    if len(set(map(tuple, X))) < 4 or [0, 0] in X:
        return None
    steps = train(augment(np.array(X, dtype=float)), SIGNS, np.array(start, dtype=float), 1)
    first = list(islice(steps, 4))
    suits = sum(s.score == 0 for s in first) == 1 and sum(not s.correction for s in first) == 1
    suits = suits and first[0].correction != 0 and all(step.new_alpha.any() for step in first)
    suits = suits and sum(SIGNS * (augment(np.array(X)) @ start) > 0) < 3  # or copying α would do
    return {"X": X, "start": start} if suits and len(list(islice(steps, 25))) < 25 else None


@topic(later("The learning machine"), lesson=6, draw=four_patterns)
def learning_machine(X: list[list[int]], start: list[int]) -> Steps:
    classes = ["ω1" if sign > 0 else "ω2" for sign in SIGNS]
    story = later(
        "Four compounds are active (ω1) or not (ω2), and have x1 hydroxyl and x2 methyl groups. "
        "Start a learning machine from α₁ = {start}, and present each pattern once, in order."
    )
    rows = [[omega, *x] for omega, x in zip(classes, X, strict=True)]
    table = given([say("pattern"), say("class"), "x1", "x2"], ["Y1", "Y2", "Y3", "Y4"], rows)
    yield Setting(
        [Sentence(say(story, start=vector(start))), table],
        lambda: machine(
            X, [say_in("compound", "active"), say_in("compound", "inactive")] * 2, start
        ),
        last_step=4,
    )
    alpha = first = np.array(start, dtype=float)
    for i, (Y, sign) in enumerate(zip(augment(np.array(X, dtype=float)), SIGNS, strict=True), 1):
        score = yield score_of(i, say("The score of Y{i}:", i=i), f"Y{i}", Y, alpha, first)
        alpha = yield next_alpha(i, Y, sign, score, alpha, ["x1", "x2"])


def score_of(i: int, prompt: str, name: str, Y: Array, alpha: Array, start: Array) -> Numbers:
    return Numbers(
        f"score{i}",
        prompt,
        float(scores(Y, alpha)),
        columns=[f"α{i}".translate(SUBSCRIPT) + f"ᵀ·{name}"],
        trivial=(),
        hint=say("Give the pattern its final 1. Then multiply place by place, and add."),
        mistakes=[
            (known.NO_AUGMENTATION, alpha[:-1] @ Y[:-1]),
            (known.FIRST_ALPHA.as_slip, start @ Y),
        ],
    )


def next_alpha(
    i: int, Y: Array, sign: int, score: float, alpha: Array, xs: Sequence[str], rate: float = 1
) -> Numbers:
    def corrected(Y: Array, score: float) -> Array:
        return correct(alpha, Y, sign, score, rate).new_alpha

    return Numbers(
        f"alpha{i + 1}",
        say("The new weights, {symbol}:", symbol=f"α{i + 1}".translate(SUBSCRIPT)),
        corrected(Y, score),
        columns=[*xs, label(later("constant"))],
        beside=True,
        hint=say("ω1 needs a score above 0, and ω2 one below. If not: α + Y for ω1, α − Y for ω2."),
        mistakes=[
            (known.ZERO_PASSES, corrected(Y, score or sign)),
            (known.NOT_CORRECTED.as_slip, corrected(Y, score and sign)),
            (known.WRONG_SIGN, corrected(-Y, score)),
            (known.NO_AUGMENTATION, corrected(np.append(Y[:-1], 0), score)),
            (known.ALWAYS_CORRECTS, corrected(Y, 0)),
        ],
    )


def five_tablets(rng: Random) -> Problem:
    """Every d²/spread² is exact in 2 places, and the larger prior wins only half the time."""
    spread, new = rng.choice([5, 10]), [rng.randint(20, 40), rng.randint(20, 40)]
    prior, winner = rng.choice([0.2, 0.3, 0.7, 0.8]), rng.choice([1, -1])
    # It may take thousands of draws, and on five numbers NumPy is slower than plain Python.
    steps = endless(rng, -spread - 3, spread + 3)
    spots = zip(steps, steps, strict=False)
    kernel = cache(lambda spot: 2 ** (-(spot[0] ** 2 + spot[1] ** 2) / spread**2))
    while True:
        a, b, c, d, e = kernels = [*map(kernel, offsets := sorted(islice(spots, 5)))]
        odds = prior / (1 - prior) * ((a + b + c) / 3) / ((d + e) / 2)
        if winner * log(odds) > 0.2 and len({1, *kernels}) == 6 and min(kernels) > 0.05:
            X = np.add(new, offsets).tolist()
            return {"X": X, "new": new, "spread": spread, "prior": prior}


@topic(later("A probabilistic neural network"), lesson=7, draw=five_tablets)
def pnn(X: list[list[int]], new: list[int], spread: int, prior: float) -> Steps:
    names, bands, codes = list("ABCDE"), numbered(later("band {number}"), 2), [0, 0, 0, 1, 1]
    priors = np.array([prior, 1 - prior])
    story = later(
        "Five tablets of known class have these heights for two spectral bands. Classify a new "
        "tablet, with {new}, by a PNN with a spread of {spread}. The prior of “genuine” is "
        "{prior}."
    )
    rows = [[kinds()[code], *x] for code, x in zip(codes, X, strict=True)]
    yield Setting(
        [
            Sentence(say(story, new=vector(new), spread=spread, prior=prior)),
            given([say("tablet"), say("class"), *bands], names, rows),
        ],
        lambda: network(
            _labelled(X, codes, bands), None, spread, dict(zip(kinds(), priors, strict=True))
        ).explain(new),
    )
    gaps = np.subtract(X, new)
    squares = yield Numbers(
        "squares",
        say("What is its squared Euclidean distance to each, d²?"),
        (gaps**2).sum(axis=1),
        columns=names,
        hint=say("Square the two gaps and add them. No root is needed."),
        mistakes=[(known.NO_SQUARES, abs(gaps).sum(axis=1)), (known.ROOT_TAKEN, np.hypot(*gaps.T))],
    )
    squares = abs(squares)
    kernels = yield Numbers(
        "kernels",
        say("What does each pattern unit give? Give K to 4 decimal places."),
        np.exp(log_kernel(squares, spread)),
        columns=names,
        places=4,
        working=lambda r: 2.0 ** -r(squares / spread**2, 2),
        hint=say("K = 2 to the power −d²/spread². A form such as 2^-0.25 is welcome."),
        mistakes=[
            (known.BASE_E, np.exp(-squares / spread**2)),
            (known.BASE_E, np.exp(-squares / spread**2 / 2)),
            (known.NO_MINUS, 2.0 ** np.minimum(squares / spread**2, 40)),
            (known.NO_SPREAD, 2.0 ** (-squares / spread)),
        ],
    )
    sums = np.bincount(codes, kernels)
    f = yield Numbers(
        "densities",
        say("What does each summation unit give? Give f to 4 decimal places."),
        sums / np.bincount(codes),
        columns=kinds(),
        places=4,
        working=lambda r: np.bincount(codes, r(kernels / np.bincount(codes)[codes])),
        hint=say("Take the mean of the class's own kernels."),
        mistakes=[(known.SUM_FOR_MEAN, sums)],
    )
    posterior = yield Numbers(
        "posterior",
        say("What is the probability that the tablet is genuine?"),
        prior * f[0] / (priors @ f or np.nan),
        columns=[label(later("P(genuine|x)"))],
        is_share=True,
        trivial=(0, 1),
        working=lambda r: 1 / (1 + np.divide(*r(priors * f)[::-1])),
        hint=say(
            "Multiply each density by its prior. Divide the first product by the sum of both."
        ),
        mistakes=[
            (known.NO_PRIORS, f[0] / (f.sum() or np.nan)),
            (known.NOT_NORMALISED, prior * f[0]),
        ],
    )
    yield Choice(
        "verdict",
        say("What is its class?"),
        KINDS[int(posterior < 0.5)],
        options=KINDS,
        labels=kinds(),
        also_right=KINDS if posterior == 0.5 else [],
        beside=True,
        hint=say("The more probable class wins."),
    )
