"""Linear discriminant analysis and Wilks' lambda by hand."""

from random import Random

import numpy as np

from chemolab.algorithms.lda import class_means
from chemolab.algorithms.lda import lda as classifier
from chemolab.algorithms.stepwise import stepwise as selection
from chemolab.explain.frame import Sentence
from chemolab.practice import mistakes as known
from chemolab.practice.labels import label
from chemolab.practice.number_parts import Numbers
from chemolab.practice.parts import Choice
from chemolab.practice.topic import Problem, Setting, Steps, given, named, topic
from chemolab.practice.topics.classifiers import KINDS, kinds
from chemolab.translation import later, say, say_in


def around(rng: Random, mean: int, n: int) -> list[int]:
    """n whole numbers with this mean."""
    while sum(deviations := [rng.randint(-3, 3) for _ in range(n)]) or not any(deviations):
        pass
    return [mean + d for d in deviations]


def seven_tablets(rng: Random) -> Problem | None:
    first = rng.randint(20, 40)
    second = first + rng.choice([-1, 1]) * rng.randint(5, 10)
    new = rng.randint(min(first, second) + 1, max(first, second) - 1)
    x = around(rng, first, 4) + around(rng, second, 3)
    within = np.subtract(x, [first] * 4 + [second] * 3)
    s = np.sqrt(within @ within / 5)
    return {"x": x, "new": new} if 2 * new != first + second and s > 1.4 else None


@topic(later("The nearest mean"), lesson=10, draw=seven_tablets)
def lda(x: list[int], new: int) -> Steps:
    codes, names = np.array([0, 0, 0, 0, 1, 1, 1]), list("ABCDEFG")
    classes, height = [kinds()[code] for code in codes], say_in("band", "height")
    story = later(
        "Seven tablets of known class have these heights for one band. A new tablet has {new}. "
        "Classify it by LDA, with equal priors."
    )
    yield Setting(
        [
            Sentence(say(story, new=new)),
            given([say("tablet"), say("class"), height], names, [*zip(classes, x, strict=True)]),
        ],
        lambda: classifier(named(x, names, [height]), classes, "equal").from_the_start(new),
    )
    means = yield Numbers(
        "means",
        say("What is the mean of each class?"),
        class_means(np.array(x, dtype=float), codes),
        columns=kinds(),
        hint=say("There are four genuine tablets, and three fakes."),
        mistakes=[(known.MEAN_NOT_DIVIDED.as_slip, np.bincount(codes, x))],
    )
    within = ((x - means[codes]) ** 2).sum()
    variance = yield Numbers(
        "variance",
        say("What is the pooled variance?"),
        within / 5,
        columns=["s²"],
        trivial=(0, 1),
        beside=True,
        working=lambda r: r((x - means[codes]) ** 2).sum() / 5,
        hint=say(
            "Square each tablet's deviation from its own class's mean. Add all seven, and divide "
            "by n − g."
        ),
        mistakes=[
            (known.ONE_MEAN_ONLY, within / 6),
            (known.OVERALL_SPREAD, np.var(x, ddof=1)),
            (known.NOT_POOLED.as_slip, within),
            (known.POOLED_ROOT.as_slip, np.sqrt(within / 5)),
        ],
    )
    s = np.sqrt(abs(variance)) or np.nan
    gaps = abs(np.array([new - means[0], new - means[1], means[0] - means[1]]))
    D = yield Numbers(
        "distances",
        say("Find the Mahalanobis distances, to 1 decimal place."),
        gaps / s,
        columns=[
            label(later("new to genuine")),
            label(later("new to fake")),
            label(later("genuine to fake")),
        ],
        places=1,
        working=lambda r: gaps / r(s),
        hint=say("With one variable, D is the gap divided by the pooled standard deviation."),
        mistakes=[
            (known.SPREAD_IGNORED, gaps),
            (known.WRONG_POWER, gaps / s**2),
            (known.NO_ROOT, gaps**2 / s**2),
        ],
    )
    yield Choice(
        "verdict",
        say("What is the new tablet's class?"),
        KINDS[int(D[1] < D[0])],
        options=KINDS,
        labels=kinds(),
        also_right=KINDS if D[0] == D[1] else [],
        beside=True,
        hint=say("With equal priors, the nearer mean wins."),
    )


def _sums(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    within = X - class_means(X, np.repeat([0, 1], 3)).repeat(3, axis=0)
    return (within**2).sum(axis=0), ((X - X.mean(axis=0)) ** 2).sum(axis=0)


def six_wines(rng: Random) -> Problem | None:
    columns = []
    for _ in range(2):
        middle, reach = rng.randint(10, 20), rng.choice([-3, -2, -1, 1, 2, 3])
        columns.append(around(rng, middle - reach, 3) + around(rng, middle + reach, 3))
    W, T = _sums(X := np.transpose(columns).astype(float))
    free = np.linalg.matrix_rank(X - class_means(X, np.repeat([0, 1], 3)).repeat(3, axis=0)) == 2
    suits = free and 0.12 < min(W / T) < 0.45 and np.ptp(W / T) > 0.1
    return {"X": X.astype(int).tolist()} if suits else None


@topic(later("The first step of a stepwise selection"), lesson=12, draw=six_wines)
def stepwise(X: list[list[int]]) -> Steps:
    names, ids = list("ABCDEF"), ["tannin", "sugar"]
    indicators = [label(later("tannin")), label(later("sugar"))]
    grades = [say_in("wine", "good")] * 3 + [say_in("wine", "poor")] * 3
    story = say(
        "Six wines of two grades were analysed for two indicators. Which tells the grades apart "
        "better?"
    )
    rows = np.array(X, dtype=float)
    yield Setting(
        [
            Sentence(story),
            given(
                [say("wine"), *names],
                [say_in("wine", "grade"), *indicators],
                [grades, *rows.T.tolist()],
            ),
        ],
        lambda: selection(named(X, names, indicators), grades, most=1),
    )
    within, total = _sums(rows)
    T = yield Numbers(
        "total",
        say("Find each indicator's total sum of squares, T."),
        total,
        columns=indicators,
        hint=say("Square the six deviations from the mean of all six, and add."),
        mistakes=[(known.VARIANCE_FOR_SUM.as_slip, total / 5)],
    )
    W = yield Numbers(
        "within",
        say("Find its sum of squares within the grades, W."),
        within,
        columns=indicators,
        beside=True,
        hint=say("The same, but measure each wine from the mean of its own grade."),
        mistakes=[(known.BETWEEN_FOR_WITHIN, total - within)],
    )
    T, W = np.where(T, T, np.nan), np.where(W, W, np.nan)
    wilks = yield Numbers(
        "wilks",
        say("What is each one's Wilks' lambda? Give it to 3 decimal places."),
        W / T,
        columns=indicators,
        places=3,
        hint="Λ = W / T",
        mistakes=[(known.BETWEEN_FOR_WITHIN, 1 - W / T), (known.LAMBDA_INVERTED.as_slip, T / W)],
    )
    first = yield Choice(
        "enters",
        say("Which enters first?"),
        ids[int(wilks[1] < wilks[0])],
        options=ids,
        labels=indicators,
        beside=True,
        hint=say("Λ is the share of the spread that the grades do not explain."),
        mistakes=[(known.LARGEST_LAMBDA, ids[int(wilks[1] >= wilks[0])])],
    )
    j = ids.index(first)
    yield Numbers(
        "F",
        say("What is its F to enter? Give 1 decimal place."),
        (T[j] - W[j]) / (W[j] / 4),
        columns=["F"],
        places=1,
        working=lambda r: 4 * (1 / r(W[j] / T[j], 3) - 1),
        hint=say("F = [(T − W) / (g − 1)] / [W / (n − g)], for n wines in g grades."),
        mistakes=[(known.ONE_MEAN_ONLY, (T[j] - W[j]) / (W[j] / 5))],
    )
