"""Programming exercises: a student's function is put through the steps of a recorded run."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from random import SystemRandom
from typing import Any

import numpy as np

from chemolab.algorithms.cluster import cluster
from chemolab.algorithms.distances import distances
from chemolab.algorithms.knn import knn
from chemolab.algorithms.learning_machine import augment, learning_machine
from chemolab.explain import story_of
from chemolab.explain.frame import Block, Cell, Frame, Grid, Sentence
from chemolab.explain.words import say
from chemolab.inputs import InputError, choice, whole_number
from chemolab.run import AnyRun

RUNS = 8  # fresh inputs for each check


@dataclass(frozen=True)
class Call:
    """What step k of a run asks of the function. Arguments and result are plain data."""

    run: AnyRun
    k: int
    arguments: dict[str, Any]
    expected: Any


def distance(rng: np.random.Generator) -> Iterator[Call]:
    X = rng.integers(-9, 10, (3, rng.integers(2, 6)))
    run = distances(X)
    for k, step in enumerate(run.steps, 1):
        yield Call(run, k, {"x": X[step.i].tolist(), "y": X[step.j].tolist()}, step.d)


def linkage_update(rng: np.random.Generator) -> Iterator[Call]:
    run = cluster(rng.choice(40, 6, replace=False), "average", ties="pairwise")
    for k, step in enumerate(run.steps, 1):
        (r,) = step.merges
        p, q = r.parts
        for other in (c for c in run.clusters(k) if c is not r):
            old = {"D_pk": run.distance(p, other), "D_qk": run.distance(q, other)}
            yield Call(run, k, {**old, "n_p": p.size, "n_q": q.size}, run.distance(r, other))


def vote(rng: np.random.Generator) -> Iterator[Call]:
    d, kinds = (
        rng.choice(np.arange(1, 40), 8, replace=False),
        rng.permutation(["ale", "gin", "rum"]),
    )
    # By rank. At k = 5 two classes tie, and the nearest sample of all is of neither.
    by_rank = np.array([0, 1, 2, *rng.permutation([1, 2]), *rng.integers(3, size=3)])
    classes = kinds[by_rank[d.argsort().argsort()]].tolist()
    for k in (1, 3, 4, 5, 7):
        model = knn(d, classes, k)
        arguments = {"distances": d.tolist(), "classes": classes, "k": k}
        yield Call(model.explain(0), 4, arguments, model.predict(0).item())


def alpha_update(rng: np.random.Generator) -> Iterator[Call]:
    X, signs = rng.integers(-3, 4, (4, rng.integers(2, 4))), rng.permutation([1, 1, -1, -1])
    run = learning_machine(X, signs, omega_1=1, passes=2)
    for k, step in enumerate(run.steps, 1):
        Y, sign = augment(X.astype(float))[step.pattern].tolist(), int(signs[step.pattern])
        arguments = {"alpha": step.alpha.tolist(), "Y": Y, "sign": sign}
        yield Call(run, k, arguments, step.new_alpha.tolist())


TASKS = {task.__name__: task for task in (distance, linkage_update, vote, alpha_update)}


@dataclass(frozen=True, repr=False)
class Check:
    passed: bool
    frames: list[Frame]  # the verdict; after a failure, also the step as it should go

    def __repr__(self) -> str:
        from chemolab.display.static import frames_text

        return frames_text(self.frames)

    def _repr_html_(self) -> str:
        from chemolab.display.static import frames_html

        return frames_html(self.frames)


def check(task: str, function: Callable[..., Any], seed: int | None = None) -> Check:
    """Try a function on fresh inputs, and show the first step at which it leaves the reference."""
    calls_of = TASKS[choice("task", task, TASKS)]
    if not callable(function):
        raise InputError("Give the function itself, with no brackets after its name.")
    seed = SystemRandom().randrange(100_000) if seed is None else abs(whole_number("seed", seed))
    rng, count = np.random.default_rng(seed), 0
    for call in (call for _ in range(RUNS) for call in calls_of(rng)):
        try:
            result = function(*deepcopy(list(call.arguments.values())))
        except Exception as error:  # whatever a learner's code does wrong is theirs to see
            result = error
        if not agrees(result, call.expected):
            return Check(False, _failure(call, result, count, seed))
        count += 1
    text = say("Your function agrees with the reference at all {count} steps.", count=count)
    return Check(True, [Frame("Passed", [Sentence(text)])])


def agrees(result: Any, expected: Any) -> bool:
    if isinstance(expected, str):
        return isinstance(result, str) and result == expected
    try:
        values = np.asarray(result)
        numeric = values.dtype.kind in "iuf" and values.shape == np.shape(expected)
    except ValueError:  # ragged
        return False
    return numeric and bool(np.allclose(values, expected, rtol=1e-9, atol=1e-9))


def _failure(call: Call, result: Any, count: int, seed: int) -> list[Frame]:
    if result is None and count == 0:
        text = "Your function returns nothing yet. Every way through it must end with a return."
        return [Frame("Not written yet", [Sentence(text)])]
    yours = f"{type(result).__name__}: {result}" if isinstance(result, Exception) else repr(result)
    lines = {**{k: repr(v) for k, v in call.arguments.items()}, "should give": repr(call.expected)}
    rows = [
        [Cell(name), Cell(value)] for name, value in (lines | {"yours gave": yours[:100]}).items()
    ]
    text = (
        "Steps that agreed before this one: {count}. To try the same inputs again, add seed={seed}."
    )
    verdict: list[Block] = [
        Grid("", ["", "value"], rows),
        Sentence(say(text, count=count, seed=seed), tone="aside"),
    ]
    worked = story_of(call.run).frame(call.k)
    title = say("How that step goes: {title}", title=worked.title)
    return [Frame("Your function leaves the reference here", verdict), Frame(title, worked.blocks)]
