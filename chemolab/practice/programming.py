"""Programming exercises: a student's function is put through the steps of a recorded run."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from random import SystemRandom
from typing import Any

import numpy as np

from chemolab.checks import InputError, choice, whole_number
from chemolab.explain.frame import Cell, Frame, Grid, Sentence
from chemolab.explain.story import story_of
from chemolab.practice.tasks import TASKS, Call
from chemolab.translation import say, say_count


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
    chosen = TASKS[choice("task", task, TASKS)]
    if not callable(function):
        raise InputError(say("Give the function itself, with no brackets after its name."))
    seed = SystemRandom().randrange(100_000) if seed is None else abs(whole_number("seed", seed))
    calls = chosen.all_calls(chosen.problems(np.random.default_rng(seed)))
    for count, call in enumerate(calls):
        try:
            result = function(*deepcopy(list(call.arguments.values())))
        except Exception as error:  # whatever a learner's code does wrong is theirs to see
            return failed(call, f"{type(error).__name__}: {error}", count, seed)
        if not agrees(result, call.expected):
            return failed(call, repr(result), count, seed)
    return passed(len(calls))


def agrees(result: Any, expected: Any) -> bool:
    if isinstance(expected, str):
        return isinstance(result, str) and result == expected
    try:
        values = np.asarray(result)
        numeric = values.dtype.kind in "iuf" and values.shape == np.shape(expected)
    except ValueError:  # ragged
        return False
    if not numeric:
        return False
    # np.allclose, in a quarter of the time: a class's homework makes tens of thousands of calls.
    return bool((abs(values.astype(float) - expected) <= 1e-9 + 1e-9 * np.abs(expected)).all())


def passed(count: int) -> Check:
    text = say_count(
        "Your function agrees with the reference at {count} step.",
        "Your function agrees with the reference at all {count} steps.",
        count,
    )
    return Check(True, [Frame(say("Passed"), [Sentence(text)])])


def failed(call: Call, yours: str, count: int, seed: int | None = None) -> Check:
    """`yours` is what the function gave at this call, after `count` calls that agreed."""
    if yours == "None" and count == 0:
        text = say(
            "Your function returns nothing yet. Every way through it must end with a return."
        )
        return Check(False, [Frame(say("Not written yet"), [Sentence(text)])])
    lines = [(name, repr(value)) for name, value in call.arguments.items()]
    lines += [(say("should give"), repr(call.expected)), (say("yours gave"), yours[:100])]
    table = Grid("", ["", say("value")], [[Cell(name), Cell(value)] for name, value in lines])
    text = say("Steps that agreed before this one: {count}.", count=count)
    if seed is not None:
        text += " " + say("To try the same inputs again, add seed={seed}.", seed=seed)
    verdict = Frame(
        say("Your function leaves the reference here"), [table, Sentence(text, tone="aside")]
    )
    worked = story_of(call.run).frame(call.k)
    title = say("How that step goes: {title}", title=worked.title)
    return Check(False, [verdict, Frame(title, worked.blocks)])
