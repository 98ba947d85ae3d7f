"""Ways of answering with no work. `python -m tests.practice.strategies` prints what they earn."""

from collections import Counter
from functools import cache

import numpy as np

import chemolab as cl
from chemolab.practice.number_parts import Numbers

CALCULATIONS = [topic for topic in cl.exercise_topics() if "concepts" not in topic]
COUNT = 200


@cache
def variant(topic, seed):
    return cl.exercise(topic, seed)


def variants(topic, first=0, count=COUNT):
    return [variant(topic, seed) for seed in range(first, first + count)]


def boxes(part):
    cells = part.cells(part.right)
    return [*map(part.rounded if isinstance(part, Numbers) else part.written, cells)]


def commonest(topic):
    """In each box, what it holds most often in other variants."""
    seen = variants(topic, COUNT)
    answers = {}
    for name, part in seen[0].parts.items():
        columns = zip(*(boxes(question.parts[name]) for question in seen), strict=True)
        usual = [Counter(column).most_common(1)[0][0] for column in columns]
        answers[name] = usual if isinstance(part, Numbers) else usual[0]
    return [answers] * COUNT


def classmate(topic):
    return [question.key for question in variants(topic, COUNT)]


def choices_alone(topic):
    """The commonest answer to each choice, group or merge, and no numbers."""
    parts, usual = variants(topic)[0].parts, commonest(topic)[0]
    return [{n: a for n, a in usual.items() if not isinstance(parts[n], Numbers)}] * COUNT


def unchanged(topic):
    """The starting weights or centres, copied out as the new ones."""
    copy = {
        "learning_machine": lambda X, start: {f"alpha{i}": start for i in range(2, 6)},
        "momentum": lambda start, **_: {"w1": start, "w2": start},
        "backprop": lambda hidden, out, **_: {"new_output": out, "new_hidden": hidden},
        "kohonen": lambda W, x: {f"U{u + 1}": w for u, w in enumerate(W)},
        "kmeans": lambda X: {"C1": X[0], "C2": X[1]},
    }.get(topic)
    return [copy(**question.problem) for question in variants(topic)] if copy else []


STRATEGIES = [commonest, classmate, choices_alone, unchanged]


@cache
def scores(topic, strategy):
    pairs = zip(variants(topic), strategy(topic), strict=False)
    return [question.mark(answers).score for question, answers in pairs if answers]


def row(topic):
    earned = (scores(topic, strategy) for strategy in STRATEGIES)
    return f"| `{topic}` | {' | '.join(f'{np.mean(s):.0%}' if s else '' for s in earned)} |"


if __name__ == "__main__":
    print(*map(row, CALCULATIONS), sep="\n")
