"""Students who round after every single operation, in the usual orders of working."""

import math
import operator
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from itertools import combinations

import numpy as np
import pytest

from chemolab.practice import mistakes as known
from chemolab.practice.number_parts import Numbers
from tests.practice.strategies import CALCULATIONS, variants

# Their working is in whole numbers, apart from one last division or root.
EXACT = {"manhattan", "euclidean", "cluster_distance", "threshold", "knn", "learning_machine"}
EXACT |= {"pid", "smith", "suppression", "precision_recall"}
EXACT |= {"single_linkage", "tied_linkage", "complete_linkage", "kmeans", "vigilance"}
EXACT |= {"savgol", "msc", "mlr", "kennard_stone", "plsda", "convolution"}


class Pencil:
    """Makes numbers that round whatever is worked out from them."""

    def __init__(self, extra, halves):
        self.extra, self.halves = extra, halves

    def __call__(self, values, places=2):
        step = Decimal(10) ** -(places + self.extra)

        class Rounded(float):
            def sqrt(self):
                return made(math.sqrt(self))

            def exp(self):
                return made(math.exp(self))

        def made(x):
            return Rounded(Decimal(f"{x:.10f}").quantize(step, self.halves))

        for name in ("add", "sub", "mul", "truediv", "pow"):
            do = getattr(operator, name)
            setattr(Rounded, f"__{name}__", lambda a, b, do=do: _by(do, a, b, made))
            setattr(Rounded, f"__r{name}__", lambda a, b, do=do: _by(do, b, a, made))
        Rounded.__neg__ = lambda a: Rounded(-float(a))
        Rounded.__abs__ = lambda a: Rounded(abs(float(a)))
        return np.frompyfunc(Rounded, 1, 1)(np.array(values, dtype=float))


def _by(do, a, b, made):
    is_array = isinstance(a, np.ndarray) or isinstance(b, np.ndarray)
    return NotImplemented if is_array else made(do(float(a), float(b)))


def autoscaling(p, other, x):
    gaps = p(x) - sum(p(x)) / 5
    s = (sum(gaps**2) / 4).sqrt()
    return {"s": s, "z": gaps / s}


def average_linkage(p, other, X):
    clusters = [[i] for i in range(5)]
    D = p(abs(np.array(X)[:, None] - X).sum(axis=2))
    answers, heights = {}, []
    for k in (1, 2, 3):
        i, j = min(combinations(range(len(D)), 2), key=D.__getitem__)
        m, n = (p(len(clusters[c])) for c in (i, j))
        heights.append(D[i, j])
        row = m / (m + n) * D[i] + n / (m + n) * D[j] if other else (m * D[i] + n * D[j]) / (m + n)
        D[i] = D[:, i] = row
        D = np.delete(np.delete(D, j, 0), j, 1)
        clusters[i] += clusters.pop(j)
        answers[f"D{k}"] = D[np.tril_indices(len(D), -1)]
    return answers | {"heights": [*heights, D[1, 0]]}


def ward(p, other, x):
    sizes, means = p([3, 2, 1]), [sum(p(x[:3])) / 3, sum(p(x[3:5])) / 2, p(x[5])]
    pairs = [((means[i] - means[j]) ** 2, sizes[i], sizes[j]) for i, j in combinations(range(3), 2)]
    return {
        "increases": [m * n / (m + n) * d if other else d / (1 / m + 1 / n) for d, m, n in pairs]
    }


def pnn(p, other, X, new, spread, prior):
    kernels = 2 ** -(p((np.subtract(X, new) ** 2).sum(axis=1), 4) / spread**2)
    f = [
        sum(own / len(own)) if other else sum(own) / len(own) for own in (kernels[:3], kernels[3:])
    ]
    products = p(f) * [prior, 1 - prior]
    return {"kernels": kernels, "densities": f, "posterior": products[0] / sum(products)}


def pca(pencil, other, X, p):
    gaps = pencil(X) - pencil(X).sum(axis=0) / 5
    t = (gaps * p).sum(axis=1)
    eigenvalue = sum(t**2) / 4
    return {"scores": t, "eigenvalue": eigenvalue, "share": eigenvalue / ((gaps**2).sum() / 4)}


def class_limit(p, other, mean, P, widths, new, limit):
    t = (p(P) * np.subtract(new, mean)).sum(axis=1)
    terms = (t / widths) ** 2 if other else t**2 / np.square(widths)
    return {"scores": t, "terms": terms, "distance": sum(terms).sqrt()}


def lda(p, other, x, new):
    a, b = sum(p(x[:4])) / 4, sum(p(x[4:])) / 3
    variance = sum((p(x) - ([a] * 4 + [b] * 3)) ** 2) / 5
    gaps = abs(np.array([new - a, new - b, a - b], dtype=object))
    D = np.sqrt(gaps**2 / variance) if other else gaps / variance.sqrt()
    return {"variance": variance, "distances": D}


def rand_index(p, other, counts):
    table = np.array(counts)
    sets = (table, table.sum(axis=1), table.sum(axis=0), table.sum())
    both, a, b, everything = p([np.sum(n * (n - 1) / 2) for n in sets])
    chance = a * b / everything
    return {"chance": chance, "index": (both - chance) / ((a + b) / 2 - chance)}


def stepwise(p, other, X):
    X = np.array(X)
    T, W = 6 * X.var(axis=0), 3 * X[:3].var(axis=0) + 3 * X[3:].var(axis=0)
    wilks = p(W, 3) / T
    T, W, least = p(T[j := wilks.argmin()]), p(W[j]), wilks[j]
    return {"wilks": wilks, "F": (1 - least) / least * 4 if other else (T - W) / (W / 4)}


def momentum(p, other, x, y, start, beta):
    X, w, last, answers = p(np.column_stack([x, [1, 1]])), p(start), p([0, 0]), {}
    for k in (1, 2):
        terms = ((X * w).sum(axis=1) - y)[:, None] * X
        g = (terms / 2).sum(axis=0) if other else terms.sum(axis=0) / 2
        last = beta * last - 0.1 * g
        w = w + last
        answers |= {f"g{k}": g, f"w{k}": w}
    return answers


def backprop(p, other, x, hidden, out, target, through_new=False):
    W, v = p(hidden, 3), p(out, 3)

    def times_slope(error, y):
        return error * y * (1 - y) if other else error * (y * (1 - y))

    h = 1 / (1 + np.exp(-(W * x).sum(axis=1)))
    o = 1 / (1 + (-sum(v * h)).exp())
    delta = times_slope(o - target, o)
    new_v = v - (2 * delta * h if other else 2 * (delta * h))
    back = new_v if through_new else v
    deltas = times_slope(back * delta, h) if other else back * times_slope(delta, h)
    new_W = (W - 2 * np.outer(deltas, x)).ravel()
    names = ["hidden", "output", "delta_o", "new_output", "delta_h", "new_hidden"]
    return dict(zip(names, [h, o, delta, new_v, deltas, new_W], strict=True))


def kohonen(p, other, W, x):
    gaps = np.subtract(x, W)
    steps = np.arange(3) - (gaps**2).sum(axis=1).argmin()
    fractions = 0.5 * np.exp(p(-(steps**2) / 2, 3))
    new = p(W) + p(fractions)[:, None] * gaps
    return {"fractions": fractions, "U1": new[0], "U2": new[1], "U3": new[2]}


def pcr(pencil, other, X, y, p):
    x_mean, y_mean = pencil(np.mean(X, axis=0)), np.mean(y)
    t = ((pencil(X) - x_mean) * p).sum(axis=1)
    q = pencil(sum(t * np.subtract(y, y_mean)), 3) / sum(t**2)
    b = np.array([q * weight for weight in p], dtype=object)
    intercept = y_mean - x_mean[0] * b[0] - x_mean[1] * b[1] if other else y_mean - sum(b * x_mean)
    return {"scores": t, "q": q, "b": b, "intercept": intercept}


def pls(pencil, other, X, y):
    c = (X - np.mean(X, axis=0)).T @ (y - np.mean(y))
    return pcr(pencil, other, X, y, c / np.hypot(*c))


def simca(p, other, classes, new):
    means, P, widths, _ = (np.array(each) for each in zip(*classes, strict=True))
    t = (p(new - means) * P).sum(axis=1)
    T2, Q = t**2 / widths**2, ((new - means) ** 2).sum(axis=1) - t**2
    return {
        "T2": T2,
        "Q": Q,
        "totals": 2 * (T2 / 0.9) + 3 * (Q / 2) if other else 2 * T2 / 0.9 + 3 * Q / 2,
    }


def fixed_point(p, other, x, w, bias, x_scale, y_scale):
    def whole(values, top=127):
        return np.floor(np.array(values, dtype=float) + 0.5).clip(-top - 1, top)

    scale = 2 ** math.floor(math.log2(127.5 / max(map(abs, w))))
    inputs, weights = whole(p(x) * x_scale), whole(p(w) * scale)
    b = whole(p(bias) * x_scale * scale if other else p(bias) * (x_scale * scale), 1e9)
    output = whole(p(inputs @ weights + b) / (x_scale * scale / y_scale)).clip(0)
    return {"inputs": inputs, "weights": weights, "bias": b, "output": output}


STUDENTS = [autoscaling, average_linkage, ward, pnn, pca, class_limit, lda, rand_index, stepwise]
STUDENTS += [momentum, backprop, kohonen, pcr, pls, simca, fixed_point]


def handed_in(question, answers):
    def written(name, value):
        return [question.parts[name].rounded(float(x)) for x in np.ravel(value)]

    return question.key | {name: written(name, value) for name, value in answers.items()}


def test_every_topic_that_has_something_to_round_has_its_student():
    assert {student.__name__ for student in STUDENTS} | EXACT == {*CALCULATIONS}


@pytest.mark.parametrize("student", STUDENTS)
@pytest.mark.parametrize("other", [False, True], ids=["one order", "another"])
@pytest.mark.parametrize(
    "pencil",
    [Pencil(0, ROUND_HALF_UP), Pencil(0, ROUND_HALF_EVEN), Pencil(1, ROUND_HALF_UP)],
    ids=["halves up", "halves even", "a place more"],
)
def test_rounding_every_intermediate_loses_nothing(student, other, pencil):
    for question in variants(student.__name__):
        mark = question.mark(handed_in(question, student(pencil, other, **question.problem)))
        assert mark.score == 1, (question, mark)


@pytest.mark.parametrize("other", [False, True])
def test_the_subtlest_mistake_does_not_pass_for_rounding(other):
    for question in variants("backprop"):
        answers = backprop(Pencil(0, ROUND_HALF_UP), other, **question.problem, through_new=True)
        mark = question.mark(handed_in(question, answers))
        assert (mark.first_wrong, mark.mistakes) == ("delta_h", [known.UPDATED_WEIGHTS]), question
        assert mark.parts["delta_h"].earned == 0, question


def test_a_height_may_be_rounded_the_other_way_than_its_table():
    found = [q for q in variants("average_linkage") if q.key["D3"] == [[12.17]]]  # 73 / 6
    assert found
    for question in found:
        for last, score in ((12.16, 1), (12.15, 26 / 27), (12.18, 26 / 27)):
            heights = [*question.key["heights"][:3], last]
            assert question.mark(question.key | {"heights": heights}).score == score


@pytest.mark.parametrize("topic", CALCULATIONS)
def test_what_comes_out_exact_gets_no_leeway_and_nothing_gets_much(topic):
    for question in variants(topic, count=20):
        for name, part in question.parts.items():
            if isinstance(part, Numbers):
                right = np.array(part.cells(part.right))
                is_whole = topic in EXACT and (right == right.round()).all()
                error = 10.0**-part.places if is_whole else 0.1 + 0.04 * abs(right)
                error += 0 if is_whole else 10.0**-part.places
                mark = question.mark(question.key | {name: right + error})
                assert mark.parts[name].earned == 0, (question, name)
